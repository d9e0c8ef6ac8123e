"""The tokens of a file, by its format."""

from __future__ import annotations

from pathlib import Path

from pacsym.notes.options import is_markdown
from pacsym.notes.sources.tokens import Source, Token, tokenize


def tokens_of(path: Path, source: Source, encoding: str, is_included: bool = False) -> list[Token]:
    if not is_markdown(path):
        return tokenize(source)
    # Its parsers take a third of the time that the reader needs to load.
    from pacsym.notes.sources.markdown.translation import markdown_tokens

    return markdown_tokens(source, encoding, is_included)
