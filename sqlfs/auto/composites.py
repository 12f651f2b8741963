"""Put together the attributes that belong together: a whole and its parts, a set, a pair of coordinates."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace

from sqlfs.auto.attributes import Attribute
from sqlfs.auto.headers import stem_of
from sqlfs.auto.kinds import WORDY
from sqlfs.auto.profile import Profile
from sqlfs.compare.addresses import POSTCODE_IN_LINE
from sqlfs.compare.cleaning import extracted
from sqlfs.compare.operand import Operand
from sqlfs.compare.quantities import number_within, standard_date
from sqlfs.compiler.source import fold

Attributes = list[Attribute]

# This many numbered columns of words are the items of one list.
_LEAST_SERIES = 4
# A column is a part of another input's whole if that has this share of its words somewhere.
_COVERED = 0.5


def combined(attributes: Attributes, found: Profile, theirs: Collection[str]) -> Attributes:
    """Attributes named in `theirs` have the user's own comparison, and stay as they are."""
    ours = [each for each in attributes if fold(each.name) not in theirs]
    kept = [each for each in attributes if each not in ours]
    steps: list[Callable[[Attributes, Profile], Attributes]]
    steps = [_series, _sets, _names, _addresses, _births, _places, _mingled, _swaps]
    for step in steps:
        ours = step(ours, found)
    return [*ours, *kept]


def _replacing(attributes: Attributes, old: Collection[Attribute], *new: Attribute) -> Attributes:
    """New attributes in the place of the first of the old."""
    first = next(each for each in attributes if each in old)
    return [
        kept for each in attributes for kept in (new if each is first else () if each in old else (each,))
    ]


def _as_one(attributes: Attributes, parts: Attributes, **changes: object) -> Attributes:
    first, *rest = parts
    name = " + ".join(each.name for each in parts) if len(parts) < 5 else f"{first.name} to {rest[-1].name}"
    values = tuple(value for each in parts for value in each.values)
    return _replacing(attributes, parts, first.joining(*rest, name=name, values=values, **changes))


def _first(
    attributes: Attributes, *, kind: str | None = None, meaning: str | None = None
) -> Attribute | None:
    return next(
        (each for each in attributes if each.kind == kind or (meaning and each.meaning == meaning)), None
    )


def _series(attributes: Attributes, _: Profile) -> Attributes:
    """Numbered columns of words, such as a disc's tracks, are one text."""
    by_stem = defaultdict(list)
    for each in attributes:
        by_stem[stem_of(each.name)].append(each)
    for stem, series in by_stem.items():
        is_wordy = (
            series[0].kind in WORDY and series[0].typical.variety > 0.25 and series[0].role != "address"
        )
        if stem and len(series) >= _LEAST_SERIES and is_wordy:
            attributes = _as_one(attributes, series, kind="text", role="identifying")
    return attributes


def _sets(attributes: Attributes, _: Profile) -> Attributes:
    """A number that is one record's phone may be another's mobile."""
    for kind in ("phone", "email"):
        several = [each for each in attributes if each.kind == kind and each.role == "shared"]
        if len(several) > 1:
            attributes = _as_one(attributes, several)
    return attributes


def _names(attributes: Attributes, found: Profile) -> Attributes:
    """A full name is taken apart. Where another input has the parts, it fills in for them."""
    whole = _first(attributes, kind="full_name")
    given, middle, surname = (
        _first(attributes, kind=kind) for kind in ("given_name", "middle_name", "surname")
    )
    if given and not surname and (unnamed := _likely_surname(attributes, given, found)):
        surname = replace(unnamed, kind="surname", role="family")
        attributes = _replacing(attributes, [unnamed], surname)
    written = [each for each in (whole, given, surname) if each]
    if not _first(attributes, kind="suffix") and any(each.share("suffix") for each in written):
        values = tuple(each.value for each in written)
        attributes = [
            *attributes,
            written[0].joining(
                *written[1:],
                name=f"{written[0].name} suffix",
                kind="suffix",
                role="identifying",
                values=values,
            ),
        ]
    if whole is None:
        if not (given and surname):
            return attributes
        attributes = _replacing(attributes, [given], given.with_options(swapped_with=surname.value))
        return _replacing(attributes, [surname], surname.with_options(swapped_with=given.value))

    def part(own: Attribute | None, other: Attribute | None, kind: str, role: str) -> Attribute:
        options = {"full_name": whole.value, **({"swapped_with": other.value} if other else {})}
        if own is None:
            return replace(
                whole,
                name=f"{whole.name} {kind.removesuffix('_name')}",
                kind=kind,
                role=role,
                values=(),
                options=options,
            )  # type: ignore[arg-type]
        return own.joining(whole, kind=kind, role=role, options=options)

    parts = [part(given, surname, "given_name", "identifying"), part(surname, given, "surname", "family")]
    if middle or max(column.words for column in whole.columns) > 2.1:
        parts.append(part(middle, None, "middle_name", "trait"))
    return _replacing(attributes, [each for each in (whole, given, middle, surname) if each], *parts)


