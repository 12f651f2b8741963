"""An address is compared as one line, whether the inputs hold it in one column or several."""

from dataclasses import replace

from sqlfs.auto.attributes import Attribute
from sqlfs.auto.composites.editing import replacing
from sqlfs.auto.kinds import WORDY
from sqlfs.auto.profile import Profile
from sqlfs.compare.addresses import POSTCODE_IN_LINE
from sqlfs.compare.cleaning import extracted

# A column is a part of another input's line if that has this share of its words somewhere.
_COVERED = 0.5


def join_address_parts(attributes: list[Attribute], profile: Profile) -> list[Attribute]:
    """A flat's number joins its street. So do the parts that another input writes in the same line."""
    lines = [each for each in attributes if each.kind == "address"]
    if not lines:
        return attributes
    line = max(lines, key=lambda each: len(each.inputs))
    apart = [
        each
        for each in attributes
        if each is not line and each.role in ("address", None) and _is_within_line(each, line, profile)
    ]
    units = [each for each in attributes if each.kind == "unit"]
    houses = [each for each in apart if each.meaning == "house number" or each.kind == "integer"]
    words = [each for each in apart if each.kind in (*WORDY, "category")]
    for code in apart:
        if code.kind in ("postcode", "code") and code not in houses:
            attributes = replacing(attributes, [code], _postcode_or_from(line, code))
    parts = [*houses, line, *map(_marked_as_unit, units), *words]
    if len(parts) == 1:
        return attributes
    whole = line.joining(
        *(each for each in parts if each is not line),
        name=" + ".join(each.name for each in parts),
        values=tuple(each.value for each in parts),
    )
    return replacing(attributes, [*parts, *units], whole)


def _is_within_line(part: Attribute, line: Attribute, profile: Profile) -> bool:
    """Whether other inputs' lines hold the part, and those of its own inputs do not."""
    holders = {
        column.source
        for index, column in zip(line.indexes, line.columns, strict=True)
        if any(profile.covered.get((own, index), 0) > _COVERED for own in part.indexes)
    }
    return bool(holders) and holders.isdisjoint(part.inputs)


def _postcode_or_from(line: Attribute, code: Attribute) -> Attribute:
    """The postcode from its own column or, in the inputs that lack one, from the line."""
    own, whole = code.value.normalised(), line.value.normalised()
    either = own.derive("or_in_line", f"coalesce({own.sql}, {extracted(whole.sql, POSTCODE_IN_LINE)})", whole)
    for source in line.inputs - code.inputs:
        code = code.also_in(source, code.indexes[0], code.typical.filled)
    return replace(code, kind="postcode", role="address", values=(either,))


def _marked_as_unit(unit: Attribute) -> Attribute:
    """A bare `4b` becomes `#4b`, so that it is not read as a house number."""
    value = unit.value.normalised()
    marked = f"CASE WHEN regexp_matches({value.sql}, '^(#|[a-z]{{2}})') THEN '' ELSE '#' END || {value.sql}"
    return replace(unit, values=(value.derive("marked", marked),))
