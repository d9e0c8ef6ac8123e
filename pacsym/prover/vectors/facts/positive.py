"""What positive semidefinite matrices say of the vectors that are named, and of one another."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.objects.core.lemmas import instance_of
from pacsym.prover.objects.core.rewriting import chained, result
from pacsym.prover.symbolic.algebra import atoms
from pacsym.prover.vectors.core.problem import FACTS, Problem
from pacsym.prover.vectors.core.words import coefficients, word_term
from pacsym.terms.shapes import shape_of
from pacsym.terms.term import ONE, Term, app
from pacsym.theories.matrices import dot, minus, outer, scale, times, trace, transpose

_MAX_NAMED = 6


def stated(problem: Problem, op: str) -> list[tuple[Proof, Term]]:
    return [(fact, fact.conclusion.args[0]) for fact in problem.facts if fact.conclusion.op == op]


def _bears(problem: Problem, number: Term, sight: set[Term]) -> bool:
    """Whether it has an inner product in sight."""
    return any(atom.op == "dot" and atom in sight for atom in atoms(problem.term(number)))


def _vectors(problem: Problem, P: Term) -> list[Term]:
    return [x for x in problem.named if shape_of(x) == (shape_of(P)[0], ONE)][:_MAX_NAMED]


@FACTS.register(cost=46, depths=(1,))  # for the inner products that the first round brings in
@FACTS.register(cost=45, depths=(1,))
def by_quadratic_forms(problem: Problem) -> Iterator[Proof]:
    positive = stated(problem, "psd")
    sight = set(problem.sight) if positive else set()
    for fact, P in positive:
        for x in (*_vectors(problem, P), app("identity", shape_of(P)[0])):
            if _bears(problem, dot(x, times(P, x)), sight):
                yield problem.law("psd_form", fact, A=P, B=x)
    for (one, P), (other, Q) in combinations(positive, 2):
        if P.type.value is Q.type.value and _bears(problem, trace(times(P, Q)), sight):
            yield problem.law("trace_psd_mul", one, other, A=P, B=Q)
    for fact, P in stated(problem, "pd"):
        if _bears(problem, trace(P), sight):
            yield problem.law("trace_of_pd", fact, A=P)
        for x in _vectors(problem, P):
            with suppress(*FAILURES):
                yield problem.law("pd_form", fact, A=P, x=x)


@FACTS.register(cost=25, depths=(2,))
def by_weighted_pairs(problem: Problem) -> Iterator[Proof]:
    sight = set(problem.sight)
    for fact, P in stated(problem, "psd"):
        for x, y in combinations(_vectors(problem, P), 2):
            if all(_bears(problem, dot(u, times(P, v)), sight) for u, v in ((x, x), (x, y), (y, y))):
                yield problem.law("cauchy_schwarz_psd", fact, A=P, x=x, y=y)


@FACTS.register(cost=28, depths=(1,))
def by_updates(problem: Problem) -> Iterator[Proof]:
    """The determinant of a matrix with a term of rank one."""
    for (M,) in (term.args for term in problem.sight if term.op == "det"):
        for word, factor in coefficients(M).items():
            cut = next((n for n, letter in enumerate(word) if n and shape_of(letter.term)[0] is ONE), None)
            if cut and len(coefficients(M)) > 1:
                x, y = scale(factor, word_term(word[:cut])), transpose(word_term(word[cut:]))
                with suppress(*FAILURES):
                    A = problem.matrix(minus(M, outer(x, y)))
                    yield problem.met(instance_of(problem.search, "det_update", A=A, x=x, y=y), depth=1)


@FACTS.register(cost=29, depths=(1,))
def by_known_products(problem: Problem) -> Iterator[Proof]:
    """An equation `A*B = C` between square matrices gives one between determinants."""
    has_determinants = any(term.op == "det" for term in problem.sight)
    for (first, *rest), rule in problem.normaliser.rules.items():
        A, C = first.term, result(rule)
        if (
            rest
            and len({*shape_of(A), *shape_of(C)}) == 1
            and all(m.op != "inverse" for m, _ in (first, *rest))
        ):
            B = word_term(tuple(rest))
            product = chained(
                [problem.normaliser.expand(problem.context, times(A, B), rule.conclusion.args[0]), rule]
            )
            if has_determinants:
                yield problem.law("det_of_known_product", product, A=A, B=B, C=C)
            if C.op == "identity":
                yield problem.law("inverse_commutes", product, A=A, B=B)
