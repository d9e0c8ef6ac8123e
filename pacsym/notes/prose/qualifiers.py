"""Words next to a property may weaken it, as in "locally Lipschitz" and "convex on $[0, 1]$"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from pacsym.notes.document.parts import quoted
from pacsym.notes.phrases import PROPERTY, UNKNOWN, meanings
from pacsym.notes.prose.tagging import DISPLAY, Phrase
from pacsym.notes.syntax.nodes import spell
from pacsym.notes.syntax.symbols import is_number_set

_OPTIMISERS = ("minimiser", "maximiser")
_OF_FUNCTIONS = ("convex", "concave", "strongly_convex", "smooth", "lipschitz")
_OF_MATRICES = ("symmetric", "diagonal", "semidefinite", "definite", "invertible", "orthogonal", "idempotent")
_STRUCTURES = (*_OF_FUNCTIONS, *_OF_MATRICES)
_ADVERBS = ("ly", "ment")
_ENDS = ("then", "conclude", "introduce", "suppose", "define", ";", ":", DISPLAY)


def weakened_meanings(phrases: Sequence[Phrase]) -> set[str]:
    """The properties of the sentence that may not hold as their own words have it."""
    properties = [(at, p.name) for at, p in enumerate(phrases) if p.name in (*_STRUCTURES, *_OPTIMISERS)]
    found = {
        name
        for at, name in properties
        if (at and _is_modifier(phrases[at - 1], name)) or _is_limited(phrases[at + 1 :], name)
    }
    return found if found.isdisjoint((*_OF_FUNCTIONS, *_OPTIMISERS)) else found | {"member"}  # its domain


def _is_modifier(before: Phrase, name: str) -> bool:
    if before.kind not in (UNKNOWN, "loaded"):
        return False
    if name in _OPTIMISERS:
        return before.name != "unique"
    return before.name == "negating" or quoted(before.items).endswith(_ADVERBS)


def _is_limited(after: Sequence[Phrase], name: str) -> bool:
    sentence = list(takewhile(lambda phrase: phrase.kind not in _ENDS, after))
    if any(phrase.name == "relative" for phrase in sentence):
        return True
    clause = [p for p in takewhile(lambda p: p.kind not in (",", "and"), sentence) if not _is_everywhere(p)]
    if name in _OPTIMISERS:
        is_constrained = any(phrase.kind == "such" for phrase in sentence)
        return is_constrained or any(phrase.slots or phrase.kind in (UNKNOWN, "of") for phrase in clause)
    has_domain = name in _OF_FUNCTIONS and any(p.name == "member" or p.kind == "of" for p in clause)
    return has_domain or any(phrase.kind == "or" for phrase in clause)


def _is_everywhere(phrase: Phrase) -> bool:
    nodes = phrase.slots[0].nodes if phrase.name == "member" else []
    is_space = len(nodes) == 1 and is_number_set(nodes[0]) and nodes[0].text == "R" and not nodes[0].sub
    return is_space and not {"+", "*"} & set(spell(nodes[0].sup or []))


def withdrawn_meanings(run: Sequence[Phrase], is_denied: bool) -> Iterator[str]:
    """After "the non-convex case" or "we drop the symmetry", no earlier function or matrix is still so."""
    negated = [word for before, word in pairwise(run) if before.name == "negating"]
    for phrase in run if is_denied else negated:
        if phrase.name == "structure":
            yield from _STRUCTURES
        elif phrase.kind == PROPERTY and meanings()[phrase.name].says:
            yield from next((kind for kind in (_OF_FUNCTIONS, _OF_MATRICES) if phrase.name in kind), ())
