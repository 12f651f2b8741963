"""Questions that the compiler asks about a condition's tree."""

from sqlglot import exp

from sqlfs.sql.conditions import sides_read
from sqlfs.sql.syntax import Expr, function_name

DISTANCES = ("levenshtein", "editdist3", "damerau_levenshtein")
SIMILARITIES = ("jaro_similarity", "jaro_winkler_similarity")
_OVERLAPS = ("list_has_any", "array_has_any")
_CHEAP_FUNCTIONS = frozenset(
    "abs bit_count coalesce date_diff datediff ends_with floor greatest ifnull least nullif round sign "  # noqa: SIM905
    "starts_with xor".split()
)
_FALLIBLE_FUNCTIONS = frozenset(
    "acos array_cosine_similarity asin chr factorial hamming jaccard list_cosine_similarity list_distance "  # noqa: SIM905
    "list_reduce ln log log10 log2 make_date make_time make_timestamp mismatches sqrt strptime".split()
)
_STRICT_FUNCTIONS = frozenset(
    "ascii epoch left length list_bit_or list_transform lower nullif regexp_extract regexp_replace right "  # noqa: SIM905
    "split_part sqlfs_letters string_split strip_accents substr try_strptime upper".split()
)


def one_each(first: Expr, second: Expr) -> tuple[Expr, Expr] | None:
    """The two operands, left record's first, if each reads one record and they read different ones."""
    sides = sides_read(first), sides_read(second)
    if sides == ({"l"}, {"r"}):
        return first, second
    return (second, first) if sides == ({"r"}, {"l"}) else None


def equated(test: Expr) -> str | None:
    """The `x` of a test `l.x = r.x`."""
    if not isinstance(test, exp.EQ) or not one_each(test.left, test.right):
        return None
    is_plain = isinstance(test.left, exp.Column) and isinstance(test.right, exp.Column)
    return test.left.name if is_plain and test.left.name == test.right.name else None


def key_pair(term: Expr) -> tuple[Expr, Expr] | None:
    """The left and right keys of a condition that an engine can hash: equal values, or lists that meet."""
    return one_each(term.left, term.right) if isinstance(term, exp.EQ) else overlap_pair(term)


def overlap_pair(term: Expr) -> tuple[Expr, Expr] | None:
    """The two lists of a condition that holds when they share an element."""
    if isinstance(term, exp.ArrayOverlaps):
        return one_each(term.left, term.right)
    if function_name(term) in _OVERLAPS and len(term.expressions) == 2:
        return one_each(*term.expressions)
    if isinstance(term, exp.GT | exp.GTE) and constant(term.right) == (0 if isinstance(term, exp.GT) else 1):
        return intersected(term.left)
    return None


def intersected(size: Expr) -> tuple[Expr, Expr] | None:
    """The left and the right list, if this is the number of items that they share."""
    if function_name(size) not in ("len", "length", "array_length") or len(size.expressions) != 1:
        return None
    common = size.expressions[0]
    is_intersection = function_name(common) in ("list_intersect", "array_intersect")
    return one_each(*common.expressions) if is_intersection and len(common.expressions) == 2 else None


def constant(tree: Expr) -> float | None:
    """The value of a number that is written out, perhaps with some slack added or taken away."""
    tree = tree.unnest()
    if isinstance(tree, exp.Add | exp.Sub):
        left, right = constant(tree.left), constant(tree.right)
        if left is None or right is None:
            return None
        return left + right if isinstance(tree, exp.Add) else left - right
    return float(tree.to_py()) if tree.is_number else None


def is_quadratic(node: Expr) -> bool:
    """Whether it is a string measure whose time grows with the square of the length."""
    return function_name(node) in (*DISTANCES, *SIMILARITIES)


def is_fallible(tree: Expr) -> bool:
    """Whether some value can make it raise an error, so that it may only run where its author put it."""
    for node in tree.walk():
        if function_name(node) in _FALLIBLE_FUNCTIONS or isinstance(node, exp.IntDiv | exp.Mod):
            if not isinstance(node, exp.Binary) or not constant(node.right):
                return True
        elif (
            type(node) is exp.Cast and node.find(exp.Column) and not node.to.is_type(*exp.DataType.TEXT_TYPES)
        ):
            return True
    return False


def is_costly(tree: Expr) -> bool:
    """Whether it does more for each pair than compare and add up values of the two records."""
    for node in tree.walk():
        is_call = isinstance(node, exp.Anonymous) and function_name(node) not in _CHEAP_FUNCTIONS
        is_search = isinstance(node, exp.Like | exp.ILike | exp.RegexpLike | exp.ArrayOverlaps | exp.DPipe)
        if (is_call or is_search) and len(sides_read(node)) > 1:
            return True
    return is_fallible(tree)


def is_null_on_null(tree: Expr) -> bool:
    """Whether an expression over one column is sure to be NULL when that column is."""
    if isinstance(tree, exp.Column):
        return True
    if function_name(tree) in _STRICT_FUNCTIONS:
        return bool(tree.expressions) and is_null_on_null(tree.expressions[0])
    if isinstance(tree, exp.Add | exp.Sub | exp.Mul | exp.Div | exp.DPipe):
        return is_null_on_null(tree.left) or is_null_on_null(tree.right)
    return isinstance(tree, exp.Cast | exp.Paren | exp.Substring | exp.Trim) and is_null_on_null(tree.this)
