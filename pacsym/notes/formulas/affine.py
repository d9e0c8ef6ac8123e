"""Indices such as `n - k + 1`: sums of letters with whole coefficients."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from pacsym.notes.sources.tokens import Token
from pacsym.notes.syntax.nodes import Node, Nodes, spell
from pacsym.notes.syntax.separators import split

_MAX_DIGITS = 9


@dataclass(frozen=True)
class Affine:
    """A constant plus multiples of symbols. `2^n` and `n_1` count as symbols."""

    constant: int
    multiples: frozenset[tuple[str, int]] = frozenset()
    symbols: tuple[Node, ...] = field(default=(), compare=False)  # how they are written

    @property
    def keys(self) -> set[str]:
        return {key for key, _ in self.multiples}

    def plus(self, other: Affine, times: int = 1) -> Affine:
        total = Counter(dict(self.multiples))
        total.update({key: times * count for key, count in other.multiples})
        multiples = frozenset((key, count) for key, count in total.items() if count)
        return Affine(self.constant + times * other.constant, multiples, self.symbols + other.symbols)

    def over(self, divisor: int) -> Affine | None:
        if self.constant % divisor or any(count % divisor for _, count in self.multiples):
            return None
        multiples = frozenset((key, count // divisor) for key, count in self.multiples)
        return Affine(self.constant // divisor, multiples, self.symbols)

    def written(self, token: Token) -> list[Node]:
        symbols, counts = {spell([node]): node for node in self.symbols}, dict(self.multiples)
        terms = [(counts[key], [node]) for key, node in symbols.items() if key in counts]
        terms += [(self.constant, [])] if self.constant or not terms else []
        nodes: list[Node] = []
        for count, symbol in sorted(terms, key=lambda term: term[0] < 0):
            nodes += [Node("symbol", "-" if count < 0 else "+", token)] if nodes or count < 0 else []
            nodes += [Node("number", str(abs(count)), token)] if abs(count) != 1 or not symbol else []
            nodes += symbol
        return nodes


def read_affine(nodes: Nodes) -> Affine | None:
    terms, signs = split(nodes, ("+", "-"))
    total = Affine(0)
    for position, term in enumerate(terms):
        if not term and position == 0 and signs:
            continue
        count = -1 if position and signs[position - 1].text == "-" else 1
        if term and term[0].is_bare and is_whole_number(term[0]):
            count, term = count * int(term[0].text), term[1:]
            if term and abs(count) < 2:
                return None  # 1n is two indices
            if not term:
                total = total.plus(Affine(count))
                continue
        if len(term) != 1 or not (term[0].is_name or (is_whole_number(term[0]) and term[0].sup)):
            return None
        total = total.plus(Affine(0, frozenset({(spell(term), 1)}), (term[0],)), count)
    return total


def is_whole_number(node: Node) -> bool:
    return node.kind == "number" and node.text.isdecimal() and len(node.text) <= _MAX_DIGITS
