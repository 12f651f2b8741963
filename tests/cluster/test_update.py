"""Updating earlier clusters."""

import datetime
import random

import pytest
from grouping import groups, people, records
from support import simple, table, working_tables

import sqlfs
from sqlfs import Comparison, InputError, Level, Model, SqlfsWarning, block_on

MODEL = people([block_on(name) for name in ("name", "born", "mail")])
ANN, BOB, CY = "ann 1970 a@x", "bob 1980 b@y", "cy 1990 c@z"


def first(con, *rows):
    return sqlfs.dedupe(records(con, *rows), con=con, id="id", model=MODEL).clusters


def updated(con, earlier, *rows, start=11, **options):
    new = records(con, *rows, name="new", first=start)
    return sqlfs.update(new, con=con, id="id", model=MODEL, clusters=earlier, **options)


def ids(result):
    return dict(result.clusters.select("id, cluster_id").fetchall())


@pytest.mark.parametrize("method", ["evidence", "components"])
def test_new_records_join_or_start_clusters(con, method):
    result = updated(con, first(con, ANN, BOB, ANN), BOB, CY, CY, method=method)
    assert ids(result) == {1: 1, 2: 2, 3: 1, 11: 2, 12: 3, 13: 3}
    assert result.clusters.columns == ["id", "name", "born", "mail", "cluster_id", "sqlfs_last_id"]
    assert len(result.changes) == 0


def test_a_merge_keeps_the_id_of_the_larger_part(con):
    result = updated(con, first(con, "- - a@x", "ann 1970 -", "ann 1970 -"), ANN)
    assert set(ids(result).values()) == {2}
    assert sorted(result.changes.fetchall()) == [("merge", 1, 2, 1), ("merge", 2, 2, 2)]


def test_deleting_a_bridge_splits(con):
    result = updated(con, first(con, "- - a@x", ANN, "ann 1970 -", "ann 1970 -", BOB), deleted=[2, 5])
    assert ids(result) == {1: 6, 3: 1, 4: 1}
    assert sorted(result.changes.fetchall()) == [
        ("delete", 5, None, 1),
        ("split", 1, 1, 2),
        ("split", 1, 6, 1),
    ]


def test_a_changed_record_moves_and_the_id_stays_behind(con):
    result = updated(con, first(con, ANN, ANN, BOB, CY), BOB, start=1)
    assert ids(result) == {1: 3, 2: 1, 3: 3, 4: 4}
    assert ids(updated(con, result.clusters, "dee 1999 d@w", start=4))[4] == 4


def test_untouched_clusters_are_not_scored_again(con):
    # The user has parted 1 and 2, and joined 3 and 4, against the model.
    records(con, ANN, ANN, BOB, CY)
    earlier = con.sql("SELECT *, [70, 71, 5, 5][id] AS cluster_id FROM t")
    assert ids(updated(con, earlier, BOB, "- 1970 q@q")) == {1: 70, 2: 71, 3: 5, 4: 5, 11: 5, 12: 72}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_retired_id_is_never_reused(con, tmp_path, suffix):
    paths = [tmp_path / f"{number}.{suffix}" for number in range(3)]
    sqlfs.write(first(con, ANN, BOB, CY), paths[0])
    sqlfs.write(updated(con, paths[0], deleted=[3]).clusters, paths[1])
    sqlfs.write(updated(con, paths[1], deleted=[2]).clusters, paths[2])
    assert {int(k): v for k, v in ids(updated(con, paths[2], CY)).items()} == {1: 1, 11: 4}


@pytest.mark.parametrize("seed", range(3))
def test_an_update_agrees_with_a_full_run(con, seed):
    """With components the full run is an exact oracle, term frequencies and one-sided rules included."""
    rng = random.Random(seed)
    words = {name: [f"w{int(rng.paretovariate(0.4)) % 40}" for _ in range(90)] for name in "ab"}
    table(con, id=[f"k{n}" for n in range(90)], **words)
    level = Level("l.a = r.a", m=0.9, u=0.1, term_frequency="a")
    model = Model([Comparison("a", [level, Level(m=0.1, u=0.9)])], ["l.a = r.b", "l.b = r.b"], 0.15)
    options = {"con": con, "id": "id", "model": model, "method": "components"}
    everyone = sqlfs.dedupe("t", **options).clusters
    gone = con.sql(f"FROM t WHERE hash(id, {seed}) % 3 = 0")
    earlier = everyone.filter(f"hash(id, {seed}) % 3 > 0")
    # The earlier table is cut from the full one, so the clusters that lost records are sent again.
    stale = con.sql(
        "FROM earlier WHERE cluster_id IN (SELECT cluster_id FROM everyone SEMI JOIN gone USING (id))"
    )
    new = gone.union(stale.select("id, a, b"))
    assert groups(sqlfs.update(new, clusters=earlier, **options).clusters) == groups(everyone)
    assert 1 < len(groups(everyone)) < 80


