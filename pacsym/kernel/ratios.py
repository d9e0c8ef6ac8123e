"""A term as a factored quotient of polynomials, valid wherever none of its divisors is zero."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from pacsym.kernel.polynomials import (
    MAX_DEGREE,
    Coefficients,
    Polynomial,
    TooLarge,
    expand,
    factor,
    of_atom,
    primitive,
)
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term

MAX_CONSTANT_BITS = 12_000


class Ratio(NamedTuple):
    """`scale` times the product of `powers`, wherever all the `guards` are nonzero.

    Each polynomial with a negative exponent is a guard. Zero has no powers.
    """

    scale: Fraction
    powers: dict[Polynomial, int]
    guards: tuple[Polynomial, ...] = ()


def _guards(ratios: Iterable[Ratio]) -> tuple[Polynomial, ...]:
    return tuple(dict.fromkeys(guard for ratio in ratios for guard in ratio.guards))


def multiply(left: Ratio, right: Ratio) -> Ratio:
    powers = dict(left.powers)
    for polynomial, exponent in right.powers.items():
        powers[polynomial] = powers.get(polynomial, 0) + exponent
    scale = left.scale * right.scale
    return Ratio(scale, {p: k for p, k in powers.items() if k and scale}, _guards((left, right)))


def power(base: Ratio, exponent: int) -> Ratio:
    """Raises ZeroDivisionError for a negative power of zero."""
    bits = max(part.bit_length() - 1 for part in base.scale.as_integer_ratio())
    if abs(exponent) * bits > MAX_CONSTANT_BITS or any(
        abs(k * exponent) > MAX_DEGREE for k in base.powers.values()
    ):
        raise TooLarge
    guards = base.guards if exponent >= 0 else tuple(dict.fromkeys((*base.guards, *base.powers)))
    return Ratio(base.scale**exponent, {p: k * exponent for p, k in base.powers.items() if exponent}, guards)


def add(ratios: Sequence[Ratio]) -> Ratio:
    guards = _guards(ratios)
    ratios = [ratio for ratio in ratios if ratio.scale]
    polynomials = dict.fromkeys(p for ratio in ratios for p in ratio.powers)
    common = {p: min(ratio.powers.get(p, 0) for ratio in ratios) for p in polynomials}
    denominator = lcm(*[ratio.scale.denominator for ratio in ratios])
    total: Coefficients = {}
    for ratio in ratios:
        weight = ratio.scale.numerator * (denominator // ratio.scale.denominator)
        rest = [(p, left) for p, k in common.items() if (left := ratio.powers.get(p, 0) - k)]
        for monomial, value in expand(rest).items():
            total[monomial] = total.get(monomial, 0) + weight * value
    total = {monomial: value for monomial, value in total.items() if value}
    if not total:
        return Ratio(Fraction(0), {}, guards)
    content, polynomial = primitive(total)
    sign, powers = factor(polynomial)
    return multiply(
        Ratio(Fraction(sign * content, denominator), dict(powers)), Ratio(Fraction(1), common, guards)
    )


def summands(term: Term, sign: int) -> list[Ratio]:
    if term.op in ("+", "-"):
        return summands(term.args[0], sign) + summands(term.args[1], sign if term.op == "+" else -sign)
    if term.op == "neg":
        return summands(term.args[0], -sign)
    ratio = ratio_of(term)
    return [Ratio(sign * ratio.scale, ratio.powers, ratio.guards)]


@lru_cache(maxsize=10_000)
def ratio_of(term: Term) -> Ratio:
    """What is not arithmetic, is too large, or plainly divides by zero, stays an atom."""
    try:
        match term.op, term.args:
            case "num", _:
                return Ratio(term.value, {})
            case "+" | "-" | "neg", _:
                return add(summands(term, 1))
            case "*", (left, right):
                return multiply(ratio_of(left), ratio_of(right))
            case "/", (left, right):
                return multiply(ratio_of(left), power(ratio_of(right), -1))
            case "^", (base, exponent):
                times = ratio_of(exponent)
                if not times.powers and not times.guards and times.scale.denominator == 1:
                    return power(ratio_of(base), times.scale.numerator)
    except (TooLarge, ZeroDivisionError):
        pass
    return Ratio(Fraction(1), {of_atom(alpha_normal(term)): 1})
