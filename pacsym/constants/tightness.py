"""How far a derived formula is from the exact threshold, at sample values of its parameters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise, product

from pacsym.constants.numbers import estimate, integer_value
from pacsym.constants.posing.query import Query, assuming, at
from pacsym.constants.posing.reading import with_values
from pacsym.constants.solutions import Comparison, DerivedBound
from pacsym.constants.thresholds import least
from pacsym.constants.timeouts import search_each
from pacsym.errors import InputError
from pacsym.numeric.exact import is_true
from pacsym.terms.claim import Claim
from pacsym.terms.substitution import substitute
from pacsym.terms.term import Term, app, num

_SCALES = (10, 100)
_OTHER_VALUES = tuple(map(Fraction, ("1", "2", "1/2", "1/4", "3/4", "0", "-1")))
_MOST_TRIALS = 3_000
_GRID = 1_000
_SECONDS = 10.0


@dataclass(frozen=True)
class _Compared:
    comparison: Comparison | None = None
    reason: str = ""


def comparisons(found: DerivedBound, chosen: Mapping[str, Term], timeout: float) -> list[Comparison]:
    """At the chosen values, or else at two settings. Those that take too long are left out."""
    if found.bound is None:
        return []
    query = Query(assuming(found.query.claim, *found.suggestion), found.query.unknown)
    require_allowed(query, chosen)
    points = [_sample(query, found.bound, chosen, scale) for scale in _SCALES[: 1 if chosen else None]]
    distinct = {tuple(point.items()): point for point in points if point is not None}
    jobs = [partial(_compared, query, found.bound, point) for point in distinct.values()]
    compared = search_each(min(timeout, _SECONDS), jobs, _Compared())
    return [one.comparison for one in compared if one.comparison]


def require_allowed(query: Query, chosen: Mapping[str, Term]) -> None:
    if query.unknown.name in chosen:
        raise InputError(f"{query.unknown.name} is what is asked for, so it takes no sample value")
    with_values(query.claim, chosen)


def _sample(query: Query, bound: Term, chosen: Mapping[str, Term], scale: int) -> dict[Term, Term] | None:
    """Round values. Each is the scale or its inverse if it may be, whichever asks for more."""
    variables = [v for v in query.claim.variables if v is not query.unknown]
    conditions = [a for a in query.claim.assumptions if query.unknown not in a.free]

    def size(point: Mapping[Term, Term]) -> Fraction | None:
        is_allowed = all(is_true(substitute(condition, point)) for condition in conditions)
        return estimate(substitute(bound, point)) if is_allowed else None

    def options(v: Term, *values: Fraction) -> list[Term]:
        fitting = [num(value) for value in values if value.denominator == 1 or not v.is_integer]
        own = [condition for condition in conditions if condition.free == {v}]
        allowed = [x for x in fitting if all(is_true(substitute(condition, {v: x})) for condition in own)]
        return [chosen[v.name]] if v.name in chosen else allowed

    extremes = Fraction(1, scale), Fraction(scale)
    trials = islice(product(*(options(v, *extremes, *_OTHER_VALUES) for v in variables)), _MOST_TRIALS)
    points = (dict(zip(variables, values, strict=True)) for values in trials)
    if any(v.parameters for v in variables) or (point := next((p for p in points if size(p)), None)) is None:
        return None
    for v in variables:
        moved = [{**point, v: value} for value in options(v, *extremes)]
        point = max([point, *moved], key=lambda other: size(other) or Fraction(0))
    return point


def _compared(query: Query, bound: Term, point: Mapping[Term, Term], *, prove: bool = True) -> _Compared:
    m, formula, claim = query.unknown, substitute(bound, point), at(query.claim, point)
    claim = Claim(tuple(a for a in claim.assumptions if a.free), claim.goal)
    if (value := estimate(formula)) is None or value <= 0:
        return _Compared()
    if m.is_integer:
        found, enough = least(claim, m, prove=prove), integer_value(app("ceil", formula))
        if found.value is None or enough is None or found.value <= 0:
            return _Compared()
        return _Compared(Comparison(point, Fraction(enough), Fraction(found.value), found.is_proved))
    threshold = _last_failure(claim, m, value)
    return _Compared(Comparison(point, value, threshold, False) if threshold else None)


def _last_failure(claim: Claim, x: Term, enough: Fraction) -> Fraction | None:
    """Roughly, for a real variable: down a grid from where the claim is known to hold, and then by halves."""

    def holds(value: Fraction) -> bool:
        return all(is_true(formula, {x: value}) for formula in (*claim.assumptions, claim.goal))

    grid = [enough * step / _GRID for step in range(_GRID, 0, -1)]
    grid += [grid[-1] / 2**halvings for halvings in range(1, 60)]
    for high, low in pairwise(grid):
        if not holds(low):
            for _ in range(30):
                middle = (low + high) / 2
                low, high = (low, middle) if holds(middle) else (middle, high)
            return high
    return None
