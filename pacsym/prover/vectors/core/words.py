"""Reading matrices as sums of words, and writing those back as terms. Nothing here is proved."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import permutations, product

from pacsym.kernel.polynomials import atom_order
from pacsym.kernel.ratios import ratio_of
from pacsym.kernel.words import Letter, Word, Words, transposed, words_of
from pacsym.prover.symbolic.algebra import powers_term, tidy
from pacsym.terms.shapes import is_matrix, shape_of
from pacsym.terms.term import ONE, ZERO, Term, app
from pacsym.theories.matrices import plus, scale, times, trace, transpose, zero_like

Rank = tuple[int, list[tuple[tuple[int, str, int], bool]]]
LINEAR = frozenset({"zero", "identity", "plus", "scale", "times", "transpose"})
NORMS = ("length", "one_norm", "max_norm", "operator_norm")


@lru_cache(maxsize=20_000)
def word_order(word: Word) -> Rank:
    return len(word), [(atom_order(matrix), is_transposed) for matrix, is_transposed in word]


@lru_cache(maxsize=10_000)
def coefficients(matrix: Term) -> Words:
    """Tidy and not zero, the least word first."""
    found = words_of(matrix)
    return {word: c for word in sorted(found, key=word_order) if (c := tidy(found[word])) is not ZERO}


def word_term(word: Word, size: Term = ONE) -> Term:
    """The size is that of the identity, for an empty word."""
    return times(*[letter.term for letter in word]) if word else app("identity", size)


def scaled(factor: Term, matrix: Term) -> Term:
    return matrix if factor is ONE else scale(factor, matrix)


def added(parts: Sequence[Term], like: Term) -> Term:
    return plus(*parts) if parts else zero_like(like)


def matrix_term(words: Mapping[Word, Term], like: Term) -> Term:
    return added([scaled(c, word_term(word, shape_of(like)[0])) for word, c in words.items()], like)


def canonical(matrix: Term) -> Term:
    return matrix_term(coefficients(matrix), matrix)


@lru_cache(maxsize=5_000)
def content(matrix: Term) -> tuple[Term, Term]:
    """The factor that all its coefficients share, and the rest: `x - y` and `2*y - 2*x` have the same."""
    words = coefficients(matrix)
    ratios = list(map(ratio_of, words.values()))
    shared = {p: min(r.powers.get(p, 0) for r in ratios) for ratio in ratios for p in ratio.powers}
    # A divisor of only some coefficients stays with them.
    shared = {p: k for p, k in shared.items() if k and all(p in ratio.powers for ratio in ratios)}
    factor = powers_term(ratios[0].scale if ratios else Fraction(1), shared)
    return factor, matrix_term({word: tidy(c / factor) for word, c in words.items()}, matrix)


def letters_of(product: Term) -> Word:
    """Of a term that `word_term` made."""
    match product.op, product.args:
        case "identity", _:
            return ()
        case "transpose", (A,):
            return transposed(letters_of(A))
        case "times", (A, B):
            return letters_of(A) + letters_of(B)
    return (Letter(product, False),)


def loop_of(atom: Term) -> Word:
    """The word whose trace an inner product in normal form is."""
    return transposed(letters_of(atom.args[0])) + letters_of(atom.args[1])


def turns(word: Word) -> Iterator[Word]:
    """The words with the same trace."""
    return (each[n:] + each[:n] for each in (word, transposed(word)) for n in range(len(word)))


def trace_of(word: Word) -> Term:
    return trace(word_term(word))


def find(part: Word, word: Word) -> int | None:
    return next((n for n in range(len(word) - len(part) + 1) if word[n : n + len(part)] == part), None)


def around(before: Word, middle: Term, after: Word) -> Term:
    """A product that has the middle term as a subterm."""
    return times(*[letter.term for letter in before], middle, *[letter.term for letter in after])


def cofactor(atoms: Sequence[Term], word: Word, moves: Callable[[Term], bool]) -> Term | None:
    """A fixed Z for which dot(Z, word) is the product of these inner products."""
    moving = sum(moves(letter.matrix) for atom in atoms for letter in loop_of(atom))
    if moving != sum(moves(letter.matrix) for letter in word):  # before the many orders are tried
        return None
    loops = [list(turns(loop_of(atom))) for atom in atoms]
    if atoms[1:]:  # Numbers multiply as words do only where the size is 1.
        loops = [[turn for turn in each if shape_of(turn[0].term)[0] is ONE] for each in loops]
    for order in permutations(loops):
        for pieces in product(*order):
            for turn in turns(sum(pieces, ())):
                rest = turn[len(word) :]
                if turn[: len(word)] == word and not any(moves(letter.matrix) for letter in rest):
                    return transpose(word_term(rest, shape_of(word[0].term)[0]))
    return None


@lru_cache(maxsize=20_000)
def closed_parts(term: Term) -> tuple[Term, ...]:
    """Its subterms that mention no variable that it binds, inner ones first."""
    inner = [p for arg in term.inside for p in closed_parts(arg) if p.free.isdisjoint(term.bound)]
    inner += [part for arg in term.outside if not arg.parameters for part in closed_parts(arg)]
    return tuple(dict.fromkeys([*inner, term])) if term.op not in ("num", "type") else ()


def is_letter(term: Term) -> bool:
    return is_matrix(term) and term.op not in LINEAR


def is_table(term: Term) -> bool:
    """Whether it is a sum of multiples of unit vectors, as `diag(x)` is: a matrix given by its entries."""
    words = coefficients(term.inside[0]) if term.op == "matrix_sum" else {}
    return bool(words) and all(word and all(matrix.op == "unit" for matrix, _ in word) for word in words)
