"""A matrix as a sum of ordered words, whatever its size: (A + B)*x is 1*[A, x] + 1*[B, x].

Whatever is not a sum, a multiple, a product or a transpose is a letter. A part of a word that has one row
and one column is a number, and joins the coefficient. An inner product is a sum of traces of words.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pacsym.kernel.polynomials import TooLarge, atom_order
from pacsym.terms.shapes import is_matrix, shape_of
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import ONE, ZERO, Term, app
from pacsym.theories.matrices import minus, times, trace, transpose

MAX_WORDS = 5_000
_ARITHMETIC = ("+", "-", "*", "/", "neg", "^")


class Letter(NamedTuple):
    matrix: Term
    is_transposed: bool

    @property
    def term(self) -> Term:
        return transpose(self.matrix) if self.is_transposed else self.matrix


Word = tuple[Letter, ...]  # the empty one is an identity
Words = dict[Word, Term]  # each with its coefficient


def transposed(word: Word) -> Word:
    return tuple(Letter(matrix, not is_transposed) for matrix, is_transposed in reversed(word))


def _product(one: Term, other: Term) -> Term:
    return other if one is ONE else one if other is ONE else one * other


def _sum(terms: list[Term]) -> Term:
    half = len(terms) // 2
    return _sum(terms[:half]) + _sum(terms[half:]) if half else terms[0] if terms else ZERO


def _collected(parts: Iterable[tuple[Word, Term]]) -> Words:
    found: dict[Word, list[Term]] = {}
    for word, coefficient in parts:
        found.setdefault(word, []).append(coefficient)
    return {word: _sum(each) for word, each in found.items()}


def _loop(word: Word, size: Term) -> Term:
    """The one term for the trace of a word, of its rotations and of their transposes."""
    if not word:
        return ONE if size is ONE else trace(app("identity", size))
    turns = [each[n:] + each[:n] for each in (word, transposed(word)) for n in range(len(word))]
    turns = [turn for turn in turns if shape_of(turn[0].term)[0] is ONE] or turns
    first = min(turns, key=lambda turn: [(not flag, atom_order(matrix)) for matrix, flag in turn])
    factors = [letter.term for letter in first]
    if not factors[1:]:
        return trace(first[0].matrix)
    return app("dot", transposed(first[:1])[0].term, times(*factors[1:]))


def _without_numbers(word: Word, coefficient: Term) -> tuple[Word, Term]:
    """Takes out the letters between any two places at which the size is 1."""
    sizes = [shape_of(letter.term)[0] for letter in word] + [shape_of(last.term)[1] for last in word[-1:]]
    cuts = [place for place, size in enumerate(sizes) if size is ONE]
    for start, end in zip(cuts, cuts[1:], strict=False):
        coefficient = _product(coefficient, _loop(word[start:end], ONE))
    return (word[: cuts[0]] + word[cuts[-1] :] if cuts else word), coefficient


@lru_cache(maxsize=10_000)
def words_of(matrix: Term) -> Words:
    match matrix.op, matrix.args:
        case "zero", _:
            return {}
        case "identity", _:
            return {(): ONE}
        case "plus", parts:
            return _collected(pair for part in parts for pair in words_of(part).items())
        case "scale", (factor, A):
            return {word: _product(expansion(factor), c) for word, c in words_of(A).items()}
        case "transpose", (A,):
            return {transposed(word): c for word, c in words_of(A).items()}
        case "times", (A, B):
            left, right = words_of(A).items(), words_of(B).items()
            if len(left) * len(right) > MAX_WORDS:
                raise TooLarge
            return _collected(_without_numbers(u + v, _product(a, b)) for u, a in left for v, b in right)
    return dict([_without_numbers((Letter(alpha_normal(matrix), False),), ONE)])


@lru_cache(maxsize=10_000)
def expansion(number: Term) -> Term:
    """The same number, with each inner product in its arithmetic spread over words."""
    if number.op in _ARITHMETIC:
        return number.with_args(tuple(map(expansion, number.args)))
    if number.op != "dot":
        return number
    square = times(transpose(number.args[0]), number.args[1])
    return _sum([_product(c, _loop(word, shape_of(square)[0])) for word, c in words_of(square).items()])


def differences(one: Term, other: Term) -> list[Term]:
    """Numbers that are all zero only if the two numbers, or the two matrices, are equal."""
    return list(words_of(minus(one, other)).values()) if is_matrix(one) else [expansion(one - other)]
