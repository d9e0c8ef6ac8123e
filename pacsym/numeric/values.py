"""Real numbers that are exact rationals where possible, and Arb balls otherwise.

Arb's comparisons are true only when they are certain, so none is ever negated here.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from pacsym.numeric.rationality import Recipe, rational_value

EXACT_BITS_PER_BIT = 12  # a rational longer than this many times the precision becomes a ball
LARGEST_EXPONENT = 20_000  # no Fraction that is handed out is beyond 2 to this power
_LONGEST_RECIPE = 200


class Undecided(Exception):
    """It is not known whether there is a value. More precision may tell."""


class OutOfReach(Undecided):
    """More precision will not tell."""


class NoValue(Exception):
    """An operation was surely applied outside its domain."""


class Ball:
    """A real number that lies in `ball`. The recipe says how it was made, which may settle a tie."""

    __slots__ = ("ball", "recipe", "size")

    def __init__(self, ball: arb, op: str = "", *operands: Value) -> None:
        self.ball = ball
        self.size: int = 1 + sum([x.size for x in operands if isinstance(x, Ball)])
        self.recipe: Recipe
        if op and self.size <= _LONGEST_RECIPE:
            self.recipe = (op, *[x.recipe if isinstance(x, Ball) else x for x in operands])
        else:
            self.recipe, self.size = ("unique", object()), 1


Value: TypeAlias = "fmpq | Ball"
ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)


def from_fraction(number: Fraction | int) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def to_fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def ball_of(x: Value) -> arb:
    return x.ball if isinstance(x, Ball) else arb(x)


def rounded(end: arb, upward: bool) -> Fraction | None:
    """An exact Arb number as a Fraction. A tiny one is rounded the given way, and a huge one is None."""
    if not end.is_finite():
        return None
    mantissa, exponent = map(int, end.man_exp())
    magnitude = exponent + mantissa.bit_length()
    if magnitude > LARGEST_EXPONENT:
        return None
    if magnitude < -LARGEST_EXPONENT:
        away_from_zero = (mantissa > 0) == upward
        return Fraction(1 if upward else -1, 1 << LARGEST_EXPONENT) if away_from_zero else Fraction(0)
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


def ends(x: Value) -> tuple[Fraction, Fraction] | None:
    if not isinstance(x, Ball) and x.height_bits() <= LARGEST_EXPONENT:
        return to_fraction(x), to_fraction(x)
    ball = ball_of(x)
    low, high = rounded(ball.lower(), upward=False), rounded(ball.upper(), upward=True)
    return None if low is None or high is None else (low, high)


def room() -> int:
    """The most bits of a rational that is kept exact."""
    return int(EXACT_BITS_PER_BIT * ctx.prec)


def settled(x: Value) -> Value:
    """The same number, as a rational if its recipe shows it to be one."""
    if not isinstance(x, Ball):
        return x
    exact = rational_value(x.recipe)
    return x if exact is None else exact


def sign(x: Value) -> int:
    number = x.ball if isinstance(x, Ball) else x
    if number > 0:
        return 1
    if number < 0:
        return -1
    if not isinstance(x, Ball) or x.ball.is_zero():
        return 0
    exact = settled(x)
    if isinstance(exact, Ball):
        raise Undecided
    return sign(exact)


def whole(x: Value) -> int:
    """The integer that x has to be."""
    x = settled(x)
    if not isinstance(x, Ball):
        if x.q != 1:
            raise NoValue
        return int(x.p)
    if _is_modest(x.ball) and not x.ball.contains_integer():
        raise NoValue
    raise Undecided


def _is_modest(ball: arb) -> bool:
    return bool(ball.is_finite() and ball.abs_upper() < arb(2) ** ctx.prec)


def _field(op: str, apply: Callable[[Any, Any], Any]) -> Callable[[Value, Value], Value]:
    def operation(x: Value, y: Value) -> Value:
        if isinstance(x, Ball) or isinstance(y, Ball):
            return Ball(apply(ball_of(x), ball_of(y)), op, x, y)
        result = apply(x, y)
        return result if result.height_bits() <= room() else Ball(arb(result), op, x, y)

    return operation


add, subtract = _field("+", operator.add), _field("-", operator.sub)
_multiply, _divide = _field("*", operator.mul), _field("/", operator.truediv)


def is_zero(x: Value) -> bool:
    return not isinstance(x, Ball) and x == 0


def multiply(x: Value, y: Value) -> Value:
    return ZERO if is_zero(x) or is_zero(y) else _multiply(x, y)


def divide(x: Value, y: Value) -> Value:
    if sign(y) == 0:
        raise NoValue
    return ZERO if is_zero(x) else _divide(x, y)


def negate(x: Value) -> Value:
    return subtract(ZERO, x)


def exp(x: Value) -> Value:
    return ONE if is_zero(x) else Ball(ball_of(x).exp(), "exp", x)


def log(x: Value) -> Value:
    if sign(x) <= 0:
        raise NoValue
    return ZERO if not isinstance(x, Ball) and x == 1 else Ball(ball_of(x).log(), "log", x)


def power(base: Value, exponent: Value) -> Value:
    if not isinstance(exponent, Ball) and exponent.q == 1 and exponent >= 0:
        return _integer_power(base, int(exponent.p))
    side = sign(base)
    if side == 0:
        if sign(exponent) < 0:
            raise NoValue
        return ZERO if sign(exponent) else ONE
    if side < 0 or (not isinstance(exponent, Ball) and exponent.q == 1):
        count = whole(exponent)
        return _integer_power(base if count >= 0 else divide(ONE, base), abs(count))
    if not isinstance(base, Ball):
        if base == 1:
            return ONE
        if not isinstance(exponent, Ball) and exponent.q <= base.height_bits():
            degree = int(exponent.q)
            root = fmpq(base.p.root(degree), base.q.root(degree))
            if root**degree == base:
                return power(root, fmpq(exponent.p))
    return exp(multiply(exponent, log(base)))


def _integer_power(base: Value, count: int) -> Value:
    if count == 0:
        return ONE
    if not isinstance(base, Ball):
        if base.height_bits() <= 1:
            return base if count % 2 else base * base
        if base.height_bits() * count <= room():
            return base**count
    ball = ball_of(base)
    if ball > 0 or ball < 0:
        size = abs(ball) ** count
        result = -size if ball < 0 and count % 2 else size
    else:  # Arb's own power is nan around 0
        result = arb(0, 1) * ball.abs_upper() ** count
    return Ball(result, "^", base, fmpq(count))


def absolute(x: Value) -> Value:
    try:
        return negate(x) if sign(x) < 0 else x
    except Undecided:
        return Ball(abs(ball_of(x)), "abs", x)


def larger(x: Value, y: Value) -> Value:
    try:
        return x if sign(subtract(x, y)) >= 0 else y
    except Undecided:
        return Ball(ball_of(x).max(ball_of(y)), "max", x, y)


def smaller(x: Value, y: Value) -> Value:
    return negate(larger(negate(x), negate(y)))


def floor(x: Value) -> Value:
    if isinstance(x, Ball) and _is_modest(x.ball):
        low, high = x.ball.lower().floor(), x.ball.upper().floor()
        if low == high:  # true of exact balls only
            return fmpq(low.unique_fmpz())
    x = settled(x)
    return Ball(x.ball - arb(0.5, 0.5), "floor", x) if isinstance(x, Ball) else fmpq(x.floor())


def pi() -> Value:
    return Ball(arb.pi(), "pi")


def factorial(x: Value) -> Value:
    n = whole(x)
    if n < 0:
        raise NoValue
    if n * n.bit_length() <= room():
        return fmpq(fmpz.fac_ui(n))
    return Ball(arb(n + 1).gamma(), "factorial", fmpq(n))


def binomial(top: Value, bottom: Value) -> Value:
    n, k = whole(top), whole(bottom)
    if n < 0:
        raise NoValue
    k = min(k, n - k)
    if k < 0:
        return ZERO
    if n <= room():
        return fmpq(fmpz.bin_uiui(n, k))
    if k * n.bit_length() <= room():
        return fmpq(fmpz(n - k + 1).rising(k), fmpz.fac_ui(k))
    logarithm = arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()
    return Ball(logarithm.exp(), "binomial", fmpq(n), fmpq(k))
