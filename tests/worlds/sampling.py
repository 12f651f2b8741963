"""Random choices. Nothing here may iterate over a set, whose order differs between processes."""

import string
from datetime import date, timedelta
from itertools import accumulate

# Under a pure Zipf law the commonest value is far too common. This offset (Mandelbrot's) flattens the head.
RANK_OFFSET = 4


class Zipf:
    """Values ranked by frequency, commonest first. An exponent of 0 makes all equally likely."""

    def __init__(self, rng, values, exponent=1.0):
        self.rng, self.values = rng, list(values)
        weights = ((rank + RANK_OFFSET) ** -exponent for rank in range(len(self.values)))
        self.cumulative = list(accumulate(weights))

    def draw(self):
        return self.rng.choices(self.values, cum_weights=self.cumulative)[0]


def weighted(rng, weights):
    return rng.choices(list(weights), list(weights.values()))[0]


def shuffled(rng, values):
    return rng.sample(list(values), len(values))


def some_of(rng, probabilities):
    """Each key with its probability, all scaled by one factor so that tables range from narrow to wide."""
    scale = rng.choice([0.3, 0.7, 1.0, 1.0, 1.3])
    return [key for key, probability in probabilities.items() if rng.random() < probability * scale]


def digits(rng, count):
    return "".join(rng.choices(string.digits, k=count))


def capitals(rng, count):
    # Codes usually avoid the letters that look like digits.
    return "".join(rng.choices("ABCDEFGHJKLMNPRSTUVWXYZ", k=count))


def day_in(rng, year):
    return date(year, 1, 1) + timedelta(days=rng.randrange(365))
