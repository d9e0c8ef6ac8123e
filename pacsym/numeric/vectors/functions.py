"""Gradients, and whether a function is differentiable, convex, smooth or Lipschitz.

Its form may show that it is. Two points may show that it is not. Anything else is out of reach.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from pacsym.numeric import values
from pacsym.numeric.grids import NUMBERS, Grid
from pacsym.numeric.objects import decided
from pacsym.numeric.points import Position
from pacsym.numeric.values import NoValue, OutOfReach, Undecided, Value, add, multiply, subtract
from pacsym.numeric.vectors import curvature
from pacsym.numeric.vectors.expansion import Expansion, coordinates_of
from pacsym.numeric.vectors.polynomials import POLYNOMIALS, Atom, Polynomial, constant, single, slope
from pacsym.terms.operators import OPERATORS
from pacsym.terms.substitution import function
from pacsym.terms.term import Term, app

if TYPE_CHECKING:
    from pacsym.numeric.models import ModelScope

_Point = Mapping[Atom, Value]
_SEGMENTS = [(fmpq(a, 4), fmpq(b, 4)) for a, b in ((-1, 1), (-4, 4), (0, 4), (-4, 0), (4, 12), (-12, -4))]
_SEGMENTS += [(fmpq(20), fmpq(24)), (fmpq(-24), fmpq(-20))]
_DIRECTIONS = 4


class Surface(NamedTuple):
    """A function of a matrix, in its coordinates."""

    height: Polynomial
    coordinates: dict[Position, Atom]

    def gradient(self, point: Grid) -> Grid:
        if not point.entries.keys() <= self.coordinates.keys():
            raise OutOfReach
        there = {self.coordinates[position]: x for position, x in point.entries.items()}
        parts = [(position, slope(self.height, x).at(there)) for position, x in self.coordinates.items()]
        return NUMBERS.grid(point.rows, point.columns, parts)


def expanded(scope: ModelScope, z: Term, body: Term) -> Surface:
    inner = Expansion(scope).with_unknown(z)
    return Surface(inner.of(body), coordinates_of(inner.symbols[z]))


def surface_of(scope: ModelScope, z: Term, body: Term) -> Surface:
    """The scope remembers it as the value of the function."""
    try:
        surface: Surface = scope.value(function((z,), body))
    except OutOfReach:
        scope.require_values(z, body)
        raise
    return surface


def gradient(scope: ModelScope, term: Term) -> Grid:
    """Or the subgradient, which is no free choice where the function has a slope."""
    z, body, x = term.args
    point, surface = scope.value(x), surface_of(scope, z, body)
    record = OPERATORS[term.op]
    if not all(decided(scope.truth(need)) for need in record.domain(*term.args)):
        raise NoValue
    if not all(decided(scope.truth(need)) for need in record.granted(*term.args)):
        raise OutOfReach
    scope.job.spend(len(surface.coordinates) + len(surface.height.terms))
    return surface.gradient(point)


def has_property(scope: ModelScope, formula: Term) -> bool:
    z, body, *rate = formula.args
    limit = scope.number(rate[0]) if rate else values.ZERO
    height, positions = surface_of(scope, z, body)
    coordinates = tuple(positions.values())
    scope.job.spend(2 * len(coordinates) * len(height.terms))
    if formula.op == "differentiable":
        if not curvature.is_differentiable(height) and not curvature.has_kink(height):
            raise OutOfReach
        return curvature.is_differentiable(height)
    if formula.op == "smooth" and not scope.truth(app("differentiable", z, body)):
        return False
    by_form, holds_between = _TESTS[formula.op]
    with suppress(OutOfReach):
        if (found := by_form(height, coordinates, limit)) is not None:
            return found
    for x, y in _pairs(coordinates):
        scope.job.spend(2 * len(height.terms) + len(coordinates))
        with suppress(Undecided):
            if not holds_between(height, x, y, limit):
                return False
    raise OutOfReach


def _at_most(x: Value, y: Value) -> bool:
    return values.sign(subtract(y, x)) >= 0


def _is_convex(height: Polynomial, coordinates: tuple[Atom, ...], mu: Value) -> bool | None:
    bounds = curvature.curvature(height, coordinates)
    if bounds and (height.is_plain or _at_most(mu, bounds[0])):
        return _at_most(mu, bounds[0])
    bowl = constant(multiply(values.HALF, mu)) * POLYNOMIALS.total(single(x, 2) for x in coordinates)
    return curvature.is_convex(height - bowl) or None


def _is_smooth(height: Polynomial, coordinates: tuple[Atom, ...], rate: Value) -> bool | None:
    bounds = curvature.curvature(height, coordinates)
    if bounds and _at_most(values.negate(rate), bounds[0]) and _at_most(bounds[1], rate):
        return True
    return False if height.is_plain or values.sign(rate) < 0 else None


def _is_lipschitz(height: Polynomial, _: tuple[Atom, ...], rate: Value) -> bool | None:
    if values.sign(rate) < 0 or (height.is_plain and height.degree > 1):
        return False
    return _at_most(curvature.steepness(height), rate) or (False if height.is_plain else None)


def _squared(parts: Iterator[Value]) -> Value:
    return NUMBERS.total(multiply(part, part) for part in parts)


def _distance_squared(x: _Point, y: _Point) -> Value:
    return _squared(subtract(x[atom], y[atom]) for atom in x)


def _is_below_chord(height: Polynomial, x: _Point, y: _Point, mu: Value) -> bool:
    middle = height.at({atom: multiply(values.HALF, add(x[atom], y[atom])) for atom in x})
    sag = multiply(multiply(fmpq(1, 8), mu), _distance_squared(x, y))
    return _at_most(add(middle, sag), multiply(values.HALF, add(height.at(x), height.at(y))))


def _moves_slowly(parts: list[Polynomial], x: _Point, y: _Point, rate: Value) -> bool:
    change = _squared(subtract(part.at(x), part.at(y)) for part in parts)
    return _at_most(change, multiply(multiply(rate, rate), _distance_squared(x, y)))


_TESTS: dict[str, tuple[Callable[..., bool | None], Callable[[Polynomial, _Point, _Point, Value], bool]]] = {
    "mu_convex": (_is_convex, _is_below_chord),
    "smooth": (_is_smooth, lambda f, x, y, rate: _moves_slowly([slope(f, atom) for atom in x], x, y, rate)),
    "norm_lipschitz": (_is_lipschitz, lambda f, x, y, rate: _moves_slowly([f], x, y, rate)),
}
PROPERTIES = frozenset({*_TESTS, "differentiable"})


@lru_cache(maxsize=50)
def _pairs(coordinates: tuple[Atom, ...]) -> list[tuple[_Point, _Point]]:
    """The ends of segments on a few lines: the first axis, and others that may miss the origin."""
    random, count = Random(0), len(coordinates)
    lines = [([0] * count, [1] + [0] * (count - 1))]
    for _ in range(_DIRECTIONS if count > 1 else 0):
        lines.append((random.choices((0, 0, 1, -1), k=count), random.choices((1, 1, -1, 2), k=count)))

    def along(start: list[int], way: list[int], t: fmpq) -> _Point:
        return {atom: a + t * b for atom, a, b in zip(coordinates, start, way, strict=True)}

    return [(along(*line, s), along(*line, t)) for s, t in _SEGMENTS for line in lines]
