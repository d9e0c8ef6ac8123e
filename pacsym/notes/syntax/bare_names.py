"""Finds the names of functions among letters that are written side by side."""

from __future__ import annotations

from dataclasses import replace

from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import standard
from pacsym.notes.syntax.nodes import NATURAL, Node, Nodes
from pacsym.notes.syntax.separators import has


def with_bare_names(nodes: Nodes) -> list[Node]:
    """Reads `log(x)`, written with no backslash, as the function."""
    result: list[Node] = []
    for position, node in enumerate(nodes):
        result.append(node)
        if node.kind != "letter" or not node.tight:
            continue
        following = nodes[position + 1 : position + 2]
        if following and following[0].kind == "letter" and following[0].tight:
            continue
        start = len(result) - 1
        while start and result[start].tight and result[start - 1].kind == "letter":
            start -= 1
        for first in range(max(start, len(result) - 6), len(result) - 1):
            name, token = "\\" + "".join(letter.text for letter in result[first:]), result[first].token
            applied = has(following, ("(", "[")) or (len(name) > 3 and bool(following))
            is_moment = name in (r"\Var", r"\Cov") or (name in (r"\var", r"\cov") and first == start)
            if is_moment and has(following, ("(", "[")):
                result[first:] = [replace(node, kind="word", text=name[1:], detail=r"\mathrm", token=token)]
                break
            if name in vocabulary.NAMED and applied:
                result[first:] = [replace(node, kind="symbol", text=standard(name), token=token)]
                result[-1].detail = NATURAL * (name == r"\ln")
                break
    return result
