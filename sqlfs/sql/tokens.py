"""SQL over lists of tokens. A token is one BIGINT: a hash times 65536, plus a weight."""


def token_mass(tokens: str) -> str:
    return f"list_sum(list_transform({tokens}, lambda t: CAST(t % 65536 AS DOUBLE)))"


def token_overlap(left: str, right: str) -> str:
    """The cosine between two sets of tokens, each token weighted by its inverse document frequency."""
    # For lists of integers, DuckDB scans several times faster than it builds list_intersect's hash set.
    common = f"list_filter({left}, lambda token: list_contains({right}, token))"
    return f"{token_mass(common)} / power({token_mass(left)} * {token_mass(right)}, 0.5)"
