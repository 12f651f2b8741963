"""An entity with thousands of records is clustered without forming its pairs."""

import pytest
from grouping import groups, people, records

import sqlfs
from sqlfs import Linker, block_on

MODEL = people([block_on(name) for name in ("name", "born", "mail")])
CROWD = list(range(100, 3100))


def with_crowd(con, *rows, values="'ann', '1970', 'a@x'", name="t"):
    """A table of these rows, with the ids 1, 2, 3 and so on, and of 3,000 copies of one more."""
    records(con, *rows, name=name)
    con.execute(f"INSERT INTO {name} SELECT range, {values} FROM range({CROWD[0]}, {CROWD[-1] + 1})")
    return name


@pytest.mark.parametrize("method", ["evidence", "components"])
def test_copies_are_one_cluster_within_a_limit_that_their_pairs_would_pass(con, monkeypatch, method):
    monkeypatch.setattr(sqlfs.limits, "pairs", 10_000)
    table = with_crowd(con, "bob 1980 b@y", "bob 1980 -", "ann 1970 -")
    result = sqlfs.dedupe(table, con=con, id="id", model=MODEL, method=method)

    assert groups(result.clusters) == [[1, 2], [3, *CROWD]]
    assert result.statistics.select("size").order("size").fetchall() == [(2,), (3001,)]
    assert result.membership.aggregate("min(confidence)").fetchall()[0][0] > 0.99
    assert result.estimate.pairs == 1 + 3001 * 3000 // 2


def test_copies_of_an_empty_row_stay_apart(con):
    table = with_crowd(con, "bob 1980 b@y", "bob 1980 -", values="NULL, NULL, NULL")

    assert groups(Linker(table, con=con, id="id").cluster(MODEL)) == [[1, 2], *([n] for n in CROWD)]


def test_the_users_pairs_hold_for_any_copy(con):
    linker = Linker(with_crowd(con, "bob 1980 b@y"), con=con, id="id")
    parted = linker.cluster(MODEL, cannot_link=[(2000, 2001)]).filter("id IN (2000, 2001)")

    assert groups(linker.cluster(MODEL, must_link=[(1, 2000)])) == [[1, *CROWD]]
    assert groups(parted) == [[2000], [2001]]


def test_given_pairs_take_the_place_of_the_crowds_own(con):
    result = sqlfs.dedupe(with_crowd(con), con=con, id="id", model=MODEL, pairs=[(2000, 2001)])

    assert [ids for ids in groups(result.clusters) if len(ids) > 1] == [[2000, 2001]]


def test_in_a_linkage_copies_join_only_through_a_partner(con):
    def largest(*rows, **options):
        inputs = with_crowd(con), records(con, *rows, name="other", first=5000)
        return sqlfs.link(*inputs, con=con, id="id", model=MODEL, **options).estimate.largest

    assert largest("ann 1970 a@x") == largest("ann 1970 a@x", duplicate_free=["other"]) == 3001
    assert largest("bob 1980 b@y") == 1
    assert largest("ann 1970 a@x", one_to_one=True) <= 2
