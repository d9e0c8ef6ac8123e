"""What holds of each term of a sum or a mean holds of the whole. A recurrence makes a sum telescope."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement

from pacsym.kernel import Proof
from pacsym.kernel.words import Letter
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.state.search_state import or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, constant, gap, replace_everywhere
from pacsym.prover.vectors.core.averages import OF_MATRICES, Average, kind_of
from pacsym.prover.vectors.core.instances import value_at
from pacsym.prover.vectors.core.problem import FACTS, Problem
from pacsym.prover.vectors.core.relevance import bearing
from pacsym.prover.vectors.core.words import NORMS, closed_parts, cofactor, is_letter, loop_of
from pacsym.prover.vectors.laws.averages import inner_product_with
from pacsym.terms.logic import eq, finite_range, le
from pacsym.terms.shapes import has_matrices, is_matrix
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import Term, app, var
from pacsym.terms.types import INT
from pacsym.theories.matrices import dot

_MAX_LIFTED, _MAX_NESTING = 40, 2


def _unrolled(problem: Problem) -> Iterator[Term]:
    """A goal on w(T + 1), where each t from 1 to T has a fact, suggests a sum of its terms at w(t)."""
    written = [part for goal in problem.goals[:1] if not problem.outer for part in closed_parts(goal)]
    for low, high, _ in filter(None, (finite_range(fact) for fact in problem.stated if fact.op == "forall")):
        for last in (p for p in written if p.op == "call" and len(p.args) == 2 and p.args[1].is_integer):
            if high.free and constant(last.args[1] - high) == 1:
                t = fresh(var("t", INT), *written, low, high)
                for part in (p for p in written if p.op in ("dot", "length", "call") and p.type.is_number):
                    if last in closed_parts(part):
                        now = replace_everywhere(part, {last: app("call", last.args[0], t)})
                        yield app("sum", t, now**2 if now.op == "length" else now, low, high)


def averages_in(problem: Problem) -> Iterator[tuple[Average, list[Term]]]:
    """Each way to average that is in sight, with the numbers that it is taken of."""
    found: dict[object, tuple[Average, dict[Term, None]]] = {}
    for term in problem.sight:
        for like in (
            [term] if term.op in OF_MATRICES else [m for m, _ in loop_of(term)] if term.op == "dot" else []
        ):
            with suppress(*FAILURES):
                if kind := kind_of(like):
                    average, bodies = found.setdefault(kind, (Average(problem.context, like), {}))
                    bodies[or_stuck(opened(average, term))] = None
    for like in _unrolled(problem):
        average, bodies = found.setdefault(kind_of(like), (Average(problem.context, like), {}))
        bodies[average.body(like)] = None
    return (
        (average, list(bodies))
        for average, bodies in found.values()
        if average.op == "E" or any(map(has_matrices, bodies))
    )


def inside(problem: Problem, average: Average, bodies: list[Term]) -> Problem:
    """A mean over the outcome has the facts of the problem itself."""
    if average.op == "E":
        problem.goals += [body for body in bodies if body not in problem.goals]
        return problem
    key = kind_of(average.like)
    if key not in problem.inner:
        problem.inner[key] = Problem(average.inner, bodies, problem)
    inner = problem.inner[key]
    inner.goals += [body for body in bodies if body not in inner.goals]
    inner.gather(0)
    if average.op == "sum" and problem.is_new("potentials", key):
        inner.goals += [
            substitute(F, {t: t + 1}) for t in average.of(bodies[0]).bound for F in _potentials(inner)
        ]
    inner.gather(problem.level - 1)
    return inner


def _potentials(inner: Problem) -> list[Term]:
    """The terms in the members of a sequence that is read at both t and t + 1."""
    t = inner.context.opened
    assert t
    calls = dict.fromkeys(p for f in (*inner.goals, *inner.stated) for p in closed_parts(f) if p.op == "call")
    states = [
        now
        for now in calls
        if now.args[1:] == (t,)
        and any(later.args[0] is now.args[0] and constant(later.args[1] - t) == 1 for later in calls)
    ]
    sight = list(map(value_at, inner.sight))
    fixed = [term for term in sight if is_letter(term) and term.op == "var"]
    found = [state for state in states if state.type.is_number]
    for x, y in combinations_with_replacement([*filter(is_matrix, states), *fixed], 2):
        if x.type.value is y.type.value and x in states:
            found.append(dot(x, y))
    heads = dict.fromkeys(term.args[0] for term in sight if term.op == "call" and term.type.is_number)
    return found + [app("call", f, x) for f in heads for x in states if f.parameters == (x.type,)]


def lifted(problem: Problem, average: Average, fact: Proof) -> Iterator[Proof]:
    difference = gap(fact.conclusion)
    for side in (difference, -difference)[: 1 + (fact.conclusion.op == "=")]:
        yield average.nonnegative(problem.normaliser.restate(average.inner, le(0, side), fact))


def _rewritten(average: Average, inner: Problem, body: Term) -> Iterator[Proof]:
    if equation := inner.normaliser.equation(inner.context, body):
        yield average.with_body(average.of(body), equation)


def _telescoped(problem: Problem, average: Average, inner: Problem) -> Iterator[Proof]:
    for F in _potentials(inner):
        step = substitute(F, {t: t + 1 for t in average.of(F).bound}) - F
        each = average.closed(inferences.linear(eq(step, step)))
        yield problem.law("sum_telescope", each, f=average.value(step), F=average.value(F), **average.domain)
        yield from _rewritten(average, inner, step)


def opened(average: Average, atom: Term) -> Term | None:
    """The number of which the atom is this average."""
    if kind_of(atom) == kind_of(average.like):
        return average.body(atom)
    for matrix, _ in loop_of(atom) if atom.op == "dot" else ():
        if kind_of(matrix) == kind_of(average.like) and (
            weight := cofactor([atom], (Letter(matrix, False),), average.moves)
        ):
            return dot(weight, average.body(matrix))
    return None


def _worth_lifting(average: Average, inner: Problem, bodies: Sequence[Term]) -> list[Proof]:
    """A norm that no one wrote would only ask for one more sum, or for a mean that may not exist."""
    written = [p for f in (*inner.written, *bodies) for p in closed_parts(f) if p.op in NORMS]
    wanted = {
        atom
        for term in (*written, *bodies, *inner.goals)
        if term.type.is_number
        for atom in atoms(inner.term(term))
    }
    facts = []
    for fact in (fact for fact in inner.own_facts if fact.conclusion.op in ("<", "<=", "=")):
        moving = list(filter(average.moves, atoms(fact.conclusion)))
        if any(atom.args for atom in moving) and all(
            atom in wanted or atom.op not in NORMS for atom in moving
        ):
            facts.append(fact)
    kept = [
        atom
        for fact in facts
        for atom in atoms(fact.conclusion)
        if atom.op == "dot" or not average.moves(atom)
    ]
    return bearing([*wanted, *kept], facts)


@FACTS.register(cost=5, depths=(1,))
def by_opening_means(problem: Problem) -> Iterator[Proof]:
    """A sum or mean of matrices, in an inner product, is one of numbers."""
    for average, bodies in list(averages_in(problem)):
        if average.op == "E":
            inside(problem, average, bodies)
    for term in (term for term in problem.sight if term.op == "dot" and len(problem.normaliser.averages) > 1):
        for like in dict.fromkeys(letter.matrix for letter in loop_of(term) if kind_of(letter.matrix)):
            with suppress(*FAILURES):
                average = Average(problem.context, like)
                if weight := cofactor([term], (Letter(like, False),), average.moves):
                    yield inner_product_with(average, weight, average.body(like))


@FACTS.register(cost=60, depths=(1, 2, 3))
def by_lifting(problem: Problem) -> Iterator[Proof]:
    for average, bodies in list(averages_in(problem)) if len(problem.nest) <= _MAX_NESTING else ():
        inner = inside(problem, average, bodies)
        if inner is not problem and problem.is_new("rewritten", kind_of(average.like), *bodies):
            for body in bodies:
                with suppress(*FAILURES):
                    if inner.term(body) is not problem.normaliser.term(inner.context, body):
                        yield from _rewritten(average, inner, body)
            with suppress(*FAILURES):
                yield from _telescoped(problem, average, inner) if average.op == "sum" else ()
        for fact in _worth_lifting(average, inner, bodies)[:_MAX_LIFTED]:
            with suppress(*FAILURES):
                if problem.is_new("lifted", fact.conclusion):
                    yield from lifted(problem, average, fact)
