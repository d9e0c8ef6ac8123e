"""The normal form of a matrix: a sum of multiples of words, none of which a rule can rewrite."""

from __future__ import annotations

from pacsym.kernel import Proof
from pacsym.kernel.words import Word
from pacsym.prover.objects.core.context import Context
from pacsym.prover.objects.core.rewriting import chained, congruent, result
from pacsym.prover.vectors.core.normaliser import Normaliser
from pacsym.prover.vectors.core.words import added, around, canonical, coefficients, find, scaled, word_term
from pacsym.terms.shapes import shape_of
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term


def _redex(normaliser: Normaliser, word: Word) -> tuple[Word, Proof, Word] | None:
    for n, (matrix, is_transposed) in enumerate(word):
        if is_transposed and matrix in normaliser.symmetric:
            return word[:n], normaliser.symmetric[matrix], word[n + 1 :]
    for lead, rule in normaliser.rules.items():
        if (start := find(lead, word)) is not None:
            return word[:start], rule, word[start + len(lead) :]
    return None


def matrix_step(normaliser: Normaliser, context: Context, matrix: Term) -> Proof | None:
    """Spreads it over its words, and rewrites each of those once."""
    sides: tuple[list[Term], list[Term]] = [], []
    used = []
    for word, factor in coefficients(matrix).items():
        before, rule, after = _redex(normaliser, word) or ((), None, ())
        used += [rule] if rule else []
        for n, side in enumerate(sides):
            part = (
                around(before, rule.conclusion.args[n], after)
                if rule
                else word_term(word, shape_of(matrix)[0])
            )
            side.append(scaled(factor, part))
    if not used:
        spread = canonical(matrix)
        return None if spread is alpha_normal(matrix) else normaliser.expand(context, matrix, spread)
    old, new = (added(side, matrix) for side in sides)
    return chained([normaliser.expand(context, matrix, old), congruent(old, new, used)])


def normal_matrix(normaliser: Normaliser, context: Context, matrix: Term) -> Proof:
    """That it is equal to its normal form."""
    steps = [congruent(matrix, matrix, ())]
    while step := normaliser.equation(context, result(steps[-1])) or matrix_step(
        normaliser, context, result(steps[-1])
    ):
        context.search.spend(0.05)
        steps.append(step)
    return chained(steps[1:] or steps)
