"""One contract for every ready-made comparison, with levels worked out by hand."""

import csv
import json
import re
from dataclasses import replace
from pathlib import Path

import pandas
import polars
import pyarrow
import pytest
from contracts import CONTRACTS, MISSING
from support import table

from sqlfs import InputError, Linker, Model, ModelError, block_on, compare


def trained(comparison):
    levels = [replace(level, m=0.5 ** (n + 1), u=0.25) for n, level in enumerate(comparison.levels)]
    return Model([replace(comparison, levels=levels)], block_on("pair"), prior=0.5)


def records(examples):
    """Two records for each example, and a last pair with no values at all."""
    values = [value for *pair, _ in examples for value in pair] + [None, None]
    a, b = zip(*(value if isinstance(value, tuple) else (value, None) for value in values), strict=True)
    return {"id": list(range(len(a))), "pair": [n // 2 for n in range(len(a))], "a": list(a), "b": list(b)}


def labels(comparison, pairs):
    numbers = pairs.order("id_l").select(f'"level_{comparison.name}"').fetchall()
    return [MISSING if number < 0 else comparison.levels[number].label for (number,) in numbers]


def test_every_constructor_has_a_contract():
    source = Path(__file__).with_name("contracts.py").read_text(encoding="utf-8")
    assert [name for name in compare.__all__ if f"compare.{name}(" not in source] == []


@pytest.mark.parametrize(("comparison", "examples"), CONTRACTS)
def test_contract(con, tmp_path, comparison, examples):
    model, columns = trained(comparison), records(examples)
    expected = [*examples, (None, None, MISSING)]
    with open(tmp_path / "t.csv", "w", newline="", encoding="utf-8") as file:
        cells = (
            [json.dumps(x, ensure_ascii=False) if isinstance(x, list) else x for x in column]
            for column in columns.values()
        )
        csv.writer(file).writerows([columns, *zip(*cells, strict=True)])
    linker = Linker(table(con, **columns), con=con, id="id")
    types = {name: kind for name, kind, *_ in con.execute("DESCRIBE t").fetchall()}

    assert Model.from_dict(json.loads(json.dumps(model.to_dict()))) == model
    for route, pairs in {
        "optimised": lambda: linker.score(model, min_weight=-99, details=True),
        "plain": lambda: linker.score(model, details=True, optimize=False),
        "CSV": lambda: Linker(tmp_path / "t.csv", id="id").score(model, details=True),
        "SQL": lambda: con.sql(model.to_sql("t", id="id", details=True, types=types)),
    }.items():
        found = labels(comparison, pairs())
        assert [(*pair, label) for (*pair, _), label in zip(expected, found, strict=True)] == expected, route


@pytest.mark.parametrize(
    "name", ["given name", "price (usd)", "e-mail", "a.b", "Q1 - name", "name(s)", 'a"b', "in / out", "case"]
)
def test_a_column_name_that_looks_like_an_expression(con, name):
    model = trained(compare.exact(name)).replace(blocking=[block_on(name)])
    pairs = Linker(table(con, **{name: ["x", "x", "y"]}), con=con, id="id").score(model)
    assert pairs.select("id_l, id_r, match_weight").fetchall() == [(1, 2, 1)]


def test_a_column_that_is_also_an_expression_takes_quotes(con):
    linker = Linker(table(con, **{"pair": [1, 1], "length(cm)": [5, 5]}), con=con)
    with pytest.raises(InputError, match='"length.cm."'):
        linker.score(trained(compare.exact("length(cm)")))
    assert len(linker.score(trained(compare.exact('"length(cm)"')), 0.6)) == 1


@pytest.mark.parametrize("other", [["2134", "nan"], [2134, 7]])
def test_a_whole_float_is_its_integer_and_nan_is_missing(con, other):
    tables = table(con, "p", pair=[1, 2], a=[2134.0, float("nan")]), table(con, "q", pair=[1, 2], a=other)
    exact = compare.exact("a")
    assert labels(exact, Linker(*tables, con=con).score(trained(exact), details=True)) == ["same", MISSING]


def test_comparisons_may_share_a_column(con):
    parts = [compare.date("a", name="born"), compare.time("a", name="hour"), compare.exact("a", name="text")]
    model = Model([trained(part).comparisons[0] for part in parts], prior=0.5)
    pairs = Linker(table(con, a=["2001-03-25", "25/3/2001"]), con=con).score(model, details=True)
    assert pairs.select("level_born, level_hour, level_text").fetchall() == [(0, 0, 1)]


def test_readings_of_one_column_do_not_clash(con):
    makers = [
        compare.address, compare.amount, compare.code, compare.company, compare.given_name,
        compare.middle_name, compare.number, compare.numbers, compare.phone, compare.phrase, compare.rank,
        compare.surname, compare.text, compare.title, compare.whole_number,
    ]  # fmt: skip
    parts = [
        *(make("a") for make in makers),
        *(make(full_name="a") for make in (compare.given_name, compare.middle_name, compare.surname)),
        *(make("a", "b") for make in (compare.address, compare.numbers, compare.title)),
        compare.surname("a", full_name="b"),
        compare.surname("a", transliterate=False),
        compare.text("a", gram=3),
    ]
    model = Model([trained(replace(part, name=f"c{n}")).comparisons[0] for n, part in enumerate(parts)])
    linker = Linker(table(con, a=["12 Elm Row"] * 2, b=["Flat 3"] * 2), con=con)

    pairs = linker.score(model.replace(prior=0.5), details=True)

    unread = [part.name for n, part in enumerate(parts) if pairs.select(f"level_c{n}").fetchall() != [(0,)]]
    assert unread == ["a"]  # It is no number for compare.number.


def test_text_that_is_no_date_is_counted(con):
    linker = Linker(table(con, pair=[1, 1, 1], a=["2001-02-30", "2001-02-30", "2001-02-28"]), con=con)
    linker.score(trained(compare.date("a")))
    assert (
        "2 of the values in column 'a' of 't' are not dates, with shapes such as '9999-99-99'"
        in linker.notes[0]
    )


@pytest.mark.parametrize(
    ("comparison", "values", "format"),
    [
        (compare.date("a"), ["03/04/2001", "2001-03-04"], "mdy"),
        (compare.date("a"), ["25/03/01", "2001-03-25"], "%d/%m/%y"),
        (compare.date("a"), ["25-Mar-01", "2001-03-25"], "%d-%b-%y"),
        (compare.number("a"), ["1,234", "1234"], "."),
    ],
)
def test_an_ambiguous_spelling_is_refused_until_it_is_stated(con, comparison, values, format):
    table(con, pair=[1, 1], a=values)
    shape = re.sub(r"[A-Za-z]", "x", re.sub(r"\d", "9", values[0]))
    with pytest.raises(InputError, match=f"{shape}.*--format"):
        Linker("t", con=con).score(trained(comparison))
    pairs = Linker("t", con=con, formats={"a": format}).score(trained(comparison), details=True)
    assert labels(comparison, pairs) == ["same"]


def test_dates_that_a_stated_pattern_cannot_read_are_counted(con):
    linker = Linker(table(con, pair=[1, 1], a=["01032", "1.2.03"]), con=con)
    linker.score(trained(compare.date("a", format="%y%j")))
    assert "1 of the values" in linker.notes[0]


@pytest.mark.parametrize(
    "make", [compare.name, compare.date, compare.number, compare.overlap, compare.cosine]
)
@pytest.mark.parametrize("gap", [None, float("nan")])
def test_an_empty_column_of_a_data_frame_is_missing_whatever_its_type(make, gap):
    pairs = Linker(pandas.DataFrame({"pair": [1, 1], "a": gap})).score(trained(make("a")), details=True)
    assert labels(make("a"), pairs) == [MISSING]


def test_a_spreadsheets_day_numbers_are_refused(con):
    with pytest.raises(InputError, match="day numbers, such as 45000"):
        Linker(table(con, pair=[1, 1], a=["36975", "36976"]), con=con).score(trained(compare.date("a")))


@pytest.mark.parametrize("format", ["mdy", "%m/%d/%Y"])
def test_each_input_has_its_own_spelling(con, format):
    tables = table(con, "p", pair=[1], a=["03/04/2001"]), table(con, "q", pair=[1], a=["04/03/2001"])
    linker, date = Linker(*tables, con=con, formats=[{"a": format}, {"a": "dmy"}]), compare.date("a")
    assert labels(date, linker.score(trained(date), details=True)) == ["same"]


def test_nicknames_come_from_any_table(con):
    rows = {"name": ["William", "William"], "nickname": ["Bill", "Will"]}
    tables = [
        pandas.DataFrame(rows),
        polars.DataFrame(rows),
        pyarrow.table(rows),
        con.from_arrow(pyarrow.table(rows)),
    ]
    for nicknames in [*tables, [("William", "Bill", "Will")]]:
        assert compare.name("a", nicknames=nicknames) == compare.name(
            "a", nicknames={"William": ["Bill", "Will"]}
        )


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: compare.exact(""),
        lambda: compare.exact(["a", "b"]),
        lambda: compare.exact("lowr(a, 'x')"),
        lambda: compare.jaro("a", 90),
        lambda: compare.levenshtein("a", 0.5),
        lambda: compare.levenshtein("a", "2"),
        lambda: compare.date("a", format="ymd!"),
        lambda: compare.number("a", absolute=-1),
        lambda: compare.pairwise("a", measure="cosine"),
        lambda: compare.name("a", nicknames="names.csv"),
        lambda: compare.postcode("a", coordinates="lat"),
        lambda: compare.cosine("a", []),
        lambda: compare.given_name(),
        lambda: compare.address(),
        lambda: compare.address(["a", "b"]),
        lambda: compare.phone([]),
        lambda: compare.phone(None),
        lambda: compare.company("a", gram=0),
        lambda: compare.rank("a", reach=0),
        lambda: compare.amount("a", decimal=";"),
        lambda: compare.whole_number("a", offset="b"),
        lambda: compare.exact("a").with_role("name"),
        lambda: block_on(),
        lambda: block_on("l.a = r.a"),
    ],
)
def test_a_wrong_argument_is_a_model_error(mistake):
    with pytest.raises(ModelError):
        mistake()
