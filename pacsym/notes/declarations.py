"""Hands the formula reader what the text says of a display's letters."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pacsym.latex import vocabulary
from pacsym.latex.abbreviations import Abbreviation
from pacsym.latex.nodes import Node, Nodes, has, spell, walk
from pacsym.latex.scope import Known
from pacsym.latex.symbols import is_vector
from pacsym.notes.context import Surroundings
from pacsym.notes.facts import Fact
from pacsym.notes.letters import FAMILY, letter_of, stem_of


def _keys(letters: Iterable[str]) -> frozenset[str]:
    return frozenset(letter.replace(FAMILY, "_{#1}") for letter in letters)


def letters_by_sort(types: Iterable[Fact]) -> defaultdict[str, set[str]]:
    found: defaultdict[str, set[str]] = defaultdict(set)
    for fact in types:
        found[fact.sort] |= fact.subjects
    return found


def known_of(around: Surroundings, abbreviations: Sequence[Abbreviation]) -> Known:
    sorts = letters_by_sort(around.types)
    integers = (sorts["int"] | sorts["count"]) - sorts["random"] - sorts["function"]
    described = {letter for fact in (*around.types, *around.granted) for letter in fact.subjects}
    by_stem: defaultdict[str, list[Abbreviation]] = defaultdict(list)
    for abbreviation in abbreviations:
        by_stem[stem_of(abbreviation.head[0])].append(abbreviation)
    return Known(
        integers=_keys(integers),
        numbers=_keys(integers | sorts["real"] | sorts["number"] | sorts["random"]),
        constants=_keys(sorts["real"] - sorts["random"]),
        random=_keys(sorts["random"]),
        functions=_keys(sorts["function"]),
        families=_keys(letter for letter in described if letter.endswith(FAMILY)),
        iterates=_keys(sorts["iterate"]),
        variables=_keys(around.arbitrary | set().union(*sorts.values())),
        abbreviations=by_stem,
        logarithm=around.logarithm,
    )


def mark_declared(
    formulas: Iterable[Nodes], around: Surroundings, abbreviations: Sequence[Abbreviation], numbers: set[str]
) -> None:
    """Flag the letters that are not numbers, so that nothing is proved by reordering them."""
    sorts = letters_by_sort(around.types)
    entries = sorts["family"].difference(sorts["vector"])  # those of `x = (x_1, \\dots, x_n)`

    def is_among(node: Node, letters: set[str]) -> bool:
        letter = letter_of(node)
        is_member = stem_of(node) in letters and letter not in entries and not _is_entry(node)
        return letter not in numbers and (letter in letters or is_member or stem_of(node) + FAMILY in letters)

    names = [node for nodes in formulas for node in walk(nodes) if node.is_name]
    for _ in range(len(abbreviations) + 1):
        for node in names:
            node.vector |= is_among(node, sorts["vector"])
            node.unordered |= is_among(node, sorts["unordered"])
        heads = {
            letter_of(a.head[0]) for a in abbreviations if any(map(_may_be_vector, _outside_norms(a.body)))
        }
        if heads <= sorts["vector"]:
            return
        sorts["vector"] |= heads


def _is_entry(node: Node) -> bool:
    return len([part for part in node.sub or () if part.kind != "symbol"]) == 2 and not has(
        node.sub or (), vocabulary.SIGNS
    )


def _outside_norms(nodes: Nodes) -> Iterator[Node]:
    for node, before in zip(nodes, [None, *nodes], strict=False):
        is_argument = node.opens("(") and before is not None and before.is_name and not before.vector
        if not is_argument and not node.opens(r"\lVert", r"\langle", r"\lvert"):
            yield node
            for part in () if node.is_name else node.parts:
                yield from _outside_norms(part)


def _may_be_vector(node: Node) -> bool:
    is_transposed = spell(node.sup or []) in (*vocabulary.TRANSPOSES, r"\mathrm{T}", r"\mathsf{T}")
    is_matrix = node.kind == "environment" and "cases" not in node.text
    return node.vector or is_vector(node) or is_transposed or is_matrix or node.sign == r"\nabla"
