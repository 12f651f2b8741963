"""Decide what a column holds, from its name where its values allow that, and otherwise from its values."""

from sqlfs.auto.headers import names_a_measure
from sqlfs.auto.profile import Column

#: Every kind, as a summary describes it.
KINDS = {
    "given_name": "a given name",
    "middle_name": "a middle name",
    "surname": "a surname",
    "full_name": "a person's name",
    "suffix": "a name's suffix",
    "name": "a name or other single word",
    "phrase": "a few words",
    "company": "a company's name",
    "address": "an address",
    "unit": "a flat's number",
    "title": "a title or product name",
    "text": "free text",
    "category": "a category",
    "code": "a code",
    "email": "an e-mail address",
    "phone": "a phone number",
    "postcode": "a postcode",
    "date": "a date",
    "time": "a timestamp",
    "year": "a year",
    "integer": "a whole number",
    "number": "an amount",
    "latitude": "coordinates",
    "longitude": "coordinates",
    "list": "a list",
    "vector": "a vector",
}
NAME_PARTS = ("given_name", "middle_name", "surname")
#: Kinds whose values are words, from the narrowest to the broadest.
WORDY = (*NAME_PARTS, "name", "phrase", "full_name", "address", "company", "title", "text")
#: Kinds whose candidates are each record's nearest texts.
TOKENISED = ("company", "title", "text")
NUMERIC = ("year", "integer", "number", "latitude", "longitude")

_MOSTLY = 0.75
# The list of given names is English, and people come from everywhere.
_OFTEN_GIVEN_NAMES = 0.4
_NAMED_KINDS = {
    "given name": "given_name",
    "middle name": "middle_name",
    "surname": "surname",
    "suffix": "suffix",
}


def kind_of(column: Column) -> str:
    if column.family == "list":
        return "vector" if column.shapes["number"] > _MOSTLY and column.shapes["integer"] < 0.5 else "list"
    return _by_name(column) or _by_shape(column) or _kind_of_words(column)


def _by_name(column: Column) -> str | None:
    shapes, meaning = column.shapes, column.meaning
    has_digits, is_number = shapes["digit"] > _MOSTLY, shapes["number"] > _MOSTLY
    if meaning in _NAMED_KINDS and shapes["digit"] < 0.5:
        return _NAMED_KINDS[meaning]
    if meaning == "birth date" and (column.date_format or shapes["date"] > 0.3):
        return "date"
    if meaning == "postcode" and has_digits:
        return "postcode"
    if meaning == "phone" and has_digits and 7 <= column.length <= 22:
        return "phone"
    if (
        meaning in ("identifier", "house number")
        and has_digits
        and shapes["date"] < _MOSTLY
        and column.words < 4
    ):
        return "code"
    if meaning in ("latitude", "longitude") and is_number and max(-column.low, column.high) <= 180:
        return meaning
    if meaning == "unit" and column.length < 12 or meaning == "address" and shapes["unit"] > 0.5:
        return "unit"
    if (
        meaning == "address"
        and not is_number
        and shapes["email"] < 0.5
        and (column.words > 1.3 or column.length > 9)
    ):
        return "address"
    return None


def _by_shape(column: Column) -> str | None:
    shapes = column.shapes
    is_plausible_date = (
        shapes["integer"] < _MOSTLY or 15e6 < column.low <= column.high < 1e8 and shapes["date"] > 0.85
    )
    if shapes["date"] > _MOSTLY and is_plausible_date:
        is_instant = shapes["clock"] > _MOSTLY and column.days < 3650 and column.collision < 1e-4
        return "time" if is_instant else "date"
    if shapes["short_date"] > _MOSTLY:
        return "date"
    if shapes["email"] > _MOSTLY:
        return "email"
    if shapes["postcode"] > 0.5:
        return "postcode"
    if shapes["phone"] > _MOSTLY and shapes["social_security"] < 0.5 and 7 <= column.length <= 22:
        return "phone"
    if shapes["number"] > _MOSTLY:
        return _kind_of_number(column)
    if shapes["year"] > _MOSTLY:
        return "year"
    if shapes["number"] + shapes["measure"] > _MOSTLY:
        return "number"
    if column.distinct <= 12 and column.values >= 5 * column.distinct:
        return "category"
    if shapes["separated"] > 0.5 and column.length < 200:
        return "list"
    if shapes["unit"] > _MOSTLY:
        return "unit"
    if shapes["digit"] > 0.6 and column.words < 2.2 and shapes["street"] < 0.5 and shapes["wordy"] < 0.5:
        return "code"
    return None


def _kind_of_words(column: Column) -> str:
    shapes, meaning = column.shapes, column.meaning
    if column.length > 120:
        return "text"
    if shapes["street"] > 0.5 and meaning in (None, "address"):
        return "address"
    if shapes["company"] > 0.2 or meaning == "company":
        return "company"
    is_short = column.words < 3.5 and shapes["digit"] < 0.2
    if is_short and column.words >= 1.7 and (meaning == "full name" or column.named > _OFTEN_GIVEN_NAMES):
        return "full_name" if meaning in (None, "name", "full name") else "phrase"
    if column.words < 1.5 and meaning in (None, "name") and column.named > _OFTEN_GIVEN_NAMES:
        return "given_name"
    if column.words >= 3.5 or meaning == "name" and column.words >= 1.5 and column.variety > 0.5:
        return "title"
    return "phrase" if column.words >= 1.5 else "name"


def _kind_of_number(column: Column) -> str:
    shapes = column.shapes
    # Measures seldom have this many decimals, and a place within a hundred metres needs three.
    if (
        shapes["fine_decimal"] > 0.6
        and max(-column.low, column.high) <= 180
        and not names_a_measure(column.name)
    ):
        return "longitude" if max(-column.low, column.high) > 90 else "latitude"
    if shapes["integer"] < 0.9 * shapes["number"]:
        return "number"
    if shapes["year"] > 0.9 * shapes["number"] and column.length > 2.5:
        return "year"
    return "code" if column.length >= 3.9 and column.length_spread < 0.45 else "integer"
