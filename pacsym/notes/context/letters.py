"""The letters of a formula, by which the facts about them are found.

The members of a family count as one letter: `X_i`, `X_1` and `X_{n+1}` are all `X_#`.
"""

from __future__ import annotations

from pacsym.notes.formulas.names import has_label
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import COUNTING_LETTERS
from pacsym.notes.syntax.nodes import Node, Nodes, names_in, spell, walk
from pacsym.notes.syntax.separators import has, split
from pacsym.notes.syntax.symbols import base_key, identify, is_number_set, stem_of

FAMILY = "_#"
Letters = frozenset[str]


def key_of(node: Node) -> str:
    is_iterate = node.sup is not None and len(node.sup) == 1 and node.sup[0].opens("(", "[")  # as `w^{(t)}`
    return identify(node)[0] if node.sup and has_label(node) and not is_iterate else base_key(node)


def is_indexed(node: Node) -> bool:
    """Whether the subscript is an index, as against a label such as `0`, `X` or `max`."""
    if not node.sub:
        return False
    names = names_in(node.sub)
    is_word = len(names) > 2 and len(names) == len(node.sub)
    are_counting = all(part.kind == "letter" and part.text in COUNTING_LETTERS for part in names)
    return bool(names) and are_counting and not is_word


def letter_of(node: Node) -> str:
    return stem_of(node) + FAMILY if is_indexed(node) else key_of(node)


def _is_letter(node: Node) -> bool:
    if node.kind == "word" and node.detail == r"\mathrm" and node.text in vocabulary.PROPERTY_WORDS:
        return False
    return node.kind == "letter" or (node.is_name and not node.is_operator and not is_number_set(node))


def is_symbol(nodes: Nodes) -> bool:
    """One letter or name, with its subscript and any label, and no power."""
    return len(nodes) == 1 and _is_letter(nodes[0]) and (nodes[0].sup is None or has_label(nodes[0]))


def letters_in(nodes: Nodes, with_families: bool = True) -> Letters:
    """Without the indices that a sum or a product there binds. `x_1` may be a member of the family `x_#`."""
    letters = _letters(nodes)
    for node in walk(nodes) if with_families else ():
        if node.sub and node.is_name and spell(node.sub).isdigit():
            letters.add(stem_of(node) + FAMILY)
    return frozenset(letters)


def _binds(operator: Node) -> bool:
    sub = operator.sub or []
    return has(sub, ("=", r"\in")) or (len(sub) == 1 and operator.sign in vocabulary.EXTREMES)


def _letters(nodes: Nodes) -> set[str]:
    found: set[str] = set()
    bound: set[str] = set()
    for node in nodes:
        parts = node.parts
        if node.is_name and _is_letter(node):
            if (letter := letter_of(node)) not in bound:
                found.add(letter)
            parts = () if parts and is_symbol(node.inside) else parts
        elif node.sub and node.sign in vocabulary.BIG_OPERATORS and _binds(node):
            bound |= {key_of(part) for part in split(node.sub, ("=", r"\in"))[0][0] if part.is_name}
        if parts or node.sub or node.sup:
            for part in (*parts, node.sub, node.sup):
                if part:
                    found |= _letters(part) - bound
    return found
