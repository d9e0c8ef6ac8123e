"""SymPy's matrix expressions and predicates as terms. SymPy counts entries from 0, and we from 1."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any, Protocol

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from pacsym.errors import InputError
from pacsym.notation.coercions import as_number, is_vector, shaped
from pacsym.notation.sympy_contraction import contracted
from pacsym.terms.logic import eq, ne
from pacsym.terms.shapes import is_matrix, shape_of
from pacsym.terms.term import ONE, Term, app, num

_OF_ONE_MATRIX = {
    **{
        sympy.Transpose: "transpose",
        sympy.Adjoint: "transpose",
        sympy.Inverse: "inverse",
    },  # entries are real
    **{sympy.Trace: "trace", sympy.Determinant: "det", sympy.DiagMatrix: "diag"},
}


class Reader(Protocol):
    assumptions: list[Term]

    def read(self, given: Any) -> Term: ...

    def number(self, given: Any) -> Term: ...

    def product(self, factors: Any) -> Term: ...

    def size(self, given: Any) -> Term: ...


def holds_a_matrix(given: Any) -> bool:
    """Whether its value is one. SymPy takes a `Sum` of matrices for a scalar that does not commute."""
    if given.is_Matrix:
        return True
    if isinstance(given, sympy.Sum) or given.is_Pow:
        return holds_a_matrix(given.args[0])
    return (given.is_Add or given.is_Mul) and any(map(holds_a_matrix, given.args))


def is_negated(summand: Any) -> bool:
    factor = summand.args[0] if summand.is_Mul else summand
    return bool((factor.is_Rational or factor.is_Float) and factor < 0)


def _factors(product: Any) -> list[Any]:
    """With those of its coefficient, which SymPy keeps as one."""
    factors = product.args if product.is_Mul else [product]
    return [
        x for factor in factors for x in (factor.args if factor.is_Mul and not factor.is_Matrix else [factor])
    ]


class MatrixReader:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._read = reader, reader.read

    def read(self, given: Any) -> Term | None:
        """None for what has no matrix at its top."""
        if isinstance(given, sympy.MatrixBase):
            return self._explicit(given)
        if isinstance(given, sympy.Identity):
            return app("identity", self._reader.size(given.rows))
        if isinstance(given, sympy.ZeroMatrix):
            return app("zero", *map(self._reader.size, given.shape))
        if op := _OF_ONE_MATRIX.get(type(given)):
            A = self._read(given.args[0])
            return as_number(A) if op == "trace" and shape_of(A) == (ONE, ONE) else app(op, A)
        if isinstance(given, MatrixElement):
            return self._entry(*given.args)
        if isinstance(given, sympy.DotProduct):
            return app(
                "dot", *[x if is_vector(x) else app("transpose", x) for x in map(self._read, given.args)]
            )
        if isinstance(given, sympy.Sum):
            entry = contracted(given) if given.has(MatrixElement) else None
            return None if entry is None else self._read(entry)
        if isinstance(given, sympy.AppliedPredicate) and given.arguments[0].is_Matrix:
            return self._predicate(given.function, self._read(given.arguments[0]))
        if isinstance(given, sympy.Eq | sympy.Ne) and any(map(holds_a_matrix, given.args)):
            return self._equation(self._read(given.lhs), self._read(given.rhs), isinstance(given, sympy.Eq))
        if not holds_a_matrix(given):
            return None
        if isinstance(given, sympy.MatPow | sympy.Pow):
            return self._power(self._read(given.base), given.exp)
        return (
            self._sum(given.args)
            if given.is_Add
            else self._product(_factors(given))
            if given.is_Mul
            else None
        )

    def _explicit(self, given: Any) -> Term:
        if 0 in given.shape:
            raise InputError("a matrix must have at least one entry")
        lines = [list(given)] if given.cols == 1 else given.tolist()
        columns = [app("column", *map(self._reader.number, line)) for line in lines]
        return columns[0] if given.cols == 1 else app("rows", *columns)

    def _entry(self, matrix: Any, i: Any, j: Any) -> Term:
        A = self._read(matrix)
        row, column = map(self._index, (i, j), shape_of(A))
        if row is column is ONE and shape_of(A) == (ONE, ONE):
            return as_number(A)
        return app("entry", A, row) if is_vector(A) and column is ONE else app("matrix_entry", A, row, column)

    def _index(self, index: Any, size: Term) -> Term:
        if index.is_Integer:  # a negative one counts from the end
            return num(int(index) + 1) if index >= 0 else size if index == -1 else size - (-1 - int(index))
        if index.is_Add and len(index.args) == 2 and -1 in index.args:
            return self._reader.number(index.args[index.args[0] == -1])
        return self._reader.number(index) + 1

    def _predicate(self, predicate: Any, A: Term) -> Term | None:
        if predicate == sympy.Q.symmetric:
            return app("symmetric", A)
        if predicate == sympy.Q.positive_definite:
            return app("pd", A) if app("symmetric", A) in self._reader.assumptions else _definite(A)
        if predicate in (sympy.Q.invertible, sympy.Q.singular):
            return (eq if predicate == sympy.Q.singular else ne)(app("det", A), 0)
        return None

    @staticmethod
    def _equation(left: Term, right: Term, is_equal: bool) -> Term:
        if is_matrix(left) != is_matrix(right):
            left, right = as_number(left), as_number(right)
            if left.type.is_number and right.type.is_number:
                return (eq if is_equal else ne)(left, right)
            left, right = shaped(left, right.type), shaped(right, left.type)
        return app("same", left, right) if is_equal else app("not", app("same", left, right))

    @staticmethod
    def _power(A: Term, exponent: Any) -> Term:
        if not exponent.is_Integer:
            hint = "for a norm, write sqrt(DotProduct(x, x)), or use text"
            raise InputError(f"the exponent of a matrix must be a whole numeral, not {exponent}", hint=hint)
        if exponent == 0:
            return app("identity", shape_of(A)[0])
        base = app("inverse", A) if exponent < 0 else A
        return base if abs(exponent) == 1 else app("matrix_power", base, abs(int(exponent)))

    def _sum(self, summands: Sequence[Any]) -> Term:
        first = next((n for n, summand in enumerate(summands) if not is_negated(_factors(summand)[0])), 0)
        total = self._read(summands[first])
        for summand in (*summands[:first], *summands[first + 1 :]):
            factor, *others = _factors(summand)
            if is_negated(factor) and holds_a_matrix(summand):
                total = app("difference", total, self._product([-factor, *others]))
            else:
                total = app("plus", total, self._read(summand))
        return total

    def _product(self, factors: Sequence[Any]) -> Term:
        first, *others = (self._read(factor) for factor in factors if holds_a_matrix(factor))
        coefficient = self._reader.product([factor for factor in factors if not holds_a_matrix(factor)])
        if coefficient is not ONE:
            first = app("opposite", first) if coefficient is -ONE else app("scale", coefficient, first)
        return reduce(partial(app, "times"), others, first)


def _definite(A: Term) -> Term:
    """SymPy's positive definite asks only that x.T*A*x > 0, where ours asks for symmetry too."""
    return app("pd", app("plus", A, app("transpose", A)))


def with_symmetry(conjuncts: Sequence[Term]) -> list[Term]:
    """`Q.symmetric(A) & Q.positive_definite(A)` is `pd(A)`."""
    joined = list(conjuncts)
    for A in (fact.args[0] for fact in conjuncts if fact.op == "symmetric"):
        for definite in (_definite(A), app("pd", A)):
            if definite in joined and app("symmetric", A) in joined:
                joined[joined.index(definite)] = app("pd", A)
                joined.remove(app("symmetric", A))
    return joined
