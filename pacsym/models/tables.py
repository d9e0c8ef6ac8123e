"""Reading a class or a set of points from a CSV file, as spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

from pacsym.errors import InputError, Place
from pacsym.files import read_text

MAX_ROWS = 100_000
MAX_NUMBER_LENGTH = 60

_DELIMITERS = "\t;,"
_NUMBER = re.compile(r"[+-]?(\d+/\d+|(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?)", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_TRUTH = {"true": 1, "false": 0, "vrai": 1, "faux": 0}
# Words that stand for a value, so that a first row of them is bad data and not a header.
_NOT_NAMES = {*_TRUTH, "nan", "na", "n/a", "inf", "null", "none", "yes", "no", "oui", "non", "pi"}
_NAME_COLUMNS = {"", "#", "id", "index", "name", "nom", "n°", "row", "hypothesis", "hypothèse", "point"}
_SUMMARIES = {"total", "totals", "sum", "somme", "mean", "average", "moyenne"}


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """The cells that hold values. `first_column` is the file's number for the first of them, from 1."""

    path: Path
    delimiter: str
    rows: list[Row]
    first_column: int
    column_names: list[str] | None
    row_names: list[str] | None
    has_title: bool

    def cells(self) -> Iterator[tuple[Row, int, str]]:
        return ((row, column, cell) for row in self.rows for column, cell in enumerate(row.cells))

    def error(self, row: Row, column: int, cause: str, hint: str = "") -> InputError:
        shown = _quoted(row.cells[column])
        where = f"row {row.line}, column {self.first_column + column}"
        return InputError(f"{where}: {shown} {cause}", Place(str(self.path), row.line), hint)


def read_labels(path: Path, max_columns: int, header: bool | None = None) -> tuple[Table, list[list[int]]]:
    """Rows of 0 and 1, from cells that are 0/1, -1/+1 or TRUE/FALSE."""
    table = _read_table(path, max_columns, header)
    label_of: dict[str, int] = {}
    negative_line: dict[Fraction | int, int] = {}
    for row, column, cell in table.cells():
        if cell in label_of:
            continue
        value = _TRUTH.get(cell.lower(), parse_number(cell))
        if value is None or value not in (0, 1, -1):
            hint = "write 0 and 1, or -1 and 1, between commas, semicolons or tabs"
            if row is table.rows[0] and table.column_names is None and header is None:
                hint += ", or pass --header if this row names the points"
            raise table.error(row, column, "is not a label", hint)
        if value != 1:
            negative_line.setdefault(value, row.line)
            if len(negative_line) > 1:
                other = -1 - value
                cause = f"is mixed with {other} (row {negative_line[other]})"
                raise table.error(row, column, cause, "write 0 and 1, or -1 and 1")
        label_of[cell] = int(value == 1)
    return table, [[label_of[cell] for cell in row.cells] for row in table.rows]


def read_numbers(
    path: Path, max_columns: int, header: bool | None = None
) -> tuple[Table, list[list[Fraction]]]:
    """Rows of exact numbers, from integers, decimals and fractions."""
    table = _read_table(path, max_columns, header)
    number: Callable[[str], Fraction | None] = cache(parse_number)
    values: list[list[Fraction]] = []
    for row in table.rows:
        values.append([])
        for column, cell in enumerate(row.cells):
            value = number(cell)
            if value is None:
                hint = "write 3, -0.25, 2/3 or 1500 (no thousands mark), between commas, semicolons or tabs"
                if len(cell) > MAX_NUMBER_LENGTH:
                    hint = f"a number has at most {MAX_NUMBER_LENGTH} characters"
                raise table.error(row, column, "is not a number", hint)
            values[-1].append(value)
    _require_clear_decimal_mark(table)
    _require_clear_width(table)
    return table, values


def parse_number(cell: str) -> Fraction | None:
    """An integer, a fraction, or a decimal with a point or a comma."""
    cell = cell.replace("\N{MINUS SIGN}", "-")
    if len(cell) > MAX_NUMBER_LENGTH or not _NUMBER.fullmatch(cell):
        return None
    try:
        return Fraction(cell.replace(",", "."))
    except ZeroDivisionError:
        return None


def _require_clear_decimal_mark(table: Table) -> None:
    """1.234 and 1,234 may be thousands, unless the delimiter or another cell shows the decimal mark."""
    doubtful: dict[str, tuple[Row, int]] = {}
    decimal: set[str] = set()
    for row, column, cell in table.cells():
        for mark in ".,":
            if mark in cell and _MAYBE_THOUSANDS.fullmatch(cell.replace("\N{MINUS SIGN}", "-")):
                doubtful.setdefault(mark, (row, column))
            elif mark in cell:
                decimal.add(mark)
    decimal = decimal or {"," if table.delimiter == ";" else "."}
    for mark, (row, column) in doubtful.items():
        if mark not in decimal:
            hint = "remove a thousands separator, or add a 0 after the decimals"
            raise table.error(row, column, "may be a decimal or a number of thousands", hint)


