"""Equations between matrices whose normal forms differ."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.goals import first
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.lemmas import instance_of, last_condition
from pacsym.prover.objects.core.rewriting import chained, congruent, result
from pacsym.prover.objects.tactics.logic import by_numbers
from pacsym.prover.state.registry import DEEP
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import constant, replace_everywhere
from pacsym.prover.vectors.core.averages import Average, kind_of
from pacsym.prover.vectors.core.matrices import normal_matrix
from pacsym.prover.vectors.core.problem import Problem
from pacsym.prover.vectors.core.words import coefficients, matrix_term
from pacsym.prover.vectors.tactics.relations import by_inner_products, problem_of
from pacsym.prover.vectors.tactics.termwise import by_each_term
from pacsym.terms.logic import eq, equal, le
from pacsym.terms.shapes import is_matrix
from pacsym.terms.term import FALSE, ZERO, Term
from pacsym.theories.matrices import dot, minus, times, transpose, zero_like


def _compares_matrices(goal: Term) -> bool:
    return goal.op == "same" and is_matrix(goal.args[0])


@OBJECTS.register("not", cost=18, depths=DEEP, when=lambda goal: _compares_matrices(goal.args[0]))
def by_distance(context: Context, goal: Term, depth: int) -> Proof:
    inner = context.assuming(goal.args[0])
    return inferences.linear(goal, inner.closed(inner.gradually(FALSE, depth)))


def _cancellations(difference: Term) -> Iterator[tuple[str, Term, Term]]:
    """An inverse goes once the equation is multiplied by its matrix."""
    words = [word for word in coefficients(difference) if word]
    for side, place in (("left", 0), ("right", -1)):
        for letter in dict.fromkeys(word[place] for word in words if word[place].matrix.op == "inverse"):
            A = transpose(letter.matrix.args[0]) if letter.is_transposed else letter.matrix.args[0]
            yield f"cancel_{side}", A, times(A, difference) if side == "left" else times(difference, A)


def _by_terms(problem: Problem, difference: Term, depth: int) -> Proof:
    """It has two sums over one range. They are made the same, since each of their terms is."""
    sums = [word[0].matrix for word in coefficients(difference) if len(word) == 1 and kind_of(word[0].matrix)]
    if len(sums) != 2 or kind_of(sums[0]) != kind_of(sums[1]) or sums[0].type is not sums[1].type:
        raise Stuck
    average = Average(problem.context, sums[0])
    same = average.with_body(sums[0], average.inner.gradually(equal(*map(average.body, sums)), depth))
    twice = replace_everywhere(difference, {sums[0]: sums[1]})
    if coefficients(twice):
        raise Stuck
    return congruent(difference, twice, [inferences.linear(equal(*sums), same)])


def _by_coefficients(problem: Problem, difference: Term, depth: int) -> Proof:
    """The tactics for numbers show that each is zero."""
    words = coefficients(difference)
    if any(constant(factor) is not None for factor in words.values()):
        raise Stuck
    zeros = [by_numbers(problem.context, eq(factor, 0), depth) for factor in words.values()]
    return congruent(difference, matrix_term(dict.fromkeys(words, ZERO), difference), zeros)


def _by_cancelling(problem: Problem, A: Term, B: Term, depth: int) -> Proof:
    context = problem.context
    for name, factor, product in _cancellations(problem.matrix(minus(A, B))):
        with suppress(*FAILURES):
            if problem.matrix(product).op == "zero" or (
                depth > 1 and ("cancelled", factor) not in context.used
            ):
                law = instance_of(context.search, name, M=factor, A=A, B=B)
                vanishes = context.knowing([], ("cancelled", factor)).gradually(
                    last_condition(law), depth - 1
                )
                return problem.met(law, vanishes, depth=1)
    raise Stuck


def _by_length(problem: Problem, A: Term, B: Term, depth: int) -> Proof:
    short = by_inner_products(problem.context, le(dot(minus(A, B), minus(A, B)), 0), depth)
    return problem.law("eq_of_distance", short, A=A, B=B)


def _by_parts(problem: Problem, A: Term, B: Term, depth: int) -> Proof:
    normal = normal_matrix(problem.normaliser, problem.context, minus(A, B))
    simpler = first(partial(way, problem, result(normal), depth) for way in (_by_terms, _by_coefficients))
    vanishes = problem.normaliser.expand(problem.context, result(simpler), zero_like(A))
    return problem.law("eq_of_difference", chained([normal, simpler, vanishes]), A=A, B=B)


def _by_direction(problem: Problem, A: Term, B: Term, depth: int) -> Proof:
    law = instance_of(problem.search, "matrix_ext", A=A, B=B)
    inner, each = problem.context.under(last_condition(law))
    ways = [partial(by_inner_products, inner, each, 1), partial(by_each_term, inner, each, depth)]
    return problem.met(law, inner.closed(first(ways[:depth])))


@OBJECTS.register("same", cost=19, depths=DEEP, work=600, when=_compares_matrices)
def by_difference(context: Context, goal: Term, depth: int) -> Proof:
    problem, (A, B) = problem_of(context, goal), goal.args
    for way in (_by_cancelling, _by_length, _by_parts, _by_direction):
        with suppress(*FAILURES):
            return way(problem, A, B, depth)
    raise Stuck
