"""Time what a large Spark job is sized by: the cost of a record and of a pair, and one skewed key.

    python benchmarks/spark.py [--rows 200000]

It starts Spark on this machine with broadcast joins off, since a large job could not use them.
"""

import argparse
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

import duckdb
from warehouses import START, THRESHOLD, settings, workloads
from worker import measured

import sqlfs
from sqlfs import Linker, Model

BLOCK = 8000


def scored(client, model):
    with measured() as found, Linker("crm.people", con=client.con, id="id") as linker:
        linker.score(model, THRESHOLD)
    return found["seconds"]


def whole_job(client, model):
    with measured() as found, Linker("crm.people", con=client.con, id="id") as linker:
        sqlfs.dedupe("crm.people", con=client.con, id="id", model=linker.train(model)).close()
    return found["seconds"]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, default=200_000)
    rows = parser.parse_args().rows
    con = duckdb.connect()
    con.execute("CREATE SCHEMA crm")
    people = workloads.people(con, rows).project(f"*, if(id % {rows // BLOCK} = 0, -1, id) AS zone")
    model = Model.from_dict(settings("edits", rows, "duckdb"))
    model = model.replace(blocking=["l.postcode = r.postcode", "l.email = r.email", "l.dob = r.dob"])
    skewed = model.replace(blocking=[*model.blocking, "l.zone = r.zone"])
    few, many = (len(Linker(people, id="id").score(each)) for each in (model, skewed))
    print(f"{rows:,} records, {os.cpu_count()} cores; single runs")
    with tempfile.TemporaryDirectory() as folder, START["spark"](Path(folder)) as client:
        client.con.conf.set("spark.sql.autoBroadcastJoinThreshold", "-1")
        client.con.conf.set("spark.sql.shuffle.partitions", "8")
        client.load("people", people)
        scored(client, model)  # This warms the JVM.
        print(f"Score {few:,} pairs: {scored(client, model):.1f} s")
        print(f"Score {many:,} pairs, most in one block: {scored(client, skewed):.1f} s")
        with patch("sqlfs.prepare.tuning._DISTRIBUTED", ()):
            print(f"The same with the block left whole: {scored(client, skewed):.1f} s")
        print(f"Train, then score {few:,} pairs and cluster: {whole_job(client, model):.1f} s")


if __name__ == "__main__":
    main()
