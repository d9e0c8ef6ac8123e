"""The sizes of vectors and matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from pacsym.terms.core import core
from pacsym.terms.logic import le
from pacsym.terms.term import ONE, Term, free_variables, subterms
from pacsym.terms.types import Type


def matrix_type(rows: Term, columns: Term = ONE) -> Type:
    return Type("matrix", sizes=(rows, columns))


def is_matrix(term: Term) -> bool:
    """A vector is one too."""
    return term.type.value.name == "matrix"


def shape_of(matrix: Term) -> tuple[Term, ...]:
    return matrix.type.value.sizes


def _sizes_of(type: Type) -> Iterator[Term]:
    yield from type.sizes if type.name == "matrix" else ()
    for part in type.parts:
        yield from _sizes_of(part)


def size_variables(terms: Iterable[Term]) -> list[Term]:
    """The free variables that a shape in the terms mentions, by name."""
    terms = [each for term in terms for each in (term, core(term))]  # an ignored argument may come back
    sizes = [size for type in {part.type for part in subterms(*terms)} for size in _sizes_of(type)]
    return [v for v in free_variables(*sizes) if any(v in term.free for term in terms)]


def sizes_are_positive(terms: Iterable[Term]) -> list[Term]:
    """What every claim with these terms assumes."""
    return [le(1, size) for size in size_variables(terms)]


@lru_cache(maxsize=20_000)
def has_matrices(term: Term) -> bool:
    return is_matrix(term) or any(map(has_matrices, term.args))
