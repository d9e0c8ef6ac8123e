"""Whether a proof may have come from taking for granted what cannot be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from pacsym.checker.cache import cached_proof
from pacsym.checker.kinks import differentiated
from pacsym.checker.proving import Context
from pacsym.notation.text import to_text
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import definedness, existence_of_means
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import FALSE, TRUE, Term, app, subterms


@lru_cache(maxsize=16)
def _can_hold(*formulas: Term) -> bool:
    return refute(Claim(formulas, FALSE), thorough=False).refutation is not None


def rule_out(assumptions: Sequence[Term], formula: Term, context: Context) -> bool:
    claims = Claim((*assumptions, formula), FALSE), Claim(tuple(assumptions), app("not", formula))
    quick = replace(context.brief, known=(), hints=())
    return not _can_hold(*assumptions, formula) and any(cached_proof(claim, quick).proof for claim in claims)


def why_empty(claim: Claim, context: Context) -> str:
    """Asked of a claim whose assumptions no point was found to meet.

    A proof from what can never hold shows nothing. These are the cases that `vacuous` does not cover.
    """
    for assumption in claim.assumptions:
        for need in conjuncts(definedness(core(assumption))):
            if not need.free and refute(Claim((), need), thorough=False).refutation:
                return f"the assumption {to_text(assumption)} has no value, so it can never hold"
    means = existence_of_means(core(claim.goal))
    has_suprema = writes_supremum(*claim.assumptions, claim.goal)
    has_gradients = any(differentiated(existence_of_means(core(f))) for f in (*claim.assumptions, claim.goal))
    if (means is TRUE and not has_suprema and not has_gradients) or _can_hold(*claim.assumptions, means):
        return ""
    if means is not TRUE and rule_out(claim.assumptions, means, context):
        what = "a supremum or " * has_suprema + "a gradient or " * has_gradients + "an expectation"
        return f"under its assumptions, {what} that it writes cannot exist"
    # What is wrongly taken to exist gives the opposite claim too, by the same hints.
    opposite = Claim(claim.assumptions, app("not", claim.goal))
    if not (has_suprema or has_gradients) or not cached_proof(opposite, context.brief).proof:
        return ""
    if has_suprema:
        return "a supremum that it or an assumption writes is infinite, or over an empty set"
    return (
        "its opposite has a proof too, so the assumptions clash, perhaps only with the gradients' existence"
    )


def writes_supremum(*formulas: Term) -> bool:
    return any(part.op == "sup" for part in subterms(*map(core, formulas)))
