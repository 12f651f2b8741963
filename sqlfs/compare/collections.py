"""Comparisons of lists, vectors and free text."""

from sqlfs.compare.operand import LONGEST, Operand, Thresholds, ascending, assemble, at_least, descending
from sqlfs.parts import checks
from sqlfs.parts.comparison import Comparison, Level
from sqlfs.parts.features import Tokens

_SIMILARITIES = {"jaro": "jaro_similarity", "jaro_winkler": "jaro_winkler_similarity"}
_DISTANCES = {"levenshtein": "levenshtein", "damerau": "damerau_levenshtein"}


def overlap(
    column: str, sizes: Thresholds = 1, *, separator: str | None = None, name: str | None = None
) -> Comparison:
    """Lists with at least each number of items in common. Text is split at `separator`, or at , ; and |."""
    items = Operand.of(column).normalised("list", separator)
    common = f"len(list_intersect({items.l}, {items.r}))"
    levels = [
        Level(f"{common} >= {checks.whole(size, 'An overlap', 1)}", label=f"{size:g} or more in common")
        for size in reversed(ascending(sizes, "An overlap"))
    ]
    return assemble(name, levels, items)


def pairwise(
    column: str,
    thresholds: Thresholds | None = None,
    *,
    measure: str = "jaro_winkler",
    separator: str | None = None,
    name: str | None = None,
) -> Comparison:
    """Lists with an item in common, or whose closest two items pass each threshold of `measure`."""
    checks.one_of(measure, "measure", (*_SIMILARITIES, *_DISTANCES))
    items = Operand.of(column).normalised("list", separator)
    function, best = (
        (_SIMILARITIES[measure], "list_max")
        if measure in _SIMILARITIES
        else (_DISTANCES[measure], "list_min")
    )
    each = f"{function}(left(a, {LONGEST}), left(b, {LONGEST}))"
    closest = (
        f"{best}(list_transform({items.l}, lambda a: {best}(list_transform({items.r}, lambda b: {each}))))"
    )
    if measure in _SIMILARITIES:
        limits = descending((0.9, 0.7) if thresholds is None else thresholds)
        near = [Level(at_least(closest, limit), label=f"closest items {limit:g} or more") for limit in limits]
    else:
        limits = ascending((1, 2) if thresholds is None else thresholds, "An edit distance")
        near = [
            Level(f"{closest} <= {limit:g}", label=f"closest items within {limit:g} edits")
            for limit in limits
        ]
    return assemble(
        name, [Level(f"list_has_any({items.l}, {items.r})", label="an item in common"), *near], items
    )


def cosine(column: str, thresholds: Thresholds = (0.9, 0.8, 0.7), *, name: str | None = None) -> Comparison:
    """Vectors with at least each cosine similarity. One that is empty or all zero is missing."""
    given = Operand.of(column)
    # Single precision would round differently from engine to engine.
    doubles = f"list_transform({given.sql}, lambda x: TRY_CAST(x AS DOUBLE))"
    size = f"list_sum(list_transform({doubles}, lambda x: coalesce(x * x, -1e300)))"
    usable = given.derive("dimensions", f"CASE WHEN {size} > 0 THEN len({doubles}) END")
    # DuckDB's cosine refuses a NULL anywhere in its batch, even in a list that a CASE has left out.
    vector = given.derive("vector", f"list_transform({doubles}, lambda x: coalesce(x, 0))")
    similarity = f"CASE WHEN {usable.l} = {usable.r} THEN list_cosine_similarity({vector.l}, {vector.r}) END"
    levels = [
        Level(at_least(similarity, limit), label=f"cosine {limit:g} or more")
        for limit in descending(thresholds)
    ]
    return assemble(name, levels, usable, vector)


def text(
    column: str,
    thresholds: Thresholds = (0.8, 0.6, 0.4, 0.2),
    *,
    gram: int | None = None,
    name: str | None = None,
) -> Comparison:
    """Free text: the same, or with at least each overlap of words, where rare words count for more.

    With `gram`, runs of that many letters and digits take the place of words, which forgives typos
    and differences in hyphens and spacing.
    """
    value = Operand.of(column).normalised()
    tokens = tokens_of(value, gram)
    return assemble(name, [value.same(), *overlap_levels(tokens, thresholds)], value, tokens)


def overlap_levels(tokens: Operand, thresholds: Thresholds) -> list[Level]:
    return [
        Level(at_least(_token_overlap(tokens), limit), label=f"overlap {limit:g} or more")
        for limit in descending(thresholds)
    ]


def tokens_of(
    value: Operand, gram: int | None = None, rarest: int | None = None, max_count: int | None = None
) -> Operand:
    if gram is not None:
        value = value.derive("joined", rf"regexp_replace({value.sql}, '[^\p{{L}}\p{{M}}\p{{N}}]+', '', 'g')")
    suffix = ("words" if gram is None else f"grams{gram}") + (
        f"_rarest{rarest}_{max_count}" if rarest else ""
    )
    return value.then(Tokens, suffix, value.name, gram, rarest, max_count)


def _token_overlap(tokens: Operand) -> str:
    """The cosine between two sets of tokens, each token weighted by its inverse document frequency."""

    def mass(items: str) -> str:
        return f"list_sum(list_transform({items}, lambda t: CAST(t % 65536 AS DOUBLE)))"

    # For lists of integers, DuckDB scans several times faster than it builds list_intersect's hash set.
    common = f"list_filter({tokens.l}, lambda token: list_contains({tokens.r}, token))"
    return f"{mass(common)} / power({mass(tokens.l)} * {mass(tokens.r)}, 0.5)"
