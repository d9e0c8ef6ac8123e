"""Draws points that satisfy given facts, many of them on boundaries and at special values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pacsym.sampling.floats import LEANS_TRUE, LONGEST_LOOP, Points, unknowns
from pacsym.sampling.isolation import Plan, Step, make_plan
from pacsym.sampling.rounding import Array, Estimate
from pacsym.terms.term import BINDERS, Term

Mask = NDArray[np.bool_]
_SPECIAL = np.array([0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 4, 0.5, 0.5, 0.25, -1, -1, -2])


@dataclass(frozen=True)
class Dice:
    """The random choices for one unknown, one for each point."""

    share: Array  # of the way from the lower bound to the upper, strictly inside
    step: Array  # from the only bound, or from 0
    relative: Mask  # the step is in units of the bound
    negative: Mask  # with no bound, step downward; with two, sit on the upper
    on_edge: Mask  # sit on a bound that is attained
    special: Array  # a value to take if it is within the bounds, else nan
    copy: Mask  # take the value of an earlier unknown, if it is within the bounds
    heeds: Mask  # keep to the bounds that are not sure


@lru_cache(maxsize=256)
def roll(seed: int, slot: int, count: int, integer: bool, decades: float) -> Dice:
    """Choices whose steps and distances from the bounds spread over this many powers of ten."""
    random = np.random.default_rng([seed, slot])
    kind, style, side, extra, plain = random.random((5, count))
    # A point's unknowns are tame or special together, since a tight case needs them all at once.
    mood = np.random.default_rng([seed]).random(count)
    reach = decades * np.where(mood < 0.6, 0.3, 1.0) * random.uniform(-1, 1, count)
    near = 0.5 * 10 ** -np.abs(reach)
    at_an_end = np.where(side < 0.55, near, 1 - np.maximum(near, 1e-15))
    share = np.where(style < 0.45, 0.01 + 0.98 * plain, at_an_end)
    step = np.where(style < 0.35, 0.01 + 3 * plain, 10**reach)
    if integer:
        step = np.where(style < 0.7, np.floor(1 + 9 * plain**2), np.ceil(10 ** np.abs(0.8 * reach)))
        step = np.where((style > 0.7) & (style < 0.8), np.ceil(plain * min(8 * decades**2, 300)), step)
    kind = kind * np.where(mood < 0.25, 0.5, 1.2)
    special = _SPECIAL[random.integers(len(_SPECIAL), size=count)]
    return Dice(
        share=share,
        step=step,
        relative=extra < (0.15 if integer else 0.4),
        negative=side > 0.62,
        on_edge=kind < 0.22,
        special=np.where((kind > 0.18) & (kind < 0.41), np.floor(special) if integer else special, np.nan),
        copy=(kind >= 0.41) & (kind < 0.5),
        heeds=random.random(count) < 0.85,
    )


def limits(points: Points, step: Step, heeds: Mask) -> tuple[Estimate, Estimate, Mask, Mask]:
    """The lower and upper bounds of an unknown at each point, and whether each is attained."""
    zero = np.zeros(len(points))
    sides = {-1: ((zero - np.inf, zero), zero > 0), 1: ((zero + np.inf, zero), zero > 0)}
    for bound in step.bounds:
        edge, error = points.estimate(bound.edge)
        is_known = bound.slope.op == "num"
        slope = float(bound.slope.value > 0) - 0.5 if is_known else points.estimate(bound.slope)[0]
        for side, ((old, old_error), closed) in sides.items():
            if bound.op != "=" and is_known and slope * side < 0:
                continue
            new, new_error, attained = edge, error, bound.op != "<"
            if step.unknown.is_integer:
                inward = side * edge
                new = side * (np.floor(inward + error) if attained else np.ceil(inward - error) - 1)
                new_error, attained = zero, True
            tighter = new < old if side > 0 else new > old
            if bound.op != "=":
                tighter &= (slope * side > 0) if bound.sure else (slope * side > 0) & heeds
            estimate = np.where(tighter, new, old), np.where(tighter, new_error, old_error)
            sides[side] = estimate, (closed | tighter if attained else closed & ~tighter)
    return sides[-1][0], sides[1][0], sides[-1][1], sides[1][1]


def _draw(points: Points, step: Step, dice: Dice, earlier: Array | None) -> Estimate:
    (low, low_error), (high, high_error), low_closed, high_closed = limits(points, step, dice.heeds)
    has_low, has_high = low > -np.inf, high < np.inf
    anchor = np.where(has_low, low, np.where(has_high, high, 0.0))
    distance = np.where(dice.relative & (anchor != 0), dice.step * np.abs(anchor), dice.step)
    value = anchor + np.where(~has_low & (has_high | dice.negative), -distance, distance)
    value = np.where(has_low & has_high, low + (high - low) * dice.share, value)
    wish = dice.special if earlier is None else np.where(dice.copy, earlier, dice.special)
    value = np.where((low < wish) & (wish < high), wish, value)
    if step.unknown.is_integer:
        value = np.rint(value)
    value = np.where(high_closed & dice.on_edge, high, value)
    value = np.where(low_closed & dice.on_edge & ~(high_closed & dice.negative), low, value)
    # A point on a bound stands for the true boundary point, so it takes on the bound's error.
    return value + 0.0, np.where(value == low, low_error, np.where(value == high, high_error, 0.0))


def satisfying(points: Points, plan: Plan) -> Mask:
    keep = np.ones(len(points), np.bool_)
    for value, _ in points.columns.values():
        keep &= np.isfinite(value)
    for fact in plan.facts:
        keep &= points.levels(fact) >= LEANS_TRUE
    return keep


def draw(plan: Plan, count: int, seed: int, decades: float = 3.0, longest: int = LONGEST_LOOP) -> Points:
    """Those of `count` draws that satisfy the facts."""
    points = Points({}, count, longest)
    with np.errstate(all="ignore"):
        for slot, step in enumerate(plan.steps):
            dice = roll(seed, slot, count, step.unknown.is_integer, decades)
            drawn = [value for value, _ in points.columns.values()]
            earlier = np.where(dice.relative, drawn[(seed + slot // 2) % slot], drawn[-1]) if slot else None
            points.add_column(step.unknown, _draw(points, step, dice, earlier))
    return points.take(np.flatnonzero(satisfying(points, plan)))


@lru_cache(maxsize=20_000)
def columns_for(term: Term) -> frozenset[Term]:
    """The unknowns of a term, even if it is a formula that cannot be run, and its numeric variables."""
    found = unknowns(term)
    if found is None:
        inside = frozenset().union(*[columns_for(arg) for arg in term.args if not arg.parameters])
        found = frozenset(part for part in inside if term.op not in BINDERS or term.args[0] not in part.free)
    return found | {variable for variable in term.free if not (variable.parameters or variable.is_formula)}


def sample(facts: Sequence[Term], terms: Sequence[Term], count: int = 160, seed: int = 0) -> Points:
    """Up to `count` points that satisfy the facts, with the columns that the facts and terms need.

    A part that cannot be evaluated, such as f(x) or Pr(A), is drawn as if it were a variable. Facts that
    cannot be run are ignored.
    """
    plan = make_plan(tuple(facts), frozenset().union(*map(columns_for, (*facts, *terms))))
    points = draw(plan, count + count // 2, seed)
    if len(points) < count // 4:
        points = draw(plan, 8 * count, seed)
    return points.take(np.arange(count)) if len(points) > count else points
