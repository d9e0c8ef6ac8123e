"""The open parts of a document, and the facts that were stated in each."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from pacsym.notes.context.facts import Fact, Kind, Lasts


class Validity(Enum):
    GRANTED = auto()
    INHERITED = auto()  # its section has ended, but a definition made there may bring it back
    LAPSED = auto()  # the author may still mean it
    ENDED = auto()


@dataclass(eq=False)
class Frame:
    """An open part of the document."""

    kind: str
    entries: list[Stated] = field(default_factory=list)
    introduced: dict[str, int] = field(default_factory=dict)  # when each letter was last introduced here
    reintroduced: dict[str, int] = field(default_factory=dict)  # the same, if it had a meaning before
    used: set[str] = field(default_factory=set)  # the letters and the left sides of its steps
    retracted: set[str] = field(default_factory=set)
    is_open: bool = True
    by_contradiction: bool = False
    is_supposed: bool = False  # an item of a list of hypotheses
    is_unproved: bool = False  # a theorem with no proof, which the next lines may give
    has_prose: bool = False
    gives_a_base: bool = False  # to `\log`, in words that were not understood
    speaks_of_groups: bool = False  # or of anything else whose products depend on their order


@dataclass(eq=False)
class Stated:
    fact: Fact
    frame: Frame
    time: int
    displays_before: int
    starts_case: bool = False  # "suppose also" does not
    state: Validity = Validity.GRANTED
    last_section: float = float("inf")

    @property
    def is_granted(self) -> bool:
        return self.state is Validity.GRANTED

    @property
    def kind(self) -> Kind:
        return self.fact.kind

    @property
    def case(self) -> int:
        """Of two hypotheses that cannot both be meant, the one with the greater number is."""
        return (2 * self.displays_before + (self.fact.lasts <= Lasts.PARAGRAPH)) * self.starts_case
