"""Train the user's model, or build one and train it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlfs.auto.competition import with_competition
from sqlfs.auto.design import design, with_blocking
from sqlfs.auto.wishes import Wishes
from sqlfs.compiler.source import Source, pairs_among
from sqlfs.engines import Engine
from sqlfs.errors import InputError
from sqlfs.model import Model
from sqlfs.parts.comparison import Comparison, Level
from sqlfs.parts.diagnostics import Diagnostics
from sqlfs.prepare import Prepared, prepare
from sqlfs.train import train

# However poor the data, a pair that is more than twice as likely wrong as right is not linked unasked.
_LEAST_THRESHOLD = 1 / 3
_NO_PAIRS = Model(
    [Comparison("nothing", [Level("FALSE", m=0.5, u=0.5), Level(m=0.5, u=0.5)])],
    prior=1e-9,
    diagnostics=Diagnostics(warnings=["There is no pair of records to compare, so nothing was learned."]),
)


def fit(
    engine: Engine,
    sources: Sequence[Source],
    model: Model | None,
    wishes: Wishes,
    frequencies: Mapping[str, str],
    only_training: bool = False,
) -> tuple[Prepared, Model]:
    """The trained model, and the prepared records on which later stages can go on."""
    if model is not None and (wishes.use or wishes.ignore or wishes.kinds or wishes.compare):
        raise InputError(
            "use, ignore, kinds and compare guide the building of a model. With one, leave them out."
        )
    if model is None and not pairs_among(sources, "link" if sources[1:] else "dedupe"):
        return prepare(engine, sources, _NO_PAIRS), _NO_PAIRS
    with engine.working("Looking at the data"):
        if model is None:
            start, choices = design(engine, sources, wishes)
        else:
            start, choices = with_blocking(engine, sources, model, wishes)
    carried = [] if wishes.entity is None else [wishes.entity]
    prepared = prepare(
        engine,
        sources,
        start,
        carried,
        frequencies,
        "train" if only_training and model is not None else "train and cluster",
    )
    options = {name: getattr(wishes, name) for name in ("labels", "entity", "em", "independent")}
    trained = train(prepared, start, **options)
    if model is None:
        trained, decisions = _decided(prepared, trained, wishes)
        choices += decisions
    assert trained.diagnostics is not None
    # Advice on single levels is for their author, and nobody wrote those of a model that was built.
    advice = () if model is None else trained.diagnostics.advice
    diagnostics = replace(trained.diagnostics, choices=choices, advice=advice)
    return prepared, trained.replace(diagnostics=diagnostics)


def _decided(prepared: Prepared, model: Model, wishes: Wishes) -> tuple[Model, list[str]]:
    """Settle how the model's pairs are to be clustered."""
    if prepared.plan.mode == "link":
        is_unlabelled = wishes.labels is None and wishes.entity is None
        model = with_competition(prepared, model, is_unlabelled, wishes.independent)
    if model.duplicate_free:
        names = " and ".join(repr(prepared.plan.sources[place].name) for place in model.duplicate_free)
        return model, [f"Found no sign of duplicates within {names}, so records there compete for partners."]
    if model.diagnostics is None or model.diagnostics.expected_f1 is None:
        return model, []
    # Linking a pair raises the expected F1 when its probability is over half of that F1.
    threshold = round(max(model.diagnostics.expected_f1 / 2, _LEAST_THRESHOLD), 2)
    return model.replace(threshold=threshold), [
        f"Chose the threshold {threshold}, where the expected F1 peaks."
    ]
