"""Find the matches of a few records among many that have been prepared."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlglot import exp

from sqlfs.compiler.build import build_plan
from sqlfs.compiler.keys import Keys
from sqlfs.compiler.pairs import Pairing, pair_keys
from sqlfs.compiler.passes import optimized
from sqlfs.compiler.plan import Join, Plan
from sqlfs.compiler.records import pair_values, records_query, statistics_queries
from sqlfs.compiler.scoring import WEIGHT, weights_query
from sqlfs.compiler.source import Source, family, fold, free_name
from sqlfs.compiler.values import ID, KEY, SOURCE
from sqlfs.engines import Engine
from sqlfs.errors import EngineError, InputError, suggest
from sqlfs.parts.spec import Spec
from sqlfs.prepare import Prepared
from sqlfs.sql.conditions import columns_read
from sqlfs.sql.syntax import quote
from sqlfs.sql.template import render
from sqlfs.weights import weight_to_probability

Record = Mapping[str, Any]


def store_statistics(engine: Engine, plan: Plan) -> dict[str, str]:
    """Term frequencies and token counts of all the plan's records, against which a few can be prepared."""
    return {name: engine.store(sql, "statistics") for name, sql in statistics_queries(plan).items()}


def found_keys(plan: Plan, pairings: Sequence[Pairing]) -> str:
    """A query for `key_l` and `key_r`. For a few records, joins that also score take too long to plan."""
    return render("cluster/found", searches=[pair_keys(plan, each) for each in pairings])


def _search(prepared: Prepared, join: Join) -> Pairing:
    """Keep what a join reads in the order of its keys, so that the engine can skip most of it."""
    read = dict.fromkeys([KEY, SOURCE, *(name for term in join.terms for name in columns_read(term))])
    order = [left.name for left, _ in Keys.of(join).equal if isinstance(left, exp.Column)]
    table = prepared.engine.store(
        f"SELECT {', '.join(map(quote, read))} FROM {prepared.table}", "keys", order
    )
    return Pairing(prepared.engine.keep(table), "sqlfs_asked", joins=[join], ordered=False)


class Index:
    """Prepared records and compiled SQL, ready for lookups. It lasts as long as its Linker."""

    def __init__(self, prepared: Prepared, model: Spec, cut: float, frequencies: Mapping[str, str]) -> None:
        self._engine, self._plan = prepared.engine, prepared.plan
        plan, (first, *others) = prepared.plan, prepared.plan.sources
        statistics = store_statistics(self._engine, plan)
        for table in (prepared.table, *statistics.values()):
            self._engine.keep(table)
        # The asked records take the place of the first input, so that they are read just as it was.
        self._place = free_name("place", first.types)
        sources = [replace(first, table="sqlfs_asked", key_sql=self._place)]
        sources += [replace(each, table=f"(SELECT * FROM {each.table} WHERE FALSE)") for each in others]
        asked = optimized(build_plan(model, sources, plan.dialect, list(plan.carried), frequencies))
        self._preparing = records_query(asked, pair_values(asked), statistics).sql
        self._carried = [KEY, SOURCE, ID, *plan.carried.values()]
        self._searching = found_keys(plan, [_search(prepared, join) for join in plan.joins])
        pairing = Pairing(prepared.table, "sqlfs_asked", "sqlfs_found")
        self._scoring = weights_query(plan, model, pairing, cut, carry=self._carried).sql

    def lookup(self, record: Record, top: int = 10) -> list[dict[str, Any]]:
        """A record's `top` matches, best first, each with `id`, `match_weight` and `match_probability`."""
        return self.lookup_many([record], top)[0]

    def lookup_many(self, records: Sequence[Record], top: int = 10) -> list[list[dict[str, Any]]]:
        """The matches of each record. They are not compared with each other."""
        if not isinstance(top, int) or top < 1:
            raise InputError(f"top must be a whole number from 1, not {top!r}.")
        rows = [[place, *as_row(self._plan.sources[0], record)] for place, record in enumerate(records)]
        types = {self._place: "BIGINT", **self._plan.sources[0].types}
        engine, given = self._engine, render("rows", columns=types, rows=rows)
        with engine.scratch():
            try:
                asked = engine.store(render("cluster/asked", asked=given, query=self._preparing), "asked")
            except EngineError as error:
                raise InputError(f"A record to look up cannot be read. {error}") from None
            searching = render("cluster/asked", asked=f"SELECT * FROM {asked} AS a", query=self._searching)
            tables = {"asked": asked, "found": engine.store(searching, "found")}
            found = engine.fetch(
                render("cluster/matches", query=self._scoring, carried=self._carried, top=top, **tables)
            )
        matches: list[list[dict[str, Any]]] = [[] for _ in rows]
        for place, weight, _, source, *values in found:
            matches[place].append(self._match(weight, source, *values))
        return matches

    def _match(self, weight: float, source: int, record_id: Any, *values: Any) -> dict[str, Any]:
        sources, theirs = self._plan.sources, dict(zip(self._plan.carried, values, strict=True))
        ours = {"id": record_id, WEIGHT: weight, "match_probability": weight_to_probability(weight)}
        if len(sources) > 1:
            ours["source"] = sources[source].name
        return {free_name(name, theirs): value for name, value in ours.items()} | theirs


def as_row(source: Source, record: Record) -> list[str | None]:
    """A dict as a row of this input, with no id: text that casts to each column's type."""
    if not isinstance(record, Mapping):
        raise InputError(f"A record is a dict of values by column, not a {type(record).__name__}.")
    own, values = {fold(name): name for name in source.types}, dict.fromkeys(source.types)
    for name, value in record.items():
        known = source.find(name) or own.get(fold(name))
        if known is None:
            raise InputError(f"Input {source.name!r} has no column {name!r}. {suggest(name, source.types)}")
        values[known] = _spelled(value, source.types[known])
    return list((values | {source.id: None}).values())


def _spelled(value: Any, kind: str) -> str | None:
    """A value as text that casts to its column's type. Data frames mark a gap with NaN or the like."""
    if isinstance(value, list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    if value is None or (not isinstance(value, str) and str(value) in ("nan", "NaT", "<NA>")):
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value) if family(kind) == "text" or str(value).strip() else None
