"""Reading a class or a set of points from a CSV file, as spreadsheets save it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from pacsym.errors import InputError, Place
from pacsym.spreadsheets.layout import TRUTH, TableContents, TableLayout, is_name, read_columns
from pacsym.spreadsheets.rows import (
    MAX_NUMBER_LENGTH,
    SUMMARIES,
    CsvRow,
    counts_up,
    parse_number,
    quoted,
    read_csv,
    split_rows,
)

_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class TableFile:
    """A file, and what the user has said of it. `columns` is as in "2-4,6"."""

    path: Path
    encoding: str = "utf-8-sig"
    header: bool | None = None
    columns: str | None = None


@dataclass(frozen=True)
class ValueTable:
    """The cells that hold values. `columns` are their places in the file's rows, from 0."""

    file: TableFile
    delimiter: str
    rows: list[CsvRow]
    columns: list[int]
    column_names: list[str] | None
    row_names: list[str] | None
    left_out: list[int]  # the other columns that hold something
    has_title: bool

    def cells(self) -> Iterator[tuple[CsvRow, int, str]]:
        return ((row, column, cell) for row in self.rows for column, cell in enumerate(row.cells))

    def error(self, row: CsvRow, column: int, cause: str, hint: str = "") -> InputError:
        where = f"row {row.line}, column {self.columns[column] + 1}"
        place = Place(str(self.file.path), row.line)
        return InputError(f"{where}: {quoted(row.cells[column])} {cause}", place, hint)

    def layout_hint(self, row: CsvRow, column: int, contents: TableContents) -> str:
        """How to read the file otherwise, if a cell that is no value may belong to a header or to names."""
        is_odd = [not contents.is_value(other.cells[column]) for other in self.rows]
        if len(self.columns) > 1 and 2 * sum(is_odd) > len(is_odd) > 1:
            return ", or name the columns of values, as in --columns 2-4"
        if row is self.rows[0] and self.column_names is None and self.file.header is None:
            return f", or pass --header if this row names the {contents.column}s"
        return ""


def read_labels(file: TableFile, max_columns: int) -> tuple[ValueTable, list[list[int]]]:
    """Rows of 0 and 1, from cells that are 0/1, -1/+1 or TRUE/FALSE."""
    contents = TableContents("hypothesis", "point", lambda cell: _label(cell) is not None)
    table = _read_table(file, max_columns, contents)
    label_of: dict[str, int] = {}
    negative_line: dict[int, int] = {}
    for row, column, cell in table.cells():
        if cell in label_of:
            continue
        value = _label(cell)
        if value is None:
            hint = "write 0 and 1, or -1 and 1, between commas, semicolons or tabs"
            raise table.error(row, column, "is not a label", hint + table.layout_hint(row, column, contents))
        if value != 1:
            negative_line.setdefault(value, row.line)
            if len(negative_line) > 1:
                other = -1 - value
                cause = f"is mixed with {other} (row {negative_line[other]})"
                raise table.error(row, column, cause, "write 0 and 1, or -1 and 1")
        label_of[cell] = int(value == 1)
    return table, [[label_of[cell] for cell in row.cells] for row in table.rows]


def _label(cell: str) -> int | None:
    value = TRUTH.get(cell.lower(), parse_number(cell))
    return int(value) if value is not None and value in (0, 1, -1) else None


def read_numbers(file: TableFile, max_columns: int) -> tuple[ValueTable, list[list[Fraction]]]:
    """Rows of exact numbers, from integers, decimals and fractions."""
    contents = TableContents("point", "coordinate", lambda cell: parse_number(cell) is not None)
    table = _read_table(file, max_columns, contents)
    values: list[list[Fraction]] = []
    for row in table.rows:
        values.append([])
        for column, cell in enumerate(row.cells):
            value = parse_number(cell)
            if value is None:
                hint = "write 3, -0.25, 2/3 or 1500 (no thousands mark), between commas, semicolons or tabs"
                hint += table.layout_hint(row, column, contents)
                if len(cell) > MAX_NUMBER_LENGTH:
                    hint = f"a number has at most {MAX_NUMBER_LENGTH} characters"
                raise table.error(row, column, "is not a number", hint)
            values[-1].append(value)
    _require_clear_decimal_mark(table)
    _require_clear_width(table)
    return table, values


