"""What a user can ask of clustering."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args

from sqlfs.compiler.source import Source
from sqlfs.errors import InputError, suggest
from sqlfs.parts.spec import Spec
from sqlfs.weights import cut_weight

Method = Literal["evidence", "components"]

_DEFAULT_THRESHOLD = 0.5
# Beyond any sum of weights. It stands in for the infinite weights of the probabilities 0 and 1.
_ENDLESS = 1e9


@dataclass(frozen=True)
class Rules:
    #: The least probability at which records, or groups of them, are joined. Default: the model's, or 0.5.
    threshold: float | None = None
    #: "evidence" weighs all that lies between two groups. "components" follows every pair.
    method: Method = "evidence"
    #: Whether every input holds each entity at most once, or none need. Default: as the model says.
    one_to_one: bool | None = None
    #: The names, or positions from 0, of the inputs that hold each entity at most once.
    duplicate_free: Sequence[str | int] | str | None = None
    #: Pairs of ids that belong together, and pairs that do not, whatever their scores.
    must_link: Any = None
    cannot_link: Any = None
    #: The user's labels, by the keys of their records. It is no option, but comes from `labels` and `ask`.
    labelled: Mapping[tuple[int, int], bool] = field(default_factory=dict)

    def __post_init__(self) -> None:
        cut_weight(self.threshold)
        if self.method not in get_args(Method):
            raise InputError(
                f"There is no method {self.method!r}. {suggest(str(self.method), get_args(Method))}"
            )
        if self.one_to_one is not None and self.duplicate_free is not None:
            raise InputError("Give one_to_one or duplicate_free, not both.")
        if self.method == "components" and (
            self.one_to_one or self.duplicate_free or self.cannot_link is not None
        ):
            raise InputError(
                "Connected components follow every pair, so they cannot keep records apart. "
                "Use the default method with one_to_one, duplicate_free or cannot_link."
            )

    @classmethod
    def of(cls, **options: Any) -> "Rules":
        rules = cls.taken_from(options)
        for name in options:
            raise InputError(f"There is no option {name!r}. {suggest(name, cls.options())}")
        return rules

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "Rules":
        """The rules among some keyword arguments, from which they are removed."""
        return cls(**{name: options.pop(name) for name in cls.options() if name in options})

    @classmethod
    def options(cls) -> list[str]:
        return [each.name for each in fields(cls) if each.name != "labelled"]

    def threshold_for(self, model: Spec) -> float:
        return next(
            each for each in (self.threshold, model.threshold, _DEFAULT_THRESHOLD) if each is not None
        )

    def cut_for(self, model: Spec) -> float:
        return min(max(cut_weight(self.threshold_for(model)), -_ENDLESS), _ENDLESS)

    def stated_inputs(self, model: Spec, sources: Sequence[Source], is_lookup: bool) -> dict[int, bool]:
        """Whether each input is duplicate-free, by its position, if the user has said."""
        if is_lookup:
            # Any number of rows may have the same record of the reference.
            return {0: False}
        is_open = self.one_to_one is None and self.duplicate_free is None and self.method != "components"
        if is_open and not (model.duplicate_free and model.diagnostics is None):
            return {}
        free = self.free_inputs(model, sources)
        return {source: source in free for source in range(len(sources))}

    def free_inputs(self, model: Spec, sources: Sequence[Source]) -> frozenset[int]:
        """The positions of the duplicate-free inputs."""
        if self.one_to_one is False or self.method == "components":
            return frozenset()
        names = [source.name for source in sources]
        if len(names) == 1:
            if self.one_to_one or self.duplicate_free:
                raise InputError("A single input that is duplicate-free has nothing to match. Add another.")
            return frozenset()
        if self.one_to_one:
            return frozenset(range(len(names)))
        given = model.duplicate_free if self.duplicate_free is None else self.duplicate_free
        return frozenset(_place(each, names) for each in ([given] if isinstance(given, str | int) else given))


def _place(given: str | int, names: list[str]) -> int:
    if given in names:
        return names.index(str(given))
    if isinstance(given, int) and 0 <= given < len(names):
        return given
    raise InputError(f"duplicate_free names {given!r}, which is no input. {suggest(str(given), names)}")
