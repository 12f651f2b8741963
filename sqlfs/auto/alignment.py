"""Match up the columns of several inputs, by their names and their values."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

from sqlfs.auto.headers import is_meaningless
from sqlfs.auto.kinds import NAME_PARTS, kind_of
from sqlfs.auto.profile import Column, Profile
from sqlfs.compiler.source import Source, run_together

# The likeness at which two columns are taken for the same, and the lead that they need over a rival.
_SAME_COLUMN, _CLEAR_LEAD = 0.5, 0.03
_SAME_NAME = 10.0
# An input seldom has two unrelated columns of one of these kinds.
_TELLING_KINDS = ("email", "phone", "postcode", "latitude", "longitude", "full_name", "given_name")
# A name with one of these meanings leaves open what the column holds.
_VAGUE = (None, "name", "identifier", "group")


@dataclass(frozen=True)
class Alignment:
    #: Columns that hold the same thing, by their positions in the profile. No input is in a group twice.
    groups: tuple[tuple[int, ...], ...]
    #: Columns that could as well belong to one group as to another.
    doubtful: frozenset[int]


def header_of(column: Column, sources: Sequence[Source]) -> str:
    """A column's name, or the one that the user gave it."""
    return sources[column.source].rename.get(column.name, column.name)


def align(found: Profile, sources: Sequence[Source]) -> Alignment:
    groups = [[place] for place, column in enumerate(found.columns) if column.source == 0]
    doubtful: set[int] = set()
    for number in range(1, len(sources)):
        free = [place for place, column in enumerate(found.columns) if column.source == number]
        options = {
            (index, place): max(_likeness(found, sources, member, place) for member in group)
            for index, group in enumerate(groups)
            for place in free
        }
        while options and (likeness := max(options.values())) >= _SAME_COLUMN:
            index, place = best = max(options, key=options.__getitem__)
            rivals = {key: options.pop(key) for key in list(options) if key[0] == index or key[1] == place}
            close = [key for key, value in rivals.items() if key != best and value > likeness - _CLEAR_LEAD]
            # Phone numbers and e-mail addresses are compared as a set, so their order does not matter.
            if close and likeness < _SAME_NAME and kind_of(found.columns[place]) not in ("phone", "email"):
                doubtful |= {place, *(other for _, other in close)}
            elif place not in doubtful:
                groups[index].append(place)
                free.remove(place)
        groups += [[place] for place in free]
    return Alignment(tuple(map(tuple, groups)), frozenset(doubtful))


def _likeness(found: Profile, sources: Sequence[Source], a: int, b: int) -> float:
    first, second = found.columns[a], found.columns[b]
    headers = [run_together(header_of(column, sources)) for column in (first, second)]
    is_named = not any(is_meaningless(header_of(column, sources)) for column in (first, second))
    is_stated = any(column.name in sources[column.source].rename for column in (first, second))
    if headers[0] == headers[1] and (is_named or is_stated):
        return _SAME_NAME
    if not (first.values and second.values) or _differ(first, second):
        return 0.0
    kind = kind_of(first)
    same_kind = (0.5 if kind in _TELLING_KINDS else 0.2) * (kind == kind_of(second))
    same_meaning = (0.3 if first.meaning in _VAGUE else 0.5) * (first.meaning == second.meaning is not None)
    spelling = difflib.SequenceMatcher(None, *headers).ratio() * (0.3 if is_named else 0.04)
    return found.overlap.get((a, b), 0) + same_kind + same_meaning + spelling


def _differ(first: Column, second: Column) -> bool:
    """Whether two columns cannot be the same, however many words they share."""
    if first.meaning != second.meaning and first.meaning not in _VAGUE and second.meaning not in _VAGUE:
        return True
    kinds = {kind_of(first), kind_of(second)}
    if "full_name" in kinds and not kinds.isdisjoint((*NAME_PARTS, "name")):
        return True
    dates = kinds & {"date", "time"}
    if dates and kinds != dates:
        return True
    # All dates have the same few words, so they must also cover much the same years.
    is_comparable = dates and not (first.date_format or second.date_format)
    return (
        bool(is_comparable)
        and _shared_period(first, second) < 0.3
        and not first.meaning == second.meaning == "birth date"
    )


def _shared_period(first: Column, second: Column) -> float:
    start, end = zip(*((each.first_day, each.first_day + each.days) for each in (first, second)), strict=True)
    return float(min(end) - max(start) + 1) / (max(end) - min(start) + 1)
