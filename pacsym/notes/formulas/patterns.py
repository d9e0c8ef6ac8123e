"""Finds the one general term that the items written around some dots are instances of.

A pattern is one of the two items beside the dots, in which some indices or numbers move at a steady pace.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, product
from math import factorial, prod

from pacsym.notes.formulas.affine import Affine, is_whole_number, read_affine
from pacsym.notes.syntax.nodes import Node, Nodes, bracketed, spell, walk, with_next
from pacsym.notes.syntax.separators import at_commas, split
from pacsym.terms.term import Term, subterms

_PACES = (1, -1, 2, -2)
_MAX_SLOTS = 16
_MAX_TRIALS = 300
_PRIME = 2**61 - 1
_SMALL = 64

TermOfNodes = Callable[[Nodes], Term | None]
_Place = tuple[Node, bool]  # the first node of a whole index, or else one node without its scripts


@dataclass(frozen=True)
class _Slot:
    place: _Place
    value: Affine
    in_subscript: bool


@dataclass(frozen=True)
class _Pattern:
    """The item `model` is at the position `at`. The item before the dots is at 0, and the next at `span`."""

    model: Nodes
    at: Affine
    span: Affine
    paces: tuple[tuple[_Slot, int], ...]

    def values(self, position: Affine) -> list[Affine]:
        return [slot.value.plus(position.plus(self.at, -1), pace) for slot, pace in self.paces]

    def item(self, position: Affine) -> list[Node]:
        places = [slot.place for slot, _ in self.paces]
        return _filled(self.model, dict(zip(places, self.values(position), strict=True)))

    @property
    def moves_a_subscript(self) -> bool:
        return any(slot.in_subscript for slot, _ in self.paces)


@dataclass(frozen=True)
class Progression:
    """The general term, its range, and how many of the items before and after the dots it covers."""

    body: list[Node]
    low: Affine
    high: Affine
    before: int
    after: int


class ProgressionSearch:
    """Both lists of items start at the dots and lead away from them."""

    def __init__(self, before: Sequence[Nodes], after: Sequence[Nodes], read: TermOfNodes) -> None:
        self.before, self.after, self.read = before, after, read
        self.written = cache(lambda item: read(_filled(item, _subscripts(item))))

    def run(self, index: Node) -> Progression | None:
        candidates = list(islice(_patterns(self.before[0], self.after[0]), _MAX_TRIALS + 1))
        if len(candidates) > _MAX_TRIALS:
            return None
        covers = {pattern_at: self.cover(pattern) for pattern_at, pattern in enumerate(candidates)}
        ranks = {at: (sum(cover), _is_natural(candidates[at])) for at, cover in covers.items() if all(cover)}
        top = max(ranks.values(), default=None)
        best = [at for at, rank in ranks.items() if rank == top]
        if len({self.meaning(candidates[at]) for at in best}) != 1:
            return None
        pattern, (before, after) = candidates[best[0]], covers[best[0]]
        if not self.is_certain(pattern, before, after):
            return None
        first, last = Affine(1 - before), pattern.span.plus(Affine(after - 1))
        low = _start(pattern, first, last)
        running = Affine(0, frozenset({(spell([index]), 1)}), (index,))
        body = pattern.item(first.plus(running).plus(low, -1))
        return Progression(body, low, low.plus(last).plus(first, -1), before, after)

    def cover(self, pattern: _Pattern) -> tuple[int, int]:
        before = after = 0
        while before < len(self.before) and self.fits(pattern, Affine(-before), self.before[before]):
            before += 1
        while before and after < len(self.after):
            if not self.fits(pattern, pattern.span.plus(Affine(after)), self.after[after]):
                break
            after += 1
        return before, after

    def fits(self, pattern: _Pattern, position: Affine, item: Nodes) -> bool:
        written, instance = self.written(tuple(item)), self.read(pattern.item(position))
        if not written or not instance:
            return False
        # Who writes 1^2 or 1! shows the form of the general term, so those are not worked out.
        shown = {part.op for part in subterms(written)}
        return _fingerprint(written, shown) == _fingerprint(instance, shown)

    def meaning(self, pattern: _Pattern) -> tuple[Affine, int | None]:
        sample = self.read(pattern.item(Affine(7)))
        return pattern.span, _fingerprint(sample, set()) if sample else None

    def is_certain(self, pattern: _Pattern, before: int, after: int) -> bool:
        if before + after == 2 and not pattern.moves_a_subscript:
            ends = (Affine(0), self.before[0]), (pattern.span, self.after[0])
            if any(self.read(pattern.item(at)) is not self.written(tuple(item)) for at, item in ends):
                return False
        if before + after == 2 and _may_go_down(pattern):
            return False
        # In x_{21}, ..., x_{2n}, two indices stand side by side.
        starts = zip(pattern.paces, pattern.values(Affine(0)), strict=True)
        if any(slot.in_subscript and not start.keys and start.constant > 9 for (slot, _), start in starts):
            return False
        # 1, 2, ..., n! may count up to n!.
        numbers = [read_affine(item) for item in self.before[:before]]
        counts = before > 1 and numbers[0] and numbers[1] and numbers[0].plus(numbers[1], -1) == Affine(1)
        if counts and all(numbers) and before < 3 and not read_affine(_unbracketed(pattern.item(Affine(1)))):
            return False
        # A neighbour that is like the items, and is not the next one, shows some other pattern.
        sides = (self.before, before, Affine(0), -1), (self.after, after, pattern.span, 1)
        for items, count, end, way in sides:
            if count < len(items):
                skipped = (end.plus(Affine(way * (count + gap))) for gap in (1, 2, 3))
                if are_alike(items[count], items[count - 1]):
                    return False
                if any(self.fits(pattern, position, items[count]) for position in skipped):
                    return False
        return True


def are_alike(one: Nodes, other: Nodes) -> bool:
    return _letters(one) == _letters(other)


def _letters(nodes: Nodes) -> set[str]:
    """Those outside the scripts."""
    own = {spell([node.without_scripts()]) for node in nodes if node.is_name}
    return own.union(*[_letters(part) for node in nodes if not node.is_name for part in node.parts])


def _unbracketed(nodes: Nodes) -> Nodes:
    return nodes[0].inside if len(nodes) == 1 and nodes[0].opens("(") and nodes[0].is_bare else nodes


def _patterns(left: Nodes, right: Nodes) -> Iterator[_Pattern]:
    lefts, rights = list(_slots(left)), list(_slots(right))
    if max(len(lefts), len(rights)) > _MAX_SLOTS:
        return
    for model, slots, others, way in ((right, rights, lefts, 1), (left, lefts, rights, -1)):
        # An exponent of 0 or 1 is not written, and 2 * 3 may be written as 6.
        ends = list(dict.fromkeys([*(slot.value for slot in others), *map(Affine, range(4))]))
        moves: dict[Affine, dict[_Slot, list[int]]] = {}
        for slot, end, pace in product(slots, ends, _PACES):
            span = slot.value.plus(end, -1).over(way * pace)
            are_strangers = end.keys and slot.value.keys and end.keys.isdisjoint(slot.value.keys)
            are_plain = all(symbol.is_bare for symbol in (*end.symbols, *slot.value.symbols))
            if span and _may_be_long(span) and (not are_strangers or (slot.in_subscript and are_plain)):
                moves.setdefault(span, {}).setdefault(slot, [0]).append(pace)
        for span, options in moves.items():
            for choice in islice(product(*options.values()), 1, None):
                paces = tuple((slot, pace) for slot, pace in zip(options, choice, strict=True) if pace)
                yield _Pattern(model, span if way == 1 else Affine(0), span, paces)


def _may_be_long(span: Affine) -> bool:
    return any(count > 0 for _, count in span.multiples) if span.multiples else span.constant > 1


def _is_natural(pattern: _Pattern) -> bool:
    """`a_m, ..., a_n` goes up, unless a third item shows that it goes down."""
    return all(count > 0 for _, count in pattern.span.multiples) or any(pace > 0 for _, pace in pattern.paces)


def _may_go_down(pattern: _Pattern) -> bool:
    """`a_n, ..., a_k` and `a_T, ..., a_t` do, if the letters are in their usual order."""
    letters = [((key.lower(), key.isupper()), count) for key, count in pattern.span.multiples]
    return any(first > last and m < 0 < n for (first, m), (last, n) in product(letters, repeat=2))


def _start(pattern: _Pattern, first: Affine, last: Affine) -> Affine:
    """The first value of the index: that which makes the general term simplest."""
    moving = list(zip(pattern.paces, pattern.values(first), pattern.values(last), strict=True))
    moving.sort(key=lambda move: not move[0][0].in_subscript)
    for (slot, pace), start, end in moving:
        if pace == 1 and (slot.in_subscript or not start.multiples):
            return start
        if pace == -1 and (slot.in_subscript or not end.multiples):
            break
    (_, pace), start, _ = moving[0]
    return Affine(max(0, pace * start.constant if abs(pace) == 1 else first.constant - last.constant))


def _slots(nodes: Nodes, in_subscript: bool = False) -> Iterator[_Slot]:
    for piece in at_commas(nodes):
        whole = read_affine(piece)
        if whole:
            yield _Slot((piece[0], True), whole, in_subscript)
        for node, following in with_next(piece):
            is_applied = following and following.opens("(", "[") and not is_repeated_in(node, following)
            is_plain = node.kind == "letter" and node.sub is None and not node.primes and not is_applied
            if (is_plain or is_whole_number(node)) and (not whole or node.sup):
                value = read_affine([node.without_scripts()])
                assert value
                yield _Slot((node, False), value, in_subscript)
            yield from _slots(node.sub or [], True)
            for part in (*(() if node.is_name else node.parts), node.sup or []):
                yield from _slots(part, in_subscript)


def is_repeated_in(letter: Node, group: Node) -> bool:
    """As `n` is in `n(n - 1)`, which is then a product."""
    return any(node.is_name and node.text == letter.text for node in walk(group.inside))


def _subscripts(nodes: Nodes) -> dict[_Place, Affine]:
    slots = (slot for slot in _slots(nodes) if slot.in_subscript and slot.place[1])
    return {slot.place: slot.value for slot in slots}


def _filled(nodes: Nodes, values: Mapping[_Place, Affine]) -> list[Node]:
    """A copy, with these values in their places."""
    pieces, commas = split(nodes, (",",))
    result: list[Node] = []
    for position, piece in enumerate(pieces):
        result += commas[position - 1 : position] if position else []
        if piece and (piece[0], True) in values:
            result += values[piece[0], True].written(piece[0].token)
            continue
        for node in piece:
            sub, sup = (script and _filled(script, values) for script in (node.sub, node.sup))
            base = replace(node, parts=tuple(_filled(p, values) for p in node.parts)) if node.parts else node
            if (node, False) in values:
                inside = values[node, False].written(node.token)
                is_simple = len(inside) == 1 and inside[0].is_bare
                base = inside[0] if is_simple else bracketed(inside, node.token)
            result.append(base.with_scripts(sub, sup))
    return result


def _fingerprint(term: Term, kept: set[str]) -> int:
    """A number that two terms share when arithmetic alone makes them equal."""
    prints: dict[Term, int] = {}
    for part in subterms(term):
        args = [prints[arg] for arg in (part.args[:1] if part.op == "defined" else part.args)]
        value = _worked_out(part, args, part.op in kept)
        label = zlib.crc32(f"{part.op} {part.name}".encode(errors="replace"))
        prints[part] = (hash((label, *args)) if value is None else value) % _PRIME
    return prints[term]


def _worked_out(term: Term, args: list[int], kept: bool) -> int | None:
    match term.op, args:
        case "num", _:
            return term.value.numerator * pow(term.value.denominator, _PRIME - 2, _PRIME)
        case "+", [a, b]:
            return a + b
        case "-", [a, b]:
            return a - b
        case "neg", [a]:
            return -a
        case "*", [a, b]:
            return a * b
        case "/", [a, b] if b:
            return a * pow(b, -1, _PRIME)
        case "^", [a, b] if b < _SMALL and not (kept and a < _SMALL):
            return pow(a, b, _PRIME)
        case "factorial", [a] if a < _SMALL and not kept:
            return factorial(a)
        case "binomial", [a, b] if b < _SMALL and not kept:
            return prod(range(a - b + 1, a + 1)) // factorial(b)
        case "sqrt", [1] if not kept:
            return 1
    return None
