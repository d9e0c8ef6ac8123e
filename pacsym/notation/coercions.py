"""When a matrix stands for a number, and a number for a matrix. Readers and printers must agree on it."""

from __future__ import annotations

from pacsym.notation.spellings import spelt_as
from pacsym.terms.shapes import is_matrix, shape_of
from pacsym.terms.term import ONE, ZERO, Term, app, subterms
from pacsym.terms.types import Type


def is_vector(term: Term) -> bool:
    return is_matrix(term) and shape_of(term)[1] is ONE


def shaped(term: Term, wanted: Type) -> Term:
    """A literal 0 takes the shape that its place needs."""
    return app("zero", *wanted.value.sizes) if term is ZERO and wanted.value.name == "matrix" else term


def product_of(left: Term, right: Term) -> str | None:
    """Its operator. `transpose(x)*y` is a number, and two vectors have none, unless the shapes fit."""
    if is_vector(right) and shape_of(left)[0] is ONE and any(p.op == "transpose" for p in subterms(left)):
        return "row_times"
    return None if is_vector(left) and is_vector(right) and shape_of(right)[0] is not ONE else "times"


def as_number(term: Term) -> Term:
    """A matrix with one entry as that entry, and any other term as it is."""
    if not is_matrix(term) or shape_of(term) != (ONE, ONE):
        return term
    if term.op == "times" and product_of(*term.args) == "row_times":
        return app("row_times", *term.args)
    if term.op in ("plus", "difference", "opposite", "scale"):
        return app(spelt_as(term), *map(as_number, term.args))
    return term.args[0] if term.op == "column" else app("entry", term, 1)
