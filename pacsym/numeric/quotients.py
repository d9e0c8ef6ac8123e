"""Quotients of polynomials in one variable, whose signs and suprema are known on a whole line."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from pacsym.numeric import values
from pacsym.numeric.points import Point
from pacsym.numeric.values import OutOfReach
from pacsym.terms.core import core
from pacsym.terms.term import Term

_HIGHEST_DEGREE = 24


class Quotient(NamedTuple):
    """Nothing is cancelled, so `bottom` is 0 just where the term has no value."""

    top: fmpq_poly
    bottom: fmpq_poly

    @property
    def turning(self) -> fmpq_poly:
        """It has the sign of the slope."""
        return self.top.derivative() * self.bottom - self.top * self.bottom.derivative()

    def limit(self, end: Fraction | None) -> fmpq | None:
        """At a number or at infinity. None if it is infinite."""
        common = self.top.gcd(self.bottom)
        top, bottom = self.top // common, self.bottom // common
        if end is None:
            return None if top.degree() > bottom.degree() else top[bottom.degree()] / bottom[bottom.degree()]
        at = values.from_fraction(end)
        return top(at) / bottom(at) if bottom(at) != 0 else None


def quotient(x: Term, term: Term, constant: Callable[[Term], Fraction], model: Point) -> Quotient:
    """Of a core term. `constant` evaluates a part without the variable."""
    if x not in term.free or term is x:
        return Quotient(
            fmpq_poly([0, 1] if term is x else [values.from_fraction(constant(term))]), fmpq_poly(1)
        )
    if term.op == "call" and term.args[1:] == (x,) and isinstance(form := model.get(term.args[0]), Term):
        if form.free:  # a binder on the way here may have taken one of its names
            raise OutOfReach
        return quotient(form.args[0], core(form.args[1]), constant, model)
    if term.op not in ("+", "-", "*", "/", "neg", "^") or (term.op == "^" and x in term.args[1].free):
        raise OutOfReach
    (a, b), *others = [quotient(x, part, constant, model) for part in term.args]
    c, d = others[0] if others else (a, b)
    if term.op == "^":
        power = constant(term.args[1])
        if power.denominator != 1 or not 0 <= power <= _HIGHEST_DEGREE:
            raise OutOfReach
        top, bottom = (a ** int(power), b ** int(power)) if power else (b, b)
    elif term.op in "+-":
        top, bottom = a * d + (c * b if term.op == "+" else -c * b), b * d
    else:
        top, bottom = {"neg": (-a, b), "*": (a * c, b * d), "/": (a * d * d, b * c * d)}[term.op]
    if bottom.is_zero() or max(top.degree(), bottom.degree()) > _HIGHEST_DEGREE:
        raise OutOfReach
    return Quotient(top, bottom)


def zeros(polynomial: fmpq_poly, are_exact: bool) -> set[Fraction]:
    """The real ones. Unless they must be exact, two numbers close around an irrational one stand for it."""
    found: set[Fraction] = set()
    for factor, _ in polynomial.factor()[1] if polynomial.degree() > 0 else ():
        if factor.degree() == 1:
            found.add(values.to_fraction(-factor[0] / factor[1]))
            continue
        for root, _ in factor.numer().complex_roots():
            if root.imag > 0 or root.imag < 0:
                continue
            ends = values.ends(values.Ball(root.real))
            if are_exact or ends is None or ends[1] - ends[0] >= 1:
                raise OutOfReach
            found.update(ends)
    return found
