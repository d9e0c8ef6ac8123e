"""Short proofs whose steps are planned here, found by the search and accepted by the kernel."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from pacsym.checker.proving import Context, submit, try_to_prove
from pacsym.checker.verdicts import Outcome
from pacsym.kernel import Proof
from pacsym.kernel.statements import obligation
from pacsym.language.lemmas import library_lemmas
from pacsym.search import inferences
from pacsym.terms.claim import Claim, Hint
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import RELATIONS, Term

_NO_LEMMAS: Mapping[str, Claim] = MappingProxyType({})


def attempt(
    claim: Claim,
    known: Sequence[Term] = (),
    hints: Sequence[Hint] = (),
    lemmas: Mapping[str, Claim] = _NO_LEMMAS,
    effort: float = 1.0,
) -> Outcome:
    """`proved` or `open`, with no search for a counterexample. `lemmas` are added to the library's."""
    context = Context({**library_lemmas(), **lemmas}, tuple(known), tuple(hints), effort)
    if not claim.goal.free and (outcome := _by_evaluation(claim, context)).proof:
        return outcome
    return try_to_prove(claim, context)


def _by_evaluation(claim: Claim, context: Context) -> Outcome:
    """The search would first expand a long sum or power that only needs to be worked out."""
    proofs: list[Proof] = []
    for part in conjuncts(obligation(claim)):
        if part.op in RELATIONS:
            proofs.append(inferences.evaluate(part))
        elif found := try_to_prove(Claim((), part), Context(context.lemmas, effort=0.2)).proof:
            proofs.append(found)
        else:
            return Outcome("open")
    return submit(claim, inferences.linear(obligation(claim), *proofs), context)


def proves_in_turn(assumptions: Sequence[Term], steps: Sequence[tuple[Term, Sequence[Hint]]]) -> bool:
    """Whether each step follows, with its hints, from the assumptions and the steps before it."""
    known: list[Term] = []
    for formula, hints in steps:
        if not attempt(Claim(tuple(assumptions), formula), known, hints).proof:
            return False
        known.append(formula)
    return True
