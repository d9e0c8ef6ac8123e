"""Rigorous enclosures of integrals, of infinite sums, and of sums too long to add up."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from flint import acb, arb, ctx, fmpq

from pacsym.numeric import growth, intervals, values
from pacsym.numeric.growth import Beyond, Growth, t_to_the
from pacsym.numeric.intervals import Interval
from pacsym.numeric.values import Ball, OutOfReach, Undecided, Value
from pacsym.terms.operators import evaluation_of
from pacsym.terms.term import Term

_MOST_CALLS = 2_500
_MOST_BLOCKS = 700
_FAR = 10**30  # quadrature does not reach further
_FURTHER = (0, 1, 2, 4, 6, 10, 16, 28, 48, 80)  # a tail starts these many doublings further out


class Function:
    """A core term as a function of one variable.

    `constant` evaluates the parts without the variable, and `at` the whole at a point. `spend` counts work.
    """

    def __init__(
        self,
        variable: Term,
        body: Term,
        constant: Callable[[Term], Value],
        at: Callable[[Value], Value],
        spend: Callable[[int], None],
    ) -> None:
        self.variable, self.body, self.at, self.spend = variable, body, at, spend
        self.bits = min(ctx.prec // 3, 100)
        self.constants: dict[Term, Interval] = {}
        pending, seen = [body], set()
        while pending:
            term = pending.pop()
            if variable not in term.free:
                self.constants[term] = Interval(values.ball_of(values.settled(constant(term))))
            elif term not in seen and term is not variable:
                if not evaluation_of(term.op) or term.op == "binomial":
                    raise OutOfReach
                seen.add(term)
                pending.extend(term.args)
        self.size = len(seen) + 1
        self._complex_constants = {term: acb(interval.ball) for term, interval in self.constants.items()}

    def _over(self, interval: Interval) -> Interval:
        return intervals.evaluate(self.body, {**self.constants, self.variable: interval})

    def _holomorphic(self, term: Term, known: dict[Term, acb]) -> acb:
        if term not in known:
            evaluation = evaluation_of(term.op)
            if evaluation is None or evaluation.holomorphic is None:
                raise Undecided
            known[term] = evaluation.holomorphic(*[self._holomorphic(arg, known) for arg in term.args])
            if not known[term].is_finite():
                raise Undecided
        return known[term]

    def _on_box(self, box: acb) -> acb:
        return self._holomorphic(self.body, {**self._complex_constants, self.variable: box})

    def _bounded_integral(self, low: arb, high: arb) -> arb:
        """A finite result shows that the function has a value, and is bounded, from low to high."""
        calls, start, end = 0, low.lower(), high.upper()

        def integrand(z: acb, analytic: bool) -> acb:
            nonlocal calls
            calls += 1
            with suppress(Undecided):
                if analytic or z.real.rel_accuracy_bits() > self.bits:
                    return self._on_box(z)
            with suppress(Undecided):
                if not analytic and z.imag.is_zero():  # the ball may spill past the ends of the path
                    return acb(self._over(Interval(z.real.lower().max(start), z.real.upper().min(end))).ball)
            return acb(arb.nan())

        tolerance = arb(2) ** -self.bits
        result = acb.integral(
            integrand, low, high, rel_tol=tolerance, abs_tol=0, eval_limit=_MOST_CALLS, use_heap=True
        )
        self.spend(calls * self.size)
        if not result.is_finite():
            raise OutOfReach
        return result.real

    def _tails(
        self, first: int, x: Callable[[Beyond], Growth], weight: Growth, discrete: bool
    ) -> list[tuple[int, arb]]:
        """Starts T from `first` on, ever better, each with the tail beyond T of weight(t) * body(x(t))."""
        found: list[tuple[int, arb]] = []
        for doublings in _FURTHER:
            self.spend(20 * self.size)
            beyond = Beyond(first << doublings)
            with suppress(Undecided):
                known = {**growth.constants(self.constants), self.variable: x(beyond)}
                tail = beyond.tail(weight * beyond.evaluate(self.body, known), discrete).ball
                found.append((first << doublings, tail))
                if tail.rad() <= found[0][1].abs_upper() * arb(2) ** -self.bits:
                    break
        if not found:
            raise OutOfReach
        return found

    def _trim(self, end: arb, inward: int, length: arb) -> tuple[arb, arb]:
        """An end moved inward past a singularity, and the integral over the part that is cut off."""
        with suppress(Undecided):
            self._over(Interval(end))
            return end, arb(0)
        step = t_to_the(-1) if inward > 0 else -t_to_the(-1)
        first = _power_of_two_above(4 / length)
        start, tail = self._tails(first, lambda b: b.add(Growth(Interval(end)), step), t_to_the(-2), False)[
            -1
        ]
        return end + arb(inward) / start, tail

    def integral(self, low: Value, high: Value | None) -> Value:
        """For low < high. None is infinity."""
        length = values.ONE if high is None else values.subtract(high, low)
        for share in (fmpq(1, 64), values.HALF, fmpq(63, 64)):
            self.at(values.add(low, values.multiply(share, length)))  # this may show that there is no value
        for x in (values.ZERO, values.ONE):
            if values.ball_of(low) < x and (high is None or values.ball_of(high) > x):
                self.at(x)
        span = values.ball_of(length)
        start, before = self._trim(values.ball_of(low), 1, span)
        if high is None:
            first = _power_of_two_above(abs(start) + 1)
            cut, after = self._tails(first, lambda _: t_to_the(1), t_to_the(0), False)[-1]
            end = arb(cut)
        else:
            end, after = self._trim(values.ball_of(high), -1, span)
        return Ball(before + self._bounded_integral(start, end) + after)

    def _added_up(self, low: int, high: int) -> Value:
        return Ball(sum((values.ball_of(self.at(fmpq(i))) for i in range(low, high + 1)), arb(0)))

    def long_sum(self, low: int, high: int) -> Value:
        """The first terms one by one, and the others as an integral."""
        middle = max(low, 0) + self.head
        if low < -self.head:
            raise OutOfReach
        if high <= middle:
            return self._added_up(low, high)
        if high > _FAR * middle:
            return values.add(self._added_up(low, middle), self._by_doubling(middle + 1, high))
        # A term differs from the integral around it by at most max|f''|/24, which Cauchy's estimate bounds.
        error, left = arb(0), middle
        for _ in range(_MOST_BLOCKS):
            right, radius = left + left // 4 + 1, arb(left) / 8
            box = acb((left - radius).union(right + 1 + radius), arb(0, 1) * radius)
            self.spend(self.size)
            error += (right - left) * self._on_box(box).abs_upper() / (12 * radius * radius)
            left = right
            if left >= high:
                rest = self._bounded_integral(arb(middle) + 0.5, arb(high) + 0.5) + arb(0, 1) * error
                return values.add(self._added_up(low, middle), Ball(rest))
        raise OutOfReach

    def _by_doubling(self, low: int, high: int) -> Value:
        """Rough, but it reaches the lengths at which a slow sum passes a bound."""
        total = Interval(arb(0))
        while low <= high:
            last = min(2 * low, high)
            self.spend(self.size)
            total += Interval(arb(last - low + 1)) * self._over(Interval(arb(low), arb(last)))
            low = last + 1
        return Ball(total.ball)

    @property
    def head(self) -> int:
        return 128 if self.bits < 64 else 4096

    def series(self, low: int) -> Value:
        self._added_up(low, low + 3)  # this may show that there is no value
        tails = self._tails(max(2 * low, 32), lambda _: t_to_the(1), t_to_the(0), True)
        cut, tail = tails[-1]
        with suppress(Undecided):
            return values.add(self.long_sum(low, cut), Ball(tail))
        cut, tail = max((item for item in tails if item[0] <= low + 4 * self.head), default=tails[0])
        return values.add(self._added_up(low, cut), Ball(tail))


def _power_of_two_above(number: arb) -> int:
    if number < arb(2) ** 2000:
        mantissa, exponent = number.upper().man_exp()
        return 1 << max(2, int(exponent) + int(mantissa).bit_length())
    raise OutOfReach
