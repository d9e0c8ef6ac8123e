"""Cuts a list of nodes at its signs, and finds signs in it."""

from __future__ import annotations

from collections.abc import Container

from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.nodes import Node, Nodes


def split(nodes: Nodes, signs: Container[str]) -> tuple[list[list[Node]], list[Node]]:
    """The pieces between these symbols, and the symbols."""
    pieces: list[list[Node]] = [[]]
    separators = []
    for node in nodes:
        if node.sign in signs:
            pieces.append([])
            separators.append(node)
        else:
            pieces[-1].append(node)
    return pieces, separators


def has(nodes: Nodes, signs: Container[str]) -> bool:
    for node in nodes:  # noqa: SIM110 (a generator takes three times as long)
        if node.sign in signs:
            return True
    return False


def sides_of(nodes: Nodes) -> tuple[list[list[Node]], list[Node]]:
    return split(nodes, vocabulary.RELATIONS)


def at_commas(nodes: Nodes) -> list[list[Node]]:
    return split(nodes, (",",))[0]


def around_dots(nodes: Nodes) -> tuple[list[list[Node]], list[list[Node]]] | None:
    """The items before the dots of a list, and the one after them if it has an end."""
    pieces, dots = split(nodes, (r"\dots",))
    firsts, lasts = ([item for item in at_commas(piece) if item] for piece in (pieces[0], pieces[-1]))
    return (firsts, lasts) if len(dots) == 1 and firsts and len(lasts) <= 1 else None


def is_relation(nodes: Nodes) -> bool:
    return has(nodes, vocabulary.RELATIONS)


def is_decimal_comma(nodes: Nodes, position: int) -> bool:
    """Whether the node is a comma with digits hard against it on both sides."""
    if nodes[position].sign != "," or not 0 < position < len(nodes) - 1:
        return False
    before, comma, after = nodes[position - 1 : position + 2]
    is_whole = before.kind == after.kind == "number" and (before.text + after.text).isdigit()
    return is_whole and before.is_bare and comma.tight and after.tight


def outside_decimals(nodes: Nodes, signs: Container[str] = (",",)) -> list[int]:
    """The positions of these signs, less those of decimal commas."""
    return [at for at, node in enumerate(nodes) if node.sign in signs and not is_decimal_comma(nodes, at)]
