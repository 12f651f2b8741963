"""Linkage, updates and lookups on PostgreSQL give DuckDB's results."""

import pytest
from grouping import people, records
from warehouses.conftest import crm, postgres  # noqa: F401
from warehouses.test_live import assert_same

import sqlfs
from sqlfs import block_on

MODEL = people([block_on("name"), block_on("mail")])
ROWS = ["ann 1970 a@x", "ann 1970 -", "ann 1985 b@y", "- - b@y", "bob 1980 c@z"]


@pytest.mark.xdist_group("postgres")
def test_linking_updating_and_looking_up(postgres, crm):  # noqa: F811
    for name, rows, first in (("one", ROWS, 1), ("two", ROWS[::2], 11), ("more", ROWS[:2], 13)):
        postgres.load(name, crm.table(records(crm, *rows, name=f"crm.{name}", first=first)))

    def run(con):
        options = {"con": con, "id": "id", "model": MODEL, "one_to_one": True, "must_link": [(4, 11)]}
        result = sqlfs.link("crm.one", "crm.two", **options)
        update = sqlfs.update(
            "crm.more",
            names=["two"],
            sources=["one", "two"],
            clusters=result.clusters,
            deleted=[("one", 5)],
            **options,
        )
        linker = sqlfs.Linker("crm.one", con=con, id="id")
        followed = linker.cluster(MODEL, pairs=linker.score(MODEL), method="components")
        tables = [
            result.clusters,
            result.membership,
            result.statistics,
            result.golden({"name": "latest:born"}),
        ]
        matches = [match["id"] for match in linker.index(MODEL).lookup({"name": "ann", "born": 1970})]
        return (
            [*tables, update.clusters, update.changes, followed],
            (matches, result.summary),
            (result, update, linker),
        )

    (expected, told, _), (found, said, to_close) = run(crm), run(postgres.con)
    try:
        for tables in zip(expected, found, strict=True):
            assert_same(*tables)
        assert said == told
    finally:
        for each in to_close:
            each.close()


@pytest.mark.xdist_group("postgres")
def test_matching_and_crowds(postgres, crm):  # noqa: F811
    for name, rows, first in (("asked", ROWS, 1), ("listed", [*ROWS[1:], *ROWS[:1] * 150], 11)):
        postgres.load(name, crm.table(records(crm, *rows, name=f"crm.{name}", first=first)))

    def run(con):
        options = {"con": con, "id": "id", "model": MODEL}
        matches = [sqlfs.match("crm.asked", "crm.listed", top=top, **options) for top in (1, 3)]
        return [*matches, sqlfs.dedupe("crm.listed", **options).clusters]

    for tables in zip(run(crm), run(postgres.con), strict=True):
        assert_same(*tables)
