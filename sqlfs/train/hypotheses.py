"""Fit the mixture from each start, call each class matches or look-alikes, and choose between the results."""

import math
from dataclasses import dataclass, replace

import numpy as np

from sqlfs.train.mixture import CORE, Mixture, PairClass, fit
from sqlfs.train.priors import Priors
from sqlfs.train.relations import Profiles, log_priors, match_log_odds
from sqlfs.train.starts import LOOSE, STRICT, seeded, two_classes
from sqlfs.train.vectors import Flags, Floats, Vectors

#: Fewer matches than this show too little of how matches differ.
FEW_MATCHES = 30
# Classes are judged at least twice, and until the verdicts stand, since each moves the others.
_MOST_JUDGEMENTS, _ROUNDS_BETWEEN, _FINAL_ROUNDS = 4, 30, 200
_ROUGH_TOLERANCE = 1e-4
# A class differs on a field if it lacks this share of the core's agreement, and shares nothing under this.
_DIFFERS, _SHARES_NOTHING = 0.5, 0.25
_SHARES_A_LITTLE = 0.03
# A class is kept if it holds this much of a pair.
_SOME_PAIR = 0.3
# The room that the core's bound leaves over the disagreement that it has taken in.
_HEADROOM = 1.2
# A prior this many times as strong as usual holds a handful of pairs to typical errors.
_FIRM = 1000.0
# A class of more look-alikes than this for each match is not taken for matches, even in part.
_MOST_DOUBTFUL = 5


@dataclass(frozen=True)
class Hypothesis:
    mixture: Mixture
    #: By class: the log odds that it is matches.
    log_odds: Floats
    #: The log odds of its labels for the classes, against there being no matches at all.
    score: float

    def with_doubts(self, least: float) -> Mixture:
        """The mixture in which look-alikes are partly matches: at `least` so many for each of the core."""
        classes, matches = list(self.mixture.classes), self.mixture.classes[CORE].size
        for index, (each, log_odds) in enumerate(zip(self.mixture.classes, self.log_odds, strict=True)):
            if index > CORE and not each.is_match and each.size < _MOST_DOUBTFUL * matches:
                share = max(1 / (1 + np.exp(-log_odds.clip(-50, 0))), least * min(matches / each.size, 1))
                classes[index] = replace(each, size=each.size * (1 - share))
                classes.append(replace(each, size=each.size * share, is_match=True))
        return replace(self.mixture, classes=classes)


def hypotheses(vectors: Vectors, priors: Priors, independent: bool) -> list[Hypothesis]:
    """The fit from each start, the most probable first."""
    if independent:
        return [
            _scored(
                fit(two_classes(vectors, priors, STRICT), vectors, priors, _FINAL_ROUNDS), vectors, priors
            )
        ]
    found = [
        _explored(seeded(vectors, priors, similarity), vectors, priors) for similarity in (STRICT, LOOSE)
    ]
    # Rounding keeps noise from choosing between two that are the same.
    return sorted(found, key=lambda each: -round(each.score, 2))


def _explored(mixture: Mixture, vectors: Vectors, priors: Priors) -> Hypothesis:
    mixture = fit(mixture, vectors, priors, _ROUNDS_BETWEEN, _ROUGH_TOLERANCE)
    for number in range(_MOST_JUDGEMENTS):
        if mixture.matches < 1 and priors.is_blind:
            mixture = _with_likest_as_core(mixture, vectors, priors)
        rounds = _FINAL_ROUNDS if number else _ROUNDS_BETWEEN
        refitted = fit(_judged(mixture, vectors, priors), vectors, priors, rounds, _ROUGH_TOLERANCE)
        verdicts = match_log_odds(refitted, vectors, priors) >= 0
        if not verdicts[CORE] and _is_sound(mixture, vectors, priors):
            # The core has taken in look-alikes until it is one of them, so the step is taken back.
            break
        mixture = refitted
        if number and (verdicts == mixture.is_match)[CORE + 1 :].all():
            break
    if priors.is_identified and _is_plain(mixture, vectors, priors):
        random = PairClass.of(vectors, mixture.sizes.sum(), False, mixture.pooled(vectors, matches=False))
        mixture = fit(Mixture([random, mixture.classes[CORE]]), vectors, priors, _FINAL_ROUNDS)
    hypothesis = _scored(mixture, vectors, priors)
    if hypothesis.log_odds[CORE] >= 0:
        return hypothesis
    return _scored(_with_new_core(hypothesis.mixture, vectors, priors), vectors, priors, is_learned=False)


def _is_sound(mixture: Mixture, vectors: Vectors, priors: Priors) -> bool:
    return bool(mixture.matches > FEW_MATCHES and match_log_odds(mixture, vectors, priors)[CORE] > 0)