def test_constraints_reach_earlier_clusters(con):
    result = updated(con, first(con, ANN, ANN, BOB), CY, must_link=[(11, 3)], cannot_link=[(1, 2)])
    assert ids(result) == {1: 1, 2: 4, 3: 3, 11: 3}


def test_a_linkage_stays_one_to_one(con):
    records(con, ANN, BOB, name="crm"), records(con, ANN, CY, name="web")
    options = {"con": con, "id": "id", "model": MODEL, "one_to_one": True}
    earlier = sqlfs.link("crm", "web", **options).clusters
    records(con, ANN, BOB, name="new", first=3)
    options |= {"clusters": earlier, "sources": ["crm", "web"], "deleted": [("web", 2)]}
    result = sqlfs.update("new", names=["web"], **options)
    assert sorted(result.clusters.select("source, id, cluster_id").fetchall()) == [
        ("crm", 1, 1), ("crm", 2, 2), ("web", 1, 1), ("web", 3, 5), ("web", 4, 2)
    ]  # fmt: skip
    with pytest.raises(InputError, match="Say whose they are"):
        sqlfs.update("new", **options)
    with pytest.raises(InputError, match="link 'crm', 'web'. List each"):
        sqlfs.update("new", **options | {"sources": None})


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("2,x,2020-01-02,", [(1, "x", datetime.date(2020, 1, 1)), (2, "x", datetime.date(2020, 1, 2))]),
        ("04,x,soon,", [("04", "x", "soon"), ("1", "x", "2020-01-01")]),
    ],
)
def test_a_column_keeps_its_type_while_new_values_fit(con, tmp_path, line, expected):
    table(con, a=["x"], day=[datetime.date(2020, 1, 1)], source=["own"])
    earlier = sqlfs.dedupe("t", con=con, id="id", model=simple()).clusters
    (tmp_path / "new.csv").write_text(f"id,a,day,source\n{line}\n")
    clusters = sqlfs.update(tmp_path / "new.csv", con=con, id="id", model=simple(), clusters=earlier).clusters
    assert sorted(clusters.filter("cluster_id = 1").select("id, a, day").fetchall()) == expected


def test_the_limit_on_pairs_holds(con, monkeypatch):
    earlier = first(con, ANN, ANN)
    monkeypatch.setattr(sqlfs.limits, "pairs", 5)
    with pytest.raises(sqlfs.LimitError):
        updated(con, earlier, ANN, ANN)


def test_mistakes_leave_the_earlier_result_alone(con):
    first(con, ANN, BOB).create("earlier")
    before = con.table("earlier").fetchall()
    for options, message in [
        ({"deleted": [11]}, "'11' is both deleted and among the new"),
        ({"must_link": [(1, 11)], "cannot_link": [(1, 11)]}, "cannot-link pair"),
    ]:
        with pytest.raises(InputError, match=message):
            updated(con, "earlier", CY, **options)
    for earlier, message in [
        ("t", "no cluster_id"),
        (con.sql("SELECT *, 'c1' AS cluster_id FROM t"), "2 of the earlier rows lack a whole number"),
        (con.sql("FROM earlier UNION ALL FROM earlier"), "is repeated"),
    ]:
        with pytest.raises(InputError, match=message):
            updated(con, earlier, CY)
    with pytest.raises(InputError, match="leave no record"):
        updated(con, "earlier", deleted=[1, 2])
    with pytest.raises(InputError, match="needs id"):
        sqlfs.update("t", con=con, model=MODEL, clusters="earlier")
    with pytest.warns(SqlfsWarning, match="lack 1 of the deleted ids, such as '9'"):
        updated(con, "earlier", deleted=[9]).close()
    assert (con.table("earlier").fetchall(), working_tables(con)) == (before, [])