def _require_clear_width(table: Table) -> None:
    """Under one word, rows such as 1,5 may be a named column of decimals, or two columns with a title."""
    if not table.has_title or table.delimiter != "," or table.column_names or table.row_names:
        return
    if all(len(row.cells) == 2 and _NUMBER.fullmatch(",".join(row.cells)) for row in table.rows):
        first = table.rows[0]
        raise InputError(
            f"row {first.line}, {_quoted(','.join(first.cells))}, may be one number or two",
            Place(str(table.path), first.line),
            "name both columns, or end each row with a semicolon if there is one column",
        )


def _is_name(cell: str) -> bool:
    return cell[:1].isalpha() and cell.lower() not in _NOT_NAMES


def _split(path: Path) -> tuple[str, list[Row]]:
    """The delimiter and the rows that hold something, each without its empty cells at the end."""
    text = read_text(path)
    if declared := re.match(r"sep=(.)\n", text):  # Excel's way to name the delimiter.
        delimiter, text = declared[1], text[declared.end() - 1 :]
    else:
        lines = re.sub(r'"[^"]*"', "x", text).split("\n")
        lines = [line.strip(" \t") for line in lines if line.strip()]
        delimiter = next((d for d in _DELIMITERS if 2 * sum(d in line for line in lines) >= len(lines)), ",")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    line = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(line, cells))
            if len(rows) > MAX_ROWS + 1:
                raise InputError(f"the file has more than {MAX_ROWS:,} rows", Place(str(path), line))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"row {line} is not valid CSV: {error}", Place(str(path), line)) from error
    return delimiter, rows


def _read_table(path: Path, max_columns: int, header: bool | None) -> Table:
    delimiter, rows = _split(path)
    widest = max((len(row.cells) for row in rows), default=0)
    start = 0
    while widest > 1 and start < len(rows) and _is_title(rows[start]):
        start += 1
    rows = rows[start:]
    margin = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    rows = [Row(row.line, row.cells[margin:]) for row in rows] if margin else rows
    if header is None and rows:
        first, *others = rows[0].cells
        header = all(map(_is_name, others)) and (_is_name(first) or first in _NAME_COLUMNS)
    if len(rows) <= bool(header):
        raise InputError("the file has no rows of values", Place(str(path)))
    for row in rows:
        if len(row.cells) != len(rows[0].cells):
            raise _ragged(path, delimiter, rows[0], row)
    names, rows = (rows[0].cells, rows[1:]) if header else (None, rows)
    named = len(rows[0].cells) > 1 and (
        all(_is_name(row.cells[0]) for row in rows) or names is not None and names[0].lower() in _NAME_COLUMNS
    )
    if len(rows[0].cells) - named > max_columns:
        cause = f"the file has {len(rows[0].cells) - named:,} columns; the limit is {max_columns}"
        raise InputError(cause, Place(str(path), rows[0].line))
    if not named:
        return Table(path, delimiter, rows, margin + 1, names, None, start > 0)
    if rows[-1].cells[0].lower() in _SUMMARIES:
        cause = f"row {rows[-1].line} is named '{rows[-1].cells[0]}', like a summary of the others"
        raise InputError(cause, Place(str(path), rows[-1].line), "delete it or rename it")
    values = [Row(row.line, row.cells[1:]) for row in rows]
    row_names = [row.cells[0] for row in rows]
    return Table(path, delimiter, values, margin + 2, names and names[1:], row_names, start > 0)


def _is_title(row: Row) -> bool:
    """A comment, or one cell of words, above a table of several columns."""
    first = row.cells[0]
    return bool(re.match(r"#\s*\w+\s|#\s+\w", first)) or len(row.cells) == 1 and _is_name(first)


def _ragged(path: Path, delimiter: str, first: Row, row: Row) -> InputError:
    def counted(row: Row) -> str:
        size = len(row.cells)
        return f"row {row.line} has " + (f"{size} cells" if size > 1 else f"1 cell, {_quoted(row.cells[0])}")

    hint = "fill or delete what does not belong to the table"
    if delimiter == "," and min(len(first.cells), len(row.cells)) > 1:
        hint += "; if a comma is a decimal mark, separate the cells with semicolons"
    return InputError(f"{counted(row)}, but {counted(first)}", Place(str(path), row.line), hint)


def _quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 30 else cell[:27] + "...") if cell else "an empty cell"
