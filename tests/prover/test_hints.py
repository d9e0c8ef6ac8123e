"""A hint names a lemma, and matching finds the instance."""

from pathlib import Path

import pytest

from pacsym.checker.proving import Context, try_to_prove
from pacsym.language.document import as_lemma
from pacsym.language.formulas import parse_claim
from pacsym.language.reader import library_lemmas, read_document
from pacsym.prover.hints import LemmaHints
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import SearchState
from pacsym.prover.symbolic.inferences import assume
from pacsym.prover.symbolic.matching import fingerprint
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, Induction, UseLemma
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import var
from pacsym.terms.types import INT

BLOCKS = read_document(Path(__file__).with_name("hints.deriv")).blocks
LEMMAS = {block.name: as_lemma(block) for block in BLOCKS}


@pytest.mark.parametrize("block", [b for b in BLOCKS if b.steps[-1].hints], ids=lambda block: block.name)
def test_the_instances_that_are_meant_are_taken_first(block):
    *meant, step = block.steps
    claim = Claim(tuple(assumption.formula for assumption in block.assumptions), step.formula)
    search = SearchState(LEMMAS, 1000, ())
    hints, scope = LemmaHints(search, step.hints, claim, ()), Scope(search, claim.variables)
    scope.is_blind = True
    taken = [
        fingerprint(conjuncts(fact.conclusion)[-1])
        for hint in step.hints
        for fact in hints.conclusions(hint, scope, core(claim.goal), assume, whole=False, depth=0)
    ]
    assert set(taken[: len(meant)]) == {fingerprint(core(instance.formula)) for instance in meant}


def test_an_instance_is_found_in_the_step_of_an_induction():
    hints = (Induction(var("n", INT)), UseLemma("stays"))
    outcome = try_to_prove(
        LEMMAS["orbit"], Context({**library_lemmas(), "stays": LEMMAS["stays"]}, hints=hints, effort=0.1)
    )
    assert outcome.verdict == "proved" and "stays" in outcome.lemmas


@pytest.mark.parametrize("values", [(), (("n", var("x")),)], ids=["nothing matches", "a real for an integer"])
def test_a_hint_with_no_instance_does_no_harm(values):
    claim = parse_claim("x <= x^2 + 1", (), {})
    hints = (UseLemma(LIBRARY_PREFIX + "pr_certain"), UseLemma(LIBRARY_PREFIX + "sum_split", values))
    assert try_to_prove(claim, Context(library_lemmas(), hints=hints)).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "same"),
    [
        ("exp((x + 1)^2/2) = exp(x^2/2 + x + 1/2)", True),
        ("sum(i*(x + i), i, 1, n) = sum(j^2 + j*x, j, 1, n)", True),
        ("max(x, 2*y) = max(y + y, x)", True),
        ("sum(sum(i - j, j, 1, n), i, 1, n) = sum(sum(j - i, j, 1, n), i, 1, n)", False),
        ("log(x + 1) - log(x) = log(x + 2) - log(x + 1)", False),
        ("exp(x) - log(x) = exp(y) - log(y)", False),
    ],
)
def test_fingerprints_ignore_algebra_and_bound_names_and_nothing_else(claim, same):
    left, right = core(parse_claim(claim, (), {"n": "int"}).goal).args
    assert (fingerprint(left) == fingerprint(right)) is same
