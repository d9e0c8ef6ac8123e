"""Small documents for the tests of the LaTeX reader."""

from pathlib import Path

from pacsym.language.document import Document
from pacsym.notation.text import to_text
from pacsym.notes.reader import read_notes


def read(folder: Path, body: str, preamble: str = "", name: str = "notes.tex") -> Document:
    """With no preamble the body is the whole file, so its lines count from 1."""
    path = folder / name
    text = f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n" if preamble else body
    path.write_text(text, encoding="utf-8")
    return read_notes(path)


def steps(document: Document) -> list:
    return [step for block in document.blocks for step in block.steps]


def readings(document: Document) -> list[str]:
    return [to_text(step.formula) if step.formula else "unread" for step in steps(document)]
