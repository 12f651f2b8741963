"""Relatives and people who moved, with a plain model written by hand. And whole worlds, with none."""

import csv

import pytest
from invented import pairs_of
from worlds import run, world

import sqlfs
from sqlfs import Model, compare

COMPARISONS = {
    "first_name": compare.name,
    "last_name": compare.name,
    "dob": compare.date,
    "email": compare.email,
    "phone": compare.phone,
    "address": compare.jaro_winkler,
    "city": compare.exact,
    "zip": compare.postcode,
}


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["contacts", "siblings", "movers"])
def test_a_plain_model_meets_the_mark(shared, name):
    folder = shared / "scenarios" / name
    (mark,) = (float(row["no_labels"]) for row in rows_of(folder.parent / "marks.csv") if row["set"] == name)
    columns = rows_of(folder / "records.csv")[0]
    model = Model([make(column) for column, make in COMPARISONS.items() if column in columns])
    with sqlfs.dedupe(folder / "records.csv", id="id", model=model) as result:
        clusters = dict(result.clusters.select("id, cluster_id").fetchall())
    found = pairs_of(clusters.items())
    true = pairs_of((row["id"], row["entity"]) for row in rows_of(folder / "truth.csv"))
    hard = rows_of(folder / "hard.csv") if (folder / "hard.csv").exists() else []
    wrong = [
        row for row in hard if (clusters[row["id_l"]] == clusters[row["id_r"]]) != (row["label"] == "match")
    ]

    assert 2 * len(found & true) / (len(found) + len(true)) >= mark
    assert len(wrong) <= len(hard) / 10


@pytest.mark.parametrize("seed", [2, 7, 13, 19, 29])
def test_no_world_gets_a_misleading_result(seed):
    assert not run(world(seed)).misleading
