"""Events, expectations and independence."""

from __future__ import annotations

from pacsym.terms.core import define
from pacsym.terms.logic import eq
from pacsym.terms.operators import Operator, declare
from pacsym.terms.term import app, var
from pacsym.terms.types import EVENT, FORMULA, INT, RANDOM, REAL, function_type
from pacsym.theories.sums import in_its_range, whole_limits

declare(
    Operator("indicator", (FORMULA,), INT),
    Operator("surely", (EVENT,), FORMULA),  # at every outcome
    Operator("Pr", (EVENT,), REAL),
    Operator("has_mean", (RANDOM,), FORMULA),
    Operator("E", (RANDOM,), REAL, granted=lambda quantity: [app("has_mean", quantity)]),
    Operator(
        "independent",
        (function_type((INT,), RANDOM), REAL, REAL),
        FORMULA,
        domain=whole_limits,
        visits=in_its_range,
    ),
)

_A, _B = var("A", EVENT), var("B", EVENT)
define("given", (_A, _B), app("Pr", app("and", _A, _B)) / app("Pr", _B))

_X, _Y, _i = var("X", RANDOM), var("Y", RANDOM), var("i", INT)
define("mean_given_event", (_X, _B), app("E", _X * app("indicator", _B)) / app("Pr", _B))
define("Var", (_X,), app("E", (_X - app("E", _X)) ** 2))
define("Cov", (_X, _Y), app("E", (_X - app("E", _X)) * (_Y - app("E", _Y))))
_either = app("indicator", eq(_i, 1)) * _X + app("indicator", eq(_i, 2)) * _Y
define("independent_pair", (_X, _Y), app("independent", _i, _either, 1, 2))
