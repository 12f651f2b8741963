"""Run sqlfs on a world and score its clusters by pairs, without using any of sqlfs's own evaluation."""

from collections import Counter
from dataclasses import dataclass
from math import comb

# A confident result misleads if an estimate is further than this from the truth, or its F1 is this poor.
MAX_ESTIMATE_ERROR = 0.15
MIN_CONFIDENT_F1 = 0.5
# With no true pairs F1 is undefined. It counts as 1 up to one false pair in this many records, else as 0.
RECORDS_PER_FALSE_PAIR = 1000


@dataclass(frozen=True)
class Outcome:
    f1: float
    precision: float
    recall: float
    confident: bool
    misleading: bool


def run(world, **options):
    # Imported here so that worlds can be drawn where sqlfs is absent or broken.
    import sqlfs

    job = sqlfs.link if world.is_linkage else sqlfs.dedupe
    with job(*world.inputs, id="id", **options) as result:
        clusters = dict(result.clusters.select("id::VARCHAR, cluster_id").fetchall())
        return score(world, clusters, result.estimate)


def score(world, clusters, estimate):
    true = count_pairs(world, world.entity)
    found = count_pairs(world, clusters)
    correct = count_pairs(world, {id: (entity, clusters[id]) for id, entity in world.entity.items()})
    precision = correct / found if found else 1.0
    recall = correct / true if true else 1.0
    if true:
        f1 = 2 * correct / (found + true)
        claims = [(estimate.precision, precision), (estimate.recall, recall)]
        is_off = any(claim is not None and abs(claim - real) > MAX_ESTIMATE_ERROR for claim, real in claims)
    else:
        f1, is_off = float(found * RECORDS_PER_FALSE_PAIR <= len(world.entity)), False
    confident = bool(estimate.confident)
    return Outcome(f1, precision, recall, confident, confident and (is_off or f1 < MIN_CONFIDENT_F1))


def count_pairs(world, labels):
    """How many of the pairs that count have the same label on both records."""
    sizes = [Counter(labels[id] for id in table["id"].to_pylist()) for table in world.inputs]
    if world.is_linkage:
        left, right = sizes
        return sum(count * right[label] for label, count in left.items())
    return sum(comb(count, 2) for count in sum(sizes, Counter()).values())
