"""Finds a point at which an expression in one variable seems to be best, by exact comparisons."""

from __future__ import annotations

import math
from fractions import Fraction

from pacsym.checker.decide import look_for_fault
from pacsym.constants.guessing.points import numbers_of
from pacsym.constants.numbers import rational_parts
from pacsym.constants.posing.objective import Objective
from pacsym.numeric.exact import Budget, enclose, is_true
from pacsym.terms.term import num

_FARTHEST = 10**30
_NEAR = 2
_MOST_RESTARTS = 6
_SIZES = [Fraction(0), *(Fraction(2) ** power for power in range(-40, 41, 2))]


class Descent:
    """Points are told apart to `digits` significant digits."""

    def __init__(self, objective: Objective, digits: int) -> None:
        self.objective, self.digits = objective, digits
        self._heights: dict[Fraction, Fraction | None] = {}

    def best_point(self) -> Fraction | None:
        """None if no point is allowed, or if the points get better without end."""
        numbers = [Fraction(0), *rational_parts(self.objective.constraints)]
        starts = [near + way * size for near in numbers for size in _SIZES for way in (1, -1)]
        if self.objective.unknown.is_integer:
            starts = [Fraction(math.floor(start)) for start in starts]
        allowed = [start for start in starts if self.height(start) is not None]
        # Of the many valleys of a periodic function, a near one is wanted. A deeper one is found later.
        near = [start for start in allowed if abs(start) <= _NEAR] or allowed
        start = min(near, key=lambda point: (self.height(point), abs(point)), default=None)
        for _ in range(_MOST_RESTARTS):
            if start is None or (point := self._downhill(start)) is None:
                return None
            if (start := self._better_than(point)) is None:
                return point
        return None

    def height(self, point: Fraction) -> Fraction | None:
        """The value, or for a maximum its opposite. None if the point is not allowed."""
        if point not in self._heights:
            objective, budget = self.objective, Budget(20_000)
            values = {objective.unknown: point}
            allowed = all(is_true(part, values, budget=budget) for part in objective.assumptions)
            bits = 128 + 8 * self.digits
            ends = enclose(objective.expression, values, bits, budget=budget) if allowed else None
            self._heights[point] = ends and (ends[0] if objective.is_minimum else -ends[1])
        return self._heights[point]

    def _is_lower(self, point: Fraction, than: Fraction) -> bool:
        height, other = self.height(point), self.height(than)
        return height is not None and other is not None and height < other

    def _downhill(self, point: Fraction) -> Fraction | None:
        is_integer, stride = self.objective.unknown.is_integer, Fraction(1)
        while stride >= (1 if is_integer else (abs(point) + Fraction(1, _FARTHEST)) / 10**self.digits):
            lower = next((p for p in (point + stride, point - stride) if self._is_lower(p, point)), None)
            point, stride = (point, stride / 2) if lower is None else (lower, stride * 2)
            if abs(point) > _FARTHEST or stride * _FARTHEST * 10**self.digits < 1:
                return None if abs(point) > _FARTHEST else point
        return point

    def _better_than(self, point: Fraction) -> Fraction | None:
        """A start in another valley."""
        height = self.height(point) or Fraction(0)
        level = height - abs(height) / 10 ** (self.digits // 2)
        found = look_for_fault(
            self.objective.never_beats(num(level if self.objective.is_minimum else -level))
        )
        other = (numbers_of(found.witness) or {}).get(self.objective.unknown) if found else None
        return other if other is not None and self._is_lower(other, point) else None
