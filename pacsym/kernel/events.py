"""The probability of an event as the total weight of the cells that make it up."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import product

from pacsym.kernel.proof import require
from pacsym.terms.logic import eq
from pacsym.terms.term import ZERO, Term, app
from pacsym.terms.types import FORMULA

MAX_BASIC_EVENTS = 8


def cell(truths: Mapping[Term, bool]) -> Term:
    """The event that just the basic events marked true happen."""
    return app("and", *[event if happens else app("not", event) for event, happens in truths.items()])


def happens(event: Term, truths: Mapping[Term, bool]) -> bool:
    if event in truths:
        return truths[event]
    require(event.op in ("and", "or", "not", "implies"), "the event is not made of the basic events")
    parts = [happens(part, truths) for part in event.args]
    if event.op in ("and", "or"):
        return all(parts) if event.op == "and" else any(parts)
    return not parts[0] or (event.op == "implies" and parts[1])


def weights(event: Term, basic: Sequence[Term]) -> Term:
    """A true equation, for any distinct basic events."""
    require(len(set(basic)) == len(basic) <= MAX_BASIC_EVENTS, "too many basic events, or one twice")
    require(all(FORMULA.accepts(part.type) for part in basic), "a basic event must be a formula")
    rows = [dict(zip(basic, row, strict=True)) for row in product((True, False), repeat=len(basic))]
    inside = [app("Pr", cell(row)) for row in rows if happens(event, row)]
    return eq(app("Pr", event), reduce(Term.__add__, inside, ZERO))
