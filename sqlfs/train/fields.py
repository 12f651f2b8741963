"""What training observes of a pair: for each comparison, its level and the blocking tests that hold.

With the tests in it, a pair's comparison vector decides whether blocking finds the pair. That lets training
allow for the pairs it never sees, even when a key is finer than any level.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sqlglot import exp

from sqlfs.compiler.cases import level_case
from sqlfs.compiler.plan import Ladder, Plan
from sqlfs.compiler.values import Read
from sqlfs.parts.comparison import Comparison
from sqlfs.parts.spec import Spec
from sqlfs.sql.conditions import columns_read
from sqlfs.sql.syntax import Expr, parse, text, total

# A state is one BIGINT.
_MOST_TESTS = 40


@dataclass(frozen=True)
class Field:
    """A comparison with the tests on its columns, or tests on columns that no comparison reads."""

    ladder: Ladder | None
    tests: tuple[Expr, ...]
    #: For each join, a bit for each of these tests that it requires.
    required: tuple[int, ...]
    #: The value that holds the rarity, and its strength, for each level with a term frequency.
    rarities: Mapping[int, tuple[str, float]]

    @property
    def levels(self) -> int:
        return len(self.ladder.steps) if self.ladder else 1

    @property
    def state(self) -> Expr:
        """One number for a pair's level and tests, which `decode` takes apart."""
        level = parse("$level + 1", level=level_case(self.ladder)) if self.ladder else exp.convert(1)
        worth = ((self.levels + 1) << bit for bit in range(len(self.tests)))
        flags = (
            parse(f"CASE WHEN $test THEN CAST({value} AS BIGINT) ELSE 0 END", test=test)
            for test, value in zip(self.tests, worth, strict=True)
        )
        return total([level, *flags])

    def decode(self, state: int) -> tuple[int, int]:
        """The level, and a bit for each join that these tests do not rule out."""
        held, level = divmod(state, self.levels + 1)
        return level - 1, sum(1 << join for join, needed in enumerate(self.required) if needed & ~held == 0)


def fields_of(plan: Plan, model: Spec) -> list[Field]:
    """One field for each comparison, in order, then any for blocking tests that belong to none."""
    read = [_origins(plan, (step.condition for step in ladder.steps)) for ladder in plan.ladders]
    tests: list[dict[str, Expr]] = [{} for _ in read]
    for term in (term for join in plan.joins for term in join.terms):
        columns = _origins(plan, [term])
        home = max(range(len(read)), key=lambda n: (len(read[n] & columns), -len(read[n])))
        if not read[home] & columns or len(tests[home]) >= _MOST_TESTS:
            home = len(read)
            read.append(columns)
            tests.append({})
        if not any(text(term) in known for known in tests):
            tests[home][text(term)] = term
    joins = [set(map(text, join.terms)) for join in plan.joins]
    return [
        Field(
            plan.ladders[place] if place < len(plan.ladders) else None,
            tuple(own.values()),
            tuple(sum(1 << bit for bit, test in enumerate(own) if test in join) for join in joins),
            _rarities(plan.ladders[place], model.comparisons[place]) if place < len(plan.ladders) else {},
        )
        for place, own in enumerate(tests)
    ]


def _rarities(ladder: Ladder, comparison: Comparison) -> dict[int, tuple[str, float]]:
    return {
        number: (step.rarity, level.term_frequency.strength)
        for number, (step, level) in enumerate(zip(ladder.steps, comparison.levels, strict=True))
        if step.rarity and level.term_frequency
    }


def _origins(plan: Plan, trees: Iterable[Expr]) -> set[str]:
    """The input columns on which some expressions depend."""
    names = [name for tree in trees for name in columns_read(tree)]
    names += [inner for name in names if name in plan.shared for inner in columns_read(plan.shared[name])]
    return {name for name in plan.values.needed_for(names) if isinstance(plan.values[name], Read)}
