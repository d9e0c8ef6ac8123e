"""What a reader makes of a file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pacsym.errors import Place
from pacsym.language.setting import DisplayCounts, Given, Setting, Theorem
from pacsym.terms.claim import Hint, Tag
from pacsym.terms.term import Term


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
