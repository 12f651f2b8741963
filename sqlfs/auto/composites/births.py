"""Where one input has a birth date and another only its year or an age, the date is taken apart."""

from dataclasses import replace

from sqlfs.auto.attributes import Attribute
from sqlfs.auto.composites.editing import first_meaning, first_of_kind, replacing
from sqlfs.compare.operand import Operand
from sqlfs.compare.quantities import number_within, standard_date

# Where each part stands in YYYY-MM-DD: its start, from 1, and its length.
_YEAR = (1, 4)
_OTHER_PARTS = {"birth month": (6, 2), "birth day": (9, 2)}


def split_birth_date(attributes: list[Attribute]) -> list[Attribute]:
    dates = (each for each in attributes if each.kind == "date" and not each.is_event)
    born = next((each for each in dates if each.role == "identifying"), None)
    if born is None:
        return attributes
    year = first_meaning(attributes, "birth year") or first_of_kind(attributes, "year")
    age = first_meaning(attributes, "age")
    if year and year.inputs - born.inputs:
        parts = {year: _or_from_date(year, born, _YEAR, *_years_from_age(attributes, born, age))}
        for meaning, span in _OTHER_PARTS.items():
            if own := first_meaning(attributes, meaning):
                parts[own] = _or_from_date(own, born, span)
        return [parts.get(each, each) for each in attributes]
    if age and age.inputs - born.inputs:
        return replacing(attributes, [age], _age_or_from_date(age, born))
    return attributes


def _or_from_date(part: Attribute, born: Attribute, span: tuple[int, int], *fallbacks: Operand) -> Attribute:
    """A part of the date from its own column, or else from the date, or else from the `fallbacks`."""
    own, date = number_within(part.value, "."), standard_date(born.value, born.date_format)
    from_date = f"nullif(TRY_CAST(substr({date.sql}, {span[0]}, {span[1]}) AS DOUBLE), 0)"
    choices = ", ".join([own.sql, from_date, *(each.sql for each in fallbacks)])
    either = own.derive("or_from_date", f"coalesce({choices})", date, *fallbacks)
    filled = 1.0 if fallbacks else min(born.filled)
    return replace(part, values=(either,), role="trait").also_in(min(born.inputs), born.indexes[0], filled)


def _age_or_from_date(age: Attribute, born: Attribute) -> Attribute:
    """An age against a birth year counted backwards. The two differ by a constant, which is found later."""
    own, date = number_within(age.value, "."), standard_date(born.value, born.date_format)
    either = own.derive("or_from_date", f"coalesce({own.sql}, -{_year_of(date)})", date)
    return replace(age, values=(either,)).also_in(min(born.inputs), born.indexes[0], min(born.filled))


def _years_from_age(attributes: list[Attribute], born: Attribute, age: Attribute | None) -> list[Operand]:
    """The birth year that follows from an age and the one other date that stands beside it, if any."""
    if age is None:
        return []
    events = [
        each for each in attributes if each.kind == "date" and each is not born and each.inputs == age.inputs
    ]
    if len(events) != 1:
        return []
    years, when = number_within(age.value, "."), standard_date(events[0].value, events[0].date_format)
    return [years.derive("as_year", f"{_year_of(when)} - {years.sql}", when)]


def _year_of(date: Operand) -> str:
    return f"TRY_CAST(left({date.sql}, 4) AS DOUBLE)"
