"""Local search in floating point, from many starts at once, toward where a goal is tightest."""

from __future__ import annotations

import numpy as np

from pacsym.sampling.draws import limits, satisfying
from pacsym.sampling.floats import Points
from pacsym.sampling.isolation import Plan
from pacsym.sampling.rounding import Array
from pacsym.terms.term import Term

_CHILDREN = 12


def slack(points: Points, formula: Term, relative: bool = True) -> Array:
    """How far the formula surely is from failing: negative where it clearly fails, inf where unknown."""
    result = _slack(points, formula, 1, relative)
    return np.where(np.isfinite(result), result, np.inf)


def _slack(points: Points, formula: Term, side: int, relative: bool) -> Array:
    op, args = formula.op, formula.args
    if op == "not":
        return _slack(points, args[0], -side, relative)
    if op in ("and", "or", "implies") and args:
        sides = (-side, side) if op == "implies" else (side,) * len(args)
        parts = [_slack(points, arg, way, relative) for arg, way in zip(args, sides, strict=True)]
        combined: Array = (np.fmin if (op == "and") == (side > 0) else np.fmax).reduce(parts)
        return combined
    if op not in ("<", "<=", "=", "!="):
        return (side * points.levels(formula) / 2).astype(np.float64)
    (left, left_error), (right, right_error) = map(points.estimate, args)
    gap = right - left if "<" in op else np.abs(right - left) * (1 if op == "!=" else -1)
    gap = side * gap + 2 * (left_error + right_error)
    size = np.abs(left) + np.abs(right)
    if not relative or not (args[0].free or left.any()) or not (args[1].free or right.any()):
        size = 1 + size  # against 0, a ratio would only show the sign
    return np.where(left_error + right_error <= size / 100, gap / (size + 1e-290), np.nan)


def descend(points: Points, plan: Plan, goal: Term, starts: int, rounds: int, relative: bool) -> Points:
    """The points that the best and some other starts lead to. It stops when the goal clearly fails."""
    random = np.random.default_rng(int(relative))
    scores = slack(points, goal, relative)
    known = np.argsort(scores, kind="stable")[: np.isfinite(scores).sum()]
    if not len(known) or not plan.steps:
        return points.take(known)
    # Most of the best starts sit at one harmless tight point, so the others matter too.
    rows = np.unique(known[(len(known) * np.linspace(0, 0.95, starts) ** 2).astype(np.intp)])
    points = points.take(rows)
    for _ in range(rounds):
        parents = points.take(np.repeat(np.arange(len(points)), _CHILDREN))
        children = _mutate(parents, plan, random)
        scores = np.where(satisfying(children, plan), slack(children, goal, relative), np.inf)
        best = scores.reshape(-1, _CHILDREN).argmin(1) + _CHILDREN * np.arange(len(points))
        points = children.take(best[np.isfinite(scores[best])])
        if not len(points) or scores.min() < 0:
            break
    return points


def _mutate(parents: Points, plan: Plan, random: np.random.Generator) -> Points:
    """Moves each point, but for the first child of each parent. A variable follows its nearer bound."""
    count = len(parents)
    children = Points({}, count, parents.longest)
    moves = np.arange(count) % _CHILDREN > 0
    size = 10 ** random.uniform(-2.5, 0.9, count)
    together, common = random.random(count) < 0.3, random.normal(size=count)
    heeds = np.ones(count, np.bool_)
    for step in plan.steps:
        old, old_error = parents.columns[step.unknown]
        (old_low, _), (old_high, _), _, _ = limits(parents, step, heeds)
        (low, low_error), (high, high_error), _, _ = limits(children, step, heeds)
        lower = np.abs(old - old_low) <= np.abs(old_high - old)
        old_anchor, anchor = np.where(lower, old_low, old_high), np.where(lower, low, high)
        kind, noise = random.random(count), size * np.where(together, common, random.normal(size=count))
        anchored = np.isfinite(old_anchor + anchor) & ((kind < 0.7) | (old == old_anchor))
        old_anchor, anchor = np.where(anchored, old_anchor, 0), np.where(anchored, anchor, 0)
        noise *= moves & (together | (random.random(count) < max(0.25, 1.3 / len(plan.steps))))
        value = anchor + (old - old_anchor) * np.exp(noise)
        value += np.where((kind > 0.55) & (kind < 0.8), noise * (0.1 + np.abs(old)), 0)
        if step.unknown.is_integer:
            value = np.rint(value + np.where(kind < 0.3, np.sign(noise), 0))
        else:
            grid = np.where(kind > 0.97, 2, 12)
            value = np.where((kind > 0.94) & (noise != 0), np.rint(value * grid) / grid, value)
        within = (old >= old_low) & (old <= old_high)
        value = np.where(moves, np.where(within, np.clip(value, low, high), value), old)
        error = np.where(value == low, low_error, np.where(value == high, high_error, 0.0))
        children.add_column(step.unknown, (value + 0.0, np.where(moves, error, old_error)))
    return children
