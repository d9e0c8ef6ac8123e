"""What prose leaves unsaid of the parameters, for an answer that needs it."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.constants.posing.query import Query
from pacsym.terms.core import core
from pacsym.terms.logic import lt
from pacsym.terms.term import ONE, Term, app, subterms

Hypotheses = tuple[Term, ...]


def usual_hypotheses(query: Query) -> Hypotheses:
    """That they are positive, and below 1 where 1 - x is written, and that their logarithms are positive."""
    claim, unknown = query
    numbers = [v for v in claim.variables if v is not unknown and not v.parameters and not v.is_random]
    parts = [part for part in subterms(core(claim.goal)) if part.free and unknown not in part.free]
    small = [lt(part.args[1], 1) for part in parts if part.op == "-" and part.args[0] is ONE]
    large = [app(">", part.args[0], 1) for part in parts if part.op == "log"]
    return (*(app(">", v, 0) for v in numbers), *small, *large)


def fewest(hypotheses: Hypotheses, suffice: Callable[[Hypotheses], bool]) -> Hypotheses:
    for hypothesis in hypotheses[::-1]:
        others = tuple(other for other in hypotheses if other is not hypothesis)
        hypotheses = others if suffice(others) else hypotheses
    return hypotheses
