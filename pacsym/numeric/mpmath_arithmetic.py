"""The cross-check's arithmetic: Python fractions, and mpmath numbers with a generous allowance for rounding.

It shares nothing with the evaluator that the kernel trusts.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial, reduce
from itertools import product
from typing import Any, NamedTuple

from mpmath.ctx_mp import MPContext

mp = MPContext()  # private, so that the precision of mpmath's other users neither changes nor matters
mp.prec = 200
_PADDING = mp.ldexp(1, -160)
_ZERO = mp.zero
_MOST_BITS = 3_000
_LARGEST_ARGUMENT = 10**9


class Unsure(Exception):
    """Rounding, size or an endless range hides the answer."""


class Meaningless(Exception):
    """An operation is clearly outside its domain."""


class Span(NamedTuple):
    low: Any
    high: Any


Number = Fraction | Span


def padded(*numbers: Any) -> Span:
    return _widened(min(numbers), max(numbers))


def _widened(low: Any, high: Any) -> Span:
    return Span(low - abs(low) * _PADDING, high + abs(high) * _PADDING)


def span(x: Number) -> Span:
    return x if isinstance(x, Span) else _span_of(*x.as_integer_ratio())


@lru_cache(maxsize=1_000)
def _span_of(numerator: int, denominator: int) -> Span:
    return padded(mp.mpf(numerator) / denominator)


def sign(x: Number) -> int:
    low, high = x if isinstance(x, Span) else (x.numerator,) * 2
    if low > 0 or high < 0:
        return 1 if low > 0 else -1
    if low != high:
        raise Unsure
    return 0


def integer(x: Number) -> int:
    if isinstance(x, Fraction) and x.denominator == 1:
        return x.numerator
    if isinstance(x, Span) and mp.ceil(x.low) <= x.high:
        raise Unsure
    raise Meaningless


def _bits(x: Fraction) -> int:
    numerator, denominator = x.as_integer_ratio()
    return numerator.bit_length() + denominator.bit_length()


def _binary(apply: Callable[[Any, Any], Any], x: Number, y: Number) -> Number:
    """For a function whose extremes over a box are at its corners."""
    if not isinstance(x, Span) and not isinstance(y, Span) and _bits(x) + _bits(y) < _MOST_BITS:
        exact: Fraction = apply(x, y)
        return exact
    x, y = span(x), span(y)
    if apply is operator.sub:
        return _widened(x.low - y.high, x.high - y.low)
    if apply is operator.add or (apply is operator.mul and x.low > _ZERO < y.low):
        return _widened(apply(x.low, y.low), apply(x.high, y.high))
    return padded(*[apply(a, b) for a, b in product(x, y)])


add, subtract, multiply = (partial(_binary, apply) for apply in (operator.add, operator.sub, operator.mul))
smaller, larger = partial(_binary, min), partial(_binary, max)


def compare(x: Number, y: Number) -> int:
    return sign(subtract(x, y))


def divide(x: Number, y: Number) -> Number:
    if sign(y) == 0:
        raise Meaningless
    return _binary(operator.truediv, x, y)


def _unary(apply: Callable[[Any], Any], at_zero: int, x: Number, is_monotone: bool = True) -> Number:
    """For a function that is monotone, or else has a slope of at most 1."""
    if x == 0:
        return Fraction(at_zero)
    low, high = span(x)
    if max(-low, high) > _LARGEST_ARGUMENT:
        raise Unsure
    if is_monotone:
        return padded(apply(low), apply(high))
    return padded(apply(low) - (high - low), apply(low) + (high - low))


exp = partial(_unary, mp.exp, 1)
_sin, _cos = partial(_unary, mp.sin, 0, is_monotone=False), partial(_unary, mp.cos, 1, is_monotone=False)


def absolute(x: Number) -> Number:
    return abs(x) if isinstance(x, Fraction) else Span(max(x.low, -x.high, mp.zero), max(-x.low, x.high))


def log(x: Number) -> Number:
    if sign(x) <= 0:
        raise Meaningless
    return Fraction(0) if x == 1 else padded(*map(mp.log, span(x)))


def power(x: Number, y: Number) -> Number:
    if isinstance(y, Fraction) and y.denominator == 1 and abs(y) <= _LARGEST_ARGUMENT:
        if y <= 0:
            return divide(Fraction(1), power(x, -y)) if y else Fraction(1)
        if isinstance(x, Fraction) and _bits(x) * y < _MOST_BITS:
            return x**y.numerator
        return padded(*[end**y.numerator for end in span(x if y % 2 else absolute(x))])
    if sign(x) > 0:
        return exp(multiply(y, log(x)))
    if sign(x) < 0:
        integer(y)
        raise Unsure
    if sign(y) < 0:
        raise Meaningless
    return Fraction(0 if sign(y) else 1)


def _rounded(exact: Callable[[Fraction], int], near: Callable[[Any], Any], x: Number) -> Number:
    if isinstance(x, Fraction):
        return Fraction(exact(x))
    low, high = map(near, x)
    return Fraction(int(low)) if low == high and abs(low) < 2**100 else padded(low, high)


def factorial(x: Number) -> Number:
    n = integer(x)
    if n < 0:
        raise Meaningless
    if n > _LARGEST_ARGUMENT:
        raise Unsure
    return Fraction(math.factorial(n)) if n < 200 else padded(mp.factorial(n))


def binomial(top: Number, bottom: Number) -> Number:
    n, k = integer(top), integer(bottom)
    if n < 0:
        raise Meaningless
    if not 0 <= k <= n:
        return Fraction(0)
    if min(k, n - k) * n.bit_length() < _MOST_BITS:
        return Fraction(math.comb(n, k))
    return divide(factorial(top), multiply(factorial(bottom), factorial(Fraction(n - k))))


OPERATIONS: dict[str, Callable[..., Number]] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "^": power,
    "neg": lambda x: subtract(Fraction(0), x),
    "abs": absolute,
    "min": lambda *xs: reduce(smaller, xs),
    "max": lambda *xs: reduce(larger, xs),
    "floor": partial(_rounded, math.floor, mp.floor),
    "ceil": partial(_rounded, math.ceil, mp.ceil),
    "exp": exp,
    "log": log,
    "log2": lambda x: divide(log(x), log(Fraction(2))),
    "logb": lambda x, base: divide(log(x), log(base)),
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "sinh": partial(_unary, mp.sinh, 0),
    "cosh": lambda x: _unary(mp.cosh, 1, absolute(x)),
    "tanh": partial(_unary, mp.tanh, 0),
    "erf": partial(_unary, mp.erf, 0),
    "erfc": partial(_unary, mp.erfc, 1),
    "sin": _sin,
    "cos": _cos,
    "tan": lambda x: divide(_sin(x), _cos(x)),
    "arctan": partial(_unary, mp.atan, 0),
    "factorial": factorial,
    "binomial": binomial,
    "e": lambda: padded(+mp.e),
    "pi": lambda: padded(+mp.pi),
}
