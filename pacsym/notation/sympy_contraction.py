"""SymPy writes an entry of a product, such as `(x.T*A*x)[0, 0]`, as sums of entries. This undoes that."""

from __future__ import annotations

from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from pacsym.notation.sympy_forms import element

_Column = tuple[Any, Any]  # the M and the j of M[k, j]


def contracted(total: Any) -> Any:
    """The sum as one entry of a product, or None if it is not one."""
    body = total.function
    for k, start, end in total.limits:
        factors = [f for factor in sympy.Mul.make_args(body) for f in _repeated(factor)]
        varying = [factor for factor in factors if k in factor.free_symbols]
        if start != 0 or len(varying) != 2:
            return None
        left, right = (_column(factor, k) for factor in varying)
        if not left or not right or not left[0].rows == right[0].rows == end + 1:
            return None
        if _leads(right[0]) > _leads(left[0]):
            left, right = right, left
        entry = element(sympy.MatMul(_transposed(left[0]), right[0]), left[1], right[1])
        body = sympy.Mul(*[factor for factor in factors if factor not in varying], entry, evaluate=False)
    return body


def _repeated(factor: Any) -> list[Any]:
    return [factor.base] * 2 if factor.is_Pow and factor.exp == 2 else [factor]


def _leads(matrix: Any) -> tuple[bool, bool]:
    """How well it reads on the left, where it is transposed: `x.T*A`, and not `A.T*x`."""
    return isinstance(matrix, sympy.Transpose), matrix.cols == 1


def _transposed(matrix: Any) -> Any:
    return matrix.arg if isinstance(matrix, sympy.Transpose) else sympy.Transpose(matrix)


def _column(entry: Any, k: Any) -> _Column | None:
    """Where the expression is M[k, j], with no k in M or j."""
    if isinstance(entry, MatrixElement):
        matrix, i, j = entry.args
        matrix, i, j = (matrix, i, j) if i == k else (_transposed(matrix), j, i)
        return (matrix, j) if i == k and not matrix.has(k) and not j.has(k) else None
    if isinstance(entry, sympy.Sum):
        return None if (inner := contracted(entry)) is None else _column(inner, k)
    if entry.is_Mul:
        varying = [factor for factor in entry.args if k in factor.free_symbols]
        constants = [factor for factor in entry.args if factor not in varying]
        found = _column(varying[0], k) if len(varying) == 1 else None
        return found and (sympy.MatMul(*constants, found[0]), found[1])
    if entry.is_Add:
        columns = [found for summand in entry.args if (found := _column(summand, k))]
        if len(columns) == len(entry.args) and len({(M.shape, j) for M, j in columns}) == 1:
            return sympy.MatAdd(*[M for M, _ in columns]), columns[0][1]
    return None
