"""Convexity, smoothness and their like, at the points where a function or its gradient is read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, permutations

from pacsym.kernel import Proof
from pacsym.prover.facts.instances import Rule
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.objects.core.lemmas import instance_of, matched, tagged_matches
from pacsym.prover.state.search_state import or_stuck
from pacsym.prover.symbolic.algebra import tidy
from pacsym.prover.symbolic.matching import Binding, image
from pacsym.prover.symbolic.reduction import OF_FUNCTIONS
from pacsym.prover.vectors.core.averages import Average
from pacsym.prover.vectors.core.dependence import multiples
from pacsym.prover.vectors.core.problem import FACTS, Problem
from pacsym.prover.vectors.core.words import coefficients
from pacsym.terms.logic import le
from pacsym.terms.shapes import is_matrix
from pacsym.terms.substitution import alpha_normal, function
from pacsym.terms.term import ONE, Term, app, subterms
from pacsym.theories.matrices import minus, scale, trace

_MAX_POINTS, _MAX_INSTANCES = 5, 20


def points_of(problem: Problem, binder: Term) -> list[Term]:
    """Where the function that the binder speaks of is read."""
    (z,), (body,) = binder.bound, binder.inside
    found = []
    for term in (*problem.sight, *problem.normaliser.values):
        if term.op in ("gradient", "subgradient") and term.bound[0].type is z.type:
            if alpha_normal(function(term.bound, term.inside[0])) is alpha_normal(function((z,), body)):
                found.append(term.outside[0])
        elif term.op == body.op and term.args[:-1] == body.args[:-1]:
            if body.args[-1] is z:
                found.append(term.args[-1])
            elif z.type.sizes == (ONE, ONE) and body.args[-1] is trace(z):
                found.append(scale(term.args[-1], app("identity", 1)))
    return list(dict.fromkeys(found))[:_MAX_POINTS]


def _with_facts(
    rule: Rule, needs: Sequence[Term], binding: Binding, facts: Sequence[Term]
) -> Iterator[Binding]:
    """Each assumption on the function must be a fact, and may fix more variables."""
    if not needs:
        yield binding
    for fact in (fact for fact in facts if needs and fact.op == needs[0].op):
        if (more := matched(rule.variables, image(needs[0], binding), fact)) is not None:
            yield from _with_facts(rule, needs[1:], binding | more, facts)


@FACTS.register(cost=20, depths=(1,))
def at_points(problem: Problem) -> Iterator[Proof]:
    known = [fact.conclusion for fact in problem.facts if fact.conclusion.op in OF_FUNCTIONS]
    known += [
        formula
        for each in problem.nest
        for formula in each.stated
        if formula.op == "forall" and is_matrix(formula.args[0])
    ]
    for fact in (fact for fact in known if fact.op != "forall"):
        points = points_of(problem, fact)
        has_gradient = alpha_normal(app("differentiable", *fact.args[:2])) in map(alpha_normal, known)
        needs_slope = (
            any(p.is_random for p in points)
            or any(t.op == "subgradient" for t in problem.sight)
            or bool(problem.outer)
        )
        for reading, start in tagged_matches(problem.search, "at_points", fact):
            operators = {part.op for part in subterms(reading.rule.conclusion)}
            if ("gradient" in operators and not has_gradient) or (
                "subgradient" in operators and (has_gradient or not needs_slope)
            ):
                continue
            for binding in _with_facts(
                reading.rule, [c for c in reading.rule.conditions if c.bound][1:], start, known
            ):
                missing = [v for v in reading.rule.variables if v not in binding]
                for chosen in islice(permutations(points, len(missing)), _MAX_INSTANCES):
                    with suppress(*FAILURES):
                        values = binding | dict(zip(missing, chosen, strict=True))
                        yield problem.met(reading.instance(problem.search, values))


def _chords(
    problem: Problem, point: Term, ends: Sequence[Term]
) -> Iterator[tuple[dict[str, Term], list[Proof]]]:
    """Each x, y and t that make the point t*x + (1 - t)*y, and that t is from 0 to 1."""
    for x, y in combinations([end for end in ends if end is not point], 2):
        with suppress(*FAILURES):
            (t,) = or_stuck(multiples(minus(point, y), [minus(x, y)]))
            yield {"x": x, "y": y, "t": t}, [problem.condition(bound, 1) for bound in (le(0, t), le(t, 1))]


@FACTS.register(cost=21, depths=(1,))
def by_chords(problem: Problem) -> Iterator[Proof]:
    """At each point that lies between two others, or is a weighted sum."""
    for fact in (fact for fact in problem.facts if fact.conclusion.op == "mu_convex"):
        z, body, mu = fact.conclusion.args
        points = points_of(problem, fact.conclusion)
        for point in points:
            for values, inside in _chords(problem, point, points):
                yield problem.law("convex_chord", fact, *inside, f=function((z,), body), mu=mu, **values)
            with suppress(*FAILURES):
                yield from _jensen(problem, fact, point)


@FACTS.register(cost=9, depths=(1,))
def by_convex_sets(problem: Problem) -> Iterator[Proof]:
    for fact, K in problem.holding("convex_set"):
        members = [x for known, x in problem.holding("in") if known.conclusion.args[1] is K]
        wanted = [term.args[0] for term in problem.sight if term.op == "in" and term.args[1] is K]
        for point in (point for point in wanted if point not in members):
            for values, inside in _chords(problem, point, members):
                yield problem.law("chord_inside", fact, *inside, K=K, **values)


def _jensen(problem: Problem, fact: Proof, point: Term) -> Iterator[Proof]:
    (z, body, mu), words = fact.conclusion.args, coefficients(point)
    for word, factor in words.items() if len(words) == 1 else ():
        if len(word) == 1 and (total := word[0].matrix).op == "matrix_sum":
            average = Average(problem.context, total)
            member = average.body(total)
            weight, member = member.args if member.op == "scale" else (ONE, member)
            values = {"w": average.value(tidy(factor * weight)), "x": average.value(member), **average.domain}
            instance = instance_of(problem.search, "jensen_sum", f=function((z,), body), mu=mu, **values)
            yield problem.met(instance, fact, depth=2)
