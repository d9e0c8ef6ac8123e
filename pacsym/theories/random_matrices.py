"""Means of random vectors and matrices, entry by entry; their independence; and their sums over a set."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.terms.core import core
from pacsym.terms.logic import forall, forall_of
from pacsym.terms.operators import Operator, declare
from pacsym.terms.shapes import matrix_type
from pacsym.terms.substitution import fresh
from pacsym.terms.term import Term, app, var
from pacsym.terms.types import ANY, FORMULA, INT, REAL, Misshapen, Type, function_type, random_of
from pacsym.theories.distributions import on_its_support
from pacsym.theories.maps import map_type
from pacsym.theories.matrices import any_shape, dot, minus, outer, vector_size
from pacsym.theories.sets import defined, ranging_over
from pacsym.theories.sums import in_its_range, whole_limits

_RANDOM, _FAMILY = random_of(ANY), (function_type((ANY,), ANY), ANY)


def _of_its_body(result: Type | None = None) -> Callable[..., Type]:
    def checked(_: Term, body: Term, *_more: Term) -> Type:
        shape = any_shape(body, 1)
        return result or shape

    return checked


def _has_mean(X: Term) -> Term:
    Z = fresh(var("Z", X.type.value), X)
    return forall(Z, app("has_mean", dot(Z, X)))


def _has_mean_over(z: Term, body: Term, D: Term) -> Term:
    Z = fresh(var("Z", body.type.value), z, body, D)
    return forall(Z, app("has_mean_over", z, dot(Z, body), D))


def _independent(i: Term, X: Term, low: Term, high: Term) -> Term:
    F = fresh(var("F", map_type(INT, map_type(X.type.value, REAL))), i, X, low, high)
    return forall(F, app("independent", i, app("apply", app("apply", F, i), X), low, high))


def _independent_pair(X: Term, Y: Term) -> Term:
    F = fresh(var("F", map_type(X.type.value, REAL)), X, Y)
    G = fresh(var("G", map_type(Y.type.value, REAL)), X, Y, F)
    return forall(F, forall(G, core(app("independent_pair", app("apply", F, X), app("apply", G, Y)))))


def _of_values(*quantities: Term) -> Type:
    for position, X in enumerate(quantities):
        if not X.type.value.is_data:
            raise Misshapen(position, X.type, "a number, a vector or a matrix")
    return FORMULA


declare(
    Operator("has_matrix_mean", (_RANDOM,), lambda X: _of_its_body(FORMULA)(X, X), definition=_has_mean),
    Operator("matrix_mean", (_RANDOM,), any_shape, granted=lambda X: [app("has_matrix_mean", X)]),
    Operator(
        "has_matrix_mean_over",
        _FAMILY,
        ranging_over("distribution", _of_its_body(FORMULA)),
        visits=on_its_support,
        definition=_has_mean_over,
    ),
    Operator(
        "matrix_mean_over",
        _FAMILY,
        ranging_over("distribution", _of_its_body()),
        granted=lambda *arguments: [app("has_matrix_mean_over", *arguments)],
        visits=on_its_support,
    ),
    Operator(
        "matrix_sum_over",
        _FAMILY,
        ranging_over("set", _of_its_body()),
        domain=lambda *arguments: [app("finite", arguments[-1])],
        visits=lambda binder, x, need: forall_of(x, binder.outside[0], need),
    ),
    Operator(
        "independent_matrices",
        (function_type((INT,), _RANDOM), REAL, REAL),
        _of_its_body(FORMULA),
        domain=whole_limits,
        visits=in_its_range,
        definition=_independent,
    ),
    Operator("independent_values", (_RANDOM, _RANDOM), _of_values, definition=_independent_pair),
)


def _covariance(X: Term, Y: Term) -> Term:
    return app("matrix_mean", outer(*[minus(each, app("matrix_mean", each)) for each in (X, Y)]))


def _of_vectors(X: Term, Y: Term) -> Type:
    return matrix_type(vector_size(X), vector_size(Y, 1))


defined("covariance", (_RANDOM,), lambda X: _of_vectors(X, X), lambda X: _covariance(X, X))
defined("cross_covariance", (_RANDOM, _RANDOM), _of_vectors, _covariance)
