"""Improves a counterexample one coordinate at a time, so that it refutes ever better constants."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from pacsym.constants.guessing.points import Point
from pacsym.constants.posing.query import Query
from pacsym.numeric.exact import Budget, is_true
from pacsym.numeric.points import World
from pacsym.refuter.judge import Status, goal_status
from pacsym.terms.term import Term

EXTRA_DIGITS = 12  # of the search, beyond those shown, so that a closed form can be recognised
_WORK = 250_000
_FARTHEST = 10**60


@dataclass(frozen=True)
class RefutedConstant:
    """`point` is None if the witness holds more than numbers."""

    constant: Fraction
    point: Point | None


class PatternSearch:
    """Optimises the constant at which a point stops being a counterexample, to within `unit`."""

    def __init__(self, query: Query, unit: Fraction) -> None:
        (self.claim, self.constant), self.unit = query, unit
        self._budget, self._allowance = Budget(), _WORK

    def fails(self, point: Point, constant: Fraction) -> bool:
        values, budget = {**point, self.constant: constant}, Budget(5_000)
        inside = all(is_true(assumption, values, budget=budget) for assumption in self.claim.assumptions)
        fails = inside and goal_status(self.claim.goal, World(values), budget) is Status.FAILS
        self._budget.left -= 5_010 - budget.left
        return fails

    def climb(self, fault: RefutedConstant, goal: Fraction) -> RefutedConstant:
        """One at least as near to `goal`, a constant for which none is known."""
        if fault.point is None or not self.fails(fault.point, fault.constant):
            return fault
        # Where one climb has stalled on a ridge, the next is likely to. The refuter does better there.
        self._budget, self._allowance = Budget(self._allowance), self._allowance // 3
        point, reached = fault.point, self._reach(fault.point, fault.constant, goal, goal - fault.constant)
        step = self.unit if goal > reached else -self.unit
        strides = {x: _first_stride(x, value, 4) for x, value in point.items()}
        gain = goal - reached
        while strides and self._budget.left > 0 and abs(goal - reached) > self.unit:
            for x, stride in list(strides.items()):
                moved = ({**point, x: value} for value in _moves(x, point[x], stride))
                if better := next((other for other in moved if self.fails(other, reached + step)), None):
                    point, before = better, reached
                    reached = self._reach(point, reached + step, goal, 2 * gain)
                    gain = reached - before
                    strides = {y: strides.get(y) or _first_stride(y, point[y], 1024) for y in point}
                    strides[x] = stride * 2
                elif stride > (1 if x.is_integer else self.unit * min(1, abs(point[x]) or 1)):
                    strides[x] = max(Fraction(stride // 4), Fraction(1)) if x.is_integer else stride / 4
                else:
                    del strides[x]
        return RefutedConstant(reached, point)

    def simplest(self, value: Fraction, fault: RefutedConstant) -> Point | None:
        """The simplest point near the fault's that still fails."""
        if fault.point is None or not self.fails(fault.point, value):
            return None
        # The search went much nearer to a limit than this constant needs.
        anchors = {x: number.limit_denominator(12) for x, number in fault.point.items()}
        backed_off = (
            {x: anchor + (fault.point[x] - anchor) * 10**power for x, anchor in anchors.items()}
            for power in range(EXTRA_DIGITS, -1, -1)
        )
        point = next(other for other in backed_off if self.fails(other, value))
        for x in point:
            numbers = (near for near in _roundings(point[x]) if near.denominator == 1 or not x.is_integer)
            simpler = ({**point, x: number} for number in numbers)
            point = next((other for other in simpler if self.fails(other, value)), point)
        return point

    def _reach(self, point: Point, failing: Fraction, goal: Fraction, guess: Fraction) -> Fraction:
        """The constant nearest to `goal` at which the point fails. It is likely to be within `guess`."""
        if abs(guess) < abs(goal - failing) and not self.fails(point, failing + guess):
            goal = failing + guess
        while abs(goal - failing) > self.unit:
            middle = round((failing + goal) / 2 / (self.unit / 4)) * self.unit / 4
            failing, goal = (middle, goal) if self.fails(point, middle) else (failing, middle)
        return failing


def _first_stride(x: Term, value: Fraction, parts: int) -> Fraction:
    """For a real, one of this many parts of a power of two near the value."""
    bits = value.numerator.bit_length() - value.denominator.bit_length() if value else 0
    return Fraction(1) if x.is_integer else Fraction(2) ** bits / parts


def _moves(x: Term, value: Fraction, stride: Fraction) -> Iterator[Fraction]:
    """A jump to a round number reaches a closed end at once. One by a factor heads for 0 or infinity."""
    round_number = value.limit_denominator(12)
    near_round = round_number + (value - round_number) / 64
    for other in (round_number, value * 64, value / 64, near_round, value + stride, value - stride):
        is_allowed = other.denominator == 1 if x.is_integer else other.denominator < _FARTHEST**2
        if other != value and abs(other) < _FARTHEST and is_allowed:
            yield other


def _roundings(value: Fraction) -> list[Fraction]:
    """Simple numbers first, then ever nearer ones, from both sides."""
    sign = 1 if value > 0 else -1
    powers = [Fraction(sign * 10**n) for n in range(60) if 10**n < abs(value) > 1000]
    anchor = value.limit_denominator(12)
    toward = [anchor + Fraction(1 if value > anchor else -1, 10**n) for n in range(1, 60)]
    decimals = [Fraction(way(value * 10**n), 10**n) for n in range(60) for way in (math.floor, math.ceil)]
    return [*powers, *sorted([anchor, *toward, *decimals], key=lambda number: number.denominator)]
