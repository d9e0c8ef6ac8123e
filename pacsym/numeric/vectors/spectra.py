"""Determinants, inverses, eigenvalues and definiteness, exactly where the entries are rational."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cmp_to_key
from typing import Any

from flint import fmpq, fmpq_mat

from pacsym.numeric import values
from pacsym.numeric.grids import NUMBERS, Grid
from pacsym.numeric.values import ONE, ZERO, Ball, NoValue, OutOfReach, Undecided, Value

_LARGEST_BLOCK = 24
_Rows = list[list[Value]]


def is_zero(A: Grid) -> bool | None:
    """None if rounding hides the answer."""
    is_sure = True
    for entry in NUMBERS.nonzero_entries(A):
        try:
            if values.sign(entry):
                return False
        except Undecided:
            is_sure = False
    return is_sure or None


def is_symmetric(A: Grid) -> bool:
    if (found := is_zero(NUMBERS.minus(A, NUMBERS.transpose(A)))) is None:
        raise Undecided
    return found


def _block(A: Grid) -> tuple[list[int], _Rows, Value]:
    """The indices that have entries, the matrix on those, and the number on the rest of the diagonal."""
    indices = sorted({i for position in A.entries for i in position})
    if len(indices) > _LARGEST_BLOCK:
        raise OutOfReach
    rows = [[values.settled(NUMBERS.at(A, i, j)) for j in indices] for i in indices]
    return indices, rows, ZERO if A.shift is None else A.shift


def _less(row: list[Value], factor: Value, other: list[Value]) -> list[Value]:
    return [values.subtract(x, values.multiply(factor, y)) for x, y in zip(row, other, strict=True)]


def _eliminate(rows: _Rows) -> Value:
    """Gauss-Jordan elimination in place. Gives the determinant of the square part."""
    product = ONE
    for k in range(len(rows)):
        pivot = next((i for i in range(k, len(rows)) if values.sign(rows[i][k])), None)
        if pivot is None:
            return ZERO
        rows[k], rows[pivot] = rows[pivot], rows[k]
        product = values.multiply(product if pivot == k else values.negate(product), rows[k][k])
        rows[k] = [values.divide(x, rows[k][k]) for x in rows[k]]
        for i, row in enumerate(rows):
            if i != k and not values.is_zero(row[k]):
                rows[i] = _less(row, row[k], rows[k])
    return product


def determinant(A: Grid) -> Value:
    indices, rows, rest = _block(A)
    return values.multiply(_eliminate(rows), values.power(rest, fmpq(A.rows - len(indices))))


def inverse(A: Grid) -> Grid:
    indices, rows, rest = _block(A)
    size = len(indices)
    shift = values.divide(ONE, rest) if size < A.rows else ZERO
    rows = [[*row, *[ONE if j == i else ZERO for j in range(size)]] for i, row in enumerate(rows)]
    if not values.sign(_eliminate(rows)):
        raise NoValue
    parts = [((i, j), rows[a][size + b]) for a, i in enumerate(indices) for b, j in enumerate(indices)]
    return NUMBERS.grid(A.rows, A.rows, [*parts, *[((i, i), values.negate(shift)) for i in indices]], shift)


def is_definite(A: Grid, is_strict: bool = False) -> bool:
    """Positive, and symmetric. By Schur complements, so that no eigenvalue is needed."""
    if not is_symmetric(A):
        return False
    indices, rows, rest = _block(A)
    if len(indices) < A.rows and values.sign(rest) < is_strict:
        return False
    while rows:
        (corner, *edge), *others = rows
        side = values.sign(corner)
        if side < is_strict or (not side and any(map(values.sign, edge))):
            return False
        rows = [_less(row[1:], values.divide(row[0], corner) if side else ZERO, edge) for row in others]
    return True


def _pair(middle: Value, square: Value) -> list[Value]:
    root = values.power(square, values.HALF)
    return [values.subtract(middle, root), values.add(middle, root)]


def _roots(factor: Any) -> list[Value]:
    """Of an irreducible polynomial whose roots are real. Radicals let ties be settled."""
    coefficients = (factor / factor.leading_coefficient()).coeffs()
    if factor.degree() == 1:
        return [-coefficients[0]]
    if factor.degree() == 2:
        return _pair(-coefficients[1] / 2, coefficients[1] ** 2 / 4 - coefficients[0])
    roots = _in_order([Ball(root.real) for root, _ in factor.numer().complex_roots()])
    return [Ball(values.ball_of(root), "root", fmpq(k), *coefficients) for k, root in enumerate(roots)]


def _in_order(numbers: list[Value]) -> list[Value]:
    return sorted(numbers, key=cmp_to_key(lambda x, y: 0 if x is y else values.sign(values.subtract(x, y))))


def _eigenvalues(rows: _Rows) -> list[Value]:
    if not any(isinstance(x, Ball) for row in rows for x in row):
        factors = fmpq_mat(rows).charpoly().factor()[1] if rows else []
        return [root for factor, count in factors for root in _roots(factor) * count]
    if len(rows) == 1:
        return rows[0]
    if len(rows) > 2:
        raise OutOfReach
    (a, b), (_, c) = rows
    middle = values.multiply(values.HALF, values.add(a, c))
    half_gap = values.subtract(a, middle)
    return _pair(middle, values.add(values.multiply(half_gap, half_gap), values.multiply(b, b)))


def eigenvalue(A: Grid, index: int) -> Value:
    """Of a symmetric matrix. They count from 0, upwards."""
    indices, rows, rest = _block(A)
    found, repeats = _in_order(_eigenvalues(rows)), A.rows - len(indices)
    below = sum(values.sign(values.subtract(x, rest)) < 0 for x in found) if repeats else len(found)
    return found[index] if index < below else rest if index < below + repeats else found[index - repeats]


def operator_norm(A: Grid) -> Value:
    with suppress(Undecided):
        if A.rows == A.columns and is_symmetric(A):  # this way has no root of a root
            return values.larger(values.negate(eigenvalue(A, 0)), eigenvalue(A, A.rows - 1))
    return values.power(eigenvalue(NUMBERS.times(NUMBERS.transpose(A), A), A.columns - 1), values.HALF)


def solution(equations: Sequence[Sequence[fmpq]]) -> list[fmpq] | None:
    """Each row holds the coefficients, then the right side. An unknown that is left free is 0."""
    reduced, rank = fmpq_mat(list(map(list, equations))).rref()
    found = [ZERO] * (reduced.ncols() - 1)
    for *coefficients, side in reduced.tolist()[:rank]:
        leading = next((k for k, x in enumerate(coefficients) if x != 0), None)
        if leading is None:
            return None
        found[leading] = side
    return found
