"""The calls that RecLearn makes, and its accuracy."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product

from flint import fmpq

from pacsym.courses.lectures.checks.majority import FIRST, ExactOperations, chance
from pacsym.courses.lectures.learners.oracles import NeverReturns
from pacsym.courses.lectures.learners.recursion import Calls, depth_bound, error_levels, g, rec_learn
from pacsym.models.checks import Findings, finite_check
from pacsym.models.distributions import compositions, masses, weight

# MidLearn's p, and epsilon.
_GOALS = [(p, Fraction(n, 1000)) for p in (3, 4, 5, 6) for n in (900, 400, 200, 100, 50, 20, 11)]
_SIZE = f"{len(_GOALS)} pairs (p, eps): independent mistakes, and all test outcomes to depth {{depth}}"


class _IndependentErrors:
    """A hypothesis is its error rate. It errs independently of all others, so no filter changes that."""

    def __init__(self, error: Fraction) -> None:
        self._error = error

    def learn(self, source: None) -> Fraction:
        return self._error

    def estimate(self, hypothesis: Fraction, source: None, accuracy: Fraction) -> Fraction:
        return hypothesis

    def sample2(self, source: None, first: Fraction) -> None:
        return None

    def sample3(self, source: None, first: Fraction, second: Fraction) -> None:
        return None

    def majority(self, first: Fraction, second: Fraction, third: Fraction) -> Fraction:
        return first * second + (first + second - 2 * first * second) * third


class _ScriptedTests(_IndependentErrors):
    """Each estimate is the next of a list: 0 passes either test, and 1 fails it."""

    def __init__(self, estimates: Sequence[int]) -> None:
        super().__init__(Fraction(0))
        self._estimates = iter(estimates)

    def estimate(self, hypothesis: Fraction, source: None, accuracy: Fraction) -> Fraction:
        return Fraction(next(self._estimates))


def _scripts(depth: int) -> Iterator[tuple[int, ...]]:
    """Every way in which the tests of a recursion this deep can come out."""
    if depth == 0:
        yield ()
        return
    inner = list(_scripts(depth - 1))
    yield from ((*first, 0) for first in inner)
    yield from ((*first, 1, *second, 0) for first, second in product(inner, repeat=2))
    yield from ((*first, 1, *second, 1, *third) for first, second, third in product(inner, repeat=3))


def _calls(allowed: Callable[[Calls, int], bool], scripted: int) -> Findings:
    for p, epsilon in sorted(_GOALS, key=lambda goal: depth_bound(Fraction(goal[0]), goal[1])):
        base_error = Fraction(1, 2) - Fraction(1, p)
        levels, leaves = error_levels(epsilon, base_error), 3 ** depth_bound(Fraction(p), epsilon)
        runs = [
            (_IndependentErrors(base_error), f"leaves that err independently with probability {base_error}")
        ]
        if len(levels) - 1 <= scripted:
            runs += [(_ScriptedTests(script), f"estimates {script}") for script in _scripts(len(levels) - 1)]
        for operations, name in runs:
            calls = Calls()
            rec_learn(operations, None, levels, calls)
            if allowed(calls, leaves):
                yield 1
            else:
                yield f"p = {p}, eps = {epsilon}, {name}: {calls.rec_learn} calls, and N = {leaves}"


@finite_check(_SIZE, depth=(2, 3))
def reclearn_calls(depth: int) -> Findings:
    """StrongLearn calls MidLearn at most N times, ErrEmp N - 1 times and RecLearn (3N - 1)/2 times."""

    def allowed(calls: Calls, n: int) -> bool:
        return calls.mid_learn <= n and calls.err_emp <= n - 1 and 2 * calls.rec_learn <= 3 * n - 1

    return _calls(allowed, depth)


@finite_check(_SIZE.format(depth=2))
def reclearn_calls_as_printed() -> Findings:
    """StrongLearn calls RecLearn at most N times."""
    return _calls(lambda calls, n: calls.rec_learn <= n, 2)


@finite_check("3 values of eps'', every joint law of mistakes with denominator up to {most}", most=(6, 12))
def reclearn_accuracy(most: int) -> Findings:
    """If its inner calls reach eps'' and its estimates are accurate, RecLearn ends with error <= g(eps'')."""
    for denominator, inner in product(range(1, most + 1), (fmpq(1, 4), fmpq(1, 3), fmpq(9, 20))):
        goal, most_wrong = g(inner), int((inner * denominator).floor())
        for weights in compositions(denominator, 8):
            if weight(weights, FIRST) > most_wrong:
                continue
            # Each test has one threshold, so the two extreme estimates reach every branch that any can.
            for offsets in product((-1, 1), repeat=2):
                operations = ExactOperations(offsets)
                try:
                    error = chance(weights, rec_learn(operations, weights, [goal, inner], Calls()))
                    fault = f"the error is {error} > {goal}" if error > goal else ""
                except NeverReturns as stuck:
                    fault = str(stuck)
                if max(operations.errors) <= inner:
                    yield f"eps'' = {inner}, patterns of mistakes {masses(weights)}: {fault}" if fault else 1
