"""Which facts are in force at each point of a document."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from pacsym.notes.context.facts import Fact, Kind, Lasts
from pacsym.notes.context.letters import FAMILY, Letters
from pacsym.notes.formulas import angles
from pacsym.notes.syntax.nodes import Nodes, spell
from pacsym.notes.syntax.separators import has

_MAX_FOR_A_LETTER = 60
MAX_LETTERS = 60
_SECTIONS_REMEMBERED = 2
EVERY_LETTER = ""
_OUTLIVED = ("section", "item", "box", "case", "definition", "assumption")
_GRANTING = (Kind.HYPOTHESIS, Kind.INDEPENDENCE, Kind.SAME_LAW, Kind.CUSTOM)
_STATING = (Kind.DEFINITION, *_GRANTING)
_DESCRIBING = (Kind.INTRODUCTION, Kind.DEFINITION, *_GRANTING)


class Validity(Enum):
    GRANTED = auto()
    INHERITED = auto()  # its section has ended, but a definition made there may bring it back
    LAPSED = auto()  # the author may still mean it
    ENDED = auto()


_GRANTED = (Validity.GRANTED,)
_NOT_ENDED = (Validity.GRANTED, Validity.INHERITED, Validity.LAPSED)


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
    has_other_norms: bool = False  # than the Euclidean one
    has_other_products: bool = False  # than the usual inner product of real vectors

    @property
    def recent(self) -> list[Stated]:
        return self.entries[-200:]


@dataclass(eq=False, slots=True)
class Stated:
    fact: Fact
    frame: Frame
    time: int
    displays_before: int
    starts_case: bool = False  # "suppose also" does not
    state: Validity = Validity.GRANTED
    last_section: float = float("inf")
    kind: Kind = field(init=False)

    def __post_init__(self) -> None:
        self.kind = self.fact.kind

    @property
    def is_granted(self) -> bool:
        return self.state is Validity.GRANTED

    @property
    def case(self) -> int:
        """Of two hypotheses that cannot both be meant, the one with the greater number is."""
        return (2 * self.displays_before + (self.fact.lasts <= Lasts.PARAGRAPH)) * self.starts_case


class FactsInForce:
    def __init__(self) -> None:
        self.frames = [Frame("document")]
        self.time = self.displays = self.sections = 0
        self.logarithm, self.angles_in_doubt = "log", ""
        self._by_letter: defaultdict[str, list[Stated]] = defaultdict(list)
        self._entries: dict[Fact, Stated] = {}
        self._temporary: list[Stated] = []
        self._last_paragraph: list[Stated] = []
        # The latest times in any open frame.
        self._introduced: dict[str, int] = {}
        self._reintroduced: dict[str, int] = {}

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def meaning_of_log(self) -> str:
        """Empty where an open part gives it a base that was not understood."""
        is_in_doubt = self.logarithm == "log" and any(frame.gives_a_base for frame in self.frames)
        return "" if is_in_doubt else self.logarithm

    def notice_angles(self, formulas: Sequence[Nodes], introduced: bool, in_degrees: bool = False) -> None:
        """What the author says of angles holds to the end of the document."""
        if in_degrees or angles.are_in_degrees(formulas):
            self.angles_in_doubt = angles.IN_DEGREES
        elif any(angles.is_redefinition(nodes, introduced) for nodes in formulas):
            self.angles_in_doubt = angles.OWN_DEFINITION

    def notice_geometry(self, formulas: Sequence[Nodes], are_given: bool, said: Collection[str] = ()) -> None:
        """A norm that is spoken of as `\\|\\cdot\\|`, or is defined, is another to the end of the section."""
        frame = next(frame for frame in reversed(self.frames) if frame.kind in ("section", "document"))
        heads = [
            nodes[0] for nodes in formulas if nodes and nodes[0].sub is None and nodes[0].kind == "group"
        ]
        defined = [nodes[0] for nodes in formulas if are_given and has(nodes[1:2], ("=", ":="))]
        own = [
            n for n in heads if has(n.inside[:1], (r"\cdot", ".")) or (n in defined and n.opens(r"\langle"))
        ]
        frame.has_other_products |= "other_product" in said or any(node.opens(r"\langle") for node in own)
        has_norm = "other_norm" in said or any(node.opens(r"\lVert") for node in own)
        frame.has_other_norms |= frame.has_other_products or (has_norm and "euclidean" not in said)

    def open(self, kind: str) -> Frame:
        if kind not in ("item", "case"):  # the sentence before a list may lead into it
            self.expire(Lasts.PARAGRAPH)
        self.sections += kind == "section"
        self.displays += kind == "theorem"  # so that its hypotheses come after those of the text
        self.frames.append(Frame(kind, by_contradiction=self.frame.by_contradiction))
        return self.frame

    def close(self, merges: bool = False) -> None:
        """With `merges`, what was said in the frame goes on in the one around it."""
        frame = self.frame
        if merges:
            outer = self.frames[-2]
            outer.introduced |= frame.introduced
            outer.reintroduced |= frame.reintroduced
            outer.has_prose |= frame.has_prose
            for entry in frame.entries:
                entry.frame = outer
                is_case = Lasts.CASE <= entry.fact.lasts <= Lasts.SUPPOSITION and not frame.is_supposed
                entry.state = Validity.LAPSED if is_case and entry.is_granted else entry.state
            outer.entries += frame.entries
        else:
            for letter in frame.introduced if frame.kind in _OUTLIVED else ():
                for entry in self._recent(letter):
                    if not entry.is_granted and self._is_hidden(entry):
                        entry.state = Validity.ENDED
            for entry in frame.entries:
                self._outlive(entry, frame)
        self.frames.pop().is_open = False
        self._update_times(frame.introduced)

    def _update_times(self, letters: Iterable[str]) -> None:
        for letter in letters:
            self._introduced[letter] = max([frame.introduced.get(letter, 0) for frame in self.frames])
            self._reintroduced[letter] = max([frame.reintroduced.get(letter, 0) for frame in self.frames])

    def _outlive(self, entry: Stated, frame: Frame) -> None:
        fact, kind = entry.fact, frame.kind
        is_for_good = entry.is_granted and fact.lasts >= Lasts.PART
        if frame.is_unproved and entry.state is not Validity.ENDED and fact.kind is not Kind.TYPE:
            entry.state, entry.last_section = Validity.LAPSED, self.sections + 1
        elif kind not in _OUTLIVED or entry.state is Validity.ENDED or self._is_hidden(entry):
            entry.state = Validity.ENDED
        elif kind in ("definition", "case") and not (is_for_good and fact.kind is Kind.DEFINITION):
            entry.state = Validity.INHERITED if is_for_good and kind == "definition" else Validity.ENDED
            entry.last_section = self.sections
        else:
            entry.state = Validity.INHERITED if is_for_good else Validity.LAPSED
            entry.last_section = min(entry.last_section, self.sections + _SECTIONS_REMEMBERED)

    def expire(self, longest: Lasts) -> None:
        """A sentence or a paragraph has ended."""
        for entry in self._temporary:
            if entry.fact.lasts > longest:
                continue
            if entry.is_granted:
                entry.state, entry.last_section = Validity.LAPSED, self.sections
            # A doubt in a clause is about the display that it led to, if there was one.
            is_spent = entry.kind is Kind.DOUBT and self._is_spent(entry)
            is_over = is_spent and entry.fact.lasts is Lasts.CLAUSE < longest
            if is_over or entry.fact.lasts < longest is Lasts.PARAGRAPH:
                entry.state = Validity.ENDED
        self._temporary = [entry for entry in self._temporary if entry.state is not Validity.ENDED][-200:]
        if longest is Lasts.PARAGRAPH:
            self.reset(Lasts.CASE, spent_only=True)
            for entry in self._last_paragraph:
                entry.state = entry.state if entry.kind is Kind.HYPOTHESIS else Validity.ENDED
            self._last_paragraph, self._temporary = self._temporary, []

    def _is_spent(self, entry: Stated) -> bool:
        """Whether a display has had it."""
        return entry.displays_before < self.displays

    def reset(self, longest: Lasts = Lasts.SUPPOSITION, spent_only: bool = False) -> list[Fact]:
        """After "in general" or "otherwise", no supposition of this part holds. Returns those that did."""
        recent = [e for e in self.frame.recent if e.state is not Validity.ENDED and e.kind in _STATING]
        entries = [e for e in recent if e.fact.lasts <= longest and (self._is_spent(e) or not spent_only)]
        for entry in entries:
            entry.state = Validity.LAPSED
        return [entry.fact for entry in entries]

    def generalise(self, is_outright: bool) -> None:
        """After "in general", any hypothesis of this part that a display has had may have been special.

        "Without this assumption" says so outright, also of one that no display has had.
        """
        for entry in self.frame.recent:
            is_spent = (is_outright or self._is_spent(entry)) and entry.is_granted
            is_hypothesis = entry.kind in _GRANTING and not entry.fact.defines
            if is_spent and is_hypothesis and entry.fact.lasts is Lasts.PART:
                entry.state = Validity.LAPSED

    def lapse(self, letters: Letters) -> None:
        """These letters are described anew, and what was said of them may no longer be meant."""
        for entry in self.visible(letters, *_STATING):
            is_value = entry.kind is Kind.DEFINITION and entry.fact.letters == entry.fact.subjects
            if entry.time < self.time and (entry.kind in _GRANTING or is_value):
                entry.state = Validity.LAPSED

    def undefine(self, letters: Letters) -> None:
        """After "for convex $f$", a formula for `f` may no longer be meant."""
        for entry in self.visible(letters, Kind.DEFINITION):
            if entry.time < self.time and len(entry.fact.head) > 1:
                entry.state = Validity.LAPSED

    def retract(self, letters: Letters, meaning: str) -> None:
        self.frame.retracted |= {meaning} - {""}
        for entry in (entry for frame in self.frames for entry in frame.recent):
            is_about = entry.kind in _GRANTING and entry.fact.subjects & letters
            if entry.fact.meaning == meaning if meaning else is_about:
                entry.state = Validity.ENDED

    def keep(self, letters: Letters) -> None:
        """These letters keep their definitions, whatever has been introduced since."""
        for letter in sorted(letters):
            about = (entry for entry in self._recent(letter) if letter in entry.fact.subjects)
            found = [entry for entry in about if entry.kind is Kind.DEFINITION]
            if found and not self._is_in_force(found[0]):
                self._inherit(self._enter(found[0].fact, self.frame, self.time))

    def add(self, fact: Fact, starts_case: bool = False) -> Fact:
        frame = self.frames[0] if fact.lasts is Lasts.DOCUMENT else self.frame
        if fact.kind is Kind.DEFINITION:
            fact = self._define(fact)
        elif fact.kind is Kind.ASSERTION:  # it may hold only under the conditions of the moment
            fact = replace(fact, lasts=min([fact.lasts, Lasts.PARAGRAPH, *self._conditions()]))
        elif fact.kind is Kind.INTRODUCTION:
            self._introduce(fact.subjects, frame)
        elif fact.kind is Kind.HYPOTHESIS and fact.lasts <= Lasts.SUPPOSITION and starts_case:
            for entry in self.visible(fact.subjects, Kind.HYPOTHESIS):
                is_earlier_case = entry.frame is frame and entry.case < 2 * self.displays
                if is_earlier_case and entry.fact.lasts <= Lasts.SUPPOSITION:
                    entry.state = Validity.LAPSED if entry.fact.letters != fact.letters else Validity.ENDED
        elif fact.kind is Kind.DOUBT and starts_case and fact.lasts <= Lasts.SUPPOSITION:
            # "Now suppose that they form a martingale"
            for entry in self.visible(fact.subjects, Kind.INDEPENDENCE):
                if self._is_spent(entry):
                    entry.state = Validity.LAPSED if fact.lasts >= Lasts.CASE else entry.state
        if fact.kind in (*_GRANTING, Kind.DOUBT):
            fact = replace(fact, subjects=fact.subjects | self._behind(fact.subjects))
        self._enter(fact, frame, self.time).starts_case = starts_case
        return fact

    def _conditions(self) -> list[Lasts]:
        """How long each passing condition lasts."""
        entries = [entry for entry in self._temporary if entry.is_granted]
        return [entry.fact.lasts for entry in entries if entry.kind in (Kind.HYPOTHESIS, Kind.DOUBT)]

    def _define(self, fact: Fact) -> Fact:
        head = spell(fact.head)
        for entry in self._about(
            min(fact.subjects), (Validity.INHERITED, Validity.LAPSED), [Kind.DEFINITION]
        ):
            entry.state = Validity.ENDED if spell(entry.fact.head) == head else entry.state
        for entry in self.visible(fact.subjects, Kind.DEFINITION):
            if spell(entry.fact.head) == head and entry.time < self.time:
                self._introduce(fact.subjects if len(fact.head) == 1 else (), self.frame)
                if entry.frame is self.frame:
                    entry.state = Validity.ENDED
                    conditions = [e for e in self._temporary if e.time == self.time and e.is_granted]
                    fact = replace(fact, lasts=min([fact.lasts, *[e.fact.lasts for e in conditions]]))
        # "If x > 0, let f(x) = x" says nothing of other values.
        is_conditional = len(fact.head) > 1 and min(self._conditions(), default=Lasts.PART) <= Lasts.SENTENCE
        return replace(fact, lasts=Lasts.SENTENCE) if is_conditional else fact

    def _introduce(self, letters: Iterable[str], frame: Frame) -> None:
        for letter in letters:
            if any(entry.time < self.time for entry in self._about(letter, kinds=_DESCRIBING)):
                frame.reintroduced[letter] = self.time
            frame.introduced[letter] = self.time
            self._update_times([letter])

    def _enter(self, fact: Fact, frame: Frame, time: int) -> Stated:
        entry = self._entries[fact] = Stated(fact, frame, time, self.displays)
        frame.entries.append(entry)
        for letter in fact.subjects | fact.letters | ({EVERY_LETTER} if not fact.subjects else set()):
            self._by_letter[letter].append(entry)
        if fact.lasts <= Lasts.PARAGRAPH:
            self._temporary.append(entry)
        return entry

    def _is_in_force(self, entry: Stated) -> bool:
        return entry.is_granted and not self._is_hidden(entry)

    def in_force(self, frame: Frame) -> list[Stated]:
        return list(filter(self._is_in_force, frame.entries))

    def reopen(self, frame: Frame, granted: Iterable[Stated], lapsed: Iterable[Stated]) -> None:
        """Go back into a theorem, for its proof."""
        again = self.open("theorem")
        again.introduced, again.reintroduced = dict(frame.introduced), dict(frame.reintroduced)
        self._update_times(again.introduced)
        again.used, again.has_prose = frame.used, frame.has_prose
        for state, entries in ((Validity.GRANTED, granted), (Validity.LAPSED, lapsed)):
            for entry in entries:
                copy = self._enter(entry.fact, again, entry.time)
                copy.state, copy.starts_case = state, entry.starts_case
        self._temporary = []

    def holds(self, fact: Fact) -> bool:
        return fact in self._entries and self._is_in_force(self._entries[fact])

    def grants(self, fact: Fact) -> bool:
        is_definition = fact.kind is Kind.DEFINITION
        return self.holds(fact) and (is_definition or not self.is_overruled(self._entries[fact]))

    def introduced_at(self, letter: str) -> int:
        return self._introduced.get(letter, 0)

    def is_new(self, letter: str) -> bool:
        """Whether nothing in force describes it, and no step has used it."""
        return not self.is_used(letter) and not any(self._about(letter, _GRANTED, _DESCRIBING))

    def is_used(self, written: str) -> bool:
        return any(written in frame.used for frame in self.frames)

    def _recent(self, letter: str) -> list[Stated]:
        """The latest first."""
        entries = self._by_letter.get(letter)
        if not entries:
            return []
        start, ended, sections = max(len(entries) - 4 * _MAX_FOR_A_LETTER, 0), Validity.ENDED, self.sections
        entries[start:] = [e for e in entries[start:] if e.state is not ended and e.last_section >= sections]
        if not start:
            return entries[::-1]
        # What was said first, such as "throughout", outlasts the many remarks since.
        return (entries[: min(start, _MAX_FOR_A_LETTER)] + entries[start:])[::-1]

    def _is_hidden(self, entry: Stated) -> bool:
        fact, time, introduced = entry.fact, entry.time, self._introduced
        if entry.kind is Kind.DOUBT and fact.subjects:
            return all(time < introduced.get(letter, 0) for letter in fact.letters or fact.subjects)
        is_definition = entry.kind is Kind.DEFINITION
        for letter in fact.letters:
            times = self._reintroduced if is_definition and letter not in fact.subjects else introduced
            if time < times.get(letter, 0):
                return True
        return False

    def _about(
        self, letter: str, states: Container[Validity] = _NOT_ENDED, kinds: Container[Kind] | None = None
    ) -> Iterator[Stated]:
        since = self.introduced_at(letter)
        for entry in self._recent(letter):
            if kinds is None or entry.kind in kinds:
                is_current = entry.time >= since and entry.state in states
                is_subject = letter in entry.fact.subjects or not letter
                if is_current and is_subject and not self._is_hidden(entry):
                    yield entry

    def visible(self, letters: Iterable[str], *kinds: Kind) -> list[Stated]:
        """Only those of these kinds, if any are named."""
        return [entry for letter in sorted(letters) for entry in self._about(letter, _GRANTED, kinds or None)]

    def _behind(self, letters: Letters) -> Letters:
        definitions = [entry.fact for entry in self.visible(letters, Kind.DEFINITION)]
        return frozenset[str]().union(*[fact.letters for fact in definitions])

    def _inherit(self, definition: Stated) -> None:
        """A symbol from an earlier section brings along what was said of the letters of its definition."""
        retracted = set[str]().union(*[frame.retracted for frame in self.frames])
        waiting, seen = sorted(definition.fact.letters), set(definition.fact.letters)
        while waiting and len(seen) < MAX_LETTERS:
            entries = list(self._about(waiting.pop()))
            if any(e.is_granted and e.kind in _DESCRIBING and e.time > definition.time for e in entries):
                entries = [entry for entry in entries if entry.kind in (Kind.TYPE, Kind.DEFINITION)]
            for entry in reversed(entries):
                fact, is_inherited = entry.fact, entry.state is Validity.INHERITED
                if is_inherited and fact.meaning not in retracted and not self.holds(fact):
                    self._enter(fact, self.frame, entry.time)
                    waiting += sorted(fact.letters - seen)
                    seen |= fact.letters

    def entries_for(self, letter: str) -> list[Stated]:
        entries = list(self._about(letter))
        granted = [e for e in entries if e.is_granted and e.kind in (*_DESCRIBING, Kind.ASSERTION)]
        inherited = [e for e in entries if e.state is Validity.INHERITED and e.kind is Kind.DEFINITION]
        if inherited and not granted and not self.is_used(letter):
            self._inherit(self._enter(inherited[0].fact, self.frame, inherited[0].time))
            entries = list(self._about(letter))
        # What is said of a vector or a sample bears on its entries.
        stem = self._about(letter.removesuffix(FAMILY)) if letter.endswith(FAMILY) else ()
        return entries + [entry for entry in stem if entry.kind in (Kind.DOUBT, Kind.TYPE)]

    def is_overruled(self, entry: Stated) -> bool:
        """After "take $t = 2x$", that $t > 0$ has to be proved."""
        definitions = self.visible(entry.fact.letters, Kind.DEFINITION)
        return any(other.time > entry.time and len(other.fact.head) == 1 for other in definitions)
