"""Reads one sentence: what it grants, what it only mentions, and what it says its displays are.

Each cue, such as "let", "if" or "hence", sets the mood in which the next formulas are read. A formula is
granted only where the words before it are understood. Anything else is at most a doubt.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from pacsym.language.setting import Doubt
from pacsym.latex import vocabulary
from pacsym.latex.displays import Display
from pacsym.latex.nodes import Nodes, has, split
from pacsym.notes.descriptions import DESCRIBING, describe, letters_of
from pacsym.notes.facts import (
    Author,
    Fact,
    Kind,
    Lasts,
    Quantifier,
    Subject,
    is_head,
    is_range,
    is_recurrence,
    placed_by,
    quantified,
    subjects_of,
)
from pacsym.notes.letters import Letters, is_symbol, key_of, letters_in
from pacsym.notes.parts import Inline, Reference, Word, quoted
from pacsym.notes.phrases import PROPERTY, RESULT, UNKNOWN, meanings
from pacsym.notes.tagging import DISPLAY, FORMULA, Phrase

NEUTRAL, INLINE = "", "inline"
_LIFETIMES = {
    **{"if": Lasts.SENTENCE, "for": Lasts.PARAGRAPH, "each": Lasts.PARAGRAPH},
    **{"suppose": Lasts.SUPPOSITION, "case": Lasts.SUPPOSITION},
    **dict.fromkeys(("introduce", "define", "choose", "where"), Lasts.PART),
}
_CONDITIONS = ("if", "for", "each")
_ASSERTING = ("conclude", "reason", "quote")
_UNASSERTED = ("want", "hope", "iff", "retract")
_MOODS = (*_LIFETIMES, *_ASSERTING, *_UNASSERTED, "exists", "solve", "name", "apply")
_JOINING = ("plain", "and", ",", ":", "is", "they", "also")


@dataclass
class Lead:
    """A display, and what its sentence says that it is."""

    display: Display
    mood: str = NEUTRAL  # one of the cues; `deny` and `hope` win over the others
    adjoins: bool = False  # nothing but words such as "that" comes between the cue and the display
    lasts: Lasts = Lasts.PART
    has_words: bool = False
    follows_verb: bool = False  # as in "the likelihood is"
    quantifiers: tuple[Quantifier, ...] = ()
    doubts: list[Doubt] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)  # those of the library that it names
    words: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Turn:
    """A change to what is in force: `reset`, `case`, `contradiction`, `keep`, `retract` or `base_two`."""

    kind: str
    letters: Letters = frozenset()
    meaning: str = ""


Event = Fact | Lead | Turn


@dataclass
class Reading:
    events: list[Event]
    mood: str  # at its end, which the items of a list go on with
    concludes: bool
    adds: bool  # it says "also", so it starts no new case


def read_sentence(
    phrases: Sequence[Phrase], is_new: Callable[[str], bool], mood: str = NEUTRAL, in_statement: bool = False
) -> Reading:
    return _Sentence(phrases, is_new, mood, in_statement).read()


def _restricts(name: str) -> bool:
    return bool(meanings()[name].says) or name in ("independent", "identical", "iid")


class _Sentence:
    def __init__(
        self, phrases: Sequence[Phrase], is_new: Callable[[str], bool], mood: str, in_statement: bool
    ) -> None:
        self.in_statement = in_statement  # of a theorem, where what is not a hypothesis is the claim
        self.phrases, self.position = phrases, 0
        self.kinds = [phrase.kind for phrase in phrases]
        self.was_new = is_new
        self.events: list[Event] = []
        self.is_question = "?" in self.kinds
        self.mood = "want" if self.is_question else mood
        self.lasts = _LIFETIMES.get(mood, Lasts.PART)
        self.outer = NEUTRAL  # the mood that a "for all" interrupts
        self.start = 0  # of the current clause
        self.since_display = 0
        self.is_clear = True  # every word since the cue is understood
        self.denied = self.hoping = self.applying = self.in_predicate = False
        self.subjects: list[Subject] = []
        self.clause: list[Fact] = []  # the facts that a later "for all", "or" or "is false" bears on
        self.quantifiers: tuple[Quantifier, ...] = ()
        self.qualified: Lead | None = None  # the display that a "where" clause belongs to

    def read(self) -> Reading:
        while self.position < len(self.phrases):
            phrase = self.phrases[self.position]
            if phrase.kind in DESCRIBING:
                self.run()
                continue
            self.position += 1
            if phrase.kind == FORMULA:
                self.formula(phrase.slots[0], ())
            elif phrase.kind == DISPLAY:
                assert isinstance(phrase.items[0], Display)
                self.display(phrase.items[0])
            elif phrase.kind in _MOODS:
                self.cue(phrase.kind)
            else:
                self.mark(phrase.kind)
        if "throughout" in self.kinds:
            self.events = [
                replace(event, lasts=Lasts.DOCUMENT)
                if isinstance(event, Fact) and event.lasts >= Lasts.SUPPOSITION
                else event
                for event in self.events
            ]
        return Reading(self.events, self.mood, "conclude" in self.kinds, "also" in self.kinds)

    def kind_at(self, position: int) -> str:
        return self.kinds[position] if 0 <= position < len(self.kinds) else ""

    def is_new(self, letters: Letters) -> bool:
        return all(map(self.was_new, letters))

    def author(self, whole_clause: bool = True) -> Author:
        end = self.position
        while whole_clause and self.kind_at(end) in (*DESCRIBING, "is", FORMULA):
            end += 1
        items = [item for phrase in self.phrases[self.start : end] for item in phrase.items]
        return Author(self.phrases[self.position - 1].items[0].start.place, quoted(items[-40:]))

    # Cues and punctuation

    def cue(self, kind: str) -> None:
        before = self.kind_at(self.position - 2)
        if (kind == "case" and self.position > 1) or (kind == "for" and self.mood == "solve"):
            return
        if kind == "name" and self.mood in _LIFETIMES and self.mood not in _CONDITIONS:
            self.is_clear = True
            return
        self.hoping |= kind == "hope"
        self.applying |= kind == "apply"
        follows_display = (
            DISPLAY in self.kinds[max(self.position - 3, 0) : self.position - 1] and before != "and"
        )
        if follows_display and kind in ("where", *_CONDITIONS):
            self.qualified = next(e for e in reversed(self.events) if isinstance(e, Lead))
        elif kind not in ("where", "define", *_CONDITIONS) or (
            before in ("and", ";") and kind in _CONDITIONS
        ):
            self.qualified = None
        if kind == "conclude" and self.denied and before not in (",", ";", "and"):
            return
        if self.is_question or (self.mood in _UNASSERTED and kind not in ("conclude", *_UNASSERTED)):
            return
        if kind == "where":
            self.where()
            return
        if kind == "if" and self.clause and before not in (",", "and", ";"):
            self.doubt_clause()  # "f(x) = 1 if x > 0"
        binds = kind in ("for", "each") and (bool(self.clause) or self.awaits_hypothesis())
        self.outer = (self.outer or self.mood or "neutral") if binds else NEUTRAL
        if not binds:
            self.clause, self.quantifiers, self.start = [], (), self.position - 1
            self.lasts = _LIFETIMES.get(kind, Lasts.PART)
        self.events += [Turn("case")] * (kind == "case")
        self.mood = "retract" if self.denied and kind == "suppose" else kind
        self.denied &= kind not in ("conclude", "suppose")
        self.is_clear, self.subjects, self.in_predicate = True, [], False

    def awaits_hypothesis(self) -> bool:
        """As after "suppose that" and "such that"."""
        is_next = self.kind_at(self.position - 2) in ("plain", ",", "suppose", "where", "if")
        return self.mood in ("suppose", "where", "if") and is_next and not self.subjects

    def where(self) -> None:
        """It goes on in the mood of a hypothesis, and otherwise starts one."""
        self.end_quantifier()
        if self.mood not in (*_LIFETIMES, "exists") or self.qualified:
            self.lasts = Lasts.PART
        if self.mood != "exists" or self.qualified:
            self.mood = "apply" if self.applying and not self.qualified else "where"
        self.is_clear, self.clause = True, []
        self.in_predicate &= self.kind_at(self.position) == PROPERTY

    def end_quantifier(self) -> None:
        if self.outer:
            self.mood, self.outer = self.outer.replace("neutral", NEUTRAL), NEUTRAL

    def mark(self, kind: str) -> None:
        following = self.kind_at(self.position)
        if kind == "is":
            self.in_predicate = True
        elif kind == "deny":
            self.doubt_clause()
            self.denied = True
        elif kind == "or":
            if following in (FORMULA, DISPLAY, PROPERTY, "is", "a", "deny", "plain"):
                self.doubt_clause()
                self.mood = "iff" if self.mood in _LIFETIMES else NEUTRAL
                self.is_clear = False
        elif kind in ("reset", "contradiction", "base_two"):
            self.events.append(Turn(kind))
            if kind == "contradiction" and self.kind_at(self.position - 2) != "suppose":
                self.add([self.author().doubt(frozenset())], Lasts.SUPPOSITION)
        elif kind == "keep":
            self.events.append(Turn(kind, letters_of(self.subjects)))
        elif kind in (",", ";", ":", "and", "(", ")"):
            self.separator(kind, following)

    def separator(self, kind: str, following: str) -> None:
        self.clause = self.clause if kind == "and" or following in ("for", "each") else []
        if kind == ";" or (kind in (",", ":") and self.mood in _CONDITIONS):
            self.denied = False
        if kind in (":", ";") or (kind == "and" and self.kind_at(self.position - 2) == ","):
            self.start = self.position
        if (
            self.mood in _CONDITIONS
            and kind in (",", ";", ":", ")")
            and not self.condition_goes_on(following)
        ):
            self.mood = NEUTRAL
            self.end_quantifier()
            self.subjects, self.in_predicate = [], False
        elif kind == ";" or (kind == ":" and self.mood == "case" and self.subjects):
            self.mood = NEUTRAL if self.mood in _LIFETIMES else self.mood

    def condition_goes_on(self, following: str) -> bool:
        """In "if $a > 0$, $b > 0$, then", but not in "if $a > 0$, $a^2 > 0$"."""
        if following != FORMULA:
            return following in ("and", "where") and self.kind_at(self.position + 1) != "conclude"
        nodes = self.phrases[self.position].slots[0].nodes
        later = self.kinds[self.position + 1 :]
        goes_on = self.qualified or "conclude" in later or (DISPLAY in later and "and" not in later[:1])
        return bool(goes_on) and (
            is_range(nodes) or not has(nodes, vocabulary.RELATIONS) or self.mood == "if"
        )

    def doubt_clause(self) -> None:
        self.rewrite_clause(lambda fact: fact if fact.kind is Kind.INTRODUCTION else self.withdrawn(fact))

    def withdrawn(self, fact: Fact) -> Fact:
        # What is denied outside any hypothesis restricts nothing.
        return replace(fact.as_doubt(), lasts=fact.lasts if self.mood in _LIFETIMES else Lasts.SENTENCE)

    def rewrite_clause(self, change: Callable[[Fact], Fact]) -> None:
        changed = {fact: change(fact) for fact in self.clause}
        self.events = [changed.get(e, e) if isinstance(e, Fact) else e for e in self.events]
        self.clause = list(changed.values())

    # Words

    def run(self) -> None:
        """Words up to the next cue, verb, formula or mark."""
        start = self.position
        while self.kind_at(self.position) in DESCRIBING:
            self.position += 1
        run, before, following = (
            self.phrases[start : self.position],
            self.kind_at(start - 1),
            self.kind_at(self.position),
        )
        kinds = set(self.kinds[start : self.position])
        is_understood = not kinds & {UNKNOWN, "loaded"}
        if self.mood == "retract":
            self.events += [Turn("retract", meaning=p.name) for p in run if p.kind == PROPERTY]
        elif self.mood in _UNASSERTED:
            pass
        elif self.subjects and self.attaches(run, before, following):
            self.predicate(run, before, following)
        elif len(run[-1].slots) == 1 and run[0].kind in ("the", "a") and run[-1].name != "member":
            self.subjects, self.in_predicate = [], False  # "the mean $\mu$" names the letter
            is_spread = run[-1].name in ("variance", "deviation")
            self.formula(
                run[-1].slots[0], [*run[:-1], Phrase(PROPERTY if is_spread else UNKNOWN, "spread", ())]
            )
            return
        elif following == FORMULA:
            self.subjects, self.in_predicate = (
                self.subjects if before == "and" and not self.in_predicate else [],
                False,
            )
            self.position += 1
            self.formula(self.phrases[self.position - 1].slots[0], run)
            return
        else:
            self.about_no_letter(run, before, following)
        self.is_clear &= is_understood

    def attaches(self, run: Sequence[Phrase], before: str, following: str) -> bool:
        """Whether the words describe the letters just named."""
        first = next((phrase for phrase in run if phrase.kind not in ("plain", "also")), run[0])
        if before == "is" or (before == "deny" and self.in_predicate):
            return True
        if before == FORMULA:
            return following != FORMULA or first.kind == PROPERTY
        if before not in (",", "and", "where", "(") or (
            following in (FORMULA, "is") and first.kind != "they"
        ):
            return before in (",", "and", "where") and bool(first.slots)
        return first.kind in (PROPERTY, "the", "a", "they", "loaded")

    def predicate(self, run: Sequence[Phrase], before: str, following: str) -> None:
        is_bare = before == FORMULA and self.mood in _LIFETIMES and not self.clause_has_relation()
        strictly = self.in_predicate or is_bare or before != FORMULA
        facts = list(describe(self.author(), self.subjects, run, strictly))
        if following == FORMULA:  # "is the mean of $X$"
            self.position += 1
            other = letters_in(self.phrases[self.position - 1].slots[0].nodes)
            if strictly:
                facts.append(self.author().doubt(letters_of(self.subjects) | other))
            self.is_clear = False
        if self.in_predicate or self.mood in _LIFETIMES or before != FORMULA:
            self.state(facts, letters_of(self.subjects), is_description=True)

    def clause_has_relation(self) -> bool:
        return any(fact.kind not in (Kind.INTRODUCTION, Kind.TYPE) for fact in self.clause)

    def about_no_letter(self, run: Sequence[Phrase], before: str, following: str) -> None:
        """Words such as "the samples are independent" may bear on any letter."""
        says = any(p.kind == "loaded" or (p.kind == PROPERTY and _restricts(p.name)) for p in run)
        is_predicate = before == "is" and following != DISPLAY and not self.denied
        supposes = (
            self.mood == "suppose" and not self.clause and following not in (DISPLAY, "is", "each", "for")
        )
        if (supposes and any(p.kind not in ("plain", "also") for p in run)) or (says and is_predicate):
            if self.mood in _LIFETIMES or any(p.kind == PROPERTY for p in run):
                self.add([self.author().doubt(frozenset())])
        if before != "is" or not self.in_predicate:
            self.subjects = []
        if self.mood in ("for", "each", "choose") and following != "is":
            self.mood = NEUTRAL
            self.end_quantifier()

    # Formulas

    def formula(self, inline: Inline, run: Sequence[Phrase]) -> None:
        nodes = inline.nodes
        has_relation = has(nodes, vocabulary.RELATIONS)
        before = self.kind_at(self.position - 2 - len(run))
        if self.mood in _UNASSERTED:
            self.unasserted(nodes)
            return
        if not letters_in(nodes) and not has_relation:
            self.is_clear &= self.mood == "case"
            return
        named = placed_by(nodes) or self.defined_by(nodes) if has_relation else subjects_of(nodes)
        if self.in_predicate and self.subjects and before == "is" and not has_relation:
            self.add([self.author().doubt(letters_of(self.subjects) | letters_in(nodes))])
            return
        is_list = before in (",", "and") and not self.in_predicate
        self.subjects, self.in_predicate = [*self.subjects * is_list, *named], False
        is_prefix_clear = not any(phrase.kind in (UNKNOWN, "loaded") for phrase in run)
        is_noun = bool(run) and run[0].kind in ("the", "a") and len(run) <= 5
        self.is_clear &= is_prefix_clear or is_noun
        if self.outer and self.quantify(nodes, named):
            return
        author, letters = self.author(), letters_of(named)
        facts = self.introductions(author, named, nodes, has_relation)
        facts += [author.typed(subject, "family") for subject in named if subject.quantifiers]
        facts += self.prefix(author, named, run)
        is_first = self.is_new(letters)
        self.state(facts, letters, is_description=True)
        if has_relation:
            self.relation(inline, bool(named) and is_first, is_prefix_clear)

    def unasserted(self, nodes: Nodes) -> None:
        if self.mood == "retract" and has(nodes, vocabulary.RELATIONS):
            self.events.append(Turn("retract", letters_in(nodes)))
        elif self.mood == "iff" or (self.mood == "want" and is_range(nodes)):
            self.add([self.author().doubt(letters_in(nodes))], Lasts.PARAGRAPH)

    @staticmethod
    def defined_by(nodes: Nodes) -> list[Subject]:
        head = split(nodes, vocabulary.RELATIONS)[0][0]
        return [Subject(head)] if is_head(head) else []

    def prefix(self, author: Author, named: Sequence[Subject], run: Sequence[Phrase]) -> list[Fact]:
        """What the noun phrase before a letter says of it."""
        articles = [n for n, phrase in enumerate(run) if phrase.kind in ("the", "a")]
        noun = run[articles[-1] if articles else 0 :]
        if not named or not noun or not all(subject.is_named for subject in named):
            return []
        if noun[-1].kind == "plain" and isinstance(word := noun[-1].items[-1], Word) and len(word.text) < 3:
            return []  # "the square of $x$"
        strictly = self.mood in _LIFETIMES and any(phrase.kind == PROPERTY for phrase in noun)
        return list(describe(author, named, [phrase for phrase in noun if not phrase.slots], strictly))

    def introductions(
        self, author: Author, named: Sequence[Subject], nodes: Nodes, has_relation: bool
    ) -> list[Fact]:
        if not self.is_clear or self.denied or (has_relation and not is_range(nodes)):
            return []
        is_fresh = self.mood in ("introduce", "each", "exists") or (
            self.mood == "choose" and not self.applying
        )
        letters = [s.letters for s in named if s.is_named and (len(s.nodes) == 1 or self.mood == "introduce")]
        facts = [
            author.fact(Kind.INTRODUCTION, letter)
            for letter in letters
            if is_fresh or (self.mood in _LIFETIMES and self.is_new(letter))
        ]
        if self.mood == "define" or (self.mood == "where" and not has_relation):
            facts += [replace(fact, kind=Kind.TYPE, sort="named") for fact in facts]
        return facts + [author.doubt(letter) for letter in letters if self.mood == "exists"]

    def quantify(self, nodes: Nodes, named: Sequence[Subject]) -> bool:
        """In "suppose $f(x) > 0$ for all $x$", the `x` belongs to the hypothesis."""
        guard = nodes if has(nodes, vocabulary.RELATIONS) else ()
        if not self.is_clear or not named or not all(is_symbol(subject.nodes) for subject in named):
            self.doubt_clause()
            return True
        found = [Quantifier(s.nodes[0], guard if s is named[-1] else ()) for s in named]
        keys = {key_of(quantifier.letter) for quantifier in found}
        if not self.clause:
            self.quantifiers += tuple(found)
        elif not any(
            keys & letters_in([*fact.head, *fact.nodes])
            for fact in self.clause
            if fact.kind not in (Kind.TYPE, Kind.DOUBT)
        ):
            self.outer, self.clause = NEUTRAL, []
            return False
        self.rewrite_clause(lambda fact: quantified(fact, found))
        return True

    def relation(self, inline: Inline, is_first: bool, is_prefix_clear: bool) -> None:
        nodes, author = inline.nodes, self.author(whole_clause=False)
        sides, signs = split(nodes, vocabulary.RELATIONS)
        is_granted = (
            self.mood in _LIFETIMES and self.is_clear and (is_prefix_clear or is_range(nodes) or is_first)
        )
        is_equation = signs[0].text == "=" and len(sides[0]) > 0
        names_new = is_equation and is_first and is_head(sides[0]) and bool(letters_in(sides[1]))
        names_new &= not self.in_statement or self.mood in _LIFETIMES
        is_rule = (
            not self.in_statement and is_equation and len(signs) == 1 and is_recurrence(sides[0], sides[1])
        )
        if self.mood == "apply" or (
            self.kind_at(self.position) == "is" and self.mood not in _LIFETIMES and not is_first
        ):
            self.add([author.doubt(letters_in(nodes))] * (self.mood != "apply"), Lasts.SENTENCE)
        elif is_granted or signs[0].text in vocabulary.DEFINING:
            may_define = self.mood in ("introduce", "define", "choose", "where") or (
                self.mood == "suppose" and names_new
            )
            is_choice = self.mood in ("choose", "where") and is_equation and not is_first
            self.state(author.stated(nodes, may_define), lasts=Lasts.PARAGRAPH if is_choice else None)
        elif self.in_statement and self.is_clear and not self.denied and not (is_first and is_range(nodes)):
            self.display(Display(INLINE, inline.start, inline.tokens))
        elif (
            self.mood not in _ASSERTING
            and (names_new or is_rule or (is_first and is_range(nodes)))
            and not self.hoping
        ):
            self.state(author.stated(nodes, may_define=True))
        elif len(signs) > 1 and not is_range(nodes) and not self.denied and self.mood not in _LIFETIMES:
            self.display(Display(INLINE, inline.start, inline.tokens))
        else:
            is_asserted = self.mood in _ASSERTING and self.is_clear and is_prefix_clear and not self.hoping
            kind = Kind.ASSERTION if is_asserted else Kind.PRESUMPTION
            facts = [
                fact.weakened(kind) for fact in author.stated(nodes, False) if fact.kind is not Kind.TYPE
            ]
            self.state(facts, lasts=Lasts.PART if is_asserted else Lasts.PARAGRAPH)

    def state(
        self,
        facts: Iterable[Fact],
        letters: Letters = frozenset(),
        is_description: bool = False,
        lasts: Lasts | None = None,
    ) -> None:
        if self.denied or self.hoping:
            is_said = self.mood in _LIFETIMES or self.in_predicate
            facts = [self.withdrawn(fact) for fact in facts if is_said and not self.hoping]
            lasts = None if self.mood in _LIFETIMES else Lasts.SENTENCE
        elif is_description and self.mood not in (*_LIFETIMES, "exists"):
            # "Hence $x$ is positive" is a claim. "$n$ is a positive integer" introduces a new letter.
            if self.mood in _ASSERTING or not self.is_new(letters):
                facts = [fact.weakened(Kind.ASSERTION) for fact in facts]
        self.add([quantified(fact, self.quantifiers) for fact in facts], lasts)

    def add(self, facts: Sequence[Fact], lasts: Lasts | None = None) -> None:
        lasting = [replace(fact, lasts=min(lasts or self.lasts, self.lasts)) for fact in facts]
        self.clause += lasting
        at = self.events.index(self.qualified) if self.qualified else len(self.events)
        if self.qualified and self.mood in _CONDITIONS:
            self.qualified.lasts = min(self.qualified.lasts, self.lasts)
        self.events[at:at] = lasting

    def display(self, display: Display) -> None:
        self.end_quantifier()
        said = self.phrases[self.since_display : self.position - 1]
        last = next(
            (kind for kind in reversed(self.kinds[: self.position - 1]) if kind not in (":", ",")), ""
        )
        adjoins = last in (*_MOODS, *_JOINING) and (self.is_clear or last in ("plain", "is", "where"))
        mood = (
            "deny" if self.denied and self.mood not in _UNASSERTED else "hope" if self.hoping else self.mood
        )
        if self.mood in _CONDITIONS and not (adjoins and self.mood == "if"):
            mood = NEUTRAL
        lead = Lead(display, mood, adjoins, self.lasts, bool(said), last == "is", self.quantifiers)
        if self.kinds[self.position : self.position + 2] in (
            ["is", "deny"],
            ["plain", "deny"],
            [UNKNOWN, "deny"],
        ):
            lead.mood = "deny"
        if lead.mood == "deny":
            lead.doubts.append(Doubt(display.start.place, "its sentence holds a denial"))
        items = [item for phrase in said for item in phrase.items]
        lead.labels = [item.label for item in items if isinstance(item, Reference)]
        lead.results = [phrase.name for phrase in said if phrase.kind == RESULT]
        lead.words = [item.text.lower() for item in items if isinstance(item, Word)]
        if any(phrase.kind == "loaded" or phrase.name in ("independent", "iid") for phrase in said):
            lead.doubts.append(Doubt(items[0].start.place, quoted(items[-40:])))
        self.events.append(lead)
        self.since_display = self.start = self.position
        self.qualified, self.subjects, self.in_predicate, self.clause = None, [], False, []
        if self.kind_at(self.position + (self.kind_at(self.position) == ",")) != "and":
            self.mood = "conclude" if self.mood == "conclude" else "want" if self.is_question else NEUTRAL
            self.quantifiers, self.denied = (), False
        self.is_clear = True
