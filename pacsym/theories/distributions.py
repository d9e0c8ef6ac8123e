"""Distributions, means over a draw from one, and the named laws. Each lives on a set, its support."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.terms.core import core
from pacsym.terms.logic import equal, forall_of, le, lt
from pacsym.terms.operators import Operator, declare
from pacsym.terms.substitution import fresh
from pacsym.terms.term import Term, app, var
from pacsym.terms.types import ANY, FORMULA, INT, REAL, Type, declare_type, function_type, random_of
from pacsym.theories.maps import expect, map_type, parts_of
from pacsym.theories.reals import whole
from pacsym.theories.sets import apart, defined, ranging_over, set_type, subset_where

declare_type("distribution", parts=1)


def distribution_type(values: Type) -> Type:
    return Type("distribution", (values,))


def _values(D: Term) -> Type:
    return parts_of("distribution", D, 0)[0]


def on_its_support(binder: Term, z: Term, need: Term) -> Term:
    return forall_of(z, app("support", binder.outside[0]), need)


def _exists(z: Term, body: Term, D: Term) -> list[Term]:
    """A probability always does."""
    return [] if body.op == "indicator" else [app("has_mean_over", z, body, D)]


_OVER_A_DRAW = (function_type((ANY,), REAL), ANY)
declare(
    Operator("support", (ANY,), lambda D: set_type(_values(D))),
    Operator("has_mean_over", _OVER_A_DRAW, ranging_over("distribution", FORMULA), visits=on_its_support),
    Operator(
        "mean_over", _OVER_A_DRAW, ranging_over("distribution", REAL), granted=_exists, visits=on_its_support
    ),
    # One random variable with this law, by which all that is known of E is known of `mean_over`.
    Operator("variate", (ANY,), lambda D: random_of(_values(D))),
    Operator(
        "iid",
        (ANY, REAL),
        lambda D, _: distribution_type(map_type(INT, _values(D))),
        domain=lambda _, size: [whole(size), le(0, size)],
    ),
    Operator("rademacher", (), distribution_type(INT)),
    Operator("bernoulli", (REAL,), distribution_type(INT), domain=lambda p: [le(0, p), le(p, 1)]),
    Operator(
        "uniform",
        (ANY,),
        lambda H: distribution_type(parts_of("set", H, 0)[0]),
        domain=lambda H: [app("finite", H), core(app("nonempty", H))],
    ),
    Operator("normal", (REAL, REAL), distribution_type(REAL), domain=lambda _, variance: [lt(0, variance)]),
)


def _chance(z: Term, event: Term, D: Term) -> Term:
    return app("mean_over", z, app("indicator", event), D)


def _conditional(z: Term, event: Term, condition: Term, D: Term) -> Term:
    return _chance(z, app("and", event, condition), D) / _chance(z, condition, D)


def _variance(z: Term, body: Term, D: Term) -> Term:
    mean = app("mean_over", z, body, D)
    z, body = apart(z, body, mean)
    return app("mean_over", z, (body - mean) ** 2, D)


def _mass(D: Term, x: Term) -> Term:
    z = fresh(var("z", _values(D)), D, x)
    return _chance(z, equal(z, x), D)


def _weighted_sum(P: Term, summand: Callable[[Term], Term], *mentioned: Term) -> Term:
    """Over the points of positive mass, so that 0*log(0) counts as 0. The support must be finite."""
    x, support = fresh(var("x", _values(P)), P, *mentioned), app("support", P)
    total = app("sum_over", x, _mass(P, x) * summand(x), subset_where(x, lt(0, _mass(P, x)), support))
    return total + 0 * app("card", support)


def _entropy(P: Term) -> Term:
    return -_weighted_sum(P, lambda x: app("log", _mass(P, x)))


def _divergence(P: Term, Q: Term) -> Term:
    return _weighted_sum(P, lambda x: app("log", _mass(P, x) / _mass(Q, x)), Q)


def _total_variation(P: Term, Q: Term) -> Term:
    x, either = fresh(var("x", _values(P)), P, Q), core(app("union", app("support", P), app("support", Q)))
    return app("sum_over", x, app("abs", _mass(P, x) - _mass(Q, x)), either) / 2


def _of_laws(*laws: Term) -> Type:
    for position, law in enumerate(laws):
        expect(distribution_type(_values(laws[0])), law, position)
    return REAL


def _at_a_point(D: Term, x: Term) -> Type:
    expect(_values(D), x, 1)
    return REAL


def _of_two_events(z: Term, event: Term, _: Term, D: Term) -> Type:
    return ranging_over("distribution", REAL)(z, event, D)


_EVENT = function_type((ANY,), FORMULA)
defined("chance", (_EVENT, ANY), ranging_over("distribution", REAL), _chance)
defined("chance_given", (_EVENT, _EVENT, ANY), _of_two_events, _conditional)
defined("variance_over", _OVER_A_DRAW, ranging_over("distribution", REAL), _variance)
defined("mass", (ANY, ANY), _at_a_point, _mass)
defined("entropy", (ANY,), _of_laws, _entropy)
defined("KL", (ANY, ANY), _of_laws, _divergence)
defined("TV", (ANY, ANY), _of_laws, _total_variation)
