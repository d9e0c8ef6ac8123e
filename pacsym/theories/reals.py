"""The ordered field of the reals, with rounding."""

from __future__ import annotations

import operator
from functools import reduce

from flint import arb

from pacsym.numeric import values
from pacsym.numeric.intervals import Interval
from pacsym.terms.core import define
from pacsym.terms.logic import eq, le, lt, ne
from pacsym.terms.operators import Evaluation, Operator, declare
from pacsym.terms.term import TRUE, Term, app, var
from pacsym.terms.types import FORMULA, INT, REAL, Type


def whole(term: Term) -> Term:
    """Says that the term is an integer."""
    return TRUE if term.is_integer else eq(term, app("floor", term))


def _keeps_integers(*args: Term) -> Type:
    return REAL if False in [arg.is_integer for arg in args] else INT


def _extreme(name: str, evaluation: Evaluation) -> Operator:
    """Of two numbers. More nest to the left."""

    def nested(*args: Term) -> Term:
        return reduce(lambda left, right: app(name, left, right), args)

    return Operator(name, (REAL, REAL), _keeps_integers, further=REAL, unfold=nested, evaluation=evaluation)


declare(
    *[Operator(sign, (REAL, REAL), FORMULA) for sign in ("<", "<=", "=", "!=")],
    Operator(
        "+",
        (REAL, REAL),
        _keeps_integers,
        derivative=lambda d, u, v: d(u) + d(v),
        evaluation=Evaluation(values.add, operator.add, operator.add),
    ),
    Operator(
        "-",
        (REAL, REAL),
        _keeps_integers,
        derivative=lambda d, u, v: d(u) - d(v),
        evaluation=Evaluation(values.subtract, operator.sub, operator.sub),
    ),
    Operator(
        "neg",
        (REAL,),
        _keeps_integers,
        derivative=lambda d, u: -d(u),
        evaluation=Evaluation(values.negate, operator.neg, operator.neg),
    ),
    Operator(
        "*",
        (REAL, REAL),
        _keeps_integers,
        derivative=lambda d, u, v: d(u) * v + u * d(v),
        evaluation=Evaluation(values.multiply, operator.mul, operator.mul),
    ),
    Operator(
        "/",
        (REAL, REAL),
        REAL,
        domain=lambda _, v: [] if v.op == "num" and v.value else [ne(v, 0)],
        derivative=lambda d, u, v: d(u) / v - u * d(v) / v**2,
        continuous=lambda _, v: [ne(v, 0)],
        evaluation=Evaluation(values.divide, operator.truediv, operator.truediv),
    ),
    Operator(
        "abs",
        (REAL,),
        _keeps_integers,
        evaluation=Evaluation(values.absolute, abs, lambda z: z.real_abs(analytic=True)),
    ),
    Operator(
        "floor",
        (REAL,),
        INT,
        evaluation=Evaluation(
            values.floor, lambda x: x.through(arb.floor), lambda z: z.real_floor(analytic=True)
        ),
    ),
    _extreme("min", Evaluation(values.smaller, Interval.smaller, lambda z, w: z.real_min(w, analytic=True))),
    _extreme("max", Evaluation(values.larger, Interval.larger, lambda z, w: z.real_max(w, analytic=True))),
    Operator("pi", (), REAL, evaluation=Evaluation(values.pi, lambda: Interval(arb.pi()))),
)
PI = app("pi")

_x, _y = var("x"), var("y")
define(">", (_x, _y), lt(_y, _x))
define(">=", (_x, _y), le(_y, _x))
define("ceil", (_x,), -app("floor", -_x))
