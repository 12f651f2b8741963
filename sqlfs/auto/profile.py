"""Measure each column's values on a sample, in the database."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from sqlfs.auto.headers import meaning_of
from sqlfs.compare import words
from sqlfs.compare.cleaning import GREEK_OR_CYRILLIC
from sqlfs.compiler import spelling
from sqlfs.compiler.sampling import sampled
from sqlfs.compiler.source import Family, Source, family
from sqlfs.engines import Engine
from sqlfs.sql.syntax import column, literal, parse, text
from sqlfs.sql.template import render

_SAMPLE_ROWS = 4000
# The commonest values show placeholders, and the words of a column.
_COMMONEST, _COMMON_ENOUGH = 200, 25
# Spreadsheets count days from 1900. These are 1905 and 2063.
_DAY_NUMBERS = (2000, 60_000)

_PATTERNS = {
    "digit": "[0-9]",
    "integer": "^[-+']?[0-9]+([.]0)?$",
    "year": "^'?[0-9]{2}([.]0)?$|^[(']?(1[0-9]|20)[0-9]{2}([.]0|[a-z]?[).,]*)$",
    "measure": "^[$€£¥]?[0-9][0-9.,]*( [a-z]{1,3}|gbp|usd|eur|kg|[cmk]m|ml)$",
    "decimal_comma": ",[0-9]{1,2}([^0-9]|$)",
    "short_date": "^[0-9]{1,2}[-/.]([0-9]{1,2}|[a-z]{3})[-/.][0-9]{2}$",
    "day_first": "^(1[3-9]|[23][0-9])[-/.]",
    "day_second": "^[0-9]{1,2}[-/.](1[3-9]|[23][0-9])[-/.]",
    "social_security": "^[0-9]{3}-[0-9]{2}-[0-9]{4}$",
    "wordy": "[a-z]{5}",
    "foreign": GREEK_OR_CYRILLIC,
    "unspaced": r"[\x{3040}-\x{30ff}\x{4e00}-\x{9fff}\x{ac00}-\x{d7af}]",
    "suffix": f"[a-z][ ,]+{words.alternatives(words.GENERATIONS)}[.]?(,|$)",
    "unit": f"^(#|{words.alternatives(words.UNIT_WORDS)})[ .#]*[a-z]?[0-9]*[a-z]?$",
    "fine_decimal": "^-?[0-9]{1,3}[.,][0-9]{4,}$|^-[0-9]{1,3}[.,][0-9]{2,}$",
    "clock": "[0-9]:[0-9]{2}",
    "email": "^[^ @]+@[^ @]+$",
    "phone": "^[+(]?[0-9][0-9 ()/.-]*[ ()/-][0-9 ()/.-]*[0-9]( ?(x|ext[.]?) ?[0-9]+)?$|^[+0][0-9]{8,14}$",
    "postcode": "^([a-z]{1,2}[0-9][a-z0-9]? ?[0-9][a-z]{2}|[a-z][0-9][a-z] ?[0-9][a-z][0-9]"
    "|[0-9]{4} ?[a-z]{2}|[0-9]{5}-[0-9]{4})$",
    "street": f"^({words.alternatives(words.UNIT_WORDS)} [0-9a-z]+,? )?[^a-z]{{0,2}}[0-9]{{1,5}}[a-z]?,? [a-z0-9 .]*[a-z]{{2}}"
    "|^[a-z .'-]{5,30} [0-9]{1,3}[a-z]?$",
    "separated": "[;|]|^\\[.*\\]$",
    "numbered": r"[0-9]|\b(ii|iii|iv|vi|vii|viii|ix)\b",
    "company": "(^| )(ltd|limited|inc|llc|plc|gmbh|corp|corporation|co|company|s[.]?a|b[.]?v|ag|llp|group|ооо|s[.]?r[.]?l)"
    f"[.]?( |$)|{words.alternatives(words.UNSPACED_FORMS)}",
}
_PLACEHOLDER = re.compile(
    r"[\W_]*(|null|none|nan|nil|n/?a|n\.a|unknown|unk|not (known|available|applicable|given|provided|stated)"
    r"|missing|undefined|unspecified|tbd|tbc|blank|empty|no (data|name|email|phone)|x{3,})[\W_]*"
    r"|(no-?(ne|mail|email|reply)|unknown|test|na)@.*"
)
# Dummy codes and dates. They could be real, so they count only when they are far too common.
_DUMMY = re.compile(
    r"[0 ./:-]+|[9 ./-]{4,}|-1|-9+|(1900-01-01|1899-12-3[01]|1970-01-01|9999-12-31|01/01/1900).*"
)
# What is written for someone whose name is not known. A few people are really called so.
_DUMMY_NAME = re.compile(
    r"((john|jane) )?doe|doe, (john|jane)|baby( boy| girl)?|anonymous|test( test| user)?"
)
_DUMMY_COPIES = 5


@dataclass(frozen=True)
class Column:
    """One input's column, as its sampled values show it."""

    source: int
    name: str
    family: Family | None
    #: Sampled values, their share of the sampled rows, and how many differ.
    values: int = 0
    filled: float = 0.0
    distinct: int = 0
    #: The chance that two values are the same.
    collision: float = 0.0
    length: float = 0.0
    length_spread: float = 0.0
    words: float = 0.0
    #: The least and the greatest value that is a number, and the days from the first date to the last.
    low: float = 0.0
    high: float = 0.0
    days: float = 0.0
    first_day: float = 0.0
    #: The share of values that have each shape.
    shapes: Mapping[str, float] = field(default_factory=dict)
    placeholders: tuple[str, ...] = ()
    #: The commonest value, and the share of values that hold a well-known given name.
    commonest: str = ""
    named: float = 0.0
    #: What its name says that it holds.
    meaning: str | None = None

    @property
    def variety(self) -> float:
        """The share of its values that differ."""
        return self.distinct / max(self.values, 1)

    @property
    def date_format(self) -> str | None:
        """How to read its dates, if they are written in a way that is not read unasked."""
        shapes = self.shapes
        if (
            shapes["number"] > 0.75
            and self.length < 8
            and _DAY_NUMBERS[0] < self.high < _DAY_NUMBERS[1]
            and self.length > 4.2
        ):
            return "days"
        written = re.fullmatch(r"\d+(\W)(\w+)\W\d\d", self.commonest)
        if shapes["short_date"] < 0.5 or not written:
            return None
        parts = ["%d", "%m" if written[2].isdigit() else "%b"]
        return written[1].join(
            [*(parts[::-1] if shapes["day_second"] > shapes["day_first"] else parts), "%y"]
        )


