"""Which of a claim's assumptions a proof took."""

from __future__ import annotations

from pacsym.checker.proving import Context, submit
from pacsym.kernel import Proof
from pacsym.kernel.statements import hypotheses
from pacsym.terms.claim import Claim
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import TRUE, Term


def narrowed(claim: Claim, proof: Proof, context: Context) -> Claim:
    """The claim without the assumptions that the proof leaves alone. The kernel accepts that too."""
    needed = {alpha_normal(step.conclusion) for step in proof.inferences() if step.rule == "assume"}
    needed -= _given(Claim((), claim.goal))
    kept = []
    for assumption in claim.assumptions:
        if taken := needed & _given(Claim((assumption,), TRUE)):
            kept.append(assumption)
            needed -= taken
    narrow = Claim(tuple(kept), claim.goal)
    return narrow if narrow == claim or submit(narrow, proof, context).proof else claim


def _given(claim: Claim) -> set[Term]:
    return set(map(alpha_normal, hypotheses(claim)))
