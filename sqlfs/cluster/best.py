"""Each row of one input with the best records of a reference list beside it."""

import math
from collections.abc import Sequence

from sqlfs.cluster.merging import SURE
from sqlfs.cluster.stage import Problem, contested, scored_edges
from sqlfs.compiler import cases
from sqlfs.compiler.scoring import weights_query
from sqlfs.compiler.source import free_name
from sqlfs.sql.syntax import column, quote, text
from sqlfs.sql.template import render


def best_query(problem: Problem, top: int, hidden: Sequence[bool]) -> str:
    """`hidden` says of each input whether its id column is ours, and so is left out."""
    prepared, model = problem.prepared, problem.model
    edges = contested(problem, scored_edges(problem, prepared.candidates(model, problem.floor)))
    # The runners-up are mostly far under the threshold.
    everything = (
        weights_query(prepared.plan, model, prepared.candidates(model, -math.inf)).sql if top > 1 else None
    )
    rows, reference = prepared.plan.sources
    own, theirs = (
        [name for name in source.types if not (is_ours and name == source.id)]
        for source, is_ours in zip((rows, reference), hidden, strict=True)
    )
    names = [*own, free_name("match_probability", own)]
    for name in theirs:
        names.append(free_name(f"match_{name}", names))
    return render(
        "cluster/best",
        edges=edges,
        everything=everything,
        rows=rows,
        reference=reference,
        own=list(map(quote, own)),
        theirs=dict(zip(map(quote, names[len(own) + 1 :]), map(quote, theirs), strict=True)),
        probability_name=quote(names[len(own)]),
        probability=text(cases.probability(column("weight"))),
        cut=problem.cut,
        sure=problem.cut + SURE,
        top=top,
    )
