"""Gradients, convex and smooth functions, and convex sets. Each function is a binder on all of its space."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.terms.logic import exists, exists_of, forall, forall_in, forall_of, le, lt
from pacsym.terms.operators import Operator, declare
from pacsym.terms.shapes import is_matrix, matrix_type
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import ONE, ZERO, Term, app, var
from pacsym.terms.types import ANY, FORMULA, REAL, Type, function_type
from pacsym.theories.maps import expect, map_type, parts_of
from pacsym.theories.matrices import any_shape, dot, length, minus, plus, scale, trace
from pacsym.theories.sets import defined, member, set_type, such_that

_FUNCTION = function_type((ANY,), REAL)


def _everywhere(_: Term, x: Term, need: Term) -> Term:
    return forall(x, need)


def _property(z: Term, *_: Term) -> Type:
    any_shape(z)
    return FORMULA


def _at_a_point(z: Term, _: Term, *points: Term) -> Type:
    for position, point in enumerate(points, 2):
        expect(any_shape(z), point, position)
    return z.type


def _value(z: Term, body: Term) -> Callable[[Term], Term]:
    return lambda point: substitute(body, {z: point})


def _variables(type: Type, names: str, *avoid: Term) -> list[Term]:
    return [fresh(var(name, type), *avoid) for name in names]


def _between(x: Term, y: Term, t: Term) -> Term:
    return plus(scale(t, x), scale(1 - t, y))


def _convex(z: Term, body: Term, mu: Term) -> Term:
    f, (x, y), t = _value(z, body), _variables(z.type, "xy", z, body, mu), fresh(var("t"), z, body, mu)
    chord = t * f(x) + (1 - t) * f(y) - mu / 2 * t * (1 - t) * length(minus(x, y)) ** 2
    return forall(x, forall(y, forall_in(t, ZERO, ONE, le(f(_between(x, y, t)), chord))))


def _lipschitz(z: Term, body: Term, rate: Term) -> Term:
    f, (x, y) = _value(z, body), _variables(z.type, "xy", z, body, rate)
    return forall(x, forall(y, le(app("abs", f(x) - f(y)), rate * length(minus(x, y)))))


def _differentiable(z: Term, body: Term) -> Term:
    """Along every line, with a slope that is linear in the direction."""
    (x, v), t = _variables(z.type, "xv", z, body), fresh(var("t"), z, body)
    G, point = fresh(var("G", map_type(z.type, z.type)), z, body), plus(x, scale(t, v))
    along = app("derivative", t, _value(z, body)(point), dot(app("apply", G, point), v), -ONE, ONE)
    return exists(G, forall(x, forall(v, along)))


def _smooth(z: Term, body: Term, rate: Term) -> Term:
    x, y = _variables(z.type, "xy", z, body, rate)
    change = minus(app("gradient", z, body, x), app("gradient", z, body, y))
    bounded = forall(x, forall(y, le(length(change), rate * length(minus(x, y)))))
    return app("and", app("differentiable", z, body), bounded)


def is_unknown(z: Term, body: Term) -> bool:
    """As `f(z)` and `f(t, z)` are. A map is not: it may be explicit, or range over all maps."""
    return body.op == "call" and body.args[-1] is z and all(z not in part.free for part in body.args[:-1])


def _differentiable_if(unknown: bool) -> Callable[[Term, Term, Term], list[Term]]:
    return lambda z, body, _: [app("differentiable", z, body)] if is_unknown(z, body) == unknown else []


def _of_a_set(K: Term) -> Type:
    any_shape(var("x", parts_of("set", K, 0)[0]))
    return FORMULA


def _convex_set(K: Term) -> Term:
    (x, y), t = _variables(K.type.value.parts[0], "xy", K), fresh(var("t"), K)
    return forall_of(x, K, forall_of(y, K, forall_in(t, ZERO, ONE, member(_between(x, y, t), K))))


def _closed(K: Term) -> Term:
    (x, y), r = _variables(K.type.value.parts[0], "xy", K), fresh(var("r"), K)
    is_near = forall(r, app("implies", lt(0, r), exists_of(y, K, lt(length(minus(x, y)), r))))
    return forall(x, app("implies", is_near, member(x, K)))


def _has_projections(_: Term, K: Term) -> list[Term]:
    x = fresh(var("x", K.type.value.parts[0]), K)
    return [app("convex_set", K), app("closed", K), exists(x, member(x, K))]


def _projected(x: Term, K: Term) -> Type:
    return expect(set_type(any_shape(x)), K, 1).parts[0]


def _of_a_function(name: str, definition: Callable[..., Term], *more: Type) -> Operator:
    return Operator(name, (_FUNCTION, *more), _property, visits=_everywhere, definition=definition)


declare(
    _of_a_function("mu_convex", _convex, REAL),
    _of_a_function("norm_lipschitz", _lipschitz, REAL),
    _of_a_function("differentiable", _differentiable),
    _of_a_function("smooth", _smooth, REAL),
    Operator(
        "gradient",
        (_FUNCTION, ANY),
        _at_a_point,
        domain=_differentiable_if(False),
        granted=_differentiable_if(True),
        visits=_everywhere,
    ),
    Operator(  # one that is fixed once and for all
        "subgradient",
        (_FUNCTION, ANY),
        _at_a_point,
        domain=lambda z, body, _: [app("mu_convex", z, body, 0)],
        visits=_everywhere,
    ),
    Operator("convex_set", (ANY,), _of_a_set, definition=_convex_set),
    Operator("closed", (ANY,), _of_a_set, definition=_closed),
    Operator("project", (ANY, ANY), _projected, domain=_has_projections),
)


def _on_vectors(z: Term, body: Term, mu: Term) -> Term:
    """A function of a real is one of a vector with one entry."""
    if is_matrix(z):
        return app("mu_convex", z, body, mu)
    x = fresh(var("z", matrix_type(ONE)), body)
    return app("mu_convex", x, substitute(body, {z: trace(x)}), mu)


def _of_reals_too(z: Term, *_: Term) -> Type:
    return FORMULA if z.type is REAL else _property(z)


def _is_subgradient(z: Term, body: Term, x: Term, g: Term) -> Term:
    f, (y,) = _value(z, body), _variables(_at_a_point(z, body, x, g), "z", body, x, g)
    return forall(y, le(f(x) + dot(g, minus(y, x)), f(y)))


def _ball(centre: Term, radius: Term) -> Term:
    return such_that(centre.type.value, lambda x: le(length(minus(x, centre)), radius), centre, radius)


defined("convex", (_FUNCTION,), _of_reals_too, lambda z, body: _on_vectors(z, body, ZERO))
defined("strongly_convex", (_FUNCTION, REAL), _of_reals_too, _on_vectors)
defined(
    "is_subgradient", (_FUNCTION, ANY, ANY), lambda *each: _is_subgradient(*each).type.value, _is_subgradient
)
defined("ball", (ANY, REAL), lambda centre, _: set_type(any_shape(centre)), _ball)
