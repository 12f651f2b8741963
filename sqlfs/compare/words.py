"""Word lists. Constructors write them into a model's features, so a saved model never changes with them."""

# ruff: noqa: SIM905

import re
from collections.abc import Iterable
from functools import cache

#: Forms of address, which stand before a name.
TITLES = "mr mrs ms miss mx dr prof professor rev sir dame lord lady herr frau mme mlle sra srta".split()
#: Suffixes that tell a father from his son, each with its standard form.
GENERATIONS = {
    "jr": "jr", "jnr": "jr", "junior": "jr", "ii": "jr", "2nd": "jr", "sr": "sr", "snr": "sr", "senior": "sr",
    "iii": "iii", "3rd": "iii", "iv": "iv", "4th": "iv",
}  # fmt: skip
#: Other words that follow a name.
QUALIFICATIONS = "phd md dds esq cpa rn".split()

#: Words that announce the number of a flat or an office.
UNIT_WORDS = "flat apt apartment unit suite ste room rm wohnung whg app appt apto".split()
STREET_ABBREVIATIONS = {
    "street": "st", "saint": "st", "road": "rd", "avenue": "ave", "av": "ave", "avenida": "ave",
    "lane": "ln", "drive": "dr", "court": "ct", "place": "pl", "boulevard": "blvd", "bd": "blvd",
    "terrace": "ter", "crescent": "cres", "close": "cl", "circle": "cir", "square": "sq", "highway": "hwy",
    "parkway": "pkwy", "gardens": "gdns", "mount": "mt", "north": "n", "south": "s", "east": "e", "west": "w",
    "northeast": "ne", "northwest": "nw", "southeast": "se", "southwest": "sw",
}  # fmt: skip

#: Units and ordinal endings, which may be written with or without a space after their number.
UNITS = "g kg mg lb lbs oz l ml cl mm cm m in gb tb mb w kw v mah hz mhz ghz mp rpm pk st nd rd th".split()
#: Roman numerals from 1 to 39, each with its number. Larger ones are mostly words, such as "mix" and "di".
ROMAN_NUMERALS = {
    "x" * tens + numeral: str(10 * tens + ones)
    for tens in range(4)
    for ones, numeral in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"])
    if tens or ones
}
#: Words after which a lone I, V or X is a numeral.
BEFORE_NUMERALS = "part vol volume book phase type mark mk class series episode war".split()

#: An abbreviation that only cuts a word short needs no entry, unless it is a legal form.
COMPANY_ABBREVIATIONS = {
    "limited": "ltd", "incorporated": "inc", "corporation": "corp", "company": "co",
    "international": "intl", "national": "natl", "manufacturing": "mfg", "management": "mgmt",
    "services": "svcs", "service": "svc", "brothers": "bros", "group": "grp", "holdings": "hldgs",
    "department": "dept", "association": "assn", "center": "ctr", "centre": "ctr", "saint": "st",
}  # fmt: skip
#: Legal forms that stand before the name.
LEADING_FORMS = "ooo oao zao pao ao tov pt uab sia oy ab sarl sas".split()
#: Legal forms of Japanese, Chinese and Korean, which are written with no space beside them.
UNSPACED_FORMS = (
    "株式会社", "有限会社", "合同会社", "合資会社", "合名会社", "㈱", "㈲", "[(（][株有同주][)）]",
    "股份有限公司", "有限责任公司", "有限責任公司", "有限公司", "주식회사", "유한회사", "㈜",
)  # fmt: skip
# Common given names of other languages than English. They only help to recognise a column of names.
_OTHER_GIVEN_NAMES = """
    ahmed ali amina amir fatima hassan hussein ibrahim khalid mohamed mohammed muhammad omar yusuf ayse
    mehmet mustafa amit anil anjali arjun deepak pooja priya rahul raj sanjay sunil vijay chen hui jing jun
    ling mei ming wei yan akira hiroshi yuki alejandro ana carlos carmen diego francisco javier jorge jose
    juan luis manuel miguel pablo pedro rosa sofia joao paulo andreas dieter hans jurgen karin klaus lukas
    monika petra sabine stefan uwe wolfgang anja jan lars nils pieter sven alain francois jacques michel
    nathalie philippe pierre sophie giovanni giulia giuseppe luca marco paolo agnieszka andrzej katarzyna
    piotr tomasz dmitry elena igor irina ivan natalia olga sergei vladimir
"""
# Legal forms that the library lacks.
_OTHER_FORMS = (
    "aktiengesellschaft",
    "kabushiki kaisha",
    "societe anonyme",
    "sociedad anonima",
    "pty",
    "pvt",
)
# The library lists these, but at the end of a name they are more often a place or a word.
_NOT_FORMS = ("uk", "nl", "ent", "at", "ok", "etat", "unlimited")


def alternatives(words: Iterable[str]) -> str:
    """A pattern for any of some words. The longest come first, as engines differ in which they prefer."""
    return f"(?:{'|'.join(sorted(set(words), key=lambda word: (-len(word), word)))})"


@cache
def legal_forms() -> list[str]:
    """Legal forms that follow a name, in lower case and without punctuation."""
    from cleanco.termdata import terms_by_country, terms_by_type

    listed = {term for terms in (*terms_by_type.values(), *terms_by_country.values()) for term in terms}
    plain = (re.sub(r"\W+", " ", re.sub(r"[./]|\band\b", "", term)).strip() for term in listed)
    forms = {form for form in plain if form.isascii() and form not in (*_NOT_FORMS, *COMPANY_ABBREVIATIONS)}
    return sorted({*forms, *_OTHER_FORMS})


@cache
def nickname_groups() -> str:
    """English given names, each followed by its nicknames, with a comma after each group."""
    from nicknames import NickNamer

    groups = ([name, *sorted(forms)] for name, forms in sorted(NickNamer().nickname_lookup.items()))
    return ", ".join(" ".join(filter(str.isalpha, group)) for group in groups if group[0].isalpha())


@cache
def given_names() -> frozenset[str]:
    """Given names of three letters or more, by which a column of names is recognised."""
    return frozenset(re.findall(r"\w{3,}", nickname_groups() + _OTHER_GIVEN_NAMES))


@cache
def latin_spellings() -> dict[str, str]:
    """The Latin spelling of each small Greek and Cyrillic letter that standard text can hold."""
    from anyascii import anyascii

    letters = "αβγδεζηθικλμνξοπρστυφχψω" + "абвгдежзиклмнопрстуфхцчшщъыьэюяђєѕіјљњћџґ"
    return {letter: re.sub("[^a-z]", "", anyascii(letter)) for letter in letters}
