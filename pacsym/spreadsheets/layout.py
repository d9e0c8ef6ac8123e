"""Which row of a table is its header, and which columns hold its values.

A header or an index made of numbers looks like data. Where a table reads both ways, the user is asked.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

from pacsym.errors import InputError, Place
from pacsym.spreadsheets.rows import CsvRow, counts_up, heading_key, quoted, whole_numbers

TRUTH = {"true": 1, "false": 0, "vrai": 1, "faux": 0}
# Words that stand for a value, so that a first row of them is bad data and not a header.
_NOT_NAMES = {*TRUTH, "nan", "na", "n/a", "inf", "null", "none", "yes", "no", "oui", "non", "pi"}
# Headings of a first column that names the rows. pandas and R write the last two on a second save.
_INDEX = re.compile(
    r"|#|n°|no\.|num|number|num[ée]ro|id|idx|index|row|name|nom|hypothesis|hypothèse|point|unnamed: 0|\.\.\.1"
)
# Headings of a column that holds no value, wherever it stands.
_ANNOTATION = re.compile(
    r"id|idx|index|name|nom|unnamed: \d+(\.\d+)?|labels?|étiquette|class|classe|target|cluster|group|groupe"
)
_AXES = ("x", "y", "z", "abscisse", "ordonnee")
_FEWEST_INDEXED_ROWS = 3


@dataclass(frozen=True)
class TableContents:
    """What a table holds, in the words of its messages."""

    row: str
    column: str
    is_value: Callable[[str], bool]


def is_name(cell: str) -> bool:
    return cell[:1].isalpha() and cell.lower() not in _NOT_NAMES


@dataclass(frozen=True)
class TableLayout:
    path: Path
    rows: Sequence[CsvRow]  # equally long
    columns: Sequence[int]  # those that hold something, counted from 0
    contents: TableContents

    def has_header(self, chosen: Sequence[int] | None) -> bool:
        """`chosen` are the columns of values, if the user has named them."""
        first, *body = self.rows
        corner, *others = cells = [first.cells[column] for column in self.columns]
        values = cells if chosen is None else [first.cells[column] for column in chosen]
        if all(map(is_name, values)) or others and all(map(is_name, others)) and _is_index_heading(corner):
            return True
        if not body:
            return False
        below = [row.cells[self.columns[0]] for row in body]
        is_named, is_indexed = all(map(is_name, below)), _are_keys(below)
        is_aside = bool(others) and (self.columns[0] not in chosen if chosen else is_named or is_indexed)
        if is_aside and not self.contents.is_value(corner) and len(set(others)) == len(others):
            if _is_index_heading(corner) and (is_named or counts_up(below) or _is_numbering(others)):
                return True
            if is_name(corner) and is_indexed and len(below) >= _FEWEST_INDEXED_ROWS:
                return True
        if is_aside and (is_name(corner) or counts_up([corner, *below])):
            values = values if chosen else others
            if _follows(corner, below[0]) or _stem(corner) == _stem(below[0]) != corner:
                return False  # h0 above h1
            are_alike = len(below) > 1 and len(set(map(_stem, below))) == 1
            is_odd_one = are_alike and len(set(values)) == len(values)
            if not (len(values) > 1 and _is_numbering(values) or is_odd_one):
                return False
        elif len(values) < 2 or not _is_numbering(values):
            return False
        if not all(map(self.contents.is_value, values)):
            return True
        holds_labels = not all(map(self.contents.is_value, ("2", "3")))
        if holds_labels and any(row.cells == first.cells for row in body):
            return False  # the class is the same with and without the row
        shown = quoted(", ".join(cells))
        raise InputError(
            f"the first row, {shown}, is ambiguous: it may be a header or a {self.contents.row}",
            Place(str(self.path), first.line),
            f"pass --header if it names the {self.contents.column}s, or else --no-header",
        )

    def value_columns(self, has_header: bool) -> list[int]:
        body = self.rows[has_header:]
        cells = {column: [row.cells[column] for row in body] for column in self.columns}
        headings = {column: self.rows[0].cells[column] for column in self.columns} if has_header else {}
        first, *others = self.columns
        if not others:
            return [first]

        def is_aside(column: int) -> bool:
            heading, own = headings.get(column), cells[column]
            if heading is not None and _ANNOTATION.fullmatch(heading.lower()):
                return True
            if column != first:
                return len(set(own)) == len(own) >= _FEWEST_INDEXED_ROWS and all(map(is_name, own))
            if heading is not None and _is_index_heading(heading) or all(map(is_name, own)):
                return True
            return counts_up(own) and not all(map(self.contents.is_value, own))

        kept = [column for column in self.columns if not is_aside(column)]
        if not kept:
            cause = f"no column holds {self.contents.column}s, to judge by the headings"
            raise InputError(cause, self._place, "name those that do, as in --columns 2-4")
        names = [headings[column] for column in kept] if headings else []
        for position, column in enumerate(kept if len(kept) > 1 and (names or kept[0] == first) else ()):
            if _may_be_index(cells[column], names, position):
                raise self._ambiguous(column, kept, headings, "number the rows")
        two_valued = [column for column in kept if _are_labels(cells[column])]
        for column in two_valued if names and len(two_valued) == 1 < len(kept) else ():
            if self.contents.is_value("2") and not _is_in_series(names, kept.index(column)):
                raise self._ambiguous(column, kept, headings, "label the rows")
        if len(names) > 1 and all(re.fullmatch(r"h_?\d+", name) for name in names):
            raise InputError(
                f"the columns are named like hypotheses, but each is read as a {self.contents.column}",
                self._place,
                f"transpose the table, or pass --columns {_spans(kept)} to read it as it is",
            )
        return kept

    @property
    def _place(self) -> Place:
        return Place(str(self.path), self.rows[0].line)

    def _ambiguous(self, column: int, kept: list[int], headings: dict[int, str], use: str) -> InputError:
        which = "the first column" if column == self.columns[0] else f"column {column + 1}"
        named = f", {quoted(headings[column])}," if headings else ""
        without = _spans(other for other in kept if other != column)
        return InputError(
            f"{which}{named} is ambiguous: it may {use} or be a {self.contents.column}",
            self._place,
            f"pass --columns {without} to leave it out, or --columns {_spans(kept)} to keep it",
        )


def read_columns(text: str, width: int, path: Path) -> list[int]:
    """From "2-4,6", counted from 1, to the columns counted from 0."""
    columns: list[int] = []
    for part in text.split(","):
        span = re.fullmatch(r"\s*([0-9]{1,6})(?:-([0-9]{1,6}))?\s*", part)
        if span is None or not 1 <= int(span[1]) <= int(span[2] or span[1]):
            hint = "count from 1, as in --columns 2-4,6"
            raise InputError(f"--columns takes numbers of columns, not {quoted(part)}", hint=hint)
        if (last := int(span[2] or span[1])) > width:
            raise InputError(f"--columns names column {last}, but the table has {width}", Place(str(path)))
        columns += range(int(span[1]) - 1, last)
    if len(set(columns)) < len(columns):
        raise InputError("--columns names a column twice")
    return columns


def _spans(columns: Iterable[int]) -> str:
    runs = [[c + 1 for _, c in run] for _, run in groupby(enumerate(columns), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _is_index_heading(cell: str) -> bool:
    return bool(_INDEX.fullmatch(cell.lower()))


def _is_numbering(cells: Sequence[str]) -> bool:
    """0, 1, 2, ... or 1, 2, 3, ..."""
    return whole_numbers(cells) in (list(range(len(cells))), list(range(1, len(cells) + 1)))


def _are_keys(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells) and whole_numbers(cells) is not None


def _are_labels(cells: Sequence[str]) -> bool:
    seen = {re.sub(r"^\+|[.,]0*$", "", cell).replace("\N{MINUS SIGN}", "-") for cell in set(cells)}
    return seen in ({"0", "1"}, {"-1", "1"})


def _stem(name: str) -> str:
    return re.sub(r"\d+", "#", name)


def _follows(name: str, following: str) -> bool:
    """As y follows x, x2 follows x1, and 1 follows 0."""
    if _stem(name) != name:
        return _stem(name) == _stem(following) and name != following
    return len(name) == len(following) == 1 and ord(following) == ord(name) + 1


def _is_in_series(names: Sequence[str], position: int) -> bool:
    return any(_follows(*pair) for pair in pairwise(names[max(position - 1, 0) : position + 2]))


def _may_be_index(cells: Sequence[str], names: Sequence[str], position: int) -> bool:
    """Whether a column of numbers may only tell the rows apart. `names` head it and the others."""
    if names and (heading_key(names[position]) in _AXES or _is_in_series(names, position)):
        return False
    if len(cells) >= _FEWEST_INDEXED_ROWS and counts_up(cells):
        return position == 0 or _is_numbering(cells)
    # Sorting or filtering leaves an index out of order, and then only its heading sets it apart.
    others = [*names[:position], *names[position + 1 :]]
    return len(names) > 2 and len(cells) > 1 and _are_keys(cells) and _is_in_series(others, 0)
