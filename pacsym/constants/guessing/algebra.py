"""SymPy's algebra, with variables taken as positive. What it proposes is proved elsewhere."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any

import sympy

from pacsym.constants.numbers import exact_value, integer_value
from pacsym.errors import InputError
from pacsym.language.limits import MAX_DIGITS
from pacsym.notation.from_sympy import from_sympy
from pacsym.notation.to_sympy import to_sympy
from pacsym.prover.symbolic.algebra import total
from pacsym.terms.core import core
from pacsym.terms.operators import OPERATORS
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import Term, app, free_variables, subterms, var
from pacsym.terms.types import REAL

Expression = Any  # SymPy has no type stubs
_MOST_DIGITS = 100


class Algebra:
    def __init__(self, variables: Iterable[Term], signed: Collection[Term] = ()) -> None:
        """The variables in `signed` may be negative."""
        self.symbols = {
            v: sympy.Symbol(v.name, real=True) if v in signed else sympy.Symbol(v.name, positive=True)
            for v in variables
            if not v.parameters
        }
        # SymPy would write 7^6000 out, in more digits than the language reads. It gets a symbol for it.
        self._long: dict[Term, Term] = {}

    def expression(self, term: Term) -> Expression:
        return _evaluated(to_sympy(self._with_stand_ins(term), self.symbols))

    def _with_stand_ins(self, term: Term) -> Term:
        term = term.with_args(tuple(map(self._with_stand_ins, term.args)))
        if term.op == "kl":
            pairs = [term.args, [1 - chance for chance in term.args]]
            return total(q * (app("log", q) - app("log", p)) for q, p in pairs if exact_value(q) != 0)
        if term.free or not _is_long(term):
            return term
        if term not in self._long:
            stand_in = self._long[term] = fresh(var("long"), *self.symbols)
            self.symbols[stand_in] = sympy.Symbol(stand_in.name, positive=True)
        return self._long[term]

    def term(self, expression: Expression) -> Term:
        """Raises InputError if the language has no word for a part of it."""
        term = from_sympy(expression)
        if any(part.op == "num" and _digits(part.value) > MAX_DIGITS for part in subterms(term)):
            raise InputError(f"a number has at most {MAX_DIGITS:,} digits")
        own = {variable.name: variable for variable in self.symbols}
        own |= {stand_in.name: number for number, stand_in in self._long.items()}
        return substitute(term, {v: own[v.name] for v in free_variables(term) if v.name in own})


def _digits(value: Fraction) -> float:
    return math.log10(max(abs(value.numerator), value.denominator)) + 1


def _is_long(term: Term) -> bool:
    """Whether a closed term is a positive number, or a power of one, of many digits."""
    if term.op not in ("num", "^", "factorial", "binomial"):
        return False
    if (value := exact_value(term)) is not None:
        return value > 0 and _digits(value) > _MOST_DIGITS
    # A rational that is too long to work out.
    return (exact_value(term.args[0]) or 0) > 0 and integer_value(term.args[-1]) is not None


def _evaluated(expression: Expression) -> Expression:
    """Like `doit`, but sums and integrals are left as they are."""
    return expression.func(*map(_evaluated, expression.args)) if expression.args else expression


def tidied(term: Term) -> Term:
    """A closed term as a person would write it."""
    algebra = Algebra(())
    forms = (sympy.expand_mul(algebra.expression(form)) for form in (term, _by_complements(term)))
    with suppress(InputError):
        return algebra.term(min(forms, key=sympy.count_ops))
    return term


def _by_complements(term: Term) -> Term:
    """With 1 - g(x) for f(x), wherever a function g is defined as 1 - f."""
    term = term.with_args(tuple(map(_by_complements, term.args)))
    unary = [name for name, operator in OPERATORS.items() if operator.parameters == (REAL,)]
    others = [app(name, *term.args) for name in unary] if term.op in unary else []
    return next((1 - other for other in others if core(other) is core(1 - term)), term)
