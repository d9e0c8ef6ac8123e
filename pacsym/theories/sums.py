"""Sums, products and extremes over a range of integers; series; the iterates of a function."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.terms.logic import eq, forall, forall_in, implies, le
from pacsym.terms.operators import Operator, declare
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import INFINITY, ZERO, Term, app, var
from pacsym.terms.types import FORMULA, INT, REAL, function_type
from pacsym.theories.reals import whole

_OVER_A_RANGE = (function_type((INT,), REAL), REAL, REAL)
_FROM_A_START = _OVER_A_RANGE[:2]


def in_its_range(binder: Term, i: Term, need: Term) -> Term:
    low, high, *_ = (*binder.outside, INFINITY)
    return forall_in(i, low, high, need)


def whole_limits(_index: Term, _body: Term, *limits: Term) -> list[Term]:
    return list(map(whole, limits))


def _nonempty_range(_index: Term, _body: Term, low: Term, high: Term) -> list[Term]:
    return [whole(low), whole(high), le(low, high)]


def _endless(name: str) -> Callable[..., Term | None]:
    return lambda i, body, low, high: app(name, i, body, low) if high is INFINITY else None


def _along_the_orbit(iterate: Term, x: Term, need: Term) -> Term:
    y, body, count, start = iterate.args
    step = fresh(var("j", INT), iterate, need)
    reached = app("iterate", y, body, step, start)
    # A random point cannot be put under an expectation.
    there = forall(x, implies(eq(x, reached), need)) if reached.is_random else substitute(need, {x: reached})
    return forall_in(step, ZERO, count - 1, there)


declare(
    Operator("sum", _OVER_A_RANGE, REAL, unfold=_endless("series"), domain=whole_limits, visits=in_its_range),
    Operator("prod", _OVER_A_RANGE, REAL, domain=whole_limits, visits=in_its_range),
    Operator("maximum", _OVER_A_RANGE, REAL, domain=_nonempty_range, visits=in_its_range),
    Operator("minimum", _OVER_A_RANGE, REAL, domain=_nonempty_range, visits=in_its_range),
    Operator("argmin", _OVER_A_RANGE, INT, domain=_nonempty_range, visits=in_its_range),
    Operator(
        "series",
        _FROM_A_START,
        REAL,
        domain=lambda i, body, low: [whole(low), app("tail_summable", i, body, low)],
        visits=in_its_range,
    ),
    Operator("summable", _OVER_A_RANGE, FORMULA, unfold=_endless("tail_summable"), is_primitive=False),
    Operator("tail_summable", _FROM_A_START, FORMULA, domain=whole_limits, visits=in_its_range),
    Operator(
        "iterate",  # y, g(y), how many times, start
        (function_type((REAL,), REAL), REAL, REAL),
        REAL,
        domain=lambda _y, _body, count, _start: [whole(count), le(0, count)],
        visits=_along_the_orbit,
    ),
)
