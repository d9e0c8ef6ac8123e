from fractions import Fraction

import pytest
from flint import ctx

from pacsym.language.formulas import parse_claim, parse_expression, parse_formula
from pacsym.notation.text import to_text
from pacsym.numeric.exact import Undefined, enclose, truth
from pacsym.numeric.intervals import enclose_over
from pacsym.numeric.points import Outcome, Table
from pacsym.terms.core import core
from pacsym.terms.term import var
from pacsym.terms.types import EVENT, INT, RANDOM, function_type

X = var("x")


@pytest.mark.parametrize(
    "tie",
    [
        "log(8)/log(2) = 3",
        "floor(log(1000, 10)) = 3",
        "ceil(log2(2^29)) = 29",
        "log(36, 6) = 2",
        "log(6) = log(2) + log(3)",
        "sqrt(2)*sqrt(8) = 4",
        "sqrt(1 + sqrt(2))^2 = 1 + sqrt(2)",
        "(1 + sqrt(2))*(1 - sqrt(2)) = -1",
        "(27/8)^(2/3) = 9/4",
        "(-2)^(-3) = -1/8",
        "exp(-log(3)) = 1/3",
        "log(e^pi) = pi",
        "exp(log(1 + pi)) = 1 + pi",
        "0^0 = 1",
        "erf(1) = erf(1)",
        "erf(2) + erfc(2) = 1",
        "tanh(0) = 0",
        "sum(i, i, 5, 2) = 0",
        "sum(2, i, 1, 10^12) = 2*10^12",
        "binomial(10^20, 2) = 10^20*(10^20 - 1)/2",
        "argmin(abs(2*i - 5), i, 0, 9) = 2",
        "integral(exp(x), x, 1, 1) = 0",
    ],
)
def test_ties_are_decided(tie):
    assert truth(parse_formula(tie)) is True
    assert truth(parse_formula(tie.replace(" = ", " < "))) is False
    assert truth(parse_formula(tie + " + 1/10^50")) is False


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("exp(2^-40) <= 1 + 2^-40", False),
        ("exp(2^-1000) > 1 + 2^-1000", True),
        ("ceil(log2(2^31 + 1)) = 32", True),
        ("(1 - 1e-17)^1e17 < 0.37", True),
        ("sqrt((-pi)^2) = -pi", False),
        ("erfc(100) > 0", True),
        ("9^9^9 > 10^10^8", True),
        ("9^9^9^9 > 1", None),
        ("factorial(10^30) > 10^10^30", True),
        ("sum(1/i, i, 1, 10^12) < 28.21", True),
        ("prod(1 + 1/i, i, 1, 10^9) > 10^9 - 10^6", True),
        ("sum((-1)^i, i, 1, 10^12) = 0", None),
        ("1 < 0 implies log(0) = 0", True),
        ("forall i in 1..4: i^2 <= 2^i", False),
        ("exists i in 1..4: i^2 = 9", True),
        ("forall x : real, x^2 >= 0", None),
        ("1 < 0 and limit(1/x, x, oo) = 0", None),
    ],
)
def test_truth(formula, expected):
    precision = ctx.prec
    assert truth(parse_formula(formula)) is expected
    assert ctx.prec == precision


@pytest.mark.parametrize(
    "part",
    [
        "log2(0)",
        "log(2, 1)",
        "1/(log(4) - 2*log(2))",
        "(-8)^(1/3)",
        "(-1)^pi",
        "0^(-2)",
        "sqrt(3 - pi)",
        "binomial(-1, 1)",
        "factorial(1/2)",
        "maximum(i, i, 1, 0)",
        "sum(1/i, i, 1, oo)",
        "integral(1/x, x, 0, 1)",
        "integral(1/sqrt(x), x, 1, oo)",
    ],
)
def test_the_undefined_part_is_named_as_written(part):
    with pytest.raises(Undefined) as caught:
        truth(parse_formula(f"0 = 0 or 0*({part}) = 0"))
    assert to_text(caught.value.part) == to_text(parse_expression(part))
    assert enclose(parse_expression(part)) is None


