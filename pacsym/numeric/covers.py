"""Finds a finite list that holds every solution of a condition on an infinite type."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from pacsym.numeric.exact import Undefined
from pacsym.numeric.objects import MOST_MEMBERS, subsets_of, to_datum, to_fraction, to_value
from pacsym.numeric.points import Datum, Listed, in_order
from pacsym.numeric.values import OutOfReach, Undecided
from pacsym.terms.logic import collection_of, conjuncts
from pacsym.terms.term import Term
from pacsym.terms.types import INT

if TYPE_CHECKING:
    from pacsym.numeric.models import ModelScope


def cover(scope: ModelScope, x: Term, formula: Term, wanted: bool = True) -> list[Datum] | None:
    """Each value of the variable at which the core formula has the wanted truth, and perhaps others."""
    try:
        found = _cover(scope, x, formula, wanted)
    except (Undecided, Undefined):  # a part with no value may stand where it needs none
        return None
    scope.job.spend(len(found))
    return in_order(datum for datum in found if x.type is not INT or to_value(datum).q == 1)


def _cover(scope: ModelScope, x: Term, formula: Term, wanted: bool) -> set[Datum]:
    if x not in formula.free and scope.truth(formula) is (not wanted):
        return set()
    match formula.op, formula.args:
        case "not", (inner,):
            return _cover(scope, x, inner, not wanted)
        case "in", (member, collection) if wanted and member is x and x not in collection.free:
            return set(_listed(scope, collection))
        case "=" | "same", (left, right) if wanted and x in (left, right):
            if x not in (other := right if left is x else left).free:
                return {to_datum(scope.value(other))}
        case "and" | "or" | "implies", parts:
            signed = [(p, wanted != (formula.op == "implies" and k == 0)) for k, p in enumerate(parts)]
            if wanted != (formula.op == "and"):
                return set().union(*[_cover(scope, x, *part) for part in signed])
            for part in signed:
                if (found := cover(scope, x, *part)) is not None:
                    return set(found)
            if wanted and x.type is INT:
                return _between(scope, x, conjuncts(formula))
        case "forall", (y, _) if y is not x:
            return _quantified(scope, x, formula, wanted)
    raise OutOfReach


def _listed(scope: ModelScope, collection: Term) -> frozenset[Datum]:
    value = scope.value(collection)
    if not isinstance(value, Listed) or value.is_complement:
        raise OutOfReach
    return value.members


def _between(scope: ModelScope, x: Term, parts: list[Term]) -> set[Datum]:
    bounds = [part.args for part in parts if part.op in ("<", "<=")]
    lows = [to_fraction(scope.number(a)) for a, b in bounds if b is x and x not in a.free]
    highs = [to_fraction(scope.number(b)) for a, b in bounds if a is x and x not in b.free]
    if not lows or not highs or min(highs) - max(lows) > MOST_MEMBERS:
        raise OutOfReach
    return set(range(math.ceil(max(lows)), math.floor(min(highs)) + 1))


def _quantified(scope: ModelScope, x: Term, formula: Term, wanted: bool) -> set[Datum]:
    y, body = formula.args
    collection, rest = collection_of(formula) or (None, body)
    if wanted and collection is x:  # x is a subset of what the rest allows
        if x in rest.free or (members := cover(scope, y, rest)) is None:
            raise OutOfReach
        return set(subsets_of(members))
    # The variable has no value here, so the cover of y does not depend on it.
    places = scope.members(y.type) or cover(scope.bind_unknown(x), y, body, False)
    if places is None:
        raise OutOfReach
    scopes = (scope.bind(y, to_value(place)) for place in places)
    if not wanted:
        return set().union(*[_cover(inner, x, body, False) for inner in scopes])
    for inner in scopes:
        if (found := cover(inner, x, body)) is not None:
            return set(found)
    raise OutOfReach
