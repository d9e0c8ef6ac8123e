"""Reads one sentence: what it grants, what it only mentions, and what it says that its displays are.

A formula is granted only where the words before it are understood. Anything else is at most a doubt.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise, takewhile

from pacsym.notes.context.facts import Fact, FactSource, Kind, Lasts
from pacsym.notes.context.letters import is_indexed, letters_in
from pacsym.notes.context.shapes import Subject, letters_of, named_by
from pacsym.notes.document.parts import Inline, quoted
from pacsym.notes.phrases import PROPERTY, UNKNOWN, meanings
from pacsym.notes.prose import descriptions
from pacsym.notes.prose.events import NEUTRAL, Event, Transition
from pacsym.notes.prose.lead_ins import lead_to
from pacsym.notes.prose.mentions import Mentions
from pacsym.notes.prose.moods import CONDITIONS, CUES, UNASSERTED, Clauses
from pacsym.notes.prose.qualifiers import weakened_meanings, withdrawn_meanings
from pacsym.notes.prose.tagging import DISPLAY, FORMULA, Phrase, items_of
from pacsym.notes.sources.math_mode import Display
from pacsym.notes.syntax.separators import has, is_relation

_EMPTY = ("plain", "of", "also", "now")
_LEADING_TO_A_LIST = (":", "plain", "suppose", "where", "such", "want", "if", "is")
_NAMING = {"variance": "spread", "deviation": "spread", "covariance": "semidefinite"}
_OPENING_A_HYPOTHESIS = ("where", "such", "for", "each", "if", PROPERTY)


@dataclass
class SentenceReading:
    events: list[Event]
    mood: str  # that the items of a list after it go on with
    concludes: bool
    adds: bool  # it says "also", so it starts no new case


def read_sentence(
    phrases: Sequence[Phrase],
    is_new: Callable[[str], bool],
    nouns: dict[str, Subject],
    mood: str,
    in_statement: bool,
) -> SentenceReading:
    """In the statement of a theorem, a formula that is no hypothesis is the claim."""
    clauses = Clauses(phrases, mood)
    _SentenceReader(clauses, Mentions(clauses, is_new, in_statement), nouns).read()
    events, kinds = _reviewed(clauses.events, phrases), clauses.kinds
    if "throughout" in kinds:
        events = [
            replace(e, lasts=Lasts.DOCUMENT) if isinstance(e, Fact) and e.lasts >= Lasts.SUPPOSITION else e
            for e in events
        ]
    mood = clauses.mood if kinds[-1] in _LEADING_TO_A_LIST else NEUTRAL
    mood = "iff" if mood and (clauses.hedged or clauses.claims) else mood
    adds = any({"also", cue} <= {*kinds[n : n + 3]} for cue in ("suppose", "if") for n in range(len(kinds)))
    is_item = kinds[:3:2] == ["(", ")"]  # "(b)" starts another part of the argument
    return SentenceReading([Transition("reset")] * is_item + events, mood, "conclude" in kinds, adds)


class _SentenceReader:
    def __init__(self, clauses: Clauses, mentions: Mentions, nouns: dict[str, Subject]) -> None:
        self.clauses, self.mentions, self.nouns = clauses, mentions, nouns

    def read(self) -> None:
        clauses = self.clauses
        while kind := clauses.kind_at(0):
            if kind in descriptions.DESCRIBING:
                self.run()
                continue
            if end := _end_of_aside(clauses.phrases, clauses.position):
                self.aside(end)
                continue
            item = self.take().items[0]
            if isinstance(item, Display):
                lead_to(clauses, item)
            elif isinstance(item, Inline):
                self.mentions.formula(item, ())
            elif kind == "introduce" and self.restates():
                clauses.hedge("hedge") if clauses.grants else clauses.cue("conclude")
            elif kind in CUES:
                clauses.cue(kind)
            else:
                clauses.mark(kind)

    def take(self) -> Phrase:
        self.clauses.position += 1
        return self.clauses.phrases[self.clauses.position - 1]

    def aside(self, end: int) -> None:
        clauses = self.clauses
        said = clauses.phrases[clauses.position : end]
        formulas = [slot.nodes for phrase in said for slot in phrase.slots]
        related = [node for nodes in formulas if is_relation(nodes) for node in nodes]
        clauses.position = end
        if letters := letters_in(related):
            clauses.put([FactSource(said[0].place, quoted(items_of(said))).doubt(letters, Lasts.PARAGRAPH)])

    def restates(self) -> bool:
        """The French "soit" also means "that is" and "either", before something already known."""
        clauses = self.clauses
        before = clauses.kind_at(-3) if clauses.kind_at(-2) == "," else clauses.kind_at(-2)
        if before not in (FORMULA, DISPLAY, "conclude") or clauses.kind_at(0) not in (FORMULA, DISPLAY):
            return False
        if before == "conclude" and clauses.position == 2 and "introduce" not in clauses.kinds[2:]:
            return False  # "so let $n > 0$"
        nodes = [node for slot in clauses.phrases[clauses.position].slots for node in slot.nodes]
        letters, known = letters_of(named_by(nodes)) if nodes else frozenset(), letters_of(clauses.subjects)
        return not letters or not self.mentions.is_new(letters) or letters <= known

    def run(self) -> None:
        """Words up to the next cue, verb, formula or mark."""
        clauses = self.clauses
        before, run = clauses.kind_at(-1), []
        while clauses.kind_at(0) in descriptions.DESCRIBING:
            run.append(self.take())
        following, last = clauses.kind_at(0), run[-1]
        for phrase in run:
            if phrase.name in ("hedge", "aside", "dependence"):
                clauses.hedge(phrase.name)
            elif phrase.name == "independent" and clauses.denied:
                clauses.hedge("dependence")
        clauses.events[:0] = [
            Transition("retract", meaning=m) for m in withdrawn_meanings(run, clauses.denied)
        ]
        if (clauses.grants and descriptions.opens_content(run)) or self.selects(run):
            clauses.hedged = True
        if before == "such" and any(phrase.kind == "loaded" for phrase in run):  # "satisfying Assumption 1"
            clauses.add([clauses.author().doubt(letters_of(clauses.subjects))])
        # "for $n$ large enough", "for most rounds"
        if clauses.outer is not None and not descriptions.is_understood(run):
            clauses.doubt_stated()
        if before == FORMULA and self.mentions.follows_relation and self.qualifies(run):
            clauses.doubt_stated()
        for held in (slot for phrase in run if phrase.name == "held" for slot in phrase.slots):
            clauses.put([clauses.author().typed(subject, "constant") for subject in named_by(held.nodes)])
        if len(run) == 2 and run[0].kind == "they" and following == "is" and _singular(last) in self.nouns:
            clauses.subjects, clauses.is_clear = [self.nouns[_singular(last)]], True
            clauses.mood = clauses.mood if clauses.mood != NEUTRAL or self.mentions.in_statement else "where"
            return
        if clauses.mood == "retract":
            clauses.events += [Transition("retract", meaning=p.name) for p in run if p.kind == PROPERTY]
        elif clauses.mood in UNASSERTED:
            pass
        elif clauses.subjects and self.attaches(run, before):
            self.predicate(run, before)
        elif (
            len(last.slots) == 1
            and run[0].kind in ("the", "a")
            and last.name != "member"
            and not last.is_adjective
        ):
            clauses.subjects, clauses.in_predicate = [], False  # "the mean $\mu$" names the letter
            noun = Phrase(
                PROPERTY if last.name in _NAMING else UNKNOWN, _NAMING.get(last.name, ""), last.items[:1]
            )
            self.mentions.formula(last.slots[0], [*run[:-1], noun])
            return
        elif following == FORMULA:
            clauses.subjects = clauses.subjects if before == "and" and not clauses.in_predicate else []
            clauses.in_predicate = False
            self.mentions.formula(self.take().slots[0], run)
            return
        else:
            self.about_no_letter(run, before)
        clauses.is_clear &= descriptions.is_understood(run)
        if following == "is" and last.kind in (UNKNOWN, "loaded", PROPERTY) and before != FORMULA:
            clauses.subjects = []  # in "numbers whose sum is positive", the verb has another subject

    def selects(self, run: Sequence[Phrase]) -> bool:
        """In "the number of rounds where $X > 0$", the relation picks the rounds and is not supposed."""
        clauses = self.clauses
        at = int(clauses.kind_at(0) == FORMULA)  # "the number of indices $i$ with"
        later = clauses.phrases[clauses.position + at :][:4]
        nodes = [node for phrase in later if phrase.kind == FORMULA for node in phrase.slots[0].nodes]
        is_event = run[-1].name == "event"
        openings = ("where", "such", *CONDITIONS, *("define", "name", "of", ":") * is_event)
        if clauses.kind_at(at) not in openings or not nodes:
            return False
        if letters_of(clauses.subjects) & letters_in(nodes):
            return False
        may_pick = not at or bool(clauses.subjects) or clauses.kind_at(at) == "of"
        return may_pick and descriptions.picks_some(run)

    def qualifies(self, run: Sequence[Phrase]) -> bool:
        """Whether these words, just after a relation, may say where or how far it holds."""
        words = [phrase.kind for phrase in run if phrase.kind in (UNKNOWN, "loaded", "of")]
        has_object = self.clauses.kind_at(0) == FORMULA or any(phrase.name == "member" for phrase in run)
        stated = [fact for fact in self.clauses.stated if fact.nodes and fact.kind is not Kind.TYPE]
        if words and run[0].kind in ("a", "the", PROPERTY) and run[0].name != "member":
            return False  # an apposition
        if all(f.kind is Kind.DEFINITION and len(f.head) == 1 and not is_indexed(f.head[0]) for f in stated):
            return "loaded" in words  # "put $t = 2$ in the last line"
        return (has_object and (bool(words) or bool(run[0].slots))) or words not in ([], [UNKNOWN])

    def attaches(self, run: Sequence[Phrase], before: str) -> bool:
        """Whether the words describe the letters just named."""
        following = self.clauses.kind_at(0)
        first = next((phrase for phrase in run if phrase.kind not in _EMPTY), run[0])
        if before == "is" or (before == "deny" and self.clauses.in_predicate):
            return True
        if before == FORMULA:
            has_object = first.kind == "a" and run[-1].kind == "of"  # "soit $a$ un élément de $G$"
            return following != FORMULA or first.kind == PROPERTY or first.name == "varying" or has_object
        if before not in (",", "and", "where", "("):
            return False
        if before == "and" and [phrase.kind for phrase in run[:2]] == ["they", UNKNOWN]:
            return False  # "and each step doubles it"
        if following in (FORMULA, "is") and first.kind != "they":
            return bool(first.slots) and not (first.is_adjective and following == FORMULA)
        return first.kind in (PROPERTY, "a", "they", "loaded") or (first.kind == "the" and before != "and")

    def predicate(self, run: Sequence[Phrase], before: str) -> None:
        clauses = self.clauses
        letters, named = letters_of(clauses.subjects), [s for s in clauses.subjects if s.is_named]
        is_placed = any(fact.kind not in (Kind.INTRODUCTION, Kind.TYPE) for fact in clauses.stated)
        strictly = clauses.in_predicate or before != FORMULA or (clauses.grants and not is_placed)
        said = [phrase.kind for phrase in clauses.phrases[: clauses.position]]
        verbs = [kind for kind in said if kind in ("is", "has", "where", FORMULA)]
        is_possession = verbs[-1:] in (["has"], ["where"])
        facts = list(descriptions.describe(clauses.author(), clauses.subjects, run, strictly, is_possession))
        if (
            before == FORMULA
            and run[0].kind == "the"
            and any(f.kind is Kind.DEFINITION for f in clauses.stated[-1:])
        ):
            clauses.subjects = []  # in "call $r = y - Xw$ the residual", the formula says it all
            return
        self.remember_noun(run)
        has_object = clauses.kind_at(0) == FORMULA  # "is the mean of $X$ and $Y$"
        sorts = {fact.sort for fact in facts} & {"named", "real", "int", "count"}
        if sorts == {"named"} or (not sorts and strictly and descriptions.says_much(run)):
            facts += [clauses.author().typed(s, "described") for s in named]
        if run[-1].slots and not run[-1].is_adjective and (has_object or self.lists_values()):
            facts = [fact.unsure() for fact in facts]
        while has_object and clauses.kind_at(0) == FORMULA:
            other, self.mentions.follows_relation = letters_in(self.take().slots[0].nodes), False
            facts += [clauses.author().doubt(letters | other)] * (strictly or run[-1].name == "varying")
            if clauses.kinds[clauses.position :][:2] == ["and", FORMULA] and clauses.kind_at(2) in ("", ","):
                self.take()
        # "$x$ is now any number" starts afresh.
        is_afresh = before == "is" and any(p.kind == "any" for p in run[:3]) or "now" in clauses.kinds
        if is_afresh and clauses.in_predicate and clauses.mood in (NEUTRAL, "where") and not clauses.denied:
            clauses.state([*(clauses.author().fact(Kind.INTRODUCTION, s.letters) for s in named), *facts])
        elif clauses.in_predicate or clauses.grants or before != FORMULA:
            self.mentions.describe(facts, letters, is_kind=any(p.kind in ("a", "any") for p in run[:2]))
        if any(phrase.name == "varying" for phrase in run):
            author = clauses.author()
            clauses.state([author.doubt(letters), *(author.typed(s, "described") for s in named)])
        if has_object:
            clauses.subjects, clauses.is_clear = [], clauses.kind_at(0) in (",", "and") and clauses.is_clear

    def remember_noun(self, run: Sequence[Phrase]) -> None:
        """After "let $x_1, \\dots, x_n$ be the examples", "every example" is each of them."""
        subjects = self.clauses.subjects
        if len(subjects) == 1 and subjects[0].quantifiers and run[0].kind == "the" and run[1:]:
            self.nouns[_singular(run[1])] = subjects[0]

    def lists_values(self) -> bool:
        """As in "with mean $a$ and $b$"."""
        clauses = self.clauses
        if clauses.kind_at(0) not in ("and", ",") or clauses.kind_at(1) != FORMULA:
            return False
        nodes = clauses.phrases[clauses.position + 1].slots[0].nodes
        return not is_relation(nodes) and clauses.kind_at(2) in ("", ",", "and", "loaded")

    def about_no_letter(self, run: Sequence[Phrase], before: str) -> None:
        """Words such as "the samples are independent" may bear on any letter."""
        clauses, following = self.clauses, self.clauses.kind_at(0)
        is_predicate = before == "is" and following != DISPLAY and not clauses.denied
        says = any(descriptions.restricts(p) or (clauses.grants and p.kind == "loaded") for p in run)
        supposes = clauses.mood == "suppose" and not clauses.stated
        supposes &= following not in (DISPLAY, "is", "each", "for")
        constrains = any(phrase.name == "constraining" for phrase in run)
        if (
            constrains
            or (says and is_predicate)
            or (supposes and any(phrase.kind not in _EMPTY for phrase in run))
        ):
            clauses.add([clauses.author().doubt()])
        if before != "is" or not clauses.in_predicate:
            clauses.subjects = []
        if clauses.mood in ("for", "each", "choose") and following != "is":
            clauses.end_condition()


def _singular(noun: Phrase) -> str:
    return quoted(noun.items).lower().removesuffix("s")


def _end_of_aside(phrases: Sequence[Phrase], start: int) -> int | None:
    """Where the parenthesis that opens there ends, if it is a remark: "(the case $x < 0$ is alike)"."""
    if phrases[start].kind != "(":
        return None
    inside = [phrase.kind for phrase in takewhile(lambda phrase: phrase.kind != ")", phrases[start + 1 :])]
    is_closed = start + len(inside) + 1 < len(phrases)
    if not is_closed or len(inside) < 2 or DISPLAY in inside or inside[0] in _OPENING_A_HYPOTHESIS:
        return None
    is_naming = {UNKNOWN, "loaded", PROPERTY, "plain", "the", "a", "of"}.issuperset(inside)
    return None if is_naming else start + len(inside) + 2


def _reviewed(events: Sequence[Event], phrases: Sequence[Phrase]) -> list[Event]:
    """Less what the rest of the sentence takes back from its facts."""
    facts = [event for event in events if isinstance(event, Fact)]
    definitions = [fact for fact in facts if fact.kind is Kind.DEFINITION]
    defined = {letter for fact in definitions for letter in fact.subjects}
    equations = [fact for fact in facts if fact.kind is not Kind.DEFINITION and has(fact.nodes[1:2], ("=",))]
    started = {letter for fact in equations for letter in fact.subjects}
    given = [other for word, other in pairwise(phrases) if word.name == "given" and other.kind == FORMULA]
    is_conditional = any(map(_is_bare, given))
    weakened = weakened_meanings(phrases)
    of_a_set = _is_about_a_set(phrases)
    dismissed = [fact for fact in facts if fact.lasts is Lasts.SENTENCE] if _is_side_branch(phrases) else []

    def review(fact: Fact) -> Fact:
        fact = replace(fact, lasts=Lasts.CLAUSE) if fact in dismissed else fact
        is_of_law = bool(fact.meaning) and meanings()[fact.meaning].sort == "random"
        if fact.meaning in weakened:
            return fact.unsure()
        if (is_conditional and is_of_law) or (of_a_set and fact.kind is Kind.HYPOTHESIS and not fact.meaning):
            return fact.unsure()
        if fact.kind is Kind.DEFINITION:
            # A formula for $a_n$ beside a value for $a_0$ does not give every member.
            is_partial = fact.subjects & started or sum(d.subjects == fact.subjects for d in definitions) > 1
            return fact.as_doubt() if is_partial and fact.head[0].sub else fact
        # In "let $y = x - 1$, which is positive", the sign is a claim.
        is_claim = fact.meaning and fact.subjects & defined and fact.kind is not Kind.CUSTOM
        return fact.as_claim() if is_claim else fact

    doubts = [replace(fact.as_doubt(), lasts=Lasts.PARAGRAPH) for fact in dismissed]
    return [*(review(event) if isinstance(event, Fact) else event for event in events), *doubts]


def _is_bare(formula: Phrase) -> bool:
    return not is_relation(formula.slots[0].nodes)


def _is_about_a_set(phrases: Sequence[Phrase]) -> bool:
    """In "the set of all $i$ such that $a_i > 0$", the relation only says which are its members."""
    pairs = pairwise(takewhile(lambda phrase: phrase.kind not in ("such", "where"), phrases))
    has_clause = any(phrase.kind in ("such", "where") for phrase in phrases)
    return has_clause and any(noun.name in ("set", "event") and word.kind == "of" for noun, word in pairs)


def _is_side_branch(phrases: Sequence[Phrase]) -> bool:
    """After "if $x > 0$ there is nothing to prove" or "if $x > 0$, we reject", the opposite may be meant."""
    if phrases[0].kind != "if":
        return False
    rest = list(dropwhile(lambda phrase: phrase.kind != ",", phrases))
    has_claim = any(p.kind == DISPLAY or (p.kind == FORMULA and not _is_bare(p)) for p in rest)
    is_in_words = not has_claim and any(phrase.kind == UNKNOWN for phrase in rest)
    return is_in_words or phrases[-1].kind in (UNKNOWN, "want", "plain")
