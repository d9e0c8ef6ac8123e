"""What reading a sentence gives: facts, displays, and changes to what is in force."""

from __future__ import annotations

from dataclasses import dataclass, field

from pacsym.language.setting import Doubt
from pacsym.notes.context.facts import Fact, Lasts
from pacsym.notes.context.letters import Letters
from pacsym.notes.context.shapes import Quantifier
from pacsym.notes.sources.math_mode import Display

NEUTRAL = ""  # the mood before any cue
INLINE = "inline"  # the environment of a chain that is written in the prose


@dataclass(eq=False)
class LeadIn:
    """A display, and what its sentence says that it is."""

    display: Display
    mood: str = NEUTRAL  # one of the cues; `deny` and `hope` win over the others
    adjoins: bool = False  # it is what the cue speaks of, with nothing unknown in between
    lasts: Lasts = Lasts.PART
    has_words: bool = False
    follows_verb: bool = False  # as in "the likelihood is"
    solves: bool = False  # as after "setting it to zero gives"
    restricts: bool = False  # it follows "such that"
    rewrites: bool = False  # it follows "write", which may only expand what has a meaning already
    is_partial: bool = False  # its sentence goes on with "and 0 otherwise"
    names_event: bool = False  # as after "consider the event"
    is_hedged: bool = False  # it goes on with "with high probability" or the like
    unread: str = ""  # why its sentence does not claim it as it stands
    quantifiers: tuple[Quantifier, ...] = ()
    doubts: list[Doubt] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)  # those of the library that it names
    words: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Transition:
    """`kind` is a cue; `end` for that of a condition; `afresh` or `undefine` for letters described anew."""

    kind: str
    letters: Letters = frozenset()
    meaning: str = ""


Event = Fact | LeadIn | Transition
