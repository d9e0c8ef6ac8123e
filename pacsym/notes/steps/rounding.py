"""A decimal is taken to be rounded or cut short."""

from __future__ import annotations

import re
from fractions import Fraction

from pacsym.notes.syntax.nodes import Nodes, spell, walk
from pacsym.terms.logic import le, lt
from pacsym.terms.term import Term, app, num

_DECIMAL = re.compile(r"(-?)(\d{0,30})(?:[.,] ?(\d{1,30}))?(?:(\\%)| \\(?:cdot|times) 10\^\{(-?\d{1,3})\})?")
_SLACK_OF_ROUNDED_INPUTS = Fraction(1, 50)


def decimal_in(nodes: Nodes) -> tuple[Fraction, Fraction, bool] | None:
    """Its value, the unit of its last digit, and whether it has digits after the point."""
    parts = _DECIMAL.fullmatch(spell(nodes).replace("{,}", ","))
    if not parts or not (parts[2] or parts[3]):
        return None
    sign, whole, decimals, percent, exponent = (part or "" for part in parts.groups())
    scale = Fraction(10) ** (-2 if percent else int(exponent or 0))
    last = -len(decimals) or len(whole) - len(whole.rstrip("0"))
    return (
        Fraction(f"{sign}{whole or 0}.{decimals or 0}") * scale,
        Fraction(10) ** last * scale,
        bool(decimals),
    )


def rounds_to(term: Term, value: Fraction, unit: Fraction) -> Term:
    if value < 0:
        return app("and", lt(num(value - unit), term), le(term, num(value + unit / 2)))
    return app("and", le(num(value - unit / 2), term), lt(term, num(value + unit)))


def loosely(term: Term, written: Nodes, value: Fraction, unit: Fraction) -> Term:
    """What the author may mean at the least. The other side may hold rounded numbers too."""
    is_rounded = any(node.kind == "number" and re.search(r"[.,]\}?\d\d", node.text) for node in walk(written))
    if not is_rounded and unit < 1:
        return rounds_to(term, value, unit)
    slack = max(unit, abs(value) * _SLACK_OF_ROUNDED_INPUTS * is_rounded)
    return app("and", le(num(value - slack), term), le(term, num(value + slack)))
