"""Terms as SymPy expressions. Nothing is evaluated, so `x/x` keeps its domain."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.symbol import Str

from pacsym.errors import InputError
from pacsym.notation.scalars import first_object
from pacsym.notation.sympy_forms import (
    COUNTERPARTS,
    Event,
    OpaqueFormula,
    OpaqueMatrix,
    OpaqueNumber,
    RandomMatrix,
    RandomVariable,
    element,
)
from pacsym.notation.text import to_text
from pacsym.notation.to_sympy_matrices import matrix_counterpart
from pacsym.terms.core import expanded
from pacsym.terms.shapes import is_matrix, shape_of
from pacsym.terms.substitution import fresh, rebind
from pacsym.terms.term import INFINITY, Term
from pacsym.terms.types import EVENT, INT, RANDOM


class _LimitsFirst:
    """SymPy's own `doit` never ends on a limit such as an unevaluated 1 + 2, so these evaluate it first."""

    args: tuple[Any, ...]
    plain: Any

    def _with_evaluated_limits(self) -> Any:
        return self.plain(self.args[0], *[limits.doit() for limits in self.args[1:]])

    def doit(self, **hints: Any) -> Any:
        return self._with_evaluated_limits().doit(**hints)

    def _eval_simplify(self, **options: Any) -> Any:
        return sympy.simplify(self._with_evaluated_limits(), **options)


class Sum(_LimitsFirst, sympy.Sum):  # type: ignore[misc]
    plain = sympy.Sum


class Product(_LimitsFirst, sympy.Product):  # type: ignore[misc]
    plain = sympy.Product


class MatrixSum(_LimitsFirst, sympy.MatrixExpr, sympy.Sum):  # type: ignore[misc]
    """SymPy's own sum of matrices is no matrix to it, so that one cannot be added or multiplied."""

    plain = sympy.Sum

    @property
    def shape(self) -> Any:
        return self.function.shape

    def doit(self, **hints: Any) -> Any:
        total = super().doit(**hints)
        return total if total.is_Matrix else sympy.ZeroMatrix(*self.shape) if total == 0 else self

    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        return element(self, i, j)


_CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "oo": sympy.oo}
_RANGED = {"sum": Sum, "series": Sum, "prod": Product}
_INTEGRALS = ("integral", "tail_integral")


def to_sympy(term: Term, symbols: Mapping[Term, Any] | None = None) -> Any:
    """An expression with the same value wherever the term has one. Call `.doit()` to let SymPy evaluate it.

    A variable that `symbols` lacks becomes a real or integer `Symbol`. Definitions are expanded.
    """
    if part := first_object([expanded(term)], but_matrices=True):
        cause = f"SymPy has nothing that means {to_text(part)}, which is of type {part.type}"
        raise InputError(
            cause, hint="only numbers, events, matrices and their functions convert; repr() gives the text"
        )
    return _convert(term, symbols or {}, term)


