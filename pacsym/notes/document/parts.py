"""A document as a tree: parts that hold other parts and sentences, which hold words and formulas."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pacsym.errors import Place
from pacsym.notes.sources.math_mode import Display
from pacsym.notes.sources.tokens import Token
from pacsym.notes.syntax.nodes import Node, spell

_JOINT = re.compile(r"(?<=[\w$])(--?|['’])$")


class Word(NamedTuple):
    """A word or a mark of punctuation."""

    text: str
    start: Token


@dataclass(eq=False)
class Inline:
    """A formula in the prose."""

    nodes: list[Node]
    start: Token
    tokens: tuple[Token, ...] = ()


class Reference(NamedTuple):
    label: str  # empty for a link or a citation, which leads out of the document
    start: Token


Item = Word | Inline | Reference | Display


@dataclass(eq=False)
class Sentence:
    items: list[Item] = field(default_factory=list)
    opens_paragraph: bool = False
    may_be_hidden: bool = False  # some of it is under an undecided `\if`, or in an unknown command
    footnoted: list[Item] = field(default_factory=list)  # what its footnotes hold


@dataclass(eq=False)
class Part:
    """`kind` is document, section (also a frame), item, note, box, or a part in a table of phrases."""

    kind: str
    place: Place
    name: str = ""  # as printed: Lemma, Théorème
    title: Sentence = field(default_factory=Sentence)
    labels: list[str] = field(default_factory=list)
    children: list[Part | Sentence] = field(default_factory=list)
    level: int = 0  # of a section
    proof: Part | None = None


def items_in(part: Part) -> Iterator[Item]:
    for child in part.children:
        yield from child.items if isinstance(child, Sentence) else items_in(child)


def quoted(items: Iterable[Item]) -> str:
    """The items on one line, much as they were written."""
    text = "".join(_gap_before(item) + _quoted(item) for item in items)
    return re.sub(r" ([,.;:)?])|([(]) ", r"\1\2", text).strip(" ,;:")


def _gap_before(item: Item) -> str:
    """A hyphen or an apostrophe is no item, and is taken from the source."""
    if not isinstance(item, Word):
        return " "
    before = item.start.source.text[max(item.start.offset - 3, 0) : item.start.offset]
    joint = before.endswith(("-", "'", "’", "\n")) and _JOINT.search(before)
    return joint[0].replace("--", "–") if joint else " "


def _quoted(item: Item) -> str:
    if isinstance(item, Word):
        return item.text
    if isinstance(item, Inline):
        return f"${spell(item.nodes)}$"
    return f"({item.label or '…'})" if isinstance(item, Reference) else "…"
