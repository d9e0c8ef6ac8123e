"""The squares that a goal may need: those of all combinations of a few vectors, in some positive form."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from pacsym.kernel import Proof
from pacsym.kernel.words import Word
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.objects.tactics.normal_forms import terms_of
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms_of_product
from pacsym.prover.vectors.core.averages import Average
from pacsym.prover.vectors.core.problem import Problem
from pacsym.prover.vectors.core.words import closed_parts, content, loop_of, turns, word_order, word_term
from pacsym.prover.vectors.facts.lifting import averages_in, inside
from pacsym.terms.logic import le
from pacsym.terms.shapes import shape_of
from pacsym.terms.term import ONE, Term, app
from pacsym.terms.types import Type
from pacsym.theories.matrices import dot, scale, times

_MAX_BASIS = 12


class Block(NamedTuple):
    """`square(x)` proves `0 <= form(x, x)`, for any combination x of the basis. Both are in normal form."""

    basis: list[Term]
    form: Callable[[Term, Term], Term]
    square: Callable[[Term], Proof]


def _halves(product: Term) -> Iterator[Term]:
    """The words of which it could be an inner product."""
    every = list(turns(loop_of(product)))
    for turn in [turn for turn in every if shape_of(turn[0].term)[0] is ONE] or every:
        ends: list[Word] = [turn[-n:] for n in range(1, (len(turn) + 1) // 2 + 1)]
        yield from map(word_term, sorted(ends, key=word_order))
        if len(turn) == 1:
            yield app("identity", shape_of(turn[0].matrix)[0])


def _bases(problem: Problem, sight: Sequence[Term]) -> dict[Type, list[Term]]:
    halves = [half for term in sight if term.op == "dot" for half in _halves(term)]
    bases: dict[Type, list[Term]] = {}
    for half in sorted(dict.fromkeys(halves), key=lambda half: half.op == "times"):
        if (normal := problem.matrix(half)).op != "zero":
            bases.setdefault(half.type.value, []).append(content(normal)[1] if normal.op != "plus" else half)
    return {shape: list(dict.fromkeys(basis))[:_MAX_BASIS] for shape, basis in bases.items()}


def _plain_square(problem: Problem, x: Term) -> Proof:
    return problem.fact(inferences.linear(le(0, dot(x, x)), problem.law("dot_self", A=x)))


def _form(problem: Problem, P: Term | None, x: Term, y: Term) -> Term:
    return problem.term(dot(x, times(P, y) if P else y))


def _weighted_square(problem: Problem, fact: Proof, x: Term) -> Proof:
    return problem.fact(problem.law("psd_form", fact, A=fact.conclusion.args[0], B=x))


def _own_blocks(problem: Problem, sight: Sequence[Term]) -> Iterator[Block]:
    for shape, basis in _bases(problem, sight).items():
        yield Block(basis, partial(_form, problem, None), partial(_plain_square, problem))
        for fact, P in problem.holding("psd"):
            if shape_of(P)[0] is shape.sizes[0]:
                yield Block(basis, partial(_form, problem, P), partial(_weighted_square, problem, fact))


def _of_numbers(inner: Problem, average: Average, bodies: Sequence[Term]) -> Iterator[Block]:
    """Where the terms of an average are products of two numbers, those are vectors of size 1."""
    monomials = [part for body in bodies for _, part in terms_of(inner.term(body), average.moves)[0]]
    products = [
        factors for part in monomials if len(factors := atoms_of_product(part, average.moves)[1]) == 2
    ]
    if numbers := dict.fromkeys(factor for factors in products for factor in factors):
        basis = [scale(number, app("identity", 1)) for number in (ONE, *numbers)][:_MAX_BASIS]
        yield Block(basis, partial(_form, inner, None), partial(_plain_square, inner))


def _lifted(problem: Problem, average: Average, block: Block) -> Block:
    return Block(
        block.basis,
        lambda x, y: problem.term(average.of(block.form(x, y))),
        lambda x: problem.fact(average.nonnegative(block.square(x))),
    )


def blocks_of(problem: Problem, formulas: Sequence[Term]) -> list[Block]:
    """Those on the inner products in these formulas, and inside their sums and means."""
    sight = list(dict.fromkeys(part for formula in formulas for part in closed_parts(formula)))
    steady = sight if formulas[0].is_random else [term for term in sight if not term.is_random]
    found = list(_own_blocks(problem, steady))
    for average, bodies in list(averages_in(problem)):
        with suppress(*FAILURES):
            inner = inside(problem, average, bodies)
            moving = [part for body in bodies for part in closed_parts(inner.term(body))]
            blocks = list(_own_blocks(inner, list(dict.fromkeys([*moving, *steady]))))
            for block in [*blocks, *_of_numbers(inner, average, bodies)]:
                found += [_lifted(problem, average, block)] if any(map(average.moves, block.basis)) else []
    return found
