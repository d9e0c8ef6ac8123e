"""Exact points, described so that a variable on a boundary stays there when the others change."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from pacsym.numeric.exact import Budget, enclose
from pacsym.numeric.points import Point
from pacsym.terms.substitution import substitute
from pacsym.terms.term import ONE, ZERO, Term, app, num

if TYPE_CHECKING:
    from pacsym.sampling.floats import Points
    from pacsym.sampling.isolation import Bound, Plan

MOST_BITS = 4_000  # of a number in a witness


@dataclass(frozen=True)
class Pin:
    """The value of a term in the earlier variables, plus an offset."""

    edge: Term
    inward: int  # which way to round it if it is irrational; 0 keeps it as a closed expression
    offset: Fraction = Fraction(0)
    strict: bool = False
    forced: bool = False  # by an equation


Candidate = Mapping[Term, Fraction | Pin]  # in the order of a plan


def pin(bound: Bound, slope: float) -> Pin:
    if bound.op == "=":
        return Pin(bound.edge, 0, forced=True)
    return Pin(bound.edge, -1 if slope > 0 else 1, strict=bound.op == "<")


def to_digits(number: Fraction, digits: int, upward: bool = False) -> Fraction:
    """Rounded down, or up, to this many significant digits."""
    context = Context(prec=digits, rounding=ROUND_CEILING if upward else ROUND_FLOOR)
    return Fraction(context.divide(Decimal(number.numerator), Decimal(number.denominator)))


def _plain(value: float) -> Fraction:
    exact = Fraction(value)
    if exact.denominator <= 1024:
        return exact
    near = exact.limit_denominator(120)
    return near if float(near) == value else Fraction(repr(value))


def _sits_on(value: float, edge: float, bound: Bound, integer: bool) -> bool:
    if not integer:
        return value == edge and bound.op != "<"
    distance = abs(value - edge)
    return distance < 1 or (distance == 1 and bound.op == "<")


def from_row(points: Points, plan: Plan, row: int) -> Candidate:
    candidate: dict[Term, Fraction | Pin] = {}
    for step in plan.steps:
        value = float(points.columns[step.unknown][0][row])
        candidate[step.unknown] = _plain(value)
        for bound in sorted(step.bounds, key=lambda bound: bound.op == "="):
            edge = float(points.estimate(bound.edge)[0][row])
            if _sits_on(value, edge, bound, step.unknown.is_integer):
                candidate[step.unknown] = pin(bound, float(points.estimate(bound.slope)[0][row]))
    return candidate


def realise(candidate: Candidate, budget: Budget) -> dict[Term, Fraction | Term] | None:
    values: dict[Term, Fraction | Term] = {}
    for variable, choice in candidate.items():
        value = choice if isinstance(choice, Fraction) else _pinned(variable, choice, values, budget)
        if value is None or (isinstance(value, Fraction) and _bits(value) > MOST_BITS):
            return None
        values[variable] = value
    return values


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _pinned(
    variable: Term, choice: Pin, values: Mapping[Term, Fraction | Term], budget: Budget
) -> Fraction | Term | None:
    ends = enclose(choice.edge, values, 128 + 2 * _bits(choice.offset), budget=budget)
    if ends is None or max(map(abs, ends)) > 1 << MOST_BITS:
        return None
    value = ends[choice.inward > 0] + choice.offset
    if variable.is_integer:
        side = choice.inward or 1
        return Fraction(side * (math.floor(side * value) + 1 if choice.strict else math.ceil(side * value)))
    if ends[0] == ends[1]:
        return value
    if choice.inward == 0 and not choice.offset:
        return put_in(choice.edge, values)
    return to_digits(value, 20 + _bits(choice.offset) // 3, upward=choice.inward > 0)


def rational_at(term: Term, values: Point) -> Fraction | None:
    known = term.value if term.op == "num" else values.get(term)
    if isinstance(known, Fraction):
        return known
    ends = enclose(term, values, budget=Budget(2_000))
    return ends[0] if ends and ends[0] == ends[1] else None


def put_in(term: Term, values: Point) -> Term:
    """The term with the values put in for its variables, and tidied for reading."""
    numbers = {v: num(x) if isinstance(x, Fraction) else x for v, x in values.items() if v in term.free}
    return _tidied(substitute(term, {v: x for v, x in numbers.items() if isinstance(x, Term)}))


def _tidied(term: Term) -> Term:
    value = None if term.free or term.is_formula else rational_at(term, {})
    if value is not None and _bits(value) < 200:
        return num(value)
    term = term.with_args(tuple(map(_tidied, term.args)))
    match term.op, term.args:
        case "*" | "/" | "^", (x, y) if y is ONE:
            return x
        case "+" | "-", (x, y) if y is ZERO:
            return x
        case "+" | "*", (x, y) if x is (ZERO if term.op == "+" else ONE):
            return y
        case "^", (x, y) if y is num(Fraction(1, 2)):
            return app("sqrt", x)
    return term
