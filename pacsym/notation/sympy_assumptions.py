"""What a SymPy symbol assumes of itself, as formulas."""

from __future__ import annotations

from typing import Any

import sympy

from pacsym.errors import InputError
from pacsym.terms.logic import eq, ne
from pacsym.terms.term import Term, app

_STATED = ("negative", "zero", "positive", "integer", "even", "odd")
# The relation to 0, by whether the symbol may be negative, zero and positive.
_SIGNS = {
    **{(True, False, False): "<", (True, True, False): "<=", (False, True, False): "="},
    **{(False, False, True): ">", (False, True, True): ">=", (True, False, True): "!="},
}


def unstated(assumed: dict[str, bool], **stated: bool | None) -> list[str]:
    """The assumptions that do not follow from being real and from those stated."""
    facts = {name: value for name, value in stated.items() if value is not None}
    implied = sympy.Dummy(real=True, **facts).assumptions0
    if assumed.get("complex") and not assumed.get("real"):
        return ["complex=True"]
    beyond = [name for name in sorted(assumed) if implied.get(name) != assumed[name]]
    # The one that the user wrote implies the others.
    beyond.sort(key=lambda name: -len(sympy.Dummy(**{name: assumed[name]}).assumptions0))
    return [f"{name}={assumed[name]}" for name in beyond]


def assumed_of(symbol: Any, variable: Term) -> list[Term]:
    if variable.is_formula:
        return []
    stated = {name: symbol.assumptions0.get(name) for name in _STATED}
    signs = tuple(stated[name] is not False for name in _STATED[:3])
    never_real = not any(signs) or symbol.is_real is False
    if beyond := ["real=False"] if never_real else unstated(symbol.assumptions0, **stated):
        hint = "a symbol may be real, integer, even, odd or of a known sign; state the rest as assumptions"
        raise InputError(f"cannot state {beyond[0]} of the symbol {symbol.name}", hint=hint)
    facts = [] if all(signs) else [app(_SIGNS[signs[0], signs[1], signs[2]], variable, 0)]
    if stated["integer"] is False:
        return [*facts, ne(variable, app("floor", variable))]
    remainder = variable - 2 * app("floor", variable / 2)
    if stated["even"] or stated["odd"]:
        return [*facts, eq(remainder, 1 if stated["odd"] else 0)]
    return facts + [ne(remainder, n) for n, parity in enumerate(("even", "odd")) if stated[parity] is False]
