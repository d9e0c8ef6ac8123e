"""Confirms candidates rigorously, on the claim as written."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from pacsym.numeric.exact import Budget, Undefined, is_true, truth
from pacsym.numeric.grants import grants_hold
from pacsym.numeric.models import evaluator_of, needs_a_model
from pacsym.numeric.points import World
from pacsym.refuter.candidates import Candidate, realise
from pacsym.refuter.describing import Witness, describe
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.logic import finite_range
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import Term, app, subterms

if TYPE_CHECKING:
    from pacsym.refuter.grounding import Problem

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
    values: Mapping[Term, Fraction | Term]  # of the candidate
    world: World


class Judge:
    """Keeps the first trial of each status. Its work is counted, for one trial and for all."""

    def __init__(self, claim: Claim, work: int = 0, work_for_one: int = 0) -> None:
        self.assumptions, self._written = claim.assumptions, claim.goal
        self.needs_a_model = any(map(needs_a_model, (*claim.assumptions, claim.goal)))
        self.opened, self.goal = _open_goal(claim)
        self.work, self.work_for_one = work, work_for_one
        self.first: dict[Status, Trial] = {}
        self.count = 0

    @property
    def is_done(self) -> bool:
        return self.work <= 0 or Status.FAILS in self.first

    @property
    def has_met_assumptions(self) -> bool:
        return not self.first.keys() <= {Status.OUTSIDE}

    def attempt(self, problem: Problem, candidate: Candidate) -> Trial:
        budget = Budget(self.work_for_one)
        values = realise(candidate, budget)
        world = None if values is None else problem.world(values)
        status = Status.OUTSIDE if world is None else self.status(world, budget)
        self.count += 1
        self.work -= self.work_for_one - budget.left + _OVERHEAD * (1 + len(candidate))
        trial = Trial(status, problem, candidate, values or {}, world or World({}))
        self.first.setdefault(status, trial)
        return trial

    def is_inside(self, world: World, budget: Budget) -> bool:
        if not all(holds_in(world, fact, budget) for fact in self.assumptions):
            return False
        return not world.is_model or all(grants_hold(formula, world, budget) for formula in self._granting)

    @cached_property
    def _granting(self) -> list[Term]:
        """No witness may empty the set of a supremum, even one left unread under `exists x in H`."""
        goal = self._written
        suprema = [part for part in subterms(core(goal)) if part.op == "sup" and part.free <= goal.free]
        return [*self.assumptions, goal, *[app("=", part, part) for part in suprema]]

    def status(self, world: World, budget: Budget) -> Status:
        if not self.is_inside(world, budget):
            return Status.OUTSIDE
        status = goal_status(self.opened, world, budget)
        # The index of a finite `forall` must point at the fault, but the whole goal gives the verdict.
        is_fault = status in (Status.FAILS, Status.UNDEFINED)
        goal = self._deciding_goal(world, budget) if is_fault else self.opened
        return status if goal is self.opened else goal_status(goal, world, budget)

    def _deciding_goal(self, world: World, budget: Budget) -> Term:
        """Only the model tells whether a `forall` over a set or a type is finite."""
        if not world.is_model or self._written is self.goal:
            return self.goal
        return self.goal if goal_status(self._written, world, budget) is Status.UNDECIDED else self._written

    def witness(self, world: World) -> Witness:
        return describe(self._deciding_goal(world, Budget()), self.opened, world)


def holds_in(world: World, formula: Term, budget: Budget | None = None) -> bool:
    """Whether it surely has a value and is true."""
    return bool(is_true(formula, world.values, world.outcomes, budget, evaluator_of(world)))


def goal_status(goal: Term, world: World, budget: Budget) -> Status:
    try:
        holds = truth(goal, world.values, world.outcomes, budget, evaluator_of(world))
    except Undefined:
        return Status.UNDEFINED
    return Status.UNDECIDED if holds is None else Status.HOLDS if holds else Status.FAILS


def _open_goal(claim: Claim) -> tuple[Term, Term]:
    """The goal with fresh variables for its outer `forall`s: for all of them, and for the endless ones.

    One value of such a variable can refute it. Where the second is false or has no value, so is the goal.
    """
    taken = [claim.goal, *claim.assumptions]

    def opened(formula: Term) -> tuple[Term, Term]:
        match formula.op, formula.args:
            case "defined", (meaning, *_) if any(part.op == "forall" for part in subterms(meaning)):
                return opened(meaning)
            case "and" | "or" | "surely", parts if parts:
                every, endless = zip(*map(opened, parts), strict=True)
                return formula.with_args(every), formula.with_args(endless)
            case "implies", (premise, consequence):
                whole, partly = opened(consequence)
                return formula.with_args((premise, whole)), formula.with_args((premise, partly))
            case "forall", (bound, body):
                variable = fresh(bound, *taken)
                taken.append(variable)
                whole, partly = opened(substitute(body, {bound: variable}))
                has_inner = any(part.op == "forall" for part in subterms(body))
                return whole, formula if finite_range(formula) and not has_inner else partly
        return formula, formula

    return opened(claim.goal)
