"""Where a term has a value, as a formula about it. All terms here are core terms."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from pacsym.terms.logic import all_of, eq, forall, forall_in, implies, le, lt, ne, surely
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import BINDERS, INFINITY, OUTCOME_BINDERS, TRUE, ZERO, Term, app, var


@lru_cache(maxsize=10_000)
def definedness(term: Term) -> Term:
    """Holds just where every part of the term has a value, given that its expectations exist."""
    return all_of([_in_parts(term, definedness), *_own_conditions(term)])


@lru_cache(maxsize=10_000)
def existence_of_means(term: Term) -> Term:
    """Says that each expectation written in the term exists."""
    own = [app("has_mean", term.args[0])] if term.op == "E" else []
    return all_of([_in_parts(term, existence_of_means), *own])


def _whole(term: Term) -> Term:
    return TRUE if term.is_integer else eq(term, app("floor", term))


def _own_conditions(term: Term) -> list[Term]:
    match term.op, term.args:
        case "/", (_, divisor):
            return [] if divisor.op == "num" and divisor.value else [ne(divisor, 0)]
        case "log", (x,):
            return [lt(0, x)]
        case "sqrt", (x,):
            return [le(0, x)]
        case "^", (base, exponent):
            if exponent.op == "num" and exponent.is_integer and exponent.value >= 0:
                return []
            at_zero = app("and", eq(base, 0), le(0, exponent))
            return [app("or", lt(0, base), at_zero, all_of([lt(base, 0), _whole(exponent)]))]
        case "factorial", (n,):
            return [_whole(n), le(0, n)]
        case "binomial", (n, k):
            return [_whole(n), _whole(k), le(0, n)]
        case "sum" | "prod" | "independent", (_, _, low, high):
            return [_whole(low), _whole(high)]
        case "maximum" | "minimum" | "argmin", (_, _, low, high):
            return [_whole(low), _whole(high), le(low, high)]
        case "series", (_, _, low):
            return [_whole(low), Term("tail_summable", term.args)]
        case "tail_summable", (_, _, low):
            return [_whole(low)]
        case "integral", _:
            return [Term("integrable", term.args)]
        case "tail_integral", _:
            return [Term("tail_integrable", term.args)]
        case "limit", _:
            return [Term("converges", term.args)]
        case "iterate", (_, _, count, _):
            return [_whole(count), le(0, count)]
    return []


def _in_parts(term: Term, condition: Callable[[Term], Term]) -> Term:
    """The condition on each argument, wherever the term looks at that argument."""
    if term.op == "implies":
        premise, consequence = term.args
        return all_of([condition(premise), implies(premise, condition(consequence))])
    if term.op in BINDERS:
        outside = term.args[1 + BINDERS[term.op] :]
        parts = [*map(condition, outside), _in_scope(term, condition)]
    else:
        parts = [condition(arg) for arg in term.args]
    return all_of(map(surely, parts) if term.op in OUTCOME_BINDERS else parts)


def _in_scope(term: Term, condition: Callable[[Term], Term]) -> Term:
    bound, body, *limits = term.args
    if term.op == "derivative":
        slope, low, high = limits
        x = fresh(bound, term)
        value_needs, slope_needs = (substitute(condition(part), {bound: x}) for part in (body, slope))
        inside = forall(x, implies(app("and", lt(low, x), lt(x, high)), slope_needs))
        return all_of([forall_in(x, low, high, value_needs), inside])
    if condition(body) is TRUE:
        return TRUE
    x = fresh(bound, term)
    needed = substitute(condition(body), {bound: x})
    match term.op:
        case "iterate":
            step = fresh(var("j", "int"), term)
            reached = app("iterate", bound, body, step, limits[1])
            if reached.is_random:  # it cannot be put under an expectation
                there = forall(x, implies(eq(x, reached), needed))
            else:
                there = substitute(condition(body), {bound: reached})
            return forall_in(step, ZERO, limits[0] - 1, there)
        case "forall":
            return forall(x, needed)
        case "limit" | "converges" | "tends":
            start = fresh(var("start"), term, x)
            return app("not", forall(start, app("not", forall_in(x, start, INFINITY, needed))))
        case "integral" | "integrable":
            low, high = limits
            between = app("or", app("and", lt(low, x), lt(x, high)), app("and", lt(high, x), lt(x, low)))
            return forall(x, implies(between, needed))
        case "tail_integral" | "tail_integrable":
            return forall(x, implies(lt(limits[0], x), needed))
        case "series" | "tail_summable":
            return forall_in(x, limits[0], INFINITY, needed)
    return forall_in(x, limits[0], limits[1], needed)
