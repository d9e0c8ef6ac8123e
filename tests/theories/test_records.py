"""Each operator's record agrees with itself and with mpmath. A new record is tested with no change here."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from pacsym.kernel.calculus import derivative
from pacsym.language.formulas import parse_formula
from pacsym.notation.spellings import SPELLINGS, SPELT_LIKE
from pacsym.numeric import mpmath_arithmetic as arithmetic
from pacsym.numeric import mpmath_tails
from pacsym.numeric.crosscheck import Evaluator
from pacsym.numeric.exact import Undefined, enclose, truth
from pacsym.numeric.intervals import enclose_over
from pacsym.numeric.points import World
from pacsym.sampling.floats import Points
from pacsym.terms.core import core
from pacsym.terms.logic import all_of
from pacsym.terms.operators import OPERATORS
from pacsym.terms.term import RELATIONS, app, var
from pacsym.terms.types import REAL

x = var("x")
POINTS = [Fraction(n, 4) for n in (-30, -8, -1, 0, 1, 4, 7, 12)]
STEP = Fraction(1, 10**9)
# Those of chances have a value at too few of these points. tests/constants/test_confidence.py has them.
OF_NUMBERS = [
    app(name, *(x, x * x + 1)[: len(operator.parameters)])
    for name, operator in OPERATORS.items()
    if set(operator.parameters) == {REAL} and name not in RELATIONS and name not in mpmath_tails.OPERATIONS
]
FUNCTIONS = [term for term in OF_NUMBERS if term.type.is_number]


@pytest.mark.parametrize("term", FUNCTIONS, ids=lambda term: term.op)
def test_the_evaluators_agree(term):
    floats, errors = Points.grid(x, np.array(POINTS, dtype=float)).values(core(term))
    assert np.isfinite(floats).any()
    for point, rough, error in zip(POINTS, floats, errors, strict=True):
        try:
            second = arithmetic.span(Evaluator(World({x: point})).value(term))
        except arithmetic.Meaningless:
            assert enclose(term, {x: point}) is None
            continue
        low, high = (arithmetic.span(end) for end in enclose(term, {x: point}))
        assert low.low <= second.high and second.low <= high.high
        assert np.isnan(rough) or abs(rough - second.low) <= error + 1e-30
        if around := enclose_over(core(term), x, point - Fraction(1, 3), point + 2):
            assert around[0] <= enclose(term, {x: point})[1] and enclose(term, {x: point})[0] <= around[1]
        if bound := OPERATORS[term.op].evaluation and OPERATORS[term.op].evaluation.bound:
            assert abs(second.low) <= bound + 1e-30


@pytest.mark.parametrize(
    "term", [f for f in FUNCTIONS if OPERATORS[f.op].derivative], ids=lambda term: term.op
)
def test_a_derivative_is_the_slope(term):
    operator = OPERATORS[term.op]
    regular = all_of([*operator.continuous(*term.args), *operator.differentiable(*term.args)])
    points = [point for point in POINTS if truth(regular, {x: point})]
    assert points
    for point in points:
        before, after = (enclose(term, {x: point + shift})[0] for shift in (-STEP, STEP))
        slope = enclose(derivative(term, x), {x: point})[0]
        assert abs((after - before) / (2 * STEP) - slope) <= (1 + abs(slope)) / 10**9


def test_each_operator_with_a_name_has_a_spelling():
    signs = {"neg", "not", "and", "or", "implies", "forall", "e", "pi", "oo"}
    brackets = {"entry", "matrix_entry", "column", "rows"}
    named = {name for name in OPERATORS if name.isidentifier()}
    assert named - signs - brackets == {*SPELLINGS, *SPELT_LIKE}


def test_sine_and_cosine_are_exact_just_where_they_are_rational():
    for name, twelfths in product(("sin", "cos"), range(-13, 26)):
        low, high = enclose(app(name, twelfths * app("pi") / 12))
        doubled = 2 * getattr(np, name)(twelfths * np.pi / 12)
        assert abs(2 * low - doubled) < 1e-12
        assert (low == high) == (abs(doubled - round(doubled)) < 1e-12)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sin(pi + 10^-60) = 0", False),
        ("cos(10^-60) = 1", False),
        ("sin(10^40*pi) = 0", True),
        ("1.1071 < arctan(2) < 1.1072", True),
        ("abs(integral(arctan(x), x, -1, 2) - (2*arctan(2) - pi/4 - log(5/2)/2)) < 1e-9", True),
        ("0.9460 < integral(sin(x)/x, x, 0.00001, 1) < 0.9461", True),
    ],
)
def test_trigonometric_constants_are_decided_rigorously(text, expected):
    assert truth(parse_formula(text, {})) is expected


def test_the_tangent_has_no_value_at_a_right_angle():
    with pytest.raises(Undefined):
        truth(parse_formula("tan(3*pi/2) > 0", {}))
