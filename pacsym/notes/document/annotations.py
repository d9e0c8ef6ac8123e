"""Works out which displays each `% pacsym:` line applies to."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from pacsym.errors import InputError, Place
from pacsym.notes.sources.macros import Macro
from pacsym.notes.sources.math_mode import Directive, Display, read_directive
from pacsym.notes.sources.tokens import BEGIN_DISPLAY, DIRECTIVE, Token

_OPENING = rf"(?:\\\[|\$\$|{BEGIN_DISPLAY.pattern})"
_COMMENTED_DISPLAY = re.compile(
    rf"(?<!\\)%(?!%*[ \t]*pacsym)[^\n%]*?(?<!\\){_OPENING}|<!--(?![ \t%]*pacsym)(?:(?!-->).)*?{_OPENING}",
    re.DOTALL,
)

_PASSED_DISPLAY = re.compile(rf"^[^%\n]*?(?<!\\){_OPENING}", re.MULTILINE)


class Annotations:
    def __init__(self) -> None:
        self.uses: list[Directive] = []
        self.strays: list[tuple[Place, str]] = []
        self._whole_file: list[Directive] = []
        self._ranges: list[tuple[Token, list[Token]]] = []  # each open `begin` or subequations, and its lines
        self._waiting: list[Token] = []

    def add(self, line: Token) -> None:
        keyword = "".join(DIRECTIVE.sub("", line.text).split()[:1])
        begun = [n for n, (opening, _) in enumerate(self._ranges) if opening.text.startswith("%")]
        if keyword == "use":
            self.uses.append(read_directive(line, {}))
        elif keyword == "begin":
            self._ranges.append((line, []))
        elif keyword == "end":
            if not begun:
                raise InputError("this 'end' has no '% pacsym: begin' before it", line.place)
            del self._ranges[begun[-1]]
        else:
            (self._ranges[begun[-1]][1] if begun else self._waiting).append(line)

    def end_preamble(self, macros: Mapping[str, Macro]) -> None:
        self._whole_file = [read_directive(line, macros, whole_file=True) for line in self._waiting]
        self._waiting = []

    def forget_last(self) -> None:
        """The last line was about a missing file."""
        del self._waiting[-1:]

    def begin_subequations(self, opening: Token) -> None:
        self._ranges.append((opening, self._lines_for(opening)))

    def end_subequations(self) -> None:
        self._ranges = [entry for entry in self._ranges if entry[0].text.startswith("%")]

    def meet(self, what: str) -> None:
        """A line that has not found its display by now applies to nothing."""
        for line in self._waiting:
            self._stray(line, what)
        self._waiting = []

    def finish(self) -> None:
        self.meet("the end of the document")
        for opening, _ in self._ranges:
            if opening.text.startswith("%"):
                raise InputError("this 'begin' has no '% pacsym: end' after it", opening.place)

    def _stray(self, line: Token, what: str) -> None:
        self.strays.append((line.place, f"this annotation applies to nothing: it meets {what} first"))

    def _lines_for(self, start: Token) -> list[Token]:
        lines = []
        for line in self._waiting:
            between = line.offset + len(line.text), start.offset
            if line.source is start.source and _COMMENTED_DISPLAY.search(line.source.text, *between):
                self._stray(line, "a display that is commented out")
            elif line.source is start.source and _PASSED_DISPLAY.search(line.source.text[slice(*between)]):
                self._stray(line, "a display that is not printed")
            else:
                lines.append(line)
        self._waiting = []
        return lines

    def attach(self, display: Display, macros: Mapping[str, Macro]) -> Display:
        lines = [line for _, held in self._ranges for line in held] + self._lines_for(display.start)
        lines += [token for token in display.tokens if token.text[0] == "%"]
        directives = [*self._whole_file, *[read_directive(line, macros) for line in lines]]
        formula = tuple(token for token in display.tokens if token.text[0] != "%")
        return replace(display, tokens=formula, directives=tuple(directives))
