"""Follows the clauses of a sentence.

Each cue, such as "let", "if" or "hence", sets the mood in which the next formulas are read, and how long what
they say lasts.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from pacsym.notes.context.facts import Fact, FactSource, Kind, Lasts, quantified
from pacsym.notes.context.shapes import Quantifier, Subject, letters_of, places_letters
from pacsym.notes.document.parts import quoted
from pacsym.notes.phrases import PROPERTY, UNKNOWN
from pacsym.notes.prose.descriptions import DESCRIBING
from pacsym.notes.prose.events import NEUTRAL, Event, LeadIn, Transition
from pacsym.notes.prose.tagging import DISPLAY, FORMULA, REFERENCE, Phrase, items_of
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.separators import has, is_relation

DEFINING_MOODS = ("introduce", "define", "choose", "where")
GRANTING = {
    **{"if": Lasts.SENTENCE, "for": Lasts.PARAGRAPH, "each": Lasts.PARAGRAPH},
    **{"suppose": Lasts.SUPPOSITION, "case": Lasts.CASE},
    **dict.fromkeys(DEFINING_MOODS, Lasts.PART),
}
CONDITIONS = ("if", "for", "each")
ASSERTING = ("conclude", "reason", "quote")
UNASSERTED = ("want", "hope", "iff", "retract")
CUES = (*GRANTING, *ASSERTING, *UNASSERTED, "such", "exists", "solve", "name", "apply")
_BREAKS = (",", ";", ":", "and", "(", ")")
_BEFORE_A_CLAUSE = ("", ",", ";", ":", "and", "conclude", "reset", "also", "now", "reason")


class Clauses:
    def __init__(self, phrases: Sequence[Phrase], mood: str) -> None:
        self.phrases, self.position = phrases, 0
        self.kinds = ["is" if phrase.kind == "has" else phrase.kind for phrase in phrases]
        self.events: list[Event] = []
        self.is_question = "?" in self.kinds
        self.mood = "want" if self.is_question else mood
        self.lasts = GRANTING.get(mood, Lasts.PART)
        self.outer: str | None = None  # the mood that a "for all" interrupts
        self.start = self.since_display = 0
        self.is_clear = True  # every word since the cue is understood
        self.denied = self.hoping = self.applying = self.in_predicate = False
        self.has_object = mood in GRANTING  # something has been introduced for a "such that" to restrict
        self.subjects: list[Subject] = []
        self.stated: list[Fact] = []  # the facts that a later "for all", "or" or "is false" bears on
        self.group: list[Fact] = []  # all those since the cue, which a hedge bears on
        self.hedged = False  # what follows is qualified by words that are not understood
        self.claims = False  # what follows is claimed or mentioned, and not supposed
        self.longest = Lasts.DOCUMENT
        self.quantifiers: tuple[Quantifier, ...] = ()
        self.qualified: LeadIn | None = None  # the display that a "where" clause belongs to

    def kind_at(self, offset: int) -> str:
        """Offset 0 is the next phrase, and -1 the one just taken."""
        position = self.position + offset
        return self.kinds[position] if 0 <= position < len(self.kinds) else ""

    @property
    def grants(self) -> bool:
        return self.mood in GRANTING

    def author(self, whole_clause: bool = True) -> FactSource:
        end = self.position
        while whole_clause and end < len(self.kinds) and self.kinds[end] in (*DESCRIBING, "is", FORMULA):
            end += 1
        items = items_of(self.phrases[self.start : end])
        return FactSource(self.phrases[self.position - 1].place, quoted(items[-40:]))

    def cue(self, kind: str) -> None:
        before = self.kind_at(-2)
        if kind == "case" and self.position > 1:  # "the other case is similar"
            self.events.insert(0, Transition("reset"))
        if (kind == "case" and self.position > 1) or (kind == "for" and self.mood == "solve"):
            return
        if kind == "conclude" and before in ("want", "choose", "suppose"):  # "il faut donc que"
            return
        if kind == "exists" and self.mood == "suppose" and not self.denied and not self.is_question:
            kind = "introduce"  # "suppose that there is an $L$ such that"
        if kind == "conclude" and self.grants and before == FORMULA and self.mood not in CONDITIONS:
            self.doubt_if_implication()
        introduces = before == FORMULA and self.mood == "introduce"
        if kind == "define" and introduces and self.kind_at(0) in ("the", "a"):
            self.kinds[self.position - 1], self.in_predicate = "is", True  # "let $x$ denote the ..."
            return
        if kind == "name" and self.grants and self.mood not in CONDITIONS:
            self.is_clear = True
            return
        if kind == "such":  # it also serves for "so that"
            kind = "where" if self.has_object else "conclude"
        self.hoping |= kind == "hope"
        self.applying |= kind == "apply" or (kind == "where" and before == REFERENCE)  # "(3) with $x = 2$"
        self.has_object = kind in (*GRANTING, "exists") or (self.has_object and kind not in ASSERTING)
        self.find_qualified(kind, before)
        if self.denied and kind == "conclude" and before not in _BREAKS:
            return
        if self.is_question or (self.mood in UNASSERTED and kind not in ("conclude", *UNASSERTED)):
            return
        if kind == "where":
            self.where()
        else:
            self.open_clause(kind, before)

    def doubt_if_implication(self) -> None:
        """ "Suppose that $A$ implies $B$" does not suppose $A$."""
        if self.mood == "suppose" and self.phrases[self.position - 1].name != "then":
            self.doubt_stated()

    def find_qualified(self, kind: str, before: str) -> None:
        follows_display = before == DISPLAY or (before == "," and self.kind_at(-3) == DISPLAY)
        is_next_case = kind in CONDITIONS and before in ("and", ";")
        if follows_display and kind in ("where", *CONDITIONS):
            self.qualified = self.qualified or self.last_lead
        elif is_next_case or kind not in ("where", "define", *CONDITIONS) or self.is_comment(kind):
            self.qualified = None
        has_ended = self.last_lead or "conclude" in self.kinds[1 : self.position]
        if kind == "if" and has_ended and not self.qualified:
            self.events.append(Transition("end"))

    def is_comment(self, kind: str) -> bool:
        """In "where the last term vanishes if $x = 0$", the condition is not the display's."""
        return kind in CONDITIONS and not (self.is_clear and (self.group or self.subjects))

    @property
    def last_lead(self) -> LeadIn | None:
        return next((event for event in reversed(self.events) if isinstance(event, LeadIn)), None)

    def open_clause(self, kind: str, before: str) -> None:
        if kind == "if" and before not in _BREAKS:
            self.doubt_stated()  # "f(x) = 1 if x > 0"
        is_inner = kind == "if" and self.mood == "suppose" and before not in _BREAKS and not self.group
        follows_cue = before in ("plain", ",", "suppose", "where", "such", "if")
        awaits_hypothesis = (
            self.mood in ("suppose", "where", "if")
            and follows_cue
            and (not self.subjects or "such" in (before, self.kind_at(-3)))
        )
        if kind in ("for", "each") and (self.stated or awaits_hypothesis):
            self.outer = self.mood if self.outer is None else self.outer
        else:
            is_embedded = kind in CONDITIONS and before not in _BEFORE_A_CLAUSE and not self.qualified
            self.outer, self.stated, self.quantifiers, self.start = None, [], (), self.position - 1
            # In "it holds for $n > 1$", the condition is about that sentence alone.
            self.lasts = Lasts.CLAUSE if is_embedded else GRANTING.get(kind, Lasts.PART)
            self.lasts = Lasts.CASE if self.phrases[self.position - 1].name == "first" else self.lasts
            self.group, self.claims = [], kind in GRANTING and kind not in CONDITIONS and self.is_mentioned()
            self.hedged = is_inner or (self.hedged and kind not in ASSERTING)
            if self.qualified and kind in CONDITIONS:
                self.lasts = min(self.lasts, Lasts.SENTENCE)
            if self.qualified and kind == "if":
                self.lasts = Lasts.CLAUSE
                self.events.append(Transition("end"))
        self.events += [Transition("case")] * (kind == "case")
        self.mood = "retract" if self.denied and kind == "suppose" else kind
        self.denied &= kind not in ("conclude", "suppose")
        self.is_clear, self.subjects, self.in_predicate = True, [], False

    def is_mentioned(self) -> bool:
        """As "assume" is in "some authors assume"."""
        lead_in = takewhile(lambda kind: kind not in _BREAKS, reversed(self.kinds[: self.position - 1]))
        is_start = self.phrases[self.position - 1].name == "start"  # "the method starts from"
        return not self.grants and not is_start and not {UNKNOWN, "loaded", "hope"}.isdisjoint(lead_in)

    def where(self) -> None:
        """It goes on in the mood of a hypothesis, and otherwise starts one."""
        self.end_quantifier()
        self.hedged |= self.describes_a_noun()
        self.claims = not self.qualified and (self.claims or self.mood in ASSERTING)
        if self.qualified or self.mood not in (*GRANTING, "exists"):
            self.lasts = Lasts.PART
        if self.qualified or self.mood != "exists":
            self.mood = "apply" if self.applying and not self.qualified else "where"
        self.is_clear, self.stated = True, []
        self.in_predicate &= self.kind_at(0) == PROPERTY

    def describes_a_noun(self) -> bool:
        """As the relation does in "unlike the noiseless case, where $\\sigma = 0$"."""
        if self.qualified or self.position < 4 or self.kind_at(-2) != "," or self.kind_at(0) != FORMULA:
            return False
        noun, nodes = self.phrases[self.position - 3], self.phrases[self.position].slots[0].nodes
        is_vague = not self.grants and noun.kind in (UNKNOWN, "loaded", "case")
        is_spoken_of = is_vague or "event" in (noun.name, self.phrases[self.position - 4].name)
        return is_spoken_of and has(nodes, vocabulary.COMPARISONS) and self.kind_at(1) != "is"

    def end_quantifier(self) -> None:
        if self.outer is not None:
            self.mood, self.outer = self.outer, None

    def end_condition(self) -> None:
        self.mood, self.subjects, self.in_predicate = NEUTRAL, [], False
        self.end_quantifier()

    def mark(self, kind: str) -> None:
        if kind == "is":
            self.in_predicate = True
        elif kind == "deny":
            self.doubt_stated()
            self.denied = True
        elif kind == "or" and self.grants and self.kind_at(-2) == ",":
            self.hedge("hedge")
        elif kind == "or" and self.kind_at(0) in (FORMULA, DISPLAY, PROPERTY, "is", "a", "deny", "plain"):
            self.doubt_stated()
            self.mood, self.is_clear = "iff" if self.grants else NEUTRAL, False
        elif kind == "otherwise" and (self.grants or self.stated) and self.mood not in CONDITIONS:
            self.hedge("hedge")  # "let $f = 1$ on $A$, and 0 otherwise"
        elif kind in ("reset", "general", "otherwise") and self.grants:
            self.events.insert(0, Transition(kind, meaning=self.phrases[self.position - 1].name))
        elif kind == "base_two":  # it may come after the display, in a "where" clause
            self.events.insert(0, Transition(kind))
        elif kind in ("reset", "general", "otherwise", "absurd", "contradiction"):
            self.events.append(Transition(kind, meaning=self.phrases[self.position - 1].name))
        elif kind == "keep":
            self.events.append(Transition(kind, letters_of(self.subjects)))
        elif kind in _BREAKS:
            self.pause(kind)

    def pause(self, kind: str) -> None:
        if kind not in ("and", "(") and self.kind_at(0) not in ("for", "each") and not self.lists_on():
            self.stated = []
        starts_anew = kind == ":" and (self.kind_at(0), self.kind_at(1)) == (FORMULA, "is")
        self.mood = NEUTRAL if starts_anew and self.mood == "conclude" else self.mood
        if kind == ";" or starts_anew or (kind in (",", ":") and self.mood in CONDITIONS):
            self.denied = False
        self.hedged &= kind != ";"
        if kind in (":", ";") or (kind == "and" and self.kind_at(-2) == ","):
            self.start = self.position
        if self.mood in CONDITIONS and kind in (",", ";", ":", ")") and not self.condition_goes_on():
            self.end_condition()
        elif self.grants and (kind == ";" or (kind == ":" and self.mood == "case" and self.subjects)):
            self.mood = NEUTRAL
        self.is_clear |= kind != "(" and self.mood == NEUTRAL

    def lists_on(self) -> bool:
        return self.grants and self.kind_at(0) == FORMULA and self.kind_at(-2) == FORMULA

    def condition_goes_on(self) -> bool:
        """In "if $a > 0$, $b > 0$, then", but not in "if $a > 0$, $a^2 > 0$"."""
        if self.kind_at(0) != FORMULA:
            return self.kind_at(0) in ("and", "where", "such") and self.kind_at(1) != "conclude"
        nodes, later = self.phrases[self.position].slots[0].nodes, self.kinds[self.position + 1 :]
        goes_on = self.qualified or "conclude" in later or (DISPLAY in later and "and" not in later[:1])
        is_condition = self.mood == "if" or places_letters(nodes) or not is_relation(nodes)
        return bool(goes_on) and is_condition

    def hedge(self, name: str) -> None:
        if name == "dependence":
            self.events.insert(0, Transition("retract", meaning="independent"))
        if name == "aside" and self.start == 0 and not self.events and not self.grants:
            self.longest = Lasts.CASE  # "for example, let $n = 2$"
            return
        if name != "aside" and (self.grants or self.stated or self.in_predicate):
            self.rewrite(Fact.unsure, self.group)
        self.hedged, self.qualified = True, self.qualified if name != "aside" else None
        self.longest = Lasts.CLAUSE if name == "aside" else self.longest

    def doubt_stated(self) -> None:
        self.rewrite(lambda fact: fact if fact.unsure() is fact else self.withdrawn(fact))

    def withdrawn(self, fact: Fact) -> Fact:
        # What is denied outside any hypothesis restricts nothing.
        return replace(fact.as_doubt(), lasts=fact.lasts if self.grants else Lasts.CLAUSE)

    def rewrite(self, change: Callable[[Fact], Fact], facts: Sequence[Fact] | None = None) -> None:
        changed = {fact: change(fact) for fact in (self.stated if facts is None else facts)}
        self.events = [changed.get(e, e) if isinstance(e, Fact) else e for e in self.events]
        self.stated, self.group = ([changed.get(f, f) for f in some] for some in (self.stated, self.group))

    def state(self, facts: Iterable[Fact], lasts: Lasts = Lasts.PART) -> None:
        if self.hoping or (self.denied and not (self.grants or self.in_predicate)):
            return
        if self.denied:
            facts, lasts = map(self.withdrawn, facts), lasts if self.grants else Lasts.CLAUSE
        self.add([quantified(fact, self.quantifiers) for fact in facts], lasts)

    def add(self, facts: Sequence[Fact], lasts: Lasts = Lasts.PART) -> None:
        lasting = [replace(fact, lasts=min(lasts, self.lasts, self.longest)) for fact in facts]
        if self.hedged:
            lasting = [fact.unsure() for fact in lasting]
        elif self.claims:
            lasting = [f if f.kind is Kind.DEFINITION or f.defines else f.as_claim() for f in lasting]
        self.stated += lasting
        self.group += lasting
        self.put(lasting)

    def put(self, events: Sequence[Event]) -> None:
        """What a "where" clause says comes before the display that it belongs to."""
        at = self.events.index(self.qualified) if self.qualified else len(self.events)
        self.events[at:at] = events

    def after_display(self) -> None:
        self.start, self.subjects, self.in_predicate, self.stated = self.position, [], False, []
        self.group, self.hedged = [], False
        if "and" not in (self.kind_at(0), self.kind_at(0) == "," and self.kind_at(1)):
            self.mood = "conclude" if self.mood == "conclude" else "want" if self.is_question else NEUTRAL
            self.quantifiers, self.denied, self.claims, self.qualified = (), False, False, None
        self.is_clear = True
