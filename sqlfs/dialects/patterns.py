"""Read a DuckDB (RE2) regular expression, and write it for another flavour with the same meaning."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, product

from sqlfs.dialects.characters import Ranges, category, check_category, complement, merged
from sqlfs.dialects.values import Refusal


@dataclass(frozen=True)
class Characters:
    ranges: Ranges = ()
    categories: tuple[str, ...] = ()
    negated: bool = False

    def listed(self) -> Ranges:
        """The ranges between the brackets, with the categories spelled out."""
        return merged([*self.ranges, *(run for name in self.categories for run in category(name))])

    def members(self) -> Ranges:
        return complement(self.listed()) if self.negated else self.listed()


@dataclass(frozen=True)
class Group:
    branches: tuple[tuple["Piece", ...], ...]
    number: int | None = None


@dataclass(frozen=True)
class Piece:
    """Characters, a group or an anchor, and how often it repeats."""

    atom: Characters | Group | str
    repeat: str = ""

    @property
    def is_optional(self) -> bool:
        return self.repeat.startswith(("*", "?", "{0"))


Branch = tuple[Piece, ...]

_DIGIT = ((48, 57),)
_WORD = (*_DIGIT, (65, 90), (95, 95), (97, 122))
_PERL = {"d": _DIGIT, "s": ((9, 10), (12, 13), (32, 32)), "w": _WORD}
_NAMED = {
    "alpha": ((65, 90), (97, 122)), "digit": _DIGIT, "alnum": (*_DIGIT, (65, 90), (97, 122)),
    "upper": ((65, 90),), "lower": ((97, 122),), "space": ((9, 13), (32, 32)), "word": _WORD,
    "punct": ((33, 47), (58, 64), (91, 96), (123, 126)), "blank": ((9, 9), (32, 32)), "ascii": ((1, 127),),
}  # fmt: skip
_CONTROLS = {"t": 9, "n": 10, "v": 11, "f": 12, "r": 13}
_ANCHORS = {"^": "^", "\\A": "^", "$": "$", "\\z": "$", "\\b": "\\b"}

_ESCAPE = r"\\[pP](?:\{\w+\}|\w)|\\x(?:\{[0-9a-fA-F]+\}|[0-9a-fA-F]{2})|\\."
_TOKEN = re.compile(rf"{_ESCAPE}|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\((?:\?P?<\w+>|\?.)?|.", re.DOTALL)
_MEMBER = re.compile(rf"\[:(\w+):\]|({_ESCAPE}|.)(?:-({_ESCAPE}|.))?", re.DOTALL)
_REPEAT = re.compile(r"(?:[*+?]|\{\d+(?:,\d*)?\})\??")


@lru_cache(maxsize=256)
def read(pattern: str) -> Group:
    """The whole pattern, as group 0."""
    open_groups: list[tuple[int | None, list[list[Piece]]]] = [(0, [[]])]
    position = captures = 0
    while found := _TOKEN.match(pattern, position):
        token, position = found[0], found.end()
        atom: Characters | Group | str
        if token == "|":
            open_groups[-1][1].append([])
            continue
        if token.startswith("("):
            if token not in ("(", "(?:") and not token.endswith(">"):
                raise Refusal("Leave flags out of the pattern; for case, apply lower() to the text.")
            captures += token != "(?:"
            open_groups.append((None if token == "(?:" else captures, [[]]))
            continue
        if token == ")" and len(open_groups) > 1:
            number, branches = open_groups.pop()
            atom = Group(tuple(map(tuple, branches)), number)
        elif token in "[)*+?":
            raise Refusal("The pattern is not a valid regular expression.")
        else:
            atom = _ANCHORS.get(token) or _characters(token)
        repeat = _REPEAT.match(pattern, position)
        position = repeat.end() if repeat else position
        open_groups[-1][1][-1].append(Piece(atom, repeat[0] if repeat else ""))
    if len(open_groups) > 1:
        raise Refusal("The pattern is not a valid regular expression.")
    return Group(tuple(map(tuple, open_groups[0][1])), 0)


def _characters(token: str) -> Characters:
    if token == ".":
        return Characters(((10, 10),), negated=True)
    if not token.startswith("["):
        return _member(token)
    ranges: list[tuple[int, int]] = []
    categories: list[str] = []
    for name, first, last in _MEMBER.findall(token[1:-1].removeprefix("^")):
        if name and name not in _NAMED:
            raise Refusal(f"Write [:{name}:] as a range.")
        members = [Characters(_NAMED[name])] if name else [_member(end) for end in (first, last) if end]
        if last and all(_is_single(member) for member in members):
            members = [Characters(((members[0].ranges[0][0], members[1].ranges[0][0]),))]
        elif last:
            members.append(_member("-"))
        for member in members:
            ranges += member.members() if member.negated else member.ranges
            categories += () if member.negated else member.categories
    return Characters(merged(ranges), tuple(categories), token.startswith("[^"))


def _member(token: str) -> Characters:
    letter = token[1:2]
    if letter.lower() == "p":
        check_category(name := token[2:].strip("{}"))
        return Characters((), (name,), letter == "P")
    if letter.lower() in _PERL:
        return Characters(_PERL[letter.lower()], negated=letter.isupper())
    if letter.isalnum() and letter not in _CONTROLS and len(token) == 2:
        raise Refusal(f"Write the pattern without {token}.")
    point = int(token[2:].strip("{}"), 16) if letter == "x" else _CONTROLS.get(letter, ord(token[-1]))
    return Characters(((point, point),))


def _is_single(found: Characters) -> bool:
    only = found.ranges[0] if len(found.ranges) == 1 else (0, 1)
    return only[0] == only[1] and not found.categories and not found.negated


def groups(group: Group) -> Iterator[Group]:
    """A group and those within it, in the order of their opening brackets."""
    yield group
    for branch in group.branches:
        for piece in branch:
            if isinstance(piece.atom, Group):
                yield from groups(piece.atom)


def whole(group: Group) -> Group:
    """The pattern that must match all of the text."""
    inner = group.branches[0] if len(group.branches) == 1 else (Piece(replace(group, number=None)),)
    return Group(((Piece("^"), *inner, Piece("$")),), 0)


def is_anchored(group: Group) -> bool:
    return all(branch and branch[0] == Piece("^") for branch in group.branches)


def matches_nothing(group: Group) -> bool:
    """Whether a match can be empty. Engines disagree on where the next one then starts."""

    def is_empty(piece: Piece) -> bool:
        nested = isinstance(piece.atom, Group) and matches_nothing(piece.atom)
        return piece.is_optional or isinstance(piece.atom, str) or nested

    return any(all(map(is_empty, branch)) for branch in group.branches)


def prefers_longest(pattern: Group) -> bool:
    """Whether taking the first alternative that fits, as DuckDB does, is also POSIX's longest match."""
    for group in groups(pattern):
        pieces = [piece for branch in group.branches for piece in branch]
        if any(len(piece.repeat) > 1 and piece.repeat.endswith("?") for piece in pieces):
            return False
        if not all(_never_shorter(*pair) for pair in combinations(group.branches, 2)):
            return False
    return True


