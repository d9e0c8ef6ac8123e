"""A term as a factored quotient of polynomials, valid wherever none of its divisors is zero."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from pacsym.kernel.polynomials import (
    MAX_DEGREE,
    Coefficients,
    Monomial,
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
_ONE = Fraction(1)  # Most scales are this one, and a product of fractions is slow.


class Ratio(NamedTuple):
    """`scale` times the product of `powers`, wherever all the `guards` are nonzero.

    Each polynomial with a negative exponent is a guard. Zero has no powers.
    """

    scale: Fraction
    powers: dict[Polynomial, int]
    guards: tuple[Polynomial, ...] = ()


def _guards(ratios: Iterable[Ratio]) -> tuple[Polynomial, ...]:
    guards = [guard for ratio in ratios for guard in ratio.guards]
    return tuple(dict.fromkeys(guards)) if guards else ()


def multiply(left: Ratio, right: Ratio) -> Ratio:
    powers = dict(left.powers)
    for polynomial, exponent in right.powers.items():
        if exponent := powers.get(polynomial, 0) + exponent:
            powers[polynomial] = exponent
        else:
            del powers[polynomial]
    scale = (
        right.scale if left.scale is _ONE else left.scale if right.scale is _ONE else left.scale * right.scale
    )
    return Ratio(scale, powers if scale else {}, _guards((left, right)))


def power(base: Ratio, exponent: int) -> Ratio:
    """Raises ZeroDivisionError for a negative power of zero."""
    bits = max(part.bit_length() - 1 for part in base.scale.as_integer_ratio())
    if abs(exponent) * bits > MAX_CONSTANT_BITS or any(
        abs(k * exponent) > MAX_DEGREE for k in base.powers.values()
    ):
        raise TooLarge
    guards = base.guards if exponent >= 0 else tuple(dict.fromkeys((*base.guards, *base.powers)))
    scale = _ONE if base.scale is _ONE else base.scale**exponent
    return Ratio(scale, {p: k * exponent for p, k in base.powers.items() if exponent}, guards)


def add(ratios: Sequence[Ratio]) -> Ratio:
    guards = _guards(ratios)
    parts = [(*ratio.scale.as_integer_ratio(), ratio.powers) for ratio in ratios if ratio.scale]
    common = _common_factors([powers for _, _, powers in parts])
    denominator = lcm(*[below for _, below, _ in parts])
    total: Coefficients = {}
    for above, below, powers in parts:
        weight = above * (denominator // below)
        if common:
            powers = {p: left for p in {**common, **powers} if (left := powers.get(p, 0) - common.get(p, 0))}
        for monomial, value in _expanded(tuple(powers.items())):
            total[monomial] = total.get(monomial, 0) + weight * value
    total = {monomial: value for monomial, value in total.items() if value}
    if not total:
        return Ratio(Fraction(0), {}, guards)
    content, polynomial = primitive(total)
    sign, factors = factor(polynomial)
    return multiply(Ratio(Fraction(sign * content, denominator), dict(factors)), Ratio(_ONE, common, guards))


def _common_factors(products: Sequence[dict[Polynomial, int]]) -> dict[Polynomial, int]:
    """The least exponent of each polynomial, unless that is 0."""
    exponents: dict[Polynomial, list[int]] = {}
    for powers in products:
        for polynomial, exponent in powers.items():
            exponents.setdefault(polynomial, []).append(exponent)
    return {p: min(each) for p, each in exponents.items() if min(each) < 0 or len(each) == len(products)}


@lru_cache(maxsize=5_000)
def _expanded(powers: tuple[tuple[Polynomial, int], ...]) -> tuple[tuple[Monomial, int], ...]:
    return tuple(expand(powers).items())


def summands(term: Term, sign: int) -> list[Ratio]:
    if term.op in ("+", "-"):
        return summands(term.args[0], sign) + summands(term.args[1], sign if term.op == "+" else -sign)
    if term.op == "neg":
        return summands(term.args[0], -sign)
    ratio = ratio_of(term)
    return [ratio if sign > 0 else Ratio(-ratio.scale, ratio.powers, ratio.guards)]


def simple_fractions(ratio: Ratio) -> Iterator[tuple[Fraction, dict[Polynomial, int]]]:
    """Each monomial of the numerator over the denominator, as a scale and powers."""
    below = Ratio(_ONE, {p: k for p, k in ratio.powers.items() if k < 0})
    for monomial, value in expand((p, k) for p, k in ratio.powers.items() if k > 0).items():
        above = Ratio(_ONE, {of_atom(atom): k for atom, k in monomial})
        yield ratio.scale * value, multiply(above, below).powers


@lru_cache(maxsize=20_000)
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
    return Ratio(_ONE, {of_atom(alpha_normal(term)): 1})
