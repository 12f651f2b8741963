"""What people write where they have no value. Each pattern matches a whole text in lower case."""

import re

_WORDS = (
    "|null|none|nan|nil|n/?a|n[.]a|unknown|unk|not (known|available|applicable|given|provided|stated)"
    "|missing|undefined|unspecified|tbd|tbc|blank|empty|no (data|name|email|phone)|xxx+"
)
#: The start of an address that reaches nobody. Its domain is the records' own, and is no generic word.
MAILBOX = "(no-?(ne|mail|email|reply)|unknown|test|na)@"
#: The days that programs store for no date, with any time of day.
_DATES = "(1900-01-01|1899-12-3[01]|9999-12-31|0001-01-01|01/01/1900)[0-9tz :.+-]*"

WORD = re.compile(rf"[\W_]*({_WORDS})[\W_]*")
#: Codes, dates and names that could be real, and so count only where they are far too common.
DUMMY = re.compile(rf"[0 ./:-]+|[9 ./-]{{4,}}|-1|-9+|{_DATES}|1970-01-01[0-9tz :.+-]*")
DUMMY_NAME = re.compile(r"((john|jane) )?doe|doe, (john|jane)|baby( boy| girl)?|anonymous|test( test| user)?")

#: For SQL: those that can be told without counting. A short run of zeros or nines may be a real number.
SURE = (
    rf"[^\p{{L}}\p{{N}}]*({_WORDS})[^\p{{L}}\p{{N}}]*|{MAILBOX}.*|{_DATES}"
    "|00[0 ./:-]+|0[ /-][0 /-]+|9[9 /-][9 /-][9 /-][9 /-]+"
)


def is_generic(value: str) -> bool:
    """Whether a value says nothing about anybody."""
    return any(pattern.fullmatch(value.strip().lower()) for pattern in (WORD, DUMMY, DUMMY_NAME))
