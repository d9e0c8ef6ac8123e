"""Reads one sentence: what it grants, what it only mentions, and what it says that its displays are.

A formula is granted only where the words before it are understood. Anything else is at most a doubt.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from pacsym.language.setting import Doubt
from pacsym.latex import vocabulary
from pacsym.latex.displays import Display
from pacsym.latex.nodes import Nodes, has, split
from pacsym.notes.descriptions import DESCRIBING, describe, is_understood, letters_of, noun_phrase, restricts
from pacsym.notes.events import INLINE, NEUTRAL, Event, Lead, Turn
from pacsym.notes.facts import NOT_CONSTANTS, Author, Fact, Kind, Lasts, quantified
from pacsym.notes.letters import Letters, is_indexed, is_symbol, key_of, letters_in
from pacsym.notes.moods import ASSERTING, CONDITIONS, CUES, UNASSERTED, Clauses
from pacsym.notes.parts import Inline, Reference, Word, quoted
from pacsym.notes.phrases import PROPERTY, RESULT, UNKNOWN
from pacsym.notes.provisos import doubts_about, end_of_aside, reviewed
from pacsym.notes.shapes import Quantifier, Subject, is_anywhere, is_head, is_range, is_recurrence, named_by
from pacsym.notes.tagging import DISPLAY, FORMULA, Phrase

_LEADING_TO_A_LIST = (":", "plain", "suppose", "where", "such", "want", "if", "is")


@dataclass
class Reading:
    events: list[Event]
    mood: str  # that the items of a list after it go on with
    concludes: bool
    adds: bool  # it says "also", so it starts no new case


def read_sentence(
    phrases: Sequence[Phrase], is_new: Callable[[str], bool], mood: str = NEUTRAL, in_statement: bool = False
) -> Reading:
    """In the statement of a theorem, a formula that is no hypothesis is the claim."""
    clauses = Clauses(phrases, mood)
    _Sentence(clauses, is_new, in_statement).read()
    events, kinds = reviewed(clauses.events, phrases), clauses.kinds
    if "throughout" in kinds:
        events = [
            replace(e, lasts=Lasts.DOCUMENT) if isinstance(e, Fact) and e.lasts >= Lasts.SUPPOSITION else e
            for e in events
        ]
    mood = clauses.mood if kinds[-1] in _LEADING_TO_A_LIST else NEUTRAL
    mood = "iff" if mood and (clauses.hedged or clauses.claims) else mood
    adds = any({"also", cue} <= {*kinds[n : n + 3]} for cue in ("suppose", "if") for n in range(len(kinds)))
    is_item = kinds[:3:2] == ["(", ")"]  # "(b)" starts another part of the argument
    return Reading([Turn("reset")] * is_item + events, mood, "conclude" in kinds, adds)


def _is_plain_letter(nodes: Nodes) -> bool:
    return is_symbol(nodes) and nodes[0].sub is None


class _Sentence:
    def __init__(self, clauses: Clauses, is_new: Callable[[str], bool], in_statement: bool) -> None:
        self.clauses, self.was_new, self.in_statement = clauses, is_new, in_statement
        self.since_display = 0
        self.subjects_are_clear = True  # the words before them were understood
        self.follows_relation = False

    def read(self) -> None:
        clauses = self.clauses
        while kind := clauses.kind_at(0):
            if kind in DESCRIBING:
                self.run()
                continue
            if end := end_of_aside(clauses.phrases, clauses.position):
                self.aside(end)
                continue
            item = self.take().items[0]
            if isinstance(item, Display):
                self.display(item)
            elif isinstance(item, Inline):
                self.formula(item, ())
            elif kind == "introduce" and self.restates():
                clauses.hedge("hedge") if clauses.grants else clauses.cue("conclude")
            elif kind in CUES:
                clauses.cue(kind)
            else:
                clauses.mark(kind)

    def take(self) -> Phrase:
        self.clauses.position += 1
        return self.clauses.phrases[self.clauses.position - 1]

    def is_new(self, letters: Letters) -> bool:
        return all(map(self.was_new, letters))

    def aside(self, end: int) -> None:
        clauses = self.clauses
        said = clauses.phrases[clauses.position : end]
        formulas = [slot.nodes for phrase in said for slot in phrase.slots]
        related = [node for nodes in formulas if has(nodes, vocabulary.RELATIONS) for node in nodes]
        clauses.position = end
        if letters := letters_in(related):
            author = Author(said[0].items[0].start.place, quoted(i for phrase in said for i in phrase.items))
            clauses.put([replace(author.doubt(letters), lasts=Lasts.PARAGRAPH)])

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
        return not letters or not self.is_new(letters) or letters <= known

    def run(self) -> None:
        """Words up to the next cue, verb, formula or mark."""
        clauses = self.clauses
        before, run = clauses.kind_at(-1), []
        while clauses.kind_at(0) in DESCRIBING:
            run.append(self.take())
        following, last = clauses.kind_at(0), run[-1]
        for phrase in run:
            if phrase.name in ("hedge", "aside", "dependence"):
                clauses.hedge(phrase.name)
            elif phrase.name == "independent" and clauses.denied:
                clauses.hedge("dependence")
        if before == "such" and any(phrase.kind == "loaded" for phrase in run):  # "satisfying Assumption 1"
            clauses.add([clauses.author().doubt(letters_of(clauses.subjects))])
        if before == FORMULA and self.follows_relation and self.qualifies(run):
            clauses.doubt_stated()
        if clauses.mood == "retract":
            clauses.events += [Turn("retract", meaning=p.name) for p in run if p.kind == PROPERTY]
        elif clauses.mood in UNASSERTED:
            pass
        elif clauses.subjects and self.attaches(run, before):
            self.predicate(run, before)
        elif len(last.slots) == 1 and run[0].kind in ("the", "a") and last.name != "member":
            clauses.subjects, clauses.in_predicate = [], False  # "the mean $\mu$" names the letter
            noun = Phrase(PROPERTY if last.name in ("variance", "deviation") else UNKNOWN, "spread", ())
            self.formula(last.slots[0], [*run[:-1], noun])
            return
        elif following == FORMULA:
            clauses.subjects = clauses.subjects if before == "and" and not clauses.in_predicate else []
            clauses.in_predicate = False
            self.formula(self.take().slots[0], run)
            return
        else:
            self.about_no_letter(run, before)
        clauses.is_clear &= is_understood(run)
        if following == "is" and last.kind in (UNKNOWN, "loaded", PROPERTY) and before != FORMULA:
            clauses.subjects = []  # in "numbers whose sum is positive", the verb has another subject

    def qualifies(self, run: Sequence[Phrase]) -> bool:
        """Whether these words, just after a relation, may say where or how far it holds."""
        words = [phrase.kind for phrase in run if phrase.kind in (UNKNOWN, "loaded", "of")]
        has_object = self.clauses.kind_at(0) == FORMULA or any(phrase.name == "member" for phrase in run)
        stated = [fact for fact in self.clauses.stated if fact.nodes and fact.kind is not Kind.TYPE]
        if all(fact.kind is Kind.DEFINITION and len(fact.head) == 1 for fact in stated):
            return "loaded" in words  # "put $t = 2$ in the last line"
        if words and run[0].kind in ("a", "the", PROPERTY) and run[0].name != "member":
            return False  # an apposition
        return (has_object and (bool(words) or bool(run[0].slots))) or words not in ([], [UNKNOWN])

    def attaches(self, run: Sequence[Phrase], before: str) -> bool:
        """Whether the words describe the letters just named."""
        following = self.clauses.kind_at(0)
        first = next((phrase for phrase in run if phrase.kind not in ("plain", "of", "also", "now")), run[0])
        if before == "is" or (before == "deny" and self.clauses.in_predicate):
            return True
        if before == FORMULA:
            return following != FORMULA or first.kind == PROPERTY
        if before not in (",", "and", "where", "("):
            return False
        if before == "and" and [phrase.kind for phrase in run[:2]] == ["they", UNKNOWN]:
            return False  # "and each step doubles it"
        if following in (FORMULA, "is") and first.kind != "they":
            return bool(first.slots)
        return first.kind in (PROPERTY, "a", "they", "loaded") or (first.kind == "the" and before != "and")

    def predicate(self, run: Sequence[Phrase], before: str) -> None:
        clauses = self.clauses
        letters = letters_of(clauses.subjects)
        is_placed = any(fact.kind not in (Kind.INTRODUCTION, Kind.TYPE) for fact in clauses.stated)
        strictly = clauses.in_predicate or before != FORMULA or (clauses.grants and not is_placed)
        verbs = [
            p.kind for p in clauses.phrases[: clauses.position] if p.kind in ("is", "has", "where", FORMULA)
        ]
        is_possession = verbs[-1:] in (["has"], ["where"])
        facts = list(describe(clauses.author(), clauses.subjects, run, strictly, is_possession))
        has_object = clauses.kind_at(0) == FORMULA  # "is the mean of $X$ and $Y$"
        if {fact.sort for fact in facts} & {"named", "real", "int", "count"} == {"named"}:
            facts += [clauses.author().typed(s, "described") for s in clauses.subjects if s.is_named]
        if run[-1].slots and (has_object or self.lists_values()):
            facts = [fact.unsure() for fact in facts]
        while has_object and clauses.kind_at(0) == FORMULA:
            other = letters_in(self.take().slots[0].nodes)
            facts += [clauses.author().doubt(letters | other)] * strictly
            if clauses.kinds[clauses.position :][:2] == ["and", FORMULA] and clauses.kind_at(2) in ("", ","):
                self.take()
        # "$x$ is now any number" starts afresh.
        is_afresh = before == "is" and any(p.kind == "any" for p in run[:3]) or "now" in clauses.kinds
        if is_afresh and clauses.in_predicate and clauses.mood in (NEUTRAL, "where") and not clauses.denied:
            fresh = [
                clauses.author().fact(Kind.INTRODUCTION, s.letters) for s in clauses.subjects if s.is_named
            ]
            clauses.state([*fresh, *facts])
        elif clauses.in_predicate or clauses.grants or before != FORMULA:
            self.describe(facts, letters, is_kind=any(phrase.kind in ("a", "any") for phrase in run[:2]))
        if has_object:
            clauses.subjects, clauses.is_clear = [], clauses.kind_at(0) in (",", "and") and clauses.is_clear

    def lists_values(self) -> bool:
        """As in "with mean $a$ and $b$"."""
        clauses = self.clauses
        if clauses.kind_at(0) not in ("and", ",") or clauses.kind_at(1) != FORMULA:
            return False
        nodes = clauses.phrases[clauses.position + 1].slots[0].nodes
        return not has(nodes, vocabulary.RELATIONS) and clauses.kind_at(2) in ("", ",", "and", "loaded")

    def describe(self, facts: Iterable[Fact], letters: Letters, is_kind: bool = True) -> None:
        """ "Hence $x$ is positive" is a claim, and "$n$ is a positive integer" introduces a new letter."""
        clauses = self.clauses
        facts = list(facts)
        is_first = not self.in_statement and all(self.is_new(fact.letters) for fact in facts)
        introduces = self.is_new(letters) and (is_kind or is_first or "throughout" in clauses.kinds)
        if not self.subjects_are_clear:
            facts = [fact.weakened(Kind.PRESUMPTION) for fact in facts if fact.sort in ("", *NOT_CONSTANTS)]
        elif (
            not clauses.grants and clauses.mood != "exists" and (clauses.mood in ASSERTING or not introduces)
        ):
            facts = [fact.as_claim() for fact in facts]
            clauses.claims |= clauses.in_predicate
        clauses.state(facts)

    def about_no_letter(self, run: Sequence[Phrase], before: str) -> None:
        """Words such as "the samples are independent" may bear on any letter."""
        clauses, following = self.clauses, self.clauses.kind_at(0)
        is_predicate = before == "is" and following != DISPLAY and not clauses.denied
        says = any(restricts(phrase) or (clauses.grants and phrase.kind == "loaded") for phrase in run)
        supposes = (
            clauses.mood == "suppose"
            and not clauses.stated
            and following not in (DISPLAY, "is", "each", "for")
        )
        if (says and is_predicate) or (
            supposes and any(p.kind not in ("plain", "of", "also", "now") for p in run)
        ):
            clauses.add([clauses.author().doubt(frozenset())])
        if before != "is" or not clauses.in_predicate:
            clauses.subjects = []
        if clauses.mood in ("for", "each", "choose") and following != "is":
            clauses.end_condition()

    def formula(self, inline: Inline, run: Sequence[Phrase]) -> None:
        """`run` holds the words just before it."""
        clauses, nodes = self.clauses, inline.nodes
        has_relation, before = has(nodes, vocabulary.RELATIONS), clauses.kind_at(-2 - len(run))
        self.follows_relation = has_relation
        if has(nodes, vocabulary.ARROWS) and len(nodes) == 1:  # it heads one direction of a proof
            clauses.events.append(Turn("reset"))
        if clauses.mood in UNASSERTED:
            self.unasserted(nodes)
            return
        if not letters_in(nodes) and not has_relation:
            clauses.is_clear &= clauses.mood == "case"
            return
        if clauses.in_predicate and clauses.subjects and before == "is" and not has_relation:
            clauses.add([clauses.author().doubt(letters_of(clauses.subjects) | letters_in(nodes))])
            return
        named, noun = named_by(nodes), noun_phrase(run)
        is_list = before in (",", "and") and not clauses.in_predicate
        clauses.subjects, clauses.in_predicate = [*clauses.subjects * is_list, *named], False
        has_article = bool(noun) and noun[0].kind in ("the", "a", "any")
        clauses.is_clear &= is_understood(run[: len(run) - len(noun)] if has_article else run) or (
            has_article and run[0].kind == "the" and len(run) <= 5
        )
        self.subjects_are_clear = clauses.is_clear
        is_some = has_article and noun[0].kind == "a" and len(noun) == 1  # "some $a_i > 0$", "for some $i$"
        is_some &= clauses.outer is not None or (has_relation and any(map(is_indexed, nodes)))
        if is_some or (has_relation and any(phrase.name == "event" for phrase in noun)):
            clauses.hedge("hedge")
        if clauses.outer is not None and self.quantify(nodes, named):
            return
        author, letters = clauses.author(), letters_of(named)
        is_first = bool(named) and self.is_new(letters)
        if not has_relation or is_range(nodes):
            # "A sample of size $n$" brings a new letter, and "a poll that misses by more than $t$" does not.
            is_near = len(noun) <= 5 and all(phrase.kind != "of" for phrase in noun[:-2])
            is_indefinite = has_article and noun[0].kind != "the" and is_near
            clauses.state(self.introductions(author, named, has_relation, is_indefinite))
        if clauses.mood in ("suppose", *CONDITIONS) and not is_first and self.is_whole_range(nodes, noun):
            clauses.events.insert(0, Turn("afresh", letters))
        facts = [author.typed(subject, "family") for subject in named if subject.quantifiers]
        if named and all(subject.is_named for subject in named):
            strictly = clauses.grants and any(phrase.kind == PROPERTY for phrase in noun)
            facts += describe(author, named, [phrase for phrase in noun if not phrase.slots], strictly)
        self.describe(facts, letters)
        if has_relation:
            is_named = has_article or before == "is" or clauses.kind_at(0) == "is"
            self.relation(inline, is_first, is_understood(run), is_named)

    def is_whole_range(self, nodes: Nodes, noun: Sequence[Phrase]) -> bool:
        """ "For real $x$" and "if $X$ is a random variable" start afresh with a letter that had a meaning."""
        clauses = self.clauses
        later = clauses.phrases[clauses.position :][:4]
        if "also" in clauses.kinds:
            return False
        if has(nodes, vocabulary.RELATIONS):
            return has(nodes, (r"\sim",)) or (len(nodes) == 3 and is_anywhere(nodes))
        is_kind = [phrase.kind for phrase in later[:2]] == ["is", "a"] or any(
            p.kind == "any" for p in later[:1]
        )
        return is_kind or any(phrase.kind == PROPERTY for phrase in noun)

    def unasserted(self, nodes: Nodes) -> None:
        clauses = self.clauses
        if clauses.mood == "retract" and has(nodes, vocabulary.RELATIONS):
            clauses.events.append(Turn("retract", letters_in(nodes)))
        elif letters_in(nodes) and (clauses.mood == "iff" or (clauses.mood == "want" and is_range(nodes))):
            clauses.add([clauses.author().doubt(letters_in(nodes))], Lasts.PARAGRAPH)

    def introductions(
        self, author: Author, named: Sequence[Subject], has_relation: bool, is_indefinite: bool
    ) -> list[Fact]:
        mood, is_clear = self.clauses.mood, self.clauses.is_clear
        is_fresh = is_indefinite or (is_clear and mood in ("introduce", "each", "exists", "choose"))
        letters = [s.letters for s in named if s.is_named and (len(s.nodes) == 1 or mood == "introduce")]
        facts = [
            author.fact(Kind.INTRODUCTION, letter)
            for letter in letters
            if is_fresh or (is_clear and self.clauses.grants and (mood == "define" or self.is_new(letter)))
        ]
        if mood in ("define", NEUTRAL, *ASSERTING) or not is_clear or (mood == "where" and not has_relation):
            facts += [replace(fact, kind=Kind.TYPE, sort="named") for fact in facts]
        return facts + [author.doubt(letter) for letter in letters if mood == "exists"]

    def quantify(self, nodes: Nodes, named: Sequence[Subject]) -> bool:
        """In "suppose $f(x) > 0$ for all $x$", the `x` belongs to the hypothesis."""
        clauses, guard = self.clauses, nodes if has(nodes, vocabulary.RELATIONS) else ()
        if clauses.kind_at(-2) == "and" and has(nodes, ("=",)) and not is_range(nodes):
            clauses.end_quantifier()  # "for $n > 1$, and $a_1 = 5$" goes on with the hypotheses
            clauses.stated = []
            return False
        if not clauses.is_clear or not named or not all(is_symbol(subject.nodes) for subject in named):
            clauses.doubt_stated()
            return True
        found = [Quantifier(subject.nodes[0], guard if subject is named[-1] else ()) for subject in named]
        keys = {key_of(quantifier.letter) for quantifier in found}
        formulas = [fact for fact in clauses.stated if fact.kind not in (Kind.TYPE, Kind.DOUBT)]
        if not clauses.stated:
            clauses.quantifiers += tuple(found)
        elif not any(keys & letters_in([*fact.head, *fact.nodes]) for fact in formulas):
            clauses.rewrite(lambda f: f.as_doubt() if guard and f.kind is Kind.ASSERTION else f)
            clauses.outer, clauses.stated, clauses.lasts = None, [], min(clauses.lasts, Lasts.PARAGRAPH)
            return False
        clauses.rewrite(lambda fact: quantified(fact, found))
        return True

    def relation(self, inline: Inline, is_first: bool, is_direct: bool, is_named: bool) -> None:
        """`is_direct`: no unknown word comes just before it. `is_named`: as in "the radius $r > 0$"."""
        clauses, nodes, mood = self.clauses, inline.nodes, self.clauses.mood
        author, (sides, signs) = clauses.author(whole_clause=False), split(nodes, vocabulary.RELATIONS)
        is_equation, places = signs[0].text in ("=", r"\equiv") and all(sides), is_range(nodes)
        is_value = is_equation and not letters_in(sides[1])  # "at $x = 0$" is of the moment
        names_new = is_equation and is_first and is_head(sides[0])
        compares = all(sign.text in vocabulary.COMPARISONS for sign in signs) and not has(nodes, (r"\dots",))
        if mood == "apply":
            return
        if clauses.kind_at(0) == "is" and (is_value or not (clauses.grants or is_first)):
            clauses.add([author.doubt(letters_in(nodes))], Lasts.CLAUSE)
        elif signs[0].text in vocabulary.DEFINING or (
            clauses.grants and clauses.is_clear and (is_direct or places or is_first)
        ):
            may_define = mood in ("introduce", "define", "choose", "where") or (
                mood == "suppose" and names_new
            )
            is_passing = is_equation and mood in ("choose", "where") and (is_value or not is_first)
            is_case = is_equation and mood in CONDITIONS and not places
            # "Setting $x = 0$ gives ..." is over once it has given that.
            later = clauses.kinds[clauses.position :]
            is_spent = is_equation and (is_value or not is_first) and mood in ("choose", "where", "define")
            is_case |= is_spent and not clauses.qualified and ("conclude" in later or DISPLAY in later)
            lasts = Lasts.SENTENCE if is_case else Lasts.PARAGRAPH if is_passing else Lasts.PART
            lasts = min(lasts, Lasts.CASE) if is_value and _is_plain_letter(sides[0]) else lasts
            lasts = Lasts.SENTENCE if is_value and clauses.claims else lasts
            facts, is_direct_value = (
                list(author.stated(nodes, may_define)),
                not is_value or (is_direct and "conclude" not in later),
            )
            # After a display, "where" explains its letters. Any other relation there is a reason.
            if (
                clauses.qualified
                and mood == "where"
                and not (places or (is_head(sides[0]) and is_direct_value))
            ):
                facts = [fact.as_claim() for fact in facts]
            clauses.state(facts, lasts)
        elif is_first and places and is_named and mood not in ASSERTING:
            clauses.state(author.stated(nodes, may_define=False))
        elif self.in_statement and compares and clauses.is_clear and not clauses.denied:
            self.display(Display(INLINE, inline.start, inline.tokens))
        elif (
            is_equation
            and mood not in ASSERTING
            and not self.in_statement
            and ((names_new and not is_value) or (len(signs) == 1 and is_recurrence(sides[0], sides[1])))
        ):
            clauses.state(author.stated(nodes, may_define=True))
        elif len(signs) > 1 and compares and not places and not clauses.denied and not clauses.grants:
            self.display(Display(INLINE, inline.start, inline.tokens))
        else:
            kind = (
                Kind.ASSERTION if mood in ASSERTING and clauses.is_clear and is_direct else Kind.PRESUMPTION
            )
            facts = list(author.stated(nodes, may_define=False))
            clauses.state(
                [f.weakened(kind) for f in facts if f.sort in ("", *NOT_CONSTANTS)], Lasts.PARAGRAPH
            )

    def display(self, display: Display) -> None:
        clauses = self.clauses
        clauses.end_quantifier()
        said = clauses.phrases[self.since_display : clauses.position - 1]
        last = next((phrase.kind for phrase in reversed(said) if phrase.kind not in (":", ",")), "")
        is_open = last in (*CUES, "plain", "of", "and", "is", "they", "also")
        adjoins = is_open and (clauses.is_clear or (clauses.mood == "suppose" and last in ("plain", "is")))
        mood = (
            clauses.mood if clauses.mood not in CONDITIONS or (adjoins and clauses.mood == "if") else NEUTRAL
        )
        lead = Lead(
            display, "hope" if clauses.hoping else mood, adjoins, clauses.lasts, bool(said), last == "is"
        )
        items = [item for phrase in said for item in phrase.items]
        lead.quantifiers, lead.restricts = (
            clauses.quantifiers,
            last == "such" or "such" in clauses.kinds[: clauses.position][-4:],
        )
        lead.is_partial = "otherwise" in clauses.kinds[clauses.position :]
        lead.rewrites = any(phrase.name == "write" for phrase in said)
        if (clauses.hedged or clauses.claims) and lead.mood in ("suppose", "introduce", "if"):
            lead.mood = "hope"
        lead.labels = [item.label for item in items if isinstance(item, Reference)]
        lead.results = [phrase.name for phrase in said if phrase.kind == RESULT]
        lead.words = [item.text.lower() for item in items if isinstance(item, Word)]
        lead.doubts += doubts_about(said, clauses.phrases[clauses.position :])
        is_denied_after = clauses.kind_at(0) in ("is", "plain", UNKNOWN) and clauses.kind_at(1) == "deny"
        if (clauses.denied and mood not in UNASSERTED) or is_denied_after:
            lead.mood = "deny"
            lead.doubts.append(Doubt(display.start.place, "its sentence holds a denial"))
        clauses.qualified = clauses.qualified if lead.mood in ("where", "define") else None
        clauses.put([lead])
        self.since_display = clauses.position
        clauses.after_display()
