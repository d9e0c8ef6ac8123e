"""Finds the blocks of a `.deriv` file without reading them, so that one can be read alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pacsym.errors import Place

# Two words in a row are no part of a formula, so such a line can only be a header.
_START = re.compile(
    r"^[ \t]*(?P<kind>theorem|erratum|cited|checked|axiom)[ \t]+(?P<name>[\w']+)[ \t]*(?:#.*)?$"
    r"|^(?:define|use)\b",
    re.MULTILINE,
)
_TAG_LINE = re.compile(r"^[ \t]*tag\b", re.MULTILINE)
_TAG = re.compile(r"(\w+)(?:\s*\(\s*(\w+)\s*\))?")


class Section(NamedTuple):
    kind: str
    name: str
    path: Path
    line: int
    preamble: str  # the file's `define` and `use` lines before it, each on its own line number
    text: str

    @property
    def place(self) -> Place:
        return Place(str(self.path), self.line, 1)

    @property
    def alone(self) -> str:
        """A file that holds just this block, at the same place."""
        return self.preamble + "\n" * (self.line - 1 - self.preamble.count("\n")) + self.text

    @property
    def tags(self) -> frozenset[tuple[str, str]]:
        """The kind of each tag and its function, or "" if it names none. Other words may be among them."""
        first = _TAG_LINE.search(self.text)
        return frozenset(_TAG.findall(self.text, first.end()) if first else ())


def sections(text: str, path: Path) -> Iterator[Section]:
    starts = list(_START.finditer(text))
    line, preamble, position = 1, "", 0
    for start, end in zip(starts, [*(later.start() for later in starts[1:]), len(text)], strict=False):
        line += text.count("\n", position, start.start())
        position = start.start()
        section = Section(start["kind"], start["name"], path, line, preamble, text[position:end])
        if section.kind:
            yield section
        else:
            preamble = section.alone
