"""Where a term has a value, as a formula about it. All terms here are core terms."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from pacsym.terms.logic import all_of, implies, surely
from pacsym.terms.operators import OPERATORS, OUTCOME_BINDERS
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import TRUE, Term, app


@lru_cache(maxsize=10_000)
def definedness(term: Term) -> Term:
    """Holds just where every part of the term has a value, given that its means and suprema exist."""
    own = OPERATORS[term.op].domain(*term.args) if term.op in OPERATORS else ()
    return all_of([_in_parts(term, definedness), *own])


@lru_cache(maxsize=10_000)
def existence_of_means(term: Term) -> Term:
    """Says that each expectation and each supremum written in the term exists."""
    own = OPERATORS[term.op].granted(*term.args) if term.op in OPERATORS else ()
    return all_of([_in_parts(term, existence_of_means), *own])


def _in_parts(term: Term, condition: Callable[[Term], Term]) -> Term:
    """The condition on each argument, wherever the term looks at that argument."""
    if term.op == "implies":
        premise, consequence = term.args
        return all_of([condition(premise), implies(premise, condition(consequence))])
    if term.op == "if":
        test, then, otherwise = term.args
        branches = implies(test, condition(then)), implies(app("not", test), condition(otherwise))
        return all_of([condition(test), *branches])
    parts = [condition(arg) for arg in term.outside]
    if any(condition(part) is not TRUE for part in term.inside):
        visits = OPERATORS[term.op].visits
        assert visits, "each binder says where it reads its body"
        x = fresh(term.bound[0], term)
        parts.append(
            visits(term, x, *[substitute(condition(part), {term.bound[0]: x}) for part in term.inside])
        )
    return all_of(map(surely, parts) if term.op in OUTCOME_BINDERS else parts)
