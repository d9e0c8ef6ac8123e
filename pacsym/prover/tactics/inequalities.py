"""Offers an inequality to the solver, and to the tactics of the other stages."""

from __future__ import annotations

from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.facts import leaves
from pacsym.prover.goals import Inequality, by_stages
from pacsym.prover.state.registry import ANALYTIC, DEEP, FORMULA, INEQUALITY, SPLIT, has_binder
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.tactics.cases import has_pieces
from pacsym.prover.tactics.logarithms import is_between_products


@INEQUALITY.register(cost=10)
def by_linear_arithmetic(scope: Scope, goal: Inequality, _: int) -> Proof:
    return or_stuck(leaves.thoroughly(scope, goal.formula, 0, linear_only=True))


@INEQUALITY.register(cost=60)
def by_nonlinear_arithmetic(scope: Scope, goal: Inequality, depth: int) -> Proof:
    return or_stuck(leaves.thoroughly(scope, goal.formula, min(depth, 1)))


@INEQUALITY.register(cost=70)
def by_splitting(scope: Scope, goal: Inequality, depth: int) -> Proof:
    return by_stages(scope, goal.formula, depth, SPLIT)


@INEQUALITY.register(cost=90, depths=DEEP)
def by_deeper_search(scope: Scope, goal: Inequality, depth: int) -> Proof:
    """Where an equivalent form has had the full depth, the other tactics get less."""
    formula, binds = goal.formula, has_binder(goal.formula)
    left = depth - (not binds and is_between_products(scope, goal)) - has_pieces(scope, formula)
    if left < 1:
        raise Stuck
    for stage in (FORMULA, ANALYTIC) if binds else (ANALYTIC, FORMULA):
        with suppress(Stuck):
            return by_stages(scope, formula if stage is FORMULA else goal, left, stage)
    return or_stuck(leaves.thoroughly(scope, formula, left))
