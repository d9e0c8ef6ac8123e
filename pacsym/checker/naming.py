"""Finds the result that a user names."""

from __future__ import annotations

from collections.abc import Sequence

from pacsym.checker.plan import unknown_name
from pacsym.errors import NOWHERE, InputError
from pacsym.language.document import Block, Document


def result_named(theorem: str, documents: Sequence[Document]) -> Block:
    """By its own name, or by the label of the theorem of some notes that it states."""
    blocks = [block for document in documents for block in document.blocks if block.kind != "axiom"]
    named = [block for block in blocks if block.name == theorem]
    named = named or statement_displays(theorem, documents)
    if not named:
        names = [block.name for block in blocks]
        raise unknown_name("result", theorem, names, NOWHERE, "give the file that holds it, after the name")
    if len(named) > 1:
        places = ", ".join(str(block.place) for block in named)
        raise InputError(f"several results are named '{theorem}' ({places})", hint="give one file")
    return named[0]


def statement_displays(theorem: str, documents: Sequence[Document]) -> list[Block]:
    return [block for document in documents for block in document.blocks if _states(block, theorem)]


def _states(block: Block, theorem: str) -> bool:
    """Whether it is a display of the statement of that theorem of some notes."""
    if block.theorem is None or block.theorem.name != theorem:
        return False
    if not block.theorem.has_proof:
        return any(given.role == "statement" for given in block.given)
    return any(step.setting and step.setting.is_statement for step in block.steps)
