"""Find what a column's authors wrote where they had no value."""

import re
from collections.abc import Sequence

_PLACEHOLDER = re.compile(
    r"[\W_]*(|null|none|nan|nil|n/?a|n\.a|unknown|unk|not (known|available|applicable|given|provided|stated)"
    r"|missing|undefined|unspecified|tbd|tbc|blank|empty|no (data|name|email|phone)|x{3,})[\W_]*"
    r"|(no-?(ne|mail|email|reply)|unknown|test|na)@.*"
)
# Dummy codes and dates. They could be real, so they count only when they are far too common.
_DUMMY = re.compile(
    r"[0 ./:-]+|[9 ./-]{4,}|-1|-9+|(1900-01-01|1899-12-3[01]|1970-01-01|9999-12-31|01/01/1900).*"
)
# What is written for someone whose name is not known. A few people are really called so.
_DUMMY_NAME = re.compile(
    r"((john|jane) )?doe|doe, (john|jane)|baby( boy| girl)?|anonymous|test( test| user)?"
)
# A dummy name has this many copies, and a dummy code this many times those of a common real value.
_DUMMY_COPIES = 5
# Placeholders are among this many of the commonest values. With fewer, any value is rightly common.
_COMMON_ENOUGH = 25
# A column has at most this many dummies, so the next commonest value is real.
_MOST_DUMMIES = 3


def placeholders_among(commonest: Sequence[tuple[str, int]]) -> tuple[str, ...]:
    """`commonest` holds values with their numbers of copies, the commonest first."""
    _, usual = commonest[min(_MOST_DUMMIES, len(commonest) - 1)]
    is_varied = len(commonest) >= _COMMON_ENOUGH

    def is_placeholder(value: str, copies: int) -> bool:
        if _PLACEHOLDER.fullmatch(value):
            # A lone "Na" is a name.
            return copies > 1 or len(value) != 2
        if _DUMMY_NAME.fullmatch(value):
            return copies >= _DUMMY_COPIES
        return bool(_DUMMY.fullmatch(value)) and is_varied and copies > _DUMMY_COPIES * usual

    return tuple(value for value, copies in commonest[:_COMMON_ENOUGH] if is_placeholder(value, copies))
