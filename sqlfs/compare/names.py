"""Comparisons of people's names, in one column or several."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from sqlfs.compare import words
from sqlfs.compare.cleaning import capped, extracted, joined, replaced, squeezed, standard
from sqlfs.compare.operand import Column, Operand, Thresholds, assemble, at_least, descending
from sqlfs.compare.strings import swapped, typo
from sqlfs.errors import ModelError
from sqlfs.parts.comparison import Comparison, Level
from sqlfs.parts.features import Count, Lookup, Synonyms

_JARO_WINKLER = "jaro_winkler_similarity"
_AFTER_NAME = words.alternatives([*words.GENERATIONS, *words.QUALIFICATIONS])
_TITLE_OR_SUFFIX = rf"\b{words.alternatives(words.TITLES)}[. ]+|[ ,]+{_AFTER_NAME}\b[.]?"
# A name is in common use if this many records have it. A typo is far rarer than the name that it spoils.
_COMMON, _RARER_IF_TYPO = 3, 30


def given_name(
    column: Column | None = None,
    *,
    full_name: Column | None = None,
    swapped_with: Column | None = None,
    transliterate: bool = True,
    name: str | None = None,
) -> Comparison:
    """The same, a nickname, a typo or an initial. Two names that are both in common use are no typo.

    The name comes from `column` or, where that is missing, from `full_name`. `swapped_with` is the
    surname's column.
    """
    value = given_part(column, full_name, transliterate)
    surnames = _other_part(swapped_with, full_name, "surname", transliterate)
    groups = value.then(Synonyms, "nicknames", value.name, words.nickname_groups())
    count = value.then(Count, "count", value.name)
    fewer, more = (f"{pick}({count.l}, {count.r})" for pick in ("least", "greatest"))
    both_common = (
        f"(({groups.l} IS NOT NULL AND {groups.r} IS NOT NULL) "
        f"OR ({fewer} >= {_COMMON} AND {_RARER_IF_TYPO} * {fewer} >= {more}))"
    )
    levels = [
        value.same(term_frequency=True),
        Level(f"list_has_any({groups.l}, {groups.r})", label="nickname", agrees=True),
        initial(value),
        *swapped(value, surnames),
        Level(f"{both_common} AND {value.alike(0.88).when}", label="two common names, alike", agrees=False),
        Level(both_common, label="two common names", agrees=False),
        typo(value),
        value.alike(0.9),
        value.begins(),
        value.alike(0.82),
        value.alike(0.72),
    ]
    others = [groups, count, *filter(None, [surnames])]
    return assemble(name, levels, value, *others, role="identifying")


def surname(
    column: Column | None = None,
    *,
    full_name: Column | None = None,
    swapped_with: Column | None = None,
    transliterate: bool = True,
    name: str | None = None,
) -> Comparison:
    """The same, a typo, or one within the other, as an initial or half of a double name is.

    The name comes from `column` or, where that is missing, from `full_name`. `swapped_with` is the given
    name's column.
    """
    value = surname_part(column, full_name, transliterate)
    given = _other_part(swapped_with, full_name, "given", transliterate)
    ends = f"ends_with({value.l}, {value.r}) OR ends_with({value.r}, {value.l})"
    levels = [
        value.same(term_frequency=True),
        typo(value),
        value.alike(0.92),
        *swapped(value, given),
        Level(f"{value.begins().when} OR {ends}", label="one within the other", agrees=True),
        value.alike(0.84),
        value.alike(0.72),
    ]
    return assemble(name, levels, value, *filter(None, [given]), role="family")


def middle_name(
    column: Column | None = None, *, full_name: Column | None = None, name: str | None = None
) -> Comparison:
    """The same name, the same initial alone, or a similar name."""
    value = _part("middle", "^[^ ]+ ([^ ]+) ", None, column, full_name, transliterate=False)
    letter = value.derive("initial", f"left({value.sql}, 1)")
    same_name = Level(f"{value.l} = {value.r} AND length({value.l}) > 1", label="same", agrees=True)
    levels = [
        same_name,
        replace(initial(value), term_frequency=letter.same(term_frequency=True).term_frequency),
    ]
    return assemble(name, [*levels, value.alike(0.88)], value, letter, role="trait")


def name_suffix(*columns: Column, name: str | None = None) -> Comparison:
    """Jr, Sr, II and so on, at the end of any of these columns. It is missing unless both records have one."""
    text = joined(columns, ", ")
    found = extracted(text.sql, rf"\b({words.alternatives(words.GENERATIONS)})[.]?(?:,|$)")
    spelled = text.derive("spelled_suffix", found)
    value = spelled.derive(
        "suffix",
        f"CASE WHEN left({spelled.sql}, 1) = 'j' OR {spelled.sql} IN ('ii', '2nd') THEN 'jr' "
        f"WHEN left({spelled.sql}, 1) = 's' THEN 'sr' WHEN {spelled.sql} = '3rd' THEN 'iii' "
        f"WHEN {spelled.sql} = '4th' THEN 'iv' ELSE {spelled.sql} END",
    )
    return assemble(name or f"{text.title} suffix", [value.same()], value, role="identifying")


def given_part(column: Column | None, full_name: Column | None, transliterate: bool) -> Operand:
    return _part("given", "^([^ ]+)", "^([^ ]+)", column, full_name, transliterate)


def surname_part(column: Column | None, full_name: Column | None, transliterate: bool) -> Operand:
    return _part("surname", " ([^ ]+)$", "([^ ]+)$", column, full_name, transliterate)


def _other_part(
    column: Column | None, full_name: Column | None, part: str, transliterate: bool
) -> Operand | None:
    if column is None and full_name is None:
        return None
    return (given_part if part == "given" else surname_part)(column, full_name, transliterate)


def _part(
    part: str,
    of_whole: str,
    of_own: str | None,
    column: Column | None,
    full_name: Column | None,
    transliterate: bool,
) -> Operand:
    """One part of a name, as letters alone. `of_whole` is the pattern that finds it in a full name.

    Beside a full name, which gives one word, `of_own` takes the same word from the part's own column.
    """
    if column is None and full_name is None:
        raise ModelError("Give the column of this part of the name, or a full_name to take it from.")
    if full_name is None:
        assert column is not None
        own = standard(column, transliterate)
        # Most names are one plain word, which spares the patterns.
        bare = squeezed(replaced(own.sql, _TITLE_OR_SUFFIX))
        return capped(
            own, part, f"CASE WHEN regexp_full_match({own.sql}, '[a-z]+') THEN {own.sql} ELSE {bare} END"
        )
    whole = _in_order(standard(full_name, transliterate))
    found = extracted(whole.sql, of_whole)
    if column is None:
        return capped(replace(whole, title=f"{whole.title} {part}"), "part", squeezed(found))
    own = _in_order(standard(column, transliterate))
    word = extracted(own.sql, of_own) if of_own else own.sql
    return capped(own, part, squeezed(f"coalesce({word}, {found})"), whole)


def _in_order(value: Operand) -> Operand:
    """A name without titles, and with the surname last even if it was written `Last, First`."""
    bare = value.derive("untitled", replaced(value.sql, _TITLE_OR_SUFFIX))
    turned = f"split_part({bare.sql}, ',', 2) || ' ' || split_part({bare.sql}, ',', 1)"
    return bare.derive("in_order", f"trim({replaced(turned, '[ .]+', ' ')})")


def name(
    column: str,
    thresholds: Thresholds = (0.92, 0.88, 0.7),
    *,
    nicknames: Any = None,
    term_frequency: bool = True,
    name: str | None = None,
) -> Comparison:
    """One part of a person's name: the same, a nickname, an initial, or at each Jaro-Winkler similarity.

    `nicknames` maps a name to its other forms, or is a table or list whose rows each hold forms of one name.
    """
    value = Operand.of(column).normalised()
    levels, operands = [value.same(term_frequency=term_frequency)], [value]
    if nicknames is not None:
        groups = value.then(Lookup, "nicknames", value.name, _nickname_table(nicknames))
        levels.append(Level(f"list_has_any({groups.l}, {groups.r})", label="nickname", agrees=True))
        operands.append(groups)
    levels += [initial(value), *map(value.alike, descending(thresholds))]
    return assemble(name, levels, *operands)


def initial(value: Operand) -> Level:
    lone = [f"regexp_extract({side}, '^([^ .])[.]?$', 1)" for side in (value.l, value.r)]
    return Level(
        f"{lone[0]} = left({value.r}, 1) OR left({value.l}, 1) = {lone[1]}", label="initial", agrees=True
    )


def _nickname_table(nicknames: Any) -> list[tuple[str, str]]:
    """Each form beside the first name of its row, which stands for the group."""
    if isinstance(nicknames, Mapping):
        rows = [(key, *([forms] if isinstance(forms, str) else forms)) for key, forms in nicknames.items()]
    elif hasattr(nicknames, "fetchall"):
        rows = nicknames.fetchall()
    elif hasattr(nicknames, "columns"):  # pandas, Polars and Arrow all give their columns by name.
        names = getattr(nicknames, "column_names", nicknames.columns)
        columns = [getattr(nicknames[each], "to_pylist", nicknames[each].__iter__)() for each in names]
        rows = list(zip(*columns, strict=True))
    elif isinstance(nicknames, Collection) and not any(isinstance(row, str) for row in nicknames):
        rows = list(nicknames)
    else:
        raise ModelError(
            "nicknames must be a mapping, a list of rows or a table, such as con.table('names')."
        )
    groups = [[form for form in row if isinstance(form, str) and form.strip()] for row in rows]
    return [(form, group[0].strip().lower()) for group in groups for form in group]


def full_name(
    first: str,
    last: str,
    thresholds: Thresholds = (0.92, 0.88),
    *,
    term_frequency: bool = True,
    name: str | None = None,
) -> Comparison:
    """First and last name as one comparison, so that swapped names are recognised."""
    given, family = Operand.of(first).normalised(), Operand.of(last).normalised()
    whole = given.derive(f"with_{family.title}", f"{given.sql} || ' ' || {family.sql}", family)
    limits = descending(thresholds)

    def both(threshold: float, partners: tuple[Operand, Operand], label: str) -> Level:
        measures = given.measure(_JARO_WINKLER, partners[0]), family.measure(_JARO_WINKLER, partners[1])
        return Level(
            " AND ".join(at_least(measure, threshold) for measure in measures), label=label, agrees=True
        )

    levels = [
        whole.same("both the same", term_frequency),
        Level(f"{given.l} = {family.r} AND {family.l} = {given.r}", label="swapped", agrees=True),
        *(both(limit, (given, family), f"both Jaro-Winkler {limit:g} or more") for limit in limits),
        *(both(limit, (family, given), "swapped and alike") for limit in limits[-1:]),
        replace(family.same("same last name", term_frequency), agrees=False),
        replace(given.same("same first name", term_frequency), agrees=False),
    ]
    missing = f"({given.absent}) AND ({family.absent})"
    return assemble(
        name or f"{given.title}_{family.title}", levels, whole, missing=missing, role="identifying"
    )
