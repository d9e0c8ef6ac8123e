"""Opens a file of notes, whatever its format, as TeX's tokens."""

from __future__ import annotations

import os
import re
from pathlib import Path

from pacsym.errors import InputError
from pacsym.notes.options import is_markdown
from pacsym.notes.sources.expansion import MacroExpander
from pacsym.notes.sources.formats import tokens_of
from pacsym.notes.sources.inclusion import Chapter
from pacsym.notes.sources.tokens import Source, Token, joined, read_source

_LINES_WITH_ROOT = 20  # as far as TeXShop looks
_ROOT = re.compile(r"^[ \t]*%+[ \t]*![ \t]*TEX[ \t]+root[ \t]*=[ \t]*(\S.*)", re.IGNORECASE | re.MULTILINE)
_SUBFILE = re.compile(r"^[ \t]*\\documentclass\s*\[([^\[\]\n]+)\]\s*\{subfiles\}", re.MULTILINE)


def open_notes(
    path: Path, encoding: str = "utf-8-sig", main: Path | None = None
) -> tuple[MacroExpander, list[Token]]:
    """The notes are `expander.expand(tokens)`.

    With a main file, they are its preamble, `\\begin{document}` and then `path` alone,
    which has the definitions that the book makes before it.
    """
    source = read_source(path, encoding)
    tokens = tokens_of(path, source, encoding)
    main = main or _named_main(path, source)
    book = read_source(main, encoding) if main else None
    if not (main and book) or main.samefile(path):
        return MacroExpander(path, encoding), tokens
    expander = MacroExpander(main, encoding)
    preamble = _preamble_length(tokens)
    annotations = [token for token in tokens[:preamble] if token.text.startswith("%")]
    tokens[:preamble] = [token for token in tokens[:preamble] if not token.text.startswith("%")]
    expander.files.chapter = Chapter(path, tokens, Token("", source, 0), annotations)
    if is_markdown(main):
        expander.files.open[0].shows_text = expander.files.open[0].shows_annotations = False
    return expander, tokens_of(main, book, encoding)


def _named_main(path: Path, source: Source) -> Path | None:
    head = "\n".join(source.text.split("\n", _LINES_WITH_ROOT)[:_LINES_WITH_ROOT])
    if not (match := _ROOT.search(head) or (None if is_markdown(path) else _SUBFILE.search(source.text))):
        return None
    name = match[1].strip().strip('"').replace("\\", "/")
    for candidate in (path.parent / name, path.parent / f"{name}.tex"):
        if os.path.isfile(candidate):
            return candidate
    cause = f"cannot find the main file '{name}'"
    raise InputError(cause, source.place(match.start(1)), "mend the name, or give --main")


def _preamble_length(tokens: list[Token]) -> int:
    starts = (n for n, token in enumerate(tokens) if token.text == r"\begin")
    return next((n for n in starts if joined(tokens[n : n + 4]) == r"\begin{document}"), 0)
