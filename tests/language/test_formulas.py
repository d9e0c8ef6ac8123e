import json
import pickle
import re
from fractions import Fraction
from pathlib import Path

import pytest

from pacsym.errors import InputError, Place
from pacsym.language.formulas import parse_claim, parse_expression, parse_formula, parse_let
from pacsym.language.reader import parse_document
from pacsym.notation.text import to_text
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import num, var
from pacsym.terms.types import INT, REAL, function_type
from pacsym.theories.exponentials import E
from tests.benchmarks.reading import fuzz
from tests.strategies import VARIABLES


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("-x^2", "(neg (^ x 2))"),
        ("x^y^2", "(^ x (^ y 2))"),
        ("2^-x^2*y", "(* (^ 2 (neg (^ x 2))) y)"),
        ("x - y - 1", "(- (- x y) 1)"),
        ("x/y*2 + +1", "(+ (* (/ x y) 2) 1)"),
        ("ln(x) + log(x, 2)", "(+ (log x) (logb x 2))"),
        ("sup(i, i, 1, n)", "(maximum i i 1 n)"),
        ("integral(t, t, −∞, +oo)", "(integral t t (neg (oo)) (oo))"),
        ("Pr(not A and A or A implies A implies A)", "(Pr (implies (or (and (not A) A) A) (implies A A)))"),
        ("Pr(not 0 < X < 1 | A)", "(given (not (and (< 0 X) (< X 1))) A)"),
        ("Pr(A and exists t : int, A or A)", "(Pr (and A (not (forall t (not (or A A))))))"),
        ("Pr(forall i in 1..n: B(i))", "(Pr (forall i (implies (and (<= 1 i) (<= i n)) (call B i))))"),
    ],
)
def test_grouping(text, tree):
    assert repr(parse_expression(text, VARIABLES)) == tree


@pytest.mark.parametrize("text", ["0.1", ".1", "1e-1", "1.E-1", "1e−1", "0.0100e+1"])
def test_decimals_are_exact(text):
    assert parse_expression(text) is num(Fraction(1, 10))


def test_a_claim_declares_its_own_variables():
    claim = parse_claim("e*E + gamma >= a(n)", ["n >= 1"], {"n": "int", "a": "int -> real"})
    assert claim.variables == [var("E"), var("a", function_type((INT,), REAL)), var("gamma"), var("n", INT)]
    assert parse_claim("e > 2").goal.args[0] is E
    assert parse_claim("e > 2", types={"e": "real"}).goal.args[0] is var("e")
    assert parse_let("let m, d : int") == parse_let("m,d:int") == [var("m", INT), var("d", INT)]


@pytest.mark.parametrize("pair", ["\u00b5 = \u03bc", "e\u0301 = \u00e9", "x′ = x'", "\u2126 = \u03a9"])
def test_two_encodings_of_a_letter_are_one_name(pair):
    assert len(parse_claim(pair).variables) == 1


