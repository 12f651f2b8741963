"""Measure how alike the pairs of each class are, and judge which classes are matches."""

import numpy as np
from numpy.typing import NDArray

from sqlfs.train.mixture import STRANGERS, Mixture, memberships
from sqlfs.train.patterns import Floats, Patterns

#: A class agrees on a field when this share of its pairs are at levels that chance does not explain.
AGREES = 0.25
# Bits at which a field counts in full towards identity (sex counts for a quarter), and at most in likeness.
_FULL_VOICE, _MOST_BITS = 4.0, 20.0
# A further class of matches has at least this share of the likeness of the most alike.
_NEARLY_AS_ALIKE = 0.62


def judged(mixture: Mixture, patterns: Patterns, comparisons: int) -> NDArray[np.bool_]:
    """Which classes are matches.

    Errors strike one thing at a time, and seldom. So a class is not matches if it is no better than
    chance on half of the things that matches agree on, or on a third of them while being common. What
    such a class does agree on (surname and address, name and full name) then counts as one thing.
    """
    agreement = agreement_of(mixture, patterns)[:, :comparisons]
    voices = voices_of(patterns, mixture, comparisons)
    is_real = seen_of(mixture, patterns) > 0.5
    is_real[STRANGERS] = False
    agrees = agreement > AGREES
    scores = likeness_of(mixture, patterns, comparisons) * is_real
    top = int(np.argmax(scores))
    is_match = np.zeros(len(scores), dtype=bool)
    coincidences: list[NDArray[np.bool_]] = []
    for each in np.argsort(scores, kind="stable"):
        if not is_real[each]:
            continue
        held = _things(agrees[each], voices, coincidences)
        # EM may split one kind of pair over several classes.
        alike = (agrees == agrees[each]).all(axis=1) & is_real
        size, better = mixture.sizes[alike].sum(), mixture.sizes[(scores > scores[each]) & ~alike].sum()
        if alike[top]:
            lost = _things(~agrees[top], voices, coincidences)
            is_match[each] = held > 0 and (held >= lost or held >= 3)
        else:
            lost = _things(agrees[top] & ~agrees[each], voices, coincidences)
            is_match[each] = held > (2 * lost if size > (0.5 if lost >= 2 else 3) * better else lost)
            # One thing, such as an address, can fill enough columns to weigh heavily in the likeness.
            is_match[each] &= scores[each] > _NEARLY_AS_ALIKE * scores[top] or (lost <= 1 and held >= 3)
        if not is_match[each] and size > better:
            coincidences.append(agrees[each])
    return _overruled_by_labels(is_match & is_match[top], mixture, patterns)


def _things(fields: NDArray[np.bool_], voices: Floats, coincidences: list[NDArray[np.bool_]]) -> float:
    """How many separate things some fields amount to, when one coincidence can account for several."""
    count = 0.0
    while coincidences and (covered := max((fields & each for each in coincidences), key=np.sum)).sum() > 1:
        count += voices[covered].max()
        fields = fields & ~covered
    return count + float(voices[fields].sum())


def _overruled_by_labels(
    is_match: NDArray[np.bool_], mixture: Mixture, patterns: Patterns
) -> NDArray[np.bool_]:
    """A class is matches if it draws its fair share of the labelled ones, and not if it falls far short."""
    shares, _ = memberships(mixture, patterns.labelled_states)
    matches, non_matches = shares @ patterns.labelled_matches, shares @ patterns.labelled_non_matches
    if matches.sum() < 1:
        return is_match & (non_matches < 2)
    matches[STRANGERS] = 0
    best = int(np.argmax(matches))
    fair = matches[best] * mixture.sizes / mixture.sizes[best]
    verdict = np.where(fair >= 5, matches > fair / 2, is_match)
    verdict[best] = True
    return np.asarray(verdict & (non_matches < matches + 2) & (np.arange(len(fair)) != STRANGERS))


def likeness_of(mixture: Mixture, patterns: Patterns, comparisons: int) -> Floats:
    """By class: its agreement, averaged over the comparisons by how telling each can be."""
    bits = bits_of(patterns, mixture.pooled(matches=False))[:comparisons].clip(1e-9, _MOST_BITS)
    return np.asarray(agreement_of(mixture, patterns)[:, :comparisons] @ bits / bits.sum())


def agreement_of(mixture: Mixture, patterns: Patterns) -> Floats:
    """By class and field: the share of pairs that are at higher levels than strangers would be."""
    columns = []
    for field in range(len(patterns.spans)):
        above = np.cumsum(patterns.by_level(mixture.chances, field), axis=1)
        room = 1 - above[STRANGERS]
        columns.append(
            np.where(room > 0.2, (above - above[STRANGERS]) / np.maximum(room, 0.2), 0).max(axis=1)
        )
    return np.stack(columns, axis=1)


def bits_of(patterns: Patterns, strangers: Floats) -> Floats:
    """By field: how surprising its rarest level is among strangers."""
    chances = (patterns.by_level(strangers, field) for field in range(len(patterns.spans)))
    return np.array([-np.log2(each[each > 0].min(initial=1)) for each in chances])


def voices_of(patterns: Patterns, mixture: Mixture, comparisons: int) -> Floats:
    """By comparison: how much it counts towards identity, from 0 to 1."""
    bits = bits_of(patterns, mixture.pooled(matches=False))[:comparisons]
    return np.minimum(bits / _FULL_VOICE, 1).round(6)


def seen_of(mixture: Mixture, patterns: Patterns) -> Floats:
    return np.asarray(memberships(mixture, patterns.states, patterns.labels)[0] @ patterns.seen)
