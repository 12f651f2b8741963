"""The blocking keys that each kind of attribute offers, and how each fares under error."""

from dataclasses import dataclass

from sqlfs.auto.attributes import Attribute
from sqlfs.auto.comparisons import coordinates_of, decimal_of, is_foreign, text_of
from sqlfs.auto.kinds import NUMERIC, WORDY
from sqlfs.compare.addresses import Address
from sqlfs.compare.cleaning import squeezed
from sqlfs.compare.contact import phone_digits, value_set
from sqlfs.compare.names import given_part, surname_part
from sqlfs.compare.operand import Operand
from sqlfs.compare.quantities import day_number, number_within, standard_date

#: The part of a value on which a key depends, from 0 (its start) to 1 (its end).
Span = tuple[float, float]
_WHOLE: Span = (0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Key:
    value: Operand
    label: str
    attribute: Attribute
    #: A small error changes the key when it falls in this span. For a window, the error is a shift.
    span: Span = _WHOLE


def standard_value(attribute: Attribute) -> Operand:
    """The attribute as its comparison reads it."""
    kind, values = attribute.kind, attribute.values
    if kind in ("given_name", "surname"):
        part = given_part if kind == "given_name" else surname_part
        return part(next(iter(values), None), attribute.options.get("full_name"), is_foreign(attribute))
    if kind == "address":
        return Address.of(*values, transliterate=is_foreign(attribute)).whole
    if kind in ("company", "title", "text"):
        return text_of(attribute)
    if kind == "date":
        return standard_date(attribute.value, attribute.date_format)
    if kind == "phone":
        return phone_digits(attribute.value)
    if kind in NUMERIC:
        return number_within(attribute.value, decimal_of(attribute))
    return attribute.value if kind == "time" else attribute.value.normalised()


def set_of(attribute: Attribute) -> Operand | None:
    """The list of a record's phone numbers or e-mail addresses, if it can have several."""
    if attribute.kind not in ("phone", "email") or len(attribute.values) == 1:
        return None
    return value_set([phone_digits(each) if attribute.kind == "phone" else each for each in attribute.values])


def keys_for(attribute: Attribute) -> list[Key]:
    kind = attribute.kind
    if kind in ("list", "vector", "longitude", "middle_name", "suffix") or attribute.options.get("offset"):
        return []
    value = standard_value(attribute)
    is_part = "full_name" in attribute.options
    length = max(attribute.typical.length / (attribute.typical.words if is_part else 1), 1)

    def key(label: str, sql: str, span: Span, *more: Operand) -> Key:
        return Key(
            value.derive(f"{label} key".replace(" ", "_"), sql, *more),
            f"{label} of {attribute.name}",
            attribute,
            span,
        )

    def start(size: int) -> Key:
        return key(f"first {size}", f"left({value.sql}, {size})", (0, min(size / length, 1)))

    def end(size: int) -> Key:
        return key(f"last {size}", f"right({value.sql}, {size})", (max(1 - size / length, 0), 1))

    def windows(label: str, scaled: str, lost: float, *more: Operand) -> list[Key]:
        """Two grids, half a cell apart: values that straddle an edge of one share a cell of the other."""
        shifted = (f"{label} b", f"floor({scaled} + 0.5)", (1 - lost, 1))
        return [key(f"{label} a", f"floor({scaled})", (0, lost), *more), key(*shifted, *more)]

    whole, half = Key(value, attribute.name, attribute), max(round(length / 2), 2)
    if kind == "time":
        day = day_number(value.normalised("date"))
        return windows("day", f"{day.sql} / 2", 0.2, day)
    if kind == "latitude" and len(attribute.values) == 2:
        _, east = coordinates_of(attribute)
        return [
            key(
                f"{name} cell {shift}",
                f"floor({value.sql} * {n} + {shift}) * 1000000 + floor({east.sql} * {n} + {shift})",
                span,
                east,
            )
            for name, n, lost in (("small", 300, 0.5), ("large", 20, 0.15))
            for shift, span in ((0, (0, lost)), (0.5, (1 - lost, 1)))
        ]
    if kind == "number":
        size = f"ln(abs({value.sql}) + 1)"
        return [
            whole,
            *windows("narrow band", f"{size} * 20", 0.45),
            *windows("wide band", f"{size} * 3", 0.08),
        ]
    if kind == "date" and attribute.is_event:
        day = day_number(value)
        return [
            whole,
            *windows("week", f"{day.sql} / 8", 0.4, day),
            *windows("month", f"{day.sql} / 40", 0.1, day),
        ]
    if kind == "date":
        return [
            whole,
            key("year", f"left({value.sql}, 4)", (0, 0.5)),
            key("day", f"right({value.sql}, 5)", (0.5, 1)),
        ]
    if kind == "phone":
        return [
            key("last 7 digits", f"right({value.sql}, 7)", (0.2, 1)),
            key("last 4 digits", f"right({value.sql}, 4)", (0.6, 1)),
        ]
    if kind == "email":
        return [key("user", f"split_part({value.sql}, '@', 1)", (0, 0.55)), start(6)]
    if kind in ("code", "postcode"):
        return [key("characters", squeezed(value.sql), _WHOLE), start(half), end(half)]
    if kind == "address":
        return [whole, start(4), start(8)]
    if kind in WORDY:
        sound = (
            f"left(left({value.sql}, 1) || regexp_replace(substr({value.sql}, 2), '[aeiouyhw ]', '', 'g'), 4)"
        )
        longer = [start(half)] if half > 5 else []
        return [
            whole,
            start(1),
            start(2),
            start(4),
            *longer,
            end(3),
            key("consonants", sound, (0, min(4.5 / length, 1))),
        ]
    return [whole]
