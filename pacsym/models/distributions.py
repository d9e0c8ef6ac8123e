"""Exact probability on a finite set. A distribution is a list of integer weights, an event a mask."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, compress
from operator import sub

Weights = tuple[int, ...]


def weight(weights: Sequence[int], event: int) -> int:
    return sum(compress(weights, _flags(event, len(weights))))


@lru_cache(maxsize=1024)
def _flags(event: int, points: int) -> bytes:
    return bytes(event >> point & 1 for point in range(points))


def probability(weights: Sequence[int], event: int) -> Fraction:
    return Fraction(weight(weights, event), sum(weights))


def compositions(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    """Every way to write `total` as an ordered sum of `parts` natural numbers."""
    for cuts in combinations_with_replacement(range(total + 1), parts - 1):
        yield tuple(map(sub, (*cuts, total), (0, *cuts)))


def masses(weights: Sequence[int]) -> str:
    return tuple_text(Fraction(w, sum(weights)) for w in weights)


def tuple_text(values: Iterable[object]) -> str:
    return "(" + ", ".join(map(str, values)) + ")"


def seen_set_weights(weights: Sequence[int], draws: int) -> list[int]:
    """For each mask, the weight of the samples that show just those points, out of sum(weights)^draws."""
    inside = [0]
    for w in weights:
        inside += [total + w for total in inside]
    law: list[int] = [total**draws for total in inside]
    for point in range(len(weights)):  # Inclusion and exclusion, one point at a time.
        for seen in range(len(law)):
            if seen >> point & 1:
                law[seen] -= law[seen ^ 1 << point]
    return law


def seen_set_polynomial(weights: Sequence[int], counted: Callable[[int], bool]) -> Counter[int]:
    """The c such that, for all m, the m-samples whose set of points is counted weigh sum(c[b] * b^m)."""
    coefficients = [int(counted(seen)) for seen in range(1 << len(weights))]
    for point in range(len(weights)):
        for seen in range(len(coefficients)):
            if not seen >> point & 1:
                coefficients[seen] -= coefficients[seen | 1 << point]
    by_weight: Counter[int] = Counter()
    for seen, coefficient in enumerate(coefficients):
        by_weight[weight(weights, seen)] += coefficient
    return by_weight
