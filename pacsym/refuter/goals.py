"""Opens the quantifiers of a goal, since one value of the variable is enough to refute it."""

from __future__ import annotations

from pacsym.terms.logic import range_of
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import INFINITY, Term, subterms


def open_goal(goal: Term, assumptions: tuple[Term, ...]) -> tuple[Term, Term]:
    """The goal with fresh variables for its outer `forall`s: for all of them, and for the endless ones.

    Where the second is false or has no value, so is the goal.
    """
    taken = [goal, *assumptions]

    def opened(formula: Term) -> tuple[Term, Term]:
        match formula.op, formula.args:
            case "defined", (meaning, *_) if any(part.op == "forall" for part in subterms(meaning)):
                return opened(meaning)
            case "and" | "or" | "surely", parts if parts:
                every, endless = zip(*map(opened, parts), strict=True)
                return formula.with_args(every), formula.with_args(endless)
            case "implies", (premise, consequence):
                whole, partly = opened(consequence)
                return formula.with_args((premise, whole)), formula.with_args((premise, partly))
            case "forall", (bound, body):
                variable = fresh(bound, *taken)
                taken.append(variable)
                whole, partly = opened(substitute(body, {bound: variable}))
                limits = range_of(formula)
                is_finite = limits is not None and limits[1] is not INFINITY
                has_inner = any(part.op == "forall" for part in subterms(body))
                return whole, formula if is_finite and not has_inner else partly
        return formula, formula

    return opened(goal)
