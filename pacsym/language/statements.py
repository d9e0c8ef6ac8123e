"""What a block states for later use."""

from __future__ import annotations

from itertools import groupby

from pacsym.language.document import Block
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import existence_of_means
from pacsym.terms.logic import all_of, chain_summary, conjuncts
from pacsym.terms.term import Term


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
    return Claim(
        (*assumptions, *[mean for mean in needed if mean not in given]), all_of(conclusions), block.tags
    )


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
