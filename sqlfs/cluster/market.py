"""How much more likely a pair is when neither record has another partner. It is learned from the matching."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from sqlfs.compiler.source import Source
from sqlfs.weights import weight_to_probability

# What the model says counts for as much as this many matches, so that it prevails on tiny inputs.
_PRIOR_MATCHES = 10

#: Numbers of pairs by their rounded match weight.
Bands = Mapping[float, float]


@dataclass(frozen=True)
class Market:
    """The pairs between two inputs, at least one of which is duplicate-free."""

    #: The sizes of those of the two whose records can have only one partner in the other.
    sizes: tuple[int, ...]
    #: The matches that the model's prior implies, and those that have been found.
    expected: float
    found: float | None = None
    #: How many times fewer false candidates there are than the model implies.
    boost: float = 1.0
    #: Whether training has already learned from the competition, so that the weights need no boost.
    is_calibrated: bool = False

    @classmethod
    def between(
        cls, inputs: Mapping[int, Source], free: Collection[int], prior: float, is_calibrated: bool
    ) -> "Market":
        left, right = inputs
        sizes = tuple(inputs[own].rows for own, other in ((left, right), (right, left)) if other in free)
        expected = min(prior * inputs[left].rows * inputs[right].rows, *sizes)
        return cls(sizes, expected, is_calibrated=is_calibrated)

    @property
    def unmatched(self) -> float:
        """The share of all pairs in which no record is taken."""
        return math.prod(1 - (self.found or 0) / (size + _PRIOR_MATCHES) for size in self.sizes)

    @property
    def lift(self) -> float:
        """The factor on a pair's odds.

        With M matches between inputs of A and B records, the prior odds of any pair are M / AB, and those
        of two untaken records are M / ((A - M)(B - M)). The model's M gives way to the one that is found.
        """
        if self.found is None:
            return 1.0
        return self.boost * (self.found + _PRIOR_MATCHES) / (self.expected + _PRIOR_MATCHES) / self.unmatched

    def holding(self, matches: float) -> "Market":
        return replace(self, found=min(round(matches, 3), *self.sizes))

    def refitted(self, candidates: Bands, matches: Bands) -> "Market":
        """A step of EM.

        Blocking may test what the comparisons do not, so that a false pair seldom becomes a candidate.
        Those that do are as common among taken records as among the rest, and there they can be counted.
        Each band of weights should have as many matches as its odds give for its untaken false pairs.
        """
        if self.is_calibrated:
            return self.holding(sum(matches.values()))
        chance = {band: weight_to_probability(band + math.log2(self.lift)) for band in candidates}
        seen = sum(count * (1 - chance[band]) for band, count in matches.items())
        false = sum((count - matches.get(band, 0)) * chance[band] for band, count in candidates.items())
        market = self.holding(sum(matches.values()))
        foreseen = false * market.unmatched * market.lift / self.lift / self.boost
        boost = (seen + _PRIOR_MATCHES) / (foreseen + _PRIOR_MATCHES)
        # Look-alikes crowd round the same records, which can hide a boost, but never feign one.
        return replace(market, boost=round(max(boost, 1), 3))
