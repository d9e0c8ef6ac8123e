"""The error function and the trigonometric ones. Each is fixed by its derivative and its values."""

from __future__ import annotations

from collections.abc import Callable

from flint import acb, arb, fmpq

from pacsym.numeric import values
from pacsym.numeric.intervals import Interval
from pacsym.numeric.values import Ball, Value
from pacsym.terms.core import define
from pacsym.terms.operators import Evaluation, Operator, declare
from pacsym.terms.term import app, var
from pacsym.terms.types import REAL
from pacsym.theories.reals import PI


def _odd(name: str, enclose: Callable[[arb], arb]) -> Callable[[Value], Value]:
    return lambda x: values.ZERO if values.is_zero(x) else Ball(enclose(values.ball_of(x)), name, x)


def _periodic(name: str, enclose: Callable[[arb], arb], of_half_turns: Callable[[fmpq], arb]) -> Evaluation:
    def value(x: Value) -> Value:
        ball = enclose(values.ball_of(x))
        # At a rational multiple of pi, the only rational values are 0, 1/2, 1 and their opposites.
        if (2 * ball).contains_integer():
            half_turns = values.settled(values.divide(x, values.pi()))
            doubled = None if isinstance(half_turns, Ball) else 2 * of_half_turns(half_turns)
            if doubled is not None and doubled.is_integer():  # true of exact balls only
                return fmpq(doubled.unique_fmpz(), 2)
        return Ball(ball, name, x)

    def interval(x: Interval) -> Interval:
        rough = Interval(enclose(x.ball))
        return Interval(rough.low.max(arb(-1)), rough.high.min(arb(1)))

    return Evaluation(value, interval, getattr(acb, name), bound=1, approximate=name)


def _complex_arctan(z: acb) -> acb:
    """Its branch cuts are the imaginary axis beyond i and -i."""
    return z.atan() if z.real > 0 or z.real < 0 or abs(z.imag) < 1 else acb(arb.nan())


_erf = _odd("erf", arb.erf)

declare(
    Operator(
        "erf",
        (REAL,),
        REAL,
        derivative=lambda d, u: 2 / app("sqrt", PI) * app("exp", -(u**2)) * d(u),
        evaluation=Evaluation(
            _erf,
            lambda x: x.through(arb.erf),
            acb.erf,
            complement=lambda x: Ball(values.ball_of(x).erfc(), "-", values.ONE, _erf(x)),
            bound=1,
        ),
    ),
    Operator(
        "sin",
        (REAL,),
        REAL,
        derivative=lambda d, u: app("cos", u) * d(u),
        evaluation=_periodic("sin", arb.sin, arb.sin_pi_fmpq),
    ),
    Operator(
        "cos",
        (REAL,),
        REAL,
        derivative=lambda d, u: -app("sin", u) * d(u),
        evaluation=_periodic("cos", arb.cos, arb.cos_pi_fmpq),
    ),
    Operator(
        "arctan",
        (REAL,),
        REAL,
        derivative=lambda d, u: d(u) / (1 + u**2),
        evaluation=Evaluation(
            _odd("arctan", arb.atan),
            lambda x: x.through(arb.atan),
            _complex_arctan,
            bound=2,
            approximate="arctan",
        ),
    ),
)

_x = var("x")
define("erfc", (_x,), 1 - app("erf", _x))
define("tan", (_x,), app("sin", _x) / app("cos", _x))
