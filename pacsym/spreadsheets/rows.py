"""The rows of a CSV file, as spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from pacsym.errors import InputError, Place
from pacsym.files import read_text

MAX_ROWS = 100_000
MAX_NUMBER_LENGTH = 60
DELIMITERS = "\t;,"
# The names of a last row that sums up the others.
SUMMARIES = ("total", "totals", "sum", "somme", "mean", "average", "moyenne")
_NUMBER = re.compile(r"[+-]?(\d+/\d+|(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?)", re.ASCII)


@dataclass(frozen=True)
class CsvRow:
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
    share = {d: sum(d in line for line in lines) / len(lines) for d in DELIMITERS if lines}
    held = iter([d for d in share if share[d] > 0.5] or [d for d in share if share[d] == 0.5])
    return text, next(held, "\t" if "\t" in text and not lines else ",")


def split_rows(text: str, delimiter: str, path: Path) -> list[CsvRow]:
    """The rows that hold something, each without its empty cells at the end."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows: list[CsvRow] = []
    line = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(CsvRow(line, cells))
            if len(rows) > MAX_ROWS + 1:
                raise InputError(f"the file has more than {MAX_ROWS:,} rows", Place(str(path), line))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"row {line} is not valid CSV: {error}", Place(str(path), line)) from error
    return rows


def heading_key(cell: str) -> str:
    """Without case, accents, spaces or punctuation: "N° étudiant" is "netudiant"."""
    return "".join(c for c in unicodedata.normalize("NFKD", cell.casefold()) if c.isascii() and c.isalnum())


@lru_cache(maxsize=4096)
def parse_number(cell: str) -> Fraction | None:
    """An integer, a fraction, or a decimal with a point or a comma."""
    cell = cell.replace("\N{MINUS SIGN}", "-")
    if len(cell) > MAX_NUMBER_LENGTH or not _NUMBER.fullmatch(cell):
        return None
    try:
        return Fraction(cell.replace(",", "."))
    except ZeroDivisionError:
        return None


def whole_numbers(cells: Sequence[str]) -> list[int] | None:
    """The cells' values, if each is a natural number, as in 3, 3.0 or 3e0."""
    numbers = [x.numerator for x in map(parse_number, cells) if x is not None and x >= 0 and x % 1 == 0]
    return numbers if len(numbers) == len(cells) else None


def counts_up(cells: Sequence[str]) -> bool:
    """Whether there are several cells, and each is one more than the last."""
    pairs = map(whole_numbers, pairwise(cells))
    return len(cells) > 1 and all(pair is not None and pair[1] == pair[0] + 1 for pair in pairs)


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 30 else cell[:27] + "...") if cell else "an empty cell"
