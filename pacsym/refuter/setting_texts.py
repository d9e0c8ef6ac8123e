"""Writes the value of each variable of a witness exactly: a number, a list, a table or a formula."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction

from pacsym.notation.text import to_text
from pacsym.numeric.objects import members_of
from pacsym.numeric.points import (
    Datum,
    Law,
    Listed,
    Map,
    Matrix,
    Point,
    Setting,
    Table,
    World,
    in_order,
    rank,
)
from pacsym.terms.term import ONE, Term
from pacsym.terms.types import FORMULA, INT, TYPE, Type

_Key = tuple[Datum, ...]


def setting_text(variable: Term, setting: Setting, model: Point) -> str:
    if isinstance(setting, Term):
        if setting.op != "lambda":
            return to_text(setting)
        return f"{', '.join(p.name for p in setting.args[:-1])} -> {to_text(setting.args[-1])}"
    if not isinstance(setting, Table | Map):
        return _datum(setting, variable.type, model)
    rows, rest = _rows(setting, variable.type, model)
    entries = [f"{variable.name}({arguments}) = {value}" for arguments, value in rows]
    if isinstance(setting, Table) and setting.rule is not None:
        return ", ".join([*(entries or ["0 at first"]), "and so on by its recurrence"])
    if isinstance(setting, Table) and not entries:
        return "0 everywhere"
    return ", ".join([*entries, *([f"{rest} {'elsewhere' if entries else 'everywhere'}"] if rest else [])])


def _rows(table: Table | Map, type: Type, model: Point) -> tuple[list[tuple[str, str]], str]:
    """Its arguments with their values, and its value elsewhere, if there are other arguments."""
    *takes, gives = type.value.parts
    entries: dict[_Key, Datum] = {tuple(key): x for key, x in table.entries.items()}
    ranges = [members_of(part, model) or [] for part in takes]
    if not type.parameters:
        entries = {(key,): entries.get((key,), table.default) for key in ranges[0]} or entries
    keys = sorted(entries, key=lambda key: list(map(rank, key)))
    rows = [(_arguments(key, takes, model), _datum(entries[key], gives, model)) for key in keys]
    is_whole = 0 < len(rows) == math.prod(map(len, ranges))
    return rows, "" if is_whole else _datum(table.default, gives, model)


def _arguments(key: _Key, types: Iterable[Type], model: Point) -> str:
    return ", ".join(_datum(x, type, model) for x, type in zip(key, types, strict=True))


def _datum(datum: Datum, type: Type, model: Point) -> str:
    type = type.value
    if isinstance(datum, Listed):
        part = INT if type is TYPE else type.parts[0]
        listed = _braced(in_order(datum.members), lambda member: _datum(member, part, model))
        whole = "the integers" if type is TYPE else f"all of {part}"
        return listed if not datum.is_complement else f"{whole} but {listed}" if datum.members else whole
    if isinstance(datum, Matrix):
        return matrix_text(datum, type.sizes[1] is ONE)
    if isinstance(datum, Law):
        weights = dict(datum.atoms)
        return _braced(weights, lambda point: f"{_datum(point, type.parts[0], model)}: {weights[point]}")
    if isinstance(datum, Map):
        rows, rest = _rows(datum, type, model)
        return f"[{', '.join([*(f'{x} -> {y}' for x, y in rows), *([f'else {rest}'] if rest else [])])}]"
    return str(datum) if type is not FORMULA else "true" if datum else "false"


def rows_text(table: list[list[str]], is_vector: bool) -> str:
    rows = [", ".join(row) if is_vector else f"[{', '.join(row)}]" for row in table]
    return f"[{', '.join(rows)}]"


def matrix_text(A: Matrix, is_vector: bool) -> str:
    """As the reader reads it: by its rows, or if it is large as a sum of a few terms."""
    if not A.is_large:
        return rows_text([list(map(str, row)) for row in A.table()], is_vector)

    def basic(i: int, j: int) -> str:
        column = f"unit({i + 1}, {A.rows})"
        return column if is_vector else f"outer({column}, unit({j + 1}, {A.columns}))"

    parts = [(A.shift, f"identity({A.rows})")] * bool(A.shift) + [(x, basic(*at)) for at, x in A.entries]
    signed = [f"{'-' if x < 0 else '+'} {'' if abs(x) == 1 else f'{abs(x)}*'}{name}" for x, name in parts]
    text = " ".join(signed) or (f"+ zeros({A.rows})" if is_vector else f"+ zeros({A.rows}, {A.columns})")
    return text[2:] if text[0] == "+" else "-" + text[2:]


def _braced(data: Iterable[Datum], text: Callable[[Datum], str]) -> str:
    return f"{{{', '.join(map(text, data))}}}"


def outcome_rows(world: World) -> tuple[dict[str, str], ...]:
    """One row for the outcomes that look alike."""
    weights: dict[tuple[tuple[str, str], ...], Fraction] = {}
    for outcome in world.outcomes:
        cells: list[tuple[str, str]] = []
        for variable, setting in outcome.values.items():
            if variable.parameters and isinstance(setting, Table | Map):
                tables = [t for o in world.outcomes if isinstance(t := o.values[variable], Table | Map)]
                own: dict[_Key, Datum] = {tuple(key): x for key, x in setting.entries.items()}
                shared = {key: own.get(key, setting.default) for table in tables for key in table.entries}
                rows, rest = _rows(Map(dict(shared.items()), setting.default), variable.type, world.values)
                rows += [("others", rest)] if rest and world.is_model else []
                cells += [(f"{variable.name}({arguments})", value) for arguments, value in rows]
            else:
                cells.append((variable.name, setting_text(variable, setting, world.values)))
        weights[tuple(cells)] = weights.get(tuple(cells), Fraction(0)) + outcome.weight
    return tuple({"Pr": str(weight), **dict(cells)} for cells, weight in weights.items())
