"""What a finite check is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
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


def listed(values: Iterable[object]) -> str:
    return "(" + ", ".join(map(str, values)) + ")"
