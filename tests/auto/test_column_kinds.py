"""What the automatic model takes a column for, and that it then reads the values."""

import random
from dataclasses import replace
from datetime import date

import pyarrow as pa
import pytest
from designing import clean_halves, day, designed, kinds, reshaped
from invented import clustered, f1, frame, people, word

import sqlfs
from sqlfs import Linker


def table(count=300, **makers):
    rng = random.Random(1)
    columns = {name: [make(rng) for _ in range(count // 2)] * 2 for name, make in makers.items()}
    return pa.table({"id": range(count), **columns})


def levels(tables, comparison, *pairs):
    """The label of the level at which the automatic model puts each pair of dicts."""
    model = designed(*tables).model
    # Any parameters will do, since only the levels are looked at.
    weighted = [
        replace(each, levels=[replace(level, m=0.5, u=0.5) for level in each.levels])
        for each in model.comparisons
    ]
    model = model.replace(comparisons=weighted, prior=0.5)
    with Linker(*tables, id="id") as linker:
        explained = [linker.explain(model, *pair) for pair in pairs]
    return [next(step.label for step in each.steps if step.name == comparison) for each in explained]


def test_measures_with_three_decimals_are_no_place():
    records = table(
        weight_kg=lambda rng: f"{rng.uniform(1, 80):.3f}", length_m=lambda rng: f"{rng.uniform(1, 9):.3f}"
    )

    assert kinds(records) == {"weight_kg": "number", "length_m": "number"}


@pytest.mark.parametrize(
    ("decimals", "north", "east"),
    [(2, "latitude", "longitude"), (3, "lattitude", "longtitude"), (4, "latitdue", "logitude")],
)
def test_coordinates_are_one_place(decimals, north, east):
    records = table(
        **{
            east: lambda rng: f"{rng.uniform(6, 14):.{decimals}f}",
            north: lambda rng: f"{rng.uniform(47, 54):.{decimals}f}",
        },
        altitude=lambda rng: f"{rng.uniform(0, 90):.1f}",
    )

    assert kinds(records) == {f"{north} + {east}": "latitude", "altitude": "number"}


@pytest.mark.parametrize("header", ["ssn", "Provider ID", "NHS no"])
def test_identifiers_are_no_phone_numbers(header):
    records = table(
        **{header: lambda rng: f"{rng.randint(200, 999)} {rng.randint(200, 999)} {rng.randint(1000, 9999)}"}
    )
    (attribute,) = designed(records).attributes

    assert (attribute.kind, attribute.role) == ("code", "identifier")


def test_one_odd_value_among_numbers_stops_nothing():
    rng = random.Random(1)
    makers = {
        "street_number": lambda: str(rng.randint(1, 300)),
        "rooms": lambda: str(rng.randint(1, 300)),
        "price": lambda: f"{rng.uniform(1, 900):.2f}",
        "lat": lambda: f"{rng.uniform(47, 54):.3f}",
        "lon": lambda: f"{rng.uniform(6, 14):.3f}",
        "built": lambda: str(rng.randint(1900, 2020)),
    }
    values = [{name: make() for name, make in makers.items()} for _ in range(150)]
    rows = [row | values[row["entity"]] for row in people(150)]
    for row, odd in zip(
        rows, ["108,110", "1.234,5", "1e999", "9" * 400, "-", "n.k.", "12-14", "inf"], strict=False
    ):
        row |= dict.fromkeys(makers, odd)
    typed = [float("nan"), float("inf"), 1e300, *(row["entity"] / 4 for row in rows[3:])]
    result = sqlfs.dedupe(frame(rows).append_column("size", pa.array(typed)), id="id")

    assert f1(clustered(result), rows) > 0.98
    assert "'street_number' as a code" in result.summary


def test_a_time_of_creation_is_no_birth_date():
    left, right = clean_halves(200)
    right = reshaped(right, "dob", created_at=lambda row: row["dob"])
    model = designed(frame(left), frame(right)).model

    assert not model.rename
    assert {each.name for each in model.comparisons}.isdisjoint({"dob", "created_at"})


def test_a_whole_name_is_compared_with_its_parts():
    left, right = clean_halves(200)
    right = reshaped(right, "first_name", "surname", name=lambda row: f"{row['first_name']} {row['surname']}")
    pair = {"first_name": "Ann", "surname": "Lee"}, {"name": "Lee, Ann M."}

    for part in ("first_name", "surname"):
        assert levels([frame(left), frame(right)], part, pair) == ["same"]


@pytest.mark.parametrize(
    "spell",
    [
        lambda born: str((born - date(1899, 12, 30)).days),
        lambda born: born.strftime("%d/%m/%y"),
        lambda born: born.strftime("%m/%d/%y"),
        lambda born: born.strftime("%d-%b-%y"),
    ],
    ids=["day numbers", "day first", "month first", "named months"],
)
def test_birth_dates_in_short_spellings_are_dates(spell):
    records = table(name=word, dob=lambda rng: spell(day(rng)))
    turned = [{"dob": spell(born)} for born in (date(1961, 3, 12), date(1961, 12, 3))]

    assert kinds(records)["dob"] == "date"
    assert levels([records], "dob", turned) == ["day and month swapped"]


@pytest.mark.parametrize(
    "spell",
    [lambda born: str((born - date(1899, 12, 30)).days), lambda born: born.strftime("%d/%m/%y")],
    ids=["day numbers", "two-digit years"],
)
def test_inputs_may_spell_birth_dates_differently(spell):
    left, right = clean_halves(200)
    right = reshaped(right, dob=lambda row: spell(date.fromisoformat(row["dob"])))
    pair = {"dob": "1961-03-25"}, {"dob": spell(date(1961, 3, 25))}

    assert levels([frame(left), frame(right)], "dob", pair) == ["same"]


def test_ages_ten_years_apart_agree():
    left, right = (
        frame(reshaped(rows, "dob", age=lambda row, year=year: year - int(row["dob"][:4])))
        for rows, year in zip(clean_halves(200), (2010, 2020), strict=True)
    )

    assert levels([left, right], "age", ({"age": 31}, {"age": 41}), ({"age": 31}, {"age": 31})) == [
        "10 apart",
        "different",
    ]


def test_a_birth_year_is_compared_with_a_birth_date():
    left, right = clean_halves(200)
    left = reshaped(left, "dob", birth_year=lambda row: int(row["dob"][:4]))
    right = reshaped(right, "dob", birth_date=lambda row: row["dob"])
    pair = {"birth_year": 1961}, {"birth_date": "1961-03-25"}

    assert levels([frame(left), frame(right)], "birth_year", pair) == ["same"]


def test_numbers_with_letters_beside_them_are_read():
    records = table(
        year=lambda rng: f"{rng.randint(1950, 2020)}{rng.choice(['', '', 'a', 'b'])}",
        price=lambda rng: f"{rng.uniform(1, 90):.2f}{rng.choice(['', ' gbp'])}",
    )
    pair = {"year": "1992a", "price": "10.25 gbp"}, {"year": "1992", "price": "10.25"}

    assert kinds(records) == {"year": "year", "price": "number"}
    assert levels([records], "year", pair) == levels([records], "price", pair) == ["same"]
