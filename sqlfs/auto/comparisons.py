"""The comparison for each kind of attribute. Levels are generous: training finds what each is worth."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlfs import compare
from sqlfs.auto.attributes import Attribute
from sqlfs.compare.collections import overlap_levels, tokens_of
from sqlfs.compare.operand import LONGEST, Operand, assemble, at_least, at_most
from sqlfs.compare.quantities import day_number
from sqlfs.parts.comparison import Comparison, Level, TermFrequency
from sqlfs.sql.syntax import literal, quote

NUMERIC = ("year", "integer", "number", "latitude", "longitude")
_FINE = (0.92, 0.84, 0.76, 0.68, 0.61, 0.54, 0.47, 0.4, 0.33, 0.26, 0.19, 0.12)
_COARSE = (0.8, 0.6, 0.4, 0.2)
# Dates that span less than this are taken for events, which lag, not for birthdays, which get typos.
_EVENT_DAYS = 5 * 366


def value_of(attribute: Attribute) -> Operand:
    """The attribute in its standard form, with placeholders as missing."""
    raw = Operand(attribute.name, f"{attribute.name}__blocking" if attribute.is_theirs else attribute.name)
    if attribute.kind in ("list", "vector", "time"):
        return raw
    spelled = raw.normalised()
    value = (
        raw.normalised("number" if attribute.kind in NUMERIC else "date")
        if _is_parsed(attribute)
        else spelled
    )
    is_capped = attribute.kind not in (*NUMERIC, "text")
    sql = f"left({value.sql}, {LONGEST})" if is_capped else value.sql
    if attribute.placeholders:
        placeholders = ", ".join(map(literal, attribute.placeholders))
        sql = f"CASE WHEN {spelled.sql} NOT IN ({placeholders}) THEN {sql} END"
        return replace(value.derive("known", sql, spelled), is_capped=is_capped)
    return replace(value.derive("short", sql), is_capped=True) if is_capped else value


def _is_parsed(attribute: Attribute) -> bool:
    return attribute.kind in (*NUMERIC, "date")


def is_event(attribute: Attribute) -> bool:
    return max(column.days for column in attribute.columns) < _EVENT_DAYS


def comparison_for(attribute: Attribute, others: Mapping[str, Attribute], is_linkage: bool) -> Comparison:
    value, kind = value_of(attribute), attribute.kind
    other = others.get(attribute.partner or "")
    partner = None if other is None else value_of(other)
    match kind:
        case "email":
            return _email(value)
        case "phone":
            return compare.phone(value)
        case "postcode":
            return compare.postcode(value, term_frequency=True)
        case "time":
            return compare.time(quote(attribute.name), (2, 60, 3600, 86400, 7 * 86400))
        case "list":
            return compare.pairwise(quote(attribute.name), 1, measure="levenshtein")
        case "vector":
            return compare.cosine(quote(attribute.name), (0.98, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5))
        case "latitude" if partner:
            return place_comparison(value, partner)
        case "date":
            return _event(value, is_linkage) if is_event(attribute) else _birthday(value)
        case "number":
            return _amount(value, is_linkage)
        case "year" | "integer":
            return _whole_number(value, attribute)
        case "category":
            return assemble(None, [value.same(term_frequency=True), _begins(value)], value)
        case "code":
            return _code(value, attribute)
        case "name":
            return _word(value, partner)
        case "title" | "text":
            return text_comparison(value, is_long=kind == "text")
    return _phrase(value, partner)


def place_comparison(north: Operand, east: Operand) -> Comparison:
    # A point at 0, 0 lies in the sea, and stands for no point at all.
    known = north.derive(
        "placed", f"CASE WHEN {north.sql} <> 0 OR {east.sql} <> 0 THEN {north.sql} END", east
    )
    return compare.distance(
        known, east, (0.005, 0.03, 0.1, 0.3, 1, 5, 25), name=f"{north.title}_{east.title}"
    )


def joined_text(attributes: Sequence[Attribute]) -> Operand:
    first, *rest = values = [value_of(attribute) for attribute in attributes]
    title = " + ".join(value.title for value in values)
    whole = replace(first, title=title, is_capped=False)
    return whole.derive("all", f"concat_ws(' ', {', '.join(value.sql for value in values)})", *rest)


def text_comparison(value: Operand, is_long: bool) -> Comparison:
    tokens = tokens_of(value, None if is_long else 3)
    return assemble(None, [value.same(term_frequency=True), *overlap_levels(tokens, _FINE)], value, tokens)


def _typo(value: Operand) -> Level:
    """A near miss on a rare value also says more than one on a common value, though less surely."""
    return replace(value.within_edits(1), term_frequency=TermFrequency(value.name, 0.5))


def _begins(value: Operand) -> Level:
    return Level(
        f"starts_with({value.l}, {value.r}) OR starts_with({value.r}, {value.l})",
        label="one begins the other",
    )


def _swapped(value: Operand, partner: Operand | None) -> list[Level]:
    """The partner's comparison tests the other half of a swap, so neither half counts twice."""
    if partner is None:
        return []
    alike = at_least(value.measure("jaro_winkler_similarity", partner), 0.9)
    return [Level(alike, label=f"swapped with {partner.title}")]


