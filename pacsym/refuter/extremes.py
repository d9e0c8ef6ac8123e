"""Pushes variables, in exact arithmetic, to scales at which floats see nothing."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from pacsym.numeric.exact import Budget, enclose
from pacsym.refuter.candidates import Candidate, Pin, pin, realise
from pacsym.refuter.grounding import Problem
from pacsym.refuter.judge import Judge, Status
from pacsym.sampling.isolation import Plan, Step
from pacsym.terms.term import ONE, ZERO, Term, subterms

_DECADES = (2, 3, 5, 9, 16, 30, 100, 400)
_FAR_DECADES = (100, 1_000)


def _moves(step: Step, earlier: list[Term], relation: Term) -> Iterator[Sequence[Fraction | Pin]]:
    """Ladders of values for one variable, each leading to a bound, to a special value or to infinity."""
    if equations := [bound for bound in step.bounds if bound.op == "="]:
        yield [Pin(-bound.edge, 0, forced=True) for bound in equations if not bound.sure]  # the other root
        return
    if any(part.op in ("sum", "prod") and step.unknown in part.args[3].free for part in subterms(relation)):
        # A sum that grows slowly is cheaper to bound far out than on the way there.
        yield [Fraction(10**k) for k in _FAR_DECADES]
    for side in (1, -1):
        yield [Fraction(side * 10**k) for k in _DECADES]
    edges = []
    for bound in step.bounds:
        for slope in (bound.slope.value,) if bound.slope.op == "num" else (1, -1):
            edges.append(pin(bound, float(slope > 0)))
    # On an irrational bound itself, a strict goal may fail by a tie.
    yield from ([edge, replace(edge, inward=0)] for edge in edges if not edge.strict)
    if step.unknown.is_integer:
        yield [Fraction(1 + 10**k) for k in _DECADES[:4]]
        return
    here = [Pin(term, side) for term in (ZERO, ONE, *earlier[-2:]) for side in (1, -1)]
    for edge in dict.fromkeys([replace(edge, strict=False) for edge in edges] + here):
        yield [replace(edge, offset=Fraction(edge.inward, 10**k)) for k in _DECADES]


def _closeness(relation: Term, candidate: Candidate, judge: Judge) -> float:
    """The logarithm of the relative gap between the sides."""
    allowance, (small, large) = judge.work_for_one // 20, relation.args
    budget = Budget(allowance)
    values = realise(candidate, budget) or {}
    gap, size = (enclose(term, values, budget=budget) for term in (large - small, large))
    judge.work -= allowance - budget.left
    if gap is None or size is None or gap[0] <= 0:
        return math.inf
    ratio = gap[0] / (gap[0] + abs(size[0]) or 1) if size[0] else gap[0]
    return math.log(ratio.numerator) - math.log(ratio.denominator)


def push_to_extremes(
    judge: Judge, problem: Problem, plan: Plan, relation: Term, start: Candidate, work: int
) -> None:
    """Tries each variable's ladders in turn, and goes on from where the relation is tightest."""
    floor = judge.work - work
    is_order = relation.op in ("<", "<=")
    best = _closeness(relation, start, judge) if is_order else -math.inf
    for position, step in enumerate(plan.steps):
        origin, earlier = start, [s.unknown for s in plan.steps[:position]]
        for ladder in _moves(step, earlier, relation):
            rung, misses = origin, 0
            for choice in ladder:
                if judge.is_done or judge.work < floor:
                    return
                candidate = {**origin, step.unknown: choice}
                status = judge.attempt(problem, candidate).status
                rung, misses = (candidate, 0) if status is Status.HOLDS else (rung, misses + 1)
                if misses == 3:
                    break
            if is_order and rung is not origin and position + 1 < len(plan.steps):
                closeness = _closeness(relation, rung, judge)
                if closeness < best:
                    start, best = rung, closeness
