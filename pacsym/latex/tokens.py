"""TeX's tokens, each with the place that it comes from."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from pacsym.errors import Place

SPACE, PARAGRAPH = " ", r"\par"
DIRECTIVE = re.compile(r"%+[ \t]*pacsym[ \t]*:[ \t]*", re.IGNORECASE)

_TOKEN = re.compile(
    r"""
      [A-Za-z]+                                     # a whole word, since most of a document is prose
    | (?P<space>[\s~]+)
    | (?P<verbatim>
          \\begin\s*\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}
          (?s:.*?)(?:\\end\s*\{(?P=name)\}|\Z)
        | \\(?:url|href)\{[^{}\n]*\}
        | \\lstinline\{[^{}\n]*\}
        | \\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s\[]).*?(?:(?P=fence)|$)
      )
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

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset) - 1
        column = offset - self._line_starts[line] + (1 if line else self.start.column or 1)
        return Place(self.start.file, (self.start.line or 1) + line, column)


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
    tokens = []
    for match in _TOKEN.finditer(source.text, start, len(source.text) if end is None else end):
        text, kind = match[0], match.lastgroup
        if kind == "space":
            text = PARAGRAPH if text.count("\n") > 1 else SPACE
        elif kind == "comment" and DIRECTIVE.match(text):
            text = text.rstrip()
        elif kind:
            continue
        tokens.append(Token(text, source, match.start()))
    return tokens


def joined(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip()