def _email(value: Operand) -> Comparison:
    user = value.derive("user", f"split_part({value.sql}, '@', 1)")
    levels = [
        value.same(term_frequency=True),
        value.within_edits(1),
        value.alike(0.95),
        user.same("same user name"),
        value.alike(0.88),
        replace(user.alike(0.88), label="similar user name"),
    ]
    return assemble(None, levels, value, user)


def code_words(value: Operand) -> Comparison:
    """Model numbers and the like, which tell apart titles that are otherwise the same."""
    squeezed = f"regexp_replace({value.sql}, '[-/._]', '', 'g')"
    words = f"regexp_extract_all({squeezed}, '[a-z0-9]*([a-z][0-9]|[0-9][a-z]|[0-9]{{5}})[a-z0-9]*')"
    codes = value.derive("codes", f"list_filter({words}, lambda word: length(word) > 4)")
    joined = value.derive("squeezed", f"regexp_replace({value.sql}, '[^a-z0-9]', '', 'g')")

    def found(codes_of: str, within: str) -> str:
        return f"len(list_filter({codes_of}, lambda code: contains({within}, code)))"

    left, right = found(codes.l, joined.r), found(codes.r, joined.l)
    levels = [
        Level(f"{left} = len({codes.l}) AND {right} = len({codes.r})", label="the same codes"),
        Level(f"{left} = len({codes.l}) OR {right} = len({codes.r})", label="one has all the other's codes"),
        Level(f"{left} > 0 OR {right} > 0", label="a code in common"),
    ]
    missing = f"{value.absent} OR len({codes.l}) = 0 OR len({codes.r}) = 0"
    return assemble(f"{value.title} codes", levels, codes, joined, missing=missing)


def _word(value: Operand, partner: Operand | None) -> Comparison:
    levels = [
        value.same(term_frequency=True),
        _typo(value),
        value.alike(0.92),
        *_swapped(value, partner),
        _begins(value),
        value.alike(0.84),
        value.alike(0.72),
    ]
    return assemble(None, levels, value, *filter(None, [partner]))


def _phrase(value: Operand, partner: Operand | None) -> Comparison:
    words = tokens_of(value)
    levels = [
        value.same(term_frequency=True),
        value.within_edits(1),
        *_swapped(value, partner),
        value.within_edits(2),
        *overlap_levels(words, _COARSE[:1]),
        value.alike(0.92),
        *overlap_levels(words, _COARSE[1:3]),
        value.alike(0.82),
        *overlap_levels(words, _COARSE[3:]),
    ]
    return assemble(None, levels, value, words, *filter(None, [partner]))


def _code(value: Operand, attribute: Attribute) -> Comparison:
    bare = value.derive("bare", rf"regexp_replace({value.sql}, '[^\p{{L}}\p{{N}}]+', '', 'g')")
    inside = Level(
        f"contains({bare.l}, {bare.r}) OR contains({bare.r}, {bare.l})", label="one holds the other"
    )
    levels = [bare.same(term_frequency=True), bare.within_edits(1)]
    levels += [inside] if max(column.length_spread for column in attribute.columns) > 0.45 else []
    levels += [bare.within_edits(2)] if attribute.typical.length > 3 else []
    return assemble(None, levels, bare)


def _birthday(value: Operand) -> Comparison:
    comparison = compare.date(value, (366, 3653), term_frequency=True)
    *close, year, decade, rest = comparison.levels
    return replace(comparison, levels=[*close, value.within_edits(2), year, decade, rest])


def _event(value: Operand, is_linkage: bool) -> Comparison:
    day = day_number(value)
    steps = _steps(f"{day.r} - {day.l}", {n: f"{n} days" for n in (1, 2, 4, 7, 14, 31, 92)}, is_linkage)
    return assemble(None, [value.same(), *steps], value, day)


def _amount(value: Operand, is_linkage: bool) -> Comparison:
    change = f"({value.r} - {value.l}) / nullif(greatest(abs({value.l}), abs({value.r})), 0)"
    shares = {share: f"{100 * share:g}%" for share in (0.003, 0.01, 0.03, 0.1, 0.3)}
    return assemble(None, [value.same(term_frequency=True), *_steps(change, shares, is_linkage)], value)


def _steps(change: str, limits: Mapping[float, str], is_signed: bool) -> list[Level]:
    """Ever larger differences. Between two inputs the sign matters, since one may lag the other."""
    levels = []
    for limit, size in limits.items():
        near = at_most(f"abs({change})", float(limit))
        if is_signed:
            levels.append(Level(f"{change} > 0 AND {near}", label=f"right higher by up to {size}"))
        levels.append(Level(near, label=f"{'right lower by up to' if is_signed else 'within'} {size}"))
    return levels


def _whole_number(value: Operand, attribute: Attribute) -> Comparison:
    digits = value.derive("digits", f"CAST(TRY_CAST({value.sql} AS BIGINT) AS VARCHAR)")
    gap = f"abs({value.l} - {value.r})"
    levels = [value.same(term_frequency=True), Level(f"{gap} <= 1", label="within 1")]
    if attribute.kind == "year" and attribute.typical.low < 100:
        levels.insert(1, Level(f"{gap} IN (1900, 2000)", label="the same without its century"))
    if attribute.kind == "integer" and attribute.typical.high > 200:
        levels.append(Level(f"{gap} <= 0.02 * greatest(abs({value.l}), abs({value.r}))", label="within 2%"))
    if attribute.typical.length > 2:
        levels.append(replace(digits, is_capped=True).within_edits(1))
    return assemble(None, levels, value, digits)
