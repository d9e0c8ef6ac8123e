"""A polynomial in a symmetric matrix is positive if it is at each eigenvalue."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.objects.core.lemmas import apply, instance_of, last_condition
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic.algebra import atoms, gap
from pacsym.prover.vectors.core.dependence import weights
from pacsym.prover.vectors.core.problem import Problem
from pacsym.prover.vectors.core.words import loop_of
from pacsym.prover.vectors.gram.system import form_of
from pacsym.terms.shapes import shape_of
from pacsym.terms.term import ONE, Term
from pacsym.theories.matrices import dot, times


def by_spectrum(problem: Problem, goal: Term) -> Proof:
    """Of a goal that says `0 <= dot(x, (a*A*A + b*A + c*identity(d))*x)`."""
    squared = [A for A in problem.normaliser.symmetric if goal.op == "<=" and _is_squared(A, goal)]
    for A, x in (
        (A, x) for A in squared for x in _vectors(problem, goal) if shape_of(x)[0] is shape_of(A)[0]
    ):
        with suppress(*FAILURES):
            powers = [problem.term(dot(x, times(*[A] * k, x))) for k in (2, 1, 0)]
            a, b, c = _multiples(gap(goal), powers)
            law = instance_of(problem.search, "psd_of_eigenvalues", A=A, a=a, b=b, c=c)
            inner, each = problem.context.under(last_condition(law))
            within = apply(inner, "eigenvalue_range", A=A, i=or_stuck(inner.opened))
            positive = problem.met(law, inner.closed(inner.knowing([within]).gradually(each, 1)))
            form = problem.law("psd_form", positive, A=positive.conclusion.args[0], B=x)
            return problem.conclude(goal, [problem.fact(form)])
    raise Stuck


def _is_squared(A: Term, goal: Term) -> bool:
    return any([m for m, _ in loop_of(atom)].count(A) == 2 for atom in atoms(goal) if atom.op == "dot")


def _vectors(problem: Problem, goal: Term) -> list[Term]:
    return [x for x in problem.named if shape_of(x)[1] is ONE and x.free <= goal.free]


def _multiples(target: Term, parts: Sequence[Term]) -> list[Term]:
    products = dict.fromkeys(atom for part in parts for atom in atoms(part))
    parameters = [atom for atom in atoms(target) if atom not in products]
    return or_stuck(weights(form_of(target, parameters), [form_of(part, parameters) for part in parts]))
