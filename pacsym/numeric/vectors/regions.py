"""Sets of vectors: whether they are convex or closed, the projection on one, and suprema over a ball."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pacsym.numeric import values
from pacsym.numeric.grids import NUMBERS, Grid, length
from pacsym.numeric.objects import Condition, contains, decided, to_value
from pacsym.numeric.points import Listed
from pacsym.numeric.values import NoValue, OutOfReach, Undecided, Value
from pacsym.numeric.vectors.functions import expanded, surface_of
from pacsym.terms.operators import OPERATORS
from pacsym.terms.term import Term, app

if TYPE_CHECKING:
    from pacsym.numeric.models import ModelScope


def ball_of(collection: Any) -> tuple[Grid, Value] | None:
    """The centre and radius of a set that is written as a ball."""
    if not isinstance(collection, Condition) or collection.source is None:
        return None
    scope, x, condition = collection.source
    if condition.op != "<=" or condition.args[0].op != "length" or x in condition.args[1].free:
        return None
    (offset,), radius = condition.args[0].args, scope.number(condition.args[1])
    if offset.op == "plus" and offset.args[0] is x and x not in offset.args[1].free:
        return NUMBERS.scale(-values.ONE, scope.value(offset.args[1])), radius
    return (scope.value(app("zero", *x.type.sizes)), radius) if offset is x else None


def heights_on_ball(scope: ModelScope, x: Term, body: Term, centre: Grid, radius: Value) -> list[Value]:
    """The maximum of an affine function, unless the ball is empty."""
    if values.sign(radius) < 0:
        return []
    surface = expanded(scope, x, body)
    if any(atom.inner for atom in surface.height.atoms) or any(
        sum(power for atom, power in monomial if atom.op == "coordinate") > 1
        for monomial in surface.height.terms
    ):
        raise OutOfReach
    rise = values.multiply(radius, length(surface.gradient(centre)))
    return [values.add(scope.bind(x, centre).number(body), rise)]


def has_shape(scope: ModelScope, formula: Term) -> bool | None:
    """For `convex_set` and `closed`."""
    collection = scope.value(formula.args[0])
    with suppress(Undecided):
        if _is_surely(formula.op, collection):
            return True
    if isinstance(collection, Listed):
        return False
    definition = OPERATORS[formula.op].definition
    if formula.op == "closed" or definition is None:
        raise OutOfReach
    return scope.truth(definition(*formula.args))


def _is_surely(kind: str, collection: Listed | Condition) -> bool:
    if isinstance(collection, Listed):
        return kind == "closed" or len(collection.members) < 2
    return bool(ball_of(collection)) or bool(collection.source and _makes(kind, *collection.source))


def _makes(kind: str, scope: ModelScope, x: Term, condition: Term) -> bool:
    if x not in condition.free:
        return True
    match condition.op, condition.args:
        case "and" | "or", parts if condition.op == "and" or kind == "closed":
            return all(_makes(kind, scope, x, part) for part in parts)
        case "in", (member, collection) if member is x and x not in collection.free:
            return _is_surely(kind, scope.value(collection))
        case "<=" | "=", (left, right) if kind == "closed":
            return bool(surface_of(scope, x, left - right))  # each is continuous
        case "<=" | "<" | "=", (left, right) if kind != "closed":
            gaps = [left - right, right - left] if condition.op == "=" else [left - right]
            return all(scope.truth(app("mu_convex", x, gap, 0)) for gap in gaps)
    return False


def projection(scope: ModelScope, term: Term) -> Grid:
    point: Grid = scope.value(term.args[0])
    collection = scope.value(term.args[1])
    if ball := ball_of(collection):
        centre, radius = ball
        if values.sign(radius) < 0:
            raise NoValue
        offset = NUMBERS.minus(point, centre)
        if values.sign(values.subtract(length(offset), radius)) <= 0:
            return point
        return NUMBERS.plus(centre, NUMBERS.scale(values.divide(radius, length(offset)), offset))
    if not all(decided(scope.truth(need)) for need in OPERATORS["project"].domain(*term.args)):
        raise NoValue
    if isinstance(collection, Listed):
        point = to_value(*collection.members)
    elif not decided(contains(collection, point)):
        point = _on_half_space(collection, point)
    return point


def _on_half_space(collection: Condition, point: Grid) -> Grid:
    """Or on a hyperplane. The point lies outside it."""
    if collection.source is None or collection.source[2].op not in ("<=", "="):
        raise OutOfReach
    scope, x, condition = collection.source
    gap = condition.args[0] - condition.args[1]
    if not (surface := surface_of(scope, x, gap)).height.is_of_degree(1):
        raise OutOfReach
    normal = surface.gradient(point)
    step = values.divide(scope.bind(x, point).number(gap), NUMBERS.dot(normal, normal))
    return NUMBERS.minus(point, NUMBERS.scale(step, normal))
