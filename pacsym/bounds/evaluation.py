"""Works out the bounds of the catalogue, from the formulas of their theorems."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

from pacsym.bounds.catalogue import CatalogueEntry, Column, parameter_named
from pacsym.checker.verdicts import Verdict, worst
from pacsym.constants import thresholds
from pacsym.constants.numbers import integer_value, safe_text
from pacsym.constants.posing.query import Query
from pacsym.constants.posing.reading import with_values
from pacsym.constants.proving.certificates import search
from pacsym.constants.slack import chains_of, is_plain
from pacsym.constants.solutions import ConfirmedValue, Island, Solution
from pacsym.constants.timeouts import search_each
from pacsym.errors import InputError, Place
from pacsym.language.document import Block
from pacsym.language.messages import did_you_mean
from pacsym.language.reader import read_document
from pacsym.terms.claim import Claim
from pacsym.terms.logic import conjuncts, le
from pacsym.terms.term import Term, app, free_variables, num, var

_DIGITS = 6


@dataclass(frozen=True)
class Cell:
    """`text` is an integer, or a decimal that is rounded up. It is empty if no value was found."""

    text: str
    reason: str = ""
    solutions: tuple[Solution, ...] = ()  # its own, then those of the cells that it takes values from
    islands: tuple[Island, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return worst(solution.verdict for solution in self.solutions)

    @property
    def value(self) -> Term | None:
        return _decimal(self.text) if self.text else None


@dataclass(frozen=True)
class BoundTable:
    entry: CatalogueEntry
    quantity: str
    columns: tuple[Column, ...]
    settings: Sequence[Mapping[str, Term]]
    rows: Sequence[Sequence[Cell]]

    @property
    def verdict(self) -> Verdict:
        return worst(cell.verdict for row in self.rows for cell in row)


def _decimal(text: str) -> Term:
    """Unlike the reader, it takes any exponent."""
    return num(Fraction(text))


@cache
def _blocks(file: Path) -> dict[str, Block]:
    return {block.name: block for block in read_document(file).blocks}


def _is_size(formula: Term, name: str) -> bool:
    return formula.op == ">=" and formula.args[0].name == name and bool(formula.args[1].free)


def formula_of(entry: CatalogueEntry, column: Column) -> Term:
    """What the column solves or evaluates, as its theorem writes it."""
    try:
        block = _blocks(column.file)[column.theorem]
        if column.kind == "size":
            stated = (part for assumption in block.assumptions for part in conjuncts(assumption.formula))
            return next(part for part in stated if _is_size(part, column.variable or entry.variable))
        chains = chains_of(block, with_shows=not any(step.chain for step in block.steps))
        lines = [line for chain in chains for _, line in chain if is_plain(line)]
        line = lines[column.line]
    except (LookupError, StopIteration):
        cause = f"no theorem {column.theorem} has the formula of the column '{column.label}' of {entry.name}"
        raise InputError(cause, Place(str(column.file)), "repair the course") from None
    if column.kind == "least":
        return le(line, lines[-1])
    return le(lines[0], line) if column.kind == "greatest" else line


def _unknown(entry: CatalogueEntry, column: Column) -> str:
    return "" if column.kind in ("value", "below") else column.variable or entry.variable


def parameters(entry: CatalogueEntry, columns: Sequence[Column]) -> list[str]:
    names = set()
    for column in columns:
        own = {v.name for v in formula_of(entry, column).free} - {_unknown(entry, column)}
        names |= own.difference(name for name, _ in column.given)
        names.update(parameters(entry, [other for _, other in column.given]))
    return sorted(names, key=lambda name: (name in ("eps", "delta"), name == "delta", name.lower()))


def _placed(entry: CatalogueEntry, column: Column, values: Mapping[str, Term]) -> Claim:
    """The column's formula at the values. Refuses those that are outside the theorem's assumptions."""
    formula, block = formula_of(entry, column), _blocks(column.file)[column.theorem]
    unknown = _unknown(entry, column)
    known = {v for v in block.variables if v.name in values and v.name != unknown}
    # With the variable set, the assumption that it is large enough is what is being measured.
    assumptions = [
        assumption.formula
        for assumption in block.assumptions
        if assumption.formula.free <= known
        and not _is_size(assumption.formula, column.variable or entry.variable)
    ]
    assumptions += [le(column.start, v) for v in known if v.name == entry.variable]
    claim = Claim(tuple(assumptions), formula)
    try:
        return with_values(claim, {v.name: values[v.name] for v in claim.variables if v in known})
    except InputError as error:
        raise InputError(f"in theorem {column.theorem}, {error.cause}", hint=error.hint) from None


def work_out(entry: CatalogueEntry, settings: Sequence[Mapping[str, Term]], timeout: float) -> BoundTable:
    """One row for each of the settings, which all give the same names."""
    given = len(settings[0])
    settings = [{parameter_named(name): value for name, value in values.items()} for values in settings]
    if len(settings[0]) < given:
        raise InputError("one parameter is set twice, under two spellings")
    at_size = bool(entry.at_size) and entry.variable in settings[0]
    columns = entry.at_size if at_size else entry.columns
    needed = parameters(entry, columns)
    takes = f"{entry.name} takes {', '.join(needed)}" + (f" when {entry.variable} is set" if at_size else "")
    for name in settings[0]:
        if name not in needed:
            raise InputError(f"{name} is not a parameter here: {takes}", hint=did_you_mean(name, needed))
    if missing := [name for name in needed if name not in settings[0]]:
        raise InputError(f"there is no value for {', '.join(missing)}", hint=takes)
    for values in settings:  # so that bad input is refused before any work is done
        for column in (*(other for one in columns for _, other in one.given), *columns):
            _placed(entry, column, values)
    jobs = [partial(_cell, entry, column, values) for values in settings for column in columns]
    cells = search_each(timeout, jobs, Cell(""))
    rows = [cells[start : start + len(columns)] for start in range(0, len(cells), len(columns))]
    return BoundTable(entry, entry.measure if at_size else entry.quantity, columns, settings, rows)


def _cell(entry: CatalogueEntry, column: Column, values: Mapping[str, Term], *, prove: bool = True) -> Cell:
    supplied = {name: _cell(entry, other, values, prove=prove) for name, other in column.given}
    if unproved := [cell for cell in supplied.values() if not cell.text]:
        return unproved[0]
    values = {**values, **{name: num(int(cell.text)) for name, cell in supplied.items()}}
    cell = _solve(column, _placed(entry, column, values), prove)
    parts = [cell, *supplied.values()] if cell.solutions else []
    reason = next((other.reason for other in parts if other.verdict != "proved"), cell.reason)
    return Cell(cell.text, reason, tuple(found for other in parts for found in other.solutions), cell.islands)


def _solve(column: Column, placed: Claim, prove: bool) -> Cell:
    formula = placed.goal
    if placed.assumptions:
        return Cell("", "it is not known whether the values meet the theorem's assumptions")
    if column.kind in ("least", "greatest"):
        (variable,) = free_variables(formula)
        find = thresholds.least if column.kind == "least" else thresholds.greatest
        found = find(Claim((le(column.start, variable),), formula), variable, prove=prove)
        islands = found.islands if column.kind == "least" else ()
        return Cell("" if found.value is None else str(found.value), found.reason, (found,), islands)
    if column.kind != "value":
        formula = app("ceil", formula.args[1]) if column.kind == "size" else app("ceil", formula) - 1
    whole = integer_value(formula)
    if whole is not None and abs(whole) < 10**1000:
        text, sign = str(whole), "="
    elif column.kind == "value" and (decimal := safe_text(formula, _DIGITS, upward=True)):
        # The language reads no exponent beyond 1000, and a bound this small is safe to raise.
        text = decimal if len(decimal.partition("e-")[2]) < 4 else "1e-999"
        sign = "<="
    else:
        return Cell("", "the value is too large, or too near an integer to round")
    query, value = Query(Claim((), app(sign, formula, var("value"))), var("value")), _decimal(text)
    confirmed = ConfirmedValue(query, value, evidence=(search(query.at(value)) if prove else None,))
    return Cell(text, "" if confirmed.is_proved else "the kernel has not confirmed the value", (confirmed,))
