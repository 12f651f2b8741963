"""What a model's hard rules say of a pair."""

from sqlfs.compiler.plan import Plan
from sqlfs.sql.syntax import Expr, any_of, parse


def verdict(plan: Plan, always: int, never: int, otherwise: Expr) -> Expr:
    """The number `never` or `always` if such a rule holds for `l` and `r`, in that order."""
    if not (plan.always or plan.never):
        return otherwise
    return parse(
        f"CASE WHEN $never THEN {never} WHEN $always THEN {always} ELSE $otherwise END",
        never=any_of(plan.never),
        always=any_of(join.condition for join in plan.always),
        otherwise=otherwise,
    )
