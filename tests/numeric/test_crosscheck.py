from fractions import Fraction

import mpmath
import pytest

from pacsym.errors import InternalError
from pacsym.language.formulas import parse_claim
from pacsym.numeric.crosscheck import cross_check, disagreement
from pacsym.numeric.points import World
from pacsym.terms.term import var

POINTS = [World({var("x"): Fraction(text)}) for text in ("1/3", "2", "0")]


@pytest.mark.parametrize(
    ("goal", "fault"),
    [
        ("exp(x) > 1 + x", "false at x = 0"),
        ("exp(x/10^15) <= 1 + x/10^15", "false at x = 1/3"),
        ("x/x = 1", "no value at x = 0"),
        ("integral(exp(-t), t, x, oo) = 1.1*exp(-x)", "false at x = 1/3"),
        ("integral(t, t, 1, x) >= 0", "false at x = 1/3"),
        ("sum(x^i/factorial(i), i, 0, oo) <= exp(x) - 1/1000", "false at x = 1/3"),
        ("forall y : real, x*y >= 0", "false at x = 1/3"),
    ],
)
def test_a_false_proof_is_a_loud_error(goal, fault):
    with pytest.raises(InternalError, match=fault):
        cross_check(parse_claim(goal), POINTS)


@pytest.mark.parametrize(
    "goal",
    [
        "floor(log(2^29)/log(2)) = 29",
        "sqrt(log(exp(x)) - x) = 0",
        "(1 + x/10^100) - 1 >= x/10^100",
        "cosh(x)^2 - sinh(x)^2 = 1",
        "integral(exp(-(t - x)^2), t, -oo, oo) = sqrt(pi)",
        "integral(exp(-10^6*(t - 3)^2), t, 0, oo) > 1/1000",
        "integral(abs(t - x), t, 0, 3) = (x^2 + (3 - x)^2)/2",
        "sum(1/i^2, i, 1, oo) = pi^2/6",
        "integral(cos(233*t), t, 0, 1) < 0.01",
        "9^9^9^9 > x",
        "sum(i, i, 1, 10^12) > x",
    ],
)
def test_rounding_raises_no_alarm(goal):
    with mpmath.workdps(3):
        assert disagreement(parse_claim(goal), POINTS) is None
        assert mpmath.mp.dps == 3


def test_only_points_that_satisfy_the_assumptions_count():
    assert disagreement(parse_claim("x > 1", ["log(x) > 0"]), POINTS) is None
    assert "x = 2" in disagreement(parse_claim("x > 3", ["log(x) > 0"]), POINTS)
