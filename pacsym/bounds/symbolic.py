"""SymPy's algebra, with every variable taken as positive. What it proposes is proved elsewhere."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pacsym.errors import InputError
from pacsym.terms.substitution import substitute
from pacsym.terms.term import Term, free_variables

Expression = Any  # SymPy has no type stubs


class Algebra:
    def __init__(self, variables: Iterable[Term]) -> None:
        from sympy import Symbol

        self.symbols = {v: Symbol(v.name, positive=True) for v in variables if not v.parameters}

    def expression(self, term: Term) -> Expression:
        from pacsym.terms.to_sympy import to_sympy

        return _evaluated(to_sympy(term, self.symbols))

    def term(self, expression: Expression) -> Term:
        """Raises InputError if the language has no word for a part of it."""
        from pacsym.terms.from_sympy import from_sympy

        term = from_sympy(expression)
        own = {variable.name: variable for variable in self.symbols}
        return substitute(term, {v: own[v.name] for v in free_variables(term) if v.name in own})


def _evaluated(expression: Expression) -> Expression:
    """Like `doit`, but sums and integrals are left as they are."""
    return expression.func(*map(_evaluated, expression.args)) if expression.args else expression


def tidied(term: Term) -> Term:
    """A closed term as a person would write it, with erfc for 1 - erf."""
    import sympy

    algebra = Algebra(())
    expression = sympy.expand_mul(algebra.expression(term))
    other = sympy.expand_mul(expression.replace(sympy.erf, lambda x: 1 - sympy.erfc(x)))
    with suppress(InputError):
        return algebra.term(min(expression, other, key=sympy.count_ops))
    return term
