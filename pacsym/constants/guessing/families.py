"""Families of counterexamples, which move with the unknown: off to an end of their range, or to a limit."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product, takewhile

from pacsym.constants.guessing.points import Point, terms_of
from pacsym.constants.numbers import estimate, rational_parts
from pacsym.constants.posing.query import Query
from pacsym.numeric.exact import Budget, is_true
from pacsym.terms.claim import Claim
from pacsym.terms.substitution import substitute
from pacsym.terms.term import ZERO, Term, app, num

_MODERATE = 10**9
_FAR = app("exp", 10**30)  # where even log(log(log(x))) has moved
NEAR = Fraction(1, 1000)  # a converging family serves this far past the best constant
_TINY = Fraction(1, 10**6)
_MOST_ENDS = 6


def is_settled(query: Query, holding: Fraction, point: Point | None) -> bool:
    """Whether the counterexample at `point` seems the strongest: none further out fails at `holding`.

    It is not if the point is extreme, or if the claim cannot be evaluated a little further on. A search
    stops somewhere along counterexamples that get stronger without end, and where it does means nothing.
    """
    if point is None or any(abs(v) > _MODERATE or 0 < abs(v) * _MODERATE < 1 for v in point.values()):
        return False
    failure = substitute(query.false_at({}).goal, {query.unknown: num(holding)})
    here, doubled = terms_of(point), {x: num(2 * value) for x, value in point.items()}
    near = [*({x: value} for x, value in doubled.items()), doubled]
    if any(_truth(failure, here | moved) is not False for moved in near):
        return False
    return not any(_truth(failure, here | moved) for moved in _escapes(query.claim, list(point), _FAR))


def escaping_families(
    query: Query, point: Point, tried: Sequence[Fraction], only: Term | None = None
) -> Iterator[dict[Term, Term]]:
    """Points that seem to fail whatever the unknown is: they do for each of the values tried."""
    (claim, constant), failure = query, query.false_at({}).goal
    size = app("abs", constant) if 0 in tried else app("abs", constant) + 1 / app("abs", constant)
    size += 1 + math.ceil(max(map(abs, rational_parts(claim.assumptions)), default=0))
    here = terms_of(point)
    # The numbers of the goal, and the other variables, may scale the variable that moves.
    numbers = [abs(number) for number in (*rational_parts([claim.goal]), *point.values()) if number]
    scale = math.ceil(math.prod(max(number, 1 / number) for number in set(numbers)))
    for base, speed in product(dict.fromkeys([size, scale * size] if scale > 1 else [size]), range(4)):
        far = (base, base**2, app("exp", base), app("exp", app("exp", base)))[speed]
        for family in (
            here | moved for moved in _escapes(claim, [x for x in point if only in (x, None)], far)
        ):
            placed = substitute(failure, family)
            truths = (_truth(placed, {constant: num(value)}) for value in tried)
            seen = list(takewhile(lambda found: found is not False, truths))
            if len(seen) == len(tried) and any(seen):
                yield family


def _truth(formula: Term, values: Mapping[Term, Term]) -> bool | None:
    return is_true(substitute(formula, values), budget=Budget(5_000))


def _escapes(claim: Claim, variables: Sequence[Term], far: Term) -> Iterator[dict[Term, Term]]:
    """Each variable at `far` or `-far`, or 1/`far` from a number that may end its range; then all at once."""

    def out(x: Term) -> Term:
        return app("ceil", far) if x.is_integer else far

    for x in variables:
        yield from ({x: out(x)}, {x: -out(x)})
        ends = [ZERO, *map(num, rational_parts([a for a in claim.assumptions if x in a.free]))]
        for end in () if x.is_integer else list(dict.fromkeys(ends))[:_MOST_ENDS]:
            yield {x: 1 / far if end is ZERO else end + 1 / far}
            yield {x: end - 1 / far}
    if len(variables) > 1:
        yield {x: out(x) for x in variables}


def converging_families(
    failure: Term, gap: Term, point: Point, limits: Mapping[Term, Term | None]
) -> Iterator[dict[Term, Term]]:
    """Points, in terms of the gap to the best constant, at which `failure` holds for a few small gaps."""
    speeds: list[Term | None] = [None, gap, gap / 100, gap**2, gap**3]
    for speed in speeds:
        for exact_ends in dict.fromkeys((True, speed is None)):
            family = {}
            for x, limit in limits.items():
                side = 1 if point[x] >= ((estimate(limit) or 0) if limit else 0) else -1
                if limit is None:
                    far = num(point[x]) if speed is None else side / speed
                    family[x] = app("ceil", far) if x.is_integer and speed else far
                elif speed is None or x.is_integer or (exact_ends and limit is num(point[x])):
                    family[x] = limit
                else:
                    family[x] = limit + speed if side > 0 else limit - speed
            if _fails_near(substitute(failure, family), gap):
                yield family
                break
    yield from _along_a_ray(failure, gap, point)


def _along_a_ray(failure: Term, gap: Term, point: Point) -> Iterator[dict[Term, Term]]:
    """Where several variables must keep their proportions as they near their limits."""
    anchors = {x: value.limit_denominator(12) for x, value in point.items()}
    longest = max((abs(point[x] - anchor) for x, anchor in anchors.items()), default=0)
    if not 0 < longest < _TINY or any(x.is_integer for x in point):
        return
    for denominator in (12, 10**4):
        slopes = {x: ((point[x] - anchors[x]) / longest).limit_denominator(denominator) for x in point}
        family = {x: anchor + slopes[x] / 10 * gap for x, anchor in anchors.items()}
        if _fails_near(substitute(failure, family), gap):
            yield family


def _fails_near(failure: Term, gap: Term) -> bool:
    return all(is_true(substitute(failure, {gap: num(NEAR**power)})) for power in (1, 3, 10))
