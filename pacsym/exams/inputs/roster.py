"""The students of a class, from a CSV file as spreadsheets and course platforms save it."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from pacsym.errors import InputError, Place
from pacsym.exams.inputs.roster_layout import RosterLayout, bare_id, is_heading, read_layout
from pacsym.exams.inputs.spec import plain_text
from pacsym.spreadsheets.rows import SUMMARIES, CsvRow, heading_key

MAX_STUDENTS = 5_000
_MAX_CELL = 200
_RESERVED_FILES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""

    @property
    def identity(self) -> str:
        """What the paper depends on. File names may ignore case, so ids do."""
        return self.id.casefold()

    @property
    def file_stem(self) -> str:
        """Safe on every system, and shared with no other id."""
        safe = re.sub(r"[^A-Za-z0-9_-]+", "_", self.id).strip("_-")[:40]
        if safe == self.id and not _RESERVED_FILES.fullmatch(safe):
            return safe
        return f"{safe or 'id'}+{hashlib.sha256(self.identity.encode()).hexdigest()[:10]}"


def read_roster(path: Path, encoding: str = "utf-8-sig") -> list[Student]:
    layout = read_layout(path, encoding)
    if not 1 <= len(layout.rows) <= MAX_STUDENTS:
        cause = f"the roster has {len(layout.rows):,} students; the limit is {MAX_STUDENTS:,}"
        raise InputError(cause if layout.rows else "the roster has no student", Place(str(path)))
    students = [_student(row, layout, Place(str(path), row.line)) for row in layout.rows]
    lines: dict[str, list[int]] = {}
    for student, row in zip(students, layout.rows, strict=True):
        lines.setdefault(student.identity, []).append(row.line)
    for student in students:
        *earlier, last = lines[student.identity]
        if earlier:
            cause = f"rows {', '.join(map(str, earlier[:10]))} and {last} have the same id, {student.id!r}"
            raise InputError(cause, Place(str(path), last), "each student needs an id of their own")
    return students


def _student(row: CsvRow, layout: RosterLayout, place: Place) -> Student:
    def cell(column: int) -> str:
        return plain_text(row.cell(column), f"row {row.line}, column {column + 1}", _MAX_CELL, place)

    own = bare_id(cell(layout.id))
    first, last = (next(filter(None, map(cell, columns)), "") for columns in layout.names)
    # Beside a column of first names, one headed "Name" may hold the whole name.
    is_whole = last != first and last.startswith(f"{first} ") or last.endswith(f", {first}")
    name = last if is_whole else f"{first} {last}".strip()
    if not own:
        hint = "fill it or delete the row"
        if layout.spare_id:
            hint += f", or delete the column to take the ids from {layout.spare_id!r}"
        raise InputError(f"row {row.line} has no id in column {layout.id + 1}", place, hint)
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", own, re.IGNORECASE):
        hint = "format the column as text, and paste the ids again"
        raise InputError(f"row {row.line}: a spreadsheet has rounded the id to {own}", place, hint)
    is_a_remark = not any(map(str.isalnum, own)) or (any(layout.names) and not name and " " in own)
    if is_a_remark or heading_key(own) in SUMMARIES or is_heading(own):
        raise InputError(f"row {row.line}, {own[:40]!r}, is not a student", place, "delete it")
    return Student(own, name)
