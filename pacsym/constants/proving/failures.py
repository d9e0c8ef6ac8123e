"""Proofs that a claim fails: at one value of its unknown, or all through a region."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from itertools import islice

from pacsym.checker.decide import decide
from pacsym.constants.guessing.families import NEAR, escaping_families
from pacsym.constants.guessing.points import Point, as_terms, is_plausible, without_equations
from pacsym.constants.posing.query import Query, Values, assuming, at, denial
from pacsym.constants.proving.certificates import by_cases, by_lemma, combined, every, search
from pacsym.constants.proving.ranges import prove_range
from pacsym.constants.solutions import Counterexample, CounterexampleFamily
from pacsym.kernel import Theorem
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim
from pacsym.terms.logic import eq
from pacsym.terms.substitution import substitute
from pacsym.terms.term import FALSE, Term, app, num

_MOST_PROOFS = 3


def fails(claim: Claim) -> Theorem | Counterexample | None:
    """That it is false or undefined at a point that meets its assumptions."""
    if not claim.variables and (theorem := search(denial(claim))):
        return theorem
    witness = decide(claim).witness
    return Counterexample(claim, witness) if witness else None


def fails_on(query: Query, low: int | None, high: int | None) -> CounterexampleFamily | Counterexample | None:
    """A lone counterexample is one to the failure: the claim holds there."""
    if query.has_other_variables:
        return _fails_at_one_point(query, low, high)
    (false,), (allowed, absurd) = query.ways_to_fail({})
    found = prove_range(Query(false, query.unknown), low, high)
    if isinstance(found, Counterexample) and found.witness.undefined_part:
        found = prove_range(Query(absurd, query.unknown), low, high)
        if isinstance(found, Theorem):
            return _family({}, combined(assuming(allowed, *query.between(low, high)), ()), found)
    return _family({}, found) if isinstance(found, Theorem) else found


def _fails_at_one_point(query: Query, low: int | None, high: int | None) -> CounterexampleFamily | None:
    """A claim for all values of other variables fails throughout if one counterexample serves throughout."""
    nowhere = query.false_at({}, *query.between(low, high))
    if empty := search(Claim(nowhere.assumptions, FALSE), effort=0.1):
        return _family({}, combined(nowhere, [empty]))
    witness = refute(query.at(low or 0), thorough=True).refutation
    if witness is None or (point := as_terms(witness.world.values)) is None:
        return None
    found = prove_range(Query(query.false_at(point), query.unknown), low, high)
    return _family(point, found) if isinstance(found, Theorem) else None


def fails_throughout(query: Query, point: Values, *region: Term) -> CounterexampleFamily | None:
    for claims in query.ways_to_fail(point, *region):
        if is_plausible(claims[-1]) and (theorems := every(search(claim, effort=0.5) for claim in claims)):
            return CounterexampleFamily(point, theorems)
    return None


def fails_everywhere(
    query: Query, point: Point, tried: Iterable[Fraction], only: Term | None = None
) -> CounterexampleFamily | None:
    """`point` is a counterexample for one value of the unknown, and `tried` are some that are allowed.

    Any variable may move with the unknown, or else `only` this one.
    """
    reduced, solved = without_equations(query)
    families = escaping_families(reduced, {x: point[x] for x in point if x not in solved}, list(tried), only)
    for family in islice(families, _MOST_PROOFS):
        family |= {x: substitute(term, family) for x, term in solved.items()}
        if theorem := search(query.false_at(family), effort=0.5):
            return _family(family, theorem)
    return None


def fails_past(
    query: Query, value: Term, upward: bool, point: Values, gap: Term
) -> CounterexampleFamily | None:
    """The point moves with the gap from the value to the unknown, until that is `NEAR`, and then stays."""
    unknown, better = query.unknown, query.past(value, upward)
    moving = query.false_at(point)
    if gap not in moving.goal.free:
        return _family(point, search(assuming(moving, better), effort=0.5))
    moved, edge = (value + step if upward else value - step for step in (gap, num(NEAR)))
    beyond = query.past(edge, upward, "<=")
    near = search(at(assuming(moving, app("<", 0, gap), app("<=", gap, NEAR)), {unknown: moved}), effort=0.5)
    far = near and search(at(assuming(moving, beyond), {gap: num(NEAR)}), effort=0.5)
    if near is None or far is None:
        return None
    capped = app("min", unknown - value if upward else value - unknown, NEAR)
    both = assuming(moving, better, eq(gap, capped))
    moves = by_lemma(assuming(both, query.past(edge, not upward)), near, {}, equal={unknown: moved})
    stays = by_lemma(assuming(both, beyond), far, {}, equal={gap: num(NEAR)})
    joined = moves and stays and by_cases(both, [moves, stays])
    point = {x: substitute(term, {gap: capped}) for x, term in point.items()}
    return _family(point, joined and by_lemma(query.false_at(point, better), joined, {gap.name: capped}))


def _family(point: Values, *found: Theorem | None) -> CounterexampleFamily | None:
    return CounterexampleFamily(point, theorems) if (theorems := every(found)) else None
