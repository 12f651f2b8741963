import csv
import http.client
import json
import signal
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from support import SQLFS

CUSTOMERS = Path(__file__).parents[2] / "examples" / "customers.csv"


@dataclass
class Server:
    """A running `sqlfs review`."""

    process: subprocess.Popen
    url: str
    labels: Path

    @property
    def port(self):
        return urlsplit(self.url).port

    @property
    def token(self):
        return parse_qs(urlsplit(self.url).query)["token"][0]

    def request(self, method, path, body=None, headers=()):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body, {"Content-Type": "application/json", **dict(headers)})
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    def call(self, action, expected=200, **arguments):
        headers = {"Authorization": f"Bearer {self.token}"}
        status, body = self.request("POST", f"/api/{action}", json.dumps(arguments), headers)
        assert status == expected, body
        return json.loads(body)

    def saved(self):
        if not self.labels.exists():
            return []
        with self.labels.open(encoding="utf-8-sig", newline="") as file:
            return [(row["id_l"], row["id_r"], row["label"]) for row in csv.DictReader(file)]


@contextmanager
def _served(labels, *arguments):
    command = [*SQLFS, "review", *map(str, arguments or [CUSTOMERS]), "--id", "id", "--labels", labels]
    with subprocess.Popen(
        [*command, "--no-browser"],
        stdout=subprocess.PIPE,
        text=True,
        # A shell starts background jobs with Ctrl-C ignored, which their children inherit.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            yield Server(process, url, labels)
        finally:
            process.kill()


@pytest.fixture(scope="session")
def served():
    """Start a server on some inputs, by default the example customers."""
    return _served


@pytest.fixture(scope="session")
def _customers_server(tmp_path_factory):
    with _served(tmp_path_factory.mktemp("review") / "labels.csv") as running:
        yield running


@pytest.fixture
def server(_customers_server):
    """One server on the example customers, with no answers."""
    yield _customers_server
    for answer in _customers_server.call("answers", pages=9)["answers"]:
        _customers_server.call("answer", **answer | {"label": None})
