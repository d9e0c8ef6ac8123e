"""What a statement grants, and what it does not."""

import json
from pathlib import Path

import pytest

from pacsym.checker.certificates import dump_certificates
from pacsym.checker.decide import decide, look_for_fault
from pacsym.checker.documents import check_documents
from pacsym.checker.facts import Facts
from pacsym.checker.replay import replay_content
from pacsym.checker.settings import Settings
from pacsym.kernel import Proof, Rejected, verify
from pacsym.kernel.storage import dump_proof, dump_terms
from pacsym.language.reader import parse_document
from pacsym.terms.claim import Claim

HEADER = """
define Var(X : random) = E((X - E(X))^2)
define first(x, y) = x
define through(z) = first(1, 1/z)
define none(x) = sum(x, i, 1, 0)
theorem t
  let X, Y : random
  let Z : int -> random
  let A, B : event
  let a, b : real
  let n : int
"""


def document(*lines):
    return parse_document(HEADER + "".join(f"  {line}\n" for line in lines), Path("notes.deriv"))


def claims(*lines):
    (block,) = document(*lines).blocks
    return [Claim(tuple(a.formula for a in block.assumptions), step.formula) for step in block.steps]


def saved(tmp_path, *lines):
    (tmp_path / "proofs.json").write_bytes(
        dump_certificates(check_documents([document(*lines)], Settings(jobs=1)))
    )
    return json.loads((tmp_path / "proofs.json").read_text())


def findings(content):
    return [step.finding for step in replay_content(content)[0].steps]


@pytest.mark.parametrize("earlier", ["E(X^2) >= 0", "a <= b and E(X^2) = E(X^2)"])
@pytest.mark.parametrize("later", ["has_mean(X^2)", "a <= b"])
def test_an_earlier_step_gives_nothing_without_its_means(earlier, later):
    known, claim = claims(f"have h: {earlier}", f"show {later}")
    with pytest.raises(Rejected, match="does not make"):
        verify(claim, Proof("assume", claim.goal), {}, [known.goal])


def test_the_summary_of_a_chain_needs_the_means_inside_it():
    first, second, claim = claims("calc a <= E(X) <= b", "show a <= b")
    known = Facts().after(first.goal, 1).after(second.goal, 1).offered
    with pytest.raises(Rejected, match="does not make"):
        verify(claim, Proof("assume", claim.goal), {}, known)
    granted = Claim(claims("assume has_mean(X)", "show a <= b")[0].assumptions, claim.goal)
    assert verify(granted, Proof("assume", claim.goal), {}, known).known == (2,)


@pytest.mark.parametrize(("bound", "finding"), [("0 <= X <= 1", "proved"), ("0 <= X", "rejected")])
def test_a_saved_proof_that_takes_a_mean_for_granted_stands_only_if_it_exists(tmp_path, bound, finding):
    content = saved(tmp_path, f"assume {bound}", "have h: E(X^2) >= 0", "show 0 < 1")
    earlier, claim = claims(f"assume {bound}", "have h: E(X^2) >= 0", "show has_mean(X^2)")
    (result,) = content["results"]
    result["formulas"] = dump_terms([*claim.assumptions, earlier.goal, claim.goal])
    result["steps"][1] |= {"known": [1], "proof": dump_proof(Proof("assume", claim.goal))}
    assert findings(content) == ["proved", "rejected"]
    assert findings(content | {"version": 1}) == ["proved", finding]


def test_a_fact_that_waits_for_a_mean_is_used_once_that_is_proved():
    (claim,) = claims("assume 0 <= X <= 1, has_mean(exp(X)) implies a <= E(exp(X)) <= b", "show a <= b")
    assert decide(claim).verdict == "proved"


@pytest.mark.parametrize(
    "assumptions",
    [
        "E(X) = 2, E(X^2) = 1",
        "X >= 0, E(X) = 1, Pr(X >= 4) = 1/2",
        "Pr(A) = 0.7, Pr(B) = 0.7, Pr(A and B) = 0.1",
        "0 <= X <= 1, E(X) = 1/2, Var(X) = 1/3",
        "n >= 1, forall i in 1..n: E(Z(i)) = 2 and 0 <= Z(i) <= 1",
    ],
)
def test_impossible_moments_are_vacuous(assumptions):
    assert decide(*claims(f"assume {assumptions}", "show 1 < 2")).verdict == "vacuous"


@pytest.mark.parametrize("use", ["first(1, 1/0)", "through(a)", "1 + none(log(a))", "first(1, 1/X)"])
def test_an_unused_argument_needs_a_value(use):
    assert decide(*claims(f"show {use} = 1")).verdict == "undefined"


def test_a_proof_about_an_unused_argument_replays(tmp_path):
    assert findings(saved(tmp_path, "assume a > 0", "show through(a) = 1")) == ["proved"]


def test_a_slowly_diverging_sum_cannot_be_cited():
    outcome = look_for_fault(*claims("assume n >= 1", "show sum(1/i, i, 1, n) <= 100"))
    assert outcome.verdict == "refuted"
    assert outcome.witness.left.startswith("between")


@pytest.mark.parametrize(
    ("assumption", "goal", "reason"),
    [
        ("forall y : real, 1/y != 0", "a/a = 1", "has no value"),
        ("a = integral(1/x^2, x, -1, 1)", "a = -2", "has no value"),
        ("not has_mean(X^2)", "E(X^2) < 0", "cannot exist"),
    ],
)
def test_nothing_is_proved_from_what_can_never_hold(assumption, goal, reason):
    outcome = decide(*claims(f"assume {assumption}", f"show {goal}"))
    assert outcome.verdict == "vacuous" or (outcome.verdict == "open" and reason in outcome.reason)
