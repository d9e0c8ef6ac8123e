import numpy as np
import pytest

from pacsym.language.formulas import parse_claim, parse_expression, parse_formula
from pacsym.sampling.draws import sample
from pacsym.sampling.floats import Points
from pacsym.terms.core import core
from pacsym.terms.term import var

X = var("x")
SORTS = {"m": "int", "n": "int", "f": "int -> real", "A": "event", "Z": "random"}


def sampled(goal, *facts):
    claim = parse_claim(goal, facts, SORTS)
    return sample([core(fact) for fact in claim.assumptions], [core(claim.goal)]), core(claim.goal)


def formula(text):
    return core(parse_formula(text, {"x": X}))


@pytest.mark.parametrize(
    ("facts", "true", "false"),
    [
        (["x >= 0"], "0 <= x", "0 < x"),
        (["x <= y"], "x - y <= 0", "x != y"),
        (["0 < d < 1", "c > 0", "m >= log(1/d)/c"], "exp(-m*c) <= d", "exp(-m*c) <= 0.9*d"),
        (["0 < p < 1", "a = log(p/(1 - p))"], "exp(a)*(1 - p) = p", "a > 0"),
        (["0 < u < v < w < 1/1000"], "u*w < v", "2*u < v"),
        (["abs(x - 100) <= 1"], "x >= 99", "x < 101"),
        (["n >= 1"], "sum(1/i, i, 1, n) <= 1 + log(n)", "sum(1/i, i, 1, n) <= 2"),
        (["n >= 1"], "prod(1 + 1/i, i, 1, n) = n + 1", "forall i in 1..n: i^2 <= 2^i"),
        (["x > 0"], "integral(exp(-t), t, x, oo) = exp(-x)", "integral(t, t, 0, x) = x^2/2.1"),
        (["0 < x < 1"], "sum(x^i, i, 0, oo) = 1/(1 - x)", "sum(x^i, i, 0, oo) <= 1.2"),
        (["sum(f(i), i, 1, n) >= 2"], "sum(f(j), j, 1, n) > 1", "sum(f(j), j, 1, n) > 2"),
        (["forall y : real, y > 0"], "0 <= Pr(A) <= 1", "Pr(A) < 1"),
        (["0 <= Z <= 1"], "Z^2 <= Z", "Z^2 < Z"),
        (["x > 0"], "exp(-1000*x)*exp(-1000*x) > 0", "x > 1/100"),
    ],
)
def test_samples_bear_out_what_is_true_and_catch_what_is_not(facts, true, false):
    points, goal = sampled(true, *facts)
    assert len(points) >= 100
    assert not points.violates(goal)
    points, goal = sampled(false, *facts)
    assert points.violates(goal)


def test_contradictory_facts_leave_no_point():
    points, goal = sampled("x < 0", "x > 2", "x^2 < 4")
    assert len(points) == 0
    assert not points.violates(goal)


def test_sampling_is_repeatable():
    one, other = (sampled("x < y", "x*y > 1")[0].values(X)[0] for _ in range(2))
    assert np.array_equal(one, other)


def test_what_has_no_value_is_nan_and_violates_nothing():
    points = Points.grid(X, np.array([-1.0, 0.0, 1.0, 1000.0]))
    values, _ = points.values(core(parse_expression("log(x) + exp(x)", {"x": X})))
    assert np.isnan(values).tolist() == [True, True, False, True]
    assert not points.violates(formula("log(x) >= 0"))
    assert points.where(formula("log(x) <= 1")).values(X)[0].tolist() == [1.0]
    assert points.assign(X, X + 1).values(X)[0].tolist() == [0.0, 1.0, 2.0, 1001.0]
