"""Shared structure is peeled off, and sums and means of families need no hint."""

import json
from pathlib import Path

import pytest

from pacsym.checker.proving import Context, try_to_prove
from pacsym.errors import InputError
from pacsym.language.document import as_lemma
from pacsym.language.formulas import parse_claim
from pacsym.language.reader import library_lemmas, parse_document
from pacsym.prover.state.registry import WRITTEN
from pacsym.prover.tactics.gcongr import by_gcongr
from pacsym.terms.claim import LIBRARY_PREFIX, Claim

DATA = Path(__file__).parent.parent / "data"
TEXT = (DATA / "families.jsonl").read_text() + (DATA / "family_steps.jsonl").read_text()
ROWS = {row["id"]: row for row in map(json.loads, TEXT.splitlines())}
TYPES = {"n": "int", "f": "int -> real", "g": "int -> real", "X": "int -> random", "Y": "random"}


def verdict(claim, effort=0.1, lemmas=None):
    outcome = try_to_prove(claim, Context(lemmas or library_lemmas(), effort=effort))
    assert not outcome.reason  # The search neither failed nor offered the kernel a wrong proof.
    return outcome.verdict


def claim_of(row):
    return parse_claim(row["claim"], row["assume"], row["let"])


def lemma(lines):
    (block,) = parse_document(f"theorem mine\n{lines}", Path("t.deriv")).blocks
    return as_lemma(block)


@pytest.mark.parametrize(
    "name",
    [
        *("gibbs", "change-of-measure", "amgm-n", "emax", "mixture-above-best-expert"),  # tangents
        *("l1-below-chi-square", "mean-of-inverse"),  # Cauchy-Schwarz
        *("lse2", "tail-of-maximum", "popoviciu", "hoeffding-lemma", "law-of-min"),  # bounds from inside
        *("smallest-mass", "regret-by-gaps", "pac-bayes-weak-posterior"),  # what a constraint says
        *("hoeffding-both-tails", "chernoff-product"),
    ],
)
def test_a_step_is_proved_with_little_work(name):
    assert verdict(claim_of(ROWS[name])) == "proved"


@pytest.mark.parametrize(
    ("name", "needed"),
    [("gibbs", "sum(q(i),i,1,n)=1"), ("hoeffding-average", "independent(X(i),i,1,n)"), ("lse", "l>0")],
)
def test_a_step_without_an_assumption_that_it_needs_stays_open(name, needed):
    assumed = ROWS[name]["assume"].copy()
    assumed.remove(needed)
    assert verdict(claim_of(ROWS[name] | {"assume": assumed}), effort=0.04) == "open"


@pytest.fixture
def only_gcongr(monkeypatch):
    monkeypatch.setattr(WRITTEN, "tactics", [t for t in WRITTEN.tactics if t.run is by_gcongr])


@pytest.mark.parametrize(
    ("goal", "rule"),
    [
        ("log(sum(exp(f(i)), i, 1, n))/t < log(sum(exp(g(i)), i, 1, n))/t", "sum_lt"),
        ("t - erf(sum(g(i), i, 1, n)) <= t - erf(sum(f(i), i, 1, n))", "sub_le_sub"),
        ("Pr(Y > sum(g(i), i, 1, n))*t <= t*Pr(Y > sum(f(i), i, 1, n))", "pr_lt_of_sides"),
        ("E(max(Y, sum(abs(g(i) - f(i)), i, 1, n))) = E(max(Y, sum(g(i) - f(i), i, 1, n)))", "sum_congr"),
    ],
)
def test_gcongr_peels_by_tagged_lemmas(only_gcongr, goal, rule):
    claim = parse_claim(goal, ["n >= 1", "t > 0", "forall i in 1..n: f(i) < g(i)"], TYPES)
    outcome = try_to_prove(claim, Context(library_lemmas(), effort=0.1))
    assert LIBRARY_PREFIX + rule in {step.name for step in outcome.proof.inferences()}


def test_a_new_gcongr_lemma_teaches_the_tactic():
    tagged = lemma(" tag gcongr\n let x, y : real\n assume y <= x\n show erf(1 - x) <= erf(1 - y)")
    others = {key: known for key, known in library_lemmas().items() if "erf" not in key}
    claim = parse_claim("erf(1 - sum(g(i), i, 1, n)) <= erf(1 - sum(min(f(i), g(i)), i, 1, n))", [], TYPES)
    for stated, expected in ((tagged, "proved"), (Claim(tagged.assumptions, tagged.goal), "open")):
        assert verdict(claim, 0.02, others | {LIBRARY_PREFIX + "mine": stated}) == expected


@pytest.mark.parametrize(
    "lines",
    [
        "show erf(x) <= erf(y)",
        "assume x <= y\n show erf(x) <= exp(y)",
        "assume x <= y\n show erf(x) <= erf(y + 1)",
        "assume x <= y\n show min(x, y) <= min(y, y)",
        "assume x <= c <= y, x <= y\n show erf(x) <= erf(y)",
        "assume x < y\n show erf(x) != erf(y)",
    ],
)
def test_a_gcongr_lemma_of_another_shape_is_refused(lines):
    with pytest.raises(InputError, match="cannot be tagged 'gcongr'") as caught:
        lemma(f" tag gcongr\n let x, y, c : real\n {lines}\n")
    assert caught.value.place.line == 2


def test_a_claim_with_no_mean_takes_none_of_its_assumptions():
    types = {"n": "int", "Y": "int -> random"}
    claim = parse_claim("r = sum(Y(i), i, 1, n)/n", ["n >= 1", "0 = sum(Y(i), i, 1, n)/r - n"], types)
    assert try_to_prove(claim, Context(effort=0.01)).proof
