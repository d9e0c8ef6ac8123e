"""Exact probability on a finite set. A distribution is a list of integer weights, an event a mask."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction

from pacsym.errors import PacsymError

Weights = tuple[int, ...]


class NeverReturns(PacsymError):
    """Sample2 or Sample3 would wait for an example of probability 0."""


def weight(weights: Sequence[int], event: int) -> int:
    return sum(w for point, w in enumerate(weights) if event >> point & 1)


def probability(weights: Sequence[int], event: int) -> Fraction:
    return Fraction(weight(weights, event), sum(weights))


def masses(weights: Sequence[int]) -> str:
    return "(" + ", ".join(str(Fraction(w, sum(weights))) for w in weights) + ")"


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


def sample2_weights(weights: Sequence[int], first_wrong: int) -> Weights:
    """The law of Sample2: half on the mistakes of the first hypothesis, half elsewhere."""
    wrong, right = weight(weights, first_wrong), weight(weights, ~first_wrong)
    if not wrong or not right:
        raise NeverReturns("Sample2 needs a hypothesis that is sometimes right and sometimes wrong")
    return tuple(w * (right if first_wrong >> point & 1 else wrong) for point, w in enumerate(weights))


def sample3_weights(weights: Sequence[int], disagreement: int) -> Weights:
    if not weight(weights, disagreement):
        raise NeverReturns("Sample3 needs two hypotheses that sometimes disagree")
    return tuple(w * (disagreement >> point & 1) for point, w in enumerate(weights))
