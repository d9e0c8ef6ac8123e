"""What the shape of a formula shows: the letters that it names, places or defines."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pacsym.notes.context.letters import Letters, is_indexed, is_symbol, key_of, letter_of, letters_in
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.layout import laid_out
from pacsym.notes.syntax.nodes import Node, Nodes, names_in, spell, walk
from pacsym.notes.syntax.separators import around_dots, at_commas, has, is_relation, sides_of
from pacsym.notes.syntax.symbols import stem_of


@dataclass(frozen=True)
class Quantifier:
    letter: Node
    guard: Nodes = ()


@dataclass(frozen=True)
class Subject:
    """A letter or a formula that is described; or each member of a family."""

    nodes: Nodes
    quantifiers: tuple[Quantifier, ...] = ()

    @property
    def letters(self) -> Letters:
        return frozenset([letter_of(self.nodes[0])]) if self.is_named else letters_in(self.nodes)

    @property
    def is_named(self) -> bool:
        return is_head(self.nodes)


def keys_of(quantifiers: Iterable[Quantifier]) -> set[str]:
    return {key_of(quantifier.letter) for quantifier in quantifiers}


def letters_of(subjects: Iterable[Subject]) -> Letters:
    return frozenset(letter for subject in subjects for letter in subject.letters)


def listed_family(nodes: Nodes) -> Subject | None:
    """`X_1, \\dots, X_n` is `X_i` for each `i` from 1 to `n`. The list need not have an end."""
    group = nodes[0] if len(nodes) == 1 and nodes[0].opens("(", r"\{") else None
    is_bracketed = group and group.sup is None and group.sub is None
    firsts, lasts = around_dots(nodes[0].inside if is_bracketed else nodes) or ([], [])
    members = [part[0] for part in (*firsts, *lasts) if is_symbol(part) and part[0].sub and not part[0].sup]
    if len(members) < len(firsts + lasts) or len({*map(stem_of, members)}) != 1:
        return None
    indices = [spell(member.sub or []) for member in members]
    if len(firsts) > 1 and indices[:2] not in (["0", "1"], ["1", "2"]):
        return None
    low, high, place = indices[0], indices[-1] if lasts else "", nodes[0].token.place
    [index] = laid_out("j" if "i" in low + high else "i", place)
    guard = rf"{low} \le {index.text}" + rf" \le {high}" * bool(high)
    return Subject([replace(members[0], sub=[index])], (Quantifier(index, laid_out(guard, place)),))


def subjects_of(nodes: Nodes) -> list[Subject]:
    """`a, b` are two subjects, and a listed family is one."""
    if family := listed_family(nodes):
        return [family]
    if len(nodes) == 1 and nodes[0].opens("(", r"\{") and is_symbol(nodes[0].inside):
        return [Subject(nodes[0].inside)]  # a sequence, such as (u_n)
    pieces = [nodes] if has(nodes, (r"\mid",)) else at_commas(nodes)  # what is given is no subject
    return [Subject(piece) for piece in pieces if piece]


def is_head(nodes: Nodes) -> bool:
    """Whether it can be the left side of a definition: `x`, `a_n`, `f(x)`, `p(x \\mid \\theta)`."""
    if not nodes or not is_symbol(nodes[:1]) or (nodes[0].text == "E" and len(nodes) > 1):
        return False
    if len(nodes) != 2 or not nodes[1].opens("(") or not nodes[1].is_bare:
        return len(nodes) == 1
    return not has(nodes[1].inside, vocabulary.RELATIONS | vocabulary.BINARY)


def is_recurrence(head: Nodes, body: Nodes) -> bool:
    """As `a_{n+1} = 2 a_n`, `w^{t+1} = w^t - g` and `T(n) = 2 T(n - 1)` are."""
    if not head or not head[0].is_name or head[0].is_operator or len(head) > 2:
        return False
    first = head[0]
    again = [node for node in names_in(body) if stem_of(node) == stem_of(first)]
    if len(head) == 2:
        uses = [n for n, node in enumerate(body) if node in again]
        is_applied = all(n + 1 < len(body) and body[n + 1].opens("(") for n in uses)
        is_again = any(key_of(node) == key_of(first) for node in again)
        return head[1].opens("(") and is_head(head[:1]) and is_again and is_applied
    shifted = has(walk([*(first.sub or ()), *(first.sup or ())]), ("+", "-"))
    others = [node for node in again if spell([node.without_sup()]) != spell([first.without_sup()])]
    return (shifted and bool(again)) or (is_indexed(first) and any(map(is_indexed, others)))


def places_letters(nodes: Nodes) -> bool:
    """Whether it only places some letters: `x > 0`, `1 \\le d \\le m`, `a, b \\in [0, 1]`, `X \\sim P`."""
    sides, signs = sides_of(nodes)
    if not signs or not all(sides) or has(nodes, vocabulary.ARROWS):
        return False
    if signs[0].text in (r"\in", r"\sim", r"\subset", r"\subseteq") or is_map(nodes):
        return is_map(nodes) or all(subject.is_named for subject in subjects_of(sides[0]))
    if has(sides[-1], (r"\dots",)) and len(signs) == 1:
        return is_symbol(sides[0]) and not letters_in(sides[1][:1])
    is_small = all(len(side) <= 3 and len(letters_in(side)) <= 2 for side in sides[1:])
    return is_small and not has(signs, ("=", ":=")) and bool(placed_by(nodes))


def is_anywhere(nodes: Nodes) -> bool:
    """As `x, y \\in \\mathbb{R}` is."""
    return len(nodes) > 2 and nodes[-2].sign == r"\in" and spell(nodes[-1:]) == r"\mathbb{R}"


def is_map(nodes: Nodes) -> bool:
    return len(nodes) > 2 and nodes[0].is_name and nodes[1].sign == ":" and has(nodes, (r"\to",))


def placed_by(nodes: Nodes) -> list[Subject]:
    """The letters that a relation is about: `x` in `x > y` and in `0 < x < y`."""
    if is_map(nodes):
        return [Subject(nodes[:1])]
    sides, signs = sides_of(nodes)
    if len(signs) == 1 and not letters_in(sides[0]):
        sides = sides[1:]
    chosen = sides[1:-1] if len(sides) > 2 else sides[:1]
    if len(sides) > 2 and not all(is_head(side) or not letters_in(side) for side in sides[1:-1]):
        return []
    found = [subject for side in chosen for subject in subjects_of(side)]
    squared = [
        Subject([s.nodes[0].without_sup()]) if len(s.nodes) == 1 and spell(s.nodes[0].sup or []) == "2" else s
        for s in found
    ]
    return [subject for subject in squared if subject.is_named and len(subject.nodes) == 1]


def named_by(nodes: Nodes) -> list[Subject]:
    """The letters that a formula of the prose lists, places or defines."""
    if not is_relation(nodes):
        return subjects_of(nodes)
    head = sides_of(nodes)[0][0]
    return placed_by(nodes) or [Subject(head)] * is_head(head)
