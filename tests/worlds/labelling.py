"""Correct labels for a world, picked as people pick them."""

import random

WAYS = ("at random", "for doubt", "matches", "non-matches")


def labels_for(world, scored, way, count, seed):
    """`scored` holds each candidate's two ids and its match weight. Matches are drawn from all pairs."""
    rng, entity = random.Random(seed), world.entity
    candidates = sorted(scored, key=lambda pair: (abs(pair[2]), pair))
    if way == "for doubt":
        pairs = candidates[:count]
    else:
        choices = {
            "at random": candidates,
            "matches": _matches(world),
            "non-matches": [pair for pair in candidates if entity[pair[0]] != entity[pair[1]]],
        }[way]
        pairs = rng.sample(choices, min(count, len(choices)))
    return [(left, right, int(entity[left] == entity[right])) for left, right, *_ in pairs]


def _matches(world):
    by_entity = {}
    for right in world.inputs[-1]["id"].to_pylist():
        by_entity.setdefault(world.entity[right], []).append(right)
    return [
        (left, right)
        for left in world.inputs[0]["id"].to_pylist()
        for right in by_entity.get(world.entity[left], [])
        if world.is_linkage or left < right
    ]
