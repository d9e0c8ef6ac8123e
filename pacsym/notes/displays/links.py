"""A chain of relations, with what is written beside each link."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from pacsym.notes.displays import qualifiers
from pacsym.notes.sources.text import CITATION
from pacsym.notes.sources.vocabulary import LINKS
from pacsym.notes.syntax.nodes import Node, Nodes, ends_operand, spell
from pacsym.notes.syntax.separators import split


@dataclass(eq=False)
class Link:
    """A relation sign and what follows it."""

    sign: Node
    right: list[Node] = field(default_factory=list)
    conditions: list[list[Node]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # those that hold a relation of their own
    unread: str = ""
    restricted: bool = False  # something that is not assumed may say for which values it is claimed
    references: list[str] = field(default_factory=list)  # the labels cited over its sign or beside it
    reason: str = ""  # the words there
    comments: list[str] = field(default_factory=list)  # all else beside it that has no relation

    def cite(self, words: str, references: Sequence[str]) -> None:
        self.references = list(dict.fromkeys([*self.references, *references]))
        self.reason = " ".join([*self.reason.split(), *words.replace(CITATION, "").strip(" ()[].,;").split()])


@dataclass(eq=False)
class Chain:
    first: list[Node] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    conditions: list[list[Node]] = field(default_factory=list)  # of a quantifier that comes before it
    unread: str = ""
    restricted: bool = False
    ranges: list[list[Node]] = field(default_factory=list)  # over all of which it is said to hold
    in_system: bool = False  # one of several relations in a brace, which are often to be solved

    @property
    def sides(self) -> list[list[Node]]:
        return [self.first, *(link.right for link in self.links)]

    @property
    def last(self) -> list[Node]:
        return self.links[-1].right if self.links else self.first

    @property
    def is_complete(self) -> bool:
        return bool(self.links and self.last and ends_operand(self.last[-1]))

    def extend(self, nodes: Nodes) -> Chain:
        pieces, signs = split(nodes, LINKS)
        self.last.extend(pieces[0])
        for sign, piece in zip(signs, pieces[1:], strict=True):
            if self.links and not self.last and self.links[-1].sign.text == sign.text:
                self.links.pop()  # the sign is written at the end of one row and at the start of the next
            elif self.links and self.links[-1].sign.text == sign.text and spell(self.last) == r"\dots":
                self.links.pop()  # a < ... < b says at least that a < b
            self.links.append(Link(sign, piece))
            self.links[-1].cite(sign.reason, sign.references)
            self.links[-1].comments += filter(None, [sign.reason.replace(CITATION, "").strip()])
            self.links[-1].unread = qualifiers.why_unread(sign.reason)
        return self

    @property
    def all_conditions(self) -> list[list[Node]]:
        return [*self.conditions, *(nodes for link in self.links for nodes in link.conditions)]
