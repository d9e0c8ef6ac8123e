"""Reads the question of a function that asks for a number or a formula, and shows its answer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from pacsym.api.answers import as_sympy
from pacsym.api.draft import Draft, Given
from pacsym.checker.settings import DEFAULT_TIMEOUT
from pacsym.checker.verdicts import Verdict
from pacsym.constants.posing import reading
from pacsym.constants.posing.objective import about
from pacsym.constants.posing.query import Query, at
from pacsym.errors import InputError
from pacsym.report.wording import printable
from pacsym.terms.claim import Claim
from pacsym.terms.term import Term, num, var
from pacsym.terms.types import REAL, Type

Values = Mapping[Given, Given]


@dataclass(frozen=True, repr=False)
class Found:
    """It is true in an `if` only when its verdict is `proved`, and it is shown as the command prints it."""

    verdict: Verdict
    _lines: list[str] = field(compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __repr__(self) -> str:
        return "\n".join(map(printable, self._lines))


def posed(
    variable: Given,
    claim: Given,
    assume: Iterable[Given],
    values: Values | None,
    let: Mapping[str, str] | None,
    define: Iterable[str],
    timeout: float,
    sort: Type | None = None,
    is_expression: bool = False,
) -> tuple[Query, Mapping[Term, Any]]:
    """The claim with the values put in, and the SymPy symbols of its variables."""
    name, settings = _name_of(variable), read_values(values or {})
    if name in settings:
        raise InputError(f"{name} is what is asked for, so it cannot be set")
    listed = list(assume)
    texts = [given for given in listed if isinstance(given, str)]
    symbolic = [given for given in (*listed, *(values or ()), variable) if not isinstance(given, str)]
    # Text is read last, once the symbols, the names that are set and the definitions are known.
    draft = Draft.begin(claim, [given for given in listed if not isinstance(given, str)], let, timeout)
    for symbol in (given for given in symbolic if getattr(given, "is_Symbol", False)):
        draft.quantity(symbol)
    for other in (name, *settings):
        draft.variables.setdefault(other, var(other, sort if sort and other == name else REAL))
    reading.add_definitions(draft.variables, list(define))
    written = tuple(map(draft.formula, texts))
    goal = about(draft.quantity(claim), ()).goal if is_expression else draft.formula(claim)
    placed = reading.with_values(Claim((*draft.assumptions, *written), goal), settings)
    found = reading.variable_named(name, placed, "expression" if is_expression else "claim")
    unknown = var(name, sort) if sort else found
    return Query(at(placed, {found: unknown}), unknown), draft.symbols


def _term_of(given: Given) -> Term:
    return Draft.begin(given, (), None, DEFAULT_TIMEOUT).quantity(given)


def _name_of(variable: Given) -> str:
    return reading.read_name(variable) if isinstance(variable, str) else _term_of(variable).name


def read_values(values: Values) -> dict[str, Term]:
    read: dict[str, Term] = {}
    for variable, value in values.items():
        if (name := _name_of(variable)) in read:
            raise InputError(f"{name} is set twice")
        if isinstance(value, str):
            read[name] = reading.read_value(name, value, read)
        else:
            read[name] = reading.closed_value(name, _term_of(value))
    return read


def sympy_number(value: int | Fraction | None) -> Any:
    return None if value is None else as_sympy(num(value), {})


def evaluated(term: Term | None, symbols: Mapping[Term, Any] | None = None) -> Any:
    return term and as_sympy(term, symbols or {}).doit()
