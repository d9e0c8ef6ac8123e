"""Conditions on variables, in the form in which an author would state them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import Term, app
from pacsym.terms.types import INT

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


def bound(variable: Term, sign: str, value: int | Fraction) -> Term:
    """For an integer, `n > 1` is written `n >= 2`."""
    if variable.type.result is not INT or sign == "!=":
        return app(sign, variable, value)
    if sign[0] == ">":
        return app(">=", variable, math.floor(value) + 1 if sign == ">" else math.ceil(value))
    return app("<=", variable, math.ceil(value) - 1 if sign == "<" else math.floor(value))


def domain_conditions(goal: Term) -> Iterator[Term]:
    """Plain relations that would give the goal's parts a value."""
    for need in conjuncts(definedness(core(goal))):
        if need.is_random:
            continue
        if need.op == "or":  # of a power, whose first case is a positive base
            part, signs = need.args[0].args[1], (">=", ">")
        elif need.op == "!=":
            part, signs = need.args[0], ("!=", ">")
        elif need.op in ("<", "<=") and need.args[0].op == "num" and not need.args[0].value:
            part, signs = need.args[1], (_MIRRORED[need.op],) * 2
        else:
            continue
        if part.free:
            yield from (_against_zero(part, sign) for sign in signs)


def _against_zero(part: Term, sign: str) -> Term:
    """`1 - eps > 0` is written `eps < 1`."""
    line = _as_line(part) if len(part.free) == 1 else None
    if line is None or not line[0]:
        return app(sign, part, 0)
    (variable,), (slope, offset) = part.free, line
    return bound(variable, sign if slope > 0 else _MIRRORED[sign], -offset / slope)


def _as_line(term: Term) -> tuple[Fraction, Fraction] | None:
    """The slope and the offset of a term that is plainly linear in its one variable."""
    if term.op in ("num", "var"):
        return Fraction(term.op == "var"), term.value
    match term.op, [_as_line(arg) for arg in term.args]:
        case "neg", [(a, b)]:
            return -a, -b
        case "+", [(a, b), (c, d)]:
            return a + c, b + d
        case "-", [(a, b), (c, d)]:
            return a - c, b - d
        case "*", [(a, b), (c, d)] if not a * c:
            return a * d + b * c, b * d
        case "/", [(a, b), (c, d)] if d and not c:
            return a / d, b / d
    return None
