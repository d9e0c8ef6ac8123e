"""Formulas for an unknown function of vectors: linear, quadratic, with a kink, or quadratic in pieces.

For each, the evaluator can mostly tell whether it is convex, smooth, Lipschitz or differentiable.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

from pacsym.numeric.points import HEAD
from pacsym.terms.logic import eq
from pacsym.terms.shapes import is_matrix, shape_of
from pacsym.terms.substitution import function
from pacsym.terms.term import ONE, ZERO, Term, app, num, var
from pacsym.terms.types import INT, REAL, Type

_COUNT = 600
_HALF = Fraction(1, 2)
_Parts = list[tuple[int | Fraction, Term]]


@dataclass(frozen=True)
class Formulas(Sequence[Term]):
    """Each is built when it is first drawn. Every third is one of the plainest."""

    type: Type
    shapes: tuple[tuple[int, int] | None, ...]  # of each parameter that is a matrix
    traits: frozenset[str]  # the operators that the claim applies to the function
    names: tuple[str, ...]  # for its parameters

    def __len__(self) -> int:
        return _COUNT

    def __getitem__(self, number: Any) -> Any:
        if not 0 <= number < _COUNT:
            raise IndexError
        return _formula(self, number)

    @property
    def parameters(self) -> tuple[Term, ...]:
        """A function on a type takes integers."""
        types = [INT if type.name == "member" else type for type in self.type.parameters]
        return tuple(map(var, self.names, types))

    @property
    def points(self) -> list[_Point]:
        pairs = zip(self.parameters, self.shapes, strict=True)
        found = [_Point(z, *shape) for z, shape in pairs if shape]
        return found or [_Point(self.parameters[-1], 1, 1)]


@dataclass(frozen=True)
class _Point:
    z: Term
    rows: int
    columns: int

    @property
    def entries(self) -> list[Term]:
        rows, columns = range(1, min(self.rows, HEAD) + 1), range(1, min(self.columns, 2) + 1)
        if not is_matrix(self.z):
            return [self.z]
        if shape_of(self.z)[1] is ONE:
            return [app("entry", self.z, i) for i in rows]
        return [app("matrix_entry", self.z, i, j) for i in rows for j in columns]

    @property
    def norm(self) -> Term:
        return app("length" if is_matrix(self.z) else "abs", self.z)

    @property
    def square(self) -> Term:
        return (self.norm if is_matrix(self.z) else self.z) ** 2

    def plainest(self) -> list[_Parts]:
        first, square = self.entries[0], self.square
        simple: list[_Parts] = [[], [(1, first)], [(-1, first)], [(1, square)], [(_HALF, square)]]
        simple += [[(1, self.norm)], [(-1, square)], [(1, first**2)], [(1, square), (-1, ONE)]]
        return [*simple, [(1, _ramp(first))], [(1, _ramp(first) ** 2)], [(1, _hyperbola(square))]]

    def affine(self, random: Random) -> _Parts:
        slopes: _Parts = [(random.choice((0, 1, 1, -1, 2)), x) for x in self.entries]
        return slopes if any(c for c, _ in slopes) else [(1, self.entries[0])]

    def drawn(self, random: Random, traits: frozenset[str]) -> _Parts:
        def line() -> Term:
            return _sum([*self.affine(random), (random.choice((0, 0, 1, -1)), ONE)])

        def huber() -> _Parts:
            slopes = self.affine(random)
            return [(1, _ramp(_sum(slopes)) ** 2), (-1, _ramp(_sum([*slopes, (-1, ONE)])) ** 2)]

        curved: list[Callable[[], _Parts]] = [lambda: [(1, self.square)], lambda: [(1, line() ** 2)]] * 2
        curved += [lambda: [(1, _ramp(line()) ** 2)], huber]
        kinked: list[Callable[[], _Parts]] = [lambda: [(1, self.norm)], lambda: [(1, app("abs", line()))]]
        kinked += [lambda: [(1, _ramp(line()))]]
        kinds: list[Callable[[], _Parts]] = [lambda: self.affine(random)]
        kinds += [lambda: [(1, _hyperbola(self.square))]] if "lipschitz" in traits else curved
        kinds += [] if "gradient" in traits else kinked
        parts: _Parts = [(1, self.square)] if "strongly_convex" in traits else []
        for kind in random.sample(kinds, random.choice((1, 1, 2))):
            is_turned = random.random() < (0.03 if "convex" in traits else 0.3)
            weight = random.choice((1, 1, _HALF, _HALF, 2)) * (-1 if is_turned else 1)
            parts += [(weight * c, part) for c, part in kind()]
        return [*parts, (random.choice((0, 0, 0, 1, -1)), ONE)]


def _ramp(x: Term) -> Term:
    return app("max", 0, x)


def _hyperbola(square: Term) -> Term:
    return app("sqrt", 1 + square)


def _sum(parts: Iterable[tuple[int | Fraction, Term]]) -> Term:
    """As it would be written by hand."""
    weights: dict[Term, int | Fraction] = {}
    for c, part in parts:
        weights[part] = weights.get(part, 0) + c
    total = None
    for part, c in weights.items():
        top, bottom = abs(c.numerator), c.denominator
        size = num(top) if part is ONE else part if top == 1 else top * part
        size = size if bottom == 1 else size / bottom
        if c:
            total = (size if c > 0 else -size) if total is None else total + size if c > 0 else total - size
    return total or ZERO


@lru_cache(maxsize=2_000)
def _formula(formulas: Formulas, number: int) -> Term:
    random, points = Random(number), formulas.points
    if number % 3 == 0:
        return function(formulas.parameters, _sum(random.choice(random.choice(points).plainest())))

    def body() -> Term:
        parts = [part for point in points for part in point.drawn(random, formulas.traits)]
        others = [x for x in formulas.parameters if x.type is REAL and x is not points[0].z]
        factors = [*others, *[point.entries[0] for point in points[:-1]]]
        return _sum([*parts, *[(random.choice((0, 1, -1)), x * points[-1].entries[0]) for x in factors]])

    index = next((x for x in formulas.parameters if x.type is INT), None)
    is_family = index is not None and random.random() < 0.7
    return function(
        formulas.parameters, app("if", eq(index or 0, 1), body(), body()) if is_family else body()
    )


def smaller_formulas(formula: Term, formulas: Sequence[Term]) -> list[Term]:
    """The plainest ones, and the formula with a summand or a case left out."""
    if not isinstance(formulas, Formulas):
        return []

    def parts(term: Term) -> list[Term]:
        if term.op == "if":
            test, one, other = term.args
            firsts = [term.with_args((test, x, other)) for x in smaller(one)]
            return [one, other, *firsts, *[term.with_args((test, one, x)) for x in smaller(other)]]
        if term.op not in ("+", "-"):
            return []
        left, right = term.args
        return [left, right if term.op == "+" else -right, *[term.with_args((x, right)) for x in parts(left)]]

    def smaller(body: Term) -> list[Term]:
        return plainest[: plainest.index(body)] if body in plainest else plainest + parts(body)

    plainest = [_sum(each) for each in formulas.points[-1].plainest()]
    return [function(formula.bound, body) for body in smaller(formula.inside[0])]
