"""Build an untrained model from the data, or add blocking rules to the user's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sqlfs.auto.attributes import Attribute, select_attributes
from sqlfs.auto.blocking import LEAST_PAIRS, choose_blocking
from sqlfs.auto.comparisons import code_words, comparison_for, joined_text, text_comparison, value_of
from sqlfs.auto.kinds import KINDS, TOKENISED
from sqlfs.auto.wishes import Wishes
from sqlfs.compare.operand import Operand
from sqlfs.compiler.source import Source, fold, pairs_among, renamed
from sqlfs.engines import Engine
from sqlfs.errors import TrainingError
from sqlfs.model import Model
from sqlfs.prepare.prepared import input_columns


def design(engine: Engine, sources: Sequence[Source], wishes: Wishes) -> tuple[Model, list[str]]:
    """A model, and sentences that say what was chosen and why."""
    selection = select_attributes(engine, sources, wishes)
    taken = {fold(name) for name in input_columns(Model(wishes.compare))} if wishes.compare else set()
    attributes = [replace(each, is_theirs=fold(each.name) in taken) for each in selection.attributes]
    by_name = {each.name: each for each in attributes}
    free = [each for each in attributes if not each.is_theirs and each.kind != "longitude"]
    mingled = [each for each in free if each.name in selection.mingled]
    apart = [each for each in free if each not in mingled]
    joined = [joined_text(mingled)] if mingled else []
    comparisons = [comparison_for(each, by_name, is_linkage=len(sources) > 1) for each in apart]
    comparisons += [text_comparison(value, is_long=False) for value in joined]
    comparisons += [
        code_words(value_of(each))
        for each in free
        if each.kind == "title" and each.typical.shapes["coded"] > 0.25
    ]
    if not comparisons and not wishes.compare:
        raise TrainingError(
            f"No column is left to compare. {' '.join(selection.choices)} Name some with use."
        )
    model = Model([*wishes.compare, *comparisons], rename=selection.rename if any(selection.rename) else ())
    texts = [*(value_of(each) for each in apart if each.kind in TOKENISED), *joined]
    model, blocking = _blocked(engine, sources, model, wishes, attributes, texts)
    together = (
        [f"Compared {_listed(mingled)} as one text, since words stray between them."] if mingled else []
    )
    return model, [*_described(apart), *together, *selection.choices, blocking]


def with_blocking(
    engine: Engine, sources: Sequence[Source], model: Model, wishes: Wishes
) -> tuple[Model, list[str]]:
    """The user's model, with rules on the columns that it compares if it has none."""
    if model.blocking and not wishes.blocking:
        return model, []
    sources = renamed(sources, model.rename)
    pairs = pairs_among(sources, model.mode_for(len(sources)))
    if pairs <= LEAST_PAIRS and not wishes.blocking:
        return model, []
    selection = select_attributes(engine, sources, Wishes(use=input_columns(model)))
    attributes = [replace(each, is_theirs=True) for each in selection.attributes]
    texts = [value_of(each) for each in attributes if each.kind in TOKENISED]
    model, blocking = _blocked(engine, sources, model, wishes, attributes, texts)
    return model, [blocking]


def _blocked(
    engine: Engine,
    sources: Sequence[Source],
    model: Model,
    wishes: Wishes,
    attributes: Sequence[Attribute],
    texts: Sequence[Operand],
) -> tuple[Model, str]:
    if wishes.blocking:
        return model.replace(blocking=wishes.blocking), "Blocked on the rules that were given."
    blocking = choose_blocking(engine, renamed(sources, model.rename), model, attributes, texts)
    if not blocking.rules:
        return model, "Compared every pair, since there are few."
    added = [feature for feature in blocking.features if feature not in model.all_features]
    model = replace(model, blocking=blocking.rules, features=[*model.features, *added])
    more = f"; and {len(blocking.labels) - 4} more rules" if len(blocking.labels) > 4 else ""
    return model, f"Blocked on {'; '.join(blocking.labels[:4])}{more}."


def _described(attributes: Sequence[Attribute]) -> list[str]:
    by_kind = defaultdict(list)
    for attribute in attributes:
        by_kind[attribute.kind].append(attribute)
    parts = [f"{_listed(group)} as {KINDS[kind]}" for kind, group in by_kind.items()]
    return [f"Compared {'; '.join(parts)}."] if parts else []


def _listed(attributes: Sequence[Attribute]) -> str:
    return ", ".join(repr(attribute.name) for attribute in attributes)
