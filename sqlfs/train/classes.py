"""Find which classes of pairs the data holds, and which of them are matches.

Independent EM takes the largest class of look-alikes for the matches, be it households or namesakes.
So a class is seeded for each comparison, each is left to find what else its pairs share, and only
then is it asked which of them describe one entity.
"""

from dataclasses import replace

import numpy as np

from sqlfs.train.judging import AGREES, agreement_of, bits_of, judged, likeness_of, seen_of, voices_of
from sqlfs.train.mixture import IMAGINARY_PAIRS, STRANGERS, Known, Mixture, fit, log_likelihood, memberships
from sqlfs.train.patterns import Floats, Patterns

_EXPLORING_ROUNDS, _FINAL_ROUNDS = 40, 200
_MOST_SEEDS, _MOST_FRESH_STARTS = 10, 4
# The likeness at which a class needs no second opinion.
_SURELY_ALIKE = 0.6
# A level is typical of matches when they reach it this many times as often as strangers do.
_TELLING = 100
# Imaginary pairs enough to hold a class where it is.
_IMMOVABLE = 1e7


def find_classes(patterns: Patterns, known: Known, comparisons: int, independent: bool) -> Mixture:
    alone = fit(_strangers(patterns), patterns, known, rounds=6)
    start = _with_fresh_matches(alone, patterns)
    is_identified = np.count_nonzero(voices_of(patterns, alone, comparisons)) > 2
    if not is_identified and not patterns.labelled_matches.any():
        # Two comparisons fit many models equally well, so stay near the typical one.
        firmness = np.where(start.is_match, max(start.matches / IMAGINARY_PAIRS / 4, 1), 1)
        start = replace(start, imagined=start.imagined * firmness[:, None])
    best = fit(start, patterns, known, _FINAL_ROUNDS)
    if is_identified and not independent:
        richer = _explored(_seeded(start, patterns, comparisons), patterns, known, comparisons)
        plain_is_wrong = not judged(best, patterns, comparisons).any()
        if plain_is_wrong or _evidence(richer, patterns) > _evidence(best, patterns):
            best = richer
    if _has_matches(best, patterns, known, comparisons):
        return best
    return _without_matches(best, patterns, known)


def _explored(start: Mixture, patterns: Patterns, known: Known, comparisons: int) -> Mixture:
    """Let every class go its way, sort them out, and fit what is left.

    Strangers outnumber matches so heavily that any pattern among them which no class explains can lure
    the matches' class away. If that seems to have happened, the class keeps that job and a fresh one starts.
    """
    best, best_merit = start, (-1.0, 0.0)
    for _ in range(_MOST_FRESH_STARTS):
        explored = fit(start, patterns, known, _EXPLORING_ROUNDS, 1e-4)
        fitted = fit(_sorted_out(explored, patterns, comparisons), patterns, known, _FINAL_ROUNDS, 1e-4)
        # A class that is held only loosely may have changed sides.
        is_match = judged(fitted, patterns, comparisons)
        if is_match.any() and (is_match != fitted.is_match).any():
            held = np.where(
                (fitted.is_match & ~is_match)[:, None], _IMMOVABLE * fitted.chances, fitted.imagined
            )
            tied = fitted.tied & (is_match & (np.cumsum(is_match) > 1))[:, None]
            fitted = fit(
                replace(fitted, is_match=is_match, tied=tied, imagined=held),
                patterns,
                known,
                _FINAL_ROUNDS,
                1e-4,
            )
        likeness = float((likeness_of(fitted, patterns, comparisons) * fitted.is_match).max())
        merit = (min(likeness, _SURELY_ALIKE), _evidence(fitted, patterns))
        if merit > best_merit:
            best, best_merit = fitted, merit
        if best_merit[0] == _SURELY_ALIKE:
            break
        freed = replace(
            fitted,
            is_match=np.zeros_like(fitted.is_match),
            tied=np.zeros_like(fitted.tied),
            imagined=IMAGINARY_PAIRS * fitted.chances,
        )
        start = _with_fresh_matches(freed, patterns)
    return best


