"""Decides a formula for all vectors: in coordinates, or else by a vector at which it fails."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from flint import fmpq

from pacsym.numeric import values
from pacsym.numeric.exact import Undefined
from pacsym.numeric.grids import NUMBERS, Grid
from pacsym.numeric.objects import Condition, decided, shape_in, to_fraction
from pacsym.numeric.points import HEAD, LONGEST_LISTED
from pacsym.numeric.values import OutOfReach, Undecided
from pacsym.numeric.vectors import spectra
from pacsym.numeric.vectors.curvature import is_differentiable, is_positive, steepness
from pacsym.numeric.vectors.expansion import Expansion
from pacsym.numeric.vectors.functions import expanded
from pacsym.numeric.vectors.polynomials import POLYNOMIALS, Polynomial, slope
from pacsym.numeric.vectors.regions import ball_of, heights_on_ball
from pacsym.terms.domains import definedness
from pacsym.terms.logic import collection_of, finite_range
from pacsym.terms.shapes import is_matrix
from pacsym.terms.term import TRUE, Term, subterms
from pacsym.terms.types import REAL

if TYPE_CHECKING:
    from pacsym.numeric.models import ModelScope


def for_all(scope: ModelScope, formula: Term) -> bool:
    x, body = formula.args
    with suppress(OutOfReach):
        return _on_a_ball(scope, formula)
    with suppress(OutOfReach):
        return holds_everywhere(Expansion(scope).with_unknown(x), body)
    scope.require_values(x, body)
    for probe in _probes(scope, x, body):
        inner = scope.bind(x, probe)
        with suppress(Undecided):
            if inner.truth(body) is False:
                return False
    raise OutOfReach


def _on_a_ball(scope: ModelScope, formula: Term) -> bool:
    collection, rest = collection_of(formula) or (None, TRUE)
    if collection is None or rest.op not in ("<", "<=") or not (ball := ball_of(scope.value(collection))):
        raise OutOfReach
    x, excess, (centre, radius) = formula.args[0], rest.args[0] - rest.args[1], ball

    def is_low(height: values.Value) -> bool:
        return values.sign(height) < (rest.op == "<=")

    with suppress(OutOfReach):
        return all(map(is_low, heights_on_ball(scope, x, excess, centre, radius)))
    rise = values.multiply(radius, steepness(expanded(scope, x, excess).height))
    if is_low(values.add(scope.bind(x, centre).number(excess), rise)):
        return True
    raise OutOfReach


def holds_everywhere(expansion: Expansion, formula: Term) -> bool:
    """Raises OutOfReach unless the formula surely has a value everywhere, and the answer is sure too."""
    if expansion.is_fixed(formula):
        return decided(expansion.fixed(formula))
    match formula.op, formula.args:
        case "and", parts:
            return False not in [holds_everywhere(expansion, part) for part in parts]
        case "implies", (premise, consequence) if expansion.is_fixed(premise):
            return not decided(expansion.fixed(premise)) or holds_everywhere(expansion, consequence)
        case "implies", (premise, consequence) if definedness(premise) is TRUE:
            if holds_everywhere(expansion, consequence):
                return True
        case "forall", (y, body):
            return False not in [holds_everywhere(*case) for case in _cases(expansion, formula, y, body)]
        case "<" | "<=", (left, right):
            gap = expansion.of(right) - expansion.of(left)
            if not gap.coordinates:
                return values.sign(gap.at({})) >= (formula.op == "<")
            if is_positive(gap, formula.op == "<") or gap.is_of_degree(2):
                return is_positive(gap, formula.op == "<")
        case "=", (left, right):
            return _vanishes(expansion.of(left) - expansion.of(right))
        case "same", (left, right) if is_matrix(left):
            difference = POLYNOMIALS.minus(expansion.of(left), expansion.of(right))
            return all(map(_vanishes, POLYNOMIALS.nonzero_entries(difference)))
        case "derivative", (t, function, derivative, low, high):
            expansion.fixed(low - high)  # they need values
            inner = expansion.with_unknown(t)
            height, (along,) = inner.of(function), inner.of(t).atoms
            if is_differentiable(height) and slope(height, along) == inner.of(derivative):
                return True
    raise OutOfReach


def _cases(expansion: Expansion, formula: Term, y: Term, body: Term) -> list[tuple[Expansion, Term]]:
    if limits := finite_range(formula):
        return [(inner, limits[2]) for inner in expansion.over_range(y, *limits[:2])]
    if within := collection_of(formula):
        with suppress(OutOfReach):
            return [(inner, within[1]) for inner in expansion.over_set(y, within[0])]
    if y.type is not REAL and not is_matrix(y):
        raise OutOfReach
    return [(expansion.with_unknown(y), body)]


def _vanishes(function: Polynomial) -> bool:
    if function.terms and not function.is_plain:
        raise OutOfReach
    return not function.terms


def _probes(scope: ModelScope, x: Term, body: Term) -> Iterator[Grid]:
    rows, columns = shape_in(x.type, scope)
    yield Grid(rows, columns, {})
    for part in subterms(body):
        with suppress(Undecided, Undefined):
            if part.op == "times" and part.args[1] is x and part.args[0].free <= body.free - {x}:
                yield from _kernel(scope.value(part.args[0]), columns)
            elif part.op == "var" and part is not x and part.type is x.type and part in body.free:
                yield scope.value(part)
            elif part.op == "in" and part.args[0] is x and part.args[1].free <= body.free - {x}:
                collection = scope.value(part.args[1])
                if isinstance(collection, Condition) and (ball := ball_of(collection)):
                    for reach in (values.ZERO, ball[1], values.negate(ball[1])):
                        yield NUMBERS.plus(ball[0], NUMBERS.grid(rows, columns, [((0, 0), reach)]))
    positions = [(i, j) for i in range(min(rows, HEAD)) for j in range(min(columns, HEAD))]
    for c in (fmpq(1), fmpq(-1), fmpq(10), fmpq(-1, 4)):
        yield from (Grid(rows, columns, {position: c}) for position in positions[:HEAD])
        if positions[1:]:
            yield Grid(rows, columns, {**dict.fromkeys(positions, values.ONE), (0, 0): c})


def _kernel(A: Grid, columns: int) -> Iterator[Grid]:
    """A vector that the matrix takes to 0, if it is not the only one."""
    if max(A.rows, A.columns) > LONGEST_LISTED:
        return
    rows = [[to_fraction(NUMBERS.at(A, i, j)) for j in range(A.columns)] for i in range(A.rows)]
    for k in range(A.columns):
        fixed = [*[fmpq(int(j == k)) for j in range(A.columns)], values.ONE]
        found = spectra.solution([*[[*map(values.from_fraction, row), values.ZERO] for row in rows], fixed])
        if found is not None:
            yield NUMBERS.grid(A.columns, columns, [((j, 0), x) for j, x in enumerate(found)])
            return
