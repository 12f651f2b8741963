"""What a user may tell training."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class TrainOptions:
    #: Pairs that are known: any input with `id_l`, `id_r` and `label`, or a list of such rows.
    labels: Any = None
    #: A column that names each record's entity, where it is known.
    entity: str | None = None
    #: With False, m comes from the labels alone.
    em: bool = True
    #: With True, comparisons are taken to be independent, and the model has no dependence terms.
    independent: bool = False

    @property
    def counts_labels(self) -> bool:
        """Whether the labels take part in training. Otherwise they correct the model afterwards."""
        return self.labels is not None and (self.independent or not self.em)
