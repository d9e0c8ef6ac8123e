"""Negation, implication and the quantifier. `and` and `or` come with terms, for true and false."""

from __future__ import annotations

from pacsym.terms.logic import forall
from pacsym.terms.operators import Operator, declare
from pacsym.terms.types import ANY, FORMULA, function_type

declare(
    Operator("not", (FORMULA,), FORMULA),
    Operator("implies", (FORMULA, FORMULA), FORMULA),
    Operator("forall", (function_type((ANY,), FORMULA),), FORMULA, visits=lambda _, x, need: forall(x, need)),
)
