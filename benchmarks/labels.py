"""F1 against the number of answers, which the truth gives, beside the dedupe library.

    python benchmarks/labels.py FOLDER [SET ...] [--answers 0 10 25 50 100] [--peer PYTHON]

FOLDER and SET are as for accuracy.py. PYTHON is an interpreter that has the dedupe library and
"btrees<6", which then
gets 50 answers on each set, and two minutes.
"""

import argparse
import json
import runpy
import subprocess
import tempfile
from pathlib import Path

import duckdb
from accuracy import inputs_of, scan

import sqlfs

PEER_ANSWERS, PEER_SECONDS = 50, 120


def ours(folder, truth, counts, score, scratch):
    """The F1 after each number of answers."""
    inputs = inputs_of(folder)
    with sqlfs.Review(*inputs, id="id", link=inputs[0].stem == "left") as review:
        for count in counts:
            while len(review.answers) < count and (question := review.question()):
                left, right = (
                    truth[str(review.record(each)["id"])] for each in (question.left, question.right)
                )
                review.answer(question.left, question.right, left == right)
            sqlfs.write(review.result().clusters, scratch / "clusters.parquet")
            yield f"{score(scratch / 'clusters.parquet', folder)[2]:.3f}"


def peer(python, folder, truth, score, scratch):
    inputs = [
        duckdb.sql(f"SELECT COLUMNS(*)::VARCHAR FROM {scan(path)}").to_arrow_table().to_pylist()
        for path in inputs_of(folder)
    ]
    (scratch / "job.json").write_text(json.dumps({"inputs": inputs, "truth": truth, "answers": PEER_ANSWERS}))
    command = [python, Path(__file__).with_name("labels_peer.py"), scratch / "job.json", scratch / "peer.csv"]
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=PEER_SECONDS)
    except subprocess.TimeoutExpired:
        return "Out of time"
    except subprocess.CalledProcessError:
        return "Failed"
    return f"{score(scratch / 'peer.csv', folder)[2]:.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--answers", type=int, nargs="*", default=[0, 10, 25, 50, 100])
    parser.add_argument("--peer", metavar="PYTHON")
    given = parser.parse_args()
    score, data = runpy.run_path(given.folder / "tools" / "f1.py")["score"], given.folder / "data"
    counts = sorted(given.answers)
    print("| Set |", *(f"{count} |" for count in counts), f"dedupe, {PEER_ANSWERS} |" if given.peer else "")
    for folder in [data / name for name in given.sets] or sorted(filter(Path.is_dir, data.iterdir())):
        rows = duckdb.sql(f"SELECT id, entity FROM {scan(folder / 'truth.csv')}").fetchall()
        with tempfile.TemporaryDirectory() as scratch:
            cells = list(ours(folder, dict(rows), counts, score, Path(scratch))) if counts else []
            if given.peer:
                cells.append(peer(given.peer, folder, dict(rows), score, Path(scratch)))
        print(f"| {folder.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
