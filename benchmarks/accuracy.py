"""Accuracy on labelled data sets, with the same defaults on every one.

    python benchmarks/accuracy.py FOLDER [SET ...] [--change CHANGE] [--retrain]

FOLDER holds tools/f1.py, which does the scoring, and data/SET/ with records.*, or left.* and right.*, and
truth.csv. A SET may also be the path of such a folder. With --retrain, the comparisons and rules of
splink_models/SET.json are trained from nothing, and set beside the parameters that Splink trained.
"""

import argparse
import random
import runpy
import tempfile
import time
from pathlib import Path

import duckdb

import sqlfs
from sqlfs.sql.syntax import literal, quote

CHANGES = ("disguised", "fewer-columns", "half-the-rows")


def inputs_of(folder):
    return [path for name in ("records*", "left", "right") for path in sorted(folder.glob(f"{name}.*"))]


def job_for(inputs):
    return sqlfs.link if inputs[0].stem == "left" else sqlfs.dedupe


def scan(path):
    options = (
        ""
        if path.suffix == ".parquet"
        else """, all_varchar = true, quote = '"', escape = '"', comment = ''"""
    )
    return f"read_{path.suffix[1:]}({literal(str(path))}{options})"


def changed(folder, change, scratch):
    """A copy with its columns shuffled and numbered, without its last column, or with half its rows."""
    rows = "hash(id::VARCHAR) % 2 = 0" if change == "half-the-rows" else "true"
    for number, path in enumerate(inputs_of(folder)):
        names = [name for name in duckdb.sql(f"FROM {scan(path)}").columns if name != "id"]
        columns = list(map(quote, names[:-1] if change == "fewer-columns" else names))
        if change == "disguised":
            random.Random(number).shuffle(columns)
            columns = [f"{name} AS c{place}" for place, name in enumerate(columns, 1)]
        query = f"SELECT id, {', '.join(columns)} FROM {scan(path)} WHERE {rows}"
        sqlfs.write(duckdb.sql(query), scratch / path.name)
    sqlfs.write(duckdb.sql(f"FROM {scan(folder / 'truth.csv')} WHERE {rows}"), scratch / "truth.csv")
    return scratch


def automatic(folder, score, scratch):
    inputs, started = inputs_of(folder), time.perf_counter()
    with job_for(inputs)(*inputs, id="id") as result:
        seconds = time.perf_counter() - started
        sqlfs.write(result.clusters, scratch / "clusters.parquet")
        estimate = result.estimate
    precision, recall, f1 = score(scratch / "clusters.parquet", folder)
    guessed = [
        f"{value or 0:.3f}" if estimate.confident else "unsure"
        for value in (estimate.precision, estimate.recall)
    ]
    return f"{f1:.4f} | {precision:.3f} ({guessed[0]}) | {recall:.3f} ({guessed[1]}) | {seconds:.1f}"


def retrained(folder, model_file, score, scratch):
    con, theirs = duckdb.connect(), sqlfs.Model.load(model_file)
    tables = [path.stem for path in inputs_of(folder)]
    for path in (*inputs_of(folder), folder / "truth.csv"):
        con.execute(f"CREATE TABLE {quote(path.stem)} AS SELECT * REPLACE (id::INT AS id) FROM {scan(path)}")
    if "first_name_surname_concat" in model_file.read_text():
        con.execute(
            "CREATE OR REPLACE TABLE records AS "
            "SELECT *, first_name || ' ' || surname AS first_name_surname_concat FROM records"
        )
    left, right = quote(tables[0]), quote(tables[-1])
    true, possible = con.execute(
        f"""WITH l AS (FROM truth SEMI JOIN {left} USING (id)), r AS (FROM truth SEMI JOIN {right} USING (id))
        SELECT (SELECT count(*) FROM l JOIN r USING (entity) WHERE l.id <> r.id),
               (SELECT count(*) FROM l) * ((SELECT count(*) FROM r) - {int(left == right)})"""
    ).fetchone()
    true, possible = (count // (1 + (left == right)) for count in (true, possible))
    linker = sqlfs.Linker(*tables, con=con, id="id")
    ours = linker.train(theirs)
    figures = [
        (*pair_figures(con, linker.score(model), true), model.prior * possible / true)
        for model in (ours, theirs)
    ]
    sqlfs.write(linker.cluster(ours, one_to_one=left != right or None), scratch / "clusters.parquet")
    cells = [
        f"{own:.{digits}f} ({other:.{digits}f})"
        for own, other, digits in zip(*figures, (4, 5, 3), strict=True)
    ]
    return f"{' | '.join(cells)} | {score(scratch / 'clusters.parquet', folder)[2]:.4f}"


def pair_figures(con, pairs, true):
    """F1 at probability 0.5, and the expected calibration error over ten bins of the candidates."""
    con.register("pairs", pairs)
    return con.execute(
        f"""WITH judged AS (
            SELECT match_probability AS p, (l.entity = r.entity)::INT AS y
            FROM pairs JOIN truth l ON l.id = id_l JOIN truth r ON r.id = id_r
        ), bins AS (SELECT abs(sum(p - y)) AS gap, count(*) AS n FROM judged GROUP BY least(floor(p * 10), 9))
        SELECT (SELECT 2 * sum(y) / (count(*) + {true}) FROM judged WHERE p >= 0.5), sum(gap) / sum(n)
        FROM bins"""
    ).fetchone()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--change", choices=CHANGES)
    parser.add_argument("--retrain", action="store_true")
    arguments = parser.parse_args()
    score = runpy.run_path(arguments.folder / "tools" / "f1.py")["score"]
    data = arguments.folder / "data"
    if arguments.retrain:
        print("| Set | Pair F1 (Splink's) | Calibration error | Prior over the truth | Cluster F1 |")
    else:
        print("| Set | F1 | Precision (estimated) | Recall (estimated) | Seconds |")
    for folder in [data / name for name in arguments.sets] or sorted(filter(Path.is_dir, data.iterdir())):
        model_file = arguments.folder / "splink_models" / f"{folder.name}.json"
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            if not arguments.retrain:
                source = changed(folder, arguments.change, scratch) if arguments.change else folder
                print(f"| {folder.name} | {automatic(source, score, scratch)} |", flush=True)
            elif model_file.exists():
                print(f"| {folder.name} | {retrained(folder, model_file, score, scratch)} |", flush=True)


if __name__ == "__main__":
    main()