@dataclass(frozen=True)
class Profile:
    columns: tuple[Column, ...]
    #: By the positions of two columns: the share of records in which the first is part of the second,
    contained: Mapping[tuple[int, int], float]
    #: the cosine between their vocabularies,
    overlap: Mapping[tuple[int, int], float]
    #: and the share of the first's words that the second has somewhere.
    covered: Mapping[tuple[int, int], float]


def profile(engine: Engine, sources: Sequence[Source], names: Sequence[Sequence[str]]) -> Profile:
    """`names` holds the columns to look at in each input."""
    bare = [
        Column(n, name, family(source.types[name]), meaning=meaning_of(source.rename.get(name, name)))
        for n, (source, own) in enumerate(zip(sources, names, strict=True))
        for name in own
    ]
    with engine.scratch():
        cells = engine.store(_cells_query(sources, bare), "cells")
        common = defaultdict(list)
        for place, value, copies in engine.fetch(render("auto/commonest", cells=cells, top=_COMMONEST)):
            common[place].append((value, int(copies)))
        placeholders = {place: _placeholders(values) for place, values in common.items()}
        cells = engine.store(render("auto/known_cells", cells=cells, placeholders=placeholders), "cells")
        columns = list(bare)
        for place, *measures in engine.fetch(render("auto/measures", cells=cells, **_fragments())):
            rows = min(sources[bare[place].source].rows, _SAMPLE_ROWS)
            measured = _measured(bare[place], [float(x or 0) for x in measures], rows, placeholders[place])
            columns[place] = _with_words(measured, common[place])
        wordy = [n for n, each in enumerate(columns) if each.length >= 3 and each.shapes["number"] < 0.5]
        parts = engine.fetch(render("auto/contained", cells=cells, places=wordy)) if wordy else []
        # Within one input, only words can stray or be swapped.
        spoken = list(range(len(columns))) if len(sources) > 1 else wordy
        vocabulary = engine.fetch(render("auto/vocabulary", cells=cells, places=spoken)) if spoken else []
    shared = {(a, b): float(uses) for a, b, uses, _ in vocabulary}
    known = {(a, b): float(uses) for a, b, _, uses in vocabulary}
    return Profile(
        tuple(columns),
        contained={
            (part, whole): int(inside) / int(both) for part, whole, both, inside in parts if both >= 5
        },
        overlap={(a, b): uses / math.sqrt(shared[a, a] * shared[b, b]) for (a, b), uses in shared.items()},
        covered={(a, b): uses / known[a, a] for (a, b), uses in known.items()},
    )


