"""Finds where a claim about one integer holds, assuming no monotonicity.

Points are evaluated exactly. The gap between two points that differ is bisected. The gap between two that
agree is split, widest first, until Arb shows that nothing changes inside it or the work stretches out.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from itertools import groupby, pairwise

from pacsym.constants.guessing.binomial_sums import estimated_sum, is_partial_binomial_sum
from pacsym.constants.guessing.intervals import is_uniform
from pacsym.constants.numbers import integer_value
from pacsym.constants.posing.query import Query
from pacsym.constants.solutions import Island
from pacsym.numeric.exact import Budget, Undefined, truth
from pacsym.prover.symbolic.algebra import replace
from pacsym.refuter.refute import refute
from pacsym.terms.core import core
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import Term, num, subterms, var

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


class State(Enum):
    OUTSIDE = auto()  # the assumptions
    HOLDS = auto()
    FAILS = auto()
    UNDEFINED = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Stretch:
    """Neighbouring points of the scan that agree."""

    state: State
    first: int
    last: int


class Scan:
    """`sought` says which states the caller wants the last point of."""

    def __init__(self, query: Query, sought: Collection[State]) -> None:
        self.query, self._sought = query, sought.__contains__
        self.states: dict[int, State] = {}
        self._alone = not query.has_other_variables
        self._long_sums = {
            part: d
            for part in subterms(core(query.claim.goal), under_binders=False)
            if is_partial_binomial_sum(part)
            and part.free
            and (d := integer_value(part.args[3]) or 0) > _LONG_SUM
        }
        self._work = 0
        self._changes = 0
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

    def start_of_end(self, *states: State) -> int | None:
        """From where on every point seen is in one of these states. None if all are."""
        others = [point for point, state in self.states.items() if state not in states]
        return max(others) + 1 if others else None

    def islands(self, before: int, *states: State) -> tuple[Island, ...]:
        oscillates = sum(stretch.state in states for stretch in self.stretches) > _FEW_STRETCHES
        if oscillates:  # two points that agree then say nothing of those between them
            self.visit(range(before - _LOOK_BACK, before))
        found = [(s.first, s.last) for s in self.stretches if s.state in states and s.last < before]
        if oscillates:
            return tuple(island for island in found if before - _LOOK_BACK < island[0])[-_MOST_ISLANDS:]
        return tuple((None if self.is_endless(a) else a, b) for a, b in found if not self.is_endless(b))

    def visit(self, points: Iterable[int]) -> None:
        for point in points:
            self.state(point)

    def state(self, point: int) -> State:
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
                    if not self._is_covered(point) and self._sought(self.state(point)):
                        break
            if self.last == last:
                return

    def _is_covered(self, point: int) -> bool:
        return any(low <= point <= high for low, high in self._uniform)

    def _explore(self) -> None:
        gaps = deque(reversed(list(pairwise(sorted(self.states)))))
        splits = _SPLITS if self._alone else _SPLITS_WITH_OTHER_VARIABLES
        self._work = 0
        while gaps:
            low, high = gaps.popleft()
            ends = {self.states[low], self.states[high]}
            if high - low == 1:
                self._changes += len(ends) > 1
                continue
            if ends == {State.UNKNOWN}:
                continue
            if State.UNKNOWN in ends and (high < 2 * low or self._work > _WORK_FOR_SPLITS // 10):
                continue  # where evaluation gives out is of no interest
            if len(ends) == 1 or self._changes > _MOST_CHANGES:
                if splits <= 0 or self._work > _WORK_FOR_SPLITS:
                    continue
                if len(ends) == 1 and is_uniform(*self.query, low, high):
                    self._uniform.append((low, high))
                    continue
                splits -= 1
            middle = _middle(low, high)
            self.state(middle)
            gaps += [(middle, high), (low, middle)]

    def _evaluate(self, point: int) -> State:
        values: dict[Term, Fraction | Term] = {self.query.unknown: Fraction(point)}
        goal, budget = self.query.claim.goal, Budget(_WORK_FOR_A_POINT)
        for total, d in self._long_sums.items():
            n = integer_value(substitute(total.args[1].args[0], {self.query.unknown: num(point)}))
            if n is not None and n >= 0:
                stand_in = fresh(var("s"), *values)
                goal, values[stand_in] = replace(core(goal), total, stand_in), estimated_sum(n, d)
                self._work += 200
        state = State.OUTSIDE
        try:
            met = [truth(assumption, values, budget=budget) for assumption in self.query.claim.assumptions]
            if False in met:
                return State.OUTSIDE
            state = State.UNKNOWN if None in met else State.UNDEFINED
            holds = None if None in met else truth(goal, values, budget=budget)
        except Undefined:
            return state
        finally:
            self._work += _WORK_FOR_A_POINT - budget.left
        return State.UNKNOWN if holds is None else State.HOLDS if holds else State.FAILS

    def _look_for_fault(self, point: int) -> State:
        findings = refute(self.query.at(point), thorough=False)
        if findings.fault:
            return State.FAILS if findings.refutation else State.UNDEFINED
        return State.HOLDS if findings.satisfiable else State.OUTSIDE


def _middle(low: int, high: int) -> int:
    """A point strictly inside. Over many orders of magnitude, it halves their number."""
    if low < 0:
        return 0 if high > 0 else -_middle(-high, -low)
    if high > max(low, 4) ** 4:
        return 1 << math.isqrt(max(low.bit_length(), 2) * high.bit_length())
    return math.isqrt(max(low, 1) * high) if high > 4 * max(low, 1) else (low + high) // 2
