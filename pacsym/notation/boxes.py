"""A formula laid out on the page: what the one walk over terms gives to each typesetter."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

_TALL = re.compile(r"\\(frac|binom|sum|prod|int|left|bigcup|bigcap|begin)(?![a-zA-Z])")


class Box(NamedTuple):
    """Each carries its LaTeX, since brackets and dots are chosen so that the LaTeX reads back unchanged."""

    kind: Literal[
        "symbol",
        "number",
        "function",
        "word",
        "source",
        "row",
        "script",
        "fence",
        "command",
        "cases",
        "matrix",
        "text",
    ]
    latex: str
    text: str = ""  # of a function, a word or a command, its name; of a fence, "tall" if it must stretch
    parts: tuple[Box, ...] = ()


EMPTY = Box("row", "")


def _boxes(parts: Iterable[Box | str]) -> tuple[Box, ...]:
    """A string is one symbol in LaTeX, with the spaces that go around it in the source."""
    return tuple(Box("symbol", part) if isinstance(part, str) else part for part in parts)


def row(*parts: Box | str) -> Box:
    boxes = _boxes(parts)
    return Box("row", "".join(box.latex for box in boxes), "", boxes)


def joined(separator: str, parts: Iterable[Box]) -> Box:
    return row(*[piece for part in parts for piece in (separator, part)][1:])


def script(base: Box, below: Box = EMPTY, above: Box = EMPTY) -> Box:
    scripts = "".join(f"{sign}{{{box.latex}}}" for sign, box in (("_", below), ("^", above)) if box.latex)
    return Box("script", base.latex + scripts, "", (base, below, above))


def fenced(inside: Box, opening: str = "(", closing: str = ")") -> Box:
    parts = _boxes((opening, inside, closing))
    if _TALL.search(inside.latex):
        return Box("fence", rf"\left{opening} {inside.latex} \right{closing}", "tall", parts)
    return Box("fence", (" " * (len(opening) > 2)).join(part.latex for part in parts), "", parts)


def command(name: str, *arguments: Box | str) -> Box:
    """A fraction, a binomial, a root, an accent or a font, by its name in LaTeX."""
    boxes = _boxes(arguments)
    return Box("command", "\\" + name + "".join(f"{{{box.latex}}}" for box in boxes), name, boxes)


def cases(condition: Box, then: Box, otherwise: Box) -> Box:
    rows = rf"{then.latex} & \text{{if }} {condition.latex} \\ {otherwise.latex} & \text{{otherwise}}"
    return Box("cases", rf"\begin{{cases}} {rows} \end{{cases}}", "", (then, condition, otherwise))


def matrix(rows: Iterable[Iterable[Box]]) -> Box:
    """Each of its parts is a row of cells."""
    lines = tuple(row(*cells) for cells in rows)
    table = r" \\ ".join(" & ".join(cell.latex for cell in line.parts) for line in lines)
    return Box("matrix", rf"\begin{{pmatrix}} {table} \end{{pmatrix}}", "", lines)


def text(words: str) -> Box:
    return Box("text", rf"\text{{{words}}}", words)


def function(name: str, latex: str = "") -> Box:
    return Box("function", latex or "\\" + name, name)


def named(name: str) -> Box:
    """A function that LaTeX has no command for."""
    return function(name, rf"\operatorname{{{name}}}")
