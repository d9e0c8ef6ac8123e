"""A factor comes out of a norm, and the square of a length is an inner product."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import FAILURES, Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.lookup import is_plain, leaf, meanings
from pacsym.prover.objects.core.rewriting import chained, congruent, result
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, constant, expanded, product, raised, tidy, total
from pacsym.prover.vectors.core.normaliser import LAWS, Normaliser
from pacsym.prover.vectors.core.words import NORMS, content
from pacsym.terms.logic import eq, le
from pacsym.terms.shapes import has_matrices
from pacsym.terms.term import ONE, RELATIONS, ZERO, Term, num
from pacsym.theories.matrices import dot, scale

_WORK_FOR_A_SIGN = 6


@LAWS.register(*NORMS, cost=20)
def by_homogeneity(normaliser: Normaliser, context: Context, norm: Term) -> Proof | None:
    (matrix,) = norm.args
    factor, rest = (ZERO, matrix) if matrix.op == "zero" else content(matrix)
    if factor is ONE:
        return None
    law = apply(context, f"{norm.op}_scale", c=factor, A=rest)
    same = congruent(norm, law.conclusion.args[0], [normaliser.expand(context, matrix, scale(factor, rest))])
    if factor is ZERO:
        return inferences.linear(eq(norm, ZERO), same, law, *meanings(context.search, result(law).args[0]))
    return chained([same, law])


@LAWS.register(*NORMS, cost=30)
def by_unit_length(normaliser: Normaliser, context: Context, norm: Term) -> Proof | None:
    (x,) = norm.args
    if norm.op in ("one_norm", "max_norm") and x.op == "unit":
        return inferences.linear(eq(norm, ONE), apply(context, "unit_norms", i=x.args[0], d=x.args[1]))
    square = normaliser.equation(context, dot(x, x)) if norm.op == "length" else None
    if square is None or constant(result(square)) != 1:
        return None
    return apply(context, "length_one", inferences.linear(eq(dot(x, x), ONE), square), A=x)


@LAWS.register("abs", cost=20)
def by_sign(normaliser: Normaliser, context: Context, size: Term) -> Proof | None:
    (x,) = size.args
    if has_matrices(x):
        return None
    known = [f for f in context.facts.all if is_plain(f.conclusion)] if x.free else []
    for value in (x, -x):
        with suppress(*FAILURES):
            sign = context.maybe(le(0, value)) or leaf(context.search, le(0, value), known, _WORK_FOR_A_SIGN)
            return normaliser.restate(context, eq(size, tidy(value)), sign, *meanings(context.search, size))
    return None


def square_of_size(context: Context, atom: Term) -> Proof | None:
    if atom.op == "abs":
        return apply(context, "abs_sq", x=atom.args[0])
    if atom.op != "length":
        return None
    return inferences.linear(eq(atom**2, dot(*atom.args * 2)), apply(context, "length_sq", A=atom.args[0]))


def without_squares(
    normaliser: Normaliser, context: Context, term: Term, square_of: Callable[[Term], Proof | None]
) -> Proof | None:
    """The term with a value for each square that has one."""
    monomials, below = expanded(term)
    parts = [monomials, expanded(below)[0]]
    squared = dict.fromkeys(atom for part in parts for monomial, _ in part for atom, k in monomial if k > 1)
    laws = {atom: law for atom in squared if (law := square_of(atom))}
    if not laws:
        return None

    def power(atom: Term, k: int, side: int) -> Term:
        if atom not in laws or k == 1:
            return raised(atom, k)
        return product([raised(laws[atom].conclusion.args[side], k // 2), atom if k % 2 else ONE])

    def written(side: int) -> Term:
        above, under = (
            total(product([num(c), *[power(*each, side) for each in monomial]]) for monomial, c in part)
            for part in parts
        )
        return above if below is ONE else above / under

    same = normaliser.restate(context, eq(term, written(0)))
    return chained([same, congruent(written(0), written(1), laws.values())])


@LAWS.register("^", cost=20, when=has_matrices)
def by_square(normaliser: Normaliser, context: Context, power: Term) -> Proof | None:
    if power.args[0].op == "length" and power.args[1] is num(2):
        return square_of_size(context, power.args[0])
    return without_squares(normaliser, context, power, partial(square_of_size, context))


@LAWS.register(*RELATIONS, cost=20, when=has_matrices)
def by_squares(normaliser: Normaliser, context: Context, relation: Term) -> Proof | None:
    steps = {
        side: step
        for side in relation.args
        if any(atom.op in ("length", "abs") for atom in atoms(side))
        and (step := without_squares(normaliser, context, side, lambda atom: square_of_size(context, atom)))
    }
    new = relation.with_args(tuple(result(steps[side]) if side in steps else side for side in relation.args))
    return congruent(relation, new, steps.values()) if steps else None
