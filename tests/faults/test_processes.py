"""Real processes that are interrupted, killed, starved or watched."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import duckdb
import pytest
from support import SQLFS, run, simple

pty = pytest.importorskip("pty", reason="needs POSIX")
resource = pytest.importorskip("resource")

# Fifty million edit distances on 128 characters: hours of work, which no signature can rule out.
RECORDS = "SELECT range AS id, repeat(md5(range::TEXT), 4) AS a FROM range(10000)"
ENDLESS = "levenshtein(l.a, r.a) <= 20"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with duckdb.connect("crm.duckdb") as con:
        con.execute(f"CREATE TABLE t AS {RECORDS}")
    simple(ENDLESS).save("endless.json")
    simple(blocking="left(l.a, 2) = left(r.a, 2)").save("quick.json")
    (tmp_path / "out.csv").write_text("earlier\n")
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@contextlib.contextmanager
def scoring_in_a_terminal(command):
    """A process whose progress bar shows that it is in the long query."""
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        try:
            shown = b""
            while b"Scoring pairs" not in shown:
                shown += os.read(screen, 4096)
            yield process, screen
        finally:
            process.kill()
            os.close(screen)


def rest_of(screen):
    shown = b""
    with contextlib.suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    return shown


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
@pytest.mark.parametrize("output", ["out.csv", "table:pairs"])
def test_a_stopped_command_leaves_everything_as_it_was(folder, stop, status, output):
    before = contents(folder)
    command = [*SQLFS, "score", "t", "--db", "crm.duckdb", "--model", "endless.json", "-o", output]
    with scoring_in_a_terminal(command) as (process, screen):
        process.send_signal(stop)
        assert process.wait(timeout=20) == status
        assert b"Traceback" not in rest_of(screen)
        assert process.stdout.read() == b""
    assert contents(folder) == before


@pytest.mark.parametrize("output", [[], ["-o", "out.csv"]], ids=["printing", "writing"])
def test_an_interrupt_while_results_are_written(folder, output):
    simple(blocking="left(l.a, 1) = left(r.a, 1)").save("many.json")
    before = contents(folder)
    command = [*SQLFS, "score", "t", "--db", "crm.duckdb", "--model", "many.json", *output]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        if not output:
            process.stdout.read(1)
        while output and process.poll() is None and not list(folder.glob(".sqlfs-*/*")):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert contents(folder) == before


def test_a_program_goes_on_after_an_interrupt(folder):
    program = """if True:
        import duckdb, sqlfs
        con = duckdb.connect("crm.duckdb")
        linker = sqlfs.Linker("t", con=con, id="id")
        try:
            linker.score(sqlfs.Model.load("endless.json"))
        except KeyboardInterrupt:
            print(con.sql("SHOW TABLES").fetchall(), len(linker.score(sqlfs.Model.load("quick.json"))) > 0)
    """
    with scoring_in_a_terminal([sys.executable, "-c", program]) as (process, _):
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20)[0] == b"[('t',)] True\n"


def capped(kind, size):
    def cap():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(kind, (size, size))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    return cap


@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_a_full_disk_leaves_everything_as_it_was(folder, output):
    before = contents(folder)
    arguments = "score", "t", "--db", "crm.duckdb", "--model", "quick.json", "-o", output
    result = run(*arguments, preexec_fn=capped(resource.RLIMIT_FSIZE, 50_000))
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert f"Cannot write {output}" in result.stderr
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("records", "model", "words"),
    [
        (
            "'unknown' AS a FROM range(200000)",
            simple(blocking="l.a = r.a"),
            ["l.a = r.a", "'unknown'", "19,999,900,000", "--max-pairs"],
        ),
        ("range::TEXT AS a FROM range(200000)", simple(), ["Add blocking rules"]),
        (
            "['p', 'q'] AS a FROM range(200000)",
            simple(blocking="list_has_any(l.a, r.a)"),
            ["'x'", "--max-pairs", "--show-values"],
        ),
        (
            "range AS a FROM range(200000)",
            simple(blocking="abs(l.a - r.a) < 5"),
            ["abs(l.a - r.a)", "Add a key"],
        ),
        (
            "repeat('ab', 500000) || range AS a FROM range(3)",
            simple(ENDLESS),
            ["'a'", "1,000,001", "--max-length"],
        ),
        (
            "repeat('ab', 500000) || range AS a FROM range(3)",
            simple("levenshtein(lower(l.a), r.a || l.a) < 2"),
            ["'a'"],
        ),
        (
            "[repeat('ab', 500000) || range] AS a FROM range(3)",
            simple("list_min(list_transform(l.a, lambda x: levenshtein(x, r.a[1]))) < 2"),
            ["'a'"],
        ),
    ],
)
@pytest.mark.parametrize("plan", ["--optimize", "--no-optimize"])
def test_a_runaway_job_is_refused_under_a_cap_on_memory_and_time(folder, records, model, words, plan):
    duckdb.sql(f"SELECT {records}").to_parquet("t.parquet")
    model.save("model.json")
    arguments = "score", "t.parquet", "--model", "model.json", "--threads", "2", plan
    result = run(*arguments, preexec_fn=capped(resource.RLIMIT_DATA, 1_000_000_000))
    assert (result.returncode, result.stdout) == (1, "")
    assert [word for word in ["over the limit", *words] if word not in result.stderr] == []


def test_too_little_memory_is_a_short_error(folder):
    result = run("score", "t", "--db", "crm.duckdb", "--model", "quick.json", "--memory-limit", "1MB")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "Raise the memory limit" in result.stderr
