"""Where a level holds only for equal values, one record's term frequency serves for both."""

from dataclasses import replace

from sqlglot import exp

from sqlfs.compiler.plan import Plan, Step
from sqlfs.compiler.trees import equated
from sqlfs.sql.syntax import operands


def read_one_rarity(plan: Plan) -> Plan:
    def narrowed(step: Step) -> Step:
        equal = map(equated, operands(step.condition, exp.And))
        is_same = step.rarity is not None and plan.values[step.rarity].needs[0] in equal
        return replace(step, rarity_sides="l") if is_same else step

    ladders = (replace(ladder, steps=tuple(map(narrowed, ladder.steps))) for ladder in plan.ladders)
    return replace(plan, ladders=tuple(ladders))
