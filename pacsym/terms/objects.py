"""Tells the terms that are made of numbers and events alone from those with sets, maps and the like."""

from __future__ import annotations

from functools import lru_cache

from pacsym.terms.claim import Claim
from pacsym.terms.term import Term


def is_object(term: Term) -> bool:
    """Whether its value, or an argument that it takes, is neither a number nor a truth value."""
    return not (term.is_formula or term.type.result.is_number) or not all(
        p.is_number for p in term.parameters
    )


@lru_cache(maxsize=20_000)
def has_objects(term: Term) -> bool:
    return (
        is_object(term)
        or term.op in ("if", "mean_given", "convex", "strongly_convex")
        or any(map(has_objects, term.args))
    )


def is_about_objects(claim: Claim) -> bool:
    return any(map(has_objects, (*claim.assumptions, claim.goal)))
