"""Find, replace and merge the entries of a list of attributes, keeping its order."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlfs.auto.attributes import Attribute

# A merged attribute is named after its parts, or after the first and last if there are more than this.
_MOST_NAMED = 4


def first_of_kind(attributes: Sequence[Attribute], kind: str) -> Attribute | None:
    return next((each for each in attributes if each.kind == kind), None)


def first_meaning(attributes: Sequence[Attribute], meaning: str) -> Attribute | None:
    return next((each for each in attributes if each.meaning == meaning), None)


def replacing(
    attributes: Sequence[Attribute], old: Collection[Attribute], *new: Attribute
) -> list[Attribute]:
    """The `new` attributes where the first of the `old` stood."""
    start = next(index for index, each in enumerate(attributes) if each in old)
    return [*attributes[:start], *new, *(each for each in attributes[start:] if each not in old)]


def merging(attributes: Sequence[Attribute], parts: Sequence[Attribute], **changes: Any) -> list[Attribute]:
    """One attribute with the values of all the `parts`, in their place."""
    first, *rest = parts
    names = [each.name for each in parts]
    name = " + ".join(names) if len(names) <= _MOST_NAMED else f"{names[0]} to {names[-1]}"
    values = tuple(value for each in parts for value in each.values)
    return replacing(attributes, parts, first.joining(*rest, name=name, values=values, **changes))
