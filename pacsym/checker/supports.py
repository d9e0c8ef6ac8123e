"""What results rest on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from pacsym.errors import Place
from pacsym.language.document import Block
from pacsym.language.reader import library_documents
from pacsym.terms.claim import LIBRARY_PREFIX

TRUSTED_KINDS = ("cited", "checked")  # the results that are not proved


@dataclass(frozen=True)
class Support:
    """Something that a result depends on."""

    kind: str  # axiom, theorem, cited or checked
    name: str
    place: Place
    source: str = ""


def support_of(block: Block) -> Support:
    return Support(block.kind, block.name, block.place, block.source)


@cache
def library_blocks() -> dict[str, Block]:
    """The axioms and the library's theorems, under their keys as lemmas."""
    return {LIBRARY_PREFIX + block.name: block for file in library_documents() for block in file.blocks}


def library_support(key: str) -> Support:
    return support_of(library_blocks()[key])


def closure(supports: Iterable[Support], behind: Mapping[Support, Iterable[Support]]) -> list[Support]:
    """The supports and all that is behind them, the nearest first."""
    found = list(supports)
    seen = set(found)
    for support in found:
        further = [other for other in behind.get(support, ()) if other not in seen]
        seen.update(further)
        found.extend(further)
    return found
