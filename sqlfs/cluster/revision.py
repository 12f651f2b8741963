"""The records as they now stand: the earlier ones, less the changed and deleted, plus the new."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlfs.cluster.earlier import Earlier
from sqlfs.compiler.source import Source, family, fold
from sqlfs.compiler.spelling import as_text, number_as_text, unless_blank
from sqlfs.engines import Engine
from sqlfs.errors import InputError, SqlfsWarning, suggest
from sqlfs.files import ReadOptions
from sqlfs.parts.spec import Spec
from sqlfs.prepare.ids import with_keys
from sqlfs.prepare.layouts import in_known_layouts
from sqlfs.prepare.prepared import input_columns
from sqlfs.sql.syntax import column, literal, quote, text
from sqlfs.sql.template import render

#: Each revised input has two more columns: a record's earlier cluster, if any, and 1 if it is new or changed.
WAS, FRESH = "sqlfs_was", "sqlfs_fresh"


@dataclass(frozen=True)
class Revision:
    sources: tuple[Source, ...]
    #: The users' columns.
    columns: tuple[str, ...]
    #: A query for the earlier cluster, as `was`, of each record that changed or went.
    lost: str


def revise(
    engine: Engine,
    earlier: Earlier,
    new: Sequence[Source],
    deleted: Any,
    model: Spec,
    rename: Mapping[str, str],
) -> Revision:
    """`rename` serves the inputs that have no new records."""
    types = _types(engine, earlier, new)
    untyped = earlier.untyped or any(each.untyped for each in new) or types != types | earlier.types
    withdrawn = None if deleted is None else _deleted_ids(engine, deleted, earlier, new[0].id)
    sources, lost = [], []
    for like in _as_first_read(engine, earlier, new, model, rename):
        name = like.name
        given = next((each for each in new if each.name == name), None)
        id_column = _spelled_in(earlier.types, like.id)
        if id_column is None:
            raise InputError(
                f"The earlier clusters have no id column {like.id!r}. Give the id of the first run."
            )
        parts = {
            "earlier": earlier.table,
            "own": earlier.rows_of(name),
            "cluster_id": quote(earlier.cluster_id),
            "id": quote(id_column),
            "kept": {quote(each): _conformed(earlier.types, each, kind) for each, kind in types.items()},
            "new": given and given.table,
            "added": given
            and {quote(each): _conformed(given.types, each, kind) for each, kind in types.items()},
        }
        gone = engine.store(
            render("cluster/gone", deleted=withdrawn, name=name, type=types[id_column], **parts), "gone"
        )
        _check_deletions(engine, gone, withdrawn)
        table = f"({render('cluster/revised', gone=gone, **parts)})"
        revised = types | {WAS: "BIGINT", FRESH: "INTEGER"}
        sources.append(replace(like, table=table, id=id_column, types=revised, untyped=untyped))
        lost.append(f"SELECT was FROM {gone} AS g WHERE was IS NOT NULL")
    return Revision(with_keys(engine, sources), tuple(types), " UNION ALL ".join(lost))


def _spelled_in(types: Mapping[str, str], name: str) -> str | None:
    return next((each for each in types if fold(each) == fold(name)), None)


def _types(engine: Engine, earlier: Earlier, new: Sequence[Source]) -> dict[str, str]:
    """A column keeps its type while every new value fits it. Otherwise it becomes text."""
    types = dict(earlier.types)
    for source in new:
        for own, kind in source.types.items():
            name = _spelled_in(types, own) or own
            if types.setdefault(name, kind) != kind and not _fits(engine, source, own, types[name]):
                types[name] = "VARCHAR"
    return types


def _fits(engine: Engine, source: Source, name: str, kind: str) -> bool:
    if family(kind) == "text":
        return kind == "VARCHAR"
    spelled = _as_text(source.types[name], name)
    cast = f"TRY_CAST({spelled} AS {kind})"
    # These casts round or cut off what does not fit, where others fail.
    same = (
        f"CAST({cast} AS VARCHAR) = {spelled}"
        if family(kind) in ("integer", "date")
        else f"{cast} IS NOT NULL"
    )
    if kind.startswith("DECIMAL"):
        same = f"CAST({cast} AS DOUBLE) = TRY_CAST({spelled} AS DOUBLE)"
    misfit = f"{spelled} IS NOT NULL AND NOT coalesce({same}, FALSE)"
    return not engine.fetch(f"SELECT 1 FROM {source.table} AS n WHERE {misfit} LIMIT 1")


def _as_text(kind: str, name: str) -> str:
    if family(kind) == "text":
        return text(unless_blank(as_text(column(name))))
    return text(number_as_text(column(name)) if family(kind) == "number" else as_text(column(name)))


def _conformed(types: Mapping[str, str], name: str, kind: str) -> str:
    own = _spelled_in(types, name)
    if own is None:
        return f"CAST(NULL AS {kind})"
    return quote(own) if types[own] == kind else f"CAST({_as_text(types[own], own)} AS {kind})"


def _as_first_read(
    engine: Engine, earlier: Earlier, new: Sequence[Source], model: Spec, rename: Mapping[str, str]
) -> list[Source]:
    """Each input, with a renaming that says which of its columns the model reads as which.

    A cluster table gives an input the other inputs' columns too, empty. They must not pass for its own.
    """
    given, columns = {each.name: each for each in new}, input_columns(model)
    filled = {name: _filled_columns(engine, earlier, name) for name in earlier.names}
    inputs = []
    for name, types in filled.items():
        if name in given:
            unseen = {own: kind for own, kind in given[name].types.items() if not _spelled_in(types, own)}
            inputs.append(replace(given[name], types=types | unseen))
        else:
            names = {own: new for old, new in rename.items() if (own := _spelled_in(types, old))}
            inputs.append(replace(new[0], name=name, types=types, rename=names, spellings={}))
    sources = []
    for source in in_known_layouts(inputs, model, columns):
        read = {own: name for name in columns if (own := source.find(name))}
        for own in read:
            if source.name in given and not _spelled_in(given[source.name].types, own):
                hint = suggest(own, given[source.name].types)
                raise InputError(
                    f"Input {source.name!r} has no column {own!r}, as its earlier records do. {hint}"
                )
        sources.append(replace(source, rename={**source.rename, **read}))
    return sources


def _filled_columns(engine: Engine, earlier: Earlier, name: str) -> dict[str, str]:
    """The columns in which an input's earlier records have any value, with their types."""
    counts = ", ".join(f"count({quote(own)})" for own in earlier.types)
    found = engine.one(f"SELECT {counts} FROM {earlier.table} AS p WHERE {earlier.rows_of(name)}")
    return {own: kind for (own, kind), count in zip(earlier.types.items(), found, strict=True) if count}


