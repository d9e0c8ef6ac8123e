"""SymPy objects for what SymPy has no word for. It leaves them alone, and they convert back."""

from __future__ import annotations

from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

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


class Opaque:
    """The name of an operator, then its arguments in the order that a `Term` holds them."""

    args: tuple[Any, ...]

    @property
    def op(self) -> str:
        return str(self.args[0].name)

    @property
    def parts(self) -> tuple[tuple[Any, ...], ...]:
        """As a `Term` has them: `bound`, `inside` and `outside`."""
        end = 2 + OPERATORS[self.op].bodies if self.op in BINDERS else 1
        return self.args[1:end][:1], self.args[2:end], self.args[end:]

    @property
    def free_symbols(self) -> set[Any]:
        bound, inside, outside = self.parts
        free = {symbol for part in inside for symbol in part.free_symbols}.difference(bound)
        return free.union(*[part.free_symbols for part in outside])

    def _eval_subs(self, old: Any, new: Any) -> Any:
        """Leave a bound variable alone."""
        bound, inside, outside = self.parts
        if not bound or bound[0] not in old.free_symbols | new.free_symbols:
            return None
        renaming = {x: sympy.Dummy(x.name, **x.assumptions0) for x in bound}
        parts = [*[part.xreplace(renaming) for part in (*bound, *inside)], *outside]
        return type(self)(self.args[0], *[part.subs(old, new) for part in parts])  # type: ignore[call-arg]

    def _sympystr(self, printer: Any) -> str:
        # SymPy writes a union as A | B, which inside Pr would read as a condition.
        shown = [
            f"Or({printer.stringify(x.args, ', ')})" if isinstance(x, sympy.Or) else printer.doprint(x)
            for x in self.args[1:]
        ]
        return f"{self.op}({', '.join(shown)})"

    def _latex(self, printer: Any) -> str:
        name = self.op.replace("_", r"\_")
        return rf"\operatorname{{{name}}}\left({', '.join(map(printer.doprint, self.args[1:]))}\right)"


class OpaqueNumber(Opaque, sympy.Expr):  # type: ignore[misc]
    is_commutative = True
    is_number = False


class OpaqueFormula(Opaque, Boolean):  # type: ignore[misc]
    pass
