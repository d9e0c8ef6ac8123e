"""All that the terms of a display depend on, as a key that stays the same when the display moves."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

from pacsym.errors import Place
from pacsym.notes.context.facts import Fact
from pacsym.notes.context.surroundings import Surroundings
from pacsym.notes.displays.links import Chain, Link
from pacsym.notes.formulas.directives import DirectiveLine
from pacsym.notes.syntax.nodes import Node, Nodes


def _fields_of(kind: Any, but: str) -> Callable[[object], Hashable]:
    """A field that is added later is then part of the key."""
    return attrgetter(*[field.name for field in fields(kind) if field.name not in but.split()])


_NODE = _fields_of(Node, but="token parts sub sup comments sign is_name")
_LINK = _fields_of(Link, but="sign right conditions remarks references comments")
_CHAIN = _fields_of(Chain, but="first links conditions ranges")
_FACT = _fields_of(Fact, but="place text nodes head quantifiers")
# The cases count the displays before, and only the setting of a step looks at them.
_AROUND = _fields_of(Surroundings, but="definitions types granted asserted presumed doubts arbitrary cases")


class Fingerprint:
    """Where two keys are equal, their `nodes`, `links` and `facts` match by position."""

    def __init__(
        self,
        chains: Sequence[Chain],
        roles: Mapping[Link, str],
        lines: Sequence[DirectiveLine],
        around: Surroundings,
        french: bool,
        choices: Sequence[Fact],
    ) -> None:
        self.nodes: list[Node] = []
        self.links = [link for chain in chains for link in chain.links]
        self.facts: list[Fact] = []
        chosen = tuple(map(around.definitions.index, choices))
        self._key: list[Hashable] = [french, len(chains), len(lines), chosen]
        self._key += (
            _AROUND(around),
            frozenset(around.arbitrary),
            tuple([d.subjects for d in around.doubts]),
        )
        for chain in chains:
            self._add_chain(chain, roles)
        for line in lines:
            self._key.append((line.directive.keyword, line.directive.whole_file, line.text))
            self._add_each(line.formulas)
        for facts in (around.definitions, around.types, around.granted, around.asserted, around.presumed):
            self._add_facts(facts)
        self.key = tuple(self._key)

    def places(self) -> tuple[Place, ...]:
        return tuple([node.token.place for node in self.nodes])

    def _add_chain(self, chain: Chain, roles: Mapping[Link, str]) -> None:
        self._key.append((_CHAIN(chain), len(chain.links)))
        self._add_each([chain.first, *chain.conditions])
        for link in chain.links:
            words = map(tuple, (link.remarks, link.references, link.comments))
            self._key.append((_LINK(link), roles.get(link), *words))
            self._add_each([[link.sign], link.right, *link.conditions])

    def _add_facts(self, facts: Sequence[Fact]) -> None:
        self._key.append(len(facts))
        self.facts += facts
        for fact in facts:
            self._key.append(_FACT(fact))
            self._add_each([fact.nodes, fact.head, *[[q.letter, *q.guard] for q in fact.quantifiers]])

    def _add_each(self, formulas: Sequence[Nodes]) -> None:
        self._key.append(tuple(map(len, formulas)))
        for nodes in formulas:
            self._add(nodes)

    def _add(self, nodes: Nodes) -> None:
        self.nodes += nodes
        for node in nodes:
            self._key.append(_NODE(node))
            if node.parts or node.comments or node.sub is not None or node.sup is not None:
                self._key.append("_" * (node.sub is not None) + "^" * (node.sup is not None))
                self._add_each([node.sub or (), node.sup or (), node.comments, *node.parts])
