"""Looks for a point at which a claim is false or has no value. Every witness is confirmed rigorously."""

from __future__ import annotations

from pacsym.numeric.exact import Budget
from pacsym.numeric.points import World
from pacsym.refuter.candidates import realise
from pacsym.refuter.describing import describe
from pacsym.refuter.findings import Findings, Witness
from pacsym.refuter.goals import open_goal
from pacsym.refuter.grounding import problems
from pacsym.refuter.judge import Judge, Status
from pacsym.refuter.shrinking import shrink, tidy
from pacsym.refuter.witness_search import WitnessSearch
from pacsym.terms.claim import Claim
from pacsym.terms.core import core

__all__ = ["Findings", "Witness", "refute"]

# In operations of the exact evaluator: for all the trials, and for one.
_QUICK_WORK = 30_000, 15_000
_THOROUGH_WORK = 250_000, 50_000
_CLOSED_WORK = 400_000, 400_000
_MOST_PROBLEMS = 12


def refute(claim: Claim, thorough: bool) -> Findings:
    """A quick look or a thorough search. The same claim always gives the same findings.

    After a quick look has met an undefined point, a thorough search may still find a refutation.
    """
    opened, goal = open_goal(claim.goal, claim.assumptions)
    work = _CLOSED_WORK if not claim.variables else _THOROUGH_WORK if thorough else _QUICK_WORK
    judge = Judge(claim.assumptions, opened, goal, *work)
    searches: list[WitnessSearch] = []
    for problem in problems(tuple(map(core, claim.assumptions)), core(opened), thorough):
        searches.append(WitnessSearch(problem, judge))
        searches[-1].glance()
        if judge.is_done or len(searches) == _MOST_PROBLEMS:
            break
    if thorough:
        for search in searches:
            search.run(1 / len(searches))
    tried = max(judge.count, sum(search.points_tried for search in searches))
    if Status.FAILS in judge.first:
        world = shrink(judge, judge.first[Status.FAILS]).world
        return Findings(refutation=describe(goal, opened, world), points_tried=tried, satisfiable=True)
    if Status.UNDEFINED in judge.first:
        world = shrink(judge, judge.first[Status.UNDEFINED]).world
        return Findings(undefined=describe(goal, opened, world), points_tried=tried, satisfiable=True)
    closest = _tightest(judge, searches)
    return Findings(
        points_tried=tried,
        tightest=None if closest is None else describe(goal, opened, closest),
        satisfiable=not judge.first.keys() <= {Status.OUTSIDE},
        points=tuple(world for search in searches for world in _worlds(search)),
    )


def _tightest(judge: Judge, searches: list[WitnessSearch]) -> World | None:
    found = [(search.tightest, search.problem) for search in searches if search.tightest]
    if not found:
        return None
    (_, candidate), problem = min(found, key=lambda item: item[0][0])
    trial = tidy(judge, problem, candidate)
    return trial.world if trial else None


def _worlds(search: WitnessSearch) -> list[World]:
    points = [realise(candidate, Budget(2_000)) for candidate in search.feasible]
    return [world for point in points if point is not None and (world := search.problem.world(point))]
