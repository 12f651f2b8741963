"""Time `sqlfs review` through HTTP: from an answer to the next pair, and the page's other requests.

    python benchmarks/review.py people.csv --truth truth.csv [--answers 50] [-- OPTIONS OF sqlfs review]

The inputs need an `id` column. The truth has the columns id and entity, and gives the answers.
"""

import argparse
import csv
import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit


class Page:
    """Makes the requests that the page makes."""

    def __init__(self, url):
        parts = urlsplit(url)
        self.connection = http.client.HTTPConnection(parts.hostname, parts.port)
        token = parse_qs(parts.query)["token"][0]
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(self, action, **arguments):
        self.connection.request("POST", f"/api/{action}", json.dumps(arguments), self.headers)
        reply = json.load(self.connection.getresponse())
        if "error" in reply:
            sys.exit(reply["error"])
        return reply

    def timed(self, title, action, **arguments):
        start = time.perf_counter()
        reply = self.call(action, **arguments)
        print(f"{title:32}{time.perf_counter() - start:8.3f} s")
        return reply


def measure(page, entities, answers):
    question = first = page.timed("First question", "question")["question"]
    seconds = []
    while question and len(seconds) < answers:
        left, right = question["left"], question["right"]
        label = "match" if entities[left["id"]] == entities[right["id"]] else "non-match"
        start = time.perf_counter()
        page.call("answer", left=left, right=right, label=label)
        question = page.call("question")["question"]
        seconds.append(time.perf_counter() - start)
    if not seconds:
        sys.exit("There was nothing to ask.")
    median, slowest = statistics.median(seconds), max(seconds)
    print(f"{'Answer to next pair':32}{median:8.3f} s median, {slowest:.3f} s slowest, of {len(seconds)}")

    left, right = first["left"], first["right"]
    page.timed("Evidence", "evidence", left=left, right=right)
    page.timed("List of answers", "answers")
    page.timed("Search", "search", query=next(filter(None, left["values"])))
    page.timed("Cluster, after clustering again", "cluster", record=left)
    page.timed("Another cluster", "cluster", record=right)
    page.timed("Start of an audit", "audit", fresh=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", nargs="+", help="The inputs and, after --, any options of sqlfs review.")
    parser.add_argument("--truth", type=Path, required=True)
    parser.add_argument("--answers", type=int, default=50)
    arguments = parser.parse_intermixed_args()
    with arguments.truth.open(encoding="utf-8", newline="") as file:
        entities = {row["id"]: row["entity"] for row in csv.DictReader(file)}

    with tempfile.TemporaryDirectory() as folder:
        options = ["--id", "id", "--labels", f"{folder}/labels.csv", "--no-browser"]
        command = [sys.executable, "-m", "sqlfs", "review", *arguments.job, *options]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = server.stdout.readline().strip() or sys.exit("The server did not start.")
                print(f"{'Start, with training':32}{time.perf_counter() - start:8.3f} s")
                measure(Page(url), entities, arguments.answers)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