def _convert(term: Term, symbols: Mapping[Term, Any], whole: Term) -> Any:
    if term.op == "defined":
        return _convert(term.args[0], symbols, whole)
    if term.op == "var":
        if term in symbols:
            return symbols[term]
        if is_matrix(term):
            kind = RandomMatrix if term.is_random else sympy.MatrixSymbol
            return kind(term.name, *_shape(term, symbols))
        return _variable(term)
    if term is -INFINITY:
        return -sympy.oo
    if term.op in (*_RANGED, *_INTEGRALS, "limit", "matrix_sum") and term.bound[0] in term.free | whole.free:
        # SymPy would confuse the bound variable with the free one in a limit, or in `subs`.
        term = rebind(term, fresh(term.bound[0], term, whole))
    inner = {v: symbol for v, symbol in symbols.items() if v not in term.bound} if term.bound else symbols
    args = [_convert(arg, inner, whole) for arg in (*term.bound, *term.inside)]
    args += [_convert(arg, symbols, whole) for arg in term.outside]
    if (counterpart := matrix_counterpart(term, args)) is not None:
        return counterpart
    match term.op, args:
        case "num", _:
            return sympy.Rational(term.value.numerator, term.value.denominator)
        case "e" | "pi" | "oo", _:
            return _CONSTANTS[term.op]
        case "+", _:
            return sympy.Add(*args, evaluate=False)
        case "-", (left, right):
            return sympy.Add(left, _negative(right), evaluate=False)
        case "neg", (x,):
            return _negative(x)
        case "*", _:
            return sympy.Mul(*args, evaluate=False)
        case "/", (left, right):
            return _quotient(left, right)
        case "^", _:
            return sympy.Pow(*args, evaluate=False)
        case "sqrt", (x,):
            return sympy.Pow(x, sympy.S.Half, evaluate=False)
        case "log2" | "logb", (x, *base):
            return _quotient(sympy.log(x, evaluate=False), sympy.log(*base or [2], evaluate=False))
        case "and" | "or", []:
            return sympy.true if term.op == "and" else sympy.false
        case op, _ if op in COUNTERPARTS:
            return COUNTERPARTS[op](*args, evaluate=False)
        case op, (index, body, low, *high) if op in _RANGED:
            last = _not_reversed(low, *high or [sympy.oo])
            kind = _RANGED[op].plain if low.is_Atom and last.is_Atom else _RANGED[op]
            return _with_limits(kind, body, index, low, last)
        case "matrix_sum", (index, body, low, high):
            return MatrixSum(body, sympy.Tuple(index, low, _not_reversed(low, high)))
        case op, (x, body, low, *high) if op in _INTEGRALS:
            return _with_limits(sympy.Integral, body, x, low, *high or [sympy.oo])
        # SymPy takes the limit of an unknown f(x) to be f(oo).
        case "limit", (x, body) if not body.has(AppliedUndef, OpaqueNumber):
            return sympy.Limit(body, x, sympy.oo)
        case "call", (function, *arguments):
            applied = function(*arguments)
            if is_matrix(term):
                return OpaqueMatrix(Str("value"), applied, _shape(term, symbols))
            return OpaqueFormula(Str("event"), applied) if term.is_formula else applied
    if is_matrix(term):
        return OpaqueMatrix(Str(term.op), *args, _shape(term, symbols))
    return (OpaqueFormula if term.is_formula else OpaqueNumber)(Str(term.op), *args)


def _shape(matrix: Term, symbols: Mapping[Term, Any]) -> Any:
    return sympy.Tuple(*[_convert(size, symbols, size) for size in shape_of(matrix)])


def _variable(variable: Term) -> Any:
    kind = {"integer": True} if variable.type.result is INT else {"real": True}
    if variable.parameters:
        return sympy.Function(variable.name, signature=variable.type, **kind)
    if variable.type.result is EVENT:
        return Event(variable.name)
    return (RandomVariable if variable.type.result is RANDOM else sympy.Symbol)(variable.name, **kind)


def _negative(x: Any) -> Any:
    return -x if x.is_Rational else sympy.Mul(-1, x, evaluate=False)


def _quotient(top: Any, bottom: Any) -> Any:
    if top.is_Integer and bottom.is_Integer and bottom:
        return top / bottom
    inverse = sympy.Pow(bottom, -1, evaluate=False)
    return inverse if top is sympy.S.One else sympy.Mul(top, inverse, evaluate=False)


def _not_reversed(low: Any, high: Any) -> Any:
    """Our sum is empty when high < low - 1, where SymPy's changes sign."""
    if high is sympy.oo:
        return high
    if low.is_Integer and high.is_Integer:
        return max(high, low - 1)
    return sympy.Max(high, low - 1 if low.is_Integer else sympy.Add(low, -1, evaluate=False), evaluate=False)


def _with_limits(kind: Any, body: Any, *limits: Any) -> Any:
    # These constructors have no `evaluate=False`, and multiply the body by 1, which would turn x/x into 1.
    built = sympy.Expr.__new__(kind, body, sympy.Tuple(*limits))
    built.is_commutative = True
    return built
