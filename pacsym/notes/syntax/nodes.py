"""A formula as it looks on the page, before any meaning is given to it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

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
    foreign: bool = False  # a letter for what is neither a real nor an array, as a set or a complex number is
    acts: bool = False  # a foreign letter that is an operator, so that bars make its determinant
    array: str = ""  # `vector` or `matrix`, where its display says so
    unordered: bool = False  # a member of an unknown set, such as a group, whose product may not commute
    references: tuple[str, ...] = ()  # the labels that a text, or the words over a relation, cite
    reason: str = ""  # the words over a relation
    comments: tuple[Node, ...] = ()
    tight: bool = False  # nothing, not even a space, comes between it and the node before
    # These two follow from `kind` and `text`. They are stored, since all reading asks for them.
    sign: str = field(init=False)  # the text of a symbol or a command; empty for any other node
    is_name: bool = field(init=False)

    def __post_init__(self) -> None:
        kind = self.kind
        self.sign = self.text if kind in ("symbol", "command") else ""
        self.is_name = kind in ("letter", "word") or (kind == "command" and self.text in vocabulary.ACCENTS)

    def rewrite(self, text: str) -> None:
        """The one way to change `text`."""
        self.text = text
        self.__post_init__()

    @property
    def inside(self) -> list[Node]:
        return self.parts[0]

    @property
    def is_bare(self) -> bool:
        return self.sub is None and self.sup is None and not self.primes

    @property
    def is_operator(self) -> bool:
        return self.kind != "letter" and role_of(self) is not None

    def opens(self, *brackets: str) -> bool:
        return self.kind == "group" and self.text in brackets

    def with_scripts(self, sub: list[Node] | None, sup: list[Node] | None) -> Node:
        # Spelt out, since `replace` is ten times slower.
        return Node(
            self.kind, self.text, self.token, self.parts, self.detail, sub, sup, self.primes, self.guessed,
            self.foreign, self.acts, self.array, self.unordered, self.references, self.reason, self.comments,
            self.tight,
        )  # fmt: skip

    def copy(self) -> Node:
        sub, sup = self.sub, self.sup
        node = self.with_scripts(sub and [*map(Node.copy, sub)], sup and [*map(Node.copy, sup)])
        if self.parts:
            node.parts = tuple([[*map(Node.copy, part)] for part in self.parts])
        return node

    def without_sup(self) -> Node:
        return self if self.sup is None else self.with_scripts(self.sub, None)

    def without_sub(self) -> Node:
        return self.with_scripts(None, self.sup)

    def without_scripts(self) -> Node:
        return self.with_scripts(None, None)


Nodes = Sequence[Node]


def unbracketed(nodes: Nodes) -> Nodes:
    """A remark such as `(x > 0)` without its parentheses."""
    return nodes[0].inside if len(nodes) == 1 and nodes[0].opens("(") else nodes


def is_lone_name(nodes: Nodes) -> bool:
    """One letter or word, with no superscript."""
    return len(nodes) == 1 and nodes[0].is_name and nodes[0].sup is None


def has_text(nodes: Nodes) -> bool:
    return any(node.kind == "text" for node in nodes)


def walk(nodes: Nodes) -> list[Node]:
    """Each node at any depth, before those that it holds."""
    found = []
    for node in nodes:
        found.append(node)
        for part in node.parts:
            found += walk(part)
        if node.sub:
            found += walk(node.sub)
        if node.sup:
            found += walk(node.sup)
    return found


def names_in(nodes: Nodes) -> list[Node]:
    """The letters and words, at any depth."""
    return [node for node in walk(nodes) if node.is_name]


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
_WITH_LIMITS = vocabulary.BIG_OPERATORS | vocabulary.INTEGRALS
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


def ends_operand(node: Node | None) -> bool:
    if node is None or node.kind == "text":
        return False
    return node.kind != "symbol" or node.text not in _NEEDS_MORE


def spell(nodes: Nodes, mark: Callable[[Node], str | None] | None = None) -> str:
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
    if previous.sign in _WITH_LIMITS and not previous.is_bare:
        return True
    return piece[:1].isalpha() and bool(_ENDS_IN_COMMAND.search(text[-30:]))


def _spell_node(node: Node, mark: Callable[[Node], str | None] | None) -> str:
    parts = [spell(part, mark) for part in node.parts] if node.parts else []
    marked = mark(node) if mark and node.is_name else None
    match node.kind:
        case _ if marked:
            text = marked
        case "letter" | "number" if not parts:
            text = node.text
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
            text = node.text + "{" + "}{".join(parts) + "}" if parts else node.text
    if not marked and (node.primes or node.sub is not None):
        text += "'" * node.primes + ("" if node.sub is None else f"_{{{spell(node.sub, mark)}}}")
    return text if node.sup is None else f"{text}^{{{spell(node.sup, mark)}}}"
