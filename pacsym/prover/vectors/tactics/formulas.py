"""Equations between matrices, and the formulas that are given by a definition."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import says_means_exist
from pacsym.prover.objects.core.clauses import parts_of
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.lemmas import instance_of
from pacsym.prover.objects.core.rewriting import backward, chained, congruent, forward, result
from pacsym.prover.objects.tactics.logic import by_numbers
from pacsym.prover.state.registry import DEEP
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import constant, relations
from pacsym.prover.vectors.core.normaliser import definition_of
from pacsym.prover.vectors.core.problem import Problem
from pacsym.prover.vectors.core.words import coefficients, matrix_term
from pacsym.prover.vectors.laws.gradients import differentiable
from pacsym.prover.vectors.laws.products import normal_matrix
from pacsym.prover.vectors.tactics.relations import by_inner_products, in_normal_form, problem_of
from pacsym.terms.logic import conjuncts, eq, le
from pacsym.terms.operators import OPERATORS
from pacsym.terms.shapes import has_matrices, is_matrix
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import FALSE, ZERO, Term
from pacsym.theories.matrices import dot, minus, times, transpose, zero_like


def _is_defined(term: Term) -> bool:
    return term.op in OPERATORS and bool(OPERATORS[term.op].definition)


def _compares_matrices(goal: Term) -> bool:
    return goal.op == "same" and is_matrix(goal.args[0])


@OBJECTS.register(cost=8, depths=(1,))
def by_part_of_definition(context: Context, goal: Term, _: int) -> Proof:
    for fact in (fact for fact in context.facts.all if _is_defined(fact.conclusion)):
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


@OBJECTS.register(cost=18, depths=DEEP, when=lambda goal: _is_defined(goal) and not says_means_exist(goal))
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


@OBJECTS.register("not", cost=18, depths=DEEP, when=lambda goal: _compares_matrices(goal.args[0]))
def by_distance(context: Context, goal: Term, depth: int) -> Proof:
    inner = context.assuming(goal.args[0])
    return inferences.linear(goal, inner.closed(inner.gradually(FALSE, depth)))


def _cancellations(problem: Problem, difference: Term) -> Iterator[tuple[str, Term, Term]]:
    """An inverse goes once the equation is multiplied by its matrix."""
    words = [word for word in coefficients(difference) if word]
    for side, place in (("left", 0), ("right", -1)):
        for letter in dict.fromkeys(word[place] for word in words if word[place].matrix.op == "inverse"):
            A = transpose(letter.matrix.args[0]) if letter.is_transposed else letter.matrix.args[0]
            yield f"cancel_{side}", A, times(A, difference) if side == "left" else times(difference, A)


def _by_coefficients(problem: Problem, matrix: Term, depth: int) -> Proof:
    """That it is zero, since the tactics for numbers show that each of its coefficients is."""
    context = problem.context
    normal = normal_matrix(problem.normaliser, context, matrix)
    words = coefficients(result(normal))
    if any(constant(factor) is not None for factor in words.values()):
        raise Stuck
    zeros = [by_numbers(context, eq(factor, 0), depth) for factor in words.values()]
    nothing = matrix_term(dict.fromkeys(words, ZERO), matrix)
    steps = [normal, congruent(result(normal), nothing, zeros)]
    return chained([*steps, problem.normaliser.expand(context, nothing, zero_like(matrix))])


@OBJECTS.register("same", cost=19, depths=DEEP, work=600, when=_compares_matrices)
def by_difference(context: Context, goal: Term, depth: int) -> Proof:
    problem, (A, B) = problem_of(context, goal), goal.args
    difference = minus(A, B)
    for name, factor, product in _cancellations(problem, problem.matrix(difference)):
        with suppress(*FAILURES):
            if problem.matrix(product).op == "zero" or (
                depth > 1 and ("cancelled", factor) not in context.used
            ):
                law = instance_of(context.search, name, M=factor, A=A, B=B)
                wanted = conjuncts(law.conclusion.args[0])[-1]
                vanishes = context.knowing([], ("cancelled", factor)).gradually(wanted, depth - 1)
                return problem.met(law, vanishes, depth=1)
    with suppress(*FAILURES):
        return problem.law(
            "eq_of_distance", by_inner_products(context, le(dot(difference, difference), 0), depth), A=A, B=B
        )
    with suppress(*FAILURES):
        return problem.law("eq_of_difference", _by_coefficients(problem, difference, depth), A=A, B=B)
    law = instance_of(context.search, "matrix_ext", A=A, B=B)
    inner, each = context.under(conjuncts(law.conclusion.args[0])[-1])
    return problem.met(law, inner.closed(by_inner_products(inner, each, 1)))


@OBJECTS.register(cost=58, depths=range(2, 100))
def by_meaning(context: Context, goal: Term, depth: int) -> Proof:
    """With each defined term of the goal and the facts spelt out."""
    formulas = [goal, *[fact.conclusion for fact in context.facts.all]]
    named = dict.fromkeys(
        p for f in formulas for p in parts_of(f) if _is_defined(p) and ("meant", p) not in context.used
    )
    if not named:
        raise Stuck
    inner = context
    for term in named:
        known, equation = context.lookup(term) if term.is_formula else None, definition_of(term)
        inner = inner.knowing([forward(known, equation) if known else equation], ("meant", term))
    return inner.gradually(goal, depth)
