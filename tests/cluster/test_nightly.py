"""What a job carries from one night to the next: its options, its ids, its golden records and its index."""

import json
from pathlib import Path

import pytest
from grouping import groups, people, records
from support import run, simple, table
from warehouses.conftest import crm, postgres  # noqa: F401
from warehouses.test_live import assert_same

import sqlfs
from sqlfs import InputError, Model, block_on

MODEL = people([block_on(name) for name in ("name", "born", "mail")])
ANN, BOB, CY = "ann 1970 a@x", "bob 1980 b@y", "cy 1990 c@z"


def first(con, *rows, **options):
    return sqlfs.dedupe(records(con, *rows), con=con, id="id", model=MODEL, **options)


def test_a_model_remembers_how_it_was_clustered(con):
    # A shared name alone gives 2 bits, or 0.8.
    result = first(con, "ann - -", threshold=0.9, method="components")
    model = Model.from_dict(result.model.to_dict())
    assert (model.threshold, model.method) == (0.9, "components")
    options = {"con": con, "id": "id", "model": model, "clusters": result.clusters}
    new = records(con, "ann - -", name="new", first=2)
    assert groups(sqlfs.update(new, **options).clusters) == [[1], [2]]
    assert groups(sqlfs.update(new, **options, threshold=0.5).clusters) == [[1, 2]]
    linked = sqlfs.link("t", new, con=con, id="id", model=MODEL, duplicate_free="new")
    assert linked.model.duplicate_free == (1,)
    assert (
        sqlfs.link("t", new, con=con, id="id", model=linked.model, one_to_one=False).model.duplicate_free
        == ()
    )


def test_an_edited_model_drops_its_diagnostics():
    with sqlfs.Linker(Path(__file__).parents[2] / "examples/customers.csv", id="id") as linker:
        model = linker.train(use=["first_name", "surname", "dob"])
    document = json.loads(json.dumps(model.to_dict()))
    assert Model.from_dict(document | {"threshold": 0.9}).diagnostics.log_likelihood
    document["comparisons"][0]["levels"][0]["m"] = 0.123
    for edited in (Model.from_dict(document), model.replace(prior=0.1)):
        assert (edited.diagnostics.log_likelihood, edited.diagnostics.confident) == ((), None)
        assert "edited" in str(edited.diagnostics)


def test_a_record_whose_compared_values_stand_stays_where_it_is(con):
    table(con, "old", a=["x", "y", "z", "w"], note=["1", "2", "3", "4"], cluster_id=[7, 7, 8, 9])
    table(con, "new", id=[1, 2, 5], a=["x", "y", "v"], note=["1", "edited", None])
    update = sqlfs.update("new", con=con, id="id", model=simple(), clusters="old", deleted=[4])
    expected = [(1, "1", 7), (2, "edited", 7), (3, "3", 8), (5, None, 10)]
    assert sorted(update.clusters.select("id, note, cluster_id").fetchall()) == expected
    assert "1 added, 1 changed, 1 unchanged, 1 deleted" in update.summary


@pytest.mark.parametrize(
    ("new", "deleted", "words"),
    [
        ({"id": [7], "note": ["n"]}, None, "'7' differs from the earlier '007'"),
        ({"id": ["8"], "note": ["n"]}, [7], "leading zeros"),
        ({"id": ["007"]}, None, "no column 'note'"),
        ({"id": ["007"], "remark": ["n"]}, None, "give 'remark' that name"),
    ],
)
def test_a_batch_that_would_double_records_or_blank_values_is_refused(con, new, deleted, words):
    table(con, "old", id=["007"], a=["x"], note=["n"], cluster_id=[1])
    with pytest.raises(InputError, match=words):
        sqlfs.update(
            table(con, a=["x"], **new), con=con, id="id", model=simple(), clusters="old", deleted=deleted
        )


def test_previous_clusters_hand_their_ids_on(con, tmp_path):
    table(con, "old", id=[1, 2, 3, 4, 5, 9], cluster_id=[40, 40, 40, 50, 60, 70])
    result = first(con, ANN, BOB, BOB, CY, CY, "dee 1 d@w", previous="old")
    expected = {1: 71, 2: 40, 3: 40, 4: 50, 5: 50, 6: 72}
    for each in (result.clusters, result.membership):
        assert dict(each.select("id, cluster_id").fetchall()) == expected
    for each in (result.statistics, result.golden()):
        assert each.select("cluster_id, size").fetchall() == [(40, 2), (50, 2), (71, 1), (72, 1)]
    assert sorted(result.changes.fetchall()) == [
        ("delete", 70, None, 1),
        ("merge", 50, 50, 1),
        ("merge", 60, 50, 1),
        ("split", 40, 40, 2),
        ("split", 40, 71, 1),
    ]
    again = sqlfs.dedupe("t", con=con, id="id", model=MODEL, previous=result.clusters)
    assert (sorted(again.clusters.fetchall()), len(again.changes)) == (sorted(result.clusters.fetchall()), 0)


def test_previous_clusters_of_other_records_are_refused(con):
    with pytest.raises(InputError, match="share no id"):
        first(con, ANN, previous=table(con, "old", id=[9], cluster_id=[1]))
    with pytest.raises(InputError, match="needs id="):
        sqlfs.dedupe("t", con=con, model=MODEL, previous="old")


