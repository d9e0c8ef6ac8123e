"""A formula as it looks on the page, before any meaning is given to it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.tokens import Token

NATURAL = "natural"  # the detail of a \log that was written \ln


@dataclass(slots=True, eq=False)
class Node:
    """One of:

    - `number`; `letter`, Latin or Greek; `word`, in the font `detail`; `text`, which is prose;
    - `symbol`; `command`, with `parts` as its arguments; `environment`, such as `cases`;
    - `group`, whose brackets are `text` and `detail`; `brace`, an unseen group that bears a script;
    - `comment`, such as a tag, which is among the `comments` of the node before it;
    - `error`, with the reason as `text`.
    """

    kind: str
    text: str
    token: Token
    parts: tuple[list[Node], ...] = ()
    detail: str = ""
    sub: list[Node] | None = None
    sup: list[Node] | None = None
    primes: int = 0
    guessed: bool = False  # a word made of letters that may be a product after all
    vector: bool = False  # a plain letter that stands for a vector, a matrix, a set or a complex number
    matrix: bool = False  # a vector that is known to be a matrix, so that bars make its determinant
    unordered: bool = False  # a member of an unknown set, such as a group, whose product may not commute
    references: tuple[str, ...] = ()  # the labels that a text, or the words over a relation, cite
    reason: str = ""  # the words over a relation
    comments: tuple[Node, ...] = ()
    tight: bool = False  # nothing, not even a space, comes between it and the node before

    @property
    def inside(self) -> list[Node]:
        return self.parts[0]

    @property
    def is_bare(self) -> bool:
        return self.sub is None and self.sup is None and not self.primes

    @property
    def sign(self) -> str:
        """The text of a symbol or a command; empty for any other node."""
        return self.text if self.kind in ("symbol", "command") else ""

    @property
    def is_name(self) -> bool:
        return self.kind in ("letter", "word") or (self.kind == "command" and self.text in vocabulary.ACCENTS)

    @property
    def is_operator(self) -> bool:
        return role_of(self) is not None

    def opens(self, *brackets: str) -> bool:
        return self.kind == "group" and self.text in brackets

    def copy(self) -> Node:
        sub, sup = (script and [*map(Node.copy, script)] for script in (self.sub, self.sup))
        return replace(self, parts=tuple([*map(Node.copy, part)] for part in self.parts), sub=sub, sup=sup)

    def without_sup(self) -> Node:
        return self if self.sup is None else replace(self, sup=None)

    def without_scripts(self) -> Node:
        return replace(self, sub=None, sup=None)


Nodes = Sequence[Node]


def unbracketed(nodes: Nodes) -> Nodes:
    """A remark such as `(x > 0)` without its parentheses."""
    return nodes[0].inside if len(nodes) == 1 and nodes[0].opens("(") else nodes


def is_lone_name(nodes: Nodes) -> bool:
    """One letter or word, with no superscript."""
    return len(nodes) == 1 and nodes[0].is_name and nodes[0].sup is None


def has_text(nodes: Nodes) -> bool:
    return any(node.kind == "text" for node in nodes)


def walk(nodes: Nodes) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.parts or node.sub or node.sup:
            for part in (*node.parts, node.sub or (), node.sup or ()):
                yield from walk(part)


def names_in(nodes: Nodes) -> Iterator[Node]:
    """The letters and words, at any depth."""
    return (node for node in walk(nodes) if node.is_name)


def names_of(nodes: Iterable[Node]) -> set[str]:
    """The texts of the letters and words, outside all brackets."""
    return {node.text for node in nodes if node.is_name}


def with_next(nodes: Nodes) -> Iterator[tuple[Node, Node | None]]:
    return zip(nodes, [*nodes[1:], None], strict=False)


def adjacent(nodes: Nodes) -> Iterator[tuple[Node, Node | None]]:
    """Each node at any depth, with the one that follows it."""
    for node, following in with_next(nodes):
        yield node, following
        for part in filter(None, (*node.parts, node.sub, node.sup)):
            yield from adjacent(part)


def bracketed(nodes: Nodes, token: Token) -> Node:
    return Node("group", "(", token, (list(nodes),), ")")


def role_of(node: Node) -> str | None:
    """Which of Pr, E, Var, Cov and indicator the node spells."""
    if node.kind == "word" and node.detail == r"\mathbb" and node.text in ("V", "I"):
        return "Var" if node.text == "V" else "indicator"
    if node.kind == "word" and (node.detail in vocabulary.OPERATOR_FONTS or node.text in ("Var", "Cov")):
        return vocabulary.PROBABILITY_WORDS.get(node.text)
    return "Pr" if node.sign == r"\Pr" else None


_INFIX = vocabulary.RELATIONS | vocabulary.ARROWS | vocabulary.BINARY | {r"\mid", ":"}
_PREFIX = vocabulary.NAMED | vocabulary.BIG_OPERATORS | vocabulary.QUANTIFIERS | set(vocabulary.BRACKETS)
_NEEDS_MORE = _INFIX | _PREFIX | {",", ";", "&", r"\\", r"\quad", r"\neg", r"\int"}


def ends_operand(node: Node | None) -> bool:
    if node is None or node.kind == "text":
        return False
    return node.kind != "symbol" or node.text not in _NEEDS_MORE


def spell(nodes: Nodes, mark: Callable[[Node], str | None] = lambda _: None) -> str:
    """The nodes as LaTeX, the same however they were spaced. `mark` may give a letter another spelling."""
    text, previous = "", None
    for node in nodes:
        piece = _spell_node(node, mark)
        if node.sign in _INFIX and node.sign != "/" and ends_operand(previous):
            piece = f" {piece} "
        elif node.sign in (",", ";"):
            piece += " "
        elif previous and not text.endswith(" ") and _would_fuse(previous, node, text, piece):
            text += " "
        text, previous = text + piece, node
    return text.strip()


def _would_fuse(previous: Node, node: Node, text: str, piece: str) -> bool:
    if previous.kind == node.kind == "number":
        return True
    if previous.sign in vocabulary.BIG_OPERATORS | vocabulary.INTEGRALS and not previous.is_bare:
        return True
    return piece[:1].isalpha() and bool(re.search(r"\\[A-Za-z]+$", text[-30:]))


def _spell_node(node: Node, mark: Callable[[Node], str | None]) -> str:
    parts = [spell(part, mark) for part in node.parts]
    marked = mark(node) if node.is_name else None
    match node.kind:
        case _ if marked:
            text = marked
        case "word":
            text = node.detail + "{" + node.text.replace("_", r"\_") + "}"
        case "text":
            text = rf"\text{{ {node.text} }}"
        case "group":
            gap = " " if node.text[-1].isalpha() else ""
            text = f"{node.text}{gap}{parts[0]}{gap}{node.detail}"
        case "environment":
            text = rf"\begin{{{node.text}}} {parts[0]} \end{{{node.text}}}"
        case "command" if node.text == r"\sqrt" and len(parts) == 2:
            text = rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
        case "symbol" if node.text in vocabulary.OPERATOR_NAMES:
            text = rf"\operatorname{{{node.text[1:]}}}"
        case "symbol" if node.detail == NATURAL:
            text = r"\ln"
        case "error":
            text = "?"
        case _:
            text = node.text + "".join(f"{{{part}}}" for part in parts)
    if not marked:
        text += "'" * node.primes + ("" if node.sub is None else f"_{{{spell(node.sub, mark)}}}")
    return text if node.sup is None else f"{text}^{{{spell(node.sup, mark)}}}"