def typical_matches(patterns: Patterns) -> Floats:
    """The chances to assume for matches before any are seen: mostly at the top, seldom at the bottom."""
    last = np.array(patterns.sizes)[patterns.field] - 1
    between = 0.25 / np.maximum(last - 1, 1) * (1.5 - patterns.level / np.maximum(last, 1))
    by_level = np.where(patterns.level == 0, 0.7, np.where(patterns.level == last, 0.07, between))
    return patterns.normalised(by_level / patterns.level_totals(np.ones(len(by_level))))


def _with_fresh_matches(others: Mixture, patterns: Patterns) -> Mixture:
    typical = typical_matches(patterns)
    return others.plus(
        _first_guess(patterns, others, typical), True, _from_labels(patterns, typical), typical
    )


def _strangers(patterns: Patterns) -> Mixture:
    chances = patterns.normalised(patterns.totals + 0.5)[None]
    even = patterns.normalised(np.ones(len(patterns.level)))[None]
    pairs = np.array([(patterns.seen / patterns.share).sum()])
    return Mixture(
        pairs,
        np.array([False]),
        chances,
        IMAGINARY_PAIRS * even,
        np.zeros((1, len(patterns.spans)), dtype=bool),
    )


def _from_labels(patterns: Patterns, typical: Floats) -> Floats:
    return patterns.normalised(patterns.labelled_counts + typical)


def _first_guess(patterns: Patterns, alone: Mixture, typical: Floats) -> float:
    """The number of matches that best fits the candidates, if matches are typical."""
    size = max(float((patterns.seen / patterns.share)[patterns.blocked].sum()) / 10, 1.0)
    for _ in range(5):
        shares, _ = memberships(alone.plus(size, True, typical, typical), patterns.states)
        size = max(float((shares[-1] * patterns.seen / patterns.share)[patterns.blocked].sum()), 1.0)
    return size


def _seeded(start: Mixture, patterns: Patterns, comparisons: int) -> Mixture:
    """Add, for each telling comparison, a class of pairs that agree on it and on little else."""
    strangers, typical = start.chances[STRANGERS], typical_matches(patterns)
    bits = bits_of(patterns, strangers)[:comparisons]
    for field in np.argsort(-bits, kind="stable")[:_MOST_SEEDS]:
        agreeing = (patterns.field == field) & patterns.present & (typical > 4 * strangers)
        if agreeing.any():
            chances = 0.9 * strangers + 0.1 * typical
            chances = np.where(
                patterns.field == field, np.sqrt(strangers * typical) * (agreeing + 1e-6), chances
            )
            size = 0.5 * patterns.totals[agreeing].sum()
            chances = patterns.normalised(chances)
            start = start.plus(size, False, chances, chances)
    return _anchored(start, patterns, int(np.argmax(bits)))


def _anchored(start: Mixture, patterns: Patterns, field: int) -> Mixture:
    """Add a class that is held to the top levels of a comparison: those with about one pair for each record.

    It cannot be lured away, so it shows what the closest pairs are like on the other comparisons.
    """
    records = np.sqrt(2 * start.sizes.sum())
    close = np.cumsum(patterns.by_level(patterns.totals, field)) <= records
    own = patterns.field == field
    held = patterns.totals * own * patterns.present * np.isin(patterns.level, np.flatnonzero(close))
    if held.sum() < 1:
        return start
    typical = typical_matches(patterns)
    chances = patterns.normalised(np.where(own, held + 1e-9, typical + start.chances[STRANGERS]))
    return start.plus(held.sum(), False, chances, np.where(own, _IMMOVABLE * chances, typical))


