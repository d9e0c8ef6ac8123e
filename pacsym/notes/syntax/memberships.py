"""What `x \\in \\mathbb{R}^d` or `\\#A`, written in a display, says of its letters."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise

from pacsym.notes.syntax.nodes import Node, Nodes, names_in, spell, unbracketed, walk
from pacsym.notes.syntax.separators import split

_MATRICES = re.compile(r".*\^\{.*\\times.*|.*\b(GL|SL|SO|M)\}?(_.*)?\(.*|\\mathbb\{S\}.*")
_VECTORS = re.compile(r"\\mathbb\{C\}.*|.*(\}|\]|\))\^\{(?![*+-]+\}|\\star).*")
_REAL_ARRAYS = re.compile(r"\\math(bb|bf|rm)\{R\}\^\{(?![*+-]+\}|\\star).*")
_UNKNOWN = re.compile(r"(\\math[a-z]+\{)?[A-Z]\}?")
_REALS = re.compile(r"\\math(bb|bf|rm)\{[NZQR]\}|[NZQRIJ]")  # I and J are intervals


def mark_members(asides: Iterable[Nodes], formulas: Sequence[Nodes]) -> set[str]:
    """Flags the letters that need not be real, and returns those that are complex."""
    sets: dict[str, str] = {}
    for aside in asides:
        sides, signs = split(unbracketed(aside), (r"\in",))
        if len(signs) == 1:
            sets |= {_base(node): spell(sides[1]) for node in sides[0] if node.is_name}
    for node in (node for nodes in formulas if sets for node in names_in(nodes)):
        if (written := sets.get(_base(node))) and not _REALS.fullmatch(written):
            is_array = bool(_REAL_ARRAYS.fullmatch(written))
            node.acts |= not is_array and bool(_MATRICES.fullmatch(written))
            node.foreign |= node.acts or (not is_array and bool(_VECTORS.fullmatch(written)))
            node.array = ("matrix" if r"\times" in written else "vector") if is_array else node.array
            node.unordered |= bool(_UNKNOWN.fullmatch(written))
    return {letter for letter, written in sets.items() if written.startswith(r"\mathbb{C}")}


def mark_conjugated(formulas: Sequence[Nodes], numbers: Collection[str]) -> None:
    """Nobody writes `x g x^{-1}` of numbers, so none of the letters there may change places."""
    nodes = [node for formula in formulas for node in walk(formula)]
    if not any(node.is_name and node.sup and spell(node.sup) == "-1" for node in nodes):
        return
    letters: set[str] = set()
    for written in (*formulas, *(part for node in nodes for part in node.parts)):
        for _, group in groupby(written, key=lambda node: node.is_name or node.opens("(")):
            run = list(group)
            names = [(at, _base(node), spell(node.sup or [])) for at, node in enumerate(run) if node.is_name]
            plain = {name: at for at, name, power in names if not power}
            if any(power == "-1" and abs(plain.get(name, at) - at) > 1 for at, name, power in names):
                letters |= {_base(node) for node in names_in(run)}
    for node in nodes:
        node.unordered |= node.is_name and _base(node) in letters and _base(node) not in numbers


def mark_counted(formulas: Sequence[Nodes]) -> None:
    """A letter whose members are counted, as in `\\#A`, is a set throughout."""
    nodes = [node for formula in formulas for node in walk(formula)]
    counted = set()
    for counter, operand in pairwise(nodes):
        inside = operand.inside if operand.opens("(") else [operand]
        if counts_members(counter) and len(inside) == 1 and inside[0].is_name:
            counted.add(_base(inside[0]))
    for node in nodes if counted else ():
        node.foreign |= node.is_name and _base(node) in counted


def counts_members(node: Node) -> bool:
    return node.is_bare and (node.sign == r"\#" or (node.kind == "word" and node.text.lower() == "card"))


def shows(nodes: Nodes, letters: set[str]) -> bool:
    """Whether one of the letters stands there outside all brackets."""
    return any(node.is_name and _base(node) in letters for node in nodes)


def _base(node: Node) -> str:
    return spell([node.without_scripts()])
