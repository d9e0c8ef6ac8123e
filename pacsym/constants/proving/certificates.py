"""Short proofs whose steps are planned here, found by the search and accepted by the kernel."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from pacsym.checker.proving import Context, submit, try_to_prove
from pacsym.checker.verdicts import Outcome
from pacsym.kernel import Proof
from pacsym.kernel.statements import hypotheses, obligation, statement
from pacsym.language.lemmas import library_lemmas
from pacsym.prover.symbolic import inferences
from pacsym.refuter.refute import refute
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, Hint
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import RELATIONS, Term


def attempt(
    claim: Claim,
    known: Sequence[Term] = (),
    hints: Sequence[Hint] = (),
    effort: float = 1.0,
) -> Outcome:
    """`proved` or `open`, with no search for a counterexample."""
    context = Context(library_lemmas(), tuple(known), tuple(hints), effort)
    is_closed = not claim.goal.free and any(part.op in RELATIONS for part in conjuncts(claim.goal))
    if is_closed and (outcome := _by_evaluation(claim, context)).proof:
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


def is_plausible(claim: Claim) -> bool:
    findings = refute(claim, thorough=False)
    return not (findings.refutation or findings.undefined)


@lru_cache(maxsize=512)
def holds(claim: Claim) -> bool:
    return attempt(claim).proof is not None


def by_lemma(
    claim: Claim, lemma: Claim | str, values: Mapping[str, Term], prover: Callable[[Claim], bool] = holds
) -> bool:
    """Prove a claim that an instance of a lemma states: one of the library by name, or one already proved.

    Each condition goes to `prover` alone. So the search never sees the goal, which may be nearly tied.
    """
    stated = library_lemmas()[LIBRARY_PREFIX + lemma] if isinstance(lemma, str) else lemma
    point = {v: values[v.name] for v in stated.variables if v.name in values}
    instance = Proof(
        "lemma", substitute(statement(stated), point), terms=sum(point.items(), ()), name="lemma"
    )
    conditions, conclusion = instance.conclusion.args
    given = {alpha_normal(part) for part in (*conjuncts(conclusion), *hypotheses(claim))}
    domains = [part for part in conjuncts(obligation(claim)) if alpha_normal(part) not in given]
    known = list(dict.fromkeys([*conjuncts(conditions), *domains]))
    if not all(prover(Claim(claim.assumptions, part)) for part in known):
        return False
    met = inferences.linear(conditions, *map(inferences.assume, conjuncts(conditions)))
    others = [part for part in conjuncts(obligation(claim)) if part in (*domains, *hypotheses(claim))]
    proof = inferences.linear(
        obligation(claim), inferences.modus_ponens(instance, met), *map(inferences.assume, others)
    )
    return submit(claim, proof, Context({"lemma": stated}, tuple(known))).proof is not None


def proves_in_turn(assumptions: Sequence[Term], steps: Sequence[tuple[Term, Sequence[Hint]]]) -> bool:
    """Whether each step follows, with its hints, from the assumptions and the steps before it."""
    known: list[Term] = []
    for formula, hints in steps:
        if not attempt(Claim(tuple(assumptions), formula), known, hints).proof:
            return False
        known.append(formula)
    return True
