"""Tells terms about numbers and events from those with matrices, types, sets, maps or distributions."""

from __future__ import annotations

from collections.abc import Sequence

from pacsym.notation.parts import all_parts
from pacsym.notation.spellings import OBJECT_OPERATORS
from pacsym.terms.term import Term
from pacsym.terms.types import EVENT, FORMULA, INT, RANDOM, REAL, Type, random_of

_SCALARS = (INT, REAL, FORMULA, RANDOM, EVENT, random_of(INT))


def _is_plain(type: Type, but_matrices: bool) -> bool:
    """Of a number, a formula, or a function of numbers that gives one."""
    parts = (*type.parameters, type.result)
    return all(part in _SCALARS or (but_matrices and part.value.name == "matrix") for part in parts)


def first_object(terms: Sequence[Term], but_matrices: bool = False) -> Term | None:
    """A part that is not a scalar: if there is one, not a type or a bound variable, which say little."""
    parts = all_parts(terms)
    bound = {variable for part in parts for variable in part.bound}
    objects = [part for part in parts if not _is_plain(part.type, but_matrices)]
    return min(objects, key=lambda part: part.op == "type" or part in bound, default=None)


def first_beyond_scalars(terms: Sequence[Term]) -> Term | None:
    """An object, or an operator such as `Var` or `if`. Notes, exams and the solvers know neither."""
    return next((part for part in all_parts(terms) if part.op in OBJECT_OPERATORS), None) or first_object(
        terms
    )
