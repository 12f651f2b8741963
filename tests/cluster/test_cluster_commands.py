"""`sqlfs dedupe`, `link` and `update`."""

import sys
from pathlib import Path

import pytest
from support import simple

import sqlfs
from sqlfs.cli import main


@pytest.fixture
def sqlfs_(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    simple(blocking=["l.a = r.a"]).save("m.json")
    Path("t.csv").write_text("id,a,zip\n3,y,\n1,x,02134\n2,x,2134\n")
    Path("u.csv").write_text("id,a\n7,x\n")

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["sqlfs", *line.split(), "--id", "id", "--model", "m.json"])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return out.splitlines(), err

    return run


def lines(name):
    return Path(name).read_text(encoding="utf-8-sig").splitlines()


def test_dedupe(sqlfs_):
    out, err = sqlfs_(
        "dedupe t.csv --save-model s.json --pairs p.csv --membership c.csv --statistics n.csv "
        "--golden g.csv --keep zip=longest"
    )
    assert out == ["id,a,zip,cluster_id", "1,x,02134,1", "2,x,2134,1", "3,y,,3"]
    assert "3 records in 2 entities" in err
    assert sqlfs.Model.load("s.json") == sqlfs.Model.load("m.json")
    assert lines("g.csv") == ["cluster_id,size,a,zip", "1,2,x,02134", "3,1,y,"]
    assert [len(lines(name)) for name in ("p.csv", "c.csv", "n.csv")] == [2, 4, 3]


def test_link(sqlfs_):
    def clusters(flags):
        return [line.split(",")[-1] for line in sqlfs_(f"link t.csv u.csv {flags}")[0][1:]]

    assert clusters("") == clusters("--many-to-many") == clusters("--duplicate-free u") == [*"1113"]
    assert clusters("--one-to-one") == [*"1123"]
    Path("apart.csv").write_text("id_l,id_r\n1,7\n")
    assert clusters("--one-to-one --cannot-link apart.csv") == [*"1223"]


def test_update(sqlfs_):
    sqlfs_("dedupe t.csv -o old.csv")
    before = lines("old.csv")
    Path("gone.csv").write_text("id\n3\n")
    _, err = sqlfs_("update u.csv --clusters old.csv --deleted gone.csv --changes changes.csv -o new.csv")
    assert lines("new.csv")[1:] == ["1,x,02134,1,3", "2,x,2134,1,3", "7,x,,1,3"]
    assert lines("changes.csv") == ["change,old_cluster_id,new_cluster_id,records", "delete,3,,1"]
    assert "1 deleted" in err
    sqlfs_("update u.csv --clusters old.csv -o old.csv", status=1)
    assert lines("old.csv") == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("match t.csv", "two inputs"),
        ("link t.csv", "use dedupe"),
        ("dedupe t.csv -o o.csv --golden o.csv", "both be written"),
        ("dedupe t.csv --keep a=longest", "Add --golden"),
        ("dedupe t.csv -o o.csv --pairs p.csv --golden g.csv --keep a=best", "Choose from commonest"),
    ],
)
def test_mistakes_write_nothing(sqlfs_, line, message):
    assert message in sqlfs_(line, status=1)[1]
    assert sorted(path.name for path in Path().iterdir()) == ["m.json", "t.csv", "u.csv"]
