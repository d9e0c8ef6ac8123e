"""What the quantified facts and the tagged lemmas say of each term in sight."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import says_means_exist
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.objects.core.lemmas import tagged_matches
from pacsym.prover.objects.core.rewriting import congruent
from pacsym.prover.state.search_state import or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.vectors.core.instances import clauses_in, instances_at, value_at
from pacsym.prover.vectors.core.problem import FACTS, Problem
from pacsym.prover.vectors.core.words import NORMS, closed_parts
from pacsym.prover.vectors.laws.norms import square_of_size
from pacsym.terms.logic import le
from pacsym.terms.shapes import has_matrices, is_matrix, shape_of
from pacsym.terms.term import ONE, Term
from pacsym.theories.matrices import dot, minus, transpose

_MAX_DIRECTIONS = 6
_WORK_FOR_CONDITIONS = 200


def _quantified(problem: Problem) -> Iterator[Proof]:
    functions = {fact.conclusion for fact in problem.normaliser.functions.values()}
    for fact in (fact for each in problem.nest for fact in list(each.stated.values())):
        formula = fact.conclusion
        is_own = (
            formula.op == "implies"
            and not problem.outer
            and (has_matrices(formula) or says_means_exist(formula.args[0]))
        )
        if is_own or (formula.op == "forall" and formula not in functions):
            yield fact


@FACTS.register(cost=10, depths=(0, 1, 2))
def by_instances(problem: Problem) -> Iterator[Proof]:
    if not (facts := list(_quantified(problem))):
        return
    written = [part for goal in problem.goals for part in closed_parts(goal)]
    sight = dict.fromkeys(map(value_at, [*written, *(problem.sight if problem.level else ())]))
    points = problem.named if problem.level else ()
    for clause in (clause for fact in facts for clause in clauses_in(problem.context, fact)):
        yield from instances_at(problem.context, clause, sight, points, problem.level > 1)


FACTS.register(cost=25, depths=(1,))(by_instances)  # at the points that the lemmas on functions bring in


def _has_factors(term: Term) -> bool:
    return (term.op == "det" and term.args[0].op == "times") or (
        term.op == "dot" and term.args[0] is term.args[1]
    )


def _tagged(problem: Problem, kind: str, term: Term) -> Iterator[Proof]:
    search = problem.search
    # That a determinant's matrix is positive is worth a search. Other conditions are only looked up.
    depth = term.op == "det" and problem.level > 0 and problem.matrix(transpose(term.args[0])) is term.args[0]
    for reading, binding in tagged_matches(search, kind, term):
        with suppress(*FAILURES):
            if problem.is_new(reading.key, term):
                with search.only_once((kind, term)), search.at_most(_WORK_FOR_CONDITIONS):
                    fact = problem.met(reading.instance(search, binding), depth=depth)
                yield fact


@FACTS.register(cost=30, depths=(0, 1, 2, 3))
def by_tags(problem: Problem) -> Iterator[Proof]:
    # The normal form of a product may be a sum, which hides its factors.
    products = [p for formula in problem.written for p in closed_parts(formula) if _has_factors(p)]
    for term in (term for term in (*problem.sight, *products) if has_matrices(term) and term.args):
        with suppress(*FAILURES):
            if term.op == "dot" and term.args[0] is term.args[1] and problem.is_new("square", term):
                yield inferences.linear(le(0, term), problem.law("dot_self", A=term.args[0]))
            elif term.op == "length" and problem.is_new("square", term):
                yield or_stuck(square_of_size(problem.context, term))
        if problem.level or term.op in (*NORMS, "project"):
            yield from _tagged(problem, "matrix_bound" if problem.level == 3 else "matrix_fact", term)


@FACTS.register(cost=20, depths=(0,))
def by_nonzero(problem: Problem) -> Iterator[Proof]:
    for fact in (fact for fact in problem.own_facts if fact.conclusion.op == "not"):
        (denied,) = fact.conclusion.args
        if denied.op == "same" and is_matrix(denied.args[0]):
            A, B = denied.args
            yield problem.law("distance_pos", fact, A=A, B=B)
            problem.written.append(
                dot(minus(A, B), minus(A, B))
            )  # to say they differ is to name the distance


@FACTS.register(cost=40, depths=(1,))
def by_directions(problem: Problem) -> Iterator[Proof]:
    """An equation between vectors, along each vector in sight. Two rules may rewrite one inner product."""
    equations = [f for f in problem.facts if f.conclusion.op == "same" and is_matrix(f.conclusion.args[0])]
    equations += [
        rule for word, rule in problem.normaliser.rules.items() if shape_of(word[-1].term)[1] is ONE
    ]
    equations += problem.normaliser.unoriented
    sides = [side for fact in equations for side in fact.conclusion.args]
    letters = [
        p
        for term in (*sides, *(problem.sight if sides else ()))
        for p in closed_parts(term)
        if p.op in ("var", "call")
    ]
    for equation in equations:
        left, right = equation.conclusion.args
        directions = dict.fromkeys(letter for letter in letters if letter.type.value is left.type.value)
        for direction in list(directions)[:_MAX_DIRECTIONS]:
            yield congruent(dot(direction, left), dot(direction, right), [equation])
