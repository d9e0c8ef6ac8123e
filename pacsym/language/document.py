"""What a reader makes of a file, and what a block of it states for later use."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from pacsym.errors import Place
from pacsym.terms.claim import Claim, Hint, Tag
from pacsym.terms.core import core
from pacsym.terms.domains import existence_of_means
from pacsym.terms.logic import all_of, chain_summary, conjuncts
from pacsym.terms.objects import has_objects
from pacsym.terms.term import Term

if TYPE_CHECKING:
    from pacsym.language.setting import DisplayCounts, Given, Setting, Theorem


@dataclass(frozen=True)
class Step:
    """One thing to prove: a `have`, a `show`, or one link of a `calc`."""

    keyword: str  # have, show or calc
    formula: Term | None  # None if the step could not be read
    place: Place  # of its relation sign
    name: str = ""  # of a `have`
    hints: tuple[Hint, ...] = ()
    chain: int = 0  # the links of one `calc` share a number, from 1
    unread: str = ""  # why there is no formula
    notes: tuple[str, ...] = ()  # what the author should know of the reading
    quantities: tuple[Term, ...] = ()  # variables that stand for uninterpreted subterms
    setting: Setting | None = None  # of a step of notes


@dataclass(frozen=True)
class Assumption:
    formula: Term
    place: Place
    modelled_on: tuple[str, ...] = ()  # of a link, `assume ... from NAME`: the results that should give it


@dataclass(frozen=True)
class Run:
    """`run NAME`: an exhaustive finite check."""

    check: str
    place: Place


@dataclass(frozen=True)
class Block:
    """A theorem, erratum, cited result, checked result or axiom."""

    kind: str
    name: str
    place: Place
    source: str = ""
    statement: str = ""  # prose, for what no formula says
    variables: tuple[Term, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    steps: tuple[Step, ...] = ()
    runs: tuple[Run, ...] = ()
    repairs: tuple[str, ...] = ()  # of an erratum: the results that repair it
    tags: tuple[Tag, ...] = ()
    given: tuple[Given, ...] = ()  # of a display of notes
    theorem: Theorem | None = None  # the one whose statement or proof holds the display


@dataclass(frozen=True)
class Document:
    path: Path
    blocks: tuple[Block, ...]
    uses: tuple[Document, ...] = ()
    displays: DisplayCounts | None = None  # of notes
    files: tuple[Path, ...] = ()  # the other files that notes read
    warnings: tuple[tuple[Place, str], ...] = ()


def as_lemma(block: Block) -> Claim | None:
    """What the block says once all its steps hold. None if it states no formula."""
    conclusions = _conclusions(block)
    if not conclusions:
        return None
    assumptions = [assumption.formula for assumption in block.assumptions]
    # A step may take for granted the means that it writes, so whoever uses the lemma must supply them.
    needed = _means([step.formula for step in block.steps if step.formula])
    # A `show` must itself prove those of the steps that it uses. Format 1 did not, but had no objects.
    if any(step.keyword == "show" for step in block.steps) and any(
        map(has_objects, (*assumptions, *conclusions, *needed))
    ):
        needed = []
    given: set[Term] = set()
    if needed:
        given.update(_means([*assumptions, *conclusions]))
        given.update(part for assumption in assumptions for part in conjuncts(core(assumption)))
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
