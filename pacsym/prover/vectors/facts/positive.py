"""What positive semidefinite matrices say of the vectors that are named, and of one another."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.symbolic.algebra import atoms
from pacsym.prover.vectors.core.problem import FACTS, Problem
from pacsym.terms.shapes import shape_of
from pacsym.terms.term import ONE, Term, app
from pacsym.theories.matrices import dot, times, trace

_MAX_NAMED = 6


def _bears(problem: Problem, number: Term, sight: set[Term]) -> bool:
    """Whether it has an inner product in sight."""
    return any(atom.op == "dot" and atom in sight for atom in atoms(problem.term(number)))


def _vectors(problem: Problem, P: Term) -> list[Term]:
    return [x for x in problem.named if shape_of(x) == (shape_of(P)[0], ONE)][:_MAX_NAMED]


@FACTS.register(cost=46, depths=(1,))  # for the inner products that the first round brings in
@FACTS.register(cost=45, depths=(1,))
def by_quadratic_forms(problem: Problem) -> Iterator[Proof]:
    positive = problem.holding("psd")
    sight = set(problem.sight) if positive else set()
    for fact, P in positive:
        for x in (*_vectors(problem, P), app("identity", shape_of(P)[0])):
            if _bears(problem, dot(x, times(P, x)), sight):
                yield problem.law("psd_form", fact, A=P, B=x)
    for (one, P), (other, Q) in combinations(positive, 2):
        if P.type.value is Q.type.value and _bears(problem, trace(times(P, Q)), sight):
            yield problem.law("trace_psd_mul", one, other, A=P, B=Q)
    for fact, P in problem.holding("pd"):
        if _bears(problem, trace(P), sight):
            yield problem.law("trace_of_pd", fact, A=P)
        for x in _vectors(problem, P):
            with suppress(*FAILURES):
                yield problem.law("pd_form", fact, A=P, x=x)


@FACTS.register(cost=25, depths=(2,))
def by_weighted_pairs(problem: Problem) -> Iterator[Proof]:
    sight = set(problem.sight)
    for fact, P in problem.holding("psd"):
        for x, y in combinations(_vectors(problem, P), 2):
            if all(_bears(problem, dot(u, times(P, v)), sight) for u, v in ((x, x), (x, y), (y, y))):
                yield problem.law("cauchy_schwarz_psd", fact, A=P, x=x, y=y)
