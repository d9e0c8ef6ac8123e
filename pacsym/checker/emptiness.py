"""Whether a proof may have come from taking for granted what cannot be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

from pacsym.checker.cache import cached_proof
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
    if (means is TRUE and not has_suprema) or _can_hold(*claim.assumptions, means):
        return ""
    if means is not TRUE and rule_out(claim.assumptions, means, context):
        what = "a supremum or an expectation" if has_suprema else "an expectation"
        return f"under its assumptions, {what} that it writes cannot exist"
    # A supremum that is wrongly taken to exist gives the opposite claim too, by the same hints.
    if has_suprema and cached_proof(Claim(claim.assumptions, app("not", claim.goal)), context.brief).proof:
        return "a supremum that it or an assumption writes is infinite, or over an empty set"
    return ""


def writes_supremum(*formulas: Term) -> bool:
    return any(part.op == "sup" for part in subterms(*map(core, formulas)))


def why_no_gradient(claim: Claim, context: Context) -> str:
    """A function that an assumption spells out is no longer unknown, so its gradient must be earned."""
    formulas = [core(formula) for formula in (*claim.assumptions, claim.goal)]
    means = [need for formula in formulas for need in conjuncts(existence_of_means(formula))]
    grants = {need: f for need in means for f in _differentiated(need)}
    for need, f in grants.items():
        if any(_spells_out(formula, f) for formula in formulas[:-1]):
            others = [a for a in formulas[:-1] if f not in _differentiated(existence_of_means(a))]
            others += [other for other, g in grants.items() if g is not f]
            if not cached_proof(Claim(tuple(others), need), replace(context, known=(), hints=())).proof:
                return f"an assumption defines {f.name}, which was not shown to be differentiable everywhere"
    return ""


def _differentiated(formula: Term) -> list[Term]:
    bodies = [part.args[1] for part in subterms(formula) if part.op == "differentiable"]
    return [body.args[0] for body in bodies if body.op == "call"]


def _spells_out(formula: Term, f: Term) -> bool:
    """As `forall z : vector(d), f(z) = norm(z)` does."""
    equations = [part for part in subterms(formula) if part.op == "="]
    sides = [side for each in equations for side, other in permutations(each.args) if f not in other.free]
    points = [side.args[-1] for side in sides if side.op == "call" and side.args[0] is f]
    return any(point.op == "var" and point not in formula.free for point in points)
