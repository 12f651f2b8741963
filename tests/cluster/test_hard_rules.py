"""Hard rules, and updates that are replayed, against a plain Python oracle."""

import random
from itertools import combinations

import pytest
from grouping import groups, people, records
from support import table
from warehouses.conftest import crm, postgres  # noqa: F401

import sqlfs
from sqlfs import InputError, Model, ModelError, block_on

MODEL = people([block_on("name")])
RULES = {"always": "l.mail = r.mail", "never": ["l.born <> r.born"]}


def grouped(con, *rows, **options):
    return groups(sqlfs.dedupe(records(con, *rows), con=con, id="id", model=MODEL, **options).clusters)


def test_always_joins_what_blocking_misses_and_ignores_placeholders(con):
    rows = "ann 1970 a@x", "bob 1980 a@x", "cy 1 N/A", "dee 2 N/A", "ed 3 000-00-0000", "flo 4 000-00-0000"
    assert grouped(con, *rows, always=RULES["always"]) == [[1, 2], [3], [4], [5], [6]]


def test_never_holds_through_a_record_that_lacks_the_value(con):
    rows = "ann 1970 a@x", "ann unknown a@x", "ann 1971 a@x"
    assert grouped(con, *rows) == [[1, 2, 3]]
    assert grouped(con, *rows, never="l.born IS DISTINCT FROM r.born") == [[1, 2], [3]]


def test_conflicts_follow_their_order(con):
    rows = "ann 1970 a@x", "bob - a@x", "cy 1971 a@x"
    assert grouped(con, *rows, **RULES) == [[1, 2], [3]]
    assert grouped(con, *rows, **RULES, cannot_link=[(1, 2)]) == [[1], [2, 3]]
    assert grouped(con, *rows, **RULES, must_link=[(1, 3)]) == [[1, 2, 3]]
    assert grouped(con, *rows, **RULES, labels=[(1, 3, "match")]) == [[1, 2, 3]]
    other = records(con, "dee - a@x", name="u", first=9)
    linked = sqlfs.link("t", other, con=con, id="id", model=MODEL, always=RULES["always"], one_to_one=True)
    assert groups(linked.clusters) == [[1, 2, 3, 9]]


def test_bad_rules_are_refused(con):
    with pytest.raises(ModelError, match="both records"):
        grouped(con, "ann 1970 a@x", always="l.name = 'ann'")
    with pytest.raises(InputError, match="no column 'ssn'"):
        grouped(con, "ann 1970 a@x", never="l.ssn <> r.ssn")
    with pytest.raises(InputError, match="cannot keep records apart"):
        grouped(con, "ann 1970 a@x", method="components", **RULES)


def test_the_model_carries_its_rules_to_lookups_matches_and_explanations(con):
    rows = "ann 1970 a@x", "ann 1971 b@y", "bob 1970 c@z"
    result = sqlfs.dedupe(records(con, *rows), con=con, id="id", model=MODEL, **RULES)
    model = Model.from_dict(result.model.to_dict())
    assert result.explain(1, 2).never == ("l.born <> r.born",)
    assert "A never rule parts" in repr(result.explain(1, 2))
    index = sqlfs.Linker("t", con=con, id="id").index(model, 0.01)
    found = index.lookup({"name": "ann", "born": "1970", "mail": "c@z"})
    assert [(each["id"], each["match_probability"] == 1) for each in found] == [(3, True), (1, False)]
    asked = records(con, "zed - c@z", "ann 1999 a@x", name="asked", first=11)
    matched = sqlfs.match(asked, "t", con=con, id="id", model=model)
    assert matched.select("id, match_id").fetchall() == [(11, 3), (12, None)]


