from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

from pacsym.checker.documents import check_documents
from pacsym.checker.settings import Settings
from pacsym.constants.best import best
from pacsym.constants.derive import derive, theorem_text
from pacsym.constants.numbers import estimate
from pacsym.constants.wording import bracket_lines
from pacsym.errors import InputError
from pacsym.language.reader import parse_document
from pacsym.notation.text import to_text
from tests.constants.reference import question

SMALL = ["0 < eps < 1", "0 < delta < 1"]


def best_of(claim, *assume, digits=6):
    return best(*question("c", claim, assume, sort="real"), digits)


@pytest.mark.parametrize(
    ("claim", "assume", "value", "largest", "attained"),
    [
        ("log(x) <= c*x", ["x > 0"], 1 / mpmath.e, False, True),
        ("exp(x) <= 1 + x + c*x^2", ["0 <= x <= 1"], mpmath.e - 2, False, True),
        ("log(1 + x) >= x - c*x^2", ["x >= 0"], 0.5, False, True),
        ("x/(1 + x) <= c", ["x >= 0"], 1, False, True),
        ("3*c*x*(1 - x) <= 1", ["0 <= x <= 1"], 4 / 3, True, True),
        ("x < c", ["0 <= x <= 1"], 1, False, False),
        ("x + y <= c", ["0 < x < y < 1"], 2, False, True),
        ("x^2 >= 4*x", ["x >= c"], 4, False, True),
    ],
)
def test_bracket_and_closed_form(claim, assume, value, largest, attained):
    found = best_of(claim, *assume)
    lower, upper = found.bracket
    assert (found.verdict, found.largest, upper - lower) == ("proved", largest, Fraction(1, 10**6))
    assert float(lower) <= value <= float(upper)
    assert abs(float(estimate(found.closed_form.value)) - value) < 1e-15
    assert found.closed_form.attained == attained


@pytest.mark.parametrize("miss", ["1e-13", "-1e-13"])
def test_a_near_miss_is_not_the_closed_form(miss):
    found = best_of(f"x*(1 - x) + {miss} <= c", "0 <= x <= 1")
    assert estimate(found.closed_form.value) == Fraction(1, 4) + Fraction(miss)


def test_the_witness_refutes_its_end():
    found = best_of("log(1 + x) <= c*sqrt(x)", "x >= 0", digits=12)
    with mpmath.workdps(50):
        x, lower = (
            mpmath.mpf(q.numerator) / q.denominator
            for q in (Fraction(found.witness.values["x"]), found.bracket[0])
        )
        assert mpmath.log(1 + x) > lower * mpmath.sqrt(x)
    assert (found.verdict, found.proved_at - found.refuted_at) == ("proved", Fraction(1, 10**12))


def test_a_small_constant_keeps_its_digits():
    found = best_of("1e9*c*x <= exp(x)", "x >= 0", digits=4)
    assert found.bracket == (Fraction("2.718e-9"), Fraction("2.719e-9"))


def test_the_other_side_is_mentioned():
    found = best_of("x^2 + c*x + 1 >= 0")
    assert (found.proved_at, found.largest) == (2, True)
    assert found.also_fails_at < -2
    assert best_of("x^2 + c*x + 1 >= 0", "c <= 0").proved_at == -2


@pytest.mark.parametrize(("claim", "is_best"), [("c^2 >= 2", False), ("log(c) >= 3/7", True)])
def test_a_constant_is_called_the_smallest_only_if_no_island_lies_below(claim, is_best):
    found = best_of(claim)
    assert (found.verdict, found.is_best) == ("proved", is_best)
    assert ("smallest" in bracket_lines(found)[0]) == is_best


@pytest.mark.parametrize(("claim", "verdict"), [("x^2 + c^2 >= 0", "refuted"), ("x^2 <= c", "refuted")])
def test_there_may_be_no_best_constant(claim, verdict):
    found = best_of(claim)
    assert (found.bracket, found.verdict) == (None, verdict)


