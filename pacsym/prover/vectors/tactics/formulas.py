"""Formulas on matrices and functions: a fact in other words, or what its definition says."""

from __future__ import annotations

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import says_means_exist
from pacsym.prover.objects.core.clauses import parts_of
from pacsym.prover.objects.core.context import OBJECTS, Context
from pacsym.prover.objects.core.rewriting import backward, congruent, forward, result
from pacsym.prover.state.registry import DEEP
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import relations
from pacsym.prover.vectors.core.normaliser import definition_of
from pacsym.prover.vectors.laws.gradients import convex_by_curvature, differentiable
from pacsym.prover.vectors.tactics.relations import in_normal_form, problem_of
from pacsym.terms.logic import conjuncts
from pacsym.terms.operators import has_definition
from pacsym.terms.shapes import has_matrices
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term


@OBJECTS.register(cost=8, depths=(1,))
def by_part_of_definition(context: Context, goal: Term, _: int) -> Proof:
    for fact in (fact for fact in context.facts.all if has_definition(fact.conclusion)):
        meant = forward(fact, definition_of(fact.conclusion))
        if alpha_normal(goal) in conjuncts(alpha_normal(meant.conclusion)):
            return inferences.linear(goal, meant)
    raise Stuck


@OBJECTS.register(cost=9, when=lambda goal: has_matrices(goal) and not any(relations(goal)))
def by_words(context: Context, goal: Term, depth: int) -> Proof:
    """In normal form, it is a fact, or has the same matrix on both sides."""
    if says_means_exist(goal):
        raise Stuck
    problem = problem_of(context, goal)
    problem.gather(min(depth, 1))

    def known(normal: Term) -> Proof:
        if normal.op == "same" and alpha_normal(normal.args[0]) is alpha_normal(normal.args[1]):
            return inferences.linear(normal, congruent(normal.args[0], normal.args[0], ()))
        return problem.conclude(
            normal,
            [
                f
                for f in problem.facts
                if not set(parts_of(alpha_normal(normal))).isdisjoint(parts_of(alpha_normal(f.conclusion)))
            ],
        )

    return in_normal_form(problem, goal, known)


@OBJECTS.register(cost=18, depths=DEEP, when=lambda goal: has_definition(goal) and not says_means_exist(goal))
def by_definition(context: Context, goal: Term, depth: int) -> Proof:
    def unfolded(normal: Term) -> Proof:
        equation = definition_of(normal)
        return backward(equation, context.gradually(result(equation), depth))

    return in_normal_form(problem_of(context, goal), goal, unfolded)


@OBJECTS.register("differentiable", cost=17, depths=DEEP)
def by_lines(context: Context, goal: Term, _: int) -> Proof:
    problem = problem_of(context, goal)
    return in_normal_form(
        problem, goal, lambda normal: differentiable(problem.normaliser, context, *normal.args)[0]
    )


@OBJECTS.register("mu_convex", cost=17, depths=DEEP, work=400)
def by_second_derivative(context: Context, goal: Term, depth: int) -> Proof:
    problem = problem_of(context, goal)
    return in_normal_form(
        problem, goal, lambda normal: convex_by_curvature(problem.normaliser, context, normal, depth)
    )


@OBJECTS.register(cost=58, depths=range(2, 100))
def by_meaning(context: Context, goal: Term, depth: int) -> Proof:
    """With each defined term of the goal and the facts spelt out."""
    formulas = [goal, *[fact.conclusion for fact in context.facts.all]]
    named = dict.fromkeys(
        p for f in formulas for p in parts_of(f) if has_definition(p) and ("meant", p) not in context.used
    )
    if not named:
        raise Stuck
    inner = context
    for term in named:
        known, equation = context.lookup(term) if term.is_formula else None, definition_of(term)
        inner = inner.knowing([forward(known, equation) if known else equation], ("meant", term))
    return inner.gradually(goal, depth)
