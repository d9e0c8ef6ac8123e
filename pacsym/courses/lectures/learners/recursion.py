"""MajLearn and RecLearn, apart from how examples are drawn, so that they run on exact laws too.

The transcribed pseudo-code is repaired in three places: tau uses eps'' and not eps', the second test
compares with eps' and not eps, and the two ceilings in N stop at 0.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol, TypeVar

from pacsym.errors import InputError

Source = TypeVar("Source")
Hypothesis = TypeVar("Hypothesis")

_GRID = 1 << 60


class Operations(Protocol[Source, Hypothesis]):
    def learn(self, source: Source) -> Hypothesis: ...
    def estimate(self, hypothesis: Hypothesis, source: Source, accuracy: Fraction) -> Fraction: ...
    def sample2(self, source: Source, first: Hypothesis) -> Source: ...
    def sample3(self, source: Source, first: Hypothesis, second: Hypothesis) -> Source: ...
    def majority(self, first: Hypothesis, second: Hypothesis, third: Hypothesis) -> Hypothesis: ...


@dataclass
class Calls:
    rec_learn: int = 0
    mid_learn: int = 0
    err_emp: int = 0


def g(error: Fraction) -> Fraction:
    return error * error * (3 - 2 * error)


def g_inverse(error: Fraction) -> Fraction:
    """Rounded down, so that three hypotheses this good still have a majority within `error`."""
    scaled = error.numerator * _GRID**3 // error.denominator
    return Fraction(
        bisect_right(range(_GRID // 2), scaled, key=lambda x: x * x * (3 * _GRID - 2 * x)) - 1, _GRID
    )


def error_levels(epsilon: Fraction, base_error: Fraction) -> list[Fraction]:
    """eps, g^-1(eps), and so on, up to the first that MidLearn reaches."""
    levels = [epsilon]
    while levels[-1] < base_error:
        levels.append(g_inverse(levels[-1]))
        if levels[-1] <= levels[-2]:
            raise InputError("boosting needs errors strictly between 0 and 1/2")
    return levels


def depth_bound(p: Fraction, epsilon: Fraction) -> int:
    """k = ceil(log_{11/8}(p/4)) + ceil(log2(log_{4/3}(1/eps))), each ceiling at least 0. N is 3^k."""
    if epsilon <= 0:
        raise InputError("epsilon must be positive")
    linear = quadratic = 0
    while Fraction(11, 8) ** linear < p / 4:
        linear += 1
    while Fraction(3, 4) ** (1 << quadratic) > epsilon:
        quadratic += 1
    return linear + quadratic


def tau(goal: Fraction, inner_goal: Fraction) -> Fraction:
    return (1 - 2 * inner_goal) * goal / 8


def maj_learn(operations: Operations[Source, Hypothesis], source: Source) -> Hypothesis:
    first = operations.learn(source)
    second = operations.learn(operations.sample2(source, first))
    third = operations.learn(operations.sample3(source, first, second))
    return operations.majority(first, second, third)


def rec_learn(
    operations: Operations[Source, Hypothesis], source: Source, levels: Sequence[Fraction], calls: Calls
) -> Hypothesis:
    """A hypothesis of error at most levels[0], if every MidLearn and ErrEmp keeps its promise."""
    calls.rec_learn += 1
    goal, *inner = levels
    if not inner:
        calls.mid_learn += 1
        return operations.learn(source)
    first = rec_learn(operations, source, inner, calls)
    calls.err_emp += 1
    if operations.estimate(first, source, goal / 3) <= 2 * goal / 3:
        return first
    second = rec_learn(operations, operations.sample2(source, first), inner, calls)
    accuracy = tau(goal, inner[0])
    calls.err_emp += 1
    if operations.estimate(second, source, accuracy) <= goal - accuracy:
        return second
    third = rec_learn(operations, operations.sample3(source, first, second), inner, calls)
    return operations.majority(first, second, third)
