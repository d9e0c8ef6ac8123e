import pickle
from fractions import Fraction

import pytest
from hypothesis import given

from pacsym.language.formulas import parse_expression, parse_formula
from pacsym.notation.text import to_text
from pacsym.numeric.exact import Undefined, enclose, truth
from pacsym.terms.core import core
from pacsym.terms.domains import definedness, existence_of_means
from pacsym.terms.logic import all_of, chain_summary, conjuncts, range_of
from pacsym.terms.substitution import SubstitutionError, alpha_normal, function, substitute
from pacsym.terms.term import INFINITY, ONE, TRUE, app, num, subterms
from tests.strategies import (
    EVENT,
    RANDOM,
    UNKNOWN,
    VARIABLES,
    K,
    N,
    X,
    Y,
    expressions,
    formulas,
    points,
    quick,
)


def number(text):
    return parse_expression(text, VARIABLES)


def formula(text):
    return parse_formula(text, VARIABLES)


@quick(60)
@given(formulas(4, everything=True))
def test_pickling_core_and_renaming_are_stable(term):
    assert pickle.loads(pickle.dumps(term)) is term
    assert core(core(term)) is core(term)
    assert not {part.op for part in subterms(core(term))} & {">", ">=", "e", "ceil", "logb", "given", "tanh"}
    assert core(term).free == alpha_normal(term).free == term.free
    assert definedness(core(term)).free <= term.free


@quick(200)
@given(expressions(3), points())
def test_definedness_agrees_with_the_evaluator(term, point):
    try:
        said = truth(definedness(core(term)), point)
    except Undefined:
        said = False
    try:
        found = truth(app("<=", 0, 1 + term * term), point)
    except Undefined:
        found = False
    assert said == found or None in (said, found)


@quick(100)
@given(expressions(3), points())
def test_substituting_is_evaluating_at_the_value(term, point):
    # k is also a bound index in these terms, so capture would show.
    before = enclose(substitute(term, {X: K + 1, N: K}), point)
    after = enclose(term, {**point, X: point[K] + 1, N: point[K]})
    assert before is None or after is None or (before[0] <= after[1] and after[0] <= before[1])


@quick(100)
@given(expressions(3), points())
def test_a_term_said_to_be_an_integer_is_one(term, point):
    bounds = enclose(term, point) if term.is_integer else None
    assert bounds is None or bounds[1] // 1 >= bounds[0]


def test_substitution_renames_a_binder_and_applies_a_function():
    assert to_text(substitute(number("sum(k*x, k, 1, k)"), {X: K})) == "sum(k'*k, k', 1, k)"
    assert substitute(number("f(f(y))"), {UNKNOWN: function((X,), X * Y)}) is number("y*y*y")
    assert alpha_normal(number("sum(i, i, 1, n)")) is alpha_normal(number("sum(j, j, 1, n)"))


@pytest.mark.parametrize(
    ("text", "values"),
    [("n", {N: X}), ("x", {X: EVENT}), ("x", {X: INFINITY}), ("f(x)", {UNKNOWN: X}), ("E(x)", {X: RANDOM})],
)
def test_substitution_refuses_the_wrong_sort(text, values):
    with pytest.raises(SubstitutionError):
        substitute(number(text), values)


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("x^2/3 > 0", "0 = 0"),
        ("log(x)/y > 0", "0 < x and y != 0"),
        ("x > 0 implies log(x) < x", "0 < x implies 0 < x"),
        ("Pr(A | B(1)) > 0", "Pr(B(1)) != 0"),
        ("E(sqrt(X)) > 0", "surely(0 <= X)"),
        ("sum(1/i, i, 1, n) > 0", "forall i in 1..n: i != 0"),
    ],
)
def test_domains(text, condition):
    assert to_text(definedness(core(formula(text)))) == condition


def test_each_written_mean_must_exist():
    means = existence_of_means(core(formula("E((X - E(X))^2) >= 0")))
    assert set(map(to_text, conjuncts(means))) == {"has_mean(X)", "has_mean((X - E(X))^2)"}


def test_chains_conjunctions_and_ranges():
    assert chain_summary(formula("x <= y = 1 < n").args) is formula("x < n")
    assert chain_summary(formula("x <= y >= 1").args) is None
    assert chain_summary(formula("x != y = 1").args) is None
    assert all_of([formula("x < y < 1"), formula("x < y"), TRUE]) is formula("x < y < 1")
    assert range_of(formula("forall k in 1..oo: k > 0")) == (ONE, INFINITY, formula("k > 0"))
    assert num(Fraction(2, 4)) is number("0.5")
