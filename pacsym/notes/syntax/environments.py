"""Lays out an environment inside a formula."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from pacsym.errors import InputError
from pacsym.notes.sources import spacing, vocabulary
from pacsym.notes.sources.tokens import SPACE, Token, joined
from pacsym.notes.syntax.nodes import Nodes
from pacsym.notes.syntax.separators import has, split

if TYPE_CHECKING:
    from pacsym.notes.syntax.layout import NodeBuilder

# These only arrange the rows of the display that holds them.
ARRANGING = re.compile(
    r"\\(begin|end)\{(aligned|split|gathered|multlined|(alignedat|alignat|array)|align|eqnarray|equation|gather)\*?\}"
)
# What an array puts between its columns, other than space and style.
_INSERTED = re.compile(r"[@!<>] ?\{(?!(\\q?quad|\\[,;:! ]|\\arraybackslash|\{\}|[ $])*\})")


def read_environment(builder: NodeBuilder, token: Token) -> None:
    """Rows that it only arranges, a system, cases or a matrix."""
    stream, nodes = builder.stream, builder.nodes
    name, arranging = token.text[7:-1], ARRANGING.fullmatch(token.text)
    if arranging and re.match(r"\[[tbc]?\]", stream.upcoming(3)):
        stream.optional()
    if arranging and arranging[3] and _INSERTED.search(joined(stream.argument())):
        builder.add("error", "the columns of this array put something between its cells", token)
    in_brace = has(nodes[-1:], (r"\{",))
    is_matrix = name == "array" and has(nodes[-1:], {*vocabulary.BRACKETS, *vocabulary.BARS})
    if arranging and not in_brace and not is_matrix:
        if _is_braced_on_the_right(builder, token):
            builder.add("error", "cannot read what a brace gathers from several rows", token)
            _until_end(builder, token)
        return
    inside = _until_end(builder, token)
    if inside is None:
        builder.add("error", f"{token.text} is never ended", token)
        return
    while in_brace and stream.peek() in spacing.WIDTHS:
        stream.single()
    if in_brace and (ending := re.match(r" ?\\m?right ?\.", stream.upcoming(4))):
        del stream.waiting[-2 - ending[0].count(" ") :]
        del nodes[-1], builder.lefts[-1:]
        name = "cases"
    elif arranging and not is_matrix:
        stream.push(inside)
        return
    rows = builder.inner(inside)
    following = (t.text for t in reversed(stream.waiting) if t.text not in (SPACE, *spacing.WIDTHS))
    is_alone = not builder.depth and not nodes and next(following, ".") in (".", ",")
    if name in ("cases", "dcases") and is_alone and _is_system(rows):
        builder.add("symbol", vocabulary.SYSTEM, token)
        stream.push(inside)
    else:  # the cells of an array in brackets are not factors
        builder.add("environment", "matrix" if name == "array" else name, token, rows)


def _is_braced_on_the_right(builder: NodeBuilder, begin: Token) -> bool:
    """As premises are in `\\left. ... \\right\\} \\implies`."""
    rest = joined(reversed(builder.stream.waiting)) if builder.lefts and builder.lefts[-1] is not None else ""
    after = rest.partition(begin.text.replace("begin", "end", 1))[2]
    return bool(re.match(r" ?\\m?right ?\\(\}|rbrace)[ .,]*[^ .,]", after))


def _until_end(builder: NodeBuilder, begin: Token) -> list[Token] | None:
    try:
        inside = builder.stream.environment_body(begin)
    except InputError:
        return None
    builder.stream.single()
    return inside


def _is_system(rows: Nodes) -> bool:
    """As against the cases of a value, where the relation is in the second column."""
    first, *others = split(split(rows, (r"\\",))[0][0], ("&",))[0]
    return has([*first, *(node for cell in others[:1] for node in cell[:1])], vocabulary.RELATIONS)
