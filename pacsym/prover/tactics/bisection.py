"""Goals in one unknown: Arb on a bounded interval, and cuts that set tight points and tails apart."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise

import numpy as np

from pacsym.kernel import Proof, calculus
from pacsym.prover.facts import leaves
from pacsym.prover.facts.ranges import numeric_range
from pacsym.prover.goals import Inequality, in_each_case
from pacsym.prover.state.registry import ANALYTIC, INEQUALITY
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck, remembered
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import replace, tidy
from pacsym.prover.tactics.monotonicity import movable, slope_of
from pacsym.sampling.floats import Points
from pacsym.sampling.rounding import Array
from pacsym.terms.logic import all_of, forall_in, le, lt
from pacsym.terms.term import Term, num, var

_MAX_PIECES = 1_500
_MAX_HALVINGS = 150
_FAR = 1e18
_X = var("%t")


def _in_one_unknown(scope: Scope, goal: Inequality) -> tuple[Term, Term, Fraction | None, Fraction | None]:
    unknowns = movable(goal.term)
    body = replace(goal.term, unknowns[0], _X) if len(unknowns) == 1 else goal.term
    if body.free != {_X}:
        raise Stuck
    low, high = numeric_range(scope, unknowns[0])
    return unknowns[0], body, low.value if low else None, high.value if high else None


@INEQUALITY.register(cost=80)
def by_bisection(scope: Scope, goal: Inequality, _: int) -> Proof:
    x, body, low, high = _in_one_unknown(scope, goal)
    if low is None or high is None or low >= high or ("bisected", goal) in scope.memo:
        raise Stuck
    scope.memo["bisected", goal] = True
    if any(not calculus.positive_between(body, _X, end, end) for end in (low, high, (low + high) / 2)):
        raise Stuck
    cuts, pending = [low], [high]
    for __ in range(2 * _MAX_PIECES):
        scope.search.spend(0.1 + body.size / 200)
        if calculus.positive_between(body, _X, cuts[-1], pending[-1]):
            cuts.append(pending.pop())
        else:
            middle = (cuts[-1] + pending[-1]) / 2
            if len(pending) > _MAX_HALVINGS or not calculus.positive_between(body, _X, middle, middle):
                raise Stuck
            pending.append(middle)
        if not pending:
            everywhere = forall_in(_X, num(low), num(high), lt(0, body))
            proof = inferences.specialize(Proof("enclose", everywhere, terms=(body, _X, *map(num, cuts))), x)
            return leaves.conclude(
                scope, goal.formula, proof, *[end.proof for end in numeric_range(scope, x) if end]
            )
    raise Stuck


def _grid(low: Fraction | None, high: Fraction | None) -> Array:
    """Dense near each finite end, and reaching far towards an infinite one."""
    steps = np.logspace(-4, 18, 900)
    start, end = -_FAR if low is None else float(low), _FAR if high is None else float(high)
    pieces = [steps, -steps, np.linspace(-12, 12, 481)]
    pieces += [start + steps] * (low is not None) + [end - steps] * (high is not None)
    if low is not None and high is not None:
        pieces.append(np.linspace(start, end, 400))
    grid: Array = np.unique(np.concatenate(pieces))
    return grid[(start < grid) & (grid < end)]


def _turning_points(body: Term, grid: Array) -> list[float]:
    """Where the function or one of its first derivatives changes sign."""
    points, found = Points.grid(_X, grid), []
    for _ in range(3):
        values, errors = points.values(body)
        clear = np.flatnonzero(np.abs(values) > 4 * errors)
        flips = np.flatnonzero(np.diff(np.sign(values[clear])))
        found += [float(grid[clear[k]] + grid[clear[k + 1]]) / 2 for k in flips]
        body = tidy(slope_of(body, _X))
    return sorted(found)


def _simple(low: float, high: float) -> Fraction:
    """A simple number well inside an interval."""
    middle = Fraction((low + high) / 2)
    near = (middle.limit_denominator(4**k) for k in range(30))
    return next((value for value in near if abs(value - middle) <= (high - low) / 4), middle)


def _cuts(scope: Scope, body: Term, low: Fraction | None, high: Fraction | None) -> list[Fraction]:
    scope.search.spend(3)
    grid = _grid(low, high)
    turns = _turning_points(body, grid) if len(grid) else []
    if not turns:
        raise Stuck
    special = [Fraction(turn).limit_denominator(4) for turn in turns]
    special = [point for point in special if grid[0] < point < grid[-1]]
    special += [end for end in (low, high) if end is not None]
    cuts = set()
    for point in special:
        if not calculus.positive_between(body, _X, point, point):
            cuts.add(point)
            reach = min((abs(turn - point) for turn in turns if abs(turn - point) > 0.03), default=1.0)
            cuts |= {_simple(float(point) - reach, float(point)), _simple(float(point), float(point) + reach)}
    if high is None:
        cuts.add(_simple(turns[-1], turns[-1] + max(abs(turns[-1]) / 4, 1)))
    if low is None:
        cuts.add(_simple(turns[0] - max(abs(turns[0]) / 4, 1), turns[0]))
    return sorted(cut for cut in cuts if (low is None or low < cut) and (high is None or cut < high))


@ANALYTIC.register(cost=70, levels=1)
def by_cutting(scope: Scope, goal: Inequality, depth: int) -> Proof:
    x, body, low, high = _in_one_unknown(scope, goal)
    if ("cut", x) in scope.used or any(end is not None and abs(end) > _FAR for end in (low, high)):
        raise Stuck
    cuts = remembered(scope.memo, ("cuts", goal), lambda: _cuts(scope, body, low, high))
    if not cuts:
        raise Stuck
    pieces = [le(cuts[-1], x), le(x, cuts[0]), *[all_of([le(a, x), le(x, b)]) for a, b in pairwise(cuts)]]
    return inferences.linear(goal.formula, *in_each_case(scope, goal.formula, pieces, depth, mark=("cut", x)))
