"""Methods that read the goal as it was written, since its normal form hides what its author had in mind."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import leaves, signs
from pacsym.prover.facts.normal import normal, normal_fact
from pacsym.prover.goals import first, prove
from pacsym.prover.rewrites.recurrences import CLOSED_FORMS, recurrences_for
from pacsym.prover.state.registry import BOUND, WRITTEN
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, gap, takes_a_mean, tidy
from pacsym.prover.tactics.reindexing import by_reindexing
from pacsym.terms.term import BINDERS, RELATIONS, ZERO, Term

_WORK = 450
_WORK_WITH_A_FACT = 150


@WRITTEN.register(*RELATIONS, cost=10, depths=(0, 2), work=_WORK)
def by_closed_forms(scope: Scope, goal: Term, depth: int) -> Proof:
    if not recurrences_for(scope, goal):
        raise Stuck
    solving = scope.knowing([], mark=CLOSED_FORMS)
    solving.newcomers = None  # Its sums have normal forms that its parent's lack.
    return first(partial(prove, solving, goal, left) for left in (depth, depth + 1))


@WRITTEN.register(*RELATIONS, cost=30, depths=(0,), work=_WORK)
def by_early_reindexing(scope: Scope, goal: Term, _: int) -> Proof:
    new, used = normal(scope, goal)
    return inferences.transport(by_reindexing(scope, new, 1), goal, used)


@WRITTEN.register(*RELATIONS, cost=40, depths=(0,), work=_WORK)
def by_a_bound(scope: Scope, goal: Term, _: int) -> Proof:
    informed = []
    for fact in (fact for source in BOUND.tactics_for(goal) for fact in source.run(scope, goal)):
        with suppress(Stuck, TooLarge), scope.search.at_most(_WORK_WITH_A_FACT):
            if proof := _as_multiple(scope, goal, fact):
                return proof
            informed.append(scope.knowing([normal_fact(scope, fact)]))
            return prove(informed[-1], goal, 0)
    for inner in informed:
        with suppress(Stuck, TooLarge), scope.search.at_most(_WORK_WITH_A_FACT):
            return prove(inner, goal, 1)
    raise Stuck


def _as_multiple(scope: Scope, goal: Term, fact: Proof) -> Proof | None:
    """Both sides of the fact may only have been multiplied by the same factor."""
    if tidy(gap(fact.conclusion)) is ZERO:
        raise Stuck
    factor = tidy(gap(goal) / gap(fact.conclusion))
    if takes_a_mean(factor) or any(atom.op in BINDERS for atom in atoms(factor)):
        return None
    return leaves.solve(scope, goal, [fact, *signs.factor_facts(scope, factor)])
