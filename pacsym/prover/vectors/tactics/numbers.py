"""Hands a goal in normal form to the tactics for numbers, with what is known of its inner products."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import says_means_exist
from pacsym.prover.objects.core.abstraction import by_abstraction
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.lookup import is_plain
from pacsym.prover.objects.core.rewriting import backward, mentions, result
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic.algebra import relations
from pacsym.prover.vectors.core.averages import OF_MATRICES
from pacsym.prover.vectors.core.normaliser import Normaliser, definition_of
from pacsym.prover.vectors.core.problem import Problem
from pacsym.prover.vectors.core.relevance import bearing
from pacsym.prover.vectors.core.words import closed_parts
from pacsym.prover.vectors.tactics.relations import problem_of
from pacsym.terms.shapes import has_matrices
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import RELATIONS, Term, app

_OPENED_THERE = (*OF_MATRICES, "log", "exp", "Pr")


def _quantified(problem: Problem) -> Iterator[Proof]:
    for formula, fact in list(problem.stated.items()):
        with suppress(*FAILURES):
            if formula.op == "forall" and formula.args[0].type.is_number and not says_means_exist(formula):
                yield problem.fact(fact)
    for inner in problem.inner.values():
        for fact in inner.own_facts:
            formula = fact.conclusion
            if inner.context.opened in formula.free and any(relations(formula)) and not is_plain(formula):
                yield inner.context.closed(fact)


def _on_means(problem: Problem) -> Iterator[Proof]:
    context = problem.context
    for term in problem.sight:
        with suppress(*FAILURES):
            if term.op == "E":
                yield context.condition(app("has_mean", *term.args))
            elif term.op == "length" and term.is_random:  # for Chebyshev's inequality
                yield context.condition(app("has_mean", term**2))
                yield or_stuck(problem.normaliser.equation(context, app("E", term**2)))


def _facts_for(problem: Problem, goal: Term) -> list[Proof]:
    quantified, ground = list(_quantified(problem)), problem.numeric_facts
    kept = [p for fact in quantified for p in closed_parts(fact.conclusion) if p.type.is_number]
    kept += [
        term for term in problem.sight if term.op in _OPENED_THERE or (term.is_random and term.type.is_number)
    ]
    facts = [*bearing([goal, *kept], ground), *quantified, *_on_means(problem)]
    return [fact for fact in facts if not mentions(fact.conclusion, ["eigenvector"])]


def _as_sums(problem: Problem, goal: Term) -> Normaliser:
    """Puts for each term of the goal the sum, or the maximum, that it is known to be."""
    ours = set(map(alpha_normal, closed_parts(goal)))
    known = [
        problem.fact(definition_of(term))
        for term in closed_parts(goal)
        if term.op in ("one_norm", "max_norm")
    ]
    known += [f for f in problem.numeric_facts if f.conclusion.op == "=" and f.conclusion.args[1].op == "sum"]
    values = {alpha_normal(fact.conclusion.args[0]): fact for fact in known}
    chosen = {
        term: fact
        for term, fact in values.items()
        if term in ours and not term.bound and term not in closed_parts(alpha_normal(result(fact)))
    }
    return replace(problem.normaliser, values={**problem.normaliser.values, **chosen})


@OBJECTS.register(*RELATIONS, cost=42, depths=range(2, 100), when=has_matrices)
def by_numbers_in_normal_form(context: Context, goal: Term, depth: int) -> Proof:
    problem = problem_of(context, goal)
    problem.gather(3)
    normal = problem.term(goal)
    for normaliser in (problem.normaliser, _as_sums(problem, normal)):
        equation = normaliser.equation(context, goal)
        new = result(equation) if equation else goal
        with suppress(*FAILURES):
            if problem.is_new("numbers", new, depth):
                proof = by_abstraction(context, new, _facts_for(problem, new), depth - 1)
                return backward(equation, proof) if equation else proof
    raise Stuck
