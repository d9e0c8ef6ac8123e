"""The cross-check's binary divergence, binomial tails and confidence limits, as textbooks write them."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from pacsym.numeric.mpmath_arithmetic import (
    Meaningless,
    Number,
    Span,
    Unsure,
    add,
    binomial,
    compare,
    divide,
    integer,
    log,
    multiply,
    power,
    sign,
    span,
    subtract,
)

_ONE = Fraction(1)
_MOST_TRIALS = 60
_HALVINGS = 24


def _complement(p: Number) -> Number:
    if sign(p) < 0 or sign(rest := subtract(_ONE, p)) < 0:
        raise Meaningless
    return rest


def _kl(q: Number, p: Number) -> Number:
    pairs = [(q, p), (_complement(q), _complement(p))]
    return reduce(add, [multiply(a, log(divide(a, b))) for a, b in pairs if sign(a)])


def _chance_of(counts: range, n: int, p: Number) -> Number:
    rest = _complement(p)
    if n < 0:
        raise Meaningless
    if n > _MOST_TRIALS:
        raise Unsure
    total: Number = Fraction(0)
    for i in map(Fraction, range(max(counts.start, 0), min(counts.stop, n + 1))):
        total = add(total, multiply(binomial(Fraction(n), i), multiply(power(p, i), power(rest, n - i))))
    return total


def _at_most(k: Number, n: Number, p: Number) -> Number:
    return _chance_of(range(integer(k) + 1), integer(n), p)


def _at_least(k: Number, n: Number, p: Number) -> Number:
    return _chance_of(range(integer(k), integer(n) + 1), integer(n), p)


def _crossing(is_past: Callable[[Fraction], bool]) -> Number:
    low, high = Fraction(0), _ONE
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return Span(span(low).low, span(high).high)


def _kl_limit(way: int) -> Callable[[Number, Number], Number]:
    def limit(q: Number, c: Number) -> Number:
        _complement(q)
        if sign(c) < 0:
            raise Meaningless
        return _crossing(lambda p: (compare(p, q) == way and compare(_kl(q, p), c) > 0) == (way > 0))

    return limit


def _confidence_limit(tail: Callable[..., Number], way: int) -> Callable[..., Number]:
    def limit(k: Number, n: Number, delta: Number) -> Number:
        if not 0 <= integer(k) <= integer(n) or not sign(_complement(delta)) or not sign(delta):
            raise Meaningless
        return _crossing(lambda p: (compare(tail(k, n, p), delta) < 0) == (way > 0))

    return limit


OPERATIONS: dict[str, Callable[..., Number]] = {
    "kl": _kl,
    "kl_inverse": _kl_limit(1),
    "kl_inverse_lower": _kl_limit(-1),
    "binomial_cdf": _at_most,
    "binomial_tail": _at_least,
    "clopper_pearson_upper": _confidence_limit(_at_most, 1),
    "clopper_pearson_lower": _confidence_limit(_at_least, -1),
}
