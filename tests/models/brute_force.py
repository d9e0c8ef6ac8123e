"""Plain itertools versions, for the tests and the benchmark to compare with."""

from collections.abc import Sequence
from itertools import combinations


def labellings(hypotheses: Sequence[int], subset: Sequence[int]) -> int:
    mask = sum(1 << point for point in subset)
    return len({h & mask for h in hypotheses})


def growth(hypotheses: Sequence[int], points: int) -> list[int]:
    return [
        max(labellings(hypotheses, subset) for subset in combinations(range(points), size))
        for size in range(points + 1)
    ]


def vc_dimension(hypotheses: Sequence[int], points: int) -> int:
    size = 0
    while 2 << size <= len(hypotheses) and any(
        labellings(hypotheses, subset) == 2 << size for subset in combinations(range(points), size + 1)
    ):
        size += 1
    return size