def _likely_surname(attributes: Attributes, given: Attribute, found: Profile) -> Attribute | None:
    """Of the words whose header says nothing, those most like given names, as Thomas and James are."""
    words = [
        each
        for each in attributes
        if each.kind == "name" and each.role is None and each.inputs == given.inputs
    ]
    varied = [each for each in words if each.typical.collision < 2 * given.typical.collision]
    return max(varied, key=lambda each: found.overlap.get((given.places[0], each.places[0]), 0), default=None)


def _addresses(attributes: Attributes, found: Profile) -> Attributes:
    """A flat's number joins its street. So do the parts that another input writes in the same line."""
    line = max(
        (each for each in attributes if each.kind == "address"),
        key=lambda each: len(each.inputs),
        default=None,
    )
    if line is None:
        return attributes

    def is_within_line(part: Attribute) -> bool:
        """Whether other inputs' lines hold it, and those of its own inputs do not."""
        holding = {
            column.source in part.inputs
            for place, column in zip(line.places, line.columns, strict=True)
            if any(found.covered.get((own, place), 0) > _COVERED for own in part.places)
        }
        return holding == {False}

    apart = [
        each
        for each in attributes
        if each is not line and each.role in ("address", None) and is_within_line(each)
    ]
    units = [_as_unit(each) for each in attributes if each.kind == "unit"]
    houses = [each for each in apart if each.meaning == "house number" or each.kind == "integer"]
    words = [each for each in apart if each.kind in (*WORDY, "category")]
    for code in (each for each in apart if each.kind in ("postcode", "code") and each not in houses):
        own, whole = code.value.normalised(), line.value.normalised()
        either = own.derive(
            "or_in_line", f"coalesce({own.sql}, {extracted(whole.sql, POSTCODE_IN_LINE)})", whole
        )
        inputs = tuple(replace(code.typical, source=n) for n in line.inputs - code.inputs)
        attributes = _replacing(
            attributes,
            [code],
            replace(
                code,
                kind="postcode",
                role="address",
                values=(either,),
                columns=code.columns + inputs,
                places=code.places + code.places[:1] * len(inputs),
            ),
        )
    parts = [*houses, line, *units, *words]
    if len(parts) == 1:
        return attributes
    old = [each for each in attributes if each.kind == "unit" or each in parts]
    whole_line = line.joining(
        *(each for each in parts if each is not line), values=tuple(each.value for each in parts)
    )
    return _replacing(attributes, old, replace(whole_line, name=" + ".join(each.name for each in parts)))


def _as_unit(unit: Attribute) -> Attribute:
    """A bare `4b` is marked as a unit, so that it is not read as a house number."""
    value = unit.value.normalised()
    marked = f"CASE WHEN regexp_matches({value.sql}, '^(#|[a-z]{{2}})') THEN '' ELSE '#' END || {value.sql}"
    return replace(unit, values=(value.derive("marked", marked),))


