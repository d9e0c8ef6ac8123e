"""Which of a claim's assumptions a proof took."""

from __future__ import annotations

from dataclasses import replace

from pacsym.checker.proving import Context, submit
from pacsym.checker.verdicts import Outcome
from pacsym.kernel.statements import hypotheses
from pacsym.terms.claim import Claim
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import TRUE, Term


def narrowed(outcome: Outcome, context: Context) -> tuple[Outcome, tuple[Term, ...]]:
    """The outcome with a theorem that lacks the assumptions that its proof leaves alone; and those kept."""
    assert outcome.theorem and outcome.proof
    claim, proof = outcome.theorem.claim, outcome.proof
    needed = {alpha_normal(step.conclusion) for step in proof.inferences() if step.rule == "assume"}
    needed -= _given(Claim((), claim.goal))
    kept = []
    for assumption in claim.assumptions:
        if taken := needed & _given(Claim((assumption,), TRUE)):
            kept.append(assumption)
            needed -= taken
    narrow = Claim(tuple(kept), claim.goal)
    theorem = (narrow != claim and submit(narrow, proof, context).theorem) or outcome.theorem
    return replace(outcome, theorem=theorem), theorem.claim.assumptions


def _given(claim: Claim) -> set[Term]:
    return set(map(alpha_normal, hypotheses(claim)))
