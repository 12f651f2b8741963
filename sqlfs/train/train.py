"""Training, step by step."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from sqlfs.compiler.plan import Plan
from sqlfs.errors import NoCandidatesError, TrainingError
from sqlfs.parts.spec import Spec
from sqlfs.prepare import Prepared
from sqlfs.train.adjustment import Regression, adjusted
from sqlfs.train.competition import Competition, compete
from sqlfs.train.doubts import doubts
from sqlfs.train.fields import fields_of
from sqlfs.train.findings import diagnose
from sqlfs.train.gather import CANDIDATE_PAIRS, agreeing_pairs, sample_pairs
from sqlfs.train.hypotheses import Hypothesis, hypotheses
from sqlfs.train.labels import entity_label, labelled_counts
from sqlfs.train.mixture import Mixture
from sqlfs.train.options import TrainOptions
from sqlfs.train.parameters import Estimates, rounded
from sqlfs.train.priors import Priors
from sqlfs.train.relations import differ_by_degree
from sqlfs.train.scored import ScoredPairs
from sqlfs.train.starts import typical_mixture
from sqlfs.train.terms import dependence_terms
from sqlfs.train.vectors import Vectors, tabulate

ModelT = TypeVar("ModelT", bound=Spec)

# With no duplicates in sight, the prior expects this many in all, so that no coincidence passes for one.
_NO_MATCHES = 1e-3
# A level that was seen this often among non-matches is known within 1%, and needs no exact count.
_AMPLY_SEEN = 10_000
# On this many matches, an m is known within about 0.02.
_ENOUGH_MATCHES = 2000
# Before the competition, each class of look-alikes is this much a class of matches, so that it can win.
_BENEFIT_OF_DOUBT = 0.03
# The weight that a mixture's own probabilities keep in the competition, if the counts decided them.
_TRUST = 0.1


def train(
    prepared: Prepared, model: ModelT, options: TrainOptions, duplicate_free: Mapping[int, bool]
) -> ModelT:
    """The model with its parameters estimated. The prepared table must carry the `entity` column.

    `duplicate_free` holds what the user has said of some inputs, by their positions.
    """
    plan = prepared.plan
    if plan.possible_pairs == 0:
        raise TrainingError("There are no pairs of records to learn from. Check that the inputs have rows.")
    with prepared.engine.scratch(), prepared.engine.working("Training"):
        vectors, priors, found = _fitted_mixtures(prepared, model, options)
        mixture, competition = found[0].mixture, None
        trained = _parameters(prepared, model, mixture, vectors, options)
        may_compete = len(duplicate_free) < len(plan.sources) or any(duplicate_free.values())
        if plan.mode == "link" and may_compete and options.em and not options.independent:
            if priors.is_identified or options.entity is not None:
                start = found[0].with_doubts(_BENEFIT_OF_DOUBT)
            else:
                start = typical_mixture(vectors, priors, min(source.rows for source in plan.sources) / 2)
            rival = _parameters(prepared, model, start, vectors, options)
            if priors.is_identified and differ_by_degree(mixture, vectors, priors):
                # Variants would pass for duplicates, and it is safer to keep records apart.
                duplicate_free = dict.fromkeys(range(len(plan.sources)), True) | dict(duplicate_free)
            rival, competition = _with_competition(
                prepared, rival, duplicate_free, _TRUST * priors.is_identified
            )
            if competition is not None and (competition.duplicate_free or not priors.is_identified):
                trained = rival
    free = (
        competition.duplicate_free if competition else [n for n, is_free in duplicate_free.items() if is_free]
    )
    trained = replace(trained, duplicate_free=free)
    reasons = list(doubts(found, vectors, priors, competition))
    return replace(
        trained, diagnostics=diagnose(trained, plan, Estimates.of(mixture, vectors), competition, reasons)
    )


def _fitted_mixtures(
    prepared: Prepared, model: Spec, options: TrainOptions
) -> tuple[Vectors, Priors, list[Hypothesis]]:
    fields = fields_of(prepared.plan, model)
    labelled = labelled_counts(
        prepared, fields, options.labels if options.counts_labels else None, options.entity
    )
    # Where matches are rare among the candidates, a first sample holds too few of them.
    for candidates in (CANDIDATE_PAIRS, 10 * CANDIDATE_PAIRS):
        sample = sample_pairs(prepared, fields, entity_label(prepared, options.entity), candidates)
        vectors = tabulate(fields, sample, labelled)
        if reason := _hopelessness(prepared.plan, model, vectors, options.em):
            if options.labels is None or options.counts_labels:
                raise (TrainingError if vectors.blocked.any() else NoCandidatesError)(reason)
            return _fitted_mixtures(prepared, model, replace(options, em=False))
        priors = Priors.of(model, vectors, prepared.plan.rows)
        found = hypotheses(
            vectors, priors if options.em else _as_labelled(priors, vectors), options.independent
        )
        seen = Estimates.of(found[0].mixture, vectors).matches_seen[vectors.spans[0]].sum()
        if min(sample.shares[:-1]) == 1 or seen > min(_ENOUGH_MATCHES, 0.7 * found[0].mixture.matches):
            break
    return vectors, priors, found


def _parameters(
    prepared: Prepared, model: ModelT, mixture: Mixture, vectors: Vectors, options: TrainOptions
) -> ModelT:
    estimates = Estimates.of(mixture, vectors)
    comparisons = [
        estimates.trained(field, comparison, _exact_top(prepared, estimates, field))
        for field, comparison in enumerate(model.comparisons)
    ]
    return replace(
        model,
        comparisons=comparisons,
        prior=_prior(mixture.matches, prepared),
        mode=prepared.plan.mode,
        dependence=[] if options.independent else dependence_terms(mixture, vectors, comparisons),
    )


def _prior(matches: float, prepared: Prepared) -> float:
    return rounded(min(max(matches, _NO_MATCHES) / prepared.plan.possible_pairs, 0.999))


def _with_competition(
    prepared: Prepared, model: ModelT, stated: Mapping[int, bool], trust: float
) -> tuple[ModelT, Competition | None]:
    pairs = ScoredPairs.of(prepared, model)
    if not len(pairs):
        return model, None
    regression = Regression(model, pairs.levels, pairs.weights)
    competition = compete(pairs, regression, [source.rows for source in prepared.plan.sources], stated, trust)
    shift, prior = regression.coefficients[0], _prior(competition.found, prepared)
    return adjusted(
        model, shift, regression.by_level(), prior, pairs.levels, competition.matches
    ), competition


def _exact_top(prepared: Prepared, estimates: Estimates, field: int) -> int | None:
    """The number of pairs at a comparison's top level, if counting them would improve on the sample."""
    vectors = estimates.vectors
    if vectors.share.min() == 1 or vectors.by_level(estimates.others_seen, field)[0] >= _AMPLY_SEEN:
        return None
    return agreeing_pairs(prepared, prepared.plan.ladders[field])


def _hopelessness(plan: Plan, model: Spec, vectors: Vectors, em: bool) -> str | None:
    """Why nothing can be learned, if that is so."""
    if vectors.labelled_matches.any():
        return None
    if not em:
        return "Without EM, m comes from labelled matches alone, and there are none. Add some."
    rules = "; ".join(rule[:100] for rule in model.blocking)
    if not vectors.blocked.any():
        return f"The blocking rules find no pairs to learn from: {rules}. Loosen them, or add one."
    top = plan.ladders[0].steps[0].condition
    if len(model.comparisons) == 1 and all(top in join.terms for join in plan.joins):
        return (
            f"Nothing is left to estimate from: blocking on {rules} settles {model.comparisons[0].name!r}, "
            "the only comparison. Add a comparison on another column, or pass labels."
        )
    return None


def _as_labelled(priors: Priors, vectors: Vectors) -> Priors:
    """Fix m at what the labelled matches show, so that only u and the prior are left to estimate."""
    shown = vectors.level_totals(vectors.normalised(vectors.labelled_counts + priors.typical))
    return replace(priors, fixed_m=np.where(np.isnan(priors.fixed_m), shown, priors.fixed_m))
