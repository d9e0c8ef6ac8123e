"""Counterexamples as plain numbers, and quick looks at whether a claim holds."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from pacsym.constants.numbers import estimate
from pacsym.constants.posing.query import Query, at
from pacsym.refuter.describing import Witness
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import substitute
from pacsym.terms.term import Term, num
from pacsym.terms.types import REAL

Point = Mapping[Term, Fraction]


def is_plausible(claim: Claim) -> bool:
    return not refute(claim, thorough=False).fault


def terms_of(point: Point) -> dict[Term, Term]:
    return {x: num(value) for x, value in point.items()}


def as_terms(settings: Mapping[Term, object]) -> dict[Term, Term] | None:
    """None unless all are numbers."""
    point = {v: num(value) if isinstance(value, Fraction) else value for v, value in settings.items()}
    terms = {v: value for v, value in point.items() if isinstance(value, Term) and not v.parameters}
    return terms if len(terms) == len(point) else None


def numbers_of(witness: Witness | None) -> Point | None:
    if witness is None or witness.world.outcomes or (terms := as_terms(witness.world.values)) is None:
        return None
    point = {v: value for v, term in terms.items() if (value := estimate(term)) is not None}
    return point if len(point) == len(terms) else None


def without_equations(query: Query) -> tuple[Query, dict[Term, Term]]:
    """The query with each assumption `x = ...` put in for x: no step along one axis keeps an equation."""
    parts = [part for assumption in query.claim.assumptions for part in conjuncts(assumption)]
    for part in (part for part in parts if part.op == "="):
        for x, value in (part.args, part.args[::-1]):
            is_free = x.op == "var" and x.type is REAL and x is not query.unknown
            if is_free and x not in value.free and not value.is_random:
                rest = at(Claim(tuple(p for p in parts if p is not part), query.claim.goal), {x: value})
                reduced, solved = without_equations(Query(rest, query.unknown))
                return reduced, {x: substitute(value, solved), **solved}
    return query, {}
