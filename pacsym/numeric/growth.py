"""Rigorous bounds on how a function of t behaves for all t beyond a start, and on its tail."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from flint import arb

from pacsym.numeric.intervals import Interval, hull
from pacsym.numeric.values import NoValue, Undecided
from pacsym.terms.operators import evaluation_of
from pacsym.terms.term import Term


def _exactly(number: int) -> Interval:
    return Interval(arb(number))


def _is(interval: Interval, number: int) -> bool:
    return bool(interval.low == number and interval.high == number)


_ZERO, _ONE = _exactly(0), _exactly(1)
_UNIT = Interval(arb(0), arb(1))


@dataclass(frozen=True)
class Growth:
    """At each t, the value is `scale * t^power * exp(rate*t + burst*t*log(t))` for some numbers in these."""

    scale: Interval
    power: Interval = _ZERO
    rate: Interval = _ZERO
    burst: Interval = _ZERO

    @property
    def exponents(self) -> tuple[Interval, Interval, Interval]:
        return self.power, self.rate, self.burst

    @property
    def is_power(self) -> bool:
        return _is(self.rate, 0) and _is(self.burst, 0)

    def __neg__(self) -> Growth:
        return Growth(-self.scale, *self.exponents)

    def __mul__(self, other: Growth) -> Growth:
        return Growth(self.scale * other.scale, *map(Interval.__add__, self.exponents, other.exponents))

    def __pow__(self, exponent: Interval) -> Growth:
        return Growth(self.scale**exponent, *[part * exponent for part in self.exponents])


def t_to_the(power: int) -> Growth:
    return Growth(_ONE, _exactly(power))


class Beyond:
    """Arithmetic on functions of t >= start. It raises Undecided unless they surely have a value there."""

    def __init__(self, start: int) -> None:
        if start < 4:
            raise ValueError("log(t), t and t*log(t) must each outgrow the one before")
        self.start = Interval(arb(start))
        self.log = self.start.log()

    def _worst_power(self, f: Growth) -> Interval:
        """A power p such that |f| <= |scale| * t^p.

        By Abel summation, since t*log(t) outgrows t, and t outgrows log(t).
        """
        faster = f.rate * self.start + f.burst * self.start * self.log
        if not (f.burst.high <= 0 and faster.high <= 0):
            raise Undecided
        return Interval((f.power + faster / self.log).high)

    def bounds(self, f: Growth) -> Interval:
        """All the values of a function that stays bounded."""
        if _is(f.scale, 0) or (f.is_power and _is(f.power, 0)):
            return f.scale
        power = self._worst_power(f)
        if power.high <= 0:
            return f.scale * _UNIT * self.start**power
        raise Undecided

    def add(self, f: Growth, g: Growth) -> Growth:
        if _is(f.scale, 0) or _is(g.scale, 0):
            return g if _is(f.scale, 0) else f
        for large, small in ((f, g), (g, f)):
            ratio = Growth(small.scale, *map(Interval.__sub__, small.exponents, large.exponents))
            try:
                return Growth(large.scale + self.bounds(ratio), *large.exponents)
            except Undecided:
                continue
        widest = [hull(x.low, x.high, y.low, y.high) for x, y in zip(f.exponents, g.exponents, strict=True)]
        return Growth(f.scale * _UNIT + g.scale * _UNIT, *widest)

    def exp(self, f: Growth) -> Growth:
        if f.is_power and _is(f.power, 1):
            return Growth(_ONE, rate=f.scale)
        if f.is_power and f.scale.high < 0 and (f.power * self.log).low >= 1:
            # t^p/t grows if p >= 1, and t^p/log(t) grows if p*log(t) >= 1.
            least = Interval(f.scale.high) * self.start ** Interval(f.power.low)
            if f.power.low >= 1:
                return Growth(_UNIT, rate=least / self.start)
            return Growth(_UNIT, power=least / self.log)
        return Growth(self.bounds(f).exp())

    def logarithm(self, f: Growth) -> Growth:
        # log(t)/log(start) lies between 1 and (t/start)^(1/log(start)).
        log_t = Growth(self.log * Interval(arb(-1).exp(), arb(1)), _UNIT / self.log)
        total = Growth(f.scale.log())
        for coefficient, part in zip(f.exponents, (log_t, t_to_the(1), t_to_the(1) * log_t), strict=True):
            total = self.add(total, Growth(coefficient) * part)
        return total

    def raised(self, base: Growth, exponent: Growth, whole: bool) -> Growth:
        if exponent.is_power and _is(exponent.power, 0):
            return base**exponent.scale
        if whole and base.scale.high < 0:
            return Growth(Interval(arb(-1), arb(1))) * self.raised(-base, exponent, whole)
        if base.is_power and exponent.is_power and _is(exponent.power, 1):
            return Growth(_ONE, rate=exponent.scale * base.scale.log(), burst=exponent.scale * base.power)
        return self.exp(exponent * self.logarithm(base))

    def factorial(self, n: Growth) -> Growth:
        """From (n/e)^n <= n! <= n^n."""
        return self.raised(n * Growth(Interval(arb(-1).exp(), arb(1))), n, whole=False)

    def evaluate(self, term: Term, known: dict[Term, Growth]) -> Growth:
        if term not in known:
            if not evaluation_of(term.op):
                raise Undecided
            known[term] = self._apply(term, [self.evaluate(arg, known) for arg in term.args])
        return known[term]

    def _apply(self, term: Term, args: list[Growth]) -> Growth:
        match term.op, args:
            case "+", (f, g):
                return self.add(f, g)
            case "-", (f, g):
                return self.add(f, -g)
            case "*", (f, g):
                return f * g
            case "/", (f, g):
                return f * g ** _exactly(-1)
            case "^", (f, g):
                return self.raised(f, g, term.args[1].is_integer)
            case "neg", (f,):
                return -f
            case "abs", (f,):
                return Growth(abs(f.scale), *f.exponents)
            case "sqrt", (f,):
                return f ** Interval(arb(0.5))
            case "exp", (f,):
                return self.exp(f)
            case "log", (f,):
                return self.logarithm(f)
            case "floor", (f,):
                return self.add(f, Growth(-_UNIT))
            case "factorial", (n,) if term.args[0].is_integer and n.scale.low > 0:
                return self.factorial(n)
            case "min" | "max", (f, g):
                gap = self.add(f, -g).scale
                if gap.low >= 0 or gap.high <= 0:
                    return f if (gap.low >= 0) == (term.op == "max") else g
            case op, _ if (evaluation := evaluation_of(op)) and evaluation.bound:
                return Growth(Interval(arb(-evaluation.bound), arb(evaluation.bound)))
        raise Undecided

    def tail(self, f: Growth, discrete: bool) -> Interval:
        """The integral from the start on, or the sum over the integers above it. NoValue if it diverges."""
        if _is(f.scale, 0):
            return f.scale
        if abs(f.scale).low > 0 and self._at_least_harmonic(f):
            raise NoValue
        power = f.power if f.is_power else self._worst_power(f)
        if not power.high < -1:
            raise Undecided
        # The sum of a decreasing power lies between its integrals from start + 1 and from start.
        begin = self.start + _UNIT if discrete else self.start
        total = f.scale * begin ** (power + _ONE) / -(power + _ONE)
        return total if f.is_power else total * _UNIT

    def _at_least_harmonic(self, f: Growth) -> bool:
        if f.burst.low > 0 or (f.burst.low >= 0 and f.rate.low > 0):
            return True
        return bool(f.burst.low >= 0 and f.rate.low >= 0 and f.power.low >= -1)


def constants(known: Mapping[Term, Interval]) -> dict[Term, Growth]:
    return {term: Growth(interval) for term, interval in known.items()}
