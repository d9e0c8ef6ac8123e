"""`minimize`, `maximize` and `value`, with SymPy values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from pacsym.api.answers import as_sympy
from pacsym.api.arguments import public
from pacsym.api.draft import Draft, Given
from pacsym.api.questions import Found, Values, evaluated, posed, read_values, sympy_number
from pacsym.checker.settings import DEFAULT_TIMEOUT
from pacsym.constants import brackets, wording
from pacsym.constants.numbers import DEFAULT_DIGITS
from pacsym.constants.optima import Optimum
from pacsym.constants.optimise import optimise
from pacsym.constants.optimum_wording import optimum_lines
from pacsym.constants.posing.objective import about
from pacsym.constants.posing.reading import with_values
from pacsym.constants.timeouts import search_within
from pacsym.terms.term import Term


@dataclass(frozen=True, repr=False)
class Extremum(Found):
    at: Any
    value: Any
    lower: Any
    upper: Any
    near: Any
    domain: tuple[Any, ...]
    suggestion: tuple[Any, ...]


@dataclass(frozen=True, repr=False)
class Enclosure(Found):
    lower: Any
    upper: Any
    exact: Any


@public
def minimize(
    variable: Given,
    expression: Given,
    assume: Iterable[Given] = (),
    *,
    digits: int = DEFAULT_DIGITS,
    values: Values | None = None,
    let: Mapping[str, str] | None = None,
    define: Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Extremum:
    """Where the expression is least, and its value there, as formulas in the other variables."""
    query, symbols = posed(variable, expression, assume, values, let, define, timeout, is_expression=True)
    return _extremum(Optimum(query, True), symbols, digits, timeout)


@public
def maximize(
    variable: Given,
    expression: Given,
    assume: Iterable[Given] = (),
    *,
    digits: int = DEFAULT_DIGITS,
    values: Values | None = None,
    let: Mapping[str, str] | None = None,
    define: Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Extremum:
    """Where the expression is greatest, and its value there, as formulas in the other variables."""
    query, symbols = posed(variable, expression, assume, values, let, define, timeout, is_expression=True)
    return _extremum(Optimum(query, False), symbols, digits, timeout)


def _extremum(blank: Optimum, symbols: Mapping[Term, Any], digits: int, timeout: float) -> Extremum:
    found = search_within(timeout, partial(optimise, is_minimum=blank.is_minimum, digits=digits), blank)
    at, value = (evaluated(term, symbols) for term in (found.at, found.value))
    numbers = (*found.bracket, found.near.point) if found.bracket and found.near else (None, None, None)
    lower, upper, near = map(sympy_number, numbers)
    domain, suggestion = (
        tuple(as_sympy(part, symbols) for part in parts) for parts in (found.domain, found.suggestion)
    )
    return Extremum(found.verdict, optimum_lines(found), at, value, lower, upper, near, domain, suggestion)


@public
def value(
    expression: Given,
    *,
    values: Values | None = None,
    digits: int = DEFAULT_DIGITS,
    timeout: float = DEFAULT_TIMEOUT,
) -> Enclosure:
    """Bracket the value of an expression, to this many significant digits."""
    draft = Draft.begin(expression, (), None, timeout)
    term = draft.quantity(expression)
    claim = with_values(about(term, tuple(draft.assumptions)), read_values(values or {}))
    found = brackets.enclosed_within(timeout, claim, digits)
    lower, upper = (sympy_number(Fraction(end)) for end in found.ends) if found.ends else (None, None)
    return Enclosure(found.verdict, wording.enclosed_lines(found), lower, upper, sympy_number(found.exact))
