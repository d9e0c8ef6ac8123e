"""Moves a counterexample to where it defeats the best constant that it can. It guides and decides nothing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from pacsym.constants.numbers import estimate
from pacsym.constants.posing.reading import at
from pacsym.numeric.exact import Budget, Undefined, truth
from pacsym.refuter.findings import Witness
from pacsym.terms.claim import Claim
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import substitute
from pacsym.terms.term import Term
from pacsym.terms.types import REAL

Point = Mapping[Term, Fraction]
_WORK = 250_000
_FARTHEST = 10**60


@dataclass(frozen=True)
class Fault:
    """The claim fails for this constant. `point` is None if the witness holds more than numbers."""

    constant: Fraction
    point: Point | None


def numbers_of(witness: Witness) -> Point | None:
    point = {}
    for variable, setting in witness.world.values.items():
        value = estimate(setting) if isinstance(setting, Term) and not variable.parameters else setting
        if not isinstance(value, Fraction) or variable.parameters:
            return None
        point[variable] = value
    return None if witness.world.outcomes else point


def without_equations(claim: Claim, kept: Term) -> tuple[Claim, dict[Term, Term]]:
    """The claim with each assumption `x = ...` put in for x: no step along one axis keeps an equation."""
    solved: dict[Term, Term] = {}
    while True:
        parts = [part for assumption in claim.assumptions for part in conjuncts(assumption)]
        for part, (x, value) in (
            (p, sides) for p in parts if p.op == "=" for sides in (p.args, p.args[::-1])
        ):
            if (
                x.op == "var"
                and x.type.result is REAL
                and x not in value.free | {kept}
                and not value.is_random
            ):
                solved = {other: substitute(term, {x: value}) for other, term in solved.items()} | {x: value}
                claim = at(Claim(tuple(p for p in parts if p is not part), claim.goal), {x: value})
                break
        else:
            return claim, solved


class Climber:
    """A pattern search on the constant at which a point stops being a counterexample, to within `unit`."""

    def __init__(self, claim: Claim, constant: Term, unit: Fraction) -> None:
        self.claim, self.constant, self.unit = claim, constant, unit
        self._budget, self._allowance = Budget(), _WORK

    def fails(self, point: Point, constant: Fraction) -> bool:
        values, budget = {**point, self.constant: constant}, Budget(5_000)
        try:
            inside = all(truth(assumption, values, budget=budget) for assumption in self.claim.assumptions)
            return inside and truth(self.claim.goal, values, budget=budget) is False
        except Undefined:
            return False
        finally:
            self._budget.left -= 5_010 - budget.left

    def climb(self, fault: Fault, goal: Fraction) -> Fault:
        """A fault at least as near to `goal`, a constant for which none is known."""
        if fault.point is None or not self.fails(fault.point, fault.constant):
            return fault
        # Where one climb has stalled on a ridge, the next is likely to. The refuter does better there.
        self._budget, self._allowance = Budget(self._allowance), self._allowance // 3
        point, reached = fault.point, self._reach(fault.point, fault.constant, goal, goal - fault.constant)
        step = self.unit if goal > reached else -self.unit
        strides = {
            x: Fraction(1) if x.is_integer else _power_of_two(abs(value) or 1) / 4
            for x, value in point.items()
        }
        gain = goal - reached
        while strides and self._budget.left > 0 and abs(goal - reached) > self.unit:
            for x, stride in list(strides.items()):
                moved = ({**point, x: value} for value in _moves(x, point[x], stride))
                if better := next((other for other in moved if self.fails(other, reached + step)), None):
                    point, before = better, reached
                    reached = self._reach(point, reached + step, goal, 2 * gain)
                    gain = reached - before
                    strides = {y: strides.get(y) or _first_stride(y, point[y]) for y in point}
                    strides[x] = stride * 2
                elif stride > (1 if x.is_integer else self.unit * min(1, abs(point[x]) or 1)):
                    strides[x] = max(Fraction(stride // 4), Fraction(1)) if x.is_integer else stride / 4
                else:
                    del strides[x]
        return Fault(reached, point)

    def _reach(self, point: Point, failing: Fraction, goal: Fraction, guess: Fraction) -> Fraction:
        """The constant nearest to `goal` at which the point fails. It is likely to be within `guess`."""
        if abs(guess) < abs(goal - failing) and not self.fails(point, failing + guess):
            goal = failing + guess
        while abs(goal - failing) > self.unit:
            middle = round((failing + goal) / 2 / (self.unit / 4)) * self.unit / 4
            failing, goal = (middle, goal) if self.fails(point, middle) else (failing, middle)
        return failing


def _first_stride(x: Term, value: Fraction) -> Fraction:
    return Fraction(1) if x.is_integer else _power_of_two(abs(value) or 1) / 1024


def _power_of_two(value: Fraction | int) -> Fraction:
    return Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length())


def _moves(x: Term, value: Fraction, stride: Fraction) -> Iterator[Fraction]:
    """A jump to a round number reaches a closed end at once. One by a factor heads for 0 or infinity."""
    round_number = value.limit_denominator(12)
    near_round = round_number + (value - round_number) / 64
    for other in (round_number, value * 64, value / 64, near_round, value + stride, value - stride):
        is_allowed = other.denominator == 1 if x.is_integer else other.denominator < _FARTHEST**2
        if other != value and abs(other) < _FARTHEST and is_allowed:
            yield other