def golden_records(con, name):
    result = sqlfs.dedupe(name, con=con, id="id", model=simple())
    keep = {"paid": "sum", "phone": "earliest:seen"}
    return result, result.golden(keep, provenance=True)


def person(con, name):
    columns = {
        "a": ["x"] * 4,
        "dob": ["1900-01-01", "1900-01-01", "1984-02-03", None],
        "street": ["1 Elm St", "1 Elm St", "2 Oak Rd", None],
        "postcode": [None, "n/a", "222", "333"],
        "paid": ["0.1", "0.2", None, "1"],
        "phone": ["11", "22", "33", "unknown"],
        "seen": ["1900-01-01", "2021-01-01", "2020-01-01", "2019-01-01"],
    }
    return table(con, name, **columns)


def test_golden_records_are_true(con):
    result, golden = golden_records(con, person(con, "t"))
    shown = golden.select("dob, street, postcode, paid, phone, dob_from_id, postcode_from_id")
    assert shown.fetchall() == [("1984-02-03", "2 Oak Rd", "222", 1.3, "33", 3, 3)]
    assert result.golden(together=[]).select("street").fetchall() == [("1 Elm St",)]
    with pytest.raises(InputError, match="one rule"):
        result.golden({"dob": "longest", "phone": "commonest"}, together=[["dob", "phone"]])


def revised_index(con, name):
    linker = sqlfs.Linker(name, con=con, id="id")
    index, seen = linker.index(MODEL.replace(never=["l.born <> r.born"]), columns=["mail"]), []
    ann = {"name": "ann", "born": "1970"}
    for change in (
        lambda: index.add([ann | {"id": 7, "mail": "new"}, ann | {"id": 2}]),
        lambda: index.delete([1, 1, 99]),
        lambda: index.add({"id": 7, "name": "zed"}),
        lambda: index.delete([2, 1]),
        lambda: index.add(ann | {"id": 1, "mail": "back"}),
    ):
        seen.append((change(), [(each["id"], each["mail"]) for each in index.lookup(ann)]))
    with pytest.raises(InputError, match="needs an id"):
        index.add(ann)
    with pytest.raises(InputError, match="stored as another"):
        index.add(ann | {"id": "007"})
    linker.close()
    return seen


def test_an_index_adds_replaces_and_deletes_records(con):
    assert revised_index(con, records(con, ANN, BOB)) == [
        (None, [(1, "a@x"), (7, "new"), (2, None)]),
        (1, [(7, "new"), (2, None)]),
        (None, [(2, None)]),
        (1, []),
        (None, [(1, "back")]),
    ]


@pytest.mark.xdist_group("postgres")
def test_the_same_on_postgres(postgres, crm):  # noqa: F811
    postgres.load("person", crm.table(person(crm, "crm.person")))
    postgres.load("indexed", crm.table(records(crm, ANN, BOB, name="crm.indexed")))
    assert revised_index(postgres.con, "crm.indexed") == revised_index(crm, "crm.indexed")
    tables = []
    for con in (crm, postgres.con):
        result, golden = golden_records(con, "crm.person")
        again = sqlfs.dedupe(
            "crm.person", con=con, id="id", model=simple("l.dob = r.dob"), previous=result.clusters
        )
        tables.append([golden, again.clusters, again.membership])
        assert sorted(again.changes.fetchall()) == [("split", 1, 1, 3), ("split", 1, 2, 1)]
    for pair in zip(*tables, strict=True):
        assert_same(*pair)
    result.close()
    again.close()


def test_three_nights_on_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simple().save("start.json")
    Path("all.csv").write_text("id,a,ssn\n5,x,1\n6,y,1\n")
    Path("new.csv").write_text("id,a,ssn\n1,z,1\n")
    shared = "--id", "id", "-o", "out.csv", "--replace", "--model"
    run(
        "dedupe",
        "all.csv",
        *shared,
        "start.json",
        "--always",
        "l.ssn = r.ssn",
        "--save-model",
        "m.json",
        check=True,
    )
    assert "1 added" in run("update", "new.csv", *shared, "m.json", "--clusters", "out.csv").stderr
    Path("all.csv").write_text("id,a,ssn\n0,w,2\n1,z,1\n5,x,1\n6,y,1\n")
    run("dedupe", "all.csv", *shared, "m.json", "--previous", "out.csv", "--changes", "c.csv", check=True)
    assert Path("out.csv").read_text().split()[1:] == ["1,z,1,1,2", "5,x,1,1,2", "6,y,1,1,2", "0,w,2,2,2"]


def test_saved_labels_are_safe_in_a_spreadsheet_and_read_back(con, tmp_path):
    options = {"con": con, "id": "id", "model": simple()}
    with sqlfs.Review(table(con, id=["=1+1", "b"], a=["x", "y"]), **options) as review:
        review.answer("=1+1", "b", True)
        review.save(path := tmp_path / "labels.csv")
    assert path.read_text() == "id_l,id_r,label\n =1+1,b,match\n"
    assert groups(sqlfs.dedupe("t", labels=path, **options).clusters) == [["=1+1", "b"]]
