"""The probability that a pair is in the sample, given how likely each of its states is.

That depends on the first join whose tests all hold. Summing over every vector would take for ever,
so this walks the fields in turn and remembers only which joins are still possible.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Exposure:
    def __init__(self, allowed: Sequence[Sequence[int]], shares: Sequence[float]) -> None:
        """`allowed` holds, for each field and state, a bit for each join that the state does not rule out."""
        joins = len(shares) - 1
        everything = (1 << joins) - 1
        self._next: list[NDArray[np.int64]] = []
        alive = [everything]
        for index, masks in enumerate(allowed):
            safe = everything
            for mask in (mask for later in allowed[index + 1 :] for mask in later):
                safe &= mask
            known: dict[int, int] = {}
            steps = [
                [known.setdefault(_trimmed(a & mask, safe), len(known)) for mask in masks] for a in alive
            ]
            self._next.append(np.array(steps))
            alive = list(known)
        self._finder = np.array([(mask & -mask).bit_length() - 1 if mask else joins for mask in alive])
        self.sampled = np.array(shares)[self._finder]
        self.blocked = (self._finder < joins).astype(float)

    def first_join(self, states: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each vector, the first join that finds it or, if none does, the number of joins."""
        alive = np.zeros(len(states), dtype=np.int64)
        for index, step in enumerate(self._next):
            alive = step[alive, states[:, index]]
        return np.asarray(self._finder[alive])

    def probability(self, probabilities: Sequence[Floats], of: Floats) -> Floats:
        """By class, that `of` being sampled or blocked. `probabilities` go by field, class and state."""
        return self._ahead(probabilities, of)[0][:, 0]

    def sweep(self, probabilities: Sequence[Floats]) -> Iterator[Floats]:
        """For each field in turn, the probability of being sampled, by class, given each of its states.

        The caller may change a field's probabilities in place before it asks for the next.
        """
        ahead = self._ahead(probabilities, self.sampled)
        behind = np.ones((len(probabilities[0]), 1))
        for index, step in enumerate(self._next):
            yield np.einsum("ka,kas->ks", behind, ahead[index + 1][:, step])
            flows = (behind[:, :, None] * probabilities[index][:, None, :]).reshape(len(behind), -1)
            width = ahead[index + 1].shape[1]
            slots = step.ravel() + width * np.arange(len(behind))[:, None]
            sums = np.bincount(slots.ravel(), flows.ravel(), width * len(behind))
            behind = sums.astype(float).reshape(-1, width)

    def _ahead(self, probabilities: Sequence[Floats], outcome: Floats) -> list[Floats]:
        ahead = [np.tile(outcome, (len(probabilities[0]), 1))]
        for step, probability in zip(reversed(self._next), reversed(probabilities), strict=True):
            ahead.append(np.einsum("kas,ks->ka", ahead[-1][:, step], probability))
        return ahead[::-1]


def _trimmed(alive: int, safe: int) -> int:
    """Once a join is sure to hold, the joins after it no longer matter."""
    sure = alive & safe
    return alive & (((sure & -sure) << 1) - 1) if sure else alive
