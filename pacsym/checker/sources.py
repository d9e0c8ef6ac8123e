"""From the paths that a user names to documents."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from pacsym.errors import InputError, Place
from pacsym.files import shipped_derivations
from pacsym.language.document import Document
from pacsym.language.reader import read_document

_NOTES = (".tex", ".md")


def find_files(paths: Sequence[Path]) -> list[Path]:
    """The files named, and the .deriv and .tex files under the folders. No path means the shipped ones."""
    found: dict[Path, Path] = {}
    for path in paths or [shipped_derivations()]:
        for file in _files_under(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _files_under(folder: Path) -> list[Path]:
    files = sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in (".deriv", ".tex")
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and file.is_file()
    )
    if not files:
        raise InputError("the folder holds no .deriv or .tex file", Place(str(folder)))
    return files


def read_file(path: Path, encoding: str = "utf-8-sig") -> Document:
    """Read notes (.tex, .md) in the given encoding, and any other file as .deriv."""
    if path.suffix.lower() in _NOTES:
        from pacsym.latex.reader import read_latex

        return read_latex(path, encoding)
    return read_document(path)


def read_documents(paths: Sequence[Path], encoding: str = "utf-8-sig") -> list[Document]:
    files = find_files(paths)
    documents = {file: read_document(file) for file in files if file.suffix.lower() not in _NOTES}
    if notes := [file for file in files if file not in documents]:
        from pacsym.latex.reader import read_latex_files

        documents |= read_latex_files(notes, encoding)
    return [documents[file] for file in files if file in documents]
