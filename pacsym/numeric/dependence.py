"""How a core term depends on one variable of a model: as a polynomial, by steps, or with a bounded slope.

Each function raises OutOfReach unless it is sure. `hidden` are the variables of the binders on the way to
the term, which have no value in the scope.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from flint import fmpq

from pacsym.numeric import values
from pacsym.numeric.exact import Undefined
from pacsym.numeric.objects import MOST_MEMBERS, Condition, contains, decided, to_fraction, to_value
from pacsym.numeric.points import Datum, Listed, Map
from pacsym.numeric.quotients import Quotient, quotient, zeros
from pacsym.numeric.values import OutOfReach, Value
from pacsym.terms.core import core
from pacsym.terms.substitution import fits, substitute
from pacsym.terms.term import RELATIONS, Term, app
from pacsym.terms.types import REAL

if TYPE_CHECKING:
    from pacsym.numeric.models import ModelScope

_NONE: frozenset[Term] = frozenset()


@dataclass(frozen=True)
class Stretch:
    """One number, or those strictly between two. None is an infinite end."""

    low: Fraction | None
    high: Fraction | None
    inside: Fraction  # one of them
    is_finite: bool

    @property
    def members(self) -> list[Datum]:
        if self.low is None or self.high is None or self.high - self.low > MOST_MEMBERS:
            raise OutOfReach
        return [self.inside] if self.low == self.high else list(range(int(self.low) + 1, int(self.high)))


def stretches(x: Term, cuts: Iterable[Fraction]) -> list[Stretch]:
    """The values of the variable, parted at the cuts."""
    is_real = x.type is REAL
    whole = (Fraction(near(cut)) for cut in cuts for near in (math.floor, math.ceil))
    points = sorted(set(cuts if is_real else whole))
    if not points:
        return [Stretch(None, None, Fraction(0), False)]
    found = [Stretch(point, point, point, True) for point in points]
    for low, high in pairwise(points):
        if is_real or high - low > 1:
            found.append(Stretch(low, high, (low + high) / 2 if is_real else low + 1, not is_real))
    first, last = points[0], points[-1]
    return [*found, Stretch(None, first, first - 1, False), Stretch(last, None, last + 1, False)]


def _constant(scope: ModelScope, x: Term, term: Term, hidden: frozenset[Term]) -> Any:
    if x in term.free or not hidden.isdisjoint(term.free):
        raise OutOfReach
    try:
        return scope.value(term)
    except Undefined:  # it may stand where it needs no value
        raise OutOfReach from None


def degree(scope: ModelScope, x: Term, term: Term, hidden: frozenset[Term] = _NONE) -> int:
    """A bound on its degree in a number, or in the members of a sample."""
    if x not in term.free or term is x:
        return int(term is x)
    match term.op, term.args:
        case "+" | "-" | "neg" | "*", parts:
            degrees = [degree(scope, x, part, hidden) for part in parts]
            return sum(degrees) if term.op == "*" else max(degrees)
        case "/", (top, bottom) if x not in bottom.free:
            return degree(scope, x, top, hidden)
        case "^", (base, exponent):
            power = to_fraction(_constant(scope, x, exponent, hidden))
            if power.denominator == 1 and power >= 0:
                return degree(scope, x, base, hidden) * int(power)
        case "apply", (sample, index) if sample is x and x not in index.free:
            return 1
        case "sum" | "sum_over" | "mean_over", (y, body, *rest) if all(x not in r.free for r in rest):
            return degree(scope, x, body, hidden | {y})
        case "mean_over", (y, body, law) if law.op == "normal" and y is not x and x not in law.args[1].free:
            inner = hidden | {y}
            moments = degree(scope, y, body, inner | {x}) * degree(scope, x, law.args[0], hidden)
            return degree(scope, x, body, inner) + moments
    raise OutOfReach


def cuts_of(scope: ModelScope, x: Term, term: Term, hidden: frozenset[Term] = _NONE) -> set[Fraction]:
    """Numbers between which the term has one value, or none throughout. The variable runs over a line."""
    if x not in term.free:
        return set()
    scope.job.spend(1)
    # A random part has other cuts at the outcomes that an operator around it may visit.
    if term is x or (term.is_random and term.op != "call" and x in term.args):
        raise OutOfReach
    found: set[Fraction] = set()
    rest = term.outside
    match term.op, term.args:
        case "call", (function, *arguments) if x in arguments:
            keys = [key for table in scope.tables_of(function) for key in table.entries]
            found = _numbers(key[k] for key in keys for k, argument in enumerate(arguments) if argument is x)
            rest = tuple(argument for argument in arguments if argument is not x)
        case "apply" | "in" | "same", (one, other) if x in (one, other):
            return _edges(_constant(scope, x, other if one is x else one, hidden))
        case op, (left, right) if op in RELATIONS and not term.is_random:
            with suppress(OutOfReach):
                return _crossings(scope, x, left, right, hidden)
    for part in rest:
        found |= cuts_of(scope, x, part, hidden)
    for part in term.inside if x not in term.bound else ():
        found |= cuts_of(scope, x, part, hidden.union(term.bound))
    return found


def _numbers(data: Iterable[Datum]) -> set[Fraction]:
    return {to_fraction(to_value(datum)) for datum in data}


def _edges(value: Any) -> set[Fraction]:
    if isinstance(value, Map):
        return _numbers(key[0] for key in value.entries)
    if isinstance(value, Listed):
        return _numbers(value.members)
    if isinstance(value, Condition) and value.cuts is not None:
        return set(value.cuts)
    if isinstance(value, values.Ball | fmpq):
        return {to_fraction(value)}
    raise OutOfReach


def _crossings(scope: ModelScope, x: Term, left: Term, right: Term, hidden: frozenset[Term]) -> set[Fraction]:
    """Where two sides meet, if they are quotients of polynomials but for an `abs` around one."""
    for one, other in ((left, right), (right, left)):
        if one.op == "abs" and x in one.free:
            inner = one.args[0]
            return _crossings(scope, x, inner, other, hidden) | _crossings(scope, x, -inner, other, hidden)
    top, bottom = _quotient(scope, x, left - right, hidden)
    return zeros(top, x.type is REAL) | zeros(bottom, x.type is REAL)


def _quotient(scope: ModelScope, x: Term, term: Term, hidden: frozenset[Term] = _NONE) -> Quotient:
    scope.job.spend(4 * term.size)
    return quotient(x, term, lambda part: to_fraction(_constant(scope, x, part, hidden)), scope.model)


def heights_on(scope: ModelScope, x: Term, body: Term, members: Listed | Condition) -> list[Value] | None:
    """Numbers whose greatest is the supremum of the body on an infinite set. None if it is unbounded."""
    try:
        curve, cuts = None, cuts_of(scope, x, body)
    except OutOfReach:
        curve = _quotient(scope, x, body)
        cuts = zeros(curve.turning, x.type is REAL) | zeros(curve.bottom, x.type is REAL)
    parts = stretches(x, cuts | _edges(members))
    parts = [part for part in parts if decided(contains(members, to_value(part.inside)))]
    heights = [scope.bind(x, to_value(part.inside)).number(body) for part in parts]
    if curve is None:
        return heights
    for part in (part for part in parts if part.low is None or part.low != part.high):
        # The curve is monotone here, so only the end that it rises to matters.
        way = 1 if curve.turning(to_value(part.inside)) > 0 else -1
        end = part.high if way > 0 else part.low
        if (limit := curve.limit(end if end is None or x.type is REAL else end - way)) is None:
            return None
        heights.append(limit)
    return heights


def is_lipschitz(scope: ModelScope, formula: Term) -> bool:
    """Whether the formula is what `lipschitz` unfolds to, and is surely true."""
    x, inner = formula.args
    if x.type is not REAL or inner.op != "forall" or inner.args[0].type is not REAL:
        return False
    y, bound = inner.args
    if bound.op != "<=" or [side.op for side in bound.args] != ["abs", "*"]:
        return False
    (change,), (rate, step) = (side.args for side in bound.args)
    if change.op != "-" or x is y or step is not app("abs", x - y) or rate.free & {x, y}:
        return False
    height, other = change.args
    if y in height.free or other is not substitute(height, {x: y}):
        return False
    return values.sign(values.subtract(scope.number(rate), steepness(scope, x, height))) >= 0


def steepness(scope: ModelScope, x: Term, term: Term) -> Value:
    """A Lipschitz constant of a term that has a value at every real."""
    if x not in term.free or term is x:
        return values.ONE if term is x else values.multiply(values.ZERO, scope.number(term))
    match term.op, term.args:
        case "neg" | "abs", (part,):
            return steepness(scope, x, part)
        case "+" | "-" | "min" | "max", parts:
            join = values.add if term.op in "+-" else values.larger
            return join(*[steepness(scope, x, part) for part in parts])
        case "*", (one, other) if x not in one.free or x not in other.free:
            factor, part = (other, one) if x in one.free else (one, other)
            return values.multiply(values.absolute(scope.number(factor)), steepness(scope, x, part))
        case "/", (top, bottom) if x not in bottom.free:
            return values.divide(steepness(scope, x, top), values.absolute(scope.number(bottom)))
        case "call", (function, _) if isinstance(form := scope.model.get(function), Term):
            if not form.free and fits(function, form):
                return steepness(scope, x, core(substitute(term, {function: form})))
    raise OutOfReach
