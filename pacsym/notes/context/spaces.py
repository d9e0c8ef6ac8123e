"""What the set in `x \\in \\mathbb{R}^d` says that its members are."""

from __future__ import annotations

import re
from typing import NamedTuple

from pacsym.notes.formulas.dots import DOTS
from pacsym.notes.formulas.names import arguments_of
from pacsym.notes.syntax.nodes import Nodes, spell, walk
from pacsym.notes.syntax.separators import has, split

_REAL_MATRICES = re.compile(r"(\\math[a-z]+\{)?(M|GL|S|O|SO|SL)\}?(_\S+)?\(.*\\mathbb\{R\}\)|\\mathbb\{S\}.*")


class Space(NamedTuple):
    sort: str
    sizes: tuple[str, ...] = ()
    is_whole: bool = True  # as against a part of the space that its sort and its sizes give


def space_of(nodes: Nodes) -> Space:
    first = nodes[0]
    sizes = tuple(map(spell, split(first.sup or [], (r"\times",))[0]))
    array = "matrix" if len(sizes) == 2 else "vector"
    is_plain = len(nodes) == 1 and len(sizes) <= 2
    if first.kind == "word" and first.detail in (r"\mathbb", r"\mathbf") and first.text in "NZQRC":
        script = "".join(part.text for part in walk(first.sup or []) if part.kind != "symbol")
        if first.text == "C" or has(nodes, (r"\times",)):
            return Space("operator" if len(sizes) == 2 else "foreign", is_whole=False)
        if re.search(r"[2-9a-zA-Z]|1[0-9]", script):
            return (
                Space(array, sizes, first.text == "R" and first.sub is None)
                if is_plain
                else Space("foreign", (), False)
            )
        return Space("int" if first.text in "NZ" else "number")
    if _REAL_MATRICES.fullmatch(spell(nodes)):
        return Space("matrix", is_whole=False)
    if len(nodes) > 1 or first.kind != "group":
        is_space = first.sup is not None or len(nodes) > 1 and nodes[1].opens("(")
        return Space(
            "operator" if is_space and len(nodes) > 1 else "foreign" if is_space else "unordered", (), False
        )
    if not first.is_bare:
        return Space(array, sizes, False) if first.sup and is_plain else Space("foreign", (), False)
    members = arguments_of(first)
    if first.opens(r"\{", r"\llbracket"):
        is_whole = all(re.fullmatch(r"[-+]? ?\d+", spell(member)) for member in members)
        return Space("int" if is_whole or first.opens(r"\llbracket") or has(first.inside, DOTS) else "number")
    return Space("int" if len(members) == 1 and first.opens("[") else "number")
