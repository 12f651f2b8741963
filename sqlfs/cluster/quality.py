"""How far to trust the clusters, from the final probabilities of their pairs."""

import math
from dataclasses import dataclass

from sqlfs.cluster.stage import Clustering
from sqlfs.compiler.cases import probability
from sqlfs.compiler.scoring import source_name
from sqlfs.sql.syntax import column, text
from sqlfs.sql.template import render


@dataclass(frozen=True)
class Estimate:
    """Counts, and the pairwise accuracy that the model expects. It is no better than the model."""

    records: int
    entities: int
    largest: int
    #: Pairs of records that share a cluster. A linkage counts only those from different inputs.
    pairs: int
    #: None when there is no such pair, or no match is expected.
    precision: float | None
    recall: float | None


def store_confidence(clustering: Clustering) -> str:
    """Store every record with its `leader`, its `confidence`, and the `matches` that it misses."""
    problem = clustering.problem
    sql = render(
        "cluster/confidence",
        records=problem.prepared.table,
        edges=clustering.edges,
        members=clustering.members,
        bound=problem.constraints.bound,
        cut=problem.cut,
    )
    return problem.prepared.engine.store(sql, "confidence")


def membership_query(clustering: Clustering, confidence: str) -> str:
    plan = clustering.problem.prepared.plan
    source = text(source_name(plan, column("rec_source"))) if len(plan.sources) > 1 else None
    return render("cluster/membership", confidence=confidence, source=source)


def statistics_query(clustering: Clustering, confidence: str) -> str:
    return render(
        "cluster/statistics",
        confidence=confidence,
        edges=clustering.edges,
        cut=clustering.problem.cut,
        probability=text(probability(column("weight", "i"))),
        by_source=clustering.problem.prepared.plan.mode == "link",
    )


def estimate(clustering: Clustering, confidence: str) -> Estimate:
    prepared = clustering.problem.prepared
    sql = render("cluster/estimate", confidence=confidence, by_source=prepared.plan.mode == "link")
    entities, largest, pairs, right, missed = (value or 0 for value in prepared.engine.one(sql))
    matches = max(min(_matches(clustering, right + missed), _room(clustering)), right)
    return Estimate(
        prepared.plan.rows,
        int(entities),
        int(largest),
        int(pairs),
        round(right / pairs, 6) if pairs else None,
        round(right / matches, 6) if matches else None,
    )


def _matches(clustering: Clustering, seen: float) -> float:
    """All matching pairs: those `seen` among clusters and candidates, and those that blocking misses."""
    model, prepared = clustering.problem.model, clustering.problem.prepared
    learned = model.diagnostics
    if learned is None or not learned.blocking_recall:
        return seen
    expected = learned.expected_matches
    # The count holds only for the records that the model was trained on, whose size its prior reveals.
    if expected and math.isclose(expected, (model.prior or 0) * prepared.plan.possible_pairs, rel_tol=0.01):
        return max(expected, seen)
    return seen / learned.blocking_recall


def _room(clustering: Clustering) -> float:
    """The most matching pairs that duplicate-free inputs allow."""
    problem = clustering.problem
    inputs = len(problem.prepared.plan.sources)
    if not problem.markets or len(problem.free) < inputs - (problem.prepared.plan.mode == "link"):
        return math.inf
    return sum(min(market.sizes) for market in problem.markets.values())
