import json
from pathlib import Path

import pytest

import pacsym as api
from pacsym.constants.derive import derive
from pacsym.notation.text import to_text
from tests.constants.reference import question
from tests.constants.textbook import rows_of, size_faults

ROWS = {row["id"]: row for row in rows_of("sample_sizes")}
SMALL = ["0 < eps < 1"]
VC = "sqrt(8/m*log(4*(2*m)^d/delta)) <= eps"


@pytest.mark.parametrize("name", ["vc-polynomial-plus-one", "bernstein-deviation", "pac-bayes-kl"])
def test_a_printed_bound_is_solved_and_mpmath_agrees(name):
    row = ROWS[name]
    found = derive(*question(row["variable"], row["claim"], row["assume"], integers=" ".join(row["int"])))
    assert found.verdict == "proved" and not size_faults(row, to_text(found.bound))


def test_the_judge_catches_a_bound_that_is_too_small():
    assert size_faults(ROWS["finite-agnostic"], "log(H/delta)/(2*eps^2)")


@pytest.mark.parametrize(
    ("claim", "sort", "bound"),
    [
        ("ceil((m + 1)*(1 - eps)) <= m", "int", "1/eps - 1"),
        ("ceil((m + 1)*(1 - eps)) < m", "int", "2/eps - 1"),
        ("ceil((m + 1)*(1 - eps)) <= m", "real", "2/eps - 1"),
        ("log(m)/sqrt(m) <= eps", "int", "(4*log(2/eps)/eps)^2"),
        ("log(m*(m + 1))/m <= eps", "int", "max(2*(2*log(2/eps) + log(2))/eps, 1)"),
    ],
)
def test_roundings_powers_and_products(claim, sort, bound):
    found = derive(*question("m", claim, SMALL, sort=sort))
    assert (found.verdict, to_text(found.bound)) == ("proved", bound)


def test_the_formula_is_compared_with_the_threshold_and_its_theorem_checks(pacsym):
    assume = ["--assume", "d >= 1", "--assume", "eps > 0", "--assume", "0 < delta < 1", "--int", "m,d"]
    at = ["--at", "d=3", "--at", "eps=0.1", "--at", "delta=0.05"]
    (compared,) = json.loads(pacsym("derive", "m", VC, *assume, *at, "-o", "vc.deriv", "--json").out)[
        "comparisons"
    ]
    assert (compared["threshold"], compared["verdict"]) == ("29903", "proved")
    assert float(compared["ratio"]) == pytest.approx(int(compared["formula"]) / 29903, rel=0.01)
    assert api.check(Path("vc.deriv")).result("derived_bound").verdict == "proved"


def test_the_threshold_of_a_real_variable_is_only_estimated():
    (compared,) = api.derive("m", "3/m <= eps", "eps > 0", at={"eps": 0.7}).comparisons
    assert (compared["threshold"], compared["verdict"]) == ("4.2857", "open")


@pytest.mark.parametrize(
    ("at", "words"), [("eps=-1", "does not hold"), ("m=3", "no sample"), ("z=1", "z is not")]
)
def test_a_bad_sample_is_refused(pacsym, at, words):
    ran = pacsym("derive", "m", "1/m <= eps", "--assume", "eps > 0", "--at", at)
    assert (ran.code, words in ran.err) == (2, True)
