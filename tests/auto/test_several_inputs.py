"""Inputs whose columns differ, and all that can be done with the model that is built on them."""

import json

import duckdb
import pytest
from designing import halves, reshaped
from invented import clustered, f1, frame, pairs_of, people
from support import run

import sqlfs
from sqlfs import InputError, Linker

NAMES = ["crm", "billing", "newsletter"]
ROWS = reshaped(
    people(300, copies=(1, 2, 3), gaps=0), email=lambda row: f"user{row['entity'] * 7919:x}@example.org"
)
#: Somebody with a record in each input.
KNOWN = {"first_name": "Quentin", "surname": "Wexford", "address": "7 Quay Street", "town": "Yewby"}
KNOWN |= {"postcode": "QX1 9WY", "dob": "1961-03-25", "email": "qw@example.org", "entity": -1}


def as_billing(rows):
    """It has names of its own for two columns, spells a third's differently, and has no e-mail."""
    renamed = {"Family Name": "surname", "born": "dob", "First Name": "first_name"}
    made = {new: lambda row, old=old: row[old] for new, old in renamed.items()}
    return frame(reshaped(rows, "email", *renamed.values(), **made))


def as_newsletter(rows):
    return frame(reshaped(rows, "address", "postcode"))


@pytest.fixture(scope="module")
def con():
    with duckdb.connect() as connection:
        for start, (name, layout) in enumerate(zip(NAMES, (frame, as_billing, as_newsletter), strict=True)):
            connection.from_arrow(layout([*ROWS[start::3], KNOWN | {"id": 9000 + start}])).create(name)
        yield connection


@pytest.fixture(scope="module")
def result(con):
    with sqlfs.dedupe(*NAMES, con=con, id="id") as found:
        yield found


def test_duplicates_are_found_within_inputs_and_across_them(result):
    assert f1({pair for pair in clustered(result) if pair[0] < 9000}, ROWS) > 0.99
    assert "Read 'born' of 'billing' as 'dob'." in result.summary
    assert "'billing' lacks 'email'." in result.summary


def test_a_column_that_one_input_lacks_is_missing_there(result):
    def email(left, right):
        return next(step for step in result.explain(left, right).steps if step.name == "email")

    assert email(("crm", 9000), ("newsletter", 9002)).label == "same"
    assert email(("crm", 9000), ("billing", 9001)).weight == 0


def test_the_emitted_sql_gives_the_same_weights(con, result):
    emitted = con.sql(result.model.to_sql(*NAMES, id="id", threshold=0.9)).select("id_l, id_r, match_weight")
    scored = Linker(*NAMES, con=con, id="id").score(result.model, 0.9).select("id_l, id_r, match_weight")

    assert len(scored) > 300
    assert {row[:2]: row[2] for row in emitted.fetchall()} == {
        row[:2]: pytest.approx(row[2]) for row in scored.fetchall()
    }


def test_a_golden_record_draws_on_every_input(result):
    golden = result.golden().filter("surname = 'Wexford'").select("size, born, email, postcode")

    assert golden.fetchall() == [(3, "1961-03-25", "qw@example.org", "QX1 9WY")]


@pytest.mark.parametrize(
    ("inputs", "record", "ids"),
    [
        (NAMES, {"first_name": "Quentin", "surname": "Wexford", "dob": "1961-03-25"}, [9000, 9001, 9002]),
        (["billing"], {"First Name": "Quentin", "Family Name": "Wexford", "born": "1961-03-25"}, [9001]),
    ],
    ids=["all inputs", "one input"],
)
def test_a_record_is_looked_up(con, result, inputs, record, ids):
    index = Linker(*inputs, con=con, id="id").index(result.model)

    assert sorted(match["id"] for match in index.lookup(record | {"town": "Yewby"})) == ids


def test_the_model_can_be_trained_again_on_one_input(con, result):
    linker = Linker("billing", con=con, id="id")
    model = linker.train(result.model.replace(mode="dedupe"))
    clusters = linker.cluster(model).select("id, cluster_id").fetchall()

    assert f1(pairs_of(clusters), ROWS[1::3]) > 0.95


def test_an_update_reads_each_input_by_its_own_columns(con, result):
    def updated(new, name, **options):
        given = {"model": result.model, "clusters": result.clusters, "sources": NAMES, "names": [name]}
        return sqlfs.update(new, con=con, id="id", **given, **options)

    # Only the three columns that billing names in its own way can show that these are one person.
    sparse = KNOWN | {"id": 9003, "address": None, "town": None, "postcode": None}
    for name, layout in (("billing", as_billing), ("crm", frame)):
        update = updated(layout([sparse]), name, deleted=[("crm", 9000), ("newsletter", 9002)])
        rows = update.clusters.filter("id >= 9000").order("id").select("id, cluster_id").fetchall()
        assert rows == [(9001, rows[0][1]), (9003, rows[0][1])]
    with pytest.raises(InputError, match="'billing' has no column 'born'"):
        updated(as_billing([sparse]).drop(["born"]), "billing")


def test_the_command_writes_a_summary_and_takes_roles(con, tmp_path):
    for name in NAMES:
        sqlfs.write(con.table(name), tmp_path / f"{name}.csv")
    flags = "--id id --role email=identifier --threshold 0.9 --summary s.json --save-model m.json -o out.csv"
    done = run("dedupe", *(f"{name}.csv" for name in NAMES), *flags.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    summary = json.loads((tmp_path / "s.json").read_text())

    assert sqlfs.Model.load(tmp_path / "m.json").comparison("email").role == "identifier"
    assert (summary["records"], summary["threshold"], summary["warnings"]) == (len(ROWS) + 3, 0.9, [])
    assert summary["entities"] == pytest.approx(301, abs=3)
    assert summary["confident"] and min(summary["precision"], summary["recall"]) > 0.95


@pytest.mark.parametrize(
    ("options", "free", "said"),
    [
        ({"one_to_one": False, "threshold": 0.8}, [], "at threshold 0.8. "),
        ({"duplicate_free": ["b"]}, ["b"], "with 'b' free of duplicates"),
    ],
)
def test_what_the_user_states_reaches_the_model_and_the_summary(options, free, said):
    inputs = map(frame, halves(people(150, copies=(1, 2, 2))))
    linked = sqlfs.link(*inputs, id="id", names=["a", "b"], **options)

    assert linked.facts["duplicate_free"] == free == ["ab"[n] for n in linked.model.duplicate_free]
    assert said in linked.summary
    assert "one to one" not in linked.summary
