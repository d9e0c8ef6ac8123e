"""Rigorous bounds on a term over an interval.

Intervals are kept by their two ends, each an exact Arb number. A ball could not hold [0, 1] without
spilling below 0, where the square root has no value.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from flint import arb, ctx

from pacsym.numeric.values import Undecided, from_fraction, rounded
from pacsym.terms.operators import evaluation_of
from pacsym.terms.term import Term


class Interval:
    """All the numbers from the lower end of one ball to the upper end of another."""

    __slots__ = ("low", "high")

    def __init__(self, low: arb, high: arb | None = None) -> None:
        self.low, self.high = low.lower(), (low if high is None else high).upper()
        if not (self.low.is_finite() and self.high.is_finite()):
            raise Undecided

    @property
    def ball(self) -> arb:
        return self.low.union(self.high)

    def __add__(self, other: Interval) -> Interval:
        return Interval(self.low + other.low, self.high + other.high)

    def __sub__(self, other: Interval) -> Interval:
        return Interval(self.low - other.high, self.high - other.low)

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low)

    def __mul__(self, other: Interval) -> Interval:
        if self.low >= 0 and other.low >= 0:
            return Interval(self.low * other.low, self.high * other.high)
        return hull(*[x * y for x in (self.low, self.high) for y in (other.low, other.high)])

    def __truediv__(self, other: Interval) -> Interval:
        _require(other.low > 0 or other.high < 0)
        return hull(*[x / y for x in (self.low, self.high) for y in (other.low, other.high)])

    def __abs__(self) -> Interval:
        if self.low >= 0:
            return self
        return -self if self.high <= 0 else Interval(arb(0), self.high.max(-self.low))

    def __pow__(self, exponent: Interval) -> Interval:
        if exponent.low == exponent.high and exponent.low.is_integer() and abs(exponent.low) < 2**62:
            return self._integer_power(int(exponent.low.unique_fmpz()))
        if self.low > 0:
            return (exponent * self.log()).exp()
        _require(self.low == 0 and exponent.low >= 0)
        if self.high == 0:
            return Interval(arb(0), arb(1))
        # For each exponent the power grows with the base. 0^0 = 1 is covered by high^0.
        return Interval(arb(0), (Interval(self.high) ** exponent).high)

    def _integer_power(self, count: int) -> Interval:
        if count <= 0:
            return Interval(arb(1)) / self._integer_power(-count) if count else Interval(arb(1))
        base = self if count % 2 else abs(self)
        return base.through(lambda x: x**count if x >= 0 else -((-x) ** count))

    def through(self, increasing: Callable[[arb], arb]) -> Interval:
        return Interval(increasing(self.low), increasing(self.high))

    def exp(self) -> Interval:
        return self.through(arb.exp)

    def log(self) -> Interval:
        _require(self.low > 0)
        return self.through(arb.log)

    def sqrt(self) -> Interval:
        _require(self.low >= 0)
        return self.through(arb.sqrt)

    def smaller(self, other: Interval) -> Interval:
        return Interval(self.low.min(other.low), self.high.min(other.high))

    def larger(self, other: Interval) -> Interval:
        return Interval(self.low.max(other.low), self.high.max(other.high))


def hull(*balls: arb) -> Interval:
    return Interval(reduce(arb.min, [x.lower() for x in balls]), reduce(arb.max, [x.upper() for x in balls]))


def _require(certain: bool) -> None:
    if not certain:
        raise Undecided


def operation(op: str) -> Callable[..., Interval]:
    """The operator on intervals. Undecided if its record has none."""
    evaluation = evaluation_of(op)
    if evaluation is None or evaluation.interval is None:
        raise Undecided
    return evaluation.interval


def evaluate(term: Term, known: dict[Term, Interval]) -> Interval:
    """Bounds on a core term, given bounds on its variables. Undecided unless it surely has a value."""
    if term not in known:
        if term.op == "num":
            known[term] = Interval(arb(from_fraction(term.value)))
        else:
            known[term] = operation(term.op)(*[evaluate(arg, known) for arg in term.args])
    return known[term]


def enclose_over(
    term: Term, variable: Term, low: Fraction, high: Fraction, bits: int = 64
) -> tuple[Fraction, Fraction] | None:
    """Bounds on a core term for low <= variable <= high. None unless it surely has a value throughout."""
    if low > high:
        return None
    with ctx.workprec(bits):
        try:
            result = evaluate(term, {variable: Interval(arb(from_fraction(low)), arb(from_fraction(high)))})
        except (Undecided, RecursionError):
            return None
    least, most = rounded(result.low, upward=False), rounded(result.high, upward=True)
    return None if least is None or most is None else (least, most)