@pytest.mark.parametrize(
    ("text", "column", "said"),
    [
        ("2x < 1", 2, "write 2*x"),
        ("2(x + 1) < 1", 2, "write 2*(...)"),
        ("x(y + 1) < 1", 1, "write x*(...)"),
        ("exp x > 0", 5, "write exp(x)"),
        ("x < 1 000", 7, "no spaces"),
        ("x**2 > 0", 2, "write ^"),
        ("x == 1", 3, "write ="),
        ("x =< 1", 3, "write <="),
        ("x => 1", 3, "write >="),
        ("n! > 0", 2, "factorial(n)"),
        ("|x| > 0", 1, "abs(x)"),
        ("2*|x| > 0", 3, "abs(x)"),
        ("x < 0,5", 6, "decimal point"),
        ("x < (0,5)", 7, "decimal point"),
        ("sqrt(0,5) < 1", 1, "decimal point"),
        ("log(1,5) > 0", 1, "decimal point"),
        ("max(x, 0,5) < 1", 1, "decimal point"),
        ("x² > 0", 2, "x^2"),
        ("2ⁿ > 0", 2, "x^2"),
        ("x⁻¹ > 0", 2, "x^2"),
        ("½*x > 0", 1, "(1/2)"),
        ("x > ３", 5, "U+FF13"),
        ("x\u200by > 0", 2, "U+200B ZERO WIDTH SPACE"),
        ("x’ > 0", 2, "straight '"),
        ("ε < ϵ", 5, "looks like 'ε'"),
        ("\u0445 < x", 1, "CYRILLIC"),
        ("\u0435 > 2", 1, "looks like 'e'"),
        ("E[X] > 0", 2, "round brackets"),
        ("\\frac{1}{2} > 0", 1, "not LaTeX"),
        ("sqtr(x) > 0", 1, "did you mean 'sqrt'?"),
        ("P(A) > 0", 1, "write Pr(A)"),
        ("binomial(n) > 0", 1, "takes 2 arguments, not 1; write binomial(n, k)"),
        ("exp() > 0", 5, "unexpected ')'"),
        ("sum(i, 1, i, n) > 0", 8, "must be a name"),
        ("sum(i, i, 1, inf) > 0", 14, "write oo"),
        ("prod(i, i, 1, oo) > 0", 15, "'oo' is not a number"),
        ("sum(i, i, -oo, 1) > 0", 12, "'oo' is not a number"),
        ("x < oo", 5, "'oo' is not a number"),
        ("limit(t, t, 0) = 0", 13, "goes only to oo"),
        ("forall i in 1...5: i > 0", 14, "1..n"),
        ("forall i: i > 0", 13, "forall i in 1..n"),
        ("x + 1", 1, "found type real where type formula is wanted"),
        ("E(A) > 0", 3, "indicator(A)"),
        ("Pr(X) > 0", 4, "found type random where type event is wanted"),
        ("exp(X | A) > 0", 1, "only in Pr(A | B) and E(X | Y)"),
        ("B(x)", 3, "found type real where type int is wanted"),
        ("f > 0", 1, "it is a function, so give it its argument"),
        ("B", 1, "takes 1 argument, not 0"),
        ("iterate(exp, n, x) > 0", 9, "define g(x)"),
        ("independent(B(i), i, 1, floor(X))", 25, "cannot be random"),
        ("x > 0, y > 0", 6, "'and'"),
        ("x > 0)", 6, "closes nothing"),
        ("x > 1e999999999", 5, "at most 1,000"),
        pytest.param("x > " + "9" * 5000, 5, "at most 1,000 digits", id="digits"),
        pytest.param("x" * 300 + " > 0", 1, "at most 200", id="name"),
        pytest.param("(" * 10_000 + "x" + ")" * 10_000, 101, "more than 100 deep", id="brackets"),
        pytest.param("-" * 10_000 + "x > 0", 401, "400 operations deep", id="signs"),
        pytest.param("x*" * 30_000 + "x > 0", 1, "more than 50,000 symbols", id="line"),
        pytest.param(
            "forall i in " * 5_000 + "1" + "..2:1" * 5_000, 4801, "400 operations deep", id="ranges"
        ),
        pytest.param("x^" * 10_000 + "x > 0", 801, "400 operations deep", id="tower"),
        pytest.param("x + " * 10_000 + "x > 0", 1, "400 operations deep", id="sum"),
    ],
)
def test_a_slip_gets_its_column_and_a_suggestion(text, column, said):
    with pytest.raises(InputError, match=re.escape(said)) as caught:
        parse_formula(text, VARIABLES, undeclared_are_real=True, place=Place("f", 7, 1))
    assert caught.value.place == Place("f", 7, column)
    assert caught.value.hint or "at most" in said


def test_text_of_unknown_column_is_quoted():
    with pytest.raises(
        InputError, match=re.escape("c.jsonl:3: an operator is missing before 'x', at column 2 of '2x > 0'")
    ):
        parse_claim("x > 0", ["2x > 0"], place=Place("c.jsonl", 3))
    with pytest.raises(InputError, match="nothing to read"):
        parse_claim(" ")


@pytest.mark.parametrize(
    "text", [" + ".join(["1/x"] * 398), "sqrt(1 + 2*-" * 99 + "x" + ")" * 99], ids=["long", "nested"]
)
def test_the_deepest_terms_can_be_worked_on(text):
    goal = parse_claim(f"{text} > 0").goal
    assert goal.depth > 395
    assert parse_claim(to_text(goal)).goal is pickle.loads(pickle.dumps(goal)) is goal
    assert alpha_normal(definedness(core(goal))).free == {var("x")}


@pytest.mark.parametrize(
    "body", ["d{0}(x) + d{0}(x)", "d{0}(d{0}(x))", "first(x, sum(d{0}(x + i)*d{0}(x), i, 1, 2))"]
)
def test_definitions_cannot_blow_up(body):
    lines = [f"define d{n + 1}(x) = {body.format(n)}" for n in range(60)]
    with pytest.raises(InputError, match="expand|operations deep"):
        parse_document("\n".join(["define first(x, y) = x", "define d0(x) = x*x", *lines]), Path("t.deriv"))


def test_the_practice_claims_print_and_parse_back():
    lines = (Path(__file__).parents[1] / "data" / "practice.jsonl").read_text(encoding="utf-8").splitlines()
    for row in map(json.loads, lines):
        claim = parse_claim(row["claim"], row["assume"], row["let"])
        assert parse_claim(to_text(claim.goal), list(map(to_text, claim.assumptions)), row["let"]) == claim


def test_a_damaged_file_is_read_or_refused_with_a_place():
    read, refused = fuzz(600, seed=1)
    assert read > 20 and refused > 300
