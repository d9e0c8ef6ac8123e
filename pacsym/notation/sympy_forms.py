"""SymPy objects for what SymPy has no word for. It leaves them alone, and they convert back."""

from __future__ import annotations

from typing import Any

import sympy
from sympy.logic.boolalg import Boolean
from sympy.matrices.expressions.matexpr import MatrixElement

from pacsym.notation.spellings import SPELLINGS
from pacsym.terms.operators import BINDERS, OPERATORS

# The operators that SymPy means as we do, wherever ours have a value.
COUNTERPARTS = {
    **{op: getattr(sympy, spelling.sympy) for op, spelling in SPELLINGS.items() if spelling.sympy},
    **{"<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge, "=": sympy.Eq, "!=": sympy.Ne},
    **{"and": sympy.And, "or": sympy.Or, "not": sympy.Not, "implies": sympy.Implies},
}


class RandomVariable(sympy.Symbol):  # type: ignore[misc]
    """A variable of type `random`."""


class Event(sympy.Symbol):  # type: ignore[misc]
    """A variable of type `event`."""


class RandomMatrix(sympy.MatrixSymbol):  # type: ignore[misc]
    """A variable of type `random vector(d)` or `random matrix(m, n)`."""


class DotProduct(sympy.DotProduct):  # type: ignore[misc]
    """Equal to SymPy's own, which does not commute, and so cannot be the coefficient of a matrix."""

    is_commutative = True
    __hash__ = sympy.DotProduct.__hash__

    def __new__(cls, x: Any, y: Any) -> Any:
        """Sizes are not compared, since `subs` puts in one vector at a time."""
        return sympy.Basic.__new__(cls, *sympy.Tuple(x, y))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, sympy.DotProduct) and self.args == other.args


def element(matrix: Any, i: Any, j: Any) -> Any:
    """`matrix[i, j]`, unevaluated."""
    return sympy.Expr.__new__(MatrixElement, matrix, *sympy.Tuple(i, j))


class Opaque:
    """The name of an operator, then its arguments in the order that a `Term` holds them."""

    args: tuple[Any, ...]

    @property
    def op(self) -> str:
        return str(self.args[0].name)

    @property
    def operands(self) -> tuple[Any, ...]:
        return self.args[1:]

    @property
    def parts(self) -> tuple[tuple[Any, ...], ...]:
        """As a `Term` has them: `bound`, `inside` and `outside`."""
        end = 1 + OPERATORS[self.op].bodies if self.op in BINDERS else 0
        return self.operands[:end][:1], self.operands[1:end], self.operands[end:]

    @property
    def free_symbols(self) -> set[Any]:
        bound, inside, outside = self.parts
        free = {symbol for part in inside for symbol in part.free_symbols}.difference(bound)
        return free.union(*[part.free_symbols for part in outside])

    def _eval_subs(self, old: Any, new: Any) -> Any:
        """Leave a bound variable alone."""
        bound, inside, _ = self.parts
        if not bound or bound[0] not in old.free_symbols | new.free_symbols:
            return None
        renaming = {x: _dummy(x) for x in bound}
        parts = [*[part.xreplace(renaming) for part in (*bound, *inside)], *self.args[2 + len(inside) :]]
        return type(self)(self.args[0], *[part.subs(old, new) for part in parts])  # type: ignore[call-arg]

    def _sympystr(self, printer: Any) -> str:
        # SymPy writes a union as A | B, which inside Pr would read as a condition.
        shown = [
            f"Or({printer.stringify(x.args, ', ')})" if isinstance(x, sympy.Or) else printer.doprint(x)
            for x in self.operands
        ]
        return shown[0] if self.op == "value" else f"{self.op}({', '.join(shown)})"

    def _latex(self, printer: Any) -> str:
        name = self.op.replace("_", r"\_")
        return rf"\operatorname{{{name}}}\left({', '.join(map(printer.doprint, self.operands))}\right)"


def _dummy(x: Any) -> Any:
    if x.is_Matrix:
        return sympy.MatrixSymbol(f"{x.name}_{sympy.Dummy().dummy_index}", *x.shape)
    return sympy.Dummy(x.name, **x.assumptions0)


class OpaqueMatrix(Opaque, sympy.MatrixExpr):  # type: ignore[misc]
    """Its last argument is its shape."""

    @property
    def operands(self) -> tuple[Any, ...]:
        return self.args[1:-1]

    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(self.args[-1])

    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        return element(self, i, j)


class OpaqueNumber(Opaque, sympy.Expr):  # type: ignore[misc]
    is_commutative = True
    is_number = False


class OpaqueFormula(Opaque, Boolean):  # type: ignore[misc]
    pass
