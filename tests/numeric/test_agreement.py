"""The exact evaluator, the mpmath one, intervals and floats were written apart, and must agree."""

from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pacsym.numeric import mpmath_arithmetic as arithmetic
from pacsym.numeric.crosscheck import Evaluator
from pacsym.numeric.exact import Undefined, enclose, truth
from pacsym.numeric.intervals import enclose_over
from pacsym.numeric.points import World
from pacsym.sampling.floats import Points
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.term import app
from tests.numeric.strategies import X, points, reals, relations, seeded, terms, terms_over


def exact_truth(formula, point):
    try:
        return truth(formula, point)
    except Undefined:
        return "undefined"


def as_points(point):
    return Points({v: (np.array([float(x)]), np.zeros(1)) for v, x in point.items()}, 1)


@seeded(300)
@given(terms, points)
def test_values_agree(term, point):
    ends = enclose(term, point)
    (value,), (error,) = as_points(point).values(core(term))
    if exact_truth(app("=", term, 0), point) == "undefined":
        assert ends is None
        assert np.isnan(value)
    if ends is None:
        return
    if not np.isnan(value):
        assert ends[0] - Fraction(error) <= Fraction(value) <= ends[1] + Fraction(error)
    try:
        other = arithmetic.span(Evaluator(World(point)).value(term))
    except arithmetic.Unsure:
        return
    assert arithmetic.span(ends[0]).low <= other.high
    assert other.low <= arithmetic.span(ends[1]).high


@seeded(300)
@given(relations, points)
def test_truths_agree(formula, point):
    expected = exact_truth(formula, point)
    if as_points(point).violates(core(formula)):
        assert expected in (False, None)
    if expected is not None:
        assert exact_truth(definedness(core(formula)), point) in (expected != "undefined", None, "undefined")
    try:
        other = Evaluator(World(point)).holds(formula)
    except arithmetic.Unsure:
        other = None
    except arithmetic.Meaningless:
        other = "undefined"
    assert None in (expected, other) or expected == other


smooth = terms_over(
    [X], ["neg", "abs", "exp", "log", "sqrt", "erf"], ["+", "-", "*", "/", "^", "^", "min", "max"]
)


@seeded(300)
@given(smooth, reals, reals, st.sampled_from([Fraction(k, 3) for k in range(4)]))
def test_an_interval_holds_each_of_its_points(term, one, other, share):
    low, high = sorted((one, other))
    bounds = enclose_over(term, X, low, high)
    for x in {low + share * (high - low), min(max(low, Fraction(0)), high)} if bounds else ():
        assert exact_truth(app("=", term, 0), {X: x}) != "undefined"
        if ends := enclose(term, {X: x}):
            assert bounds[0] <= ends[1] and ends[0] <= bounds[1]
