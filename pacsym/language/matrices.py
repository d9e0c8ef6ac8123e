"""Chooses the operator that a sign or a name stands for, by the shapes of its arguments."""

from __future__ import annotations

from collections.abc import Sequence

from pacsym.language.messages import error_at
from pacsym.language.tree import Token
from pacsym.notation.coercions import is_vector, product_of
from pacsym.notation.spellings import MATRIX_OPERATORS
from pacsym.terms.shapes import is_matrix, shape_of
from pacsym.terms.term import ONE, ZERO, Term, subterms
from pacsym.terms.types import IllTyped

# By the sign, and by whether each side is a matrix.
_ARITHMETIC: dict[tuple[object, ...], str] = {
    ("*", False, True): "scale",
    ("*", True, False): "scale_right",
    ("*", True, True): "times",
    ("/", True, False): "divide",
    ("^", True, False): "matrix_power",
    ("neg", True): "opposite",
    **{("+", *sides): "plus" for sides in ((True, True), (True, False), (False, True))},
    **{("-", *sides): "difference" for sides in ((True, True), (True, False), (False, True))},
}
# What an operator on numbers becomes, and which of its arguments tells.
_ON_MATRICES = {
    "sum": ("matrix_sum", 1),
    "sum_over": ("matrix_sum_over", 1),
    "mean_over": ("matrix_mean_over", 1),
    "has_mean_over": ("has_matrix_mean_over", 1),
    "independent": ("independent_matrices", 1),
    "E": ("matrix_mean", 0),
    "has_mean": ("has_matrix_mean", 0),
    "Cov": ("cross_covariance", 0),
    "lipschitz": ("norm_lipschitz", 0),
}
GROUPING = "only round brackets group; square ones hold indices, as in x[i], or entries, as in [1, 0]"
_HINTS = {
    **dict.fromkeys(("<", "<=", ">", ">="), "compare norms or entries, or write psd(B - A)"),
    "abs": "write norm(x), or abs(x[i]) for an entry",
    "Var": "write Cov(X) for the covariance matrix, and trace(Cov(X)) for the total variance",
    "matrix_power": "the exponent of a matrix is -1 or a whole numeral",
}


class Ambiguous(IllTyped):
    """With what to write instead."""


def by_shapes(op: str, arguments: Sequence[Term]) -> tuple[str, Sequence[Term]]:
    """The operator on matrices, with its arguments. Where there is none, the same again."""
    if op in _ON_MATRICES and is_matrix(arguments[_ON_MATRICES[op][1]]):
        if op == "sum" and arguments[-1].op == "oo":
            raise Ambiguous("a sum of vectors or matrices must be finite", "sum each entry instead")
        return _ON_MATRICES[op][0], arguments
    if op == "operator_norm" and is_vector(arguments[0]):
        return "length", arguments
    chosen = _ARITHMETIC.get((op, *map(is_matrix, arguments)), op)
    if chosen == "times":
        if product := product_of(*arguments):
            return product, arguments
        raise Ambiguous("two vectors have no product *", "write dot(x, y), or outer(x, y) for the matrix")
    if chosen == "matrix_power" and is_vector(arguments[0]) and shape_of(arguments[0])[0] is not ONE:
        raise Ambiguous("a vector has no power", "write norm(x)^2, or x[i]^2 for an entry")
    if chosen == "matrix_power" and arguments[1] is -ONE:
        return "inverse", arguments[:1]
    return chosen, arguments


def refuse_transpose_mark(base: Term, exponent: Token) -> None:
    """Before the T of `A^T` is looked up, and found undeclared."""
    if is_matrix(base) and exponent in ("T", "t", "top"):
        raise error_at(
            exponent, "a matrix has no power but a numeral", "write transpose(A) for its transpose"
        )


def mend(op: str, arguments: Sequence[Term], position: int) -> str:
    """What may have been meant by a shape that does not fit."""
    found = arguments[position]
    if any(part.op == "column" and len(part.args) == 1 for part in subterms(*arguments)):
        return GROUPING
    if op == "in" and found.op == "column":
        return "this is a vector: write an interval as 0 <= t <= 1, or as range(1, n) for integers"
    if found is ZERO and op in MATRIX_OPERATORS:
        return "nothing here tells the shape of this 0: write zeros(d) or zeros(m, n)"
    if any(is_matrix(each) and each.op == "times" and shape_of(each) == (ONE, ONE) for each in arguments):
        return "this product is a matrix with one entry: write (A*x)[1] for the number"
    if op in ("plus", "difference", "same") and any(each.type.is_number for each in arguments):
        is_square = any(is_matrix(each) and not is_vector(each) for each in arguments)
        example = (
            "c*identity(d) for a multiple of the identity"
            if is_square
            else "vector(c, i, d) for a constant one"
        )
        return f"a number is no {'matrix' if is_square else 'vector'}: write {example}"
    if op == "/" and is_matrix(arguments[1]):
        return "divide by norm(x) or by an entry" if is_vector(arguments[1]) else "write inverse(A)"
    if op in ("times", "row_times"):
        return "the columns on the left must be as many as the rows on the right; is a transpose missing?"
    if op == "entry" and not position:
        return "write A[i, j] for an entry of a matrix, and f(i) for a member of a family"
    if op in ("one_norm", "max_norm"):
        return "of a matrix, write norm(A) for the operator norm, or frobenius(A)"
    return _HINTS.get(op, "") if is_matrix(found) or op == "matrix_power" else ""
