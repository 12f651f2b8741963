"""Linkage with no configuration, on invented data of many shapes."""

import random

import pyarrow as pa
import pytest
import sqlglot
from designing import day, designed, halves
from invented import clustered, f1, frame, noisy, pairs_of, people, true_pairs, typo, word
from sqlglot import exp
from support import run

import sqlfs
from sqlfs import InputError, Linker, Model, TrainingError, compare

VALUES = [
    ("name", lambda rng: word(rng).title()),
    ("phrase", lambda rng: f"{word(rng)} {word(rng)}"),
    ("company", lambda rng: f"{word(rng)} {rng.choice(['Ltd', 'Inc.', 'GmbH'])}"),
    ("address", lambda rng: f"{rng.randint(1, 200)} {word(rng)} Road"),
    ("title", lambda rng: " ".join(word(rng) for _ in range(6))),
    ("text", lambda rng: " ".join(word(rng) for _ in range(40))),
    ("category", lambda rng: rng.choice(["red", "green", "blue"])),
    ("code", lambda rng: f"{word(rng, 1).upper()}-{rng.randrange(10_000):04}"),
    ("code", lambda rng: f"{rng.randrange(10**7):07}"),
    ("email", lambda rng: f"{word(rng)}@example.org"),
    ("phone", lambda rng: f"({rng.randint(200, 999)}) 555-{rng.randrange(10_000):04}"),
    ("postcode", lambda rng: f"{word(rng, 1)}{rng.randint(1, 20)} {rng.randint(1, 9)}{word(rng, 1)}".upper()),
    ("date", day),
    ("date", lambda rng: day(rng).strftime("%d/%m/%Y")),
    ("date", lambda rng: day(rng).strftime("%B %d, %Y")),
    ("date", lambda rng: day(rng).strftime("%Y%m%d")),
    ("year", lambda rng: rng.randint(1950, 2020)),
    ("integer", lambda rng: rng.randint(1, 300)),
    ("number", lambda rng: f"${rng.uniform(1, 5000):,.2f}"),
    ("list", lambda rng: [word(rng), word(rng)]),
    ("list", lambda rng: f"{word(rng)}; {word(rng)}"),
    ("vector", lambda rng: [rng.random() for _ in range(4)]),
    ("latitude", lambda rng: round(rng.uniform(50, 55), 5)),
    ("latitude", lambda rng: round(rng.uniform(-3, 1), 5)),
]


def every_kind():
    rng = random.Random(1)
    columns = {f"c{n}": [make(rng) for _ in range(150)] * 2 for n, (_, make) in enumerate(VALUES)}
    return pa.table({"id": range(300), **columns})


def test_kinds_come_from_values_not_names():
    attributes = designed(every_kind()).attributes
    found = {column.name: each.kind for each in attributes for column in each.columns}

    assert [found[f"c{n}"] for n in range(len(VALUES))] == [kind for kind, _ in VALUES]


def test_every_kind_makes_a_model_that_saves_and_runs_as_sql(con, tmp_path):
    con.register("records", every_kind())
    result = sqlfs.dedupe("records", con=con, id="id")
    result.model.save(tmp_path / "model.json")
    loaded = Model.load(tmp_path / "model.json")
    sql = loaded.to_sql(
        "records",
        id="id",
        threshold=0.5,
        types=dict(zip(con.table("records").columns, map(str, con.table("records").types), strict=True)),
    )

    assert loaded == result.model
    assert clustered(result) == {(n, n + 150) for n in range(150)}
    assert {row[:2] for row in con.execute(sql).fetchall()} == clustered(result)


