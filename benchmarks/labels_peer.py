"""The dedupe library's half of labels.py: `labels_peer.py JOB.json CLUSTERS.csv`.

Every column that all inputs have is a lower-case string, or text if it is long. The rest is its defaults.
"""

import csv
import json
import random
import sys
from pathlib import Path
from statistics import mean

import dedupe
import numpy as np

# The library advises its Text variable for more than a few words.
LONG_TEXT = 60


def variable(name, records):
    values = [record[name] for record in records if record[name]]
    kind = dedupe.variables.Text if mean(map(len, values)) > LONG_TEXT else dedupe.variables.String
    corpus = {"corpus": values} if kind is dedupe.variables.Text else {}
    return kind(name, has_missing=len(values) < len(records), **corpus)


def main(job_file, output):
    random.seed(0)
    np.random.seed(0)
    job = json.loads(Path(job_file).read_text())
    names = [
        name
        for name in job["inputs"][0][0]
        if name != "id" and all(any(row.get(name) for row in rows) for rows in job["inputs"])
    ]
    inputs = [
        {
            row["id"]: {"id": row["id"]} | {name: (row[name] or "").strip().lower() or None for name in names}
            for row in rows
        }
        for rows in job["inputs"]
    ]
    records = [record for each in inputs for record in each.values()]
    kind = dedupe.RecordLink if inputs[1:] else dedupe.Dedupe
    matcher = kind([variable(name, records) for name in names], num_cores=1)
    matcher.prepare_training(*inputs)
    for _ in range(job["answers"]):
        left, right = matcher.uncertain_pairs().pop()
        is_match = job["truth"][left["id"]] == job["truth"][right["id"]]
        matcher.mark_pairs(
            {"match": [(left, right)] * is_match, "distinct": [(left, right)] * (not is_match)}
        )
    matcher.train()
    groups = matcher.join(*inputs, 0.5) if inputs[1:] else matcher.partition(*inputs, 0.5)
    clusters = {record["id"]: record["id"] for record in records}
    clusters |= {member: members[0] for members, _ in groups for member in members}
    with open(output, "w", newline="") as file:
        csv.writer(file).writerows([("id", "cluster_id"), *clusters.items()])


if __name__ == "__main__":
    main(*sys.argv[1:])
