from dataclasses import replace
from fractions import Fraction

import pytest

from pacsym.checker import proving, tasks
from pacsym.checker.decide import decide
from pacsym.checker.proving import Context
from pacsym.checker.settings import Settings
from pacsym.checker.suggestions import missing_hypotheses
from pacsym.checker.verdicts import Outcome
from pacsym.errors import InternalError
from pacsym.language.formulas import parse_claim
from pacsym.numeric.points import World
from pacsym.prover.search import find_proof
from pacsym.refuter.refute import Findings
from pacsym.report.wording import hypotheses_text
from pacsym.terms.term import var


@pytest.mark.parametrize(
    ("claim", "assume", "verdict"),
    [
        ("1 + x <= exp(x)", [], "proved"),
        ("1 + x < exp(x)", [], "refuted"),
        ("x/x = 1", [], "undefined"),
        ("x/x = 1", ["x > 0"], "proved"),
        ("log(x) < 0", [], "refuted"),  # undefined too, but a refutation comes first
        ("x = 5", ["x > 1", "x < 0"], "vacuous"),
        ("x = x", ["exp(x) < 0"], "vacuous"),
        ("x > 0", ["log(x) < 3"], "proved"),  # an assumption has a value wherever it counts
    ],
)
def test_verdicts(claim, assume, verdict):
    outcome = decide(parse_claim(claim, assume))
    assert outcome.verdict == verdict
    assert (outcome.proof is not None) == (verdict in ("proved", "vacuous"))
    assert (outcome.witness is not None) == (verdict in ("refuted", "undefined"))


def test_a_true_claim_without_a_proof_is_open_and_says_what_was_tried():
    outcome = decide(parse_claim("1 + x <= exp(x)"), Context({}, effort=0.1))
    assert outcome.verdict == "open"
    assert outcome.points_tried > 0
    assert abs(Fraction(outcome.tightest.values["x"])) < Fraction(1, 10)


def test_a_certificate_for_another_claim_proves_nothing(monkeypatch):
    other = find_proof(parse_claim("x^2 >= 0"), {})
    monkeypatch.setattr("pacsym.prover.search.find_proof", lambda *_: other)
    outcome = decide(parse_claim("x^4 >= 0"))
    assert outcome.verdict == "open" and "rejected" in outcome.reason


def test_a_search_that_breaks_leaves_the_claim_open(monkeypatch):
    monkeypatch.setattr("pacsym.prover.search.find_proof", lambda *_: 1 / 0)
    outcome = decide(parse_claim("x^4 >= 0"))
    assert outcome.verdict == "open" and "ZeroDivisionError" in outcome.reason


def test_the_cross_check_catches_a_broken_kernel(monkeypatch):
    other = find_proof(parse_claim("x^2 >= 0"), {})
    theorem = decide(parse_claim("x^2 >= 0")).theorem
    blind = Findings(satisfiable=True, points=(World({var("x"): Fraction(1, 2)}),))
    monkeypatch.setattr("pacsym.prover.search.find_proof", lambda *_: other)
    monkeypatch.setattr(proving, "verify", lambda *_: theorem)
    monkeypatch.setattr("pacsym.checker.decide.refute", lambda *_, **__: blind)
    with pytest.raises(InternalError, match="x\\^2 >= x"):
        decide(parse_claim("x^2 >= x"))


@pytest.mark.parametrize(
    ("claim", "assume", "integers", "expected"),
    [
        ("s + 2 <= s^2", ["s >= 1"], "s", "s >= 2"),
        ("log(x) <= x - 1", [], "", "x > 0"),
        ("x/x = 1", [], "", "x != 0"),
        ("x^2 <= x", ["x >= 0"], "", "x <= 1"),
        ("exp(a) <= exp(b)", [], "", "a <= b"),
        ("log(1 + x) <= x", [], "", "x > -1"),
        ("log(a*b) = log(a) + log(b)", [], "", "a > 0 and b > 0"),
        ("m*log(1 - eps) < m*eps*(1 - eps)", [], "", "0 < eps < 1 and m > 0"),
        ("sum(i^2, i, 1, n) >= 0", [], "", "n is an integer"),
        ("x > 0", [], "", ""),  # the goal is no advice
        ("x^2 >= x", ["0 < x <= 1"], "", ""),  # nor is x >= 1, which leaves one point
        ("x + 1 <= x", [], "", ""),
    ],
)
def test_suggestions(claim, assume, integers, expected):
    parsed = parse_claim(claim, assume, dict.fromkeys(integers, "int"))
    outcome = tasks.answer((), Settings(cache=False), tasks.StepTask(parsed, suggest=True))
    assert outcome.verdict in ("refuted", "undefined")
    assert hypotheses_text(outcome.suggestion) == expected
    if expected and "integer" not in expected:
        assert (
            decide(replace(parsed, assumptions=parsed.assumptions + outcome.suggestion)).verdict == "proved"
        )


def test_a_hypothesis_that_only_survives_testing_is_not_offered():
    claim = parse_claim("log(x) <= x - 1")
    assert missing_hypotheses(claim, decide(claim).witness, Context({}, effort=0.1)) == ()


def test_proved_and_vacuous_need_their_theorem():
    proved = decide(parse_claim("x^2 >= 0"))
    for verdict, theorem in [("proved", None), ("vacuous", None), ("vacuous", proved.theorem)]:
        with pytest.raises(InternalError):
            Outcome(verdict, theorem)


def test_a_theorem_of_another_claim_is_not_taken_for_the_answer(monkeypatch):
    other = decide(parse_claim("x >= 0", ["x >= 1"]))
    monkeypatch.setattr("pacsym.checker.decide.decide", lambda *_, **__: other)
    with pytest.raises(InternalError, match="not of the claim"):
        tasks.answer((), Settings(cache=False), tasks.StepTask(parse_claim("x >= 0")))