def _cells_query(sources: Sequence[Source], columns: Sequence[Column]) -> str:
    inputs = [
        {
            "table": source.table,
            "key": source.key_sql,
            "sampled": text(sampled(None, _SAMPLE_ROWS / max(source.rows, 1), salt=7)),
            "columns": {place: _spelled(each) for place, each in enumerate(columns) if each.source == number},
        }
        for number, source in enumerate(sources)
    ]
    return render("auto/cells", inputs=inputs, standard=text(spelling.standard_text(column("raw"))))


def _spelled(each: Column) -> str:
    """A list is known by its first item."""
    value = column(each.name)
    return text(spelling.as_text(parse("$x[1]", x=value) if each.family == "list" else value))


@cache
def _fragments() -> dict[str, object]:
    value = column("value")
    shapes = {name: f"regexp_matches(value, {literal(pattern)})" for name, pattern in _PATTERNS.items()}
    return {
        "shapes": shapes | {"number": "quantity IS NOT NULL", "date": "moment IS NOT NULL"},
        "number": text(
            spelling.standard_number(value, parse("$vote >= 0", vote=spelling.vote(value, "number")))
        ),
        "date": text(spelling.standard_date(value, parse("$vote >= 0", vote=spelling.vote(value, "date")))),
        "day": text(spelling.day_of(column("spelled"))),
    }


def _placeholders(common: list[tuple[str, int]]) -> tuple[str, ...]:
    usual = common[min(3, len(common) - 1)][1]
    return tuple(
        value
        for value, copies in common[:_COMMON_ENOUGH]
        if (_PLACEHOLDER.fullmatch(value) and (copies > 1 or len(value) != 2))
        or (_DUMMY_NAME.fullmatch(value) and copies >= _DUMMY_COPIES)
        or (_DUMMY.fullmatch(value) and len(common) >= _COMMON_ENOUGH and copies > 5 * usual)
    )


def _with_words(column: Column, common: list[tuple[str, int]]) -> Column:
    real = [(value, copies) for value, copies in common if value not in column.placeholders] or common
    # Long values hold a name by chance, and are no names.
    named = sum(
        copies for value, copies in real if words.given_names().intersection(re.findall(r"\w+", value)[:3])
    )
    return replace(column, commonest=real[0][0], named=named / sum(copies for _, copies in real))


def _measured(bare: Column, measures: list[float], rows: int, placeholders: tuple[str, ...]) -> Column:
    values, distinct, collisions, length, squares, words, low, high, first, last, *shaped = measures
    return replace(
        bare,
        values=int(values),
        filled=min(values / rows, 1.0),
        distinct=int(distinct),
        collision=collisions / max(values * (values - 1), 1),
        length=length / values,
        length_spread=math.sqrt(max(squares / values - (length / values) ** 2, 0)),
        words=words / values,
        low=low,
        high=high,
        days=(last - first) / 86400,
        first_day=first / 86400,
        shapes={
            name: count / values for name, count in zip((*_PATTERNS, "number", "date"), shaped, strict=True)
        },
        placeholders=placeholders,
    )
