"""The operators on matrices that SymPy has too, unevaluated."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy

from pacsym.notation.coercions import is_vector
from pacsym.notation.sympy_forms import DotProduct, element
from pacsym.terms.shapes import shape_of
from pacsym.terms.term import Term

_COUNTERPARTS = {
    **{"plus": sympy.MatAdd, "times": sympy.MatMul, "scale": sympy.MatMul, "matrix_power": sympy.MatPow},
    **{"transpose": sympy.Transpose, "inverse": sympy.Inverse, "diag": sympy.DiagMatrix},
    **{"trace": sympy.Trace, "det": sympy.Determinant, "symmetric": sympy.Q.symmetric},
    **{"identity": sympy.Identity, "zero": sympy.ZeroMatrix, "column": lambda *x: sympy.ImmutableMatrix(x)},
}


def matrix_counterpart(term: Term, args: Sequence[Any]) -> Any:
    """`args` are the term's, in SymPy. None where SymPy has no word for it."""
    match term.op, args:
        case op, _ if op in _COUNTERPARTS:
            return _COUNTERPARTS[op](*args)
        case "same", _ if args[0].is_Matrix:
            return sympy.Eq(*args, evaluate=False)
        case "not", _ if term.args[0].op == "same" and isinstance(args[0], sympy.Eq):
            return sympy.Ne(*args[0].args, evaluate=False)
        case "difference", (A, B):
            return sympy.MatAdd(A, sympy.MatMul(-1, B))
        case "opposite", (A,):
            return sympy.MatMul(-1, A)
        case "scale_right", (A, c):
            return sympy.MatMul(c, A)
        case "divide", (A, c):
            return sympy.MatMul(sympy.Pow(c, -1, evaluate=False), A)
        case "outer", (x, y):
            return sympy.MatMul(x, sympy.Transpose(y))
        case "row_times", _:
            return element(sympy.MatMul(*args), 0, 0)
        case "dot", _ if is_vector(term.args[0]):
            return DotProduct(*args)
        case "length", (x,) if is_vector(term.args[0]):
            return sympy.Pow(DotProduct(x, x), sympy.S.Half, evaluate=False)
        case "pd", (A,):
            return sympy.And(sympy.Q.symmetric(A), sympy.Q.positive_definite(A))
        case "entry" | "matrix_entry", (A, *indices) if not _may_be_out_of_range(term):
            from_zero = [i - 1 if i.is_Integer else sympy.Add(i, -1, evaluate=False) for i in indices]
            return element(A, *[*from_zero, 0][:2])
        case "rows", _ if all(row.op == "column" for row in term.args):
            return sympy.ImmutableMatrix(list(map(list, args)))
    return None


def _may_be_out_of_range(entry: Term) -> bool:
    """Of a fixed index, which SymPy would refuse, or count from the end."""
    A, *indices = entry.args
    return any(
        not i.free
        and (i.op != "num" or not i.is_integer or i.value < 1 or (n.op == "num" and i.value > n.value))
        for i, n in zip(indices, shape_of(A), strict=False)
    )