def test_useless_and_repeated_columns_are_left_out_with_a_reason():
    rows = people(300, gaps=0)
    for number, row in enumerate(rows):
        full = f"{row['first_name']} {row['surname']}"
        row |= {
            "line": number + 1,
            "token": f"{number * 7919:x}-9",
            "void": None,
            "always": "x",
            "full": full,
        }
        row["town"] = "Unknown" if number % 9 == 0 else row["town"]
        row["dob"] = "1900-01-01" if number % 7 == 0 else row["dob"]
    chosen = designed(frame(rows))

    assert [each.name for each in chosen.attributes] == [
        "first_name",
        "surname",
        "address",
        "town",
        "postcode",
        "dob",
    ]
    assert set(chosen.choices[1:]) == {
        "Left out 'line', 'token': for each, it numbers the rows.",
        "Left out 'void': it is empty.",
        "Left out 'always': it has only one value.",
        "Left out 'full': it repeats 'first_name' and 'surname'.",
        "Took 'unknown' in 'town' for missing.",
        "Took '1900-01-01' in 'dob' for missing.",
    }


def test_columns_are_matched_up_by_their_values_and_the_model_remembers(con):
    rows = people(600, copies=(1, 2, 2))
    left, right = map(frame, halves(rows))
    right = right.rename_columns(["id", "f1", "f2", "f3", "f4", "f5", "f6"]).select([0, 6, 4, 2, 1, 5, 3])
    result = sqlfs.link(left, right, id="id")
    con.register("a", left), con.register("b", right)
    emitted = con.execute(result.model.to_sql("a", "b", id="id", threshold=0.5)).fetchall()

    assert result.model.rename[1] == dict(
        zip(["f1", "f2", "f3", "f4", "f5", "f6"], left.column_names[1:], strict=True)
    )
    assert result.model.duplicate_free == (0, 1)
    assert f1(clustered(result), rows) > 0.99
    assert f1({tuple(sorted(row[:2])) for row in emitted}, rows) > 0.99


def test_an_input_with_duplicates_is_not_forced_one_to_one():
    rows = people(500, copies=(1, 2, 3, 4))
    result = sqlfs.link(*map(frame, halves(rows)), id="id")

    assert result.model.duplicate_free == (0,)
    assert f1(clustered(result), rows) > 0.98


def companies(rng):
    trades = [word(rng) for _ in range(40)]
    entities = [
        {
            "company": f"{word(rng)} {rng.choice(trades)} {rng.choice(['ltd', 'inc', 'plc'])}",
            "phone": f"0{rng.randint(100, 999)} {rng.randrange(10**6):06}",
            "site": f"{rng.randint(1, 99)} {rng.choice(trades)} road",
        }
        for _ in range(1500)
    ]
    return noisy(rng, entities, (1, 1, 1, 2, 3), errors=0.2)


def ragged(rng):
    makers = [make for kind, make in VALUES if kind in ("name", "code", "category", "email")]
    entities = [{f"c{n}": makers[n % len(makers)](rng) for n in range(30)} for _ in range(400)]
    rows = noisy(rng, entities, (1, 2), errors=0.2, gaps=0.45)
    # A third of the columns have nothing to do with the entity.
    return [row | {f"c{n}": makers[n % len(makers)](rng) for n in range(10)} for row in rows]


