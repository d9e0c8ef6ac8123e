"""A few small models of a claim's assumptions. A goal that is false in one is not worth a search."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from pacsym.numeric.exact import Budget, Undefined, truth
from pacsym.numeric.models import ModelScope
from pacsym.numeric.points import World
from pacsym.prover.objects.core.context import Context
from pacsym.refuter.judge import Judge
from pacsym.refuter.model_search import ModelSearch
from pacsym.terms.claim import Claim
from pacsym.terms.logic import forall, implies, surely
from pacsym.terms.term import Term, app

_COUNT = 10
_OPERATIONS_TO_FIND, _OPERATIONS_FOR_A_GOAL = 12_000, 2_500
_OPERATIONS_A_UNIT = 250  # of the search's work
_WORK_BEFORE = 15  # Most proofs are found sooner than any model.


class Examples:
    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        self._answers: dict[Term, bool] = {}

    @cached_property
    def _worlds(self) -> list[World]:
        """Empty sets meet most assumptions, and tell nothing."""
        sets = [v for v in self._claim.variables if v.type.name == "set"]
        fuller = Claim((*self._claim.assumptions, *[app("nonempty", H) for H in sets]), self._claim.goal)
        found = (
            ModelSearch(Judge(claim)).examples(_COUNT, _OPERATIONS_TO_FIND)
            for claim in dict.fromkeys([fuller, self._claim])
        )
        return next(filter(None, found), [])

    def contradict(self, context: Context, goal: Term) -> bool:
        if context.search.spent < _WORK_BEFORE:
            return False
        formula = surely(self._at_the_root(context, goal))
        if formula not in self._answers:
            self._answers[formula] = any(self._is_false(context, formula, world) for world in self._worlds)
        return self._answers[formula]

    def _at_the_root(self, context: Context, goal: Term) -> Term:
        while context.parent:
            if not context.is_witness or context.opened in goal.free:
                goal = implies(context.guard, goal)
                if context.opened and context.opened not in self._claim.variables:
                    goal = forall(context.opened, goal)
            context = context.parent
        return goal

    @staticmethod
    def _is_false(context: Context, formula: Term, world: World) -> bool:
        budget, holds = Budget(_OPERATIONS_FOR_A_GOAL), None
        with suppress(Undefined):
            holds = truth(formula, world.values, world.outcomes, budget, ModelScope)
        context.search.spend((_OPERATIONS_FOR_A_GOAL - budget.left) / _OPERATIONS_A_UNIT)
        return holds is False
