"""A proof from what can never hold shows nothing. These are the cases that `vacuous` does not cover."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pacsym.checker.proving import Context, try_to_prove
from pacsym.notation.text import to_text
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import definedness, existence_of_means
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import FALSE, TRUE, Term, app


def rule_out(assumptions: Sequence[Term], formula: Term, context: Context) -> bool:
    absurd, denial = Claim((*assumptions, formula), FALSE), Claim(tuple(assumptions), app("not", formula))
    if refute(absurd, thorough=False).refutation:
        return False
    quick = replace(context.brief, known=(), hints=())
    return any(try_to_prove(claim, quick).proof for claim in (absurd, denial))


def why_empty(claim: Claim, context: Context) -> str:
    """Asked of a claim whose assumptions no point was found to meet."""
    for assumption in claim.assumptions:
        for need in conjuncts(definedness(core(assumption))):
            if not need.free and refute(Claim((), need), thorough=False).refutation:
                return f"the assumption {to_text(assumption)} has no value, so it can never hold"
    means = existence_of_means(core(claim.goal))
    if means is not TRUE and rule_out(claim.assumptions, means, context):
        return "under its assumptions, an expectation that it writes cannot exist"
    return ""