def _is_plain(mixture: Mixture, vectors: Vectors, priors: Priors) -> bool:
    """Whether no class but the core shares two things. Then the random class can stand for them all."""
    shared = Profiles.of(mixture, vectors, priors).any_agreement[CORE + 1 :] > _SHARES_A_LITTLE
    # Pairs that share only what identifies may yet prove to be matches, and so need their class.
    if shared[:, priors.having("identifier", "identifying")].any():
        return False
    return bool(shared.sum(axis=1).max(initial=0) < 2 and mixture.is_match.sum() == 1)


def _scored(mixture: Mixture, vectors: Vectors, priors: Priors, is_learned: bool = True) -> Hypothesis:
    matches, look_alikes = log_priors(mixture, vectors, priors)
    # How a start cut up the other classes is no merit, but one that is hard to believe is a fault.
    surprises = np.minimum(np.where(mixture.is_match, matches, look_alikes), 0)[CORE + 1 :]
    # Some pairs are always the most alike, so a core that was learned is no more convincing than it is large.
    size = math.log(max(mixture.matches, 1) / FEW_MATCHES)
    core = min((matches - look_alikes)[CORE], size) if is_learned else 0
    return Hypothesis(mixture, matches - look_alikes, float(core + surprises.sum()))


def _judged(mixture: Mixture, vectors: Vectors, priors: Priors) -> Mixture:
    """Call each class matches or look-alikes, and give it the constraints of its kind."""
    profiles, log_odds = Profiles.of(mixture, vectors, priors), match_log_odds(mixture, vectors, priors)
    (random, core), others = mixture.classes[: CORE + 1], []
    for index in range(CORE + 1, len(mixture.classes)):
        each, differs = mixture.classes[index], profiles.loss[index] > _DIFFERS
        if profiles.seen[index] < _SOME_PAIR:
            continue
        if log_odds[index] < 0:
            lacks = (profiles.any_agreement[index] < _SHARES_NOTHING) & priors.identifies
            others.append(
                replace(
                    each, is_match=False, at_chance=each.at_chance | lacks, like_core=each.like_core & ~lacks
                )
            )
        elif differs.sum() > 1:
            probabilities = np.where(differs[vectors.field], each.probabilities, core.probabilities)
            others.append(replace(each, is_match=True, probabilities=probabilities, like_core=~differs))
        else:
            core = _merged(core, each, differs, vectors, priors)
    return Mixture([random, core, *others])


def _merged(
    core: PairClass, errors: PairClass, differs: Flags, vectors: Vectors, priors: Priors
) -> PairClass:
    """Matches that differ on one field need no class, since the core's fields are independent."""
    probabilities = vectors.normalised(core.size * core.probabilities + errors.size * errors.probabilities)
    apart = vectors.field_sums(probabilities * (vectors.present & ~priors.agrees))
    most_apart = np.maximum(core.most_apart, np.minimum(_HEADROOM * apart, 1) * differs)
    return replace(core, size=core.size + errors.size, probabilities=probabilities, most_apart=most_apart)


def _with_likest_as_core(mixture: Mixture, vectors: Vectors, priors: Priors) -> Mixture:
    """No pairs agree on every field, but some fields may be of no use. So try the pairs that agree most."""
    likeness = Profiles.of(mixture, vectors, priors).agreement @ priors.bits * (mixture.sizes > FEW_MATCHES)
    if (index := int(np.argmax(likeness))) <= CORE:
        return mixture
    random, _, *others = classes = mixture.classes
    core = PairClass.of(vectors, classes[index].size, True, classes[index].probabilities, priors.typical)
    return Mixture([random, core, *(each for each in others if each is not classes[index])])


def _with_new_core(mixture: Mixture, vectors: Vectors, priors: Priors) -> Mixture:
    """The core was look-alikes. Any matches are too few to learn from, so they are taken for typical."""
    random, *rest = mixture.classes
    others = [replace(each, is_match=False, like_core=np.zeros_like(each.like_core)) for each in rest]
    core = PairClass.of(vectors, 1.0, True, priors.typical, prior=_FIRM * priors.typical)
    core = replace(core, most_apart=np.where(priors.identifies, priors.by_role("change"), 1))
    mixture = fit(Mixture([random, core, *others]), vectors, priors, _ROUNDS_BETWEEN)
    if vectors.totals[priors.agrees].any():
        return mixture
    # Where no pair agrees on anything, EM would make do with the least unlike.
    random, core, *others = mixture.classes
    return replace(mixture, classes=[random, replace(core, size=0.0), *others])