@pytest.mark.parametrize(
    ("claim", "assume", "where"),
    [
        ("log(x) <= c", "x > 0", "x = exp(abs(c) + 1)"),
        ("log(x) >= c", "x > 0", "x = 1/exp(abs(c) + 1)"),
        ("log(1/(1 - x)) <= c", "0 < x < 1", "x = 1 - 1/exp(abs(c) + 2)"),
    ],
)
def test_slow_growth_gives_no_constant(claim, assume, where):
    assert bracket_lines(best_of(claim, assume)) == [
        "there is no best c  (refuted)",
        f"  the claim fails for every c, at {where}",
    ]


def test_the_limit_of_the_search_is_no_answer_when_nothing_is_proved():
    found = best(*question("c", "log(x) >= c", ["0 < x < 1"], sort="real"), digits=1, prove=False)
    assert found.verdict == "open" and not any(map(str.isdigit, "".join(bracket_lines(found))))


def test_without_a_proof_only_the_refuted_end_is_given():
    found = best(*question("c", "x*(1 - x) <= c", sort="real"), prove=False)
    assert (found.bracket, found.verdict, found.closed_form) == (None, "open", None)
    assert found.refuted_at == Fraction("0.249999")


@pytest.mark.parametrize(
    ("claim", "assume", "bound"),
    [
        ("H*exp(-m*eps) <= delta", ["H >= 1", *SMALL], "log(H/delta)/eps"),
        ("sqrt(log(2/delta)/(2*m)) <= eps", SMALL, "log(2/delta)/(2*eps^2)"),
        ("m >= 10^5000*x", [], "10^5000*x"),
        ("m*7^2000 >= 1e999*1e999", [], "1e999^2/7^2000"),
        ("m >= a*log(m) + b", ["a > 0"], "max(2*(b + a*log(a)), 1)"),
        ("2*(2*e*m/d)^d*exp(-eps*m/2) <= delta", ["d >= 1", *SMALL], "4*(d*log(4*e/eps) + log(2/delta))/eps"),
        (
            "sqrt(2)/(delta*sqrt(m))*(3 + sqrt(d*log(2*e*m/d))) <= eps",
            ["d >= 1", *SMALL],
            "8*(9 + d*log(8*e/(delta^2*eps^2)))/(delta^2*eps^2)",
        ),
    ],
)
def test_a_derived_bound_is_a_theorem_that_checks(claim, assume, bound):
    asked = question("m", claim, assume)
    found = derive(*asked)
    assert (to_text(found.bound), found.verdict) == (bound, "proved")
    document = parse_document(theorem_text(found, "size"), Path("size.deriv"))
    assert [result.verdict for result in check_documents([document], Settings(jobs=1))] == ["proved"]


def test_a_variable_that_hides_a_constant_or_a_function():
    asked = question("e", "log(e) >= 1")
    assert to_text(derive(*asked).bound) == "exp(1)"
    with pytest.raises(InputError, match="needs log"):
        derive(*question("m", "2^m >= log", ["log > 1"]))


def test_missing_assumptions_are_named_and_not_taken_for_granted():
    found = derive(*question("m", "H*exp(-m*eps) <= delta"))
    assert (to_text(found.bound), found.verdict) == ("log(H/delta)/eps", "open")
    assert set(map(to_text, found.suggestion)) == {"H > 0", "eps > 0", "delta > 0"}


@pytest.mark.parametrize(
    ("claim", "assume", "verdict"),
    [("m <= 5", [], "open"), ("m*a >= 1", ["a < 0"], "open"), ("m >= a", ["1 < a < 0"], "vacuous")],
)
def test_no_bound_is_made_up(claim, assume, verdict):
    found = derive(*question("m", claim, assume))
    assert (found.bound, found.verdict) == (None, verdict)


def test_a_closed_form_is_written_with_a_complement_where_that_is_shorter():
    assert to_text(best_of("erfc(x) <= c", "x >= 1", digits=2).closed_form.value) == "erfc(1)"


@pytest.mark.parametrize(
    ("claim", "assume", "words"),
    [
        ("x/1000 <= c", ["x > 0"], "fails for every c"),
        ("log(x)/100 <= c", ["x >= 1"], "fails for every c"),
        ("log(x) <= c*x", [], "log(x) has no value at x = "),
    ],
)
def test_no_constant_serves_whatever_the_scale(claim, assume, words):
    found = best(*question("c", claim, assume, sort="real"))
    assert (found.verdict, words in found.reason) == ("refuted", True)
