"""One record for each cluster, with the best value of each column."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlfs.cluster.output import Layout
from sqlfs.compiler.records import records_query
from sqlfs.compiler.source import Source, family, fold, free_name
from sqlfs.compiler.spelling import as_text, unless_blank
from sqlfs.engines import Engine
from sqlfs.errors import InputError, suggest
from sqlfs.parts.comparison import Comparison, Level
from sqlfs.parts.spec import Spec
from sqlfs.prepare.prepared import plan_for
from sqlfs.sql.conditions import columns_read
from sqlfs.sql.syntax import column, literal, quote, text
from sqlfs.sql.template import render

_RULES = "commonest, longest, latest:COLUMN or source:NAME,NAME"


def golden_query(
    engine: Engine, clusters: str, sources: Sequence[Source], keep: Mapping[str, str], default: str
) -> str:
    """`keep` gives a rule for some columns of the table `clusters`, and `default` for the others."""
    layout = Layout.of(sources)
    spellings = {key: each for source in sources for key, each in source.spellings.items()}
    table = Source("clusters", clusters, layout.cluster_id, engine.columns(clusters), True, untyped=True)
    table = replace(table, spellings=spellings, key_sql="0")
    stated = {table.column(name): rule for name, rule in keep.items()}
    ours = {fold(name) for name in (layout.source or "", *(source.id for source in sources))}
    rules = {
        name: stated.get(name, default) for name in layout.columns if name in stated or fold(name) not in ours
    }
    picks = [_pick(engine, table, name, rule, layout, sources) for name, rule in rules.items()]
    return render(
        "cluster/golden",
        clusters=clusters,
        cluster_id=quote(layout.cluster_id),
        size=quote(free_name("size", rules)),
        picks=picks,
    )


def _pick(
    engine: Engine, table: Source, name: str, rule: str, layout: Layout, sources: Sequence[Source]
) -> dict[str, str]:
    """A column's values, from `rows`, each with a `merit`. The greatest merit wins."""
    kind, _, argument = str(rule).partition(":")
    rows, value, cluster = table.table, column(name), quote(table.id)
    if (kind, argument) == ("commonest", ""):
        merit = "0"
    elif (kind, argument) == ("longest", ""):
        merit = f"length({text(as_text(value))})"
    elif kind == "source" and argument:
        merit = _preference(argument, layout, [source.name for source in sources])
    elif kind == "latest" and argument:
        rows, carried, merit = _timed(engine, table, table.column(argument), name)
        value, cluster = column(carried[name]), quote(carried[table.id])
    else:
        raise InputError(f"The golden rule for {name!r} is {rule!r}. Choose from {_RULES}.")
    present = unless_blank(value) if family(table.types[name]) == "text" else value
    return {
        "name": quote(name),
        "rows": rows,
        "cluster": cluster,
        "value": text(value),
        "present": text(present),
        "merit": merit,
    }


def _preference(names: str, layout: Layout, known: list[str]) -> str:
    if layout.source is None:
        raise InputError("The golden rule source: chooses between inputs, but there is only one.")
    ranked = [names] if names in known else [name.strip() for name in names.split(",")]
    for name in ranked:
        if name not in known:
            raise InputError(f"The golden rule prefers {name!r}, which is no input. {suggest(name, known)}")
    cases = " ".join(f"WHEN {literal(name)} THEN {len(ranked) - place}" for place, name in enumerate(ranked))
    return f"CASE {quote(layout.source)} {cases} ELSE 0 END"


def _timed(engine: Engine, table: Source, when: str, name: str) -> tuple[str, Mapping[str, str], str]:
    """The rows with `when` read as a condition would read it: as numbers or dates, or else as dates."""
    left, right = (text(column(when, side)) for side in "lr")
    for test in (f"{left} < {right}", f"year({left}) < year({right})"):
        model = Spec([Comparison("latest", [Level(test), Level()])])
        plan, _ = plan_for(engine, [table], model, columns=[name, table.id])
        if family(table.types[when]) != "text" or fold(when) in plan.sources[0].holds:
            break
    (moment,) = set(columns_read(plan.ladders[0].steps[0].condition))
    rows = records_query(plan, dict.fromkeys([moment, *plan.carried.values()]))
    return f"({rows.sql})", plan.carried, quote(moment)
