"""Asks z3 for a point. What it cannot express is an opaque number, so a model is only a hint."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import z3

from pacsym.terms.term import Term
from pacsym.time_limits import limited_to

_WORK = 60_000
_BACKSTOP_MILLISECONDS = 3_000  # z3 does not count all of its nonlinear work
_HIGHEST_POWER = 6
_HIGHEST_DEGREE = 6
_PLAIN = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "neg": operator.neg},
    **{"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne},
    **{"not": z3.Not, "implies": z3.Implies, "abs": z3.Abs},
    **{"min": lambda x, y: z3.If(x <= y, x, y), "max": lambda x, y: z3.If(x <= y, y, x)},
    "floor": lambda x: z3.ToReal(z3.ToInt(x)),
}


class _Translation:
    def __init__(self) -> None:
        self.context = z3.Context()  # its own, so that earlier questions do not change the answer
        self.known: dict[Term, Any] = {}
        self.conditions: list[Any] = []

    def number(self, value: Fraction | int) -> Any:
        return z3.RealVal(str(value), self.context)

    def __call__(self, term: Term) -> Any:
        if term not in self.known:
            self.known[term] = self._translate(term)
        return self.known[term]

    def _translate(self, term: Term) -> Any:
        if term.op in _PLAIN:
            return _PLAIN[term.op](*map(self, term.args))
        match term.op, term.args:
            case "num", _:
                return self.number(term.value)
            case "and" | "or", parts:
                return (z3.And if term.op == "and" else z3.Or)(*map(self, parts), self.context)
            case "indicator", (event,):
                return z3.If(self(event), self.number(1), self.number(0))
            case "/", (top, bottom):
                self.conditions.append(self(bottom) != 0)
                return self(top) / self(bottom)
            case "^", (base, n) if n.op == "num" and n.is_integer and 0 <= n.value <= _HIGHEST_POWER:
                return reduce(operator.mul, [self(base)] * int(n.value), self.number(1))
        if term.is_formula:
            return z3.FreshBool(ctx=self.context)
        atom = z3.ToReal(z3.FreshInt(ctx=self.context)) if term.is_integer else z3.FreshReal(ctx=self.context)
        if term.op == "sqrt":
            self.conditions += [atom >= 0, atom * atom == self(term.args[0])]
        elif term.op == "exp":
            self.conditions += [atom > 0, atom >= 1 + self(term.args[0])]
        elif term.op == "log":
            self.conditions += [self(term.args[0]) > 0, atom <= self(term.args[0]) - 1]
        return atom


@lru_cache(maxsize=5_000)
def _degree(term: Term) -> int:
    """Roughly that of the polynomials which z3 would face."""
    degrees = [_degree(arg) for arg in term.args]
    if term.op in ("*", "/"):
        return sum(degrees)
    if term.op == "^" and term.args[1].is_integer and 0 < term.args[1].value <= _HIGHEST_POWER:
        return degrees[0] * int(term.args[1].value)
    return max([int(term.op == "var"), *degrees]) * (2 if term.op == "sqrt" else 1)


def model(formulas: Sequence[Term], variables: Iterable[Term]) -> dict[Term, Fraction] | None:
    """Values at which the core formulas may all hold."""
    if max(map(_degree, formulas)) > _HIGHEST_DEGREE:
        return None
    translate = _Translation()
    solver = z3.Solver(ctx=translate.context)
    solver.set(rlimit=_WORK, timeout=_BACKSTOP_MILLISECONDS)
    solver.add(*map(translate, formulas))
    solver.add(*translate.conditions)
    with limited_to(_BACKSTOP_MILLISECONDS):
        if solver.check() != z3.sat:
            return None
    values = {}
    for variable in variables:
        value = solver.model().eval(translate(variable), model_completion=True)
        value = value.approx(30) if z3.is_algebraic_value(value) else value
        if not z3.is_rational_value(value) or len(value.as_string()) > 1_000:
            return None
        values[variable] = Fraction(value.as_string())
    return values
