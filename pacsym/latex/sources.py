"""Opens a file of notes, whatever its format, as TeX's tokens."""

from __future__ import annotations

from pathlib import Path

from pacsym.latex.expansion import Expander, read_source
from pacsym.latex.markdown import markdown_tokens
from pacsym.latex.tokens import Token, tokenize

SUFFIXES = (".tex", ".md", ".qmd", ".rmd")


def open_notes(
    path: Path, encoding: str = "utf-8-sig", main: Path | None = None
) -> tuple[Expander, list[Token]]:
    """The notes are `expander.expand(tokens)`."""
    source = read_source(path, encoding)
    is_markdown = path.suffix.lower() in SUFFIXES[1:]
    return Expander(path, encoding), markdown_tokens(source) if is_markdown else tokenize(source)
