"""Cauchy-Schwarz, Hölder and the triangle inequality, among the vectors whose norms are in sight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.objects.core.rewriting import congruent, forward, result
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, expanded
from pacsym.prover.vectors.core.dependence import multiples
from pacsym.prover.vectors.core.problem import FACTS, Problem
from pacsym.prover.vectors.core.words import (
    NORMS,
    coefficients,
    content,
    find,
    loop_of,
    turns,
    word_term,
)
from pacsym.prover.vectors.facts.atoms import by_tags
from pacsym.prover.vectors.laws.norms import square_of_size, without_squares
from pacsym.terms.logic import eq, le
from pacsym.terms.shapes import has_matrices, shape_of
from pacsym.terms.term import ONE, RELATIONS, Term, app
from pacsym.theories.matrices import dot, plus, scale, times, transpose

_ROOTS = ("length", "abs", "sqrt")
_MAX_NODES, _MAX_PAIRS, _MAX_TRIANGLES = 9, 24, 24


def has_roots(term: Term) -> bool:
    return any(atom.op in _ROOTS and has_matrices(atom) for atom in atoms(term))


def _square_of(problem: Problem, atom: Term) -> Proof | None:
    if atom.op == "sqrt":
        law = problem.law("sqrt_def", problem.condition(le(0, atom.args[0]), 1), x=atom.args[0])
        return inferences.linear(eq(atom**2, atom.args[0]), law)
    return square_of_size(problem.context, atom)


def between_squares(problem: Problem, relation: Term) -> Proof:
    """That the relation between the squares of its sides is one with no square of a root."""
    squares = relation.with_args(tuple(side**2 for side in relation.args))
    steps = [
        without_squares(problem.normaliser, problem.context, side, lambda atom: _square_of(problem, atom))
        for side in squares.args
    ]
    plain = [result(step) if step else side for step, side in zip(steps, squares.args, strict=True)]
    return congruent(squares, squares.with_args(tuple(plain)), filter(None, steps))


def _is_simple(side: Term) -> bool:
    return not has_matrices(side) or len(expanded(side)[0]) == 1


@FACTS.register(cost=50, depths=(1,))
def by_squaring(problem: Problem) -> Iterator[Proof]:
    for fact in (fact for fact in problem.own_facts if fact.conclusion.op in ("<", "<=", "=")):
        relation, (a, b) = fact.conclusion, fact.conclusion.args
        if (
            any(map(has_roots, (a, b)))
            and _is_simple(a)
            and _is_simple(b)
            and (a.free or relation.op == "=" or a.value)
        ):
            with suppress(*FAILURES):
                if relation.op == "=":
                    squared = congruent(a**2, b**2, [fact])
                else:
                    sign = problem.condition(le(0, a))
                    yield problem.normaliser.restate(problem.context, le(0, b), sign, fact)
                    squared = problem.law(
                        "square_le" if relation.op == "<=" else "square_lt", sign, fact, a=a, b=b
                    )
                yield forward(squared, between_squares(problem, relation))


def _arguments(sight: Sequence[Term], op: str) -> list[Term]:
    return [term.args[0] for term in sight if term.op == op]


def _products(problem: Problem, sight: Sequence[Term], nodes: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Each matrix whose norm is in sight, with what it multiplies."""
    words = [word for node in (*nodes, *problem.named) for word in coefficients(node)]
    loops = [turn for term in sight if term.op == "dot" for turn in turns(loop_of(term))]
    words += [turn[1:] for turn in loops if shape_of(turn[0].term)[0] is ONE]
    matrices = _arguments(sight, "operator_norm") + [
        A for A in _arguments(sight, "length") if shape_of(A)[1] is not ONE
    ]
    for A in (
        each for matrix in matrices for each in dict.fromkeys([matrix, problem.matrix(transpose(matrix))])
    ):
        tails = [
            word[len(own) :] for own in coefficients(A) for word in words if own and find(own, word) == 0
        ]
        operands = [word_term(tail) for tail in dict.fromkeys(tails) if tail]
        for x in dict.fromkeys([*operands, *nodes]):
            if shape_of(x)[0] is shape_of(A)[1] and (
                x in operands or not set(coefficients(times(A, x))).isdisjoint(_suffixes(words))
            ):
                yield A, x


