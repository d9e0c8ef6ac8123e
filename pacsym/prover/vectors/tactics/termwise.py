"""An inequality between sums or means of vectors holds if it does at each term."""

from __future__ import annotations

from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic.algebra import atoms, combination, gap, total
from pacsym.prover.vectors.core.averages import EXISTENCE
from pacsym.prover.vectors.core.problem import Problem
from pacsym.prover.vectors.facts.lifting import averages_in, opened
from pacsym.prover.vectors.tactics.relations import in_normal_form, problem_of
from pacsym.terms.logic import le
from pacsym.terms.shapes import has_matrices
from pacsym.terms.term import ZERO, Term


def _at_each_term(problem: Problem, goal: Term, depth: int) -> Proof:
    for average, _ in averages_in(problem):
        bodies = {atom: body for atom in atoms(goal) if (body := opened(average, atom))}
        weights, rest = combination(gap(goal), bodies) or ({}, ZERO)
        share = rest if average.op in EXISTENCE else ZERO
        each = le(0, total([*[weight * bodies[atom] for atom, weight in weights.items()], share]))
        with suppress(*FAILURES):
            if weights and not any(map(average.moves, (*weights.values(), rest))):
                whole = problem.fact(average.nonnegative(average.inner.gradually(each, depth)))
                return problem.conclude(goal, [*problem.numeric_facts, whole])
    raise Stuck


@OBJECTS.register("<", "<=", "=", cost=41, depths=range(2, 100), work=500, when=has_matrices)
def by_each_term(context: Context, goal: Term, depth: int) -> Proof:
    def prove(normal: Term) -> Proof:
        halves = [le(*normal.args), le(*normal.args[::-1])] if normal.op == "=" else [normal]
        return problem.conclude(normal, [_at_each_term(problem, half, depth) for half in halves])

    problem = problem_of(context, goal)
    return in_normal_form(problem, goal, prove)
