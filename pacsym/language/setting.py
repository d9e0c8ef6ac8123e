"""What the text of some notes puts around a step."""

from __future__ import annotations

from dataclasses import dataclass

from pacsym.errors import Place
from pacsym.terms.claim import Claim
from pacsym.terms.term import TRUE, Term


@dataclass(frozen=True)
class Premise:
    """Something that a verdict may take from the text or from custom."""

    place: Place
    text: str
    role: str  # hypothesis, definition, custom, statement or display
    formula: Term = TRUE  # TRUE if it only decides how a symbol is read


@dataclass(frozen=True)
class Doubt:
    """Words that bear on a step's letters, and were not understood."""

    place: Place
    text: str


@dataclass(frozen=True)
class Earlier:
    """An earlier relation, or the two ends of a chain, as it reads at a later step."""

    numbers: tuple[int, ...]  # of the relations that it joins
    formula: Term | None  # under its hypotheses that have ended. None if only a proof would make it usable
    values: tuple[tuple[Term, Term], ...] = ()  # those of its variables that stand for something else here
    general: Claim | None = None  # where the text lets its letters take other values
    cited: bool = False
    is_for_all: bool = False  # `formula` says it of each value of a letter that was arbitrary there


@dataclass(frozen=True)
class Setting:
    number: int  # the relations of a document, steps or not, are numbered from 0
    written: str = ""  # the relation in LaTeX, with the author's macros expanded
    left: str = ""  # the part of `written` before its sign, if it is one link of a chain
    reading: tuple[Premise, ...] = ()  # the definitions, types and customs behind its formula
    granted: tuple[Premise, ...] = ()  # what a proof may use
    asserted: tuple[Premise, ...] = ()  # what the prose says in passing, with no proof
    presumed: tuple[Premise, ...] = ()  # what a counterexample must meet too
    doubts: tuple[Doubt, ...] = ()
    earlier: tuple[Earlier, ...] = ()
    rounded: Term | None = None  # what it says if its decimal is only rounded
    identical: tuple[Term, ...] = ()  # the families whose members have one law
    is_statement: bool = False
    is_annotated: bool = False
    by_contradiction: bool = False
    caveat: str = ""  # why its formula may say more than it does, so that a counterexample shows nothing
    misfits: bool = False  # it has no formula, since the shapes that the text gives do not fit


@dataclass(frozen=True)
class Given:
    """A relation that is not a step."""

    number: int
    place: Place
    role: str  # definition, hypothesis or statement
    written: str
    claim: Claim | None = None  # of a statement that is read, and understood with all its hypotheses
    reading: Claim | None = None  # what was read of a statement, which may not be all that it says


@dataclass(frozen=True)
class Theorem:
    """A theorem-like environment of the notes."""

    name: str  # its label, or else its title or line
    heading: str  # as in "Lemma (Hoeffding)"
    place: Place
    has_proof: bool


@dataclass(frozen=True)
class DisplayCounts:
    printed: int = 0
    skipped: int = 0
    without_relation: int = 0
