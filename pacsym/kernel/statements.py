"""What a claim lets a proof assume, and what it asks of it."""

from __future__ import annotations

from functools import lru_cache

from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import definedness, existence_of_means
from pacsym.terms.logic import all_of, conjuncts, implies, surely
from pacsym.terms.term import Term


@lru_cache(maxsize=5_000)
def defined_and_true(written: Term) -> tuple[Term, ...]:
    formula = core(written)
    return tuple(surely(part) for part in conjuncts(all_of([definedness(formula), formula])))


def means_exist(written: Term) -> tuple[Term, ...]:
    return tuple(surely(part) for part in conjuncts(existence_of_means(core(written))))


def hypotheses(claim: Claim) -> tuple[Term, ...]:
    assumed = [part for assumption in claim.assumptions for part in defined_and_true(assumption)]
    means = [part for written in (*claim.assumptions, claim.goal) for part in means_exist(written)]
    return tuple(dict.fromkeys([*assumed, *means]))


def obligation(claim: Claim) -> Term:
    return all_of(defined_and_true(claim.goal))


@lru_cache(maxsize=5_000)
def statement(lemma: Claim) -> Term:
    return implies(all_of(hypotheses(lemma)), obligation(lemma))