SHAPES = {
    "households": lambda rng: people(2000, family=(1, 2, 3, 4)),
    "few duplicates": lambda rng: people(3000, copies=(1,) * 60 + (2,)),
    "clusters of hundreds": lambda rng: people(150, copies=(1,) * 25 + (2, 3, 200)),
    "three columns": companies,
    "thirty ragged columns": ragged,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_many_shapes_of_data(shape):
    rows = SHAPES[shape](random.Random(1))
    result = sqlfs.dedupe(frame(rows), id="id")
    found, true = clustered(result), true_pairs(rows)

    assert f1(found, rows) > 0.95
    assert result.estimate.precision == pytest.approx(len(found & true) / len(found), abs=0.05)
    assert result.estimate.recall == pytest.approx(len(found & true) / len(true), abs=0.05)


def test_variants_of_a_product_are_told_apart():
    rng = random.Random(2)
    brands, kinds = [word(rng) for _ in range(15)], [f"{word(rng)} {word(rng, 2)}" for _ in range(25)]
    left, right = [], []
    for _ in range(150):
        brand, kind, series = rng.choice(brands), rng.choice(kinds), f"{word(rng, 1)}{rng.randint(100, 999)}"
        for colour in rng.sample(["black", "white", "silver", "red"], rng.randint(1, 3)):
            code, entity = series + colour[0], len(left)
            left.append({"id": entity, "name": f"{brand} {colour} {kind} - {code}", "entity": entity})
            theirs = f"{brand} {code[:2]}-{code[2:]} {typo(rng, kind)} {rng.choice([colour, 'new', ''])}"
            right.append({"id": 1000 + entity, "name": theirs, "entity": entity})

    assert f1(clustered(sqlfs.link(frame(left), frame(right), id="id")), left + right) > 0.95


def test_the_order_of_columns_changes_no_cluster_and_their_names_few():
    rows = people(500, family=(1, 2))
    disguised = frame(rows).rename_columns(["id", "x (1)", 'y"', "order", "a.b", "größe", "z"])
    found = clustered(sqlfs.dedupe(disguised, id="id"))

    assert clustered(sqlfs.dedupe(disguised.select([6, 3, 0, 5, 1, 4, 2]), id="id")) == found
    assert f1(found, rows) > 0.98


def test_too_little_to_go_on_is_said():
    result = sqlfs.dedupe(frame(people(600)).select(["id", "first_name", "town"]), id="id")

    assert not result.estimate.confident
    assert "Unsure" in result.summary


def test_each_choice_can_be_overridden():
    linker = Linker(frame(people(200)), id="id")
    own = compare.exact("dob")
    model = linker.train(
        use=["first_name", "surname", "dob", "town", "postcode"],
        ignore="town",
        kinds={"postcode": "category"},
        compare=[own],
        blocking=["l.surname = r.surname", "l.dob = r.dob"],
    )

    assert [each.name for each in model.comparisons] == ["dob", "first_name", "surname", "postcode"]
    assert [level.when for level in model.comparison("dob").levels] == [level.when for level in own.levels]
    assert "'postcode' as a category" in str(model.diagnostics)
    assert model.blocking == ("l.surname = r.surname", "l.dob = r.dob")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"use": ["surnme"]}, "Did you mean 'surname'"),
        ({"kinds": {"dob": "dat"}}, "Did you mean 'date'"),
        ({"roles": {"dob": "identifyng"}}, "Did you mean 'identifying'"),
        ({"ignor": []}, "'ignore'"),
    ],
)
def test_a_mistaken_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        Linker(frame(people(20)), id="id").train(**options)


def test_nothing_to_compare_is_an_error():
    with pytest.raises(TrainingError, match="No column is left"):
        sqlfs.dedupe(pa.table({"id": [1, 2, 3], "a": [None] * 3}), id="id")


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_tiny_inputs_keep_every_row(count):
    records = frame(people(10, copies=(1,), gaps=0)).slice(0, count)

    assert pairs_of(sqlfs.dedupe(records, id="id").clusters.select("id, cluster_id").fetchall()) == set()
    assert len(sqlfs.dedupe(records, id="id").clusters) == count


def test_the_model_of_a_tiny_input_has_blocking_rules():
    model = Linker(frame(people(15)), id="id").train()
    joins = sqlglot.parse_one(model.to_sql("people", id="id"), read="duckdb").find_all(exp.Join)
    crossed = {join.this for join in joins if not (join.args.get("on") or join.args.get("using"))}

    assert model.blocking
    # Only tables of one row, which hold the totals behind term frequencies, are joined to every record.
    assert all(each.find(exp.AggFunc) and not each.find(exp.Group) for each in crossed)


def test_the_command_needs_only_a_file(con, tmp_path):
    rows = people(300)
    sqlfs.write(con.from_arrow(frame(rows)), tmp_path / "people.csv")
    done = run("dedupe", "people.csv", "--ignore", "id", "-o", "out.parquet", cwd=tmp_path)
    found = con.execute(f"SELECT id::INT, cluster_id FROM '{tmp_path / 'out.parquet'}'").fetchall()

    assert "'dob' as a date" in done.stderr
    assert f1(pairs_of(found), rows) > 0.99