def _deleted_ids(engine: Engine, deleted: Any, earlier: Earlier, id_column: str) -> str:
    """A query for `source` and `id`, both as text."""
    if isinstance(deleted, list | tuple | set | range):
        if earlier.source and not all(isinstance(each, list | tuple) and len(each) == 2 for each in deleted):
            raise InputError("With several inputs, each deleted record must be (source, id).")
        named: Any = deleted if earlier.source else [(earlier.names[0], each) for each in deleted]
        rows = [(str(source), str(value)) for source, value in named]
        query = engine.store_rows({"source": "VARCHAR", "id": "VARCHAR"}, rows)
    else:
        table = engine.open(deleted, ReadOptions(), [id_column]).sql
        given = Source("deleted", table, id_column, engine.columns(table), complete=True)
        own = given.column(id_column)
        source = f"CAST({quote(given.column(earlier.source))} AS VARCHAR)" if earlier.source else None
        query = (
            f"(SELECT {source or literal(earlier.names[0])} AS source, "
            f"{_as_text(given.types[own], own)} AS id FROM {table} AS d)"
        )
    names = ", ".join(map(literal, earlier.names))
    for (name,) in engine.fetch(
        f"SELECT source FROM {query} AS d WHERE coalesce(source, '') NOT IN ({names}) LIMIT 1"
    ):
        raise InputError(f"A deleted record's source is {name!r}. Choose from: {names}.")
    return query


def _check_deletions(engine: Engine, gone: str, deleted: str | None) -> None:
    if deleted is None:
        return
    both, unknown, example = engine.one(render("cluster/deletions", gone=gone))
    if both is not None:
        raise InputError(f"The id {both!r} is both deleted and among the new records. Remove it from one.")
    if unknown:
        message = f"The earlier clusters lack {unknown:,} of the deleted ids, such as {example!r}."
        warnings.warn(message, SqlfsWarning, stacklevel=2)