@pytest.mark.parametrize(
    ("term", "closed_form"),
    [
        ("integral(x^(-1.05), x, 4, oo)", "20*4^(-0.05)"),
        ("integral(exp(-x^2/2), x, -oo, oo)", "sqrt(2*pi)"),
        ("integral(x*exp(-x^2), x, 30, oo)", "exp(-900)/2"),
        ("integral(sqrt(x), x, 1, 4)", "14/3"),
        ("integral(abs(x), x, 2, -1)", "-5/2"),
        ("integral(floor(x), x, 0, 2.5)", "2"),
        ("integral(1/sqrt(x), x, 0, 1)", "2"),
        ("integral(sqrt(log(1/x)), x, 0, 1)", "sqrt(pi)/2"),
        ("integral(sqrt(1 - x^2), x, 0, 1)", "pi/4"),
        ("integral(x^3*exp(-x), x, 0, oo)", "6"),
        ("integral(exp(-sqrt(x)), x, 0, oo)", "2"),
        ("integral(1/(1 + x^2), x, 0, oo)", "pi/2"),
        ("integral(log(x)/x^2, x, 1, oo)", "1"),
        ("integral(min(1, e*exp(-x)), x, 0, oo)", "2"),
        ("sum(1/i^2, i, 1, oo)", "pi^2/6"),
        ("sum(50^i/factorial(i), i, 0, oo)", "exp(50)"),
        ("sum(i*(-1/2)^i, i, 0, oo)", "-2/9"),
        ("sum(1/(i*(i + 1)), i, 1, 10^12)", "1 - 1/(10^12 + 1)"),
        ("sum(i^2, i, 1, 10^6)", "10^6*(10^6 + 1)*(2*10^6 + 1)/6"),
    ],
)
def test_integrals_and_long_sums_are_enclosed_tightly(term, closed_form):
    low, high = enclose(parse_expression(term))
    least, most = enclose(parse_expression(closed_form))
    assert low <= most and least <= high
    assert high - low < abs(least) / 10**6


@pytest.mark.parametrize(
    "term",
    [
        "integral(1/(x - 0.3), x, 0, 1)",
        "integral(sqrt((x - 0.3)^2 - 1e-6), x, 0, 1)",
        "sum((-1)^i/i, i, 1, oo)",
        "9^9^9",
    ],
)
def test_no_enclosure_without_a_value_of_reasonable_size(term):
    assert enclose(parse_expression(term)) is None


def test_a_tiny_value_is_rounded_outward():
    low, high = enclose(parse_expression("exp(-10^12)"))
    assert low == 0 < high and high.denominator.bit_length() < 30_000


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("Pr(A | X(1) = 1) = 1/2", True),
        ("E(X(1)*X(2)) = E(X(1))*E(X(2))", True),
        ("independent(X(i), i, 1, 2)", True),
        ("independent(X(i), i, 1, 3)", False),
        ("Pr(exists i in 1..2: X(i) > E(X(i))) = 3/4", True),
        ("X(1) <= 1", True),
        ("X(1) <= X(2)", False),
        ("has_mean(X(3))", True),
    ],
)
def test_a_finite_probability_space(formula, expected):
    family, event = var("X", function_type((INT,), RANDOM)), var("A", EVENT)
    rows = [[Fraction(x) for x in (a, b, a ^ b)] for a in (0, 1) for b in (0, 1)]
    tables = [Table({(Fraction(i),): x for i, x in enumerate(row, 1)}) for row in rows]
    outcomes = [
        Outcome(Fraction(1, 4), {family: table, event: row[1]})
        for table, row in zip(tables, rows, strict=True)
    ]
    goal = parse_claim(formula, types={"X": "int -> random", "A": "event"}).goal
    assert truth(goal, {}, outcomes) is expected


@pytest.mark.parametrize(
    ("term", "low", "high", "expected"),
    [
        ("sqrt(x)", 0, 4, (0, 2)),
        ("x^2", -1, 2, (0, 4)),
        ("x^3", -2, 1, (-8, 1)),
        ("x^x", 0, 1, (0, 1)),
        ("1/x", -1, 1, None),
        ("log(x)", 0, 1, None),
        ("x^(1/2)", -1, 1, None),
        ("x^(-1)", 0, 1, None),
        ("0*sqrt(x)", -1, 1, None),
        ("y", 0, 1, None),
    ],
)
def test_intervals(term, low, high, expected):
    parsed = core(parse_expression(term, undeclared_are_real=True))
    assert enclose_over(parsed, X, Fraction(low), Fraction(high)) == expected
