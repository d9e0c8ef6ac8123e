"""TeX's tokens, each with the place that it comes from."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pacsym.errors import InputError, Place
from pacsym.files import read_text

SPACE, PARAGRAPH = " ", r"\par"
BOX = "box@"  # the environment for a part that is set apart, and is of no known kind
UNREAD = r"\unread@"
DEFINITIONS = r"\definitions@"  # what follows, up to END_OF_FILE, gives only its definitions
DIRECTIVE = re.compile(r"%+[ \t]*pacsym[ \t]*:[ \t]*", re.IGNORECASE)
DISPLAY_ENVIRONMENTS = (
    "align|alignat|xalignat|xxalignat|flalign|equation|eqnarray|IEEEeqnarray|gather|multline|displaymath"
    "|dmath|empheq"
)
BEGIN_DISPLAY = re.compile(rf"\\begin\{{({DISPLAY_ENVIRONMENTS})\*?\}}")
VERBATIM = r"""
      \\begin\s*\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}
      (?s:.*?)(?:\\end\s*\{(?P=name)\}|\Z)
    | \\(?:url|href)\{[^{}\n]*\}
    | \\lstinline\{[^{}\n]*\}
    | \\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s\[]).*?(?:(?P=fence)|$)
"""

_TOKEN = re.compile(
    rf"""
      [A-Za-z]+                                     # a whole word, since most of a document is prose
    | (?P<space>[\s~]+)
    | (?P<verbatim>{VERBATIM})
    | \\[A-Za-z@]+ | \\(?s:.)
    | (?P<comment>%.*\n?[ \t]*)
    | .
    """,
    re.VERBOSE | re.MULTILINE,
)


class Source:
    """The text of one file, or of a formula given at `start`."""

    def __init__(self, text: str, start: Place) -> None:
        self.text, self.start = text, start

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer("\n", self.text))]

    def line_span(self, line: int) -> tuple[int, int]:
        """The offsets between which a line lies. Here lines count from 0."""
        starts = [*self._line_starts[line : line + 2], len(self.text) + 1, len(self.text) + 1]
        return min(starts[0], len(self.text)), starts[1] - 1

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset) - 1
        column = offset - self._line_starts[line] + (1 if line else self.start.column or 1)
        return Place(self.start.file, (self.start.line or 1) + line, column)


def read_source(path: Path, encoding: str) -> Source:
    try:
        text = read_text(path, encoding)
    except InputError as error:
        if isinstance(error.__cause__, UnicodeError):
            hint = f"{error.hint}, or name its encoding, as in --encoding latin9"
            raise InputError(error.cause, error.place, hint) from error
        raise
    return Source(text, Place(str(path)))


class Token(NamedTuple):
    """A token from a macro's body has the place where the macro was used."""

    text: str
    source: Source
    offset: int
    depth: int = 0  # how many macros were expanded to make it
    frozen: bool = False  # `\let` fixed its meaning, so it is not expanded

    @property
    def place(self) -> Place:
        return self.source.place(self.offset)


def tokenize(source: Source, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of part of a source. Comments are left out, except the `% pacsym:` lines."""
    tokens, end_of_comment = [], -1
    for match in _TOKEN.finditer(source.text, start, len(source.text) if end is None else end):
        text, kind = match[0], match.lastgroup
        if not kind or text == SPACE:
            pass
        elif kind == "space":
            # A comment takes its line end with it, so after one the next ends a blank line.
            line_ends = text.count("\n") + (match.start() == end_of_comment and text[0] == "\n")
            if line_ends < 2 and text.count("~") > 1:  # unlike blanks, these add up
                tokens += [Token("\\ ", source, match.start())] * text.count("~")
            text = PARAGRAPH if line_ends > 1 else SPACE
        elif kind == "comment":
            end_of_comment = match.end()
            if not DIRECTIVE.match(text):
                continue
            text = text.rstrip()
        else:
            continue
        tokens.append(Token(text, source, match.start()))
    return tokens


def made_at(origin: Token, *texts: str) -> list[Token]:
    """Tokens that stand for something written at `origin`. No macro of the author's changes them."""
    return [Token(text, origin.source, origin.offset, origin.depth, frozen=True) for text in texts]


def unread_at(origin: Token, why: str) -> Token:
    """Stands in the text for a display that may be printed there, and cannot be read."""
    return origin._replace(text=UNREAD + why, frozen=True)


def joined(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip()
