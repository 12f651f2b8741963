"""Find out whether each input is duplicate-free and, if so, learn from it.

Where look-alikes abound, as with variants of one product, pairs alone cannot tell them from matches.
That each record has one partner at most can.
"""

from dataclasses import dataclass, replace

from sqlfs.cluster.rules import Rules
from sqlfs.cluster.stage import cluster
from sqlfs.compiler.scoring import weights_query
from sqlfs.compiler.values import KEY, SOURCE
from sqlfs.model import Model
from sqlfs.prepare import Prepared
from sqlfs.sql.template import render
from sqlfs.train import train

# Up to this share of spares is what wrong guesses alone produce.
_NOISE = 0.005
# With this share of records torn between partners, the model has taken look-alikes for matches.
_CONFUSED = 0.05
_TOO_FEW = 10
_MOST_RETRAININGS = 3
# The first model is unsure even of partners that clearly win, and labelling only the surest would keep it so.
_LIKELY_ENOUGH = 0.35


@dataclass(frozen=True)
class _Standing:
    """How one input's records with a sure partner fare.

    A duplicate shows as a spare: its best partner prefers another record of the same input. A look-alike
    shows as a rival: a second likely partner. One partner each loses the spares and is rid of the rivals.
    """

    source: int
    sure: int
    spares: int
    rivals: int

    @property
    def is_duplicate_free(self) -> bool:
        return self.spares <= max(_NOISE * self.sure, self.rivals / 2)


def with_competition(prepared: Prepared, model: Model, may_retrain: bool, independent: bool) -> Model:
    standings = _standings(prepared, model)
    free = [each.source for each in standings if each.is_duplicate_free]
    # Fewer than three comparisons cannot be learned from pairs alone.
    least = 2 if len(model.comparisons) < 3 else 0
    for done in range(_MOST_RETRAININGS if may_retrain and free else 0):
        if done >= least and all(each.rivals <= max(_CONFUSED * each.sure, _TOO_FEW) for each in standings):
            break
        model = _retrained(prepared, model, independent)
        standings = _standings(prepared, model)
        free = sorted({*free, *(each.source for each in standings if each.is_duplicate_free)})
    return model.replace(duplicate_free=free)


def _standings(prepared: Prepared, model: Model) -> list[_Standing]:
    engine = prepared.engine
    with engine.scratch(), engine.working("Looking for duplicates"):
        scored = weights_query(prepared.plan, model, prepared.candidates(model, 0), 0, carry=(KEY, SOURCE))
        rows = engine.fetch(render("auto/spares", edges=engine.store(scored.sql, "likely")))
    return [_Standing(*map(int, row)) for row in sorted(rows)]


def _retrained(prepared: Prepared, model: Model, independent: bool) -> Model:
    """Train again, with the partners that win one to one as labels."""
    engine = prepared.engine
    with engine.scratch():
        members = cluster(prepared, model, Rules(_LIKELY_ENOUGH, one_to_one=True)).members
        table = engine.store(render("auto/with_entities", records=prepared.table, members=members), "records")
        labelled = replace(
            prepared, table=table, plan=replace(prepared.plan, carried={"entity": "rec_entity"})
        )
        return train(labelled, model, entity="entity", independent=independent)
