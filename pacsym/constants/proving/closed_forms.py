"""Guesses a best constant's exact value, and proves that it is the best."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from pacsym.checker.decide import decide
from pacsym.constants.guessing.algebra import tidied
from pacsym.constants.guessing.pattern_search import Fault, Point
from pacsym.constants.numbers import as_number, estimate
from pacsym.constants.posing.reading import assuming, at
from pacsym.constants.proving.certificates import attempt
from pacsym.kernel.polynomials import TooLarge
from pacsym.language.shadowing import apart_from, shadowing
from pacsym.numeric.exact import Undefined, truth
from pacsym.prover.state.scope import negation
from pacsym.prover.symbolic.algebra import root
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.logic import all_of, conjuncts, le, lt
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import ONE, RELATIONS, Term, app, num, var
from pacsym.theories.exponentials import E
from pacsym.theories.reals import PI

_IRRATIONALS = (
    *(E, PI, app("log", 2), app("sqrt", 2), app("sqrt", 3), app("sqrt", 5)),
    *(app("sqrt", PI), app("sqrt", 2 * PI), app("sqrt", E), app("sqrt", 2 * E), E**2, PI**2),
)
_FAR = 10**6
_NEAR = Fraction(1, 10**6)
_START = Fraction(1, 1000)  # a family of counterexamples serves this far past the best constant
_MOST_FAMILIES = 4


@dataclass(frozen=True)
class ClosedForm:
    value: Term
    attained: bool  # if not, the claim is proved for every constant on the good side of it


def closed_form(
    claim: Claim,
    constant: Term,
    largest: bool,
    fault: Fault,
    reach: Fraction,
    solved: Mapping[Term, Term],
) -> ClosedForm | None:
    """The best constant, if it is proved to serve and every better one is proved to fail.

    It lies within `reach` of the fault. `solved` gives the variables that the fault's point leaves out.
    """
    if fault.point is None:
        return None
    limits = {x: _limit_of(x, value) for x, value in fault.point.items()}
    for guess in dict.fromkeys(_guesses(at(claim, solved), constant, fault, reach, limits)):
        value = apart_from(claim.variables, guess)
        if shadowing(claim.variables, [value]):
            continue
        better = lt(value, constant) if largest else lt(constant, value)
        if not _is_unbeaten(claim, constant, value, largest, fault.point, limits, solved, better):
            continue
        there = decide(at(claim, {constant: value})).verdict
        if there == "proved":
            return ClosedForm(value, True)
        if there != "open" and decide(assuming(claim, app("<", *better.args[::-1]))).verdict == "proved":
            return ClosedForm(value, False)
    return None


def _multiples(number: Fraction, tolerance: Fraction) -> Iterator[Term]:
    """Simple fractions near the number, and then simple multiples of the usual irrationals."""
    for largest in (16, 1000):
        if abs((fraction := number.limit_denominator(largest)) - number) <= tolerance:
            yield _fraction_times(fraction, ONE, 1)
    for irrational, power in product(_IRRATIONALS, (1, -1)):
        size = (estimate(irrational) or Fraction(1)) ** power
        fraction = (number / size).limit_denominator(16)
        if 0 < abs(fraction.numerator) <= 64 and abs(fraction * size - number) <= min(tolerance, _NEAR):
            yield _fraction_times(fraction, irrational, power)


def _fraction_times(fraction: Fraction, factor: Term, power: int) -> Term:
    top, bottom = num(abs(fraction.numerator)), num(fraction.denominator)
    if factor is not ONE and power > 0:
        top = factor if top is ONE else top * factor
    elif factor is not ONE:
        bottom = factor if bottom is ONE else bottom * factor
    top = -top if fraction < 0 else top
    return top if bottom is ONE else top / bottom


def _limit_of(x: Term, value: Fraction) -> Term | None:
    """The round number that a counterexample's value seems to head for. None is infinity."""
    if abs(value) > _FAR:
        return None
    return as_number(next(_multiples(value, _NEAR), num(value)))


def _guesses(
    claim: Claim, constant: Term, fault: Fault, reach: Fraction, limits: Mapping[Term, Term | None]
) -> Iterator[Term]:
    yield from _multiples(fault.constant, min(reach, _NEAR / 10**4))
    ends = {x: limit for x, limit in limits.items() if limit}
    links = [part for part in conjuncts(core(claim.goal)) if part.op in RELATIONS and constant in part.free]
    is_round = all(end.op != "num" or end.value.denominator <= 1000 for end in ends.values())
    for link in links if is_round and len(ends) == len(limits) else ():
        with suppress(TooLarge, ZeroDivisionError):
            tie = root(substitute(link.args[0] - link.args[1], ends), constant)
            value = estimate(tie) if tie else None
            if tie and value is not None and abs(value - fault.constant) <= reach:
                yield tidied(tie)
    if abs((simple := fault.constant.limit_denominator(16)) - fault.constant) <= reach:
        yield _fraction_times(simple, ONE, 1)


def _is_unbeaten(
    claim: Claim,
    constant: Term,
    value: Term,
    largest: bool,
    point: Point,
    limits: Mapping[Term, Term | None],
    solved: Mapping[Term, Term],
    better: Term,
) -> bool:
    """Whether each better constant is proved to have a counterexample: one for all, or one that moves."""
    own = tuple(a for a in claim.assumptions if a.free <= {constant})
    others = [a for a in claim.assumptions if a not in own]
    failure = substitute(all_of([*others, negation(core(claim.goal))]), solved)
    gap = fresh(var("t"), failure)
    past = value + gap if largest else value - gap
    for family in list(_families(failure, constant, past, gap, point, limits))[:_MOST_FAMILIES]:
        moving = substitute(failure, family)
        if gap not in moving.free:
            needed = [Claim((*own, better), moving)]
        else:
            beyond = le(value + _START, constant) if largest else le(constant, value - _START)
            near = at(Claim((*own, lt(0, gap), le(gap, _START)), moving), {constant: past})
            needed = [near, Claim((*own, beyond), substitute(moving, {gap: num(_START)}))]
        if all(attempt(part, effort=0.5).proof for part in needed):
            return True
    return False


def _families(
    failure: Term, constant: Term, past: Term, gap: Term, point: Point, limits: Mapping[Term, Term | None]
) -> Iterator[dict[Term, Term]]:
    """Points, in terms of the gap to the best constant, that fail at a few small gaps."""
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
            if _fails_near(substitute(failure, {**family, constant: past}), gap):
                yield family
                break
    yield from _along_a_ray(failure, constant, past, gap, point)


def _along_a_ray(
    failure: Term, constant: Term, past: Term, gap: Term, point: Point
) -> Iterator[dict[Term, Term]]:
    """Where several variables must keep their proportions as they near their limits."""
    anchors = {x: value.limit_denominator(12) for x, value in point.items()}
    longest = max((abs(point[x] - anchor) for x, anchor in anchors.items()), default=0)
    if not 0 < longest < _NEAR or any(x.is_integer for x in point):
        return
    for denominator in (12, 10**4):
        slopes = {
            x: ((point[x] - anchor) / longest).limit_denominator(denominator) for x, anchor in anchors.items()
        }
        family = {x: anchor + slopes[x] / 10 * gap for x, anchor in anchors.items()}
        if _fails_near(substitute(failure, {**family, constant: past}), gap):
            yield family


def _fails_near(failure: Term, gap: Term) -> bool:
    try:
        return all(truth(failure, {gap: _START**power}) for power in (1, 3, 10))
    except Undefined:
        return False
