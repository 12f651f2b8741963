"""Training, step by step."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from sqlfs.errors import TrainingError
from sqlfs.parts.spec import Spec
from sqlfs.prepare import Prepared
from sqlfs.train.classes import find_classes, typical_matches
from sqlfs.train.fields import fields_of
from sqlfs.train.findings import diagnose
from sqlfs.train.gather import CANDIDATE_PAIRS, agreeing_pairs, sample_pairs
from sqlfs.train.labels import entity_label, labelled_counts
from sqlfs.train.mixture import Known
from sqlfs.train.parameters import Estimates, known_parameters, rounded
from sqlfs.train.patterns import Patterns, tabulate
from sqlfs.train.terms import dependence_terms

ModelT = TypeVar("ModelT", bound=Spec)

# With no duplicates in sight, the prior expects this many in all, so that no coincidence passes for one.
_NO_MATCHES = 1e-3
# A level that was seen this often among non-matches is known within 1%, and needs no exact count.
_AMPLY_SEEN = 10_000
# On this many matches, an m is known within about 0.02.
_ENOUGH_MATCHES = 2000


def train(
    prepared: Prepared,
    model: ModelT,
    *,
    labels: Any = None,
    entity: str | None = None,
    em: bool = True,
    independent: bool = False,
) -> ModelT:
    """The model with its parameters estimated. The prepared table must carry the `entity` column."""
    if prepared.plan.possible_pairs == 0:
        raise TrainingError("There are no pairs of records to learn from. Check that the inputs have rows.")
    fields = fields_of(prepared.plan, model)
    with prepared.engine.scratch(), prepared.engine.working("Training"):
        labelled = labelled_counts(prepared, fields, labels, entity)
        # Where matches are rare among the candidates, a first sample holds too few of them.
        for candidates in (CANDIDATE_PAIRS, 10 * CANDIDATE_PAIRS):
            sample = sample_pairs(prepared, fields, entity_label(prepared, entity), candidates)
            patterns = tabulate(fields, sample, labelled)
            _refuse_hopeless(model, patterns, em)
            known = known_parameters(model, patterns)
            known = known if em else _as_labelled(known, patterns)
            mixture = find_classes(patterns, known, len(model.comparisons), independent)
            estimates = Estimates.of(mixture, patterns)
            seen = estimates.matches_seen[patterns.spans[0]].sum()
            if min(sample.shares[:-1]) == 1 or seen > min(_ENOUGH_MATCHES, 0.7 * mixture.matches):
                break
        comparisons = [
            estimates.trained(field, comparison, _exact_top(prepared, estimates, field))
            for field, comparison in enumerate(model.comparisons)
        ]
    trained = replace(
        model,
        comparisons=comparisons,
        prior=rounded(min(max(mixture.matches, _NO_MATCHES) / prepared.plan.possible_pairs, 0.999)),
        mode=prepared.plan.mode,
        dependence=[] if independent else dependence_terms(mixture, patterns, comparisons),
    )
    return replace(trained, diagnostics=diagnose(trained, estimates))


def _exact_top(prepared: Prepared, estimates: Estimates, field: int) -> int | None:
    """The number of pairs at a comparison's top level, if counting them would improve on the sample."""
    patterns = estimates.patterns
    if patterns.share.min() == 1 or patterns.by_level(estimates.others_seen, field)[0] >= _AMPLY_SEEN:
        return None
    return agreeing_pairs(prepared, prepared.plan.ladders[field])


def _refuse_hopeless(model: Spec, patterns: Patterns, em: bool) -> None:
    if patterns.labelled_matches.any():
        return
    if not em:
        raise TrainingError("Without EM, m comes from labelled matches alone, and there are none. Add some.")
    rules = "; ".join(rule[:100] for rule in model.blocking)
    if not patterns.blocked.any():
        raise TrainingError(
            f"The blocking rules find no pairs to learn from: {rules}. Loosen them, or add one."
        )
    levels = patterns.level[patterns.states[patterns.blocked, 0]]
    if len(model.comparisons) == 1 and model.blocking and len(np.unique(levels)) == 1:
        raise TrainingError(
            f"Nothing is left to estimate from: blocking on {rules} settles {model.comparisons[0].name!r}, "
            "the only comparison. Add a comparison on another column, or pass labels."
        )


def _as_labelled(known: Known, patterns: Patterns) -> Known:
    """Fix m at what the labelled matches show, so that only u and the prior are left to estimate."""
    counts = patterns.labelled_counts
    shown = patterns.level_totals(patterns.normalised(counts + typical_matches(patterns)))
    return replace(known, m=np.where(np.isnan(known.m), shown, known.m))
