"""Real matrices of any size, with their inner product and norms. A vector is a matrix with one column.

Entries and traces are inner products with `unit` and `identity`, so each law of `dot` is one of theirs too.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from pacsym.terms.logic import equal, forall, le, lt, ne
from pacsym.terms.operators import Operator, declare
from pacsym.terms.shapes import is_matrix, matrix_type, shape_of
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import ONE, Term, app, num, var
from pacsym.terms.types import (
    ANY,
    FORMULA,
    INT,
    REAL,
    IllTyped,
    Mismatch,
    Misshapen,
    Type,
    declare_type,
    function_type,
)
from pacsym.theories.maps import expect
from pacsym.theories.reals import whole
from pacsym.theories.sets import defined
from pacsym.theories.sums import in_its_range, whole_limits

declare_type("matrix", sizes=2)

MAX_EXPONENT = 64
_Result = Callable[..., Type]


def any_shape(term: Term, position: int = 0) -> Type:
    if not is_matrix(term):
        raise Misshapen(position, term.type, "a vector or a matrix")
    return term.type.value


def alike(one: Term, other: Term) -> Type:
    """The shape of both."""
    if is_matrix(other) and not is_matrix(one):
        raise Mismatch(0, one.type, other.type.value)
    return expect(any_shape(one), other, 1)


def vector_size(term: Term, position: int = 0) -> Term:
    if not is_matrix(term) or shape_of(term)[1] is not ONE:
        raise Misshapen(position, term.type, "a vector")
    return shape_of(term)[0]


def _square(result: Type | None = None) -> _Result:
    """With no result, that of the matrix."""

    def checked(A: Term, *_: Term) -> Type:
        if not is_matrix(A) or len(set(shape_of(A))) > 1:
            raise Misshapen(0, A.type, "a square matrix")
        return result or A.type.value

    return checked


def _product(A: Term, B: Term) -> Type:
    (rows, inner), (_, columns) = any_shape(A).sizes, any_shape(B, 1).sizes
    expect(matrix_type(inner, columns), B, 1)
    return matrix_type(rows, columns)


def _number(check: Callable[..., object], result: Type = REAL) -> _Result:
    def checked(*arguments: Term) -> Type:
        check(*arguments)
        return result

    return checked


def _is_index(i: Term, size: Term) -> list[Term]:
    return [whole(i), le(1, i), le(i, size)]


def dot(A: Term, B: Term) -> Term:
    return app("dot", A, B)


def times(*factors: Term) -> Term:
    return reduce(lambda A, B: app("times", A, B), factors)


def plus(*parts: Term) -> Term:
    return reduce(lambda A, B: app("plus", A, B), parts)


def scale(c: Term, A: Term) -> Term:
    return app("scale", c, A)


def minus(A: Term, B: Term) -> Term:
    return plus(A, scale(num(-1), B))


def transpose(A: Term) -> Term:
    return app("transpose", A)


def outer(x: Term, y: Term) -> Term:
    return times(x, transpose(y))


def trace(A: Term) -> Term:
    return dot(app("identity", shape_of(A)[0]), A)


def length(A: Term) -> Term:
    return app("length", A)


def entry(x: Term, i: Term) -> Term:
    return dot(app("unit", i, shape_of(x)[0]), x)


def zero_like(A: Term) -> Term:
    return app("zero", *shape_of(A))


def symmetric(A: Term) -> Term:
    return equal(transpose(A), A)


def _over_entries(op: str) -> Callable[[Term], Term]:
    def meaning(x: Term) -> Term:
        i = fresh(var("i", INT), x)
        return app(op, i, app("abs", entry(x, i)), 1, shape_of(x)[0])

    return meaning


def _largest_singular_value(A: Term) -> Term:
    return app("sqrt", app("eigenvalue", times(transpose(A), A), shape_of(A)[1]))


def _definite(is_strict: bool) -> Callable[[Term], Term]:
    def meaning(A: Term) -> Term:
        x = fresh(var("x", matrix_type(shape_of(A)[0])), A)
        form = dot(x, times(A, x))
        positive = app("implies", app("not", equal(x, zero_like(x))), lt(0, form))
        return app("and", symmetric(A), forall(x, positive if is_strict else le(0, form)))

    return meaning


def _has_spectrum(A: Term, i: Term) -> list[Term]:
    return [symmetric(A), *_is_index(i, shape_of(A)[0])]


_ONE, _TWO = (ANY,), (ANY, ANY)
declare(
    Operator("zero", (INT, INT), matrix_type),
    Operator("identity", (INT,), lambda d: matrix_type(d, d)),
    Operator("unit", (REAL, INT), lambda _, d: matrix_type(d), domain=_is_index),
    Operator("plus", _TWO, alike),
    Operator("scale", (REAL, ANY), lambda _, A: any_shape(A, 1)),
    Operator("times", _TWO, _product),
    Operator("transpose", _ONE, lambda A: matrix_type(*any_shape(A).sizes[::-1])),
    Operator("dot", _TWO, _number(alike)),  # of matrices, the trace of transpose(A)*B
    Operator(
        "matrix_sum",
        (function_type((INT,), ANY), REAL, REAL),
        lambda _i, body, *_: any_shape(body, 1),
        domain=whole_limits,
        visits=in_its_range,
    ),
    Operator("det", _ONE, _square(REAL)),
    Operator("inverse", _ONE, _square(), domain=lambda A: [ne(app("det", A), 0)]),
    # In increasing order, and with one orthonormal basis that is fixed once and for all.
    Operator("eigenvalue", (ANY, REAL), _square(REAL), domain=_has_spectrum),
    Operator(
        "eigenvector", (ANY, REAL), lambda A, _: matrix_type(_square()(A).sizes[0]), domain=_has_spectrum
    ),
    Operator("length", _ONE, _number(any_shape), definition=lambda A: app("sqrt", dot(A, A))),
    Operator("one_norm", _ONE, _number(vector_size), definition=_over_entries("sum")),
    Operator("max_norm", _ONE, _number(vector_size), definition=_over_entries("maximum")),
    Operator("operator_norm", _ONE, _number(any_shape), definition=_largest_singular_value),
    Operator("psd", _ONE, _square(FORMULA), definition=_definite(False)),
    Operator("pd", _ONE, _square(FORMULA), definition=_definite(True)),
)


def _exponent(A: Term, k: Term) -> Type:
    if k.op != "num" or not 1 <= k.value <= MAX_EXPONENT:
        raise IllTyped(f"the exponent of a matrix is -1, or a numeral from 1 to {MAX_EXPONENT}")
    return _square()(A)


def _diagonal(x: Term) -> Term:
    i, d = fresh(var("i", INT), x), shape_of(x)[0]
    return app("matrix_sum", i, scale(entry(x, i), outer(app("unit", i, d), app("unit", i, d))), 1, d)


def _tabulated(i: Term, body: Term, d: Term) -> Term:
    j = fresh(i, body, d) if i in d.free else i
    return app("matrix_sum", j, scale(substitute(body, {i: j}), app("unit", j, d)), 1, d)


def _column(*entries: Term) -> Term:
    return plus(*[scale(x, app("unit", i, len(entries))) for i, x in enumerate(entries, 1)])


def _rows(*rows: Term) -> Term:
    return plus(*[outer(app("unit", i, len(rows)), row) for i, row in enumerate(rows, 1)])


def _of_rows(*rows: Term) -> Type:
    columns = vector_size(rows[0])
    for position, row in enumerate(rows):
        expect(matrix_type(columns), row, position)
    return matrix_type(num(len(rows)), columns)


defined("difference", _TWO, alike, minus)
defined("opposite", _ONE, any_shape, lambda A: scale(num(-1), A))
defined("scale_right", (ANY, REAL), lambda A, _: any_shape(A), lambda A, c: scale(c, A))
defined("divide", (ANY, REAL), lambda A, _: any_shape(A), lambda A, c: scale(1 / c, A))
defined("row_times", _TWO, _number(lambda r, x: alike(transpose(r), x)), lambda r, x: dot(transpose(r), x))
defined("matrix_power", (ANY, INT), _exponent, lambda A, k: times(*[A] * int(k.value)))
defined("outer", _TWO, lambda x, y: matrix_type(vector_size(x), vector_size(y, 1)), outer)
defined("trace", _ONE, _square(REAL), trace)
defined("symmetric", _ONE, _square(FORMULA), symmetric)
defined("entry", (ANY, REAL), _number(lambda x, _: vector_size(x)), entry)
defined(
    "matrix_entry",
    (ANY, REAL, REAL),
    _number(lambda A, *_: any_shape(A)),
    lambda A, i, j: entry(times(A, app("unit", j, shape_of(A)[1])), i),
)
defined("lambda_min", _ONE, _square(REAL), lambda A: app("eigenvalue", A, 1))
defined("lambda_max", _ONE, _square(REAL), lambda A: app("eigenvalue", A, shape_of(A)[0]))
defined("diag", _ONE, lambda x: matrix_type(vector_size(x), vector_size(x)), _diagonal)
defined(
    "tabulated", (function_type((INT,), REAL), INT), lambda *each: _tabulated(*each).type.value, _tabulated
)
declare(
    Operator(
        "column", (REAL,), lambda *each: matrix_type(num(len(each))), REAL, unfold=_column, is_primitive=False
    ),
    Operator("rows", _ONE, _of_rows, ANY, unfold=_rows, is_primitive=False),
)