def _never_shorter(earlier: Branch, later: Branch) -> bool:
    if earlier[:1] == (Piece("^"),) and later == (*earlier[1:], Piece("$")):
        return True  # the idiom that trims both ends
    # Run both over every text. The danger is that the earlier one is done while the later could go on.
    pending, seen = [(earlier, later)], set()
    while pending:
        ones, others = map(_steps, pending.pop())
        if None in ones and any(others):
            return False
        for (first, one), (second, other) in product(filter(None, ones), filter(None, others)):
            if _intersect(first, second) and (one, other) not in seen:
                seen.add((one, other))
                pending.append((one, other))
    return True


def _steps(pieces: Branch) -> list[tuple[Characters, Branch] | None]:
    """Each way to consume one character, with what remains; and None if the match may end here."""
    if not pieces:
        return [None]
    piece, rest = pieces[0], pieces[1:]
    if isinstance(piece.atom, str):
        return [] if piece.atom == "$" else _steps(rest)
    # Any count is taken for one or more, which can only add dangers.
    again = (Piece(piece.atom, "*"),) if piece.repeat not in ("", "?") else ()
    if isinstance(piece.atom, Characters):
        steps: list[tuple[Characters, Branch] | None] = [(piece.atom, (*again, *rest))]
    else:
        inner = [step for branch in piece.atom.branches for step in _steps(branch)]
        steps = [(step[0], (*step[1], *again, *rest)) for step in inner if step]
        steps += _steps(rest) if None in inner else []
    return steps + (_steps(rest) if piece.is_optional else [])


def _intersect(one: Characters, other: Characters) -> bool:
    return bool(complement(merged([*complement(one.members()), *complement(other.members())])))


def numbering(pattern: Group, flavour: str, wanted: Collection[int]) -> dict[int, int]:
    """The new number of each wanted group. Only those capture, except in POSIX, where all must."""
    kept = [
        group
        for group in groups(pattern)
        if group.number != 0 and (flavour == "posix" or group.number in wanted)
    ]
    numbers = {0: 0} | {group.number: index for index, group in enumerate(kept, 1) if group.number}
    if missing := set(wanted) - set(numbers):
        raise Refusal(f"The pattern has no group {min(missing)}.")
    return numbers


def write(group: Group, flavour: str, wanted: Collection[int] = ()) -> str:
    def atom(found: Characters | Group | str) -> str:
        if isinstance(found, Group):
            opening = "(" if flavour == "posix" or found.number in wanted else "(?:"
            return f"{opening}{write(found, flavour, wanted)})"
        return _anchor(found, flavour) if isinstance(found, str) else _bracket(found, flavour)

    return "|".join("".join(atom(piece.atom) + piece.repeat for piece in branch) for branch in group.branches)


def _anchor(anchor: str, flavour: str) -> str:
    if anchor == "$" and flavour == "java":
        return "\\z"  # Java's `$` also matches before a final line break
    # Snowflake and Redshift both add Perl's `\b` to POSIX.
    if anchor != "\\b" or flavour in ("re2", "posix"):
        return anchor
    word = "[0-9A-Z_a-z]"  # only ASCII letters make a word in DuckDB
    return f"(?:(?<={word})(?!{word})|(?<!{word})(?={word}))"


def _bracket(found: Characters, flavour: str) -> str:
    if _is_single(found):
        character = chr(found.ranges[0][0])
        return "\\" + character if character in r"\.^$|?*+()[]{}" else character

    def escaped(point: int) -> str:
        return "\\" + chr(point) if chr(point) in r"\[]^-&" else chr(max(point, 1))

    knows_categories = flavour in ("re2", "java")
    parts = [f"\\p{{{name}}}" for name in found.categories if knows_categories]
    for low, high in found.ranges if knows_categories else found.listed():
        parts.append(escaped(low) if low == high else f"{escaped(low)}-{escaped(high)}")
    return f"[{'^' * found.negated}{''.join(parts)}]"
