"""Confirms candidates rigorously, on the claim as written."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from pacsym.numeric.exact import Budget, Undefined, truth
from pacsym.numeric.points import World
from pacsym.refuter.candidates import Candidate, realise
from pacsym.refuter.grounding import Problem
from pacsym.terms.term import Term

_OVERHEAD = 15  # of one trial, in operations


class Status(Enum):
    OUTSIDE = auto()  # the assumptions are not known to hold
    UNDECIDED = auto()
    HOLDS = auto()
    FAILS = auto()
    UNDEFINED = auto()


@dataclass(frozen=True)
class Trial:
    status: Status
    problem: Problem
    candidate: Candidate
    world: World


class Judge:
    """Keeps the first trial of each status. Its work is counted, for one trial and for all."""

    def __init__(
        self, assumptions: tuple[Term, ...], opened: Term, goal: Term, work: int, work_for_one: int
    ) -> None:
        self.assumptions, self.opened, self.goal = assumptions, opened, goal
        self.work, self.work_for_one = work, work_for_one
        self.first: dict[Status, Trial] = {}
        self.count = 0

    @property
    def is_done(self) -> bool:
        return self.work <= 0 or Status.FAILS in self.first

    def attempt(self, problem: Problem, candidate: Candidate) -> Trial:
        budget = Budget(self.work_for_one)
        values = realise(candidate, budget)
        world = None if values is None else problem.world(values)
        status = Status.OUTSIDE if world is None else self._status(world, budget)
        self.count += 1
        self.work -= self.work_for_one - budget.left + _OVERHEAD * (1 + len(candidate))
        trial = Trial(status, problem, candidate, world or World({}))
        self.first.setdefault(status, trial)
        return trial

    def _status(self, world: World, budget: Budget) -> Status:
        try:
            if not all(truth(fact, world.values, world.outcomes, budget) for fact in self.assumptions):
                return Status.OUTSIDE
        except Undefined:
            return Status.OUTSIDE
        status = _outcome(self.opened, world, budget)
        # The index of a finite `forall` must point at the fault, but the whole goal gives the verdict.
        is_fault = status in (Status.FAILS, Status.UNDEFINED)
        return _outcome(self.goal, world, budget) if is_fault and self.goal is not self.opened else status


def _outcome(goal: Term, world: World, budget: Budget) -> Status:
    try:
        holds = truth(goal, world.values, world.outcomes, budget)
    except Undefined:
        return Status.UNDEFINED
    return Status.UNDECIDED if holds is None else Status.HOLDS if holds else Status.FAILS
