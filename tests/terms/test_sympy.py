from fractions import Fraction

import pytest
import sympy as sp
from hypothesis import given

from pacsym.errors import InputError
from pacsym.language.formulas import parse_expression, parse_formula
from pacsym.notation.from_sympy import SympyReader, from_sympy
from pacsym.notation.text import to_text
from pacsym.notation.to_sympy import to_sympy
from pacsym.numeric.exact import Undefined, enclose, truth
from pacsym.terms.term import var
from pacsym.terms.types import INT, REAL
from tests.strategies import VARIABLES, N, X, expressions, formulas, points, quick

x, y = sp.symbols("x y", real=True)
n, i, j = sp.symbols("n i j", integer=True)


def _truth(formula, point):
    try:
        return truth(formula, point)
    except Undefined:
        return "undefined"


@quick(150)
@given(formulas(3), points())
def test_a_round_trip_keeps_truth_and_domain(formula, point):
    before, after = _truth(formula, point), _truth(from_sympy(to_sympy(formula)), point)
    assert before == after or None in (before, after)


@quick(150)
@given(expressions(3), points())
def test_a_round_trip_keeps_the_value(term, point):
    before, after = (enclose(one, point) for one in (term, from_sympy(to_sympy(term))))
    assert (before is None) == (after is None)
    assert before is None or (before[0] <= after[1] and after[0] <= before[1])


@quick(120)
@given(formulas(4, everything=True))
def test_the_whole_language_converts_with_its_variables(formula):
    assert from_sympy(to_sympy(formula)).free == formula.free


@pytest.mark.parametrize(
    "text",
    [
        "x/x = 1",
        "0*log(x) < exp(log(x))",
        "sqrt(x)^2 - x <= 1/2",
        "sum(x/x, i, 1, n) >= prod(i/i, i, k, n)",
        "integral(t/t, t, -oo, x) != limit(f(t), t, oo)",
        "Pr(A | X > 1) <= E(indicator(B(n)))",
        "forall i in 1..n: iterate(f, i, x) > maximum(j, j, 1, i)",
    ],
)
def test_nothing_is_simplified_on_the_way(text):
    formula = parse_formula(text, VARIABLES)
    assert from_sympy(to_sympy(formula)) is formula


@pytest.mark.parametrize("top", [-3, 0, 4])
@pytest.mark.parametrize("text", ["sum(i^2, i, 2, n)", "prod(i + 7, i, 2, n)", "log(8, 2) - n/3 + 2^-n"])
def test_sympy_finds_our_value(text, top):
    term = parse_expression(text, VARIABLES)
    low, high = enclose(term, {N: Fraction(top)})
    assert float(to_sympy(term).subs(n, top).doit()) == pytest.approx(float((low + high) / 2))


@pytest.mark.parametrize("top", [-3, 0, 1, 4])
@pytest.mark.parametrize(
    "given", [sp.Sum(i**2, (i, 2, n)), sp.Product(i + 7, (i, 2, n)), sp.Sum(j, (j, 1, i), (i, -2, n))]
)
def test_we_find_sympys_value_of_a_reversed_sum(given, top):
    value = Fraction(str(given.subs(n, top).doit()))
    assert enclose(from_sympy(given), {N: Fraction(top)}) == (value, value)


def test_limits_in_order_give_a_plain_sum():
    m = sp.Symbol("m", integer=True, nonnegative=True)
    assert to_text(from_sympy(sp.Sum(i, (i, 1, m)))) == "sum(i, i, 1, m)"
    asked = []
    reader = SympyReader(lambda formula: asked.append(to_text(formula)) is None)
    assert to_text(reader.read(sp.Sum(j, (j, 1, i), (i, 1, m)))) == "sum(sum(j, j, 1, i), i, 1, m)"
    assert asked == ["forall i in 1..m: 1 - 1 <= i"]


@pytest.mark.parametrize(
    ("given", "text"),
    [
        (1 - x, "1 - x"),
        (-x / (2 * y), "-x/(2*y)"),
        (1 / sp.sqrt(x), "1/sqrt(x)"),
        (sp.E * sp.pi * sp.ceiling(x), "e*pi*ceil(x)"),
        (sp.log(x, 2, evaluate=False), "log(x, 2)"),
        (0.1 * x - 1e-17, "0.1*x - 1e-17"),
        (sp.Symbol("lambda") ** sp.Rational(-2, 3), "1/lambda^(2/3)"),
        (sp.Function("g")(x, n), "g(x, n)"),
        (Fraction(-1, 3), "-1/3"),
    ],
)
def test_evaluated_expressions_read_naturally(given, text):
    assert to_text(from_sympy(given)) == text


@pytest.mark.parametrize(
    ("assumed", "stated"),
    [
        ({}, []),
        ({"positive": True}, ["s > 0"]),
        ({"nonnegative": True, "integer": True}, ["s >= 0"]),
        ({"nonzero": True}, ["s != 0"]),
        ({"positive": False}, ["s <= 0"]),
        ({"negative": True, "even": True}, ["s < 0", "s - 2*floor(s/2) = 0"]),
        ({"noninteger": True, "real": True}, ["s != 0", "s != floor(s)"]),
    ],
)
def test_what_a_symbol_assumes_is_stated(assumed, stated):
    reader, symbol = SympyReader(), sp.Symbol("s", **assumed)
    assert reader.read(symbol + symbol**2).free == {var("s", INT if symbol.is_integer else REAL)}
    assert list(map(to_text, reader.assumptions)) == stated


def test_a_bound_symbol_captures_nothing_and_states_nothing():
    reader, index = SympyReader(), sp.Symbol("x", positive=True, integer=True)
    assert reader.read(sp.Sum(index * x, (index, 1, 3))).free == {X}
    assert reader.assumptions == []


def test_subs_leaves_a_bound_variable_alone():
    converted = to_sympy(parse_expression("maximum(i*n, i, 1, 3)", VARIABLES))
    assert converted.free_symbols == {n}
    assert enclose(from_sympy(converted.subs(n, i)), {var("i", INT): Fraction(5)}) == (15, 15)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("__import__('os')", "a str is not a SymPy expression"),
        (x + 1 / 3, "looks rounded"),
        (x * (0.1 + 0.2), "looks rounded"),
        (sp.Float("1e5000"), "too large"),
        (float("nan"), "no nan"),
        (sp.gamma(x), "no gamma"),
        (x + sp.I, "no I"),
        (sp.Lt(x, sp.oo, evaluate=False), "no oo"),
        (sp.Integral(x, x), "both of its limits"),
        (sp.Symbol("p", prime=True), "prime=True"),
        (sp.Symbol("q", rational=True), "rational=True"),
        (sp.Symbol("z", complex=True), "complex=True"),
        (sp.Symbol("M", commutative=False), "cannot state"),
        (sp.Function("g", positive=True)(x), "cannot read the function g"),
        (x + sp.Symbol("x", positive=True), "two different symbols are named x"),
        (sp.Limit(1 / x, x, 0), "no Limit"),
    ],
)
def test_what_cannot_be_read_exactly_is_refused(given, said):
    with pytest.raises(InputError, match=said):
        from_sympy(given)


def test_a_union_does_not_print_as_a_condition():
    assert str(to_sympy(parse_expression("Pr(A or X > 1)", VARIABLES))) == "Pr(Or(A, X > 1))"
