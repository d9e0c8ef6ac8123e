from fractions import Fraction

import pytest
from hypothesis import given

from pacsym.errors import InputError
from pacsym.language.formulas import parse_expression, parse_formula
from pacsym.notation.text import to_text
from pacsym.terms.core import core
from pacsym.terms.substitution import function
from pacsym.terms.term import FALSE, TRUE, app, num, var
from pacsym.theories.exponentials import E
from pacsym.theories.reals import PI
from tests.strategies import VARIABLES, K, N, X, expressions, formulas, quick


@quick(250)
@given(formulas(4, everything=True))
def test_a_formula_prints_and_parses_back(formula):
    assert parse_formula(to_text(formula), VARIABLES) is formula


@quick(150)
@given(expressions(4, everything=True))
def test_an_expression_prints_and_parses_back(term):
    assert parse_expression(to_text(term), VARIABLES) is term


@quick(80)
@given(formulas(4, everything=True))
def test_a_core_term_reads_back_to_the_same_core(formula):
    assert core(parse_formula(to_text(core(formula)), VARIABLES)) is core(formula)


@quick(80)
@given(formulas(4))
def test_no_bracket_can_be_left_out(formula):
    text, opened = to_text(formula), []
    for end, character in enumerate(text):
        if character == "(":
            opened.append(end)
        elif character == ")":
            start = opened.pop()
            if text[start - 1 : start] == "^" and "^" in text[start:end]:
                continue
            shorter = f"{text[:start]} {text[start + 1 : end]} {text[end + 1 :]}"
            try:
                assert parse_formula(shorter, VARIABLES) is not formula
            except InputError:
                continue


@pytest.mark.parametrize(
    "text",
    [
        "x - (y - 1) <= x - y - 1",
        "-x^2 < (-x)^2",
        "2^-x*y = (x^y)^2 + 2^(2^k)",
        "0 < x <= 1 and not y = 0.25",
        "(forall i in 1..n: B(i)) or exists t : real, t > x",
        "Pr(exists i in 1..oo: B(i) | A) >= 1e-17",
        "log(x, 2) != integral(exp(-t^2), t, -oo, oo)",
        "1000000 < 1e7",
    ],
)
def test_usual_text_is_printed_as_it_was_typed(text):
    assert to_text(parse_formula(text, VARIABLES)) == text


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (num(-2) ** X, "(-2)^x"),
        (X / num(Fraction(1, 3)), "x/(1/3)"),
        (X ** num(Fraction(-1, 3)), "x^(-1/3)"),
        (num(Fraction(-3, 8)), "-0.375"),
        (num(10**5000 + 1), "1" + "0" * 4999 + "1"),
        (app("or", TRUE, FALSE), "0 = 0 or 0 != 0"),
        (var("e") * E + var("pi") * PI, "e*exp(1) + pi*π"),
        (app("sum", K, K * var("k"), 1, N), "sum(k'*k, k', 1, n)"),
        (function((K, N), K + N), "(k, n) -> k + n"),
        (app("iterate", X, X * X, N, 2), "iterate(x -> x*x, n, 2)"),
    ],
    ids=range(10),
)
def test_terms_that_no_reader_builds(term, text):
    assert to_text(term) == text
