"""Derivatives, with the conditions under which they hold, and positivity on an interval."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from pacsym.kernel.proof import Rejected, require
from pacsym.numeric.intervals import enclose_over
from pacsym.terms.logic import all_of, forall, forall_in, implies, le, lt, ne
from pacsym.terms.term import ONE, PI, ZERO, Term, app, subterms


def _is_literal_integer(term: Term) -> bool:
    return term.op == "num" and term.is_integer


@lru_cache(maxsize=5_000)
def derivative(term: Term, x: Term) -> Term:
    """Not simplified, so that it has a value only where the rules used are valid."""
    if x not in term.free:
        return ZERO
    match term.op, term.args:
        case "var", _:
            return ONE
        case "+" | "-" | "neg", parts:
            return app(term.op, *[derivative(part, x) for part in parts])
        case "*", (u, v):
            return derivative(u, x) * v + u * derivative(v, x)
        case "/", (u, v):
            return derivative(u, x) / v - u * derivative(v, x) / v**2
        case "^", (u, n) if _is_literal_integer(n):
            return n * u ** (n.value - 1) * derivative(u, x) if n.value else ZERO
        case "^", (u, v):
            return term * (derivative(v, x) * app("log", u) + v * derivative(u, x) / u)
        case "exp", (u,):
            return term * derivative(u, x)
        case "log", (u,):
            return derivative(u, x) / u
        case "sqrt", (u,):
            return derivative(u, x) / (2 * term)
        case "erf", (u,):
            return 2 / app("sqrt", PI) * app("exp", -(u**2)) * derivative(u, x)
    raise Rejected(f"no rule differentiates {term.op}")


def differentiation(term: Term, x: Term, low: Term, high: Term) -> Term:
    """A true formula: if the term is regular on [low, high], then `derivative` gives its derivative."""
    require(x.op == "var" and x.sort == "real" and not x.parameters, "the variable must be real")
    require(x not in low.free | high.free, "the interval must not depend on the variable")
    throughout, inside = [], []
    for part in subterms(term):
        match part.op, part.args:
            case _ if x not in part.free:
                pass
            case "/", (_, divisor):
                throughout.append(ne(divisor, 0))
            case "^", (base, n) if _is_literal_integer(n):
                throughout += [ne(base, 0)] if n.value < 0 else []
            case "^" | "log", (base, *_):
                throughout.append(lt(0, base))
            case "sqrt", (radicand,):
                throughout.append(le(0, radicand))
                inside.append(lt(0, radicand))
    regular = [
        forall_in(x, low, high, all_of(throughout)),
        forall(x, implies(app("and", lt(low, x), lt(x, high)), all_of(inside))),
    ]
    return implies(all_of(regular), app("derivative", x, term, derivative(term, x), low, high))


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
