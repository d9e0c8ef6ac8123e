"""Learners of arbitrary functions on 2m points, and their errors on every target and sample."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pacsym.models.finite_class import mask_of

Sample = Sequence[tuple[int, int]]
# A learner gives its label for a point, having seen a sample.
Learner = Callable[[Sample, int], int]


def _memorising(guess: Learner) -> Learner:
    return lambda sample, point: dict(sample).get(point, guess(sample, point))


LEARNERS: dict[str, Learner] = {
    "memorise, else 0": _memorising(lambda sample, point: 0),
    "memorise, else the commonest label": _memorising(
        lambda sample, point: int(2 * sum(label for _, label in sample) > len(sample))
    ),
    "memorise, else the parity of the labels": _memorising(
        lambda sample, point: (point + sum(label for _, label in sample)) % 2
    ),
    "nearest neighbour": lambda sample, point: min(sample, key=lambda seen: abs(seen[0] - point))[1],
    "repeat the last label": lambda sample, point: sample[-1][1],
}


def samples(size: int) -> list[tuple[int, ...]]:
    return list(product(range(2 * size), repeat=size))


@cache
def missed_points(learner: str, size: int) -> NDArray[np.int64]:
    """Row j, column k: the mask of the points that the learner gets wrong from sample j of target k."""
    targets = np.arange(1 << 2 * size)
    rows = []
    for drawn in samples(size):
        shown = targets & mask_of(drawn)
        outputs = np.zeros_like(targets)
        for labels in set(shown.tolist()):
            sample = [(point, labels >> point & 1) for point in drawn]
            outputs[labels] = mask_of(p for p in range(2 * size) if LEARNERS[learner](sample, p))
        rows.append(outputs[shown] ^ targets)
    return np.array(rows)
