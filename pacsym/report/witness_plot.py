"""The two sides of a failed step along one variable, through the point where it fails."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from pacsym.checker.verdicts import Witness
from pacsym.numeric.exact import Budget, Undefined, enclose, truth
from pacsym.terms.claim import Claim
from pacsym.terms.term import Term
from pacsym.terms.types import INT

WIDTH, HEIGHT = 440, 230
LEFT, RIGHT, TOP, BOTTOM = 58, 424, 12, 192
_STEPS_EACH_WAY = 30
_INTEGER_STEPS_EACH_WAY = 8
_VARIABLES_TRIED = 3
_WORK_A_POINT = 2_000
_LARGEST = 1e300


@dataclass(frozen=True)
class PlotPoint:
    x: Fraction
    left: float | None
    right: float | None
    fails: bool


@dataclass(frozen=True)
class Plot:
    """In the coordinates of the picture."""

    variable: Term
    fixed: bool  # other variables keep their values
    discrete: bool
    curves: tuple[list[list[tuple[float, float]]], ...]  # for each side, its unbroken stretches
    failing: list[tuple[float, float]]  # the start and width of each stretch where the step fails
    at: float
    marks: list[float]  # the height of each side at the failing point
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def plot_through(witness: Witness, claim: Claim) -> Plot | None:
    """None where there is no number to vary, as in a claim about events, sets or unknown functions."""
    relation = witness.relation
    if relation is None or witness.table or witness.world.is_model or not relation.free:
        return None
    try:
        point = {v: Fraction(witness.values[v.name]) for v in claim.variables if v.name in witness.values}
    except ValueError:
        return None
    if not relation.free <= set(point):
        return None
    # A variable that both sides hold shows best how they cross.
    order = sorted(relation.free, key=lambda v: (-sum(v in side.free for side in relation.args), v.name))
    assumptions = [*claim.assumptions, *(claim.goal.args[:1] if claim.goal.op == "implies" else ())]
    sweeps = [(v, _sweep(relation, assumptions, point, v)) for v in order[:_VARIABLES_TRIED]]
    variable, samples = max(sweeps, key=lambda sweep: (len({s.fails for s in sweep[1]}), len(sweep[1]) > 5))
    if len(samples) < 2 or not any(sample.x == point[variable] for sample in samples):
        return None
    return _drawn(variable, samples, point[variable], fixed=len(relation.free) > 1)


def _sweep(
    relation: Term, assumptions: Sequence[Term], point: Mapping[Term, Fraction], variable: Term
) -> list[PlotPoint]:
    """Samples where the assumptions hold. The window narrows until they hold in much of it."""
    centre = point[variable]
    relevant = [assumption for assumption in assumptions if variable in assumption.free]
    if variable.type.result is INT:
        reach, steps = _INTEGER_STEPS_EACH_WAY, [Fraction(max(1, abs(centre) // 16))]
    else:
        reach = _STEPS_EACH_WAY
        steps = [2 * (abs(centre) or 1) / (reach * Fraction(4) ** zoom) for zoom in range(4)]
    allowed: list[Fraction] = []
    for step in steps:
        xs = [centre + step * n for n in range(-reach, reach + 1)]
        allowed = [x for x in xs if all(_holds(formula, {**point, variable: x}) for formula in relevant)]
        if len(allowed) > reach // 2:
            break
    samples = []
    for x in allowed if abs(centre) < _LARGEST else []:
        moved = {**point, variable: x}
        left, right = (_value(side, moved) for side in relation.args)
        samples.append(PlotPoint(x, left, right, x == centre or _holds(relation, moved) is False))
    return [sample for sample in samples if sample.left is not None or sample.right is not None]


def _holds(formula: Term, point: Mapping[Term, Fraction]) -> bool | None:
    try:
        return truth(formula, point, budget=Budget(_WORK_A_POINT)) if formula.free <= set(point) else None
    except Undefined:
        return None


def _value(side: Term, point: Mapping[Term, Fraction]) -> float | None:
    bounds = enclose(side, point, bits=64, budget=Budget(_WORK_A_POINT))
    return float(bounds[0]) if bounds and abs(bounds[0]) < _LARGEST else None


def _drawn(variable: Term, samples: list[PlotPoint], centre: Fraction, fixed: bool) -> Plot:
    here = next(sample for sample in samples if sample.x == centre)
    marked = [value for value in (here.left, here.right) if value is not None]
    values = sorted(value for sample in samples for value in (sample.left, sample.right) if value is not None)
    low, high = min(marked), max(marked)
    # Far values are cut off, or a pole nearby would flatten the gap at the failing point.
    reach = 12 * (high - low) or float("inf")
    low, high = max(values[0], low - reach), min(values[-1], high + reach)
    margin = (high - low) * 0.08 or abs(high) or 1.0
    first, last = samples[0].x, samples[-1].x
    step = min(b.x - a.x for a, b in zip(samples, samples[1:], strict=False))

    def across(x: Fraction) -> float:
        return round(LEFT + (RIGHT - LEFT) * float((x - first + step / 2) / (last - first + step)), 1)

    def up(y: float) -> float:
        share = min(50.0, max(-50.0, (y - low + margin) / (high - low + 2 * margin)))
        return round(BOTTOM - (BOTTOM - TOP) * share, 1)

    def stretches(chosen: list[PlotPoint]) -> list[list[PlotPoint]]:
        runs = groupby(enumerate(chosen), key=lambda numbered: numbered[1].x - numbered[0] * step)
        return [[sample for _, sample in run] for _, run in runs]

    def curve(side: str) -> list[list[tuple[float, float]]]:
        known = [sample for sample in samples if getattr(sample, side) is not None]
        return [[(across(s.x), up(getattr(s, side))) for s in stretch] for stretch in stretches(known)]

    failing = stretches([sample for sample in samples if sample.fails])
    spans = [(across(run[0].x - step / 2), across(run[-1].x + step / 2)) for run in failing]
    ends = [x for x in (first, last) if abs(across(x) - across(centre)) > 50]
    return Plot(
        variable,
        fixed,
        variable.type.result is INT,
        (curve("left"), curve("right")),
        [(start, round(end - start, 1)) for start, end in spans],
        across(centre),
        [up(value) for value in marked],
        [(across(x), f"{float(x):.4g}") for x in (centre, *ends)],
        [(up(y), f"{y:.3g}") for y in dict.fromkeys((low, (low + high) / 2, high))],
    )
