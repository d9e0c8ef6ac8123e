"""The rows of a CSV file, as spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from pacsym.errors import InputError, Place
from pacsym.files import read_text

MAX_ROWS = 100_000
DELIMITERS = "\t;,"
# The names of a last row that sums up the others.
SUMMARIES = ("total", "totals", "sum", "somme", "mean", "average", "moyenne")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


def read_csv(path: Path, encoding: str) -> tuple[str, str]:
    """The text and its delimiter."""
    text = read_text(path, encoding, option="--encoding")
    if declared := re.match(r'"?sep=(.)"?[\t;,]*\n', text):  # Excel's way to name the delimiter.
        return text[declared.end() - 1 :], declared[1]
    lines = [line.strip(" \t") for line in re.sub(r'"[^"]*"', "x", text).split("\n")]
    # Titles with no delimiter may outnumber the rows of a short table.
    lines = [line for line in lines if any(d in line for d in DELIMITERS)]
    held = (d for d in DELIMITERS if lines and 2 * sum(d in line for line in lines) >= len(lines))
    return text, next(held, "\t" if "\t" in text and not lines else ",")


def split_rows(text: str, delimiter: str, path: Path) -> list[Row]:
    """The rows that hold something, each without its empty cells at the end."""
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
    return rows


def heading_key(cell: str) -> str:
    """Without case, accents, spaces or punctuation: "N° étudiant" is "netudiant"."""
    return "".join(c for c in unicodedata.normalize("NFKD", cell.casefold()) if c.isascii() and c.isalnum())


def whole_numbers(cells: Sequence[str]) -> list[int] | None:
    """The cells' values, if each is a natural number, as in 3 or 3.0."""
    found = [re.fullmatch(r"([0-9]{1,18})([.,]0*)?", cell) for cell in cells]
    return [int(match[1]) for match in found if match] if all(found) else None


def counts_up(cells: Sequence[str]) -> bool:
    """Whether there are several cells, and each is one more than the last."""
    numbers = whole_numbers(cells) or ()
    return len(numbers) > 1 and all(after == before + 1 for before, after in pairwise(numbers))


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 30 else cell[:27] + "...") if cell else "an empty cell"