def _require_clear_decimal_mark(table: ValueTable) -> None:
    """1.234 and 1,234 may be thousands, unless the delimiter or another cell shows the decimal mark."""
    doubtful: dict[str, tuple[CsvRow, int]] = {}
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


def _require_clear_width(table: ValueTable) -> None:
    """Under one word, rows such as 1,5 may be a named column of decimals, or two columns with a title."""
    if not table.has_title or table.delimiter != "," or table.column_names or table.row_names:
        return
    if all(len(row.cells) == 2 and parse_number(",".join(row.cells)) is not None for row in table.rows):
        first = table.rows[0]
        raise InputError(
            f"row {first.line}, {quoted(','.join(first.cells))}, may be one number or two",
            Place(str(table.file.path), first.line),
            "name both columns, or end each row with a semicolon if there is one column",
        )


def _read_table(file: TableFile, max_columns: int, contents: TableContents) -> ValueTable:
    path = file.path
    text, delimiter = read_csv(path, file.encoding)
    rows = split_rows(text, delimiter, path)
    start = 0
    if any(len(row.filled) > 1 for row in rows):
        start = next((n for n, row in enumerate(rows) if not _is_title(row)), len(rows))
    rows = _with_corner(rows[start:])
    if not rows:
        raise InputError("the file has no rows of values", Place(str(path)))
    for row in rows:
        if len(row.cells) != len(rows[0].cells):
            raise _ragged(path, delimiter, rows[0], row)
    filled = [column for column in range(len(rows[0].cells)) if any(row.cells[column] for row in rows)]
    chosen = None if file.columns is None else read_columns(file.columns, len(rows[0].cells), path)
    layout = TableLayout(path, rows, filled, contents)
    has_header = layout.has_header(chosen) if file.header is None else file.header
    body = rows[has_header:]
    if not body:
        raise InputError("the file has no rows of values", Place(str(path)))
    columns = chosen or layout.value_columns(has_header)
    if len(columns) > max_columns:
        cause = f"the file has {len(columns):,} columns; the limit is {max_columns}"
        raise InputError(cause, Place(str(path), body[0].line))
    left_out = sorted(set(filled) - set(columns))
    for name in (body[-1].cells[column] for column in left_out):
        if name.lower() in SUMMARIES:
            cause = f"row {body[-1].line} is named '{name}', like a summary of the others"
            raise InputError(cause, Place(str(path), body[-1].line), "delete it or rename it")
    return ValueTable(
        file,
        delimiter,
        [CsvRow(row.line, [row.cells[column] for column in columns]) for row in body],
        columns,
        [rows[0].cells[column] for column in columns] if has_header else None,
        [row.cells[left_out[0]] for row in body] if left_out else None,
        left_out,
        start > 0,
    )


def _is_title(row: CsvRow) -> bool:
    """A comment, or one cell of words, above a table of several columns."""
    first = row.cells[row.filled[0]]
    # One word after an empty cell may head the only column beside an index.
    is_alone = len(row.cells) == 1 or len(row.filled) == 1 and " " in first
    return bool(re.match(r"#\s*\w+\s|#\s+\w", first)) or is_alone and is_name(first)


def _with_corner(rows: list[CsvRow]) -> list[CsvRow]:
    """R's write.table puts no heading above the row names, so that its header is one cell short."""
    if len(rows) < 3 or len(rows[0].cells) < 2 or not all(map(is_name, rows[0].cells)):
        return rows
    header, *body = rows
    names = [row.cells[0] for row in body]
    is_short = all(len(row.cells) == len(header.cells) + 1 for row in body)
    if is_short and (all(map(is_name, names)) or names[0] == "1" and counts_up(names)):
        return [CsvRow(header.line, ["", *header.cells]), *body]
    return rows


def _ragged(path: Path, delimiter: str, first: CsvRow, row: CsvRow) -> InputError:
    def counted(row: CsvRow) -> str:
        size = len(row.cells)
        return f"row {row.line} has " + (f"{size} cells" if size > 1 else f"1 cell, {quoted(row.cells[0])}")

    hint = "fill or delete what does not belong to the table"
    if delimiter == "," and min(len(first.cells), len(row.cells)) > 1:
        hint += "; if a comma is a decimal mark, separate the cells with semicolons"
    return InputError(f"{counted(row)}, but {counted(first)}", Place(str(path), row.line), hint)
