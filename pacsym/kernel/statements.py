"""What a claim lets a proof assume, and what it asks of it."""

from __future__ import annotations

from functools import lru_cache

from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import definedness, existence_of_means
from pacsym.terms.logic import all_of, conjuncts, implies, surely
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import Term


@lru_cache(maxsize=5_000)
def defined_and_true(written: Term) -> tuple[Term, ...]:
    formula = core(written)
    return tuple(surely(part) for part in conjuncts(all_of([definedness(formula), formula])))


def means_exist(written: Term) -> tuple[Term, ...]:
    return tuple(surely(part) for part in conjuncts(existence_of_means(core(written))))


@lru_cache(maxsize=500)
def hypotheses(claim: Claim) -> tuple[Term, ...]:
    assumed = [part for assumption in claim.assumptions for part in defined_and_true(assumption)]
    means = [part for written in (*claim.assumptions, claim.goal) for part in means_exist(written)]
    return tuple(dict.fromkeys([*assumed, *means]))


def given_by(step: Term, claim: Claim) -> tuple[Term, ...]:
    """What an earlier step gives a claim. It holds only where the means that it was granted exist."""
    granted = set(map(alpha_normal, hypotheses(claim)))
    missing = [mean for mean in means_exist(step) if alpha_normal(mean) not in granted]
    return (implies(all_of(missing), all_of(defined_and_true(step))),) if missing else defined_and_true(step)


def obligation(claim: Claim) -> Term:
    return all_of(defined_and_true(claim.goal))


@lru_cache(maxsize=5_000)
def statement(lemma: Claim) -> Term:
    return implies(all_of(hypotheses(lemma)), obligation(lemma))


@lru_cache(maxsize=3_000)  # the steps of a document have many atoms in common
def instance(lemma: Claim, values: tuple[tuple[Term, Term], ...]) -> Term:
    return substitute(statement(lemma), dict(values))
