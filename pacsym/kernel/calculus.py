"""Derivatives, with the conditions under which they hold, and positivity on an interval."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, partial

from pacsym.kernel.proof import Rejected, require
from pacsym.numeric.intervals import enclose_over
from pacsym.terms.logic import all_of, forall, forall_in, implies, lt
from pacsym.terms.operators import OPERATORS
from pacsym.terms.term import ONE, ZERO, Term, app, subterms
from pacsym.terms.types import REAL


@lru_cache(maxsize=5_000)
def derivative(term: Term, x: Term) -> Term:
    """Not simplified, so that it has a value only where the rules used are valid."""
    if x not in term.free or term is x:
        return ONE if term is x else ZERO
    rule = OPERATORS[term.op].derivative if term.op in OPERATORS else None
    if rule is None:
        raise Rejected(f"no rule differentiates {term.op}")
    return rule(partial(derivative, x=x), *term.args)


def differentiation(term: Term, x: Term, low: Term, high: Term) -> Term:
    """A true formula: if the term is regular on [low, high], then `derivative` gives its derivative."""
    require(x.op == "var" and x.type is REAL, "the variable must be real")
    require(x not in low.free | high.free, "the interval must not depend on the variable")
    slope = derivative(term, x)
    moving = [(OPERATORS[p.op], p.args) for p in subterms(term) if x in p.free and p.op in OPERATORS]
    throughout = all_of(need for operator, args in moving for need in operator.continuous(*args))
    inside = all_of(need for operator, args in moving for need in operator.differentiable(*args))
    regular = [
        forall_in(x, low, high, throughout),
        forall(x, implies(app("and", lt(low, x), lt(x, high)), inside)),
    ]
    return implies(all_of(regular), app("derivative", x, term, slope, low, high))


def positive_between(term: Term, x: Term, low: Fraction, high: Fraction) -> bool:
    """Whether Arb shows the term positive on [low, high], directly or by the mean value theorem."""
    radius = (high - low) / 2
    bits = 64 + 3 * radius.denominator.bit_length()
    values = enclose_over(term, x, low, high, bits)
    if values is None or values[0] > 0:
        return values is not None
    try:
        slopes = enclose_over(derivative(term, x), x, low, high, bits)
    except Rejected:
        return False
    middle = enclose_over(term, x, low + radius, low + radius, bits)
    return slopes is not None and middle is not None and middle[0] > radius * max(map(abs, slopes))
