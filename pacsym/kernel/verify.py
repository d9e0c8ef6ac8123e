"""Checks a whole certificate against a claim."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pacsym.errors import PacsymError
from pacsym.kernel.grammar import check_term, check_value
from pacsym.kernel.proof import Proof, Rejected, require
from pacsym.kernel.rules import RULES, Hypotheses, check_instance
from pacsym.kernel.statements import given_by, hypotheses, means_exist, obligation
from pacsym.terms.claim import Claim
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term


@dataclass(frozen=True)
class Accepted:
    """What an accepted certificate used."""

    lemmas: tuple[str, ...]
    known: tuple[int, ...]
    assumes_means: bool


def verify(claim: Claim, proof: Proof, lemmas: Mapping[str, Claim], known: Sequence[Term] = ()) -> Accepted:
    """Raises Rejected unless the proof shows the claim, given the lemmas and the `known` steps.

    `known` are formulas, as written, that have been proved under the claim's assumptions and their own means.
    """
    rests_on: dict[Proof, Hypotheses] = {}
    used: dict[str, None] = {}
    for number, step in enumerate(proof.inferences()):
        try:
            rests_on[step] = _check(step, frozenset().union(*[rests_on[p] for p in step.premises]), lemmas)
        except (PacsymError, ValueError, TypeError, IndexError, RecursionError) as error:
            raise Rejected(f"inference {number} ({step.rule}): {error}") from error
        if step.rule == "lemma":
            used[step.name] = None
    require(alpha_normal(proof.conclusion) is alpha_normal(obligation(claim)), "it proves something else")

    unmet = rests_on[proof].difference(map(alpha_normal, hypotheses(claim)))
    steps = []
    for index in reversed(range(len(known))):
        given = [alpha_normal(part) for part in given_by(known[index], claim)]
        if not unmet.isdisjoint(given):
            unmet = unmet.difference(given)
            steps.append(index)
    require(not unmet, "it rests on a hypothesis that the claim does not make")
    written = [*claim.assumptions, claim.goal]
    return Accepted(tuple(used), tuple(sorted(steps)), any(map(means_exist, written)))


def _check(step: Proof, inherited: Hypotheses, lemmas: Mapping[str, Claim]) -> Hypotheses:
    check_term(step.conclusion)
    require(step.conclusion.is_formula, "a conclusion must be a formula")
    for term in step.terms:
        check_value(term)
    if step.rule == "lemma":
        check_instance(step, lemmas)
        return inherited
    require(step.rule in RULES, "there is no such rule")
    return RULES[step.rule](step, inherited)
