"""`least`, `greatest`, `best`, `derive`, `bound` and `slack`, with SymPy values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from pacsym.api.answers import as_sympy
from pacsym.api.arguments import public
from pacsym.api.draft import Draft, Given
from pacsym.bounds import catalogue, evaluation, tables
from pacsym.checker.settings import DEFAULT_TIMEOUT
from pacsym.checker.verdicts import Verdict
from pacsym.constants import best as best_constants
from pacsym.constants import slack as slack_of_chains
from pacsym.constants import thresholds, wording
from pacsym.constants.numbers import as_number
from pacsym.constants.posing import reading
from pacsym.constants.posing.query import Query, at
from pacsym.constants.solutions import BestConstant, DerivedBound, IntegerThreshold
from pacsym.constants.timeouts import search_within
from pacsym.errors import InputError
from pacsym.notation.scalars import first_object
from pacsym.notation.text import to_text
from pacsym.report.wording import printable
from pacsym.terms.claim import Claim
from pacsym.terms.term import Term, num, var
from pacsym.terms.types import INT, REAL, Type

Values = Mapping[Given, Given]


@dataclass(frozen=True, repr=False)
class _Found:
    """It is true in an `if` only when its verdict is `proved`, and it is shown as the command prints it."""

    verdict: Verdict
    _lines: list[str] = field(compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __repr__(self) -> str:
        return "\n".join(map(printable, self._lines))


@dataclass(frozen=True, repr=False)
class Threshold(_Found):
    value: Any
    neighbour: Any
    islands: tuple[tuple[Any, Any], ...]


@dataclass(frozen=True, repr=False)
class Bracket(_Found):
    lower: Any
    upper: Any
    holds_at: Any
    witness: dict[str, str]
    closed_form: Any
    is_best: bool
    proved_at: Any
    refuted_at: Any


@dataclass(frozen=True, repr=False)
class Derived(_Found):
    bound: Any
    suggestion: tuple[Any, ...]
    theorem: str | None


@dataclass(frozen=True, repr=False)
class NamedBound(_Found):
    values: dict[str, Any]
    formulas: dict[str, Any]


@dataclass(frozen=True)
class SlackLine:
    sign: str
    expression: Any
    value: Any
    gap: Any
    factor: Any
    fault: str


@public
def least(
    variable: Given,
    claim: Given,
    assume: Iterable[Given] = (),
    *,
    values: Values | None = None,
    let: Mapping[str, str] | None = None,
    define: Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Threshold:
    """The least integer from which the claim holds for good. `values` gives other variables their values."""
    return _threshold(True, _posed(variable, claim, assume, values, let, define, timeout, INT)[0], timeout)


@public
def greatest(
    variable: Given,
    claim: Given,
    assume: Iterable[Given] = (),
    *,
    values: Values | None = None,
    let: Mapping[str, str] | None = None,
    define: Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Threshold:
    """The last integer at which the claim holds."""
    return _threshold(False, _posed(variable, claim, assume, values, let, define, timeout, INT)[0], timeout)


def _threshold(is_least: bool, query: Query, timeout: float) -> Threshold:
    from sympy import oo

    search = thresholds.least if is_least else thresholds.greatest
    found = search_within(timeout, search, IntegerThreshold(query, is_least))
    islands = tuple((-oo if a is None else _number(a), _number(b)) for a, b in found.islands)
    lines = wording.threshold_lines(found)
    return Threshold(found.verdict, lines, _number(found.value), _number(found.neighbour), islands)


@public
def best(
    variable: Given,
    claim: Given,
    assume: Iterable[Given] = (),
    *,
    digits: int = best_constants.DEFAULT_DIGITS,
    values: Values | None = None,
    let: Mapping[str, str] | None = None,
    define: Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Bracket:
    """Bracket the best constant for which the claim holds for all values of its other variables."""
    query, _ = _posed(variable, claim, assume, values, let, define, timeout)
    found = search_within(timeout, partial(best_constants.best, digits=digits), BestConstant(query))
    lower, upper = map(_number, found.bracket or (None, None))
    holds_at, witness = lower if found.largest else upper, found.witness.values if found.witness else {}
    exact = _evaluated(found.closed_form.value if found.closed_form else None)
    one_sided = map(_number, (None, None) if found.bracket else (found.proved_at, found.refuted_at))
    lines = wording.bracket_lines(found)
    return Bracket(found.verdict, lines, lower, upper, holds_at, witness, exact, found.is_best, *one_sided)


@public
def derive(
    variable: Given,
    claim: Given,
    assume: Iterable[Given] = (),
    *,
    values: Values | None = None,
    let: Mapping[str, str] | None = None,
    name: str = "derived_bound",
    timeout: float = DEFAULT_TIMEOUT,
) -> Derived:
    """Find a formula B such that variable >= B implies the claim. `name` is that of its theorem."""
    from pacsym.constants.derive import derive, theorem_text

    name = reading.read_name(name)
    query, symbols = _posed(variable, claim, assume, values, let, (), timeout)
    found = search_within(timeout, derive, DerivedBound(query))
    theorem = theorem_text(found, name) if found.has_theorem else None
    suggestion = tuple(as_sympy(hypothesis, symbols) for hypothesis in found.suggestion)
    lines = wording.derived_lines(found)
    return Derived(found.verdict, lines, _evaluated(found.bound, symbols), suggestion, theorem)


@public
def bound(name: str, values: Values, *, timeout: float = DEFAULT_TIMEOUT) -> NamedBound:
    """One of the bounds that `pacsym bound` lists, as printed and exactly."""
    table = evaluation.work_out(catalogue.entry_named(name), [_read_values(values)], timeout)
    cells = zip(table.columns, table.rows[0], strict=True)
    numbers = {column.label: _evaluated(cell.value) for column, cell in cells}
    formulas = {c.label: as_sympy(evaluation.formula_of(table.entry, c), {}) for c in table.columns}
    return NamedBound(table.verdict, tables.text_lines(table, ""), numbers, formulas)


@public
def slack(theorem: str, values: Values, *paths: str | PathLike[str]) -> list[list[SlackLine]]:
    """The lines of each chain of a theorem in these files, or in the shipped derivations, at the values."""
    block = slack_of_chains.block_named(theorem, [Path(path) for path in paths])
    return [
        [
            SlackLine(line.sign, _expression(line.written), value, gap, factor, line.fault)
            for line in chain
            for value, gap, factor in [map(_exact, (line.value, line.gap, line.factor))]
        ]
        for chain in slack_of_chains.measure(block, _read_values(values)).chains
    ]


def _posed(
    variable: Given,
    claim: Given,
    assume: Iterable[Given],
    values: Values | None,
    let: Mapping[str, str] | None,
    define: Iterable[str],
    timeout: float,
    sort: Type | None = None,
) -> tuple[Query, Mapping[Term, Any]]:
    """The claim with the values put in, and the SymPy symbols of its variables."""
    name, settings = _name_of(variable), _read_values(values or {})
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
    goal = draft.formula(claim)
    posed = reading.with_values(Claim((*draft.assumptions, *written), goal), settings)
    found = reading.variable_named(name, posed)
    unknown = var(name, sort) if sort else found
    return Query(at(posed, {found: unknown}), unknown), draft.symbols


def _term_of(given: Given) -> Term:
    return Draft.begin(given, (), None, DEFAULT_TIMEOUT).quantity(given)


def _name_of(variable: Given) -> str:
    return reading.read_name(variable) if isinstance(variable, str) else _term_of(variable).name


def _read_values(values: Values) -> dict[str, Term]:
    read: dict[str, Term] = {}
    for variable, value in values.items():
        if (name := _name_of(variable)) in read:
            raise InputError(f"{name} is set twice")
        if isinstance(value, str):
            read[name] = reading.read_value(name, value, read)
        else:
            read[name] = reading.closed_value(name, _term_of(value))
    return read


def _number(value: int | Fraction | None) -> Any:
    return None if value is None else as_sympy(num(value), {})


def _expression(line: Term) -> Any:
    """Text for a line that SymPy cannot hold, since the other lines are still worth having."""
    return to_text(line) if first_object([line], but_matrices=True) else as_sympy(line, {})


def _exact(term: Term | None) -> Any:
    """Left unevaluated unless it is a short rational, since SymPy would expand any power."""
    return term and as_sympy(as_number(term), {})


def _evaluated(term: Term | None, symbols: Mapping[Term, Any] | None = None) -> Any:
    return term and as_sympy(term, symbols or {}).doit()
