"""Recognises a decimal as a simple expression, such as 1/e."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import product

from pacsym.constants.guessing.pattern_search import RefutedConstant
from pacsym.constants.numbers import as_number, estimate
from pacsym.constants.posing.query import Query
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.symbolic.algebra import root
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import substitute
from pacsym.terms.term import ONE, RELATIONS, Term, app, num
from pacsym.theories.exponentials import E
from pacsym.theories.reals import PI

_IRRATIONALS = (
    *(E, PI, app("log", 2), app("sqrt", 2), app("sqrt", 3), app("sqrt", 5)),
    *(app("sqrt", PI), app("sqrt", 2 * PI), app("sqrt", E), app("sqrt", 2 * E), E**2, PI**2),
)
_FAR = 10**6
_NEAR = Fraction(1, 10**6)


def _multiples(number: Fraction, tolerance: Fraction) -> Iterator[Term]:
    """Simple fractions near the number, and then simple multiples of the usual irrationals."""
    for largest in (16, 1000):
        if abs((fraction := number.limit_denominator(largest)) - number) <= tolerance:
            yield _fraction_times(fraction, ONE, 1)
    for irrational, power in product(_IRRATIONALS, (1, -1)):
        size = (estimate(irrational) or Fraction(1)) ** power
        fraction = (number / size).limit_denominator(16)
        if 0 < abs(fraction.numerator) <= 64 and abs(fraction * size - number) <= min(tolerance, _NEAR):
            yield _fraction_times(fraction, irrational, power)


def _fraction_times(fraction: Fraction, factor: Term, power: int) -> Term:
    top, bottom = num(abs(fraction.numerator)), num(fraction.denominator)
    if factor is not ONE and power > 0:
        top = factor if top is ONE else top * factor
    elif factor is not ONE:
        bottom = factor if bottom is ONE else bottom * factor
    top = -top if fraction < 0 else top
    return top if bottom is ONE else top / bottom


def recognised(number: Fraction, tolerance: Fraction) -> Term | None:
    return next(_multiples(number, tolerance), None)


def limit_of(x: Term, value: Fraction) -> Term | None:
    """The round number that a counterexample's value seems to head for. None is infinity."""
    return None if abs(value) > _FAR else as_number(recognised(value, _NEAR) or num(value))


def closed_forms(
    query: Query, fault: RefutedConstant, reach: Fraction, limits: Mapping[Term, Term | None]
) -> Iterator[Term]:
    """Likely values of the best constant, within `reach` of the fault. Its point heads for `limits`."""
    claim, constant = query
    yield from _multiples(fault.constant, min(reach, _NEAR / 10**4))
    ends = {x: limit for x, limit in limits.items() if limit}
    links = [part for part in conjuncts(core(claim.goal)) if part.op in RELATIONS and constant in part.free]
    is_round = all(end.op != "num" or end.value.denominator <= 1000 for end in ends.values())
    for link in links if is_round and len(ends) == len(limits) else ():
        with suppress(TooLarge, ZeroDivisionError):
            tie = root(substitute(link.args[0] - link.args[1], ends), constant)
            value = estimate(tie) if tie else None
            if tie and value is not None and abs(value - fault.constant) <= reach:
                from pacsym.constants.guessing.algebra import tidied  # SymPy is slow to load

                yield tidied(tie)
    if abs((simple := fault.constant.limit_denominator(16)) - fault.constant) <= reach:
        yield _fraction_times(simple, ONE, 1)
