"""Choose blocking rules that find the most matches within a budget of pairs.

Costs are measured on the data. Recall is measured on imagined matches, whose values are missing as
often as the data's and suffer errors at typical rates. A key whose blocks are too large is not
dropped but refined with a second or third.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from sqlfs.auto.attributes import Attribute
from sqlfs.auto.comparisons import is_event, value_of
from sqlfs.auto.keys import Key, keys_for
from sqlfs.auto.kinds import TOKENISED, WORDY
from sqlfs.compare.collections import tokens_of
from sqlfs.compare.operand import Operand
from sqlfs.compiler.build import build_plan
from sqlfs.compiler.plan import Join
from sqlfs.compiler.sampling import sampled
from sqlfs.compiler.source import Source, pairs_among
from sqlfs.compiler.values import KEY
from sqlfs.engines import Engine
from sqlfs.parts.features import Feature
from sqlfs.parts.spec import Spec
from sqlfs.prepare import blocks
from sqlfs.prepare.spellings import settle
from sqlfs.sql.syntax import text

Flags = NDArray[np.bool_]

#: The budget, in pairs of a cheap model: this many for each record, and never fewer than a floor.
PAIRS_PER_ROW, LEAST_PAIRS = 10, 2_000_000
_MOST_RULES, _MOST_KEYS = 12, 3
_SAMPLE_ROWS, _IMAGINED = 30_000, 3000
# How often a match's values are the same, and how often they differ by a small error. The rest differ wholly.
_SAME, _SMALL_ERROR = 0.65, 0.23
_SAME_IF_DRIFTING = 0.25
# The share of matches that a rule must add. Each join has a cost that grows with the records.
_LEAST_GAIN = 0.002


@dataclass(frozen=True)
class Blocking:
    rules: tuple[str, ...] = ()
    features: tuple[Feature, ...] = ()
    labels: tuple[str, ...] = ()

    def plus(self, rule: str, label: str, *values: Operand) -> "Blocking":
        features = dict.fromkeys(
            [*self.features, *(feature for value in values for feature in value.features)]
        )
        return Blocking((*self.rules, rule), tuple(features), (*self.labels, label))


def choose_blocking(
    engine: Engine,
    sources: Sequence[Source],
    model: Spec,
    attributes: Sequence[Attribute],
    texts: Sequence[Operand],
) -> Blocking:
    """`texts` are the values that are compared by their tokens."""
    rows = sum(source.rows for source in sources)
    # Intersecting the tokens of about 25 characters costs as much as a whole cheap model does.
    letters = sum(min(each.typical.length, 100) for each in attributes if each.kind in TOKENISED)
    budget = max(PAIRS_PER_ROW * rows, LEAST_PAIRS / (1 + letters / 25))
    if pairs_among(sources, model.mode_for(len(sources))) <= budget:
        return Blocking()
    by_name = {attribute.name: attribute for attribute in attributes}
    lists = [value_of(each).normalised("list") for each in attributes if each.kind == "list"]
    keys = [key for attribute in attributes for key in keys_for(attribute, by_name)]
    chosen = Blocking()
    if keys:
        with engine.scratch():
            costs = _Costs(engine, sources, model, keys)
            for rule in _greedy(keys, costs, budget, rows):
                sql = " AND ".join(f"{key.value.l} = {key.value.r}" for key in rule)
                chosen = chosen.plus(
                    sql, " and ".join(key.label for key in rule), *(key.value for key in rule)
                )
    for value in (*texts, *(each.derive("items", f"array_to_string({each.sql}, ' ')") for each in lists)):
        for gram, rarest in ((None, 4), (5, 8)) if value in texts else ((None, 4),):
            most = max(round(4 * budget / rows / rarest / (len(texts) + len(lists))), 10)
            tokens = tokens_of(value, gram, rarest, most)
            label = f"a rare {'run of letters' if gram else 'word'} of {value.title}"
            chosen = chosen.plus(f"list_has_any({tokens.l}, {tokens.r})", label, tokens)
    return chosen


class _Costs:
    """The number of pairs that agree on some keys, scaled up from a sample of the records."""

    def __init__(self, engine: Engine, sources: Sequence[Source], model: Spec, keys: Sequence[Key]) -> None:
        features = dict.fromkeys(feature for key in keys for feature in key.value.features)
        rules = [f"{key.value.l} = {key.value.r}" for key in keys]
        probe = replace(model, blocking=rules, features=list(dict.fromkeys([*model.features, *features])))
        rows = sum(source.rows for source in sources)
        # The sample must hold enough pairs to show a rule that costs one pair for each record.
        self._share = min(1.0, max(_SAMPLE_ROWS / rows, math.sqrt(200 / rows)))
        sample, _ = settle(engine, [_sample(engine, source, self._share) for source in sources], probe)
        self._engine, self._plan = engine, build_plan(probe, sample, engine.dialect)
        self._table = blocks.key_table(engine, self._plan)
        self._terms = {key: join.terms for key, join in zip(keys, self._plan.joins, strict=True)}
        self.possible = pairs_among(sources, self._plan.mode)
        self.known: dict[tuple[Key, ...], float] = {}

    def measure(self, rule: tuple[Key, ...]) -> float:
        if rule not in self.known:
            join = Join(0, tuple(term for key in rule for term in self._terms[key]))
            self.known[rule] = blocks.join_size(self._engine, self._plan, join, self._table) / self._share**2
        return self.known[rule]


def _sample(engine: Engine, source: Source, share: float) -> Source:
    if share >= 1:
        return source
    keyed = f"SELECT {source.key_sql} AS {KEY}, t.* FROM {source.table} AS t"
    table = engine.store(
        f"SELECT * FROM ({keyed}) AS keyed WHERE {text(sampled(None, share, salt=8))}", "sample"
    )
    return replace(source, table=table, key_sql=KEY)


def _greedy(keys: Sequence[Key], costs: _Costs, budget: float, rows: int) -> list[tuple[Key, ...]]:
    """Add the rule that finds the most new matches for its cost, while the budget lasts."""
    chance = {key: costs.measure((key,)) / costs.possible for key in keys}
    survives = _imagined_matches([key for key in keys if 0 < chance[key] < 0.6])
    options = _conjunctions(list(survives), chance, costs.possible, budget)
    if not options:
        return [tuple(sorted(keys, key=chance.__getitem__)[:_MOST_KEYS])]
    finds = np.array(
        [np.logical_and.reduce([survives[key] for key in rule]) for rule in options], dtype=np.float32
    )
    cost = np.array([costs.possible * math.prod(chance[key] for key in rule) for rule in options])
    overhead = max(rows, budget / _MOST_RULES)
    chosen: list[tuple[Key, ...]] = []
    missed = np.ones(_IMAGINED, dtype=np.float32)
    while len(chosen) < _MOST_RULES:
        gains = finds @ missed / _IMAGINED * (cost <= budget)
        best = int(np.argmax(gains / (cost + 2 * overhead)))
        if gains[best] < _LEAST_GAIN:
            break
        if options[best] not in costs.known:
            # The estimate took the keys for independent.
            cost[best] = costs.measure(options[best])
            continue
        chosen.append(options[best])
        missed *= 1 - finds[best]
        budget -= cost[best]
    return chosen or [options[int(np.argmin(cost))]]


def _conjunctions(
    keys: Sequence[Key], chance: Mapping[Key, float], possible: float, budget: float
) -> list[tuple[Key, ...]]:
    """Sets of keys on different attributes that fit the budget, and have no key to spare."""
    options: list[tuple[Key, ...]] = []
    for size in range(1, _MOST_KEYS + 1):
        if len(options) > 1500:
            break
        for rule in combinations(keys, size):
            chances = [chance[key] for key in rule]
            cost = possible * math.prod(chances)
            is_needed = size == 1 or cost / max(chances) > budget / 50
            if cost <= budget and is_needed and len({key.attribute for key in rule}) == size:
                options.append(rule)
    return options


def _imagined_matches(keys: Sequence[Key]) -> dict[Key, Flags]:
    """For each key, the imagined matches that agree on it."""
    survives = {}
    for number, attribute in enumerate(dict.fromkeys(key.attribute for key in keys)):
        present, outcome, position = np.random.default_rng(number).random((3, _IMAGINED))
        drifts = attribute.kind in ("number", "latitude", "time", "title", "text") or (
            attribute.kind == "date" and is_event(attribute)
        )
        same = outcome < (_SAME_IF_DRIFTING if drifts else _SAME)
        near = outcome < _SAME + _SMALL_ERROR
        if attribute.kind in WORDY:
            # Words are often cut short or added to, so errors favour the end.
            position = np.minimum(position * 1.4, 1)
        both = present < math.prod(column.filled for column in (attribute.columns * 2)[:2])
        for key in (key for key in keys if key.attribute is attribute):
            survives[key] = both & (same | (near & ((position < key.span[0]) | (position > key.span[1]))))
    return survives