def _births(attributes: Attributes, _: Profile) -> Attributes:
    """Where one input has a birth date and another its year or an age, the date is taken apart."""
    date = next(
        (
            each
            for each in attributes
            if each.kind == "date" and not each.is_event and each.role == "identifying"
        ),
        None,
    )
    year, age = (
        _first(attributes, meaning="birth year") or _first(attributes, kind="year"),
        _first(attributes, meaning="age"),
    )
    other = next((each for each in (year, age) if each and date and each.inputs - date.inputs), None)
    if date is None or other is None:
        return attributes
    spelled = standard_date(date.value, date.date_format)

    def taken(own: Attribute, start: int, length: int, *fallbacks: Operand) -> Attribute:
        value = number_within(own.value, ".")
        choices = [
            value.sql,
            f"nullif(TRY_CAST(substr({spelled.sql}, {start}, {length}) AS DOUBLE), 0)",
            *(each.sql for each in fallbacks),
        ]
        either = value.derive("or_from_date", f"coalesce({', '.join(choices)})", spelled, *fallbacks)
        known = replace(own.typical, source=min(date.inputs), filled=1.0 if fallbacks else min(date.filled))
        return replace(
            own,
            values=(either,),
            role="trait",
            columns=(*own.columns, known),
            places=(*own.places, date.places[0]),
        )

    if other is age:
        return _replacing(attributes, [age], _age_from(date, age, spelled))
    parts = {other: taken(other, 1, 4, *_years_from_age(attributes, date, age))}
    for meaning, start in (("birth month", 6), ("birth day", 9)):
        if own := _first(attributes, meaning=meaning):
            parts[own] = taken(own, start, 2)
    return [parts.get(each, each) for each in attributes]


def _age_from(date: Attribute, age: Attribute, spelled: Operand) -> Attribute:
    """An age against a birth year counted backwards. The two differ by a constant, which is found later."""
    value = number_within(age.value, ".")
    either = value.derive(
        "or_from_date", f"coalesce({value.sql}, -TRY_CAST(left({spelled.sql}, 4) AS DOUBLE))", spelled
    )
    known = replace(age.typical, source=min(date.inputs), filled=min(date.filled))
    return replace(age, values=(either,), columns=(*age.columns, known), places=(*age.places, date.places[0]))


def _years_from_age(attributes: Attributes, date: Attribute, age: Attribute | None) -> list[Operand]:
    """The birth year that follows from an age and the one other date that stands beside it."""
    events = [
        each
        for each in attributes
        if each.kind == "date" and each is not date and age and each.inputs == age.inputs
    ]
    if age is None or len(events) != 1:
        return []
    years, when = number_within(age.value, "."), standard_date(events[0].value, events[0].date_format)
    return [years.derive("as_year", f"TRY_CAST(left({when.sql}, 4) AS DOUBLE) - {years.sql}", when)]


def _places(attributes: Attributes, _: Profile) -> Attributes:
    """A latitude takes its longitude along. One that has none is only a number."""
    degrees = [each for each in attributes if each.kind in ("latitude", "longitude")]
    for first, second in zip(degrees[::2], degrees[1::2], strict=False):
        attributes = _as_one(
            attributes, [second, first] if first.kind == "longitude" else [first, second], kind="latitude"
        )
    if len(degrees) % 2:
        attributes = _replacing(attributes, degrees[-1:], replace(degrees[-1], kind="number", role="trait"))
    return attributes


def _mingled(attributes: Attributes, found: Profile) -> Attributes:
    """All the short texts are one, if one of them often turns up inside a title: then any of them may."""
    texts = [
        each for each in attributes if each.kind in ("title", "phrase", "company") and each.role != "address"
    ]
    texts = [each for each in texts if len(each.inputs) == max(len(other.inputs) for other in texts)]
    pairs = (
        (a, b)
        for part in texts
        for title in texts
        if title.kind == "title"
        for a in part.places
        for b in title.places
    )
    if not any(found.contained.get(pair, 0) > 0.15 for pair in pairs):
        return attributes
    return _as_one(attributes, texts, kind="title", role="identifying")


def _swaps(attributes: Attributes, found: Profile) -> Attributes:
    """Short texts that share enough words are sometimes swapped."""
    short = [
        each
        for each in attributes
        if each.kind in ("name", "phrase", "given_name", "surname") and not each.options
    ]
    shared = {
        (a, b): found.overlap.get((a.places[0], b.places[0]), 0)
        for a in short
        for b in short
        if a.places[0] < b.places[0]
    }
    changed: dict[Attribute, Attribute] = {}
    for (a, b), overlap in sorted(shared.items(), key=lambda item: -item[1]):
        if overlap > 0.05 and a not in changed and b not in changed:
            changed |= {a: a.with_options(swapped_with=b.value), b: b.with_options(swapped_with=a.value)}
    return [changed.get(each, each) for each in attributes]
