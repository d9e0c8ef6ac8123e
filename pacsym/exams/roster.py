"""The students of a class, from a CSV file as spreadsheets and course platforms save it."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pacsym.errors import InputError, Place
from pacsym.exams.spec import plain_text
from pacsym.models.tables import Row, _split

MAX_STUDENTS = 5_000
_MAX_CELL = 200
_MAX_TITLE_ROWS = 10

# Headings without case, accents or punctuation, the most telling first.
_IDS = (
    *("id", "studentid", "idnumber", "studentnumber", "studentno", "sisuserid", "userid", "matricule"),
    *("numerodidentification", "numeroetudiant", "numerodetudiant", "netudiant", "noetudiant", "idetudiant"),
    *("codeetudiant", "identifiant", "numero", "login", "username", "nomdutilisateur"),
    *("email", "emailaddress", "mail", "courriel", "adressedecourriel"),
)
_FIRST_NAMES = ("firstname", "givenname", "first", "prenom")
_NAMES = (
    *("lastname", "surname", "familyname", "last", "nomdefamille", "nom"),
    *("name", "fullname", "studentname", "student", "nomcomplet", "nomprenom", "prenomnom", "etudiant"),
)
_SUMMARIES = ("total", "totals", "sum", "somme", "mean", "average", "moyenne")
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


def read_roster(path: Path) -> list[Student]:
    rows = _split(path)[1]
    header = next((row for row in rows[:_MAX_TITLE_ROWS] if _column(row, _IDS) is not None), None)
    if header is None:
        if not rows or not re.fullmatch(r"\S*[0-9@]\S*", rows[0].cells[0]):
            hint = "start with a row of headings such as id,name"
            raise InputError(
                "no column is headed 'id'" if rows else "the file is empty", Place(str(path)), hint
            )
        identifier, names = 0, list(range(1, len(rows[0].cells)))[:2]
    else:
        identifier = _column(header, _IDS) or 0
        names = [c for headings in (_FIRST_NAMES, _NAMES) if (c := _column(header, headings)) is not None]
        # Canvas puts this row under the headings.
        rows = [row for row in rows if row.line > header.line and row.cells[0] != "Points Possible"]
    if not 1 <= len(rows) <= MAX_STUDENTS:
        cause = f"the roster has {len(rows):,} students; the limit is {MAX_STUDENTS:,}"
        raise InputError(cause if rows else "the roster has no student", Place(str(path)))

    students: dict[str, tuple[Student, Row]] = {}
    for row in rows:
        place = Place(str(path), row.line)
        if header and len(row.cells) > len(header.cells):
            cause = f"row {row.line} has {len(row.cells)} cells, but there are {len(header.cells)} headings"
            raise InputError(cause, place, "put a name that holds a comma between quotes")
        student = _student(row, identifier, names, place)
        if student.identity in students:
            lines = [
                str(r.line)
                for r in rows
                if _student(r, identifier, names, place).identity == student.identity
            ]
            cause = f"rows {', '.join(lines[:-1][:10])} and {lines[-1]} have the same id, {student.id!r}"
            raise InputError(cause, place, "each student needs an id of their own")
        students[student.identity] = student, row
    return [student for student, _ in students.values()]


def _key(cell: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", cell.casefold()) if c.isascii() and c.isalnum())


def _column(row: Row, headings: Sequence[str]) -> int | None:
    keys = [_key(cell) for cell in row.cells]
    return next((keys.index(heading) for heading in headings if heading in keys), None)


def _student(row: Row, identifier: int, names: Sequence[int], place: Place) -> Student:
    def cell(column: int) -> str:
        text = row.cells[column] if column < len(row.cells) else ""
        return plain_text(text, f"row {row.line}, column {column + 1}", _MAX_CELL, place)

    # Marks that cannot be seen come along when an id is pasted.
    own = "".join(c for c in cell(identifier) if unicodedata.category(c) != "Cf").strip()
    own = re.sub(r'^="(.*)"$', r"\1", own)  # how exports keep Excel from dropping leading zeros
    own = re.sub(r"^(\d+)[.,]0+$", r"\1", own)  # a column of numbers, saved with decimals
    name = " ".join(filter(None, map(cell, names)))
    if not own:
        raise InputError(
            f"row {row.line} has no id in column {identifier + 1}", place, "fill it or delete the row"
        )
    if re.fullmatch(r"\d[.,]\d+E\+\d+", own):
        hint = "format the column as text, and paste the ids again"
        raise InputError(f"row {row.line}: a spreadsheet has rounded the id to {own}", place, hint)
    is_a_remark = not any(map(str.isalnum, own)) or (names and not name and " " in own)
    if is_a_remark or _key(own) in (*_SUMMARIES, "id", "studentid"):
        raise InputError(f"row {row.line}, {own[:40]!r}, is not a student", place, "delete it")
    return Student(own, name)
