"""The cross-check's vectors and matrices: each operator as written, on full tables of numbers.

Nothing is unfolded, and nothing is shared with the rigorous evaluator but the form of a model.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from math import isqrt
from typing import TYPE_CHECKING, Any

from pacsym.numeric import mpmath_arithmetic as arithmetic
from pacsym.numeric.crosscheck_objects import Values, plain
from pacsym.numeric.mpmath_arithmetic import Meaningless, Number, Span, Unsure, add, mp, multiply, subtract
from pacsym.numeric.points import LONGEST_LISTED, Matrix
from pacsym.terms.term import Term

if TYPE_CHECKING:
    from pacsym.numeric.crosscheck import Evaluator

Rows = list[list[Any]]
_ZERO, _ONE = Fraction(0), Fraction(1)
_LARGEST_DETERMINANT = 5


def rows_of(A: Matrix) -> Rows:
    if A.is_large:
        raise Unsure
    return [list(map(plain, row)) for row in A.table()]


def from_rows(rows: Rows) -> Matrix:
    """Its entries may be spans."""
    cells = (((i, j), x) for i, row in enumerate(rows) for j, x in enumerate(row))
    return Matrix(len(rows), len(rows[0]), tuple(cell for cell in cells if cell[1] != 0))


def built(shape: Sequence[int], entry: Callable[[int, int], Any]) -> Rows:
    return [[entry(i, j) for j in range(shape[1])] for i in range(shape[0])]


def flat(A: Rows) -> list[Any]:
    return [x for row in A for x in row]


def _total(numbers: Iterable[Number]) -> Number:
    start: Number = _ZERO
    return reduce(add, numbers, start)


def _times(x: Number, y: Number) -> Number:
    return _ZERO if x == 0 or y == 0 else multiply(x, y)


def plus(A: Rows, B: Rows) -> Rows:
    return [list(map(add, *pair)) for pair in zip(A, B, strict=True)]


def scale(c: Number, A: Rows) -> Rows:
    return [[_times(c, x) for x in row] for row in A]


def minus(A: Rows, B: Rows) -> Rows:
    return [list(map(subtract, *pair)) for pair in zip(A, B, strict=True)]


def _transpose(A: Rows) -> Rows:
    return list(map(list, zip(*A, strict=True)))


def _product(A: Rows, B: Rows) -> Rows:
    return [[_total(map(_times, row, column)) for column in _transpose(B)] for row in A]


def dot(A: Rows, B: Rows) -> Number:
    return _total(map(_times, flat(A), flat(B)))


def _root(x: Number) -> Number:
    """Of a number that is known not to be negative."""
    if isinstance(x, Fraction) and (root := Fraction(isqrt(x.numerator), isqrt(x.denominator))) ** 2 == x:
        return root
    return arithmetic.padded(*[mp.sqrt(max(end, 0)) for end in arithmetic.span(x)])


def norm(A: Rows) -> Number:
    return _root(dot(A, A))


def are_equal(A: Rows, B: Rows) -> bool | None:
    gaps = flat(minus(A, B))
    for gap in gaps:
        with suppress(Unsure):
            if arithmetic.sign(gap):
                return False
    return None if any(isinstance(gap, Span) for gap in gaps) else True


def _minor(A: Rows, row: int, column: int) -> Number:
    rest = [[x for j, x in enumerate(line) if j != column] for i, line in enumerate(A) if i != row]
    return _times(Fraction((-1) ** (row + column)), _det(rest))


def _det(A: Rows) -> Number:
    if len(A) > _LARGEST_DETERMINANT:
        raise Unsure
    return _total(_times(x, _minor(A, 0, j)) for j, x in enumerate(A[0]) if x != 0) if A else _ONE


def _inverse(A: Rows) -> Rows:
    return scale(arithmetic.divide(_ONE, _det(A)), built((len(A), len(A)), lambda i, j: _minor(A, j, i)))


def _is_definite(A: Rows, least_sign: int) -> bool | None:
    """By its principal minors."""
    if not (is_symmetric := are_equal(A, _transpose(A))):
        return is_symmetric
    choices = [c for count in range(len(A)) for c in itertools.combinations(range(len(A)), count + 1)]
    return all(arithmetic.sign(_det([[A[i][j] for j in c] for i in c])) >= least_sign for c in choices)


def _position(index: Number, size: int) -> int:
    if not 1 <= arithmetic.integer(index) <= size:
        raise Meaningless
    return arithmetic.integer(index) - 1


@lru_cache(maxsize=64)
def _decomposed(A: Matrix) -> tuple[list[Number], Rows]:
    """The eigenvalues upwards, and the columns of one orthonormal basis, which is as good as any."""
    spans = [list(map(arithmetic.span, row)) for row in rows_of(A)]
    doubt = mp.fsum(x.high - x.low for x in flat(spans)) * 2 + mp.ldexp(1, -150)
    middle = mp.matrix([[x.low for x in row] for row in spans])
    roots, basis = mp.eigsy((middle + middle.T) / 2)
    columns = [[Span(x - doubt, x + doubt) for x in column] for column in basis.T.tolist()]
    return [Span(x - doubt, x + doubt) for x in roots], columns


def _spectrum(A: Rows) -> tuple[list[Number], Rows]:
    if not (is_symmetric := are_equal(A, _transpose(A))):
        raise Unsure if is_symmetric is None else Meaningless
    return _decomposed(from_rows(A))


def _eigenvector(A: Rows, index: Number) -> Rows:
    if any(isinstance(x, Span) for x in flat(A)):  # a small change may turn it far
        raise Unsure
    return _transpose([_spectrum(A)[1][_position(index, len(A))]])


def _shape(*sizes: Number) -> list[int]:
    shape = list(map(arithmetic.integer, sizes))
    if not 1 <= min(shape) <= max(shape) <= LONGEST_LISTED:
        raise Unsure
    return shape


def _unit(index: Number, size: Number) -> Rows:
    shape = _shape(size, _ONE)
    return built(shape, lambda i, _: Fraction(i == _position(index, shape[0])))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "zero": lambda *sizes: built(_shape(*sizes), lambda *_: _ZERO),
    "identity": lambda size: built(_shape(size, size), lambda i, j: Fraction(i == j)),
    "unit": _unit,
    "column": lambda *entries: [[x] for x in entries],
    "rows": lambda *rows: list(map(flat, rows)),
    "plus": plus,
    "difference": minus,
    "opposite": lambda A: scale(-_ONE, A),
    "scale": scale,
    "scale_right": lambda A, c: scale(c, A),
    "divide": lambda A, c: scale(arithmetic.divide(_ONE, c), A),
    "times": _product,
    "row_times": lambda row, x: _product(row, x)[0][0],
    "matrix_power": lambda A, count: reduce(_product, [A] * int(count)),
    "transpose": _transpose,
    "outer": lambda x, y: _product(x, _transpose(y)),
    "diag": lambda x: built((len(x), len(x)), lambda i, j: x[i][0] if i == j else _ZERO),
    "dot": dot,
    "trace": lambda A: _total(row[i] for i, row in enumerate(A)),
    "entry": lambda x, i: x[_position(i, len(x))][0],
    "matrix_entry": lambda A, i, j: A[_position(i, len(A))][_position(j, len(A[0]))],
    "det": _det,
    "inverse": _inverse,
    "eigenvalue": lambda A, i: _spectrum(A)[0][_position(i, len(A))],
    "eigenvector": _eigenvector,
    "lambda_min": lambda A: _spectrum(A)[0][0],
    "lambda_max": lambda A: _spectrum(A)[0][-1],
    "length": norm,
    "one_norm": lambda x: _total(map(arithmetic.absolute, flat(x))),
    "max_norm": lambda x: reduce(arithmetic.larger, map(arithmetic.absolute, flat(x))),
    "operator_norm": lambda A: _root(_decomposed(from_rows(_product(_transpose(A), A)))[0][-1]),
    "symmetric": lambda A: are_equal(A, _transpose(A)),
    "psd": lambda A: _is_definite(A, 0),
    "pd": lambda A: _is_definite(A, 1),
}
ON_MATRICES = frozenset(
    {
        *_OPERATIONS,
        *("matrix_sum", "matrix_sum_over", "matrix_mean", "matrix_mean_over", "tabulated"),
        *("covariance", "cross_covariance", "has_matrix_mean", "has_matrix_mean_over"),
    }
)


class Matrices:
    """Evaluates one operator, at some values of the variables."""

    def __init__(self, evaluator: Evaluator, at: Values) -> None:
        self.evaluator, self.at = evaluator, at

    def of(self, term: Term, changes: Values | None = None) -> Any:
        """A number, or the rows of a matrix."""
        found = self.evaluator.number(term, {**self.at, **changes} if changes else self.at)
        if not isinstance(found, Matrix):
            return plain(found)
        self.evaluator.work -= len(found.entries) // 2
        return rows_of(found)

    def shape(self, term: Term) -> list[int]:
        return _shape(*map(self.of, term.type.value.sizes))

    def value(self, term: Term) -> Any:
        """Or the truth of a formula."""
        found = (
            _OPERATIONS[term.op](*map(self.of, term.args)) if term.op in _OPERATIONS else self._whole(term)
        )
        return from_rows(found) if isinstance(found, list) else found

    def _whole(self, term: Term) -> Any:
        match term.op, term.args:
            case "matrix_sum", (i, body, low, high):
                indices = self.evaluator.indices(low, high, self.at)
                return self._sum(term, [(self.of(body, {i: Fraction(k)}), _ONE) for k in indices])
            case "matrix_sum_over", (x, body, collection):
                if (listed := self.of(collection)).is_complement:
                    raise Meaningless
                return self._sum(term, [(self.of(body, {x: plain(y)}), _ONE) for y in listed.members])
            case "matrix_mean", (X,):
                return self._sum(term, self._at_outcomes(X))
            case "matrix_mean_over", (z, body, law):
                return self._sum(term, [(self.of(body, {z: plain(y)}), w) for y, w in self.of(law).atoms])
            case "tabulated", (i, body, _):
                return built(self.shape(term), lambda k, _: self.of(body, {i: Fraction(k + 1)}))
            case "covariance" | "cross_covariance", quantities:
                X, Y = quantities[0], quantities[-1]
                pairs = zip(self._at_outcomes(X), self._at_outcomes(Y), strict=True)
                moment = self._sum(term, [(_product(x, _transpose(y)), w) for (x, w), (y, _) in pairs])
                one, other = (self._sum(each, self._at_outcomes(each)) for each in (X, Y))
                return minus(moment, _product(one, _transpose(other)))
        return bool(self.of(Term(term.op.removeprefix("has_"), term.args)))

    def _at_outcomes(self, X: Term) -> list[tuple[Rows, Number]]:
        return [(self.of(X, there), weight) for weight, there in self.evaluator.outcomes(self.at)]

    def _sum(self, like: Term, weighted: Sequence[tuple[Rows, Number]]) -> Rows:
        return reduce(plus, [scale(w, A) for A, w in weighted], built(self.shape(like), lambda *_: _ZERO))
