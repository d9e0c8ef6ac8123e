"""Which rows of a roster are students, and which columns hold their ids and names."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from pathlib import Path

from pacsym.errors import InputError, Place
from pacsym.spreadsheets.rows import DELIMITERS, CsvRow, counts_up, heading_key, quoted, read_csv, split_rows

_MAX_TITLE_ROWS = 30

# Patterns for a `heading_key`, the most telling first. A paper depends on its id, so this order must stay.
_IDS = (
    *("id", "studentid", "idnumber", "studentnumber", "studentno", "sisuserid", "userid", "matricule"),
    *("numerodidentification", "numeroetudiant", "numerodetudiant", "netudiant", "noetudiant", "idetudiant"),
    *("codeetudiant", "identifiant", "numero", "orgdefinedid", "login", "username", "nomdutilisateur"),
    *("email", "emailaddress", "mail", "courriel", "adressedecourriel", "adresse(e?mail|courriel)"),
    *("apola01code|codetu|(code|numero|no?)apogee", "(code|numero|num|no?|id)(del?|d)?etu(diante?)?"),
    *("(code)?(nip|ine)", "(sis)?loginid|netid", "identifier"),
)
_FIRST_NAMES = (
    "firstnames?|givennames?|first|prenoms?",
    "prenom(1|usuel|d?etudiant)|forenames?",
    "apola03prenom|libpr1ind|(student|preferred)firstname|vorname",
)
_SURNAMES = (
    "lastname|surname|familyname|last|nomdefamille",
    "nom",
    "nom(usuel|dusage|marital)|libnomusuind",
    "nom(patronymique|denaissance)|apola02nom|libnompatind|studentlastname|nachname",
)
_FULL_NAMES = (
    *("name", "fullname", "studentname", "student", "nomcomplet", "nom(et)?prenoms?|prenom(et)?nom"),
    *("etudiante?|nom(del?|d)?etudiante?|eleve", "sortablename|displayname"),
)
_NOT_NAMES = re.compile(
    r"(group|section|class|cours|status|statut|role|comment|remar|grade|note|program|filiere|parcours).*"
)

# Apogée describes the course and its columns first, and puts one of these above the students.
_APOGEE_MARKERS = ("xxetudiantsxx", "xxapovaleursxx")
_CANVAS_HEADINGS = {"section", "sisuserid", "sisloginid"}
_CANVAS_TEST_STUDENT = re.compile(r"studenttest|teststudent|etudiant(de)?test|testetudiant")
_MOODLE_AVERAGES = re.compile(r"(overall|group)average|moyenne(globale|generale|dugroupe)")

_LOOKS_LIKE_ID = re.compile(r"\S*[0-9@]\S*")
_GRADE_WORD = re.compile(
    r"[A-F][+\-−]?|FX|[PNSUIW]|(?i:ab[sij]|absente?|def|dis|adm|aj|exc?|excused|pass(ed)?|fail(ed)?|n/?a)"
    r"|(?i:(tr[èe]s |assez )?bien|passable|admise?|ajourn[ée]e?|d[ée]faillante?)"
)


@dataclass(frozen=True)
class RosterLayout:
    """Columns count from 0. Each of the two parts of a name is the first filled cell of its columns."""

    rows: list[CsvRow]
    id: int
    names: tuple[list[int], list[int]]
    spare_id: str = ""  # the heading of another column that has an id for everyone


def read_layout(path: Path, encoding: str) -> RosterLayout:
    text, likely = read_csv(path, encoding)
    # Titles and lists of groups can hold more of another delimiter than the table does of its own.
    for delimiter in dict.fromkeys(likely + DELIMITERS):
        rows = split_rows(text, delimiter, path)
        markers = (n for n, row in enumerate(rows) if heading_key("".join(row.cells)) in _APOGEE_MARKERS)
        rows = rows[next(markers, -1) + 1 :]
        headed = [row for row in rows[:_MAX_TITLE_ROWS] if _columns(row, _IDS)]
        if headed:
            # A title such as "Email: ..." has one known heading, where a header mostly has several.
            known = (*_IDS, *_FIRST_NAMES, *_SURNAMES, *_FULL_NAMES)
            header = next((row for row in headed if len(_columns(row, known)) > 1), headed[0])
            return _with_header(header, rows, path)
    return _without_header(split_rows(text, likely, path), path)


def bare_id(cell: str) -> str:
    # Marks that cannot be seen come along when an id is pasted.
    own = "".join(c for c in cell if unicodedata.category(c) != "Cf").strip()
    # Exports write ="007" or, Brightspace's, #007 to keep Excel from dropping leading zeros.
    own = re.sub(r'^="(.*)"$', r"\1", own).removeprefix("#")
    return re.sub(r"^(\d+)[.,]0+$", r"\1", own)  # a column of numbers, saved with decimals


def is_heading(cell: str) -> bool:
    """Whether the cell heads a column of ids. A login may be a short word, such as ine."""
    key = heading_key(cell)
    return (key == "id" or len(key) > 4) and bool(re.fullmatch("|".join(_IDS), key))


def _columns(header: CsvRow, headings: Sequence[str]) -> list[int]:
    keys = [heading_key(cell) for cell in header.cells]
    found = (n for heading in headings for n, key in enumerate(keys) if re.fullmatch(heading, key))
    return list(dict.fromkeys(found))


def _with_header(header: CsvRow, rows: list[CsvRow], path: Path) -> RosterLayout:
    ids, first_names = _columns(header, _IDS), _columns(header, _FIRST_NAMES)
    surnames, full_names = _columns(header, _SURNAMES), _columns(header, _FULL_NAMES)
    for row in takewhile(lambda row: row is not header, rows):
        if len(row.cells) > 1 and re.fullmatch(r"[A-Za-z]{0,3}\d{5,}", row.cell(ids[0])):
            cause = f"row {row.line} looks like a student, but the headings are in row {header.line}"
            raise InputError(cause, Place(str(path), row.line), "move it below them, or delete it")
    rows = _students(header, rows, ids, [*first_names, *surnames, *full_names])
    for row in rows:
        if len(row.cells) > len(header.cells):
            cause = f"row {row.line} has {len(row.cells)} cells, but there are {len(header.cells)} headings"
            raise InputError(
                cause, Place(str(path), row.line), "put a name that holds a comma between quotes"
            )

    def has_id(column: int) -> list[bool]:
        return [bare_id(row.cell(column)) not in ("", "-") for row in rows]

    # Platforms export an id column even if nobody has filled it.
    chosen = next((column for column in ids if any(has_id(column))), ids[0])
    spare = next((header.cells[column] for column in ids if column != chosen and all(has_id(column))), "")
    if surnames and full_names and not first_names and _are_whole_names(rows, full_names[0]):
        surnames = []
    names = [*surnames, *full_names]
    is_complete = first_names and names or full_names or surnames and _are_whole_names(rows, surnames[0])
    if not is_complete:
        _refuse_unknown_names(header, rows, [*ids, *first_names, *names], path)
    return RosterLayout(rows, chosen, (first_names, names), spare)


def _students(header: CsvRow, rows: list[CsvRow], ids: list[int], names: list[int]) -> list[CsvRow]:
    """The rows below the header, without those that a platform adds."""
    is_canvas = not _CANVAS_HEADINGS.isdisjoint(map(heading_key, header.cells))

    def name_of(row: CsvRow) -> str:
        return heading_key("".join(row.cell(column) for column in sorted(names)))

    def has_id(row: CsvRow) -> bool:
        return any(bare_id(row.cell(column)) for column in ids)

    def continues_header(row: CsvRow) -> bool:
        """Apogée's second row of headings, or Canvas's rows of posting policies and of points."""
        if has_id(row):
            return is_heading(row.cell(ids[0]))
        return name_of(row).startswith("pointspossible") or not any(map(row.cell, names))

    def is_added(row: CsvRow) -> bool:
        if is_canvas and _CANVAS_TEST_STUDENT.fullmatch(name_of(row)) or "Student, Test" in row.cells:
            return True
        if any(row.cell(column).endswith("_previewuser") for column in ids):  # Blackboard's
            return True
        return not has_id(row) and bool(_MOODLE_AVERAGES.fullmatch(name_of(row)))

    below = dropwhile(continues_header, (row for row in rows if row.line > header.line))
    return [row for row in below if not is_added(row)]


def _refuse_unknown_names(header: CsvRow, rows: list[CsvRow], known: list[int], path: Path) -> None:
    """A name, or half of one, must not be lost because its heading is not a usual one."""
    for column, heading in enumerate(header.cells):
        cells = [row.cell(column) for row in rows]
        if column in known or _NOT_NAMES.fullmatch(heading_key(heading)) or _repeat(cells):
            continue
        if cells and all(map(_may_be_name, cells)) and not all(map(_GRADE_WORD.fullmatch, cells)):
            raise InputError(
                f"column {column + 1}, {quoted(heading)}, is ambiguous: it may hold names",
                Place(str(path), header.line),
                "head it 'name', 'first name' or 'last name', or delete it",
            )


def _without_header(rows: list[CsvRow], path: Path) -> RosterLayout:
    if not rows:
        raise InputError("the file is empty", Place(str(path)))
    hint = "start with a row of headings such as id,name"
    if any(len(row.filled) > 1 for row in rows):
        rows = list(
            dropwhile(lambda row: len(row.filled) == 1 and not _LOOKS_LIKE_ID.fullmatch(row.cells[-1]), rows)
        )
    identifier, *others = sorted({column for row in rows for column in row.filled})
    if not _LOOKS_LIKE_ID.fullmatch(rows[0].cell(identifier)):
        raise InputError("no column is headed 'id'", Place(str(path)), hint)

    def ambiguous(what: str, row: CsvRow = rows[0]) -> InputError:
        return InputError(f"with no headings, {what}", Place(str(path), row.line), hint)

    cells = {column: [row.cell(column) for row in rows] for column in (identifier, *others)}
    is_numbered = cells[identifier][0] in ("0", "1") and counts_up(cells[identifier])
    if is_numbered and others and all(re.fullmatch(r"[A-Za-z]*\d{4,}", cell) for cell in cells[others[0]]):
        raise ambiguous(f"the ids are ambiguous: they may be in column {identifier + 1} or {others[0] + 1}")

    names: list[int] = []
    for column in others:
        telling = [row for row in rows if row.cell(column) and not _GRADE_WORD.fullmatch(row.cell(column))]
        named = [row for row in telling if _may_be_name(row.cell(column))]
        if named and len(named) < len(telling):
            other = next(row for row in telling if row not in named)
            shown = " and ".join(quoted(row.cell(column)) for row in (named[0], other))
            raise ambiguous(f"column {column + 1} is ambiguous: it holds both {shown}", other)
        names += [column] * bool(named)
        if len(names) == 2 or names and not named:
            break
    if len(names) == 2 and (_are_whole_names(rows, names[0]) or _repeat(cells[names[1]])):
        raise ambiguous(f"column {names[1] + 1} is ambiguous: it may or may not be part of the names")
    if names and len(rows[0].filled) == 1 and all(row.cell(names[0]) for row in rows[1:]):
        raise ambiguous(f"row {rows[0].line} is ambiguous: it may be a title or a student")
    return RosterLayout(rows, identifier, (names[:1], names[1:]))


def _may_be_name(cell: str) -> bool:
    """Unlike a grade, a date, an address or a code such as TD2. "Student 12" may be one."""
    return "@" not in cell and any(
        any(map(str.isalpha, word)) and not any(map(str.isdigit, word)) for word in cell.split()[:1]
    )


def _are_whole_names(rows: Sequence[CsvRow], column: int) -> bool:
    return all(len(row.cell(column).split()) > 1 for row in rows if row.cell(column))


def _repeat(cells: Sequence[str]) -> bool:
    """As the names of groups do, and those of people do not."""
    return len(cells) > 2 and 2 * len(set(cells)) <= len(cells)
