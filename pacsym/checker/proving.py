"""Search proposes a certificate, and the kernel decides."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from pacsym.checker.verdicts import Outcome
from pacsym.errors import InternalError
from pacsym.kernel import Proof, Rejected, verify
from pacsym.kernel.statements import hypotheses
from pacsym.language.reader import library_lemmas
from pacsym.terms.claim import Claim, Hint
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import TRUE, Term

if TYPE_CHECKING:
    from pacsym.prover.state.search_state import Pause

_BRIEF_EFFORT = 0.3


@dataclass(frozen=True)
class Context:
    """What a proof may use, and how hard to look for one."""

    lemmas: Mapping[str, Claim] = field(default_factory=library_lemmas)
    known: tuple[Term, ...] = ()  # steps already proved under the same assumptions
    hints: tuple[Hint, ...] = ()
    effort: float = 1.0
    trace: bool = False
    cache: bool = False
    shipped: bool = False  # also look among the certificates that come with pacsym

    @property
    def brief(self) -> Context:
        """For the short search, which finds most proofs."""
        return replace(self, effort=min(self.effort, _BRIEF_EFFORT))


def try_to_prove(claim: Claim, context: Context, pauses: Sequence[Pause] = ()) -> Outcome:
    """`proved` or `open`."""
    from pacsym.prover.search import find_proof  # A proof that is recalled needs neither it nor NumPy.

    try:
        attempt = find_proof(
            claim, context.lemmas, context.known, context.hints, context.effort, context.trace, pauses
        )
    except (MemoryError, InternalError):
        raise
    except Exception as error:  # the search is not trusted, and the refuter may still settle the claim
        return Outcome("open", reason=f"the search for a proof failed ({type(error).__name__}: {error})")
    if unknown := sorted(key for key in attempt.missing if key not in library_lemmas()):
        raise InternalError(f"a tactic is built on {', '.join(unknown)}, which the library lacks")
    if attempt.proof is None:
        return Outcome("open", stuck_on=attempt.stuck_on, trace=attempt.trace)
    return replace(submit(claim, attempt.proof, context), trace=attempt.trace)


def submit(claim: Claim, proof: Proof, context: Context) -> Outcome:
    """`proved`, with the theorem, if the kernel accepts the certificate."""
    try:
        theorem = verify(claim, proof, context.lemmas, context.known)
    except Rejected as error:
        return Outcome("open", reason=f"the kernel rejected the proof that was found: {error}")
    return Outcome("proved", theorem, proof)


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
