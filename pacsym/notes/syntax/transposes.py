"""The marks of a transpose, and the letters that look like vectors or matrices."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import PLAIN_BRACKETS
from pacsym.notes.syntax.nodes import Node, Nodes, adjacent, spell, walk
from pacsym.notes.syntax.separators import has
from pacsym.notes.syntax.symbols import is_bold, is_number_set, stem_of

_MARKS = (*vocabulary.TRANSPOSES, r"\mathsf{T}", r"\mathrm{T}", r"\mathsf{t}", r"\mathbf{T}")
COLUMN, MATRIX = "vector", "matrix"


def is_transposed(node: Node) -> bool:
    """With a mark that can be no power. It may follow a label or a minus, as in `w^{*T}` and `A^{-T}`."""
    if not node.sup or node.kind == "symbol":
        return False
    *before, last = node.sup
    is_after_label = len(before) == 1 and (before[0].sign in ("*", r"\star") or before[0].opens("("))
    mark = spell([last])
    return (mark == "T" and is_after_label) or (
        mark in _MARKS and (is_after_label or spell(before) in ("", "-"))
    )


def _is_array_letter(node: Node) -> bool:
    is_blackboard = node.kind == "word" and node.detail == r"\mathbb" and not is_number_set(node)
    return (is_bold(node) or is_blackboard) and not node.is_operator


def primes_as_transposes(formulas: Sequence[Nodes], matrices: Collection[str]) -> None:
    """`x'` is often another point. But `X'X`, or `(X'X)^{-1} X'y`, shows that primes are transposes."""
    pairs = [pair for nodes in formulas for pair in adjacent(nodes)]
    primed = [(node, after) for node, after in pairs if node.primes == 1 and node.sup is None]

    def is_array(node: Node) -> bool:
        is_group = node.opens(*PLAIN_BRACKETS) and any(map(is_array, node.inside))
        return is_group or (node.is_name and (_is_array_letter(node) or _stem(node) in matrices))

    if any(after and is_array(node) and is_array(after) for node, after in primed) or any(
        after and after.primes and is_array(node) and _stem(node) == _stem(after) for node, after in pairs
    ):
        for node, _ in primed:
            if is_array(node):
                node.primes, node.sup = 0, [Node("symbol", r"\top", node.token)]


def _is_small(node: Node) -> bool:
    return _is_small(node.inside[0]) if node.parts and node.inside else node.text.lstrip("\\")[:1].islower()


def _stem(node: Node) -> str:
    return stem_of(node).rstrip("'") if node.is_name else ""


def is_identity(node: Node) -> bool:
    """Whether it is written as the identity matrix is."""
    return node.text in ("I", "Id") and not node.primes and (node.sub is None or len(node.sub) == 1)


def shows_arrays(formulas: Sequence[Nodes]) -> bool:
    return any(
        (is_bold(node) and not node.is_operator) or is_transposed(node)
        for nodes in formulas
        for node in walk(nodes)
    )


def looks_like(nodes: Nodes, declared: Collection[str]) -> str:
    """A vector or a matrix, if something outside all arguments and bars suggests one."""
    found = []
    for before, node in zip([None, *nodes], nodes, strict=False):
        is_argument = before is not None and before.is_name and not before.is_operator
        if node.opens(*PLAIN_BRACKETS) and not is_argument:
            found.append(looks_like(node.inside, declared))
        elif node.text == "1" and (node.sub or node.kind == "word"):
            found.append(COLUMN)
        elif node.sign == r"\nabla":
            found.append(MATRIX if node.sup else COLUMN)
        elif (
            node.is_name and not node.is_operator and (is_bold(node) or node.array or _stem(node) in declared)
        ):
            found.append(COLUMN if _is_small(node) else MATRIX)
        elif node.kind == "environment" and "matrix" in node.text:
            found.append(MATRIX if has(node.inside, ("&",)) else looks_like(node.inside, ()) or COLUMN)
        if is_transposed(node) or node.text == "diag" or node.sign == r"\otimes":
            found.append(MATRIX)
    return MATRIX if MATRIX in found else COLUMN if COLUMN in found else ""
