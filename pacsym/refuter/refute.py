"""Looks for a point at which a claim is false or has no value. Every witness is confirmed rigorously."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from pacsym.numeric.exact import Budget
from pacsym.numeric.points import World
from pacsym.refuter.candidates import realise, to_digits
from pacsym.refuter.describing import Witness
from pacsym.refuter.grounding import problems
from pacsym.refuter.judge import Judge, Status
from pacsym.refuter.shrinking import shrink
from pacsym.refuter.witness_search import WitnessSearch
from pacsym.terms.claim import Claim
from pacsym.terms.core import core

if TYPE_CHECKING:
    from pacsym.refuter.model_search import ModelSearch

# In operations of the exact evaluator: for all the trials, and for one.
_QUICK_WORK = 30_000, 15_000
_THOROUGH_WORK = 250_000, 50_000
_CLOSED_WORK = 400_000, 400_000
_MOST_PROBLEMS = 12
# For a claim that needs a model: in all by the end of the quick look, and of each thorough stage.
_MODEL_WORK = 9_000, 70_000, 500_000


@dataclass(frozen=True)
class Findings:
    """`undefined` and `tightest` are given only if there is no refutation."""

    refutation: Witness | None = None
    undefined: Witness | None = None
    points_tried: int = 0
    tightest: Witness | None = None  # from a thorough search only
    satisfiable: bool = False  # a point was rigorously seen to satisfy the assumptions
    points: tuple[World, ...] = ()  # for the cross-check, which tests the assumptions itself

    @property
    def fault(self) -> Witness | None:
        return self.refutation or self.undefined


def refute(claim: Claim, thorough: bool) -> Findings:
    """A quick look or a thorough search. The same claim always gives the same findings.

    After a quick look has met an undefined point, a thorough search may still find a refutation.
    """
    if thorough:
        return ThoroughSearch(claim).findings
    judge = _judge(claim, thorough=False)
    if not judge.needs_a_model:
        return _findings(judge, _glance(judge, thorough=False))
    search = _model_search(judge)
    if search.run(_MODEL_WORK[0]):
        search.run(_MODEL_WORK[1])  # for a refutation in a finite model, if that is not what it found
    return _model_findings(search, thorough=False)


class ThoroughSearch:
    """In two stages, each run when it is first asked for."""

    def __init__(self, claim: Claim) -> None:
        self._claim = claim

    def finds_cheaply(self) -> bool:
        if self._judge.needs_a_model:
            return self._of_models.run(_MODEL_WORK[1])
        return bool(self._in_floats) and not self._judge.first.keys().isdisjoint(
            (Status.FAILS, Status.UNDEFINED)
        )

    def finds(self) -> bool:
        return self.findings.fault is not None

    @cached_property
    def _judge(self) -> Judge:
        return _judge(self._claim, thorough=True)

    @cached_property
    def _of_models(self) -> ModelSearch:
        return _model_search(self._judge)

    @cached_property
    def _in_floats(self) -> list[WitnessSearch]:
        searches = _glance(self._judge, thorough=True)
        for search in searches:
            search.run_in_floats(1 / len(searches))
        return searches

    @cached_property
    def findings(self) -> Findings:
        if self._judge.needs_a_model:
            for work in _MODEL_WORK[1:]:
                self._of_models.run(work)
            return _model_findings(self._of_models, thorough=True)
        searches = self._in_floats
        for search in searches:
            search.run_exactly(1 / len(searches))
        return _findings(self._judge, searches)


def _judge(claim: Claim, thorough: bool) -> Judge:
    work = _CLOSED_WORK if not claim.variables else _THOROUGH_WORK if thorough else _QUICK_WORK
    return Judge(claim, *work)


def _model_search(judge: Judge) -> ModelSearch:
    from pacsym.refuter.model_search import ModelSearch  # A claim about numbers starts sooner without it.

    return ModelSearch(judge)


def _model_findings(search: ModelSearch, thorough: bool) -> Findings:
    tried, judge = search.models_tried, search.judge
    if fault := search.simplest_fault():
        witness = judge.witness(fault)
        refutation, undefined = (
            (witness, None) if search.refutes and not witness.undefined_part else (None, witness)
        )
        return Findings(refutation, undefined, points_tried=tried, satisfiable=True)
    points, tightest = search.models_inside(), search.tightest() if thorough else None
    return Findings(None, None, tried, judge.witness(tightest) if tightest else None, bool(points), points)


def _glance(judge: Judge, thorough: bool) -> list[WitnessSearch]:
    searches: list[WitnessSearch] = []
    for problem in problems(tuple(map(core, judge.assumptions)), core(judge.opened), thorough):
        searches.append(WitnessSearch(problem, judge))
        searches[-1].glance()
        if judge.is_done or len(searches) == _MOST_PROBLEMS:
            break
    return searches


def _findings(judge: Judge, searches: list[WitnessSearch]) -> Findings:
    tried = max(judge.count, sum(search.points_tried for search in searches))
    if trial := judge.first.get(Status.FAILS) or judge.first.get(Status.UNDEFINED):
        witness = judge.witness(shrink(judge, trial).world)
        refutation, undefined = (witness, None) if trial.status is Status.FAILS else (None, witness)
        return Findings(refutation, undefined, points_tried=tried, satisfiable=True)
    return Findings(
        points_tried=tried,
        tightest=_tightest(judge, searches),
        satisfiable=judge.has_met_assumptions,
        points=tuple(world for search in searches for world in _worlds(search)),
    )


def _tightest(judge: Judge, searches: list[WitnessSearch]) -> Witness | None:
    """With as few digits as keep it within the assumptions, and the goal from failing there."""
    found = [(*search.tightest, search.problem) for search in searches if search.tightest]
    if not found:
        return None
    _, candidate, problem = min(found, key=lambda item: item[0])
    for digits in (3, 6, 17):
        short = {v: to_digits(x, digits) if isinstance(x, Fraction) else x for v, x in candidate.items()}
        if (trial := judge.attempt(problem, short)).status in (Status.HOLDS, Status.UNDECIDED):
            return judge.witness(trial.world)
    return None


def _worlds(search: WitnessSearch) -> list[World]:
    points = [realise(candidate, Budget(2_000)) for candidate in search.feasible]
    return [world for point in points if point is not None and (world := search.problem.world(point))]
