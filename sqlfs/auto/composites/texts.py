"""Short texts whose words stray from one column into another."""

from itertools import product

from sqlfs.auto.attributes import Attribute
from sqlfs.auto.composites.editing import merging
from sqlfs.auto.profile import Profile

# Texts are mingled if one stands inside a title in this share of the records.
_OFTEN_INSIDE = 0.15
# Columns whose vocabularies have this cosine are taken to be swapped at times.
_SHARED_VOCABULARY = 0.05


def join_mingled_texts(attributes: list[Attribute], profile: Profile) -> list[Attribute]:
    """All the short texts are one, if one of them often turns up inside a title: then any of them may."""
    texts = [
        each for each in attributes if each.kind in ("title", "phrase", "company") and each.role != "address"
    ]
    most_inputs = max((len(each.inputs) for each in texts), default=0)
    texts = [each for each in texts if len(each.inputs) == most_inputs]
    parts = [index for each in texts for index in each.indexes]
    titles = [index for each in texts if each.kind == "title" for index in each.indexes]
    if any(profile.contained.get(pair, 0) > _OFTEN_INSIDE for pair in product(parts, titles)):
        return merging(attributes, texts, kind="title", role="identifying")
    return attributes


def mark_swaps(attributes: list[Attribute], profile: Profile) -> list[Attribute]:
    """Pair off the short texts that share enough words, most alike first, as sometimes swapped."""
    short = [
        each
        for each in attributes
        if each.kind in ("name", "phrase", "given_name", "surname") and not each.options
    ]
    overlaps = {
        (a, b): profile.overlap.get((a.indexes[0], b.indexes[0]), 0)
        for a, b in product(short, short)
        if a.indexes[0] < b.indexes[0]
    }
    changed: dict[Attribute, Attribute] = {}
    for (a, b), overlap in sorted(overlaps.items(), key=lambda item: -item[1]):
        if overlap > _SHARED_VOCABULARY and a not in changed and b not in changed:
            changed |= {a: a.with_options(swapped_with=b.value), b: b.with_options(swapped_with=a.value)}
    return [changed.get(each, each) for each in attributes]
