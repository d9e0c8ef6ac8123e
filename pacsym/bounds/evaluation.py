"""Works out the bounds of the catalogue, from the formulas of their theorems."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from pacsym.bounds.catalogue import CatalogueEntry, Column, parameter_named
from pacsym.bounds.cells import Cell, threshold_cell, unsettled_cell, value_cell
from pacsym.bounds.table import Series, Setting, Source
from pacsym.constants.posing.query import Query
from pacsym.constants.posing.reading import spelt_out, with_values
from pacsym.constants.slack import chains_of, is_plain
from pacsym.errors import InputError, Place
from pacsym.language.document import Block
from pacsym.language.messages import did_you_mean
from pacsym.language.reader import read_document
from pacsym.notation.text import to_text
from pacsym.terms.claim import Claim
from pacsym.terms.logic import conjuncts, le
from pacsym.terms.term import Term, app, free_variables, num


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


def with_usual_spellings(settings: Sequence[Setting]) -> list[Setting]:
    spelt: list[Setting] = [{parameter_named(name): value for name, value in row.items()} for row in settings]
    if len(spelt[0]) < len(settings[0]):
        raise InputError("one parameter is set twice, under two spellings")
    return spelt


def entry_source(entry: CatalogueEntry, given: Collection[str], is_alone: bool = True) -> Source:
    """`given` are the names that have values. Beside other bounds, some of them may be for those."""
    at_size = bool(entry.at_size) and entry.variable in given
    columns = entry.at_size if at_size else entry.columns
    needed = parameters(entry, columns)
    takes = f"{entry.name} takes {', '.join(needed)}" + (f" when {entry.variable} is set" if at_size else "")
    for name in given if is_alone else ():
        if name not in needed:
            raise InputError(f"{name} is not a parameter here: {takes}", hint=did_you_mean(name, needed))
    if missing := [name for name in needed if name not in given]:
        raise InputError(f"there is no value for {', '.join(missing)}", hint=takes)

    def series(column: Column) -> Series:
        def job(setting: Setting) -> Callable[..., Cell]:
            values = {name: setting[name] for name in needed}
            for part in (*(other for _, other in column.given), column):
                _placed(entry, part, values)
            return partial(_cell, entry, column, values)

        formula, variable = formula_of(entry, column), column.variable or entry.variable
        return Series(
            column.label, formula, _meaning(column, formula, variable), job, variable, column.theorem
        )

    quantity = entry.measure if at_size else entry.quantity
    return Source(entry.name, quantity, tuple(map(series, columns)), tuple(needed))


def _meaning(column: Column, formula: Term, name: str) -> str:
    openings = {"least": f"least {name} with ", "greatest": f"greatest {name} with ", "below": f"{name} < "}
    given = "".join(
        f", at the {'exact' if other.kind == 'least' else 'printed'} {variable}"
        for variable, other in column.given
    )
    return openings.get(column.kind, "") + to_text(spelt_out(formula)) + given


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
        return unsettled_cell()
    if column.kind in ("least", "greatest"):
        (variable,) = free_variables(formula)
        query = Query(Claim((le(column.start, variable),), formula), variable)
        return threshold_cell(query, column.kind == "least", prove=prove)
    if column.kind != "value":
        formula = app("ceil", formula.args[1]) if column.kind == "size" else app("ceil", formula) - 1
    return value_cell(formula, upward=True, prove=prove)
