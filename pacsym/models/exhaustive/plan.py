"""What a finite check is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Generic, TypeVar

Group = TypeVar("Group")

# A number says that so many more cases hold; a string describes a case that fails.
Findings = Iterator[int | str]


@dataclass(frozen=True)
class Plan(Generic[Group]):
    """A statement and its cases, in groups from the smallest up. Progress is counted in groups."""

    statement: str
    size: str
    groups: Sequence[Group]
    examine: Callable[[Group], Findings]


def compositions(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    """Every way to write `total` as an ordered sum of `parts` natural numbers."""
    for bars in combinations(range(total + parts - 1), parts - 1):
        yield tuple(right - left - 1 for left, right in pairwise((-1, *bars, total + parts - 1)))


def distributions(points: int, denominator: int) -> Iterator[tuple[Fraction, ...]]:
    """Every distribution on `points` points whose masses are multiples of 1/`denominator`."""
    for weights in compositions(denominator, points):
        yield tuple(Fraction(weight, denominator) for weight in weights)


def listed(values: Sequence[object]) -> str:
    return "(" + ", ".join(map(str, values)) + ")"
