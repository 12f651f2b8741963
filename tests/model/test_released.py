"""Model files that earlier releases saved still open whole, and give the weights that they gave then."""

import csv
import json
from pathlib import Path

import pytest

from sqlfs import Linker, Model

FORMAT_1 = Path(__file__).parent / "released" / "format-1"
INPUTS = {
    "by_hand": ["customers.csv"],
    "customers": ["customers.csv"],
    "linkage": ["customers.csv", "signups.csv"],
    "suppliers": ["suppliers.csv"],
}
#: The stored pairs are those with at least this weight.
MIN_WEIGHT = -8


@pytest.mark.filterwarnings("error::sqlfs.SqlfsWarning")
@pytest.mark.parametrize("name", INPUTS)
def test_a_released_model_opens_whole(name):
    path = FORMAT_1 / f"{name}.json"
    assert Model.load(path).to_dict() == json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", INPUTS)
def test_a_released_model_gives_its_stored_weights(name):
    with open(FORMAT_1 / f"{name}.pairs.csv", encoding="utf-8") as file:
        stored = {(row["id_l"], row["id_r"]): float(row["match_weight"]) for row in csv.DictReader(file)}

    with Linker(*(FORMAT_1 / file for file in INPUTS[name]), id="id") as linker:
        pairs = linker.score(Model.load(FORMAT_1 / f"{name}.json"), min_weight=MIN_WEIGHT)
        rows = pairs.select("id_l, id_r, match_weight").fetchall()

    assert len(rows) == len(stored) > 20
    assert {(str(left), str(right)): weight for left, right, weight in rows} == pytest.approx(
        stored, abs=1e-9
    )
