"""Theorems, and the one way to make them: checking a whole certificate against a claim."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import final

from pacsym.errors import PacsymError
from pacsym.kernel.proof import Proof, Rejected, require
from pacsym.kernel.rules import RULES, Hypotheses, check_instance
from pacsym.kernel.statements import given_by, hypotheses, means_exist, obligation
from pacsym.terms.claim import Claim
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term
from pacsym.terms.types import FORMULA


@final
@dataclass(frozen=True, init=False, eq=False)
class Theorem:
    """The claim holds if the lemmas and the known steps do. Only `verify` makes one."""

    claim: Claim
    lemmas: tuple[str, ...]  # the names of those that were taken at their word
    known: tuple[int, ...]  # the positions of those that were taken at their word

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("only the kernel's `verify` makes a theorem")

    @property
    def assumes_means(self) -> bool:
        return any(map(means_exist, (*self.claim.assumptions, self.claim.goal)))


def verify(
    claim: Claim, proof: Proof, lemmas: Mapping[str, Claim | Theorem], known: Sequence[Term | Theorem] = ()
) -> Theorem:
    """Raises Rejected unless the proof shows the claim, given the lemmas and the `known` steps.

    `known` are formulas, as written, that have been proved under the claim's assumptions and their own means.
    A lemma or a step that is given as a theorem is not taken at its word: what it rests on takes its place.
    """
    rests_on: dict[Proof, Hypotheses] = {}
    taken: dict[str, None] = {}
    for number, step in enumerate(proof.inferences()):
        try:
            rests_on[step] = _check(step, frozenset().union(*[rests_on[p] for p in step.premises]), lemmas)
        except (PacsymError, ValueError, TypeError, IndexError, RecursionError) as error:
            raise Rejected(f"inference {number} ({step.rule}): {error}") from error
        if step.rule == "lemma":
            lemma = lemmas[step.name]
            taken |= dict.fromkeys(_lemmas_behind(lemma) if isinstance(lemma, Theorem) else [step.name])
    require(alpha_normal(proof.conclusion) is alpha_normal(obligation(claim)), "it proves something else")

    unmet = rests_on[proof].difference(map(alpha_normal, hypotheses(claim)))
    steps = []
    for index, earlier in reversed(list(enumerate(known))):
        formula = earlier.claim.goal if isinstance(earlier, Theorem) else earlier
        given = [alpha_normal(part) for part in given_by(formula, claim)]
        if unmet.isdisjoint(given):
            continue
        unmet = unmet.difference(given)
        if isinstance(earlier, Theorem):
            require({*earlier.claim.assumptions} <= {*claim.assumptions}, "a known step assumes more")
            taken |= dict.fromkeys(_lemmas_behind(earlier))
        else:
            steps.append(index)
    require(not unmet, "it rests on a hypothesis that the claim does not make")
    theorem = object.__new__(Theorem)
    vars(theorem).update(claim=claim, lemmas=tuple(taken), known=tuple(sorted(steps)))
    return theorem


def _lemmas_behind(theorem: Theorem) -> tuple[str, ...]:
    require(not theorem.known, "a theorem that took a step at its word holds only beside that step")
    return theorem.lemmas


def _check(step: Proof, inherited: Hypotheses, lemmas: Mapping[str, Claim | Theorem]) -> Hypotheses:
    require(FORMULA.accepts(step.conclusion.type), "a conclusion must be a formula")
    require(all(term.is_core for term in (step.conclusion, *step.terms)), "a term is not a core term")
    if step.rule == "lemma":
        require(step.name in lemmas, f"the lemma {step.name} is not available")
        lemma = lemmas[step.name]
        check_instance(step, lemma.claim if isinstance(lemma, Theorem) else lemma)
        return inherited
    require(step.rule in RULES, "there is no such rule")
    return RULES[step.rule](step, inherited)
