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
    def free_symbols(self) -> set[Any]:
        arguments = self.args[1:]
        end = 1 + OPERATORS[self.op].bodies if self.op in BINDERS else 0
        inside = {symbol for part in arguments[:end] for symbol in part.free_symbols} - {*arguments[:1]}
        return inside.union(*[part.free_symbols for part in arguments[end:]])

    def _eval_subs(self, old: Any, new: Any) -> Any:
        """Leave a bound variable alone."""
        if self.op not in BINDERS or self.args[1] not in old.free_symbols | new.free_symbols:
            return None
        end = 2 + OPERATORS[self.op].bodies
        renamed = sympy.Dummy(self.args[1].name, **self.args[1].assumptions0)
        inside = [part.xreplace({self.args[1]: renamed}) for part in self.args[1:end]]
        parts = [part.subs(old, new) for part in (*inside, *self.args[end:])]
        return type(self)(self.args[0], *parts)  # type: ignore[call-arg]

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
