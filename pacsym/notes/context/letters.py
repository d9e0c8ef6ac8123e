"""The letters of a formula, by which the facts about them are found.

The members of a family count as one letter: `X_i`, `X_1` and `X_{n+1}` are all `X_#`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pacsym.notes.formulas.names import has_label
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import COUNTING_LETTERS
from pacsym.notes.syntax.nodes import Node, Nodes, names_in, spell, walk
from pacsym.notes.syntax.separators import around_dots, has, split
from pacsym.notes.syntax.symbols import identify, is_number_set, stem_of

FAMILY = "_#"
Letters = frozenset[str]


def key_of(node: Node) -> str:
    return identify(node if has_label(node) and not is_iterate(node) else node.without_sup())[0]


def is_iterate(node: Node) -> bool:
    """As `w^{(t)}` is."""
    return node.sup is not None and len(node.sup) == 1 and node.sup[0].opens("(", "[")


def is_indexed(node: Node) -> bool:
    """Whether the subscript is an index, as against a label such as `0`, `X` or `max`."""
    names = list(names_in(node.sub or []))
    is_word = len(names) > 2 and len(names) == len(node.sub or [])
    return (
        not is_word and bool(names) and all(p.kind == "letter" and p.text in COUNTING_LETTERS for p in names)
    )


def letter_of(node: Node) -> str:
    return stem_of(node) + FAMILY if is_indexed(node) else key_of(node)


def is_symbol(nodes: Nodes) -> bool:
    """One letter or name, with its subscript and any label, and no power."""
    return (
        len(nodes) == 1
        and nodes[0].is_name
        and (nodes[0].sup is None or has_label(nodes[0]))
        and not nodes[0].is_operator
        and not is_number_set(nodes[0])
    )


def letters_in(nodes: Nodes, with_families: bool = True) -> Letters:
    """Without the indices that a sum or a product there binds. `x_1` may be a member of the family `x_#`."""
    numbered = [node for node in walk(nodes) if node.is_name and spell(node.sub or []).isdigit()]
    return frozenset([*_letters(nodes), *(stem_of(node) + FAMILY for node in numbered if with_families)])


def _letters(nodes: Nodes) -> Iterator[str]:
    bound: set[str] = set()
    for node in nodes:
        if node.sign in vocabulary.BIG_OPERATORS and has(node.sub or [], ("=", r"\in")):
            bound |= {key_of(part) for part in split(node.sub or [], ("=", r"\in"))[0][0] if part.is_name}
        parts = node.parts
        if node.is_name and not node.is_operator and not is_number_set(node):
            yield from {letter_of(node)} - bound
            parts = () if node.parts and is_symbol(node.inside) else parts
        for part in (*parts, node.sub, node.sup):
            if part:
                yield from (letter for letter in _letters(part) if letter not in bound)


def copied(nodes: Nodes) -> list[Node]:
    """Reading marks the nodes, so each reading of a fact has its own."""
    return [
        replace(
            node,
            parts=tuple(map(copied, node.parts)),
            sub=node.sub and copied(node.sub),
            sup=node.sup and copied(node.sup),
        )
        for node in nodes
    ]


@dataclass(frozen=True)
class Family:
    """As `X_1, \\dots, X_n`. `high` is empty if the list has no end."""

    member: Node
    low: str
    high: str


def listed_family(nodes: Nodes) -> Family | None:
    if len(nodes) == 1 and nodes[0].opens("(", r"\{") and nodes[0].sup is None and nodes[0].sub is None:
        nodes = nodes[0].inside
    firsts, lasts = around_dots(nodes) or ([], [])
    members = [part[0] for part in (*firsts, *lasts) if is_symbol(part) and part[0].sub and not part[0].sup]
    if len(members) < len(firsts + lasts) or len({*map(stem_of, members)}) != 1:
        return None
    indices = [spell(member.sub or []) for member in members]
    if len(firsts) > 1 and indices[:2] not in (["0", "1"], ["1", "2"]):
        return None
    return Family(members[0], indices[0], indices[-1] if lasts else "")
