"""Find the candidates that are worth scoring, as pairs of keys, so that whole records are joined just once.

Each join builds a hash table and reads every pair of a block. On a sketch, both cost a fraction.
"""

from dataclasses import dataclass

from sqlfs.compiler.keys import Keys
from sqlfs.compiler.pairs import Pairing, pairs_query
from sqlfs.compiler.passes.bound_weights import bound_weights, is_bounded
from sqlfs.compiler.plan import Join, Plan
from sqlfs.compiler.sketch import Sketch
from sqlfs.compiler.values import KEY, SOURCE
from sqlfs.parts.spec import Spec
from sqlfs.sql.syntax import Expr, any_of, column

# Fetching both records of each pair costs as much as this many joins of whole records.
_JOINS_TO_FETCH = 2


@dataclass(frozen=True)
class Shortlist:
    plan: Plan
    joins: list[Join]
    bounds: list[Expr | None]
    sketch: Sketch

    @classmethod
    def of(cls, plan: Plan, model: Spec, cut: float) -> "Shortlist | None":
        """None if it is quicker to join whole records."""
        if not plan.optimized or plan.dialect.name != "duckdb":
            return None
        if not is_bounded(plan, cut) and (plan.sorted_by or len(plan.joins) <= _JOINS_TO_FETCH):
            return None
        sketch = Sketch(plan.values)
        # A join tests its pairs against all earlier ones. That is dear on many pairs, and for lists.
        joins = sorted(plan.joins, key=lambda join: (bool(Keys.of(join).overlap), -(join.expected or 0)))
        bounds = [bound_weights(plan, model, cut, join, sketch) for join in joins]
        return cls(plan, list(map(sketch.join, joins)), bounds, sketch)

    def sketch_queries(self, records: str) -> list[str]:
        """One sketch of all the records or, to link two inputs, one of each."""
        trees = [
            column(KEY),
            *(term for join in self.joins for term in join.terms),
            *filter(None, self.bounds),
        ]
        trees.append(column(SOURCE))
        is_split = self.plan.mode == "link" and len(self.plan.sources) == 2
        parts = [column(SOURCE).eq(place) for place in (0, 1)] if is_split else [None]
        return [self.sketch.query(records, trees, part) for part in parts]

    def query(self, sketches: list[str]) -> str:
        """Select `key_l` and `key_r`, each pair once."""
        pairing = Pairing(sketches[0], sketches[-1], joins=self.joins, bounds=self.bounds)
        return pairs_query(self.plan, pairing, {f"key_{side}": column(KEY, side) for side in "lr"}).sql

    def pairing(self, records: str, listed: str) -> Pairing:
        """The listed pairs, less any that met only because different keys have one hash."""
        return Pairing(records, records, listed, where=any_of(join.condition for join in self.plan.joins))
