"""What a block states for later use, and the shipped library as lemmas."""

from __future__ import annotations

from functools import cache
from itertools import groupby

from pacsym.errors import InputError
from pacsym.language.document import Block
from pacsym.language.reader import library_documents, library_files
from pacsym.terms.claim import LIBRARY_PREFIX, Claim
from pacsym.terms.core import core
from pacsym.terms.domains import existence_of_means
from pacsym.terms.logic import all_of, chain_summary, conjuncts
from pacsym.terms.term import Term

__all__ = ["as_lemma", "library_files", "library_lemmas"]


def as_lemma(block: Block) -> Claim | None:
    """What the block says once all its steps hold. None if it states no formula."""
    conclusions = _conclusions(block)
    if not conclusions:
        return None
    assumptions = [assumption.formula for assumption in block.assumptions]
    # A step may take for granted the means that it writes, so whoever uses the lemma must supply them.
    given = {*_means([*assumptions, *conclusions])}
    given.update(part for assumption in assumptions for part in conjuncts(core(assumption)))
    needed = _means([step.formula for step in block.steps if step.formula])
    return Claim((*assumptions, *[mean for mean in needed if mean not in given]), all_of(conclusions))


@cache
def library_lemmas() -> dict[str, Claim]:
    """The axioms and the library's theorems, in file order."""
    lemmas: dict[str, Claim] = {}
    for document in library_documents():
        for block in document.blocks:
            if LIBRARY_PREFIX + block.name in lemmas:
                raise InputError(f"the library has two results named '{block.name}'", block.place)
            if block.kind in ("axiom", "theorem") and (lemma := as_lemma(block)):
                lemmas[LIBRARY_PREFIX + block.name] = lemma
    return lemmas


def _conclusions(block: Block) -> list[Term]:
    if any(step.keyword == "show" for step in block.steps):
        return [step.formula for step in block.steps if step.keyword == "show" and step.formula]
    conclusions = []
    for chain, steps in groupby(block.steps, lambda step: step.chain):
        formulas = [step.formula for step in steps if step.formula]
        summary = chain_summary(formulas) if chain else None
        conclusions += [summary] if summary else formulas
    return conclusions


def _means(formulas: list[Term]) -> list[Term]:
    return conjuncts(all_of(existence_of_means(core(formula)) for formula in formulas))
