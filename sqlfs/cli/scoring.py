"""Commands that apply a given model."""

from typing import Annotated

from typer import Option

import sqlfs
from sqlfs.cli import options
from sqlfs.cli.job import Job, reads_records
from sqlfs.cli.options import summarise
from sqlfs.cli.outputs import Outputs


@reads_records
def score(
    job: Job,
    model: options.ModelFile,
    threshold: options.Threshold = None,
    min_weight: options.MinWeight = None,
    pairs: Annotated[
        str | None, Option(metavar="INPUT", help="Score these pairs (id_l, id_r) in place of blocking.")
    ] = None,
    details: options.Details = False,
    columns: options.Columns = None,
    optimize: options.Optimize = True,
    output: options.Output = None,
    replace: options.Replace = False,
) -> None:
    """Score candidate pairs with a trained model."""
    outputs = Outputs([output], (), model, [pairs], replace=replace)
    loaded = sqlfs.Model.load(model)
    with job.linker(outputs) as linker:
        scored = linker.score(
            loaded,
            threshold,
            min_weight=min_weight,
            pairs=pairs,
            details=details,
            columns=columns or (),
            optimize=optimize,
        )
        with outputs.writing() as deliver:
            deliver(scored, output, (1, 2) if len(job.inputs) == 1 else (5, 6, 1, 2))
        summarise("\n".join([*linker.notes, f"{len(scored):,} pairs."]))


@reads_records
def count(
    job: Job,
    model: options.ModelFile,
    top: Annotated[int, Option(min=0, metavar="N", help="Blocks to list.")] = 3,
) -> None:
    """Count each blocking rule's pairs and list its largest blocks."""
    loaded = sqlfs.Model.load(model)
    with job.linker() as linker:
        print(*linker.count_pairs(loaded, top=top), sep="\n")
