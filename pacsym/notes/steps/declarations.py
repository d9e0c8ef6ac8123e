"""Hands the formula reader what the text says of a display's letters."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from pacsym.notes.context.facts import Fact
from pacsym.notes.context.letters import FAMILY, letter_of
from pacsym.notes.context.surroundings import Surroundings
from pacsym.notes.formulas.abbreviations import Abbreviation
from pacsym.notes.formulas.scope import KnownSymbols, SymbolScope
from pacsym.notes.formulas.vectors import may_be_vector
from pacsym.notes.syntax.nodes import Node, Nodes, names_in, spell
from pacsym.notes.syntax.separators import has
from pacsym.notes.syntax.symbols import is_entry, stem_of


def _keys(letters: Iterable[str]) -> frozenset[str]:
    return frozenset(letter.replace(FAMILY, "_{#1}") for letter in letters)


def letters_by_sort(types: Iterable[Fact]) -> defaultdict[str, set[str]]:
    found: defaultdict[str, set[str]] = defaultdict(set)
    for fact in types:
        found[fact.sort] |= fact.subjects
    return found


def known_of(around: Surroundings, abbreviations: Sequence[Abbreviation]) -> KnownSymbols:
    sorts = letters_by_sort(around.types)
    integers = (sorts["int"] | sorts["count"]) - sorts["random"] - sorts["function"]
    described = {letter for fact in around.types for letter in fact.subjects}
    described |= {letter_of(n) for fact in around.granted for n in names_in(fact.nodes)}
    by_stem: defaultdict[str, list[Abbreviation]] = defaultdict(list)
    for abbreviation in abbreviations:
        by_stem[stem_of(abbreviation.head[0])].append(abbreviation)
    return KnownSymbols(
        integers=_keys(integers),
        numbers=_keys(integers | sorts["real"] | sorts["number"] | sorts["random"]),
        constants=_keys(sorts["real"] - sorts["random"]),
        random=_keys(sorts["random"]),
        described=_keys(sorts["described"] - sorts["real"] - integers),
        functions=_keys(sorts["function"]),
        families=_keys(letter for letter in described if letter.endswith(FAMILY)),
        iterates=_keys(sorts["iterate"]),
        variables=_keys(around.arbitrary | set().union(*sorts.values())),
        equated=[
            _keys(fact.letters) for fact in around.granted if not fact.meaning and has(fact.nodes, ("=",))
        ],
        vague=_keys(letter for fact in around.doubts for letter in fact.subjects) | _keys(sorts["named"]),
        abbreviations=by_stem,
        logarithm=around.logarithm,
    )


def mark_declared(
    formulas: Iterable[Nodes], around: Surroundings, known: KnownSymbols, numbers: set[str]
) -> None:
    """Flag the letters that are not numbers, so that nothing is proved by reordering them."""
    sorts = letters_by_sort(around.types)
    entries = sorts["family"] - sorts["vector"] - sorts["matrix"]  # those of `x = (x_1, \\dots, x_n)`

    def is_among(node: Node, letters: set[str]) -> bool:
        letter, stem = letter_of(node), stem_of(node)
        is_member = node.sub is not None and stem in letters and letter not in entries and not is_entry(node)
        is_numbered = stem + FAMILY in letters and spell(node.sub or []).isdigit()
        return letter not in numbers and (letter in letters or is_member or is_numbered)

    names = [node for nodes in formulas for node in names_in(nodes)]
    definitions = [definition for found in known.abbreviations.values() for definition in found]
    scope = SymbolScope(known.usage, known=known)
    while True:
        for node in names:
            node.matrix |= is_among(node, sorts["matrix"])
            node.vector |= node.matrix or is_among(node, sorts["vector"])
            node.unordered |= is_among(node, sorts["unordered"])
        heads = {
            letter_of(d.head[0]) for d in definitions if len(d.head) == 1 and may_be_vector(d.body, scope)
        }
        if heads <= sorts["vector"]:
            return
        sorts["vector"] |= heads
        sorts["matrix"] |= {head for head in heads if _is_capital(head)}


def _is_capital(letter: str) -> bool:
    return bool(re.match(r"(\\[a-z]+\{)*\\?[A-Z]", letter))
