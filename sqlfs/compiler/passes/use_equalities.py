"""Where a level holds only for equal values, neither is missing, and one's term frequency serves for both."""

from dataclasses import replace

from sqlglot import exp

from sqlfs.compiler.plan import Ladder, Plan, Step
from sqlfs.compiler.trees import equated
from sqlfs.sql.syntax import column, operands


def use_equalities(plan: Plan) -> Plan:
    def with_one_rarity(step: Step) -> Step:
        equal = map(equated, operands(step.condition, exp.And))
        is_same = step.rarity is not None and plan.values[step.rarity].needs[0] in equal
        return replace(step, rarity_sides="l") if is_same else step

    ladders = (
        replace(ladder, steps=tuple(map(with_one_rarity, ladder.steps)), value=_sole_value(ladder))
        for ladder in plan.ladders
    )
    return replace(plan, ladders=tuple(ladders))


def _sole_value(ladder: Ladder) -> str | None:
    if (name := equated(ladder.steps[0].condition.unnest())) is None:
        return None
    absent = {column(name, side).is_(exp.null()) for side in "lr"}
    return name if set(operands(ladder.missing, exp.Or)) == absent else None
