"""faults.jsonl holds model-labelled claims, most of them barely false."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacsym.language.formulas import parse_claim
from pacsym.language.reader import library_lemmas
from pacsym.notation.text import to_text
from pacsym.numeric.crosscheck import Evaluator, disagreement
from pacsym.numeric.mpmath_arithmetic import Meaningless, Unsure
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim
from tests.numeric.strategies import relations, seeded

HERE = Path(__file__).parent
FILES = [HERE.parent / "data" / "practice.jsonl", HERE.parent / "data" / "traps.jsonl", HERE / "faults.jsonl"]
ROWS = [json.loads(line) for path in FILES for line in path.read_text(encoding="utf-8").splitlines()]


def claims(*truths):
    rows = [row for row in ROWS if row["truth"] in truths]
    return pytest.mark.parametrize("row", rows, ids=[row["id"] for row in rows])


def claim_of(row):
    return parse_claim(row["claim"], row["assume"], row["let"])


def second_opinion(formula, witness):
    try:
        return Evaluator(witness.world, work=2_000).holds(formula)
    except Meaningless:
        return "undefined"
    except Unsure:
        return None


def assert_genuine(claim, findings):
    for witness, expected in ((findings.refutation, False), (findings.undefined, "undefined")):
        if witness:
            assert all(second_opinion(fact, witness) in (True, None) for fact in claim.assumptions)
            assert second_opinion(claim.goal, witness) in (expected, None)


@claims("false", "undefined")
def test_faults_are_caught(row):
    claim = claim_of(row)
    findings = refute(claim, thorough=True)
    assert findings.refutation if row["truth"] == "false" else findings.undefined
    assert_genuine(claim, findings)


@claims("true", "vacuous")
def test_sound_claims_pass_the_refuter_and_the_cross_check(row):
    claim = claim_of(row)
    findings = refute(claim, thorough=False)
    assert (findings.refutation, findings.undefined) == (None, None)
    assert findings.satisfiable == bool(findings.points) == (row["truth"] == "true")
    assert disagreement(claim, findings.points) is None


@seeded(60)
@given(st.lists(relations, max_size=2), relations)
def test_witnesses_of_random_claims_are_genuine(assumptions, goal):
    claim = Claim(tuple(assumptions), goal)
    assert_genuine(claim, refute(claim, thorough=False))


def witness_of(goal, *assumptions, **sorts):
    findings = refute(parse_claim(goal, assumptions, sorts), thorough=True)
    return findings.refutation or findings.undefined


def test_a_witness_is_simple_and_shows_the_link_that_fails():
    witness = witness_of("0 <= k^2 <= 2^k", "k >= 0", k="int")
    assert (witness.values, to_text(witness.relation)) == ({"k": "3"}, "k^2 <= 2^k")
    assert (witness.left, witness.right) == ("9", "8")


def test_the_sides_have_enough_digits_to_differ():
    witness = witness_of("exp(2^-40) <= 1 + 2^-40")
    assert witness.left.startswith("1.000000000000909494701773")
    assert witness.right.startswith("1.000000000000909494701772")


def test_huge_sides_are_shown():
    assert witness_of("10^10^6 <= 2").left == "1.00000...e1000000"


def test_a_variable_fixed_to_an_irrational_value_is_a_closed_expression():
    assert witness_of("a <= 1/2", "a = log(3)/2").values == {"a": "log(3)/2"}


def test_a_refutation_is_preferred_to_an_undefined_point():
    findings = refute(parse_claim("log(x) <= 30"), thorough=True)
    assert findings.refutation and not findings.undefined


def test_the_undefined_part_is_named():
    witness = witness_of("1 + log2(x) <= x + 1", "x >= 0")
    assert (witness.values, to_text(witness.undefined_part)) == ({"x": "0"}, "log2(x)")


def test_the_index_of_a_failing_forall_is_given():
    assert witness_of("forall i in 1..n: i^2 <= 2^i", n="int").values["i"] == "3"


def test_events_get_a_probability_table():
    witness = witness_of("Pr(A and B) = Pr(A)*Pr(B)", A="event", B="event")

    def chance(*names):
        return sum(Fraction(row["Pr"]) for row in witness.table if all(row[name] == "true" for name in names))

    assert chance() == 1
    assert (witness.left, witness.right) == (str(chance("A", "B")), str(chance("A") * chance("B")))


def test_an_endless_assumption_gives_no_witness():
    claim = parse_claim("f(0) > 1", ["forall x : real, f(x) > 0"], {"f": "real -> real"})
    findings = refute(claim, thorough=True)
    assert not (findings.refutation or findings.satisfiable)


def test_a_true_claim_reports_its_tightest_point_repeatably():
    claim = parse_claim("x*log(1/x) <= 0.37", ["0 < x < 1"])
    findings = refute(claim, thorough=True)
    assert findings.points_tried > 1_000
    assert abs(Fraction(findings.tightest.values["x"]) - Fraction("0.368")) < Fraction(1, 100)
    assert refute(claim, thorough=True) == findings


def test_a_goal_that_grounds_to_nothing_is_searched_like_any_other():
    findings = refute(library_lemmas()["library.indicator_forall"], thorough=True)
    assert findings.refutation is None and findings.satisfiable
