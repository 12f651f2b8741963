"""Find what a column's authors wrote where they had no value."""

import re
from collections.abc import Sequence

from sqlfs.placeholders import DUMMY, DUMMY_NAME, MAILBOX, WORD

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
        if WORD.fullmatch(value) or re.match(MAILBOX, value):
            # A lone "Na" is a name.
            return copies > 1 or len(value) != 2
        if DUMMY_NAME.fullmatch(value):
            return copies >= _DUMMY_COPIES
        return bool(DUMMY.fullmatch(value)) and is_varied and copies > _DUMMY_COPIES * usual

    return tuple(value for value, copies in commonest[:_COMMON_ENOUGH] if is_placeholder(value, copies))


def generic_part(placeholder: str) -> str:
    """What a model may hold of a placeholder: of an address, only the part up to its @."""
    mailbox = re.match(MAILBOX, placeholder)
    return mailbox[0] if mailbox else placeholder
