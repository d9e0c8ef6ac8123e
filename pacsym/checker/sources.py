"""From the paths that a user names to documents."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from pacsym.course import course_derivations
from pacsym.errors import InputError, Place
from pacsym.files import shipped_derivations
from pacsym.language.document import Document
from pacsym.language.reader import read_all, read_document
from pacsym.notes.options import DEFAULTS, SUFFIXES, Options

# A folder's .md files are mostly READMEs, so they are read only when they are named.
_IN_FOLDERS = (".deriv", ".tex", ".qmd", ".rmd")


def find_files(paths: Sequence[Path]) -> list[Path]:
    """The files named, and the sources under the folders. With no path, all that are installed."""
    found: dict[Path, Path] = {}
    for path in paths or [shipped_derivations(), *course_derivations()]:
        for file in _files_under(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _files_under(folder: Path) -> list[Path]:
    files = sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in _IN_FOLDERS
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and file.is_file()
    )
    if not files:
        raise InputError("the folder holds no .deriv, .tex, .qmd or .Rmd file", Place(str(folder)))
    return files


def read_file(path: Path, options: Options = DEFAULTS) -> Document:
    """Read notes with these options, and any other file as .deriv."""
    _require_main(options)
    if path.suffix.lower() in SUFFIXES:
        from pacsym.notes.reader import read_notes

        return read_notes(path, options)
    return read_document(path)


def read_documents(paths: Sequence[Path], options: Options = DEFAULTS) -> list[Document]:
    _require_main(options)
    files = find_files(paths)
    documents = read_all([file for file in files if file.suffix.lower() not in SUFFIXES])
    if notes := [file for file in files if file not in documents]:
        from pacsym.notes.reader import read_many

        documents |= read_many(notes, options)
    return [documents[file] for file in files if file in documents]


def _require_main(options: Options) -> None:
    if options.main and not options.main.is_file():
        raise InputError("cannot find this main file", Place(str(options.main)), "name the book's root file")