def test_training_counts_the_pairs_that_rules_settle(con):
    # Forty households of two, alike in all but the number. Each person has two records.
    homes = [n // 4 for n in range(160)]
    columns = {name: [f"{name}{n}" for n in homes] for name in ("surname", "street", "phone")}
    linker = sqlfs.Linker(table(con, ssn=[f"s{n // 2}" for n in range(160)], **columns), con=con, id="id")
    start = Model([sqlfs.compare.exact(name) for name in columns])
    ruled = linker.train(start, always="l.ssn = r.ssn", never="l.ssn <> r.ssn")
    assert ruled.prior * 160 * 159 / 2 == pytest.approx(80, rel=0.1)
    assert ruled.always == ("l.ssn = r.ssn",)


def random_rows(chance, ids):
    values = (
        ["ann", "bob", "cy"],
        ["1970", "1971", None, "unknown"],
        ["a@x", "b@y", "c@z", "d@w", None, "n/a"],
    )
    rows = [(number, *map(chance.choice, values)) for number in ids]
    return chance.sample(rows, len(rows))


def assert_obeyed(rows):
    """Each row is an id, a name, a year, an address and a cluster."""
    real = lambda *values: not {None, "unknown", "n/a"} & set(values)  # noqa: E731
    parted = lambda a, b: real(a[2], b[2]) and a[2] != b[2]  # noqa: E731
    for a, b in combinations(rows, 2):
        assert not (parted(a, b) and a[4] == b[4])
        if real(a[3]) and a[3] == b[3] and a[4] != b[4]:
            # Only a never rule between two records that the always rule ties to them may split them.
            ours, theirs = ([row for row in rows if row[3:5] == each[3:5]] for each in (a, b))
            assert any(parted(x, y) for x in ours for y in theirs)


def nights(engine, load, seed, rules):
    """Cluster, update, and update again. Returns the rows after the first two."""
    chance, options = random.Random(seed), {"con": engine, "id": "id"}
    first, batch = random_rows(chance, range(1, 13)), random_rows(chance, [1, 2, 3, 13, 14])
    with sqlfs.dedupe(load("monday", first), model=MODEL, **rules, **options) as result:
        options |= {"model": result.model, "deleted": [4]}
        with sqlfs.update(new := load("tuesday", batch), clusters=result.clusters, **options) as once:
            with pytest.warns(sqlfs.SqlfsWarning, match="lack 1"):
                twice = sqlfs.update(new, clusters=once.clusters, **options)
            with twice:
                assert sorted(twice.clusters.fetchall()) == sorted(once.clusters.fetchall())
                assert (len(twice.changes), twice.counts["unchanged"]) == (0, 5)
            return [sorted(each.clusters.fetchall()) for each in (result, once)]


def loader(con, order=list, copy=lambda name, rows: None):
    def load(name, rows):
        con.execute(f"CREATE OR REPLACE TABLE crm.{name} (id INTEGER, name TEXT, born TEXT, mail TEXT)")
        con.executemany(f"INSERT INTO crm.{name} VALUES (?, ?, ?, ?)", order(rows))
        copy(name, con.table(f"crm.{name}"))
        return f"crm.{name}"

    return load


@pytest.mark.parametrize("seed", range(6))
def test_rules_hold_in_any_row_order_and_a_replay_changes_nothing(crm, seed):  # noqa: F811
    outcomes = nights(crm, loader(crm), seed, RULES)
    assert outcomes == nights(crm, loader(crm, sorted), seed, RULES)
    for rows in outcomes:
        assert_obeyed(rows)
    nights(crm, loader(crm), seed, {})


@pytest.mark.xdist_group("postgres")
def test_the_same_on_postgres(postgres, crm):  # noqa: F811
    for seed in range(2):
        outcomes = nights(postgres.con, loader(crm, copy=postgres.load), seed, RULES)
        postgres.con.execute("DROP TABLE crm.monday, crm.tuesday")
        assert outcomes == nights(crm, loader(crm, sorted), seed, RULES)
        for rows in outcomes:
            assert_obeyed(rows)


def test_new_rules_and_pairs_mend_earlier_clusters_once(con):
    rows = "ann 1970 a@x", "ann 1971 a@x", "bob - b@y", "cy - b@y", "dee 1 -", "dee 1 -"
    clusters = sqlfs.dedupe(records(con, *rows), con=con, id="id", model=MODEL).clusters
    options = {"con": con, "id": "id", "model": MODEL, "cannot_link": [(5, 6)], **RULES}
    for changes in (6, 0):
        update = sqlfs.update(records(con, name="none"), clusters=clusters, **options)
        assert (groups(clusters := update.clusters), len(update.changes)) == (
            [[1], [2], [3, 4], [5], [6]],
            changes,
        )
