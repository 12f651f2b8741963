"""Which classes of pairs count as matches."""

from itertools import product

import numpy as np
from sqlfs.train.judging import judged
from sqlfs.train.patterns import tabulate

from sqlfs.compiler.plan import Ladder, Step
from sqlfs.train.fields import Field
from sqlfs.train.gather import UNLABELLED, Counts, Sample
from sqlfs.train.mixture import Mixture

#: The chance that strangers agree. Among many records, the two columns of an address tell the most.
BY_CHANCE = {"first": 1e-3, "last": 1e-3, "born": 1e-4, "job": 1e-2, "street": 1e-6, "postcode": 1e-6}


def verdicts(**classes):
    """Each class is a number of pairs and the columns on which they agree. The first is strangers."""
    sizes = np.array([size for size, _ in classes.values()])
    same = np.array(
        [[0.95 if n in names else u for n, u in BY_CHANCE.items()] for _, names in classes.values()]
    )
    differs = np.array(list(product((0, 1), repeat=len(BY_CHANCE))))
    pairs = sizes @ np.where(differs, 1 - same[:, None], same[:, None]).prod(axis=2)
    counts = Counts(differs + 1, np.full(len(pairs), UNLABELLED), pairs, np.zeros((len(pairs), 2)))
    field = Field(Ladder("any", None, (Step(None), Step(None))), (), (0,), {})
    patterns = tabulate([field] * len(BY_CHANCE), Sample(counts, (1.0, 1.0)), None)
    chances = np.stack([same, 1 - same], axis=2).reshape(len(sizes), -1)
    mixture = Mixture(sizes, sizes < 0, chances, chances, np.zeros(same.shape, dtype=bool))
    return {
        name
        for name, is_match in zip(classes, judged(mixture, patterns, len(BY_CHANCE)), strict=True)
        if is_match
    }


def test_people_who_moved_are_matches_however_telling_an_address_is():
    assert verdicts(
        strangers=(1e13, ()),
        neighbours=(1e6, ("street", "postcode")),
        namesakes=(1e6, ("first", "last")),
        stayers=(8e4, BY_CHANCE),
        movers=(2e4, ("first", "last", "born", "job")),
    ) == {"stayers", "movers"}
