"""Say in plain sentences what training found, and what to do about it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sqlfs.parts.comparison import Comparison
from sqlfs.parts.diagnostics import Diagnostics
from sqlfs.parts.spec import Spec
from sqlfs.train.mixture import Mixture
from sqlfs.train.parameters import Estimates, rounded

_LOW_RECALL, _RELIABLE_F1 = 0.9, 0.7
_FEW_MATCHES = 30
# A lower level must beat a higher one by this many bits, on this many matches, to be a surprise.
_SURPRISING_BITS, _SURPRISING_MATCHES = 1.0, 10


def diagnose(model: Spec, estimates: Estimates) -> Diagnostics:
    mixture, recall, f1 = estimates.mixture, estimates.blocking_recall, estimates.best_f1
    matches = mixture.matches
    found = f", of which blocking finds {recall:.1%}" if model.blocking else ""
    notes = [f"Expect about {matches:,.0f} matching pairs{found}."] if matches else []
    if mixture.converged:
        notes.append(f"EM converged in {len(mixture.history)} rounds.")
    if model.dependence:
        groups = "; ".join(_listed(term.comparisons) for term in model.dependence)
        notes.append(f"Some evidence overlaps, so dependence terms keep it from counting twice: {groups}.")
    return Diagnostics(
        notes=notes,
        warnings=list(_about_fit(model, mixture, recall, f1)),
        advice=[*_about_unseen(model), *_about_order(model)] if matches else [],
        converged=mixture.converged,
        log_likelihood=[round(value, 2) for value in mixture.history],
        expected_matches=rounded(matches),
        blocking_recall=rounded(recall) if matches else None,
        expected_f1=round(f1, 3) if matches else None,
    )


def _about_fit(model: Spec, mixture: Mixture, recall: float, f1: float) -> Iterator[str]:
    working = [comparison for comparison in model.comparisons if not _is_idle(comparison)]
    if not mixture.matches:
        yield (
            "The data seems to hold no duplicates: no pairs agree more than coincidence explains, so there "
            "are no matches. If you know of some, pass them as labels."
        )
    elif len(working) < 3:
        yield (
            "With fewer than three informative comparisons the data cannot tell matches from look-alikes, "
            "so the probabilities are unreliable. Add a comparison, or some labels."
        )
    elif f1 < _RELIABLE_F1 * recall:
        yield (
            f"The data cannot support a reliable linkage: at best the model expects an F1 of {f1:.2f}. "
            "Add a column that tells entities apart."
        )
    elif mixture.matches < _FEW_MATCHES:
        yield "So few matches make the m values rough. Train on more data, or fix m by hand."
    by_chance = [each.name for each in working if _is_by_chance(each)]
    if mixture.matches and len(by_chance) > 1 and 3 * len(by_chance) >= len(working):
        yield (
            f"The matches agree no more than strangers do on {_listed(by_chance)}. If those identify an "
            "entity, these are groups such as households, and there may be no duplicates: check some pairs."
        )
    if not mixture.converged:
        yield f"EM had not settled after {len(mixture.history)} rounds. Add a comparison, or some labels."
    if mixture.matches and recall < _LOW_RECALL:
        yield f"Blocking misses about {1 - recall:.0%} of the matches. Add a rule on other columns."
    for comparison in model.comparisons:
        if _is_idle(comparison):
            yield f"{comparison.name!r} is always missing or always alike, so it adds no weight. Remove it."


def _about_unseen(model: Spec) -> Iterator[str]:
    unseen = [
        f"{comparison.name} ({level.title})"
        for comparison in model.comparisons
        for level in comparison.levels
        if level.observed == 0 and not level.fixed and not _is_idle(comparison)
    ]
    if unseen:
        more = f" and {len(unseen) - 5} more levels" if len(unseen) > 5 else ""
        yield (
            f"No match was observed at {', '.join(unseen[:5])}{more}, so smoothing set those weights. "
            "Remove such a level if it cannot occur."
        )


def _about_order(model: Spec) -> Iterator[str]:
    for comparison in model.comparisons:
        observed = [level for level in comparison.levels if (level.observed or 0) >= _SURPRISING_MATCHES]
        for higher, lower in pairwise(observed):
            # A term frequency changes a level's weight from value to value, so it has no one place.
            if higher.term_frequency is None and lower.weight > higher.weight + _SURPRISING_BITS:
                yield (
                    f"In {comparison.name!r}, {lower.title!r} is stronger evidence than {higher.title!r} "
                    "above it. That can be right; if not, reorder or merge the two."
                )


def _is_by_chance(comparison: Comparison) -> bool:
    return all(abs((level.m or 0) - (level.u or 0)) < 0.05 for level in comparison.levels)


def _is_idle(comparison: Comparison) -> bool:
    return all(level.m == level.u for level in comparison.levels)


def _listed(names: Sequence[str]) -> str:
    *most, last = map(repr, names)
    return f"{', '.join(most)} and {last}"
