"""How wide a space is. A thin one lies inside a product, and a wide one sets two formulas apart."""

from __future__ import annotations

import re

from pacsym.notes.sources.stream import Stream
from pacsym.notes.sources.tokens import SPACE, Token, made_at
from pacsym.notes.sources.vocabulary import GAP

# In points, at a font size of 10.
SMALLEST_GAP, SURE_GAP = 5.5, 9.5
NARROW = "narrow"  # the detail of a gap that is between the two
WIDTHS = {
    **dict.fromkeys((r"\,", r"\thinspace"), 1.67),
    **dict.fromkeys((r"\:", r"\>", r"\medspace"), 2.22),
    **dict.fromkeys((r"\;", r"\thickspace"), 2.78),
    **dict.fromkeys(("\\ ", "\\\n", "\\\t", r"\space", r"\nobreakspace"), 3.33),
    **dict.fromkeys((r"\enspace", r"\enskip"), 5.0),
    **dict.fromkeys((r"\!", r"\negthinspace", r"\negmedspace", r"\negthickspace"), -1.67),
    r"\par": 0.0,
}
_UNITS = {"pt": 1, "bp": 1, "mm": 2.85, "cm": 28.5, "em": 10, "ex": 4.3, "in": 72, "mu": 0.56, "pc": 12}
_LENGTH = re.compile(rf"([-+]?) ?([0-9]{{0,9}}[.,]?[0-9]{{1,9}}) ?({'|'.join(_UNITS)})")
_LONGEST_LENGTH = 11  # tokens
_BRACED = (r"\hspace", r"\mspace")
_PHANTOMS = (r"\phantom", r"\hphantom")
_WIDTH_OF_A_CHARACTER = 4
COMMANDS = (*_BRACED, *_PHANTOMS, r"\kern", r"\mkern", r"\hskip", r"\mskip")


def read_space(command: Token, stream: Stream, starts_cell: bool) -> list[Token] | None:
    """Plain spaces that are about as wide. None if it is not known where the length ends."""
    if command.text in _PHANTOMS:
        shown = [token.text for token in stream.argument() if token.text not in ("{", "}", SPACE)]
        characters = sum(2 if text.startswith("\\") else len(text) for text in shown)
        width = SURE_GAP if starts_cell else characters * _WIDTH_OF_A_CHARACTER
    elif command.text in _BRACED:
        length = _LENGTH.match(stream.name())
        width = _points(length) if length else SURE_GAP
    elif length := _take_length(stream):
        width = _points(length)
    else:
        return None
    spaces = [r"\,"] if width < SMALLEST_GAP else ["\\ "] * 2 if width < SURE_GAP else [GAP]
    return made_at(command, *spaces)


def _points(length: re.Match[str]) -> float:
    return float(length[1] + length[2].replace(",", ".")) * _UNITS[length[3]]


def _take_length(stream: Stream) -> re.Match[str] | None:
    stream.skip_spaces()
    length = _LENGTH.match(stream.upcoming(_LONGEST_LENGTH))
    for _ in length[0].replace(" ", "") if length else "":
        stream.single()
    return length
