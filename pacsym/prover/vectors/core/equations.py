"""Turns equations into rules that rewrite: each has a variable, a letter or its highest word on the left.

Where two left sides overlap, as in `A*B` and `B*C`, the two ways to rewrite `A*B*C` give a new equation.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pacsym.kernel import Proof
from pacsym.kernel.words import Letter, Word
from pacsym.prover.objects.core.context import FAILURES, Context
from pacsym.prover.objects.core.rewriting import chained, congruent, result
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, constant, gap, linear_in, root, tidy
from pacsym.prover.vectors.core.matrices import normal_matrix
from pacsym.prover.vectors.core.normaliser import Normaliser
from pacsym.prover.vectors.core.words import (
    around,
    canonical,
    closed_parts,
    coefficients,
    find,
    is_letter,
    word_term,
)
from pacsym.terms.logic import eq, equal
from pacsym.terms.shapes import has_matrices
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Term
from pacsym.terms.types import REAL
from pacsym.theories.matrices import minus, plus, scale, transpose, zero_like

_MAX_RULES, _MAX_LENGTH = 24, 5


def as_difference(normaliser: Normaliser, context: Context, equation: Proof) -> Proof:
    """`D = 0`, with D in normal form."""
    left, right = equation.conclusion.args
    normal = normal_matrix(normaliser, context, minus(left, right))
    vanishes = chained(
        [
            congruent(minus(left, right), minus(right, right), [equation]),
            normaliser.expand(context, minus(right, right), zero_like(left)),
        ]
    )
    return inferences.transport(vanishes, equal(result(normal), zero_like(left)), [normal])


def _solved_for(normaliser: Normaliser, context: Context, vanishing: Proof, word: Word) -> Proof:
    difference, lead = vanishing.conclusion.args[0], word_term(word)
    factor = tidy(-1 / coefficients(difference)[word])
    if constant(factor) is None:
        normaliser.nonzero(context, coefficients(difference)[word])
    old, new = (plus(lead, scale(factor, side)) for side in vanishing.conclusion.args[::-1])
    steps = [normaliser.expand(context, lead, old), congruent(old, new, [vanishing])]
    return chained([*steps, normaliser.expand(context, new, canonical(new))])


def _with_value(normaliser: Normaliser, equation: Proof) -> Normaliser:
    return replace(
        normaliser, values={**normaliser.values, alpha_normal(equation.conclusion.args[0]): equation}
    )


def _stands_alone(letter: Term, difference: Term) -> bool:
    words = coefficients(difference)
    others = [
        term
        for word, c in words.items()
        for term in (c, *[m for m, _ in word if len(word) > 1 or m is not letter])
    ]
    is_once = (Letter(letter, False),) in words and (Letter(letter, True),) not in words
    return is_once and all(letter not in map(alpha_normal, closed_parts(term)) for term in others)


def with_matrix_equation(normaliser: Normaliser, context: Context, equation: Proof) -> Normaliser:
    pending = [equation]
    for each in pending:
        if len(normaliser.rules) < _MAX_RULES:
            try:
                normaliser, more = _oriented(normaliser, context, each, each is equation)
                pending += more
            except FAILURES:
                if each is not equation:
                    normaliser = replace(normaliser, unoriented=(*normaliser.unoriented, each))
    return normaliser


def _oriented(
    normaliser: Normaliser, context: Context, equation: Proof, is_stated: bool
) -> tuple[Normaliser, list[Proof]]:
    """With the equations that follow from the new rule."""
    vanishing = as_difference(normaliser, context, equation)
    difference = vanishing.conclusion.args[0]
    words = list(coefficients(difference))
    if not words or not 0 < len(words[-1]) <= _MAX_LENGTH + is_stated * _MAX_LENGTH:
        return normaliser, []
    written = [alpha_normal(normaliser.term(context, side)) for side in equation.conclusion.args if is_stated]
    highest = [words[-1][0].matrix] if len(words[-1]) == 1 else []
    for letter in filter(is_letter, (*written, *highest)):
        if _stands_alone(letter, difference):
            return _with_value(
                normaliser, _solved_for(normaliser, context, vanishing, (Letter(letter, False),))
            ), []
    lead = words[-1]
    rule = _solved_for(normaliser, context, vanishing, lead)
    if len(lead) == 1 and lead[0].is_transposed and result(rule) is lead[0].matrix:
        again = list(normaliser.rules.values())
        return replace(normaliser, symmetric={**normaliser.symmetric, result(rule): rule}, rules={}), again
    if any(
        m in map(alpha_normal, closed_parts(c))
        for c in coefficients(result(rule)).values()
        for m, _ in lead
        if len(lead) == 1
    ):
        return normaliser, []
    kept = {word: old for word, old in normaliser.rules.items() if find(lead, word) is None}
    more = [old for word, old in normaliser.rules.items() if word not in kept]
    more.append(congruent(transpose(word_term(lead)), transpose(result(rule)), [rule]))
    rules = {**kept, lead: rule}
    for word in rules:
        more += [
            *_overlaps(normaliser, context, rules, lead, word),
            *_overlaps(normaliser, context, rules, word, lead),
        ]
    return replace(normaliser, rules=rules), more


def _overlaps(
    normaliser: Normaliser, context: Context, rules: dict[Word, Proof], first: Word, second: Word
) -> Iterator[Proof]:
    for shared in range(1, min(len(first), len(second))):
        if first[-shared:] == second[:shared] and len(first + second) - shared <= _MAX_LENGTH + 2:
            one, left = (around((), side, second[shared:]) for side in rules[first].conclusion.args)
            other, right = (around(first[:-shared], side, ()) for side in rules[second].conclusion.args)
            steps = [congruent(left, one, [rules[first]]), normaliser.expand(context, one, other)]
            yield chained([*steps, congruent(other, right, [rules[second]])])


def with_number_equation(normaliser: Normaliser, context: Context, equation: Proof) -> Normaliser:
    """A real variable is eliminated, or an inner product whose value is a numeral."""
    fact = normaliser.fact(context, equation)
    difference = gap(fact.conclusion)
    first = [side for side in fact.conclusion.args if side.op == "var"]
    for atom in (*first, *atoms(difference)):
        parts = linear_in(difference, atom)
        if parts and constant(parts[0]) is not None and (value := root(difference, atom)):
            is_variable = atom.op == "var" and atom.type.value is REAL and atom not in value.free
            # With a root in the place of a step size, the multipliers would be harder to find.
            is_variable &= has_matrices(value) or all(part.op == "var" for part in atoms(value))
            is_product = atom.op == "dot" and value.op == "num"
            if (is_variable or is_product) and value.is_random <= atom.is_random:
                return _with_value(normaliser, normaliser.restate(context, eq(atom, value), fact))
    return normaliser


def with_function(normaliser: Normaliser, _: Context, fact: Proof) -> Normaliser:
    """From `forall z : vector(d), h(z) = ...`, unless that goes round in a circle."""
    variables, formula = [], fact.conclusion
    while formula.op == "forall":
        variables.append(formula.args[0])
        formula = formula.args[1]
    if formula.op not in ("=", "same") or formula.args[0].op != "call" or formula.is_random:
        return normaliser
    (head, *arguments), value = formula.args[0].args, formula.args[1]
    reached = set(value.free)
    for _round in normaliser.functions:
        reached.update(*[law.conclusion.free for f, law in normaliser.functions.items() if f in reached])
    if arguments != variables or head in reached or head in normaliser.functions:
        return normaliser
    return replace(normaliser, functions={**normaliser.functions, head: fact})