def _sorted_out(explored: Mixture, patterns: Patterns, comparisons: int) -> Mixture:
    """Hold the classes of non-matches near where they are, and tie those of matches to the largest.

    A further class of matches has its own parameters only on fields where it agrees much less, as people
    who have moved do. With no such field it adds nothing.
    """
    is_match, agreement = judged(explored, patterns, comparisons), agreement_of(explored, patterns)
    seen = seen_of(explored, patterns)
    main = int(np.argmax(seen * is_match))
    tied = is_match[:, None] & (agreement > agreement[main] / 2 - 0.1)
    # Half-hearted agreement on the most telling comparison is a mixture with look-alikes, not an error.
    best_field = int(np.argmax(bits_of(patterns, explored.pooled(matches=False))[:comparisons]))
    tied[:, best_field] |= is_match & (agreement[:, best_field] > 0.1)
    tied[main] = False
    chances = np.where(tied[:, patterns.field], explored.chances[main], explored.chances)
    # Where a class is like strangers, its few pairs at levels that are typical of matches are strays.
    strangers, typical = explored.chances[STRANGERS], typical_matches(patterns)
    is_telling = patterns.level_totals(typical) > _TELLING * patterns.level_totals(strangers)
    by_chance = (agreement < AGREES)[:, patterns.field] & ~is_match[:, None] & is_match[main]
    chances = patterns.normalised(np.where(by_chance & is_telling, strangers, chances))
    firmness = (seen * (np.arange(len(seen)) != STRANGERS))[:, None] * np.where(by_chance, _TELLING, 1)
    held = np.minimum(explored.imagined, IMAGINARY_PAIRS) + firmness * chances
    imagined = np.where(is_match[:, None], IMAGINARY_PAIRS * typical, held)
    kept = list(dict.fromkeys([STRANGERS, main, *np.flatnonzero(~tied.all(axis=1) & (seen > 3))]))
    return Mixture(explored.sizes, is_match, chances, imagined, tied).only(kept)


def _evidence(mixture: Mixture, patterns: Patterns) -> float:
    """The likelihood, less what so many parameters would gain from noise (Schwarz's criterion)."""
    parameters = (patterns.present & ~mixture.tied[:, patterns.field]).sum(axis=1)
    penalty = 0.5 * float(parameters @ np.log(seen_of(mixture, patterns) + 1))
    return log_likelihood(mixture, patterns) - penalty


def _has_matches(best: Mixture, patterns: Patterns, known: Known, comparisons: int) -> bool:
    """Whether the matches explain anything that coincidence does not."""
    telling = np.count_nonzero(voices_of(patterns, best, comparisons))
    if not best.is_match.any() or not telling:
        return False
    if patterns.labelled_matches.any() or telling == 1:
        return True
    rest = fit(_coincidences(best), patterns, known, rounds=10)
    if _evidence(best, patterns) > _evidence(rest, patterns):
        return True
    # A handful of matches cannot pay for their own parameters, so try them with typical ones.
    typical = typical_matches(patterns)
    assumed = _coincidences(best).plus(best.matches, True, typical, _IMMOVABLE * typical)
    return (
        log_likelihood(fit(assumed, patterns, known, rounds=10), patterns)
        > log_likelihood(rest, patterns) + 3
    )


def _coincidences(mixture: Mixture) -> Mixture:
    """The classes of non-matches, of which only the strangers may change, lest one turn into the matches."""
    rest = mixture.only(np.flatnonzero(~mixture.is_match))
    return replace(rest, imagined=np.vstack([rest.imagined[:1], _IMMOVABLE * rest.chances[1:]]))


def _without_matches(best: Mixture, patterns: Patterns, known: Known) -> Mixture:
    rest = fit(best.only(np.flatnonzero(~best.is_match)), patterns, known, _FINAL_ROUNDS)
    typical = typical_matches(patterns)
    return replace(rest.plus(0.0, True, typical, typical), history=rest.history, converged=rest.converged)
