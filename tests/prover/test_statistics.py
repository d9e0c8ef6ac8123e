from fractions import Fraction
from pathlib import Path

import pytest

from pacsym.checker import cache, store
from pacsym.checker.decide import decide
from pacsym.checker.proving import Context, try_to_prove
from pacsym.language.document import as_lemma
from pacsym.language.reader import library_lemmas, parse_document, read_document
from pacsym.numeric.exact import truth
from pacsym.numeric.points import Table
from pacsym.terms.claim import Claim
from pacsym.terms.core import core

BLOCKS = read_document(Path(__file__).with_name("statistics.deriv")).blocks
CITED = {block.name: as_lemma(block) for block in BLOCKS if block.kind == "cited"}


def claims(kind):
    return [
        pytest.param(Claim(tuple(a.formula for a in block.assumptions), step.formula), id=f"{block.name}-{n}")
        for block in BLOCKS
        if block.kind == kind
        for n, step in enumerate(block.steps)
    ]


@pytest.mark.parametrize("claim", claims("theorem"))
def test_the_step_is_proved_with_little_work(claim):
    outcome = try_to_prove(claim, Context(library_lemmas() | CITED, effort=0.15))
    assert outcome.verdict == "proved", outcome.reason


@pytest.mark.parametrize("claim", claims("erratum"))
def test_the_slip_is_refuted_and_its_witness_is_kept(claim, tmp_path, monkeypatch):
    outcome = decide(claim, Context(effort=0.01))
    assert outcome.verdict == "refuted"
    monkeypatch.setenv(store.VARIABLE, str(tmp_path))
    cache.cached("step", claim, Context({}, cache=True), lambda: outcome)
    assert cache.cached("step", claim, Context({}, cache=True), pytest.fail).witness == outcome.witness


@pytest.mark.parametrize(
    ("rule", "confirmed"),
    [
        ("f(k + 1) = 2*f(k) + 2^k", True),
        ("f(k + 1) = f(k)/(k - 50)", None),
        ("f(k + 1) = sqrt(f(k)) - 1", None),
        ("f(k + 1) = f(k + 1) + 1", None),
        ("f(k + 1) = f(2*k) + 1", None),
    ],
)
def test_a_recurrence_is_confirmed_only_if_it_can_go_on_for_ever(rule, confirmed):
    text = f"theorem t\n  let f : int -> real\n  show forall k in 1..oo: {rule}\n"
    (block,) = parse_document(text, Path("notes.deriv")).blocks
    formula = block.steps[0].formula
    assert truth(formula, {block.variables[0]: Table(default=Fraction(9), rule=core(formula))}) is confirmed
