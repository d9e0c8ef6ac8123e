"""MidLearn's choice, and one round of boosting by majority.

Only where a hypothesis errs matters, so the target is 0 and the points are the patterns of mistakes:
bit i of a point says that hypothesis i + 1 is wrong there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, wraps
from itertools import product
from math import ceil, floor
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from pacsym.courses.lectures.learners.boosting import fewest_mistakes
from pacsym.courses.lectures.learners.oracles import NeverReturns
from pacsym.courses.lectures.learners.recursion import g, maj_learn, tau
from pacsym.models.checks import Findings, FiniteCheck, finite_check
from pacsym.models.distributions import Weights, compositions, masses, tuple_text, weight

Flags = NDArray[np.bool_]
Rational = Any  # a number of flint, which computes ten times as fast as a Fraction

FIRST, SECOND, THIRD = 0b10101010, 0b11001100, 0b11110000
_INNER_GOALS = (Fraction(1, 4), Fraction(2, 5), Fraction(9, 20), Fraction(7, 15))
_TABLES = "every table of mistakes of up to 3 candidates on up to {most} examples"


def chance(weights: Sequence[int], event: int) -> Rational:
    return fmpq(weight(weights, event), sum(weights))


def sample2_weights(weights: Sequence[int], first_wrong: int) -> Weights:
    """The law of Sample2: half on the mistakes of the first hypothesis, half elsewhere."""
    wrong, right = weight(weights, first_wrong), weight(weights, ~first_wrong)
    if not wrong or not right:
        raise NeverReturns("Sample2 needs a hypothesis that is sometimes right and sometimes wrong")
    return tuple([w * (right if first_wrong >> point & 1 else wrong) for point, w in enumerate(weights)])


def sample3_weights(weights: Sequence[int], disagreement: int) -> Weights:
    if not weight(weights, disagreement):
        raise NeverReturns("Sample3 needs two hypotheses that sometimes disagree")
    return tuple([w * (disagreement >> point & 1) for point, w in enumerate(weights)])


class ExactOperations:
    """Exact laws on the 8 patterns. `learn` returns the three hypotheses in turn, and notes their errors."""

    def __init__(self, offsets: Sequence[int] = ()) -> None:
        self.errors: list[Rational] = []
        self._offsets = iter(offsets)

    def learn(self, source: Weights) -> int:
        hypothesis = (FIRST, SECOND, THIRD)[len(self.errors)]
        self.errors.append(chance(source, hypothesis))
        return hypothesis

    def estimate(self, hypothesis: int, source: Weights, accuracy: Rational) -> Rational:
        return chance(source, hypothesis) + next(self._offsets) * accuracy

    def sample2(self, source: Weights, first: int) -> Weights:
        return sample2_weights(source, first)

    def sample3(self, source: Weights, first: int, second: int) -> Weights:
        return sample3_weights(source, first ^ second)

    def majority(self, first: int, second: int, third: int) -> int:
        return first & second | first & third | second & third


def _choices(choose: Callable[[Sequence[Sequence[int]]], int], most: int) -> Findings:
    for candidates, size in product((1, 2, 3), range(1, most + 1)):
        for rounds in product(product((1, 0), repeat=candidates), repeat=size):
            totals, chosen = [sum(column) for column in zip(*rounds, strict=True)], choose(rounds)
            if totals[chosen] == min(totals):
                yield 1
            else:
                yield f"mistakes {tuple_text(rounds)}: cpt = {tuple_text(totals)} but opt = {chosen + 1}"


@finite_check(_TABLES, most=(4, 6))
def midlearn_argmin(most: int) -> Findings:
    """Choosing after the sampling loop, MidLearn returns a candidate with the fewest mistakes."""
    return _choices(lambda rounds: fewest_mistakes(list(zip(*rounds, strict=True)), [1] * len(rounds)), most)


@finite_check(_TABLES.format(most=4))
def midlearn_argmin_as_printed() -> Findings:
    """Choosing inside the sampling loop, MidLearn returns a candidate with the fewest mistakes."""

    def choose(rounds: Sequence[Sequence[int]]) -> int:
        totals, best = [0] * len(rounds[0]), 0
        for wrong in rounds:
            totals = [total + new for total, new in zip(totals, wrong, strict=True)]
            for i in range(1, len(totals)):
                if totals[i] < totals[best]:
                    best = i
        return best

    return _choices(choose, 4)


@finite_check("every event on 4 points, denominators up to {most}", most=(6, 16))
def reweighting(most: int) -> Findings:
    """For 0 < b1 < 1, D(A) = 2 (1 - b1) D2(A, h1 right) + 2 b1 D2(A, h1 wrong)."""
    for denominator in range(2, most + 1):
        for weights in compositions(denominator, 4):
            beta = chance(weights, FIRST)
            if not 0 < beta < 1:
                continue
            second = sample2_weights(weights, FIRST)
            for event in range(16):
                right, wrong = chance(second, event & ~FIRST), chance(second, event & FIRST)
                holds = chance(weights, event) == 2 * (1 - beta) * right + 2 * beta * wrong
                yield 1 if holds else f"D = {masses(weights)}, event {event:04b}"


@finite_check("every joint law of mistakes, denominators up to {most}", most=(8, 14))
def majority_error(most: int) -> Findings:
    """If its three hypotheses have errors at most b <= 1/2, MajLearn has error at most g(b)."""
    for denominator in range(2, most + 1):
        for weights in compositions(denominator, 8):
            if 2 * weight(weights, FIRST) > denominator:
                continue
            operations = ExactOperations()
            try:
                error = chance(weights, maj_learn(operations, weights))
            except NeverReturns:
                continue
            beta = max(operations.errors)
            if 2 * beta <= 1:
                yield (
                    1 if error <= g(beta) else f"patterns of mistakes {masses(weights)}: {error} > g({beta})"
                )


@finite_check("4 values of eps'', denominators up to {most}", most=(40, 200))
def sample2_cost(most: int) -> Findings:
    """Under Ev, Sample2 makes at most max(3/eps', 1/(1 - eps'')) draws on average."""
    goals = [(inner, g(inner)) for inner in (fmpq(*goal.as_integer_ratio()) for goal in _INNER_GOALS)]
    for denominator in range(1, most + 1):
        for wrong, (inner, goal) in product(range(denominator + 1), goals):
            beta = fmpq(wrong, denominator)
            if beta <= inner and beta + goal / 3 > 2 * goal / 3:
                # On each side of the coin the wait is geometric.
                mean = (1 / beta + 1 / (1 - beta)) / 2
                yield 1 if mean <= max(3 / goal, 1 / (1 - inner)) else f"eps'' = {inner}, b1 = {beta}: {mean}"


@dataclass(frozen=True)
class _Round:
    """The laws (w00, w01, w10, w11) of one denominator in which, under Ev, RecLearn can reach Sample3."""

    inner: Fraction
    accuracy: Fraction
    total: int
    laws: NDArray[np.int64]

    def second_error(self) -> NDArray[np.int64]:
        return self.laws[:, 0] + self.laws[:, 2]

    def report(self, holds: Flags) -> Findings:
        yield int(holds.sum())
        for law in self.laws[~holds].tolist():
            yield (
                f"eps'' = {self.inner}, eps' = {g(self.inner)}, (w00, w01, w10, w11) = {masses(law)}: "
                f"e = {Fraction(law[0] + law[2], self.total)}, "
                f"Pr(h1 != h2) = {Fraction(law[1] + law[2], self.total)}"
            )


# From eps' and eps'': the accuracy of the second estimate, and the value that it is compared with.
Test = Callable[[Fraction, Fraction], tuple[Fraction, Fraction]]


def _repaired(goal: Fraction, inner: Fraction) -> tuple[Fraction, Fraction]:
    return tau(goal, inner), goal - tau(goal, inner)


def _printed_tau(goal: Fraction, inner: Fraction) -> tuple[Fraction, Fraction]:
    accuracy = (1 - 2 * goal) * goal / 8
    return accuracy, goal - accuracy


def _printed_epsilon(goal: Fraction, inner: Fraction) -> tuple[Fraction, Fraction]:
    """One call below the top, where eps is g(eps')."""
    return tau(goal, inner), g(goal) - tau(goal, inner)


def _rounds(total: int, test: Test) -> Iterator[_Round]:
    # The laws form a table, with a row for each (w00, w01) and a column for each w10.
    pairs, w10 = np.indices((total // 2 + 1, total // 2 + 1)).reshape(2, -1), np.arange(total + 1)
    first_wrong = pairs.sum(axis=0)
    for inner in _INNER_GOALS:
        goal = g(inner)
        accuracy, threshold = test(goal, inner)
        first_goes_on = (first_wrong > floor(total * goal / 3)) & (first_wrong <= floor(total * inner))
        w00, w01 = pairs[:, first_goes_on, None]
        wrong = w00 + w01
        right = total - wrong
        second_wrong = w00 * right + w10 * wrong  # under Sample2, out of 2*wrong*right
        second_is_good = second_wrong <= 2 * wrong * right * inner.numerator // inner.denominator
        second_goes_on = w10 > floor(total * (threshold - accuracy)) - w00
        rows, columns = np.nonzero((w10 <= right) & second_is_good & second_goes_on)
        laws = np.array([w00[rows, 0], w01[rows, 0], columns, right[rows, 0] - columns]).T
        yield _Round(inner, accuracy, total, laws)


def _on_each_round(test: Test) -> Callable[[Callable[[_Round], Flags]], FiniteCheck]:
    def examine(claim: Callable[[_Round], Flags], most: int) -> Findings:
        for total in range(1, most + 1):
            for reached in _rounds(total, test):
                yield from reached.report(claim(reached))

    size = "4 values of eps'', every joint law of mistakes with denominator up to {most}"
    return lambda claim: finite_check(size, most=(80, 140))(wraps(claim)(partial(examine, claim)))


def _disagrees_enough(reached: _Round) -> Flags:
    return reached.laws[:, 1] + reached.laws[:, 2] >= ceil(reached.total * g(reached.inner) / 4)


@_on_each_round(_repaired)
def sample3_cost(reached: _Round) -> Flags:
    """With tau = (1 - 2 eps'') eps'/8, Sample3 runs only if Pr(h1 != h2) >= eps'/4."""
    return _disagrees_enough(reached)


@_on_each_round(_printed_tau)
def sample3_cost_as_printed(reached: _Round) -> Flags:
    """With tau = (1 - 2 eps') eps'/8, Sample3 runs only if Pr(h1 != h2) >= eps'/4."""
    return _disagrees_enough(reached)


@_on_each_round(_printed_epsilon)
def sample3_cost_test_as_printed(reached: _Round) -> Flags:
    """With the test err2 <= eps - tau, where eps = g(eps'), Sample3 runs only if Pr(h1 != h2) >= eps'/4."""
    return _disagrees_enough(reached)


@_on_each_round(_repaired)
def h2_error_range(reached: _Round) -> Flags:
    """If Sample3 runs, the error e of h2 under D' is at least eps' - 2 tau."""
    return reached.second_error() >= ceil(reached.total * (g(reached.inner) - 2 * reached.accuracy))


@_on_each_round(_printed_tau)
def h2_error_range_as_printed(reached: _Round) -> Flags:
    """If Sample3 runs, the error e of h2 under D' lies between eps' - tau and eps''."""
    least, error = ceil(reached.total * (g(reached.inner) - reached.accuracy)), reached.second_error()
    return (least <= error) & (error <= floor(reached.total * reached.inner))
