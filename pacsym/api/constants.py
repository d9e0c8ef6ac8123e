"""`least`, `greatest`, `best`, `derive`, `bound` and `slack`, with SymPy values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from pacsym.api.answers import as_sympy
from pacsym.api.arguments import public
from pacsym.api.draft import Given
from pacsym.api.questions import Found, Values, evaluated, posed, read_values, sympy_number
from pacsym.bounds import tables
from pacsym.bounds.named import named_table
from pacsym.checker.settings import DEFAULT_TIMEOUT, Settings
from pacsym.checker.sources import read_documents
from pacsym.constants import best as best_constants
from pacsym.constants import slack as slack_of_chains
from pacsym.constants import thresholds, tightness, wording
from pacsym.constants.numbers import DEFAULT_DIGITS, as_number
from pacsym.constants.posing import reading
from pacsym.constants.posing.query import Query
from pacsym.constants.solutions import BestConstant, DerivedBound, IntegerThreshold
from pacsym.constants.timeouts import search_within
from pacsym.notation.scalars import first_object
from pacsym.notation.text import to_text
from pacsym.terms.term import Term
from pacsym.terms.types import INT


@dataclass(frozen=True, repr=False)
class Threshold(Found):
    value: Any
    neighbour: Any
    islands: tuple[tuple[Any, Any], ...]


@dataclass(frozen=True, repr=False)
class Bracket(Found):
    lower: Any
    upper: Any
    holds_at: Any
    witness: dict[str, str]
    closed_form: Any
    is_best: bool
    proved_at: Any
    refuted_at: Any


@dataclass(frozen=True, repr=False)
class Derived(Found):
    bound: Any
    suggestion: tuple[Any, ...]
    theorem: str | None
    comparisons: tuple[dict[str, Any], ...]


@dataclass(frozen=True, repr=False)
class NamedBound(Found):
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
    return _threshold(True, posed(variable, claim, assume, values, let, define, timeout, INT)[0], timeout)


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
    return _threshold(False, posed(variable, claim, assume, values, let, define, timeout, INT)[0], timeout)


def _threshold(is_least: bool, query: Query, timeout: float) -> Threshold:
    from sympy import oo

    search = thresholds.least if is_least else thresholds.greatest
    found = search_within(timeout, search, IntegerThreshold(query, is_least))
    islands = tuple((-oo if a is None else sympy_number(a), sympy_number(b)) for a, b in found.islands)
    lines = wording.threshold_lines(found)
    return Threshold(found.verdict, lines, sympy_number(found.value), sympy_number(found.neighbour), islands)


@public
def best(
    variable: Given,
    claim: Given,
    assume: Iterable[Given] = (),
    *,
    digits: int = DEFAULT_DIGITS,
    values: Values | None = None,
    let: Mapping[str, str] | None = None,
    define: Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Bracket:
    """Bracket the best constant for which the claim holds for all values of its other variables."""
    query, _ = posed(variable, claim, assume, values, let, define, timeout)
    found = search_within(timeout, partial(best_constants.best, digits=digits), BestConstant(query))
    lower, upper = map(sympy_number, found.bracket or (None, None))
    holds_at, witness = lower if found.largest else upper, found.witness.values if found.witness else {}
    exact = evaluated(found.closed_form.value if found.closed_form else None)
    one_sided = map(sympy_number, (None, None) if found.bracket else (found.proved_at, found.refuted_at))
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
    at: Values | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Derived:
    """Find a formula B such that variable >= B implies the claim. `name` is that of its theorem.

    It is compared with the exact threshold `at` these values.
    """
    from pacsym.constants.derive import derive, theorem_text

    name = reading.read_name(name)
    query, symbols = posed(variable, claim, assume, values, let, (), timeout)
    tightness.require_allowed(query, chosen := read_values(at or {}))
    found = search_within(timeout, derive, DerivedBound(query))
    theorem = theorem_text(found, name) if found.has_theorem else None
    suggestion = tuple(as_sympy(hypothesis, symbols) for hypothesis in found.suggestion)
    compared = tightness.comparisons(found, chosen, timeout)
    lines, fields = wording.derived_lines(found, compared), wording.derived_json(found, compared)
    formula = evaluated(found.bound, symbols)
    return Derived(found.verdict, lines, formula, suggestion, theorem, tuple(fields.get("comparisons", ())))


@public
def bound(
    name: str, values: Values, *paths: str | PathLike[str], timeout: float = DEFAULT_TIMEOUT
) -> NamedBound:
    """A theorem of these files, or one of the bounds that `pacsym bound` lists, as printed and exactly."""
    documents = read_documents([Path(path) for path in paths]) if paths else []
    table = named_table([name], documents, [read_values(values)], Settings(timeout=timeout, suggest=False))
    cells = zip(table.columns, table.rows[0], strict=True)
    numbers = {column.label: evaluated(cell.value) for column, cell in cells}
    formulas = {column.label: as_sympy(column.formula, {}) for column in table.columns}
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
        for chain in slack_of_chains.measure(block, read_values(values)).chains
    ]


def _expression(line: Term) -> Any:
    """Text for a line that SymPy cannot hold, since the other lines are still worth having."""
    return to_text(line) if first_object([line], but_matrices=True) else as_sympy(line, {})


def _exact(term: Term | None) -> Any:
    """Left unevaluated unless it is a short rational, since SymPy would expand any power."""
    return term and as_sympy(as_number(term), {})
