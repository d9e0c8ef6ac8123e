"""Writes a core term in the coordinates of its bound vectors, for the values that a model gives the rest.

It raises OutOfReach unless the term surely has a value at all values of those variables.

A long vector gets only a few coordinates. That loses nothing while every constant lies in the first `HEAD`:
a rotation of the others then changes no value, and brings any two more vectors into two more coordinates.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import TYPE_CHECKING, Any

from flint import fmpq

from pacsym.numeric import values
from pacsym.numeric.exact import Undefined
from pacsym.numeric.grids import LINEAR_OPERATORS, Grid
from pacsym.numeric.objects import Atoms, decided, shape_in, to_fraction, to_value
from pacsym.numeric.points import HEAD, LONGEST_LISTED, Listed, Map, Position, in_order
from pacsym.numeric.values import NoValue, OutOfReach
from pacsym.numeric.vectors.curvature import is_differentiable, is_positive
from pacsym.numeric.vectors.polynomials import POLYNOMIALS, Atom, Polynomial, applied, constant, single, slope
from pacsym.terms.core import core
from pacsym.terms.shapes import is_matrix
from pacsym.terms.term import Term
from pacsym.terms.types import REAL

if TYPE_CHECKING:
    from pacsym.numeric.models import ModelScope

_HIGHEST_POWER = 8
_RING: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "neg": operator.neg,
}


def absolute(x: Polynomial) -> Polynomial:
    return applied("max", x, -x)


def _larger(x: Polynomial, y: Polynomial) -> Polynomial:
    return applied("max", x, y)


def _inside(op: str, x: Polynomial) -> Polynomial:
    if not (is_positive(x, op != "sqrt") or (op == "reciprocal" and is_positive(-x, True))):
        raise OutOfReach
    return applied(op, x)


def coordinates_of(variable: Grid) -> dict[Position, Atom]:
    return {position: next(iter(entry.atoms)) for position, entry in variable.entries.items()}


class Expansion:
    def __init__(self, scope: ModelScope, symbols: Mapping[Term, Any] | None = None, depth: int = 0) -> None:
        self.scope, self.symbols, self._depth = scope, symbols or {}, depth
        self._known: dict[Term, Any] = {}

    def with_unknown(self, x: Term) -> Expansion:
        """For a real or a matrix."""
        depth = self._depth + 1
        if x.type is REAL:
            return Expansion(self.scope, {**self.symbols, x: single(Atom("coordinate", (depth,)))}, depth)
        rows, columns = shape_in(x.type, self.scope)
        if max(rows, columns) > LONGEST_LISTED and columns > 1:
            raise OutOfReach
        listed = rows if rows <= LONGEST_LISTED else min(rows, HEAD + 2 * depth)
        positions = itertools.product(range(listed), range(columns))
        entries = {position: single(Atom("coordinate", (depth, *position))) for position in positions}
        return Expansion(self.scope, {**self.symbols, x: Grid(rows, columns, entries)}, depth)

    def with_value(self, x: Term, value: Any) -> Expansion:
        symbols = {other: symbol for other, symbol in self.symbols.items() if other is not x}
        return Expansion(self.scope.bind(x, value), symbols, self._depth)

    def is_fixed(self, term: Term) -> bool:
        return term.free.isdisjoint(self.symbols)

    def fixed(self, term: Term) -> Any:
        if not self.is_fixed(term):
            raise OutOfReach
        try:
            return self.scope.value(term)
        except Undefined:  # it may stand where it needs no value
            raise OutOfReach from None

    def over_range(self, index: Term, low: Term, high: Term) -> list[Expansion]:
        try:
            first, last = (values.whole(self.fixed(end)) for end in (low, high))
        except NoValue:
            raise OutOfReach from None
        if not self.scope.job.affords(4 * (last - first)):
            raise OutOfReach
        return [self.with_value(index, fmpq(i)) for i in range(first, last + 1)]

    def over_set(self, x: Term, collection: Term) -> list[Expansion]:
        if not isinstance(listed := self.fixed(collection), Listed) or listed.is_complement:
            raise OutOfReach
        return [self.with_value(x, to_value(member)) for member in in_order(listed.members)]

    def of(self, term: Term) -> Any:
        """A polynomial, or a grid of them."""
        if term not in self._known:
            found = _embedded(self.fixed(term)) if self.is_fixed(term) else self._expanded(term)
            self.scope.job.spend(1 + len(found.entries if isinstance(found, Grid) else found.terms))
            self._known[term] = found
        return self._known[term]

    def _expanded(self, term: Term) -> Any:
        if term.op in LINEAR_OPERATORS:
            return getattr(POLYNOMIALS, term.op)(*map(self.of, term.args))
        if term.op in _RING:
            return _RING[term.op](*map(self.of, term.args))
        match term.op, term.args:
            case "var", _:
                return self.symbols[term]
            case "call", (function, *arguments):
                return self._call(function, arguments)
            case "apply", (function, argument) if function.op == "map":
                return self._applied(self, function.args[:1], function.args[1], [argument])
            case "if", (test, then, otherwise):
                return self.of(then if decided(self.fixed(test)) else otherwise)
            case "/", (top, bottom):
                return self.of(top) * _inside("reciprocal", self.of(bottom))
            case "^", (base, exponent):
                return self._power(base, exponent)
            case "abs", (x,):
                return absolute(self.of(x))
            case "max", (x, y):
                return _larger(self.of(x), self.of(y))
            case "min", (x, y):
                return -_larger(-self.of(x), -self.of(y))
            case "exp", (x,):
                return applied("exp", self.of(x))
            case "log" | "sqrt", (x,):
                return _inside(term.op, self.of(x))
            case "length", _:
                return applied("sqrt", self._square(term))
            case "one_norm" | "max_norm", (x,) if self.of(x).rows <= LONGEST_LISTED:
                sizes = list(map(absolute, self.of(x).entries.values())) or [Polynomial()]
                return reduce(operator.add if term.op == "one_norm" else _larger, sizes)
            case "gradient", (z, body, point):
                return self._gradient(z, body, self.of(point))
        return self._weighted_sum(term)

    def _square(self, term: Term) -> Polynomial:
        """Without the root, or the kink, that would hide that it is smooth."""
        if term.op == "length":
            square: Polynomial = POLYNOMIALS.dot(self.of(term.args[0]), self.of(term.args[0]))
        else:
            square = self.of(term.args[0] if term.op == "abs" else term) ** 2
        return square

    def _power(self, base: Term, exponent: Term) -> Any:
        count = to_fraction(self.fixed(exponent)) if self.is_fixed(exponent) else None
        if count is None or count.denominator != 1 or not 0 < count <= _HIGHEST_POWER:
            return applied("exp", self.of(exponent) * _inside("log", self.of(base)))
        return self.of(base) ** int(count) if count % 2 else self._square(base) ** int(count / 2)

    def _call(self, function: Term, arguments: list[Term]) -> Any:
        setting = self.scope.model.get(function)
        if isinstance(setting, Term) and setting.op == "lambda":
            start = Expansion(self.scope.model_scope, depth=self._depth)
            return self._applied(start, setting.args[:-1], core(setting.args[-1]), arguments)
        if type(setting) is not Map or setting.entries:
            raise OutOfReach
        for argument in arguments:
            self.of(argument)  # it needs a value
        return _embedded(to_value(setting.default))

    def _applied(self, inner: Expansion, parameters: tuple[Term, ...], body: Term, given: list[Term]) -> Any:
        for parameter, argument in zip(parameters, given, strict=True):
            if self.is_fixed(argument):
                inner = inner.with_value(parameter, self.fixed(argument))
            else:
                inner = Expansion(inner.scope, {**inner.symbols, parameter: self.of(argument)}, self._depth)
        return inner.of(body)

    def _gradient(self, z: Term, body: Term, point: Grid) -> Grid:
        inner = self.with_unknown(z)
        height, coordinates = inner.of(body), coordinates_of(inner.symbols[z])
        if not is_differentiable(height):
            raise OutOfReach
        there = {x: POLYNOMIALS.at(point, *position) for position, x in coordinates.items()}
        parts = [(position, slope(height, x).composed(there)) for position, x in coordinates.items()]
        return POLYNOMIALS.grid(point.rows, point.columns, parts)

    def _weighted_sum(self, term: Term) -> Any:
        parts = [(constant(weight), inner.of(body)) for weight, inner, body in self._summands(term)]
        if not is_matrix(term):
            return POLYNOMIALS.total(weight * part for weight, part in parts)
        nothing = Grid(*shape_in(term.type, self.scope), {})
        return reduce(POLYNOMIALS.plus, itertools.starmap(POLYNOMIALS.scale, parts), nothing)

    def _summands(self, term: Term) -> Iterator[tuple[values.Value, Expansion, Term]]:
        match term.op, term.args:
            case "sum" | "matrix_sum", (index, body, low, high):
                yield from ((values.ONE, inner, body) for inner in self.over_range(index, low, high))
            case "sum_over" | "matrix_sum_over", (x, body, collection):
                yield from ((values.ONE, inner, body) for inner in self.over_set(x, collection))
            case "E" | "matrix_mean", (body,):
                for chance, there in self.scope.outcomes():
                    yield values.from_fraction(chance), Expansion(there, self.symbols, self._depth), body
            case "mean_over" | "matrix_mean_over", (x, body, D) if isinstance(law := self.fixed(D), Atoms):
                for point, weight in zip(law.points, law.weights, strict=True):
                    yield weight, self.with_value(x, to_value(point)), body
            case _:
                raise OutOfReach


def _embedded(value: Any) -> Any:
    if isinstance(value, fmpq | values.Ball):
        return constant(value)
    if not isinstance(value, Grid):
        raise OutOfReach
    for i, j in value.entries:
        if (value.rows > LONGEST_LISTED and i >= HEAD) or (value.columns > LONGEST_LISTED and j >= HEAD):
            raise OutOfReach
    return value.mapped(constant)
