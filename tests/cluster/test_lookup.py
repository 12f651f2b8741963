"""Looking up records in a prepared table."""

import datetime
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from grouping import people, records
from support import simple, table, working_tables

from sqlfs import InputError, Linker, Model, block_on

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_stored_record_finds_what_scoring_finds():
    model = Model.load(EXAMPLES / "model.json")
    with Linker(EXAMPLES / "customers.csv", id="id") as linker:
        clusters = linker.cluster(model)
        stored = [dict(zip(clusters.columns[:-1], row, strict=False)) for row in clusters.fetchall()]
        matches = linker.index(model).lookup_many(stored)
        expected = {row[:2]: pytest.approx(row[2]) for row in linker.score(model, 0.5).fetchall()}
    found = {
        (match["id"], int(record["id"])): match["match_weight"]
        for record, each in zip(stored, matches, strict=True)
        for match in each
        if match["id"] < int(record["id"])
    }
    assert found == expected
    assert len(found) > 100


def test_matches_come_best_first_with_their_columns(con):
    records(con, "ann - -", "ann 1970 a@x", "bob 1970 b@y")
    index = Linker("t", con=con, id="id").index(people(mode="link"), columns=["mail"])
    tables = working_tables(con)
    assert index.lookup({"name": "ann", "born": 1970.0, "mail": math.nan}) == [
        {
            "id": 2,
            "match_weight": pytest.approx(14),
            "match_probability": pytest.approx(16384 / 16385),
            "mail": "a@x",
        },
        {"id": 1, "match_weight": pytest.approx(2), "match_probability": pytest.approx(0.8), "mail": None},
    ]
    asked = [{"Name": "bob"}, {}, {"name": "o'hara"}, {"name": "ann"}]
    assert [[match["id"] for match in each] for each in index.lookup_many(asked, top=1)] == [[3], [], [], [1]]
    assert index.lookup_many([]) == []
    with ThreadPoolExecutor(4) as pool:
        assert [each[0]["id"] for each in pool.map(index.lookup, [{"name": "bob"}] * 8)] == [3] * 8
    assert working_tables(con) == tables


def test_typed_values_and_several_inputs(con):
    day = datetime.date(2020, 1, 2)
    table(con, "crm", a=[day], tags=[["p, q", 'it\'s "so"']]), table(con, "web", a=[day], tags=[["z"]])
    index = Linker("crm", "web", con=con, id="id").index(simple(blocking=["list_has_any(l.tags, r.tags)"]))
    assert [match["source"] for match in index.lookup({"a": day, "tags": ['it\'s "so"']})] == ["crm"]
    assert [match["source"] for match in index.lookup({"a": "2020-01-02", "tags": ["z", "p, q"]})] == [
        "crm",
        "web",
    ]
    with pytest.raises(InputError, match="cannot be read.*invalid date"):
        index.lookup({"a": "soon"})


def test_mistakes(con):
    linker = Linker(records(con, "ann - -"), con=con, id="id")
    index = linker.index(people([block_on("name")]))
    with pytest.raises(InputError, match="Did you mean 'name'"):
        index.lookup({"nam": "ann"})
    with pytest.raises(InputError, match="is a dict"):
        index.lookup_many({"name": "ann"})
