"""Derivatives, integrals, and limits at infinity."""

from __future__ import annotations

from functools import partial

from pacsym.terms.domains import definedness
from pacsym.terms.logic import all_of, eq, exists, forall, forall_in, implies, le, lt
from pacsym.terms.operators import Operator, declare
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import INFINITY, ZERO, Term, app, var
from pacsym.terms.types import FORMULA, REAL, function_type

_FUNCTION = function_type((REAL,), REAL)


def _strictly_between(low: Term, x: Term, high: Term) -> Term:
    return app("and", lt(low, x), lt(x, high))


def _between_its_limits(integral: Term, x: Term, need: Term) -> Term:
    low, high = integral.outside
    return forall(
        x, implies(app("or", _strictly_between(low, x, high), _strictly_between(high, x, low)), need)
    )


def _past_its_limit(integral: Term, x: Term, need: Term) -> Term:
    return forall(x, implies(lt(integral.outside[0], x), need))


def _eventually(limit: Term, x: Term, need: Term) -> Term:
    start = fresh(var("start"), limit, x, need)
    return exists(start, forall_in(x, start, INFINITY, need))


def _on_and_inside(derivative: Term, x: Term, value_needs: Term, slope_needs: Term) -> Term:
    low, high = derivative.outside
    inside = forall(x, implies(_strictly_between(low, x, high), slope_needs))
    return all_of([forall_in(x, low, high, value_needs), inside])


def _as_tails(tail: str, x: Term, body: Term, low: Term, high: Term) -> Term | None:
    """An integral with an infinite limit, or that it exists, in terms of those that go to +oo."""
    if low is not -INFINITY:
        return app(tail, x, body, low) if high is INFINITY else None
    mirrored = substitute(body, {x: -x})
    if high is not INFINITY:
        return app(tail, x, mirrored, -high)
    left, right = (app(tail, x, half, ZERO) for half in (mirrored, body))
    both = app("and", left, right) if left.is_formula else left + right
    if x not in definedness(body).free:
        return both
    # Neither half looks at 0, where the body needs a value too.
    nothing = 0 * substitute(body, {x: ZERO})
    return app("and", both, eq(nothing, 0)) if both.is_formula else both + nothing


def _lipschitz(x: Term, body: Term, rate: Term) -> Term:
    one = fresh(x, body, rate)
    other = fresh(x, body, rate, one)
    change = substitute(body, {x: one}) - substitute(body, {x: other})
    return forall(one, forall(other, le(app("abs", change), rate * app("abs", one - other))))


declare(
    Operator("lipschitz", (_FUNCTION, REAL), FORMULA, unfold=_lipschitz, is_primitive=False),
    # x, F, f, low, high: F is continuous from low to high, and has the derivative f between them.
    Operator("derivative", (_FUNCTION, _FUNCTION, REAL, REAL), FORMULA, visits=_on_and_inside),
    Operator(
        "integral",
        (_FUNCTION, REAL, REAL),
        REAL,
        unfold=partial(_as_tails, "tail_integral"),
        domain=lambda *args: [app("integrable", *args)],
        visits=_between_its_limits,
    ),
    Operator(
        "integrable",
        (_FUNCTION, REAL, REAL),
        FORMULA,
        unfold=partial(_as_tails, "tail_integrable"),
        visits=_between_its_limits,
    ),
    Operator(
        "tail_integral",
        (_FUNCTION, REAL),
        REAL,
        domain=lambda *args: [app("tail_integrable", *args)],
        visits=_past_its_limit,
    ),
    Operator("tail_integrable", (_FUNCTION, REAL), FORMULA, visits=_past_its_limit),
    Operator("limit", (_FUNCTION,), REAL, domain=lambda *args: [app("converges", *args)], visits=_eventually),
    Operator("converges", (_FUNCTION,), FORMULA, visits=_eventually),
    Operator("tends", (_FUNCTION, REAL), FORMULA, visits=_eventually),
)