def _suffixes(words: Sequence[tuple[object, ...]]) -> set[tuple[object, ...]]:
    return {word[n:] for word in words for n in range(len(word))}


@FACTS.register(cost=10, depths=(2,))
def by_products(problem: Problem) -> Iterator[Proof]:
    sight = problem.sight
    nodes = _arguments(sight, "length")
    for _ in range(2):
        for A, x in list(islice(_products(problem, sight, nodes), _MAX_PAIRS)):
            if problem.is_new("product", A, x):
                yield problem.law("product_le", A=A, B=x)
                nodes += [x, content(problem.matrix(times(A, x)))[1]]


def _multiplies_inner_products(problem: Problem) -> bool:
    formulas = [*map(problem.term, problem.goals), *[fact.conclusion for fact in problem.numeric_facts]]
    numbers = [term for term in formulas if term.type.is_number]
    numbers += [side for formula in formulas if formula.op in RELATIONS for side in formula.args]
    return any(
        sum(k for atom, k in monomial if atom.op == "dot") > 1
        for number in numbers
        for monomial, _ in expanded(number)[0]
    )


@FACTS.register(cost=20, depths=(2,))
def by_pairs(problem: Problem) -> Iterator[Proof]:
    """Those whose inner product has a term in sight."""
    sight = problem.sight
    seen = {term for term in sight if term.op == "dot" and term.args[0] is not term.args[1]}
    ones, maxima, lengths = (_arguments(sight, op) for op in ("one_norm", "max_norm", "length"))
    named = [x for x in problem.named if not (problem.outer and x.op == "unit")][:_MAX_NODES]
    has_powers = _multiplies_inner_products(problem)
    pairs = []
    if has_powers or any(term.op in _ROOTS for term in sight):
        nodes = list(dict.fromkeys([*lengths, *named]))[:_MAX_NODES]
        pairs += [("cauchy_schwarz_norm", x, y) for x, y in combinations(nodes, 2)]
    pairs += [("holder", x, y) for x, y in (*product(ones, [*maxima, *named]), *product(named, maxima))]
    is_wanted = {*seen, *[dot(x, x) for x in (*ones, *maxima)]}
    fitting = (
        (name, x, y)
        for name, x, y in dict.fromkeys(pairs)
        if x.type.value is y.type.value
        and (name != "holder" or shape_of(x)[1] is ONE)
        and not is_wanted.isdisjoint(atoms(problem.term(dot(x, y))))
    )
    for name, x, y in islice(fitting, _MAX_PAIRS):
        yield problem.law(name, x=x, y=y)
        if has_powers and name != "holder":
            yield problem.law("cauchy_schwarz_dot", x=x, y=y)


def _triangle(problem: Problem, op: str, parts: Sequence[Term]) -> Proof:
    facts = [problem.law(f"{op}_add", A=plus(*parts[:n]), B=parts[n]) for n in range(1, len(parts))]
    bound = sum((app(op, part) for part in parts[1:]), app(op, parts[0]))
    return inferences.linear(le(app(op, plus(*parts)), bound), *facts)


@FACTS.register(cost=30, depths=(2,))
def by_triangles(problem: Problem) -> Iterator[Proof]:
    sight = problem.sight
    for op in NORMS:
        written = _arguments(sight, op)
        words = [word_term(word, shape_of(x)[0]) for x in written for word in coefficients(x)]
        nodes = list(dict.fromkeys([*written, *words]))[:_MAX_NODES]
        triangles = (
            [scale(c, part) for c, part in zip(found, parts, strict=True)]
            for size in (2, 3)
            for target in nodes
            for parts in combinations(
                [x for x in nodes if x is not target and x.type.value is target.type.value], size
            )
            if (target in written or (size == 2 and set(parts) <= set(written)))
            and (found := multiples(target, parts))
        )
        for parts in islice(triangles, _MAX_TRIANGLES):
            with suppress(*FAILURES):
                yield _triangle(problem, op, parts)


FACTS.register(cost=45, depths=(2,))(by_tags)  # on the norms that these facts bring in
