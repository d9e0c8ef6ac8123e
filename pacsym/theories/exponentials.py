"""The exponential, logarithms, powers, roots and the hyperbolic functions."""

from __future__ import annotations

import operator
from collections.abc import Callable

from flint import acb

from pacsym.numeric import values
from pacsym.numeric.intervals import Interval
from pacsym.terms.core import define
from pacsym.terms.logic import all_of, eq, le, lt, ne
from pacsym.terms.operators import Evaluation, Operator, declare
from pacsym.terms.term import ZERO, Term, app, var
from pacsym.terms.types import INT, REAL
from pacsym.theories.reals import whole


def _is_numeral(term: Term) -> bool:
    return term.op == "num" and term.is_integer


def _is_natural(term: Term) -> bool:
    return _is_numeral(term) and term.value >= 0


def _domain_of_power(base: Term, exponent: Term) -> list[Term]:
    if _is_natural(exponent):
        return []
    at_zero = app("and", eq(base, 0), le(0, exponent))
    return [app("or", lt(0, base), at_zero, all_of([lt(base, 0), whole(exponent)]))]


def _derivative_of_power(d: Callable[[Term], Term], u: Term, v: Term) -> Term:
    if _is_numeral(v):
        return v * u ** (v.value - 1) * d(u) if v.value else ZERO
    return u**v * (d(v) * app("log", u) + v * d(u) / u)


def _complex_power(z: acb, w: acb) -> acb:
    return z**w if w.is_exact() and w.real.is_integer() else (w * z.log(analytic=True)).exp()


declare(
    Operator(
        "exp",
        (REAL,),
        REAL,
        derivative=lambda d, u: app("exp", u) * d(u),
        evaluation=Evaluation(values.exp, Interval.exp, acb.exp),
    ),
    Operator(
        "log",
        (REAL,),
        REAL,
        domain=lambda u: [lt(0, u)],
        derivative=lambda d, u: d(u) / u,
        continuous=lambda u: [lt(0, u)],
        evaluation=Evaluation(values.log, Interval.log, lambda z: z.log(analytic=True)),
    ),
    Operator(
        "sqrt",
        (REAL,),
        REAL,
        domain=lambda u: [le(0, u)],
        derivative=lambda d, u: d(u) / (2 * app("sqrt", u)),
        continuous=lambda u: [le(0, u)],
        differentiable=lambda u: [lt(0, u)],
        evaluation=Evaluation(
            lambda x: values.power(x, values.HALF), Interval.sqrt, lambda z: z.sqrt(analytic=True)
        ),
    ),
    Operator(
        "^",
        (REAL, REAL),
        lambda u, v: INT if u.is_integer and _is_natural(v) else REAL,
        domain=_domain_of_power,
        derivative=_derivative_of_power,
        continuous=lambda u, v: [] if _is_natural(v) else [ne(u, 0)] if _is_numeral(v) else [lt(0, u)],
        evaluation=Evaluation(values.power, operator.pow, _complex_power),
    ),
)

_x, _base = var("x"), var("b")
define("e", (), app("exp", 1))
define("log2", (_x,), app("log", _x) / app("log", 2))
define("logb", (_x, _base), app("log", _x) / app("log", _base))
define("sinh", (_x,), (app("exp", _x) - app("exp", -_x)) / 2)
define("cosh", (_x,), (app("exp", _x) + app("exp", -_x)) / 2)
define("tanh", (_x,), (app("exp", 2 * _x) - 1) / (app("exp", 2 * _x) + 1))
E = app("e")
