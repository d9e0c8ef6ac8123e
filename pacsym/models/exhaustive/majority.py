"""MidLearn's choice, and one round of boosting by majority.

Only where a hypothesis errs matters, so the target is 0 and the points are the patterns of mistakes:
bit i of a point says that hypothesis i + 1 is wrong there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray

from pacsym.models.boosting import fewest_mistakes
from pacsym.models.exhaustive.plan import Findings, Plan, compositions, listed
from pacsym.models.recursion import g, maj_learn, tau
from pacsym.models.weights import (
    NeverReturns,
    Weights,
    masses,
    probability,
    sample2_weights,
    sample3_weights,
    weight,
)

FIRST, SECOND, THIRD = 0b10101010, 0b11001100, 0b11110000
_INNER_GOALS = (Fraction(1, 4), Fraction(2, 5), Fraction(9, 20), Fraction(7, 15))


class ExactOperations:
    """Exact laws on the 8 patterns. `learn` returns the three hypotheses in turn, and notes their errors."""

    def __init__(self, offsets: Sequence[int] = ()) -> None:
        self.errors: list[Fraction] = []
        self._offsets = iter(offsets)

    def learn(self, source: Weights) -> int:
        hypothesis = (FIRST, SECOND, THIRD)[len(self.errors)]
        self.errors.append(probability(source, hypothesis))
        return hypothesis

    def estimate(self, hypothesis: int, source: Weights, accuracy: Fraction) -> Fraction:
        return probability(source, hypothesis) + next(self._offsets) * accuracy

    def sample2(self, source: Weights, first: int) -> Weights:
        return sample2_weights(source, first)

    def sample3(self, source: Weights, first: int, second: int) -> Weights:
        return sample3_weights(source, first ^ second)

    def majority(self, first: int, second: int, third: int) -> int:
        return first & second | first & third | second & third


def _choice_plan(
    statement: str, choose: Callable[[Sequence[Sequence[int]]], int], most: int
) -> Plan[tuple[int, int]]:
    def examine(group: tuple[int, int]) -> Findings:
        candidates, size = group
        for rounds in product(product((1, 0), repeat=candidates), repeat=size):
            totals, chosen = [sum(column) for column in zip(*rounds, strict=True)], choose(rounds)
            if totals[chosen] == min(totals):
                yield 1
            else:
                yield f"mistakes {listed(rounds)}: cpt = {listed(totals)} but opt = {chosen + 1}"

    groups = list(product((1, 2, 3), range(1, most + 1)))
    return Plan(
        statement, f"every table of mistakes of up to 3 candidates on up to {most} examples", groups, examine
    )


def midlearn_argmin(larger: bool) -> Plan[tuple[int, int]]:
    def choose(rounds: Sequence[Sequence[int]]) -> int:
        return fewest_mistakes(list(zip(*rounds, strict=True)), [1] * len(rounds))

    statement = "Choosing after the sampling loop, MidLearn returns a candidate with the fewest mistakes"
    return _choice_plan(statement, choose, 6 if larger else 4)


def midlearn_argmin_as_printed(larger: bool) -> Plan[tuple[int, int]]:
    def choose(rounds: Sequence[Sequence[int]]) -> int:
        totals, best = [0] * len(rounds[0]), 0
        for wrong in rounds:
            totals = [total + new for total, new in zip(totals, wrong, strict=True)]
            for i in range(1, len(totals)):
                if totals[i] < totals[best]:
                    best = i
        return best

    statement = "Choosing inside the sampling loop, MidLearn returns a candidate with the fewest mistakes"
    return _choice_plan(statement, choose, 4)


def reweighting(larger: bool) -> Plan[int]:
    def examine(denominator: int) -> Findings:
        for weights in compositions(denominator, 4):
            beta = probability(weights, FIRST)
            if not 0 < beta < 1:
                continue
            second = sample2_weights(weights, FIRST)
            for event in range(16):
                right, wrong = probability(second, event & ~FIRST), probability(second, event & FIRST)
                holds = probability(weights, event) == 2 * (1 - beta) * right + 2 * beta * wrong
                yield 1 if holds else f"D = {masses(weights)}, event {event:04b}"

    most = 16 if larger else 6
    statement = "For 0 < b1 < 1, D(A) = 2 (1 - b1) D2(A, h1 right) + 2 b1 D2(A, h1 wrong)"
    return Plan(statement, f"every event on 4 points, denominators up to {most}", range(2, most + 1), examine)


def majority_error(larger: bool) -> Plan[int]:
    def examine(denominator: int) -> Findings:
        for weights in compositions(denominator, 8):
            if 2 * weight(weights, FIRST) > denominator:
                continue
            operations = ExactOperations()
            try:
                error = probability(weights, maj_learn(operations, weights))
            except NeverReturns:
                continue
            beta = max(operations.errors)
            if 2 * beta <= 1:
                yield (
                    1 if error <= g(beta) else f"patterns of mistakes {masses(weights)}: {error} > g({beta})"
                )

    most = 14 if larger else 8
    statement = "If its three hypotheses have errors at most b <= 1/2, MajLearn has error at most g(b)"
    return Plan(
        statement, f"every joint law of mistakes, denominators up to {most}", range(2, most + 1), examine
    )


def sample2_cost(larger: bool) -> Plan[int]:
    def examine(denominator: int) -> Findings:
        for wrong, inner in product(range(denominator + 1), _INNER_GOALS):
            beta, goal = Fraction(wrong, denominator), g(inner)
            if beta <= inner and beta + goal / 3 > 2 * goal / 3:
                # On each side of the coin the wait is geometric.
                mean = (1 / beta + 1 / (1 - beta)) / 2
                yield 1 if mean <= max(3 / goal, 1 / (1 - inner)) else f"eps'' = {inner}, b1 = {beta}: {mean}"

    most = 200 if larger else 40
    statement = "Under Ev, Sample2 makes at most max(3/eps', 1/(1 - eps'')) draws on average"
    return Plan(statement, f"4 values of eps'', denominators up to {most}", range(1, most + 1), examine)


@dataclass(frozen=True)
class _Round:
    """The laws (w00, w01, w10, w11) of one denominator in which, under Ev, RecLearn can reach Sample3."""

    inner: Fraction
    accuracy: Fraction
    total: int
    laws: NDArray[np.int64]

    def second_error(self) -> NDArray[np.int64]:
        return self.laws[:, 0] + self.laws[:, 2]

    def report(self, holds: NDArray[np.bool_]) -> Findings:
        yield int(holds.sum())
        for law in self.laws[~holds].tolist():
            yield (
                f"eps'' = {self.inner}, eps' = {g(self.inner)}, (w00, w01, w10, w11) = {masses(law)}: "
                f"e = {Fraction(law[0] + law[2], self.total)}, "
                f"Pr(h1 != h2) = {Fraction(law[1] + law[2], self.total)}"
            )


def _four_weights(total: int) -> NDArray[np.int64]:
    """Every law in which h1 errs at most half of the time."""
    w00, w01, w10 = np.indices((total // 2 + 1, total // 2 + 1, total + 1)).reshape(3, -1)
    laws = np.column_stack([w00, w01, w10, total - w00 - w01 - w10])
    return laws[(laws[:, 3] >= 0) & (2 * (w00 + w01) <= total)]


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
    laws = _four_weights(total)
    w00, w01, w10, _ = laws.T
    wrong = w00 + w01
    right = total - wrong
    for inner in _INNER_GOALS:
        goal = g(inner)
        accuracy, threshold = test(goal, inner)
        first_goes_on = (wrong > floor(total * goal / 3)) & (wrong <= floor(total * inner))
        second_is_good = (
            w00 * right + w10 * wrong
        ) * inner.denominator <= 2 * wrong * right * inner.numerator
        second_goes_on = w00 + w10 > floor(total * (threshold - accuracy))
        yield _Round(inner, accuracy, total, laws[first_goes_on & second_is_good & second_goes_on])


def _round_plan(
    statement: str, test: Test, claim: Callable[[_Round], NDArray[np.bool_]], larger: bool
) -> Plan[int]:
    def examine(total: int) -> Findings:
        for reached in _rounds(total, test):
            yield from reached.report(claim(reached))

    most = 140 if larger else 80
    scope = f"4 values of eps'', every joint law of mistakes with denominator up to {most}"
    return Plan(statement, scope, range(1, most + 1), examine)


def _disagrees_enough(reached: _Round) -> NDArray[np.bool_]:
    return reached.laws[:, 1] + reached.laws[:, 2] >= ceil(reached.total * g(reached.inner) / 4)


def sample3_cost(larger: bool) -> Plan[int]:
    statement = "With tau = (1 - 2 eps'') eps'/8, Sample3 runs only if Pr(h1 != h2) >= eps'/4"
    return _round_plan(statement, _repaired, _disagrees_enough, larger)


def sample3_cost_as_printed(larger: bool) -> Plan[int]:
    statement = "With tau = (1 - 2 eps') eps'/8, Sample3 runs only if Pr(h1 != h2) >= eps'/4"
    return _round_plan(statement, _printed_tau, _disagrees_enough, larger)


def sample3_cost_test_as_printed(larger: bool) -> Plan[int]:
    statement = (
        "With the test err2 <= eps - tau, where eps = g(eps'), Sample3 runs only if Pr(h1 != h2) >= eps'/4"
    )
    return _round_plan(statement, _printed_epsilon, _disagrees_enough, larger)


def h2_error_range(larger: bool) -> Plan[int]:
    def claim(reached: _Round) -> NDArray[np.bool_]:
        return reached.second_error() >= ceil(reached.total * (g(reached.inner) - 2 * reached.accuracy))

    return _round_plan(
        "If Sample3 runs, the error e of h2 under D' is at least eps' - 2 tau", _repaired, claim, larger
    )


def h2_error_range_as_printed(larger: bool) -> Plan[int]:
    def claim(reached: _Round) -> NDArray[np.bool_]:
        least = ceil(reached.total * (g(reached.inner) - reached.accuracy))
        return (least <= reached.second_error()) & (
            reached.second_error() <= floor(reached.total * reached.inner)
        )

    statement = "If Sample3 runs, the error e of h2 under D' lies between eps' - tau and eps''"
    return _round_plan(statement, _printed_tau, claim, larger)
