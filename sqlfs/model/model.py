"""The immutable Model."""

import dataclasses
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from sqlfs.compiler import emit
from sqlfs.errors import ModelError
from sqlfs.files.atomic import atomic_path
from sqlfs.model import file, splink
from sqlfs.model.describe import describe
from sqlfs.parts import checks
from sqlfs.parts.diagnostics import Diagnostics
from sqlfs.parts.spec import Spec

_EDITED = "The model was edited after it was trained, so its diagnostics no longer apply."


@dataclass(frozen=True, repr=False)
class Model(Spec):
    """A Fellegi-Sunter model: comparisons, blocking rules and a prior. It holds no records."""

    def __post_init__(self) -> None:
        super().__post_init__()
        learned = self.diagnostics
        if learned is not None and learned.fingerprint and learned.fingerprint != file.fingerprint(self):
            # Clustering reads `duplicates`, and must not change on account of an unrelated edit.
            checks.settle(self, diagnostics=Diagnostics(notes=[_EDITED], duplicates=learned.duplicates))

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return dataclasses.replace(self, **changes)

    def to_dict(self) -> dict[str, Any]:
        return file.encode(self)

    @classmethod
    def from_dict(cls, document: Any) -> Self:
        """A model from the contents of our model file, or of Splink's."""
        return cls(**file.decode(splink.convert(document) if splink.wrote(document) else document))

    def save(self, path: str | os.PathLike[str]) -> None:
        contents = json.dumps(self.to_dict(), indent=2, ensure_ascii=False, allow_nan=False)
        with atomic_path(path) as temporary:
            temporary.write_text(contents + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open a model file: ours, or one saved by Splink 4 or 5."""
        if not isinstance(path, str | os.PathLike):
            raise ModelError("Model.load takes a file's path. For its contents, use Model.from_dict.")
        with checks.within(str(path)):
            return cls.from_dict(file.read(Path(path).expanduser()))

    def to_sql(
        self,
        *tables: str,
        id: str | Sequence[str],
        dialect: str = "duckdb",
        threshold: float | None = None,
        min_weight: float | None = None,
        details: bool = False,
        columns: Sequence[str] = (),
        names: Sequence[str] | None = None,
        rename: Sequence[Mapping[str, str]] | None = None,
        types: Mapping[str, str] | None = None,
        frequencies: Mapping[str, str] | None = None,
        optimize: bool = True,
        part: emit.Part = "all",
        dbt: bool = False,
    ) -> str:
        """Standalone SQL that scores the pairs of these tables. It takes no connection to make.

        `part` picks the "setup" statements or the "query" alone. With `dbt`, the result is a dbt model.
        """
        options = {name: value for name, value in locals().items() if name not in ("self", "tables")}
        return emit.scoring_sql(self.replace(always=(), never=()), tables, **options)

    def weight_sql(
        self,
        *,
        dialect: str = "duckdb",
        types: Mapping[str, str] | None = None,
        term_frequency: bool = True,
        part: emit.Part = "all",
    ) -> str:
        """The match weight as one SQL expression over your own pairs, with columns NAME_l and NAME_r."""
        return emit.weight_sql(
            self.replace(always=(), never=()),
            dialect=dialect,
            types=types,
            term_frequency=term_frequency,
            part=part,
        )

    def __repr__(self) -> str:
        return describe(self)


def sealed(model: Model, is_sealed: bool = True) -> Model:
    """A model that drops its diagnostics if it is edited or, for our own corrections, one that keeps them."""
    if model.diagnostics is None:
        return model
    fingerprint = file.fingerprint(model) if is_sealed else None
    return model.replace(diagnostics=dataclasses.replace(model.diagnostics, fingerprint=fingerprint))
