"""What `*` between two matrices is read as. The printer needs to know too."""

from __future__ import annotations

from pacsym.terms.shapes import is_matrix, shape_of
from pacsym.terms.term import ONE, Term, subterms


def is_vector(term: Term) -> bool:
    return is_matrix(term) and shape_of(term)[1] is ONE


def product_of(left: Term, right: Term) -> str | None:
    """Its operator. `transpose(x)*y` is a number, and two vectors have none."""
    if is_vector(right) and shape_of(left)[0] is ONE and any(p.op == "transpose" for p in subterms(left)):
        return "row_times"
    return None if is_vector(left) and is_vector(right) and left.op != "transpose" else "times"
