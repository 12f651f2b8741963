"""The server of `sqlfs review`, through HTTP."""

import json
import signal
import subprocess
import sys

import pytest
from support import run

pytestmark = pytest.mark.xdist_group("browser")


def pair(left, right):
    return {"left": {"id": str(left)}, "right": {"id": str(right)}}


def ids(shown):
    return shown["left"]["id"], shown["right"]["id"]


def test_it_answers_only_its_own_page(server):
    body = json.dumps(pair(1, 36) | {"label": "match"})
    token = {"Authorization": f"Bearer {server.token}"}
    for headers in (
        {},
        {"Authorization": "Bearer é"},
        token | {"Host": f"example.org:{server.port}"},
        token | {"Origin": "http://example.org"},
        token | {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        token | {"Origin": "null"},
    ):
        assert server.request("POST", "/api/answer", body, headers)[0] == 403
        assert server.request("GET", "/", None, headers)[0] == 403
    assert server.saved() == []

    own = {"Host": f"localhost:{server.port}", "Origin": f"http://localhost:{server.port}"}
    assert server.request("POST", "/api/answer", body, token | own)[0] == 200


@pytest.mark.parametrize(
    ("action", "arguments", "message"),
    [
        ("answer", pair(1, 36), "takes a JSON object with left, right, label"),
        ("answer", pair(1, 36) | {"label": ["yes"]}, "means nothing"),
        ("answer", pair(1, 9999) | {"label": "match"}, "9999"),
        ("evidence", {"left": 1, "right": 2}, "Name a record"),
        ("cluster", {"record": {"id": "nobody"}}, "nobody"),
        ("answers", {"pages": "all"}, "whole number"),
    ],
)
def test_a_bad_request_is_named(server, action, arguments, message):
    assert message in server.call(action, expected=400, **arguments)["error"]
    assert server.saved() == []


def test_an_answer_that_cannot_be_kept_changes_nothing(server):
    for other in (2, 3):
        server.call("answer", **pair(1, other), label="match")
    kept = server.labels.read_bytes()

    server.call("answer", expected=400, **pair(2, 3), label="non-match")
    assert server.labels.read_bytes() == kept

    server.labels.write_bytes(edited := kept + b"5,6,match\n")
    assert "Another program" in server.call("answer", expected=400, **pair(1, 2), label="unsure")["error"]
    assert server.labels.read_bytes() == edited
    assert server.call("label", **pair(2, 1)) == {"label": "match"}
    server.labels.write_bytes(kept)


def test_an_audit_measures_the_result_as_it_stood(server):
    audit = server.call("audit", fresh=True)["audit"]
    linked = audit["linked"]
    for label in ("non-match", "match", "unsure", "match", "match"):
        server.call("answer", **audit["pair"], label=label)
        audit = server.call("audit")["audit"]

    assert [audit[name] for name in ("linked", "size", "right", "wrong", "unsure")] == [linked, 100, 3, 1, 1]
    assert (audit["precision"], audit["interval"]) == ("75.0%", ["30.1%", "95.4%"])
    assert len(server.saved()) == 5


def test_answers_survive_a_kill_and_a_restart(served, tmp_path):
    asked = []
    with served(tmp_path / "labels.csv") as first:
        for label in ("match", "unsure", "non-match"):
            question = first.call("question")["question"]
            first.call("answer", left=question["left"], right=question["right"], label=label)
            asked.append((*ids(question), label))

    with served(tmp_path / "labels.csv") as second:
        listed = [(*ids(each), each["label"]) for each in second.call("answers")["answers"]]
        assert sorted(listed) == sorted(asked) == sorted(second.saved())
        assert ids(second.call("question")["question"]) not in [each[:2] for each in asked]
        assert second.token != first.token
        second.process.send_signal(signal.SIGINT)
        assert second.process.wait(60) == 0


def test_the_command_refuses_before_any_work(server, tmp_path):
    (tmp_path / "t.csv").write_text("id,a\n1,x\n")
    (tmp_path / "notes.csv").write_text("id_l,id_r,label,why\n1,2,match,twins\n")
    for options, message in (
        (["--labels", "notes.csv"], "lose its column 'why'"),
        ([], "--labels FILE"),
        (["--labels", "t.csv"], "is an input"),
        (["--labels", "l.csv", "--port", server.port], "another --port"),
    ):
        done = run("review", "t.csv", "--no-browser", *options, cwd=tmp_path)
        assert (done.returncode, message in done.stderr) == (1, True), done.stderr


def test_the_missing_extra_is_named():
    program = "import sys, sqlfs.cli; sys.modules['flask'] = None; sqlfs.cli.main()"
    done = subprocess.run([sys.executable, "-c", program, "review", "t.csv"], capture_output=True, text=True)

    assert (done.returncode, "sqlfs[review]" in done.stderr) == (1, True)
