"""Finds where a claim about one integer holds, assuming no monotonicity.

Points are evaluated exactly. The gap between two points that differ is bisected. The gap between two that
agree is split, widest first, until Arb shows that nothing changes inside it or the work stretches out.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, groupby, pairwise

from flint import arb, ctx

from pacsym.constants.numbers import integer_value
from pacsym.constants.posing.query import Query
from pacsym.constants.solutions import Island
from pacsym.kernel import Rejected
from pacsym.kernel.calculus import derivative
from pacsym.numeric.exact import Budget, is_true
from pacsym.numeric.intervals import Interval, evaluate
from pacsym.numeric.points import World
from pacsym.numeric.values import Undecided, rounded
from pacsym.prover.symbolic.algebra import replace
from pacsym.refuter.judge import Status, goal_status
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import RELATIONS, ZERO, Term, app, num, subterms, var

_HORIZON_DIGITS = 1000
_HORIZON_DIGITS_WITH_OTHER_VARIABLES = 18
_NEARBY = 24
_MOST_ISLANDS = 10
_FEW_STRETCHES = 6
_LOOK_BACK = 200
_MOST_CHANGES = 24
_LONG_SUM = 40
_SPLITS = 400
_SPLITS_WITH_OTHER_VARIABLES = 12
_WORK_FOR_A_POINT = 60_000
_WORK_FOR_SPLITS = 40_000
_WORK_AT_EDGE = 4_000
_SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}}


@dataclass(frozen=True)
class Stretch:
    """Neighbouring points of the scan that agree."""

    state: Status
    first: int
    last: int


class Scan:
    """`sought` says which states the caller wants the last point of."""

    def __init__(self, query: Query, sought: Collection[Status]) -> None:
        self.query, self._sought = query, sought.__contains__
        self.states: dict[int, Status] = {}
        self._alone = not query.has_other_variables
        sums = filter(is_partial_binomial_sum, subterms(core(query.claim.goal), under_binders=False))
        lengths = {total: integer_value(total.args[3]) or 0 for total in sums if total.free}
        self._long_sums = {total: d for total, d in lengths.items() if d > _LONG_SUM}
        self._work = 0
        self._uniform: list[tuple[int, int]] = []
        self.horizon_digits = _HORIZON_DIGITS if self._alone else _HORIZON_DIGITS_WITH_OTHER_VARIABLES
        horizon = 10**self.horizon_digits
        far = [horizon - 1 if self._alone else 10**6, horizon]
        self._first_endless = far[0] if self._alone else horizon
        self.visit([*(-point for point in far), *far, *range(-1, _NEARBY if self._alone else 3)])
        self._explore()
        self.settle()

    @property
    def stretches(self) -> list[Stretch]:
        grouped = groupby(sorted(self.states), self.states.__getitem__)
        return [Stretch(state, (points := list(group))[0], points[-1]) for state, group in grouped]

    @property
    def last(self) -> int | None:
        """The last sought point that has been seen."""
        return max((point for point, state in self.states.items() if self._sought(state)), default=None)

    def is_endless(self, point: int) -> bool:
        """Whether the point stands for all those beyond it."""
        return abs(point) >= self._first_endless

    def start_of_end(self, *states: Status) -> int | None:
        """From where on every point seen is in one of these states. None if all are."""
        others = [point for point, state in self.states.items() if state not in states]
        return max(others) + 1 if others else None

    def islands(self, before: int, *states: Status) -> tuple[Island, ...]:
        oscillates = sum(stretch.state in states for stretch in self.stretches) > _FEW_STRETCHES
        if oscillates:  # two points that agree then say nothing of those between them
            self.visit(range(before - _LOOK_BACK, before))
        found = [(s.first, s.last) for s in self.stretches if s.state in states and s.last < before]
        if before > 0 and self.stretches[0].state is not Status.OUTSIDE:
            # Nothing says that the variable may be negative, and a positive answer suggests a count.
            found = [(max(first, 0), last) for first, last in found if last > 0]
        if oscillates:
            return tuple(island for island in found if before - _LOOK_BACK < island[0])[-_MOST_ISLANDS:]
        return tuple((None if self.is_endless(a) else a, b) for a, b in found if not self.is_endless(b))

    def visit(self, points: Iterable[int]) -> None:
        for point in points:
            self.state(point)

    def state(self, point: int) -> Status:
        if point not in self.states:
            self.states[point] = self._evaluate(point) if self._alone else self._look_for_fault(point)
        return self.states[point]

    def settle(self) -> None:
        """Pin down the last sought point, and look past it for another, as an oscillating claim may have."""
        for _ in range(200):
            if (last := self.last) is None or self.is_endless(last):
                return
            following = min(point for point in self.states if point > last)
            while following - last > 1:
                middle = _middle(last, following)
                last, following = (middle, following) if self._sought(self.state(middle)) else (last, middle)
            if not any(low <= following and last + 2 * abs(last) < high for low, high in self._uniform):
                reach = range(abs(last).bit_length() + 2) if self._alone else range(2)
                steps = [step + odd for power in reach if (step := 2**power) > _NEARBY for odd in (0, 1)]
                ahead = [last + step for step in (*steps[-80:], *range(1, _NEARBY if self._alone else 3))]
                for point in sorted(ahead, reverse=True):
                    is_covered = any(low <= point <= high for low, high in self._uniform)
                    if not is_covered and self._sought(self.state(point)):
                        break
            if self.last == last:
                return

    def _explore(self) -> None:
        gaps = deque(reversed(list(pairwise(sorted(self.states)))))
        splits = _SPLITS if self._alone else _SPLITS_WITH_OTHER_VARIABLES
        self._work = changes = 0
        while gaps:
            low, high = gaps.popleft()
            ends = {self.states[low], self.states[high]}
            if high - low == 1:
                changes += len(ends) > 1
                continue
            if Status.UNDECIDED in ends and (len(ends) == 1 or high < 2 * low or self._work > _WORK_AT_EDGE):
                continue  # where evaluation gives out is of no interest
            if len(ends) == 1 or changes > _MOST_CHANGES:
                if splits <= 0 or self._work > _WORK_FOR_SPLITS:
                    continue
                if len(ends) == 1 and _is_uniform(*self.query, low, high):
                    self._uniform.append((low, high))
                    continue
                splits -= 1
            middle = _middle(low, high)
            self.state(middle)
            gaps += [(middle, high), (low, middle)]

    def _evaluate(self, point: int) -> Status:
        values: dict[Term, Fraction | Term] = {self.query.unknown: Fraction(point)}
        goal, budget = self.query.claim.goal, Budget(_WORK_FOR_A_POINT)
        for total, d in self._long_sums.items():
            n = integer_value(substitute(total.args[1].args[0], {self.query.unknown: num(point)}))
            if n is not None and n >= 0:
                stand_in = fresh(var("s"), *values)
                goal, values[stand_in] = replace(core(goal), total, stand_in), estimated_sum(n, d)
                self._work += 200
        met = [is_true(assumption, values, budget=budget) for assumption in self.query.claim.assumptions]
        state = goal_status(goal, World(values), budget) if all(met) else Status.UNDECIDED
        self._work += _WORK_FOR_A_POINT - budget.left
        return Status.OUTSIDE if False in met else state

    def _look_for_fault(self, point: int) -> Status:
        findings = refute(self.query.at(point), thorough=False)
        if findings.fault:
            return Status.FAILS if findings.refutation else Status.UNDEFINED
        return Status.HOLDS if findings.satisfiable else Status.OUTSIDE


def _middle(low: int, high: int) -> int:
    """A point strictly inside. Over many orders of magnitude, it halves their number."""
    if low < 0:
        return 0 if high > 0 else -_middle(-high, -low)
    if high > max(low, 4) ** 4:
        return 1 << math.isqrt(max(low.bit_length(), 2) * high.bit_length())
    return math.isqrt(max(low, 1) * high) if high > 4 * max(low, 1) else (low + high) // 2


def _is_uniform(claim: Claim, variable: Term, low: int, high: int) -> bool:
    """Whether every point from low to high is outside the assumptions, undefined, true or false alike."""

    def sign(term: Term, derivatives: int = 2) -> int | None:
        """The sign throughout. A monotone term has it if both its ends do."""
        with suppress(Undecided, Rejected):
            if (found := _sign_of(evaluate(term, whole))) is not None or not derivatives:
                return found
            first, last = (_sign_of(evaluate(term, end)) for end in ends)
            if first == last and sign(derivative(term, variable), derivatives - 1) is not None:
                return first
        return None

    with ctx.workprec(96 + 2 * max(abs(low), abs(high)).bit_length()):
        whole, *ends = ({variable: Interval(*map(arb, span))} for span in ((low, high), (low,), (high,)))
        met: list[bool | None] = []
        for formula in map(core, (*claim.assumptions, claim.goal)):
            is_undefined = any(_truth(need, sign) is False for need in conjuncts(definedness(formula)))
            met.append(False if is_undefined else _truth(formula, sign))
            if False in met[: len(claim.assumptions)]:
                return True
        return None not in met


def _truth(formula: Term, sign: Callable[[Term], int | None]) -> bool | None:
    if formula.op in RELATIONS:
        found = sign(formula.args[0] - formula.args[1])
        return None if found is None else found in _SIGNS[formula.op]
    if formula.op not in ("and", "or", "not", "implies"):
        return None
    truths = [_truth(part, sign) for part in formula.args]
    if formula.op in ("not", "implies"):
        truths[0] = None if truths[0] is None else not truths[0]
    decisive = formula.op != "and"
    return decisive if decisive in truths else None if None in truths else not decisive


def _sign_of(values: Interval) -> int | None:
    if values.low == 0 and values.high == 0:
        return 0
    return 1 if values.low > 0 else -1 if values.high < 0 else None


def is_partial_binomial_sum(term: Term) -> bool:
    """Whether it is sum(binomial(n, i), i, 0, d), where d is a constant."""
    if term.op != "sum":
        return False
    index, body, low, high = term.args
    is_binomial = body.op == "binomial" and body.args[1] is index and index not in body.args[0].free
    return is_binomial and low is ZERO and not high.free


def estimated_sum(n: int, d: int) -> Term:
    """A closed term for the sum: exact while n is near d, and beyond that good enough to guide a search."""
    if n <= d:
        return num(2) ** n
    if n <= 3 * d:
        return num(sum(accumulate(range(d), lambda term, i: term * (n - i) // (i + 1), initial=1)))
    bits = 160 + 2 * n.bit_length()
    with ctx.workprec(bits):
        # From the last term down, each is at most half of the one before.
        share = shares = arb(1)
        for i in range(d, 0, -1):
            share *= arb(i) / (n - i + 1)
            shares += share
            if share < arb(2) ** -bits:
                break
        logarithm = arb(n + 1).lgamma() - arb(d + 1).lgamma() - arb(n - d + 1).lgamma() + shares.log()
        return app("exp", rounded(logarithm.mid(), upward=True) or 0)
