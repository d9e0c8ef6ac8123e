"""The cross-check's gradients, properties of functions, and balls: by differences, and at a few points.

A statement about all vectors that holds at those points is taken as true in an assumption, where the rigorous
evaluator has confirmed it already. In a goal it stays unknown.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from pacsym.numeric import mpmath_arithmetic as arithmetic
from pacsym.numeric.crosscheck_matrices import Matrices, Rows, built, dot, from_rows, minus, norm, plus, scale
from pacsym.numeric.mpmath_arithmetic import Meaningless, Number, Span, Unsure, add, multiply, subtract
from pacsym.terms.logic import collection_of
from pacsym.terms.shapes import is_matrix
from pacsym.terms.term import Term

_STEP, _SLACK, _HALF = Fraction(1, 2**50), 2.0**-30, Fraction(1, 2)
_SHORT = 2**24
_PROBES = [[Fraction(x) for x in row.split()] for row in ("0", "1 0 -1 2 1", "-2 1 1/2", "1/3 -3 1 0")]
OF_FUNCTIONS = frozenset(
    {
        *("gradient", "subgradient", "is_subgradient", "differentiable", "smooth", "norm_lipschitz"),
        *("convex", "strongly_convex", "mu_convex", "project", "convex_set", "closed"),
    }
)


def _is_at_most(x: Number, y: Number) -> bool:
    """Unless it is clearly more."""
    with suppress(Unsure):
        return arithmetic.compare(x, y) <= 0
    return True


class Convexity(Matrices):
    def _probes(self, z: Term) -> list[Rows]:
        rows, columns = self.shape(z) if is_matrix(z) else (1, 1)
        return [built((rows, columns), partial(_entry, numbers, columns)) for numbers in _PROBES]

    def _height(self, z: Term, body: Term, point: Rows) -> Any:
        return self.of(body, {z: from_rows(point) if is_matrix(z) else point[0][0]})

    def _unless_broken(self, truths: Iterable[bool]) -> bool | None:
        return False if not all(truths) else None if self.evaluator.probing else True

    def value(self, term: Term) -> Any:
        if term.op in ("project", "convex_set", "closed"):
            return self._of_a_set(term)
        z, body, *rest = term.args
        given, f = list(map(self.of, rest)), partial(self._height, z, body)
        points = self._probes(z)
        pairs = list(itertools.pairwise([*points, points[0]]))
        match term.op:
            case "gradient":
                if body.op != "call" and _has_kink(f, points[0]):
                    raise Meaningless
                return from_rows(_gradient(f, given[0]))
            case "subgradient":
                if not all(_is_below_chord(f, x, y, Fraction(0)) for x, y in pairs):
                    raise Meaningless
                return from_rows(_gradient(f, given[0]))
            case "is_subgradient":
                x, g = given
                return self._unless_broken(_is_at_most(add(f(x), dot(g, minus(y, x))), f(y)) for y in points)
            case "differentiable":
                return self._unless_broken(not _has_kink(f, x) for x in points)
            case "norm_lipschitz" | "smooth":
                moved: Callable[[Rows], Rows]
                moved = (lambda x: [[f(x)]]) if term.op == "norm_lipschitz" else partial(_gradient, f)
                return self._unless_broken(
                    _is_at_most(norm(minus(moved(x), moved(y))), multiply(given[0], norm(minus(x, y))))
                    for x, y in pairs[: 2 if term.op == "smooth" else None]
                )
        mu = given[0] if given else Fraction(0)
        return self._unless_broken(_is_below_chord(f, x, y, mu) for x, y in pairs)

    def ball(self, collection: Term) -> tuple[Rows, Number] | None:
        """Its centre and radius, if it is written as one, here or in the model."""
        setting = self.at.get(collection)
        if isinstance(setting, Term):
            return Convexity(self.evaluator, self.evaluator.world.values).ball(setting)
        return (self.of(collection.args[0]), self.of(collection.args[1])) if collection.op == "ball" else None

    def is_in_ball(self, point: Term, centre: Rows, radius: Number) -> bool | None:
        with suppress(Unsure):
            return arithmetic.compare(norm(minus(self.of(point), centre)), radius) <= 0
        return None

    def _of_a_set(self, term: Term) -> Any:
        if ball := self.ball(term.args[-1]):
            if term.op == "project" and arithmetic.sign(ball[1]) < 0:
                raise Meaningless
            return term.is_formula or from_rows(_nearest(self.of(term.args[0]), *ball))
        members = self.of(term.args[-1]).members
        if term.is_formula:
            return term.op == "closed" or len(members) < 2
        self.of(term.args[0])  # it needs a value
        if len(members) != 1:
            raise Meaningless
        return next(iter(members))

    def for_all(self, formula: Term) -> bool | None:
        """Over all vectors, or a ball."""
        z, body = formula.args
        points = self._probes(z)
        if (within := collection_of(formula)) and (ball := self.ball(within[0])):
            body, points = within[1], [_nearest(x, *ball) for x in points if arithmetic.sign(ball[1]) >= 0]
        return self._unless_broken(self._height(z, Term("indicator", (body,)), x) != 0 for x in points)


def _entry(numbers: list[Fraction], columns: int, i: int, j: int) -> Fraction:
    return numbers[(i * columns + j) % len(numbers)]


def _is_below_chord(f: Callable[[Rows], Any], x: Rows, y: Rows, mu: Number) -> bool:
    sag = multiply(multiply(mu, Fraction(1, 8)), dot(minus(x, y), minus(x, y)))
    return _is_at_most(add(f(scale(_HALF, plus(x, y))), sag), multiply(_HALF, add(f(x), f(y))))


def _nearest(point: Rows, centre: Rows, radius: Number) -> Rows:
    offset = minus(point, centre)
    if arithmetic.compare(dot(offset, offset), multiply(radius, radius)) <= 0:
        return point
    return plus(centre, scale(arithmetic.divide(radius, norm(offset)), offset))


def _has_kink(f: Callable[[Rows], Any], point: Rows) -> bool:
    """Whether the slope along one line jumps, by the same amount at two scales."""

    def jump(size: Fraction) -> Number:
        step = built((len(point), len(point[0])), lambda i, j: size / (1 + i + 2 * j))
        bend = subtract(add(f(plus(point, step)), f(minus(point, step))), multiply(Fraction(2), f(point)))
        return arithmetic.absolute(arithmetic.divide(bend, size))

    if _is_at_most(first := jump(_STEP), Fraction(1, 1_000)):
        return False
    return _is_at_most(arithmetic.absolute(subtract(first, jump(_STEP / 1_000))), Fraction(1, 10**9))


def _gradient(f: Callable[[Rows], Any], point: Rows) -> Rows:
    """Exact where the function is seen to be a quadratic. A kink is never taken for a slope."""
    shape, here = (len(point), len(point[0])), f(point)

    def partial_derivative(i: int, j: int) -> Number:
        step = built(shape, lambda *at: _STEP if at == (i, j) else Fraction(0))
        ahead, behind = subtract(f(plus(point, step)), here), subtract(here, f(minus(point, step)))
        slopes = [arithmetic.divide(change, _STEP) for change in (ahead, behind)]
        ends = [end for slope in slopes for end in arithmetic.span(slope)]
        if max(ends) - min(ends) > (slack := _SLACK * (1 + abs(ends[0]))):
            raise Unsure
        middle = multiply(_HALF, add(*slopes))
        if isinstance(middle, Fraction) and middle.denominator < _SHORT:  # no trace of the step is left
            return middle
        return Span(min(ends) - slack, max(ends) + slack)

    return built(shape, partial_derivative)
