"""The audit draws linked pairs uniformly, and its interval is Wilson's."""

import itertools
from collections import Counter

import pytest
from support import simple, table, working_tables

import sqlfs
from sqlfs import Audit, InputError


def pairs_of(audit):
    return [(left, right) for left, right, _ in audit.answers]


def test_it_measures_precision_on_whole_records(con):
    people = table(con, a=list("xxxyyz"), who=[1, 1, 2, 3, None, 4])
    result, seen = sqlfs.dedupe(people, con=con, id="id", model=simple()), []
    assert result.estimate.pairs == 4
    before = working_tables(con)

    def ask(left, right):
        seen.append(left)
        return right["who"] and left["who"] == right["who"]

    audit = result.audit(ask)

    assert sorted(pairs_of(audit)) == [(1, 2), (1, 3), (2, 3), (4, 5)]
    assert (audit.linked, audit.matches, audit.non_matches, audit.unsure) == (4, 1, 2, 1)
    assert {"id": 4, "a": "y", "who": 3} in seen
    assert str(audit).startswith("Measured precision 33.3% (95% interval 6.1% to 79.2%)")
    assert working_tables(con) == before


def test_a_linkage_has_only_pairs_across_inputs(con):
    inputs = [table(con, name, a=list(values)) for name, values in (("p", "xxy"), ("q", "yxx"), ("r", "xz"))]
    result = sqlfs.link(*inputs, con=con, id="id", model=simple())
    xs = [("p", 1), ("p", 2), ("q", 2), ("q", 3), ("r", 1)]

    found = pairs_of(result.audit(lambda left, right: True))

    across = [(a, b) for a, b in itertools.combinations(xs, 2) if a[0] != b[0]]
    assert sorted(found) == sorted([*across, (("p", 3), ("q", 1))])


def test_every_pair_is_as_likely_whatever_its_clusters_size(con):
    # One cluster holds 780 pairs, and 780 others hold one each.
    values = ["big"] * 40 + [str(n // 2) for n in range(1560)]
    result = sqlfs.dedupe(table(con, a=values), con=con, id="id", model=simple(blocking=["l.a = r.a"]))

    def sample(pairs, **options):
        return pairs_of(result.audit(lambda left, right: None, pairs, **options))

    drawn = sample(400)

    assert len(set(drawn)) == 400 and all(values[left - 1] == values[right - 1] for left, right in drawn)
    assert Counter(left <= 40 for left, _ in drawn)[True] == pytest.approx(200, abs=30)
    assert sample(50) == drawn[:50] != sample(50, seed=1)


@pytest.mark.parametrize(
    ("right", "wrong", "interval"),
    [(90, 10, (0.8256, 0.9448)), (100, 0, (0.9630, 1)), (0, 10, (0, 0.2775)), (0, 0, (0, 1))],
)
def test_wilsons_interval(right, wrong, interval):
    assert Audit(1000, right, wrong, unsure=5).interval == pytest.approx(interval, abs=1e-4)


def test_with_nothing_linked_nothing_is_asked(con):
    audit = sqlfs.dedupe(table(con, a=["x", "y"]), con=con, model=simple()).audit(pytest.fail)

    assert audit.precision is None and "No pairs are linked" in str(audit)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((lambda *_: "no",), "returned 'no'"), ((max, 0), "whole number"), ((50,), "must be a function")],
)
def test_mistakes_are_named(customers, arguments, message):
    with pytest.raises(InputError, match=message):
        customers.audit(*arguments)
