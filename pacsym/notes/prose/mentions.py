"""What a formula in the prose does: it names, introduces, quantifies, grants or only claims."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from pacsym.notes.context import shapes
from pacsym.notes.context.facts import NOT_CONSTANTS, Fact, FactSource, Kind, Lasts, quantified
from pacsym.notes.context.letters import Letters, is_indexed, is_symbol, letters_in
from pacsym.notes.context.shapes import Quantifier, Subject, is_head, letters_of, places_letters
from pacsym.notes.document.parts import Inline
from pacsym.notes.phrases import PROPERTY
from pacsym.notes.prose.descriptions import DESCRIBING, describe, is_understood, named_before, noun_phrase
from pacsym.notes.prose.events import INLINE, NEUTRAL, Transition
from pacsym.notes.prose.lead_ins import lead_to
from pacsym.notes.prose.moods import ASSERTING, CONDITIONS, DEFINING_MOODS, GRANTING, UNASSERTED, Clauses
from pacsym.notes.prose.tagging import DISPLAY, FORMULA, Phrase
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.math_mode import Display
from pacsym.notes.syntax.nodes import Nodes, spell
from pacsym.notes.syntax.separators import has, is_relation, sides_of, split


def _weakened(facts: Iterable[Fact], kind: Kind) -> list[Fact]:
    return [fact.weakened(kind) for fact in facts if fact.sort in ("", *NOT_CONSTANTS)]


@dataclass
class Mentions:
    clauses: Clauses
    was_new: Callable[[str], bool]
    in_statement: bool
    subjects_are_clear: bool = True  # the words before them were understood
    follows_relation: bool = False

    def is_new(self, letters: Letters) -> bool:
        return all(map(self.was_new, letters))

    def describe(self, facts: Iterable[Fact], letters: Letters, is_kind: bool = True) -> None:
        """ "Hence $x$ is positive" is a claim, and "$n$ is a positive integer" introduces a new letter."""
        clauses = self.clauses
        facts = list(facts)
        is_first = not self.in_statement and all(self.is_new(fact.letters) for fact in facts)
        introduces = self.is_new(letters) and (is_kind or is_first or "throughout" in clauses.kinds)
        if not self.subjects_are_clear:
            facts = _weakened(facts, Kind.PRESUMPTION)
        elif clauses.mood not in (*GRANTING, "exists") and (clauses.mood in ASSERTING or not introduces):
            facts = [fact.as_claim() for fact in facts]
            clauses.claims |= clauses.in_predicate
        clauses.state(facts)

    def formula(self, inline: Inline, run: Sequence[Phrase]) -> None:
        """`run` holds the words just before it."""
        clauses, nodes = self.clauses, inline.nodes
        has_relation, before = is_relation(nodes), clauses.kind_at(-2 - len(run))
        self.follows_relation = has_relation
        if has(nodes, vocabulary.ARROWS) and len(nodes) == 1:  # it heads one direction of a proof
            clauses.events.append(Transition("reset"))
        if len(updated := split(nodes, (r"\leftarrow", r"\gets"))[0]) == 2:
            clauses.events.append(Transition("afresh", letters_in(updated[0][:1])))
        if clauses.mood in UNASSERTED:
            self.unasserted(nodes)
            return
        if not letters_in(nodes) and not has_relation:
            clauses.is_clear &= clauses.mood == "case"
            return
        if clauses.in_predicate and clauses.subjects and before == "is" and not has_relation:
            clauses.add([clauses.author().doubt(letters_of(clauses.subjects) | letters_in(nodes))])
            return
        named, noun = shapes.named_by(nodes), noun_phrase(run)
        is_list = before in (",", "and") and not clauses.in_predicate
        clauses.subjects, clauses.in_predicate = [*clauses.subjects * is_list, *named], False
        has_article = bool(noun) and noun[0].kind in ("the", "a", "any")
        lead_in = run[: len(run) - len(noun)] if has_article else run
        clauses.is_clear &= is_understood(lead_in) or (has_article and run[0].kind == "the" and len(run) <= 5)
        self.subjects_are_clear = clauses.is_clear
        is_some = has_article and noun[0].kind == "a" and len(noun) == 1  # "some $a_i > 0$", "for some $i$"
        is_some &= clauses.outer is not None or (has_relation and any(map(is_indexed, nodes)))
        if is_some or (has_relation and any(phrase.name == "event" for phrase in noun)):
            clauses.hedge("hedge")
        if clauses.outer is not None and self.quantify(nodes, named):
            return
        author, letters = clauses.author(), letters_of(named)
        is_first = bool(named) and self.is_new(letters)
        if not has_relation or places_letters(nodes):
            # "A sample of size $n$" brings a new letter, and "a poll that misses by more than $t$" does not.
            is_near = len(noun) <= 5 and all(phrase.kind != "of" for phrase in noun[:-2])
            is_indefinite = has_article and noun[0].kind != "the" and is_near
            clauses.state(self.introductions(author, named, has_relation, is_indefinite))
        is_any_such = clauses.mood in CONDITIONS and noun and noun[0].kind != "the"
        if clauses.mood in ("suppose", *CONDITIONS) and not is_first and self.is_whole_range(nodes, noun):
            clauses.events.insert(0, Transition("afresh", letters))
        elif not has_relation and (before == "general" or is_any_such):
            clauses.events.insert(0, Transition("undefine", letters))
        facts = [author.typed(subject, "family") for subject in named if subject.quantifiers]
        if named and all(subject.is_named for subject in named):
            strictly = clauses.grants and any(phrase.kind == PROPERTY for phrase in noun)
            facts += describe(
                author,
                named,
                [phrase for phrase in noun if not phrase.slots or phrase.is_adjective],
                strictly,
            )
            if not has_relation:
                clauses.state(named_before(author, named, self.subject_of_verb()))
        self.describe(facts, letters)
        if has_relation:
            is_named = has_article or before == "is" or clauses.kind_at(0) == "is"
            self.relation(inline, is_first, is_understood(run), is_named)

    def subject_of_verb(self) -> Sequence[Phrase]:
        """The words before "is" or "are", if only letters have followed the verb."""
        kinds, end = self.clauses.kinds, self.clauses.position - 1
        while end and kinds[end - 1] in (FORMULA, "and", ",", "define"):
            end -= 1
        start = end - 1
        while start > 0 and kinds[start - 1] in DESCRIBING:
            start -= 1
        is_copula = end and self.clauses.phrases[end - 1].kind == "is" and kinds[start] == "the"
        return self.clauses.phrases[start : end - 1] if is_copula else ()

    def is_whole_range(self, nodes: Nodes, noun: Sequence[Phrase]) -> bool:
        """ "For real $x$" and "if $X$ is a random variable" start afresh with a letter that had a meaning."""
        clauses = self.clauses
        if "also" in clauses.kinds:
            return False
        if is_relation(nodes):
            return has(nodes, (r"\sim",)) or (len(nodes) == 3 and shapes.is_anywhere(nodes))
        later = [phrase.kind for phrase in clauses.phrases[clauses.position :][:2]]
        is_kind = later == ["is", "a"] or later[:1] == ["any"]
        return is_kind or any(phrase.kind == PROPERTY for phrase in noun)

    def unasserted(self, nodes: Nodes) -> None:
        clauses, mood = self.clauses, self.clauses.mood
        if mood == "retract" and is_relation(nodes):
            clauses.events.append(Transition("retract", letters_in(nodes)))
        elif letters_in(nodes) and (mood == "iff" or (mood == "want" and places_letters(nodes))):
            clauses.add([clauses.author().doubt(letters_in(nodes))], Lasts.PARAGRAPH)

    def introductions(
        self, author: FactSource, named: Sequence[Subject], has_relation: bool, is_indefinite: bool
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
        clauses, guard = self.clauses, nodes if is_relation(nodes) else ()
        if clauses.kind_at(-2) == "and" and has(nodes, ("=",)) and not places_letters(nodes):
            clauses.end_quantifier()  # "for $n > 1$, and $a_1 = 5$" goes on with the hypotheses
            clauses.stated = []
            return False
        if not clauses.is_clear or not named or not all(is_symbol(subject.nodes) for subject in named):
            clauses.doubt_stated()
            return True
        found = [Quantifier(subject.nodes[0], guard if subject is named[-1] else ()) for subject in named]
        keys = shapes.keys_of(found)
        formulas = [fact for fact in clauses.stated if fact.kind not in (Kind.TYPE, Kind.DOUBT)]
        if not clauses.stated:
            clauses.quantifiers += tuple(found)
        elif not any(keys & fact.written_letters for fact in formulas):
            clauses.rewrite(lambda f: f.as_doubt() if guard and f.kind is Kind.ASSERTION else f)
            clauses.outer, clauses.stated, clauses.lasts = None, [], min(clauses.lasts, Lasts.PARAGRAPH)
            return False
        clauses.rewrite(lambda fact: quantified(fact, found))
        return True

    def picks_index(self, left: Nodes) -> bool:
        """In "fix $i$ such that $x_i = 0$", the equation is about one member."""
        facts = [event for event in self.clauses.events if isinstance(event, Fact)]
        fixed = [f.subjects for f in facts if f.kind is Kind.INTRODUCTION and f.lasts >= Lasts.CASE]
        return any(letters & letters_in(node.sub or []) for letters in fixed for node in left[:1])

    def relation(self, inline: Inline, is_first: bool, is_direct: bool, is_named: bool) -> None:
        """`is_direct`: no unknown word comes just before it. `is_named`: as in "the radius $r > 0$"."""
        clauses, nodes, mood = self.clauses, inline.nodes, self.clauses.mood
        author, (sides, signs) = clauses.author(whole_clause=False), sides_of(nodes)
        is_equation, places = signs[0].text in ("=", r"\equiv") and all(sides), places_letters(nodes)
        is_value = is_equation and not letters_in(sides[1])  # "at $x = 0$" is of the moment
        names_new = is_equation and is_first and is_head(sides[0])
        is_rule = len(signs) == 1 and shapes.is_recurrence(sides[0], sides[1])
        defines = is_rule or (names_new and not is_value)
        compares = all(sign.text in vocabulary.COMPARISONS for sign in signs) and not has(nodes, (r"\dots",))
        is_granted = clauses.grants and clauses.is_clear and (is_direct or places or is_first)
        if mood == "apply":
            return
        if clauses.kind_at(0) == "is" and (is_value or not (clauses.grants or is_first)):
            clauses.add([author.doubt(letters_in(nodes))], Lasts.CLAUSE)
        elif is_granted or signs[0].text in vocabulary.DEFINING:
            may_define = mood in DEFINING_MOODS or (mood == "suppose" and names_new)
            may_define &= not (mood == "where" and self.picks_index(sides[0]))
            is_passing = is_equation and mood in ("choose", "where") and (is_value or not is_first)
            is_case = is_equation and mood in CONDITIONS and not places
            is_initial = (
                mood == "define" and is_symbol(sides[0]) and spell(sides[0][0].sub or []) in ("0", "1")
            )
            # "Setting $x = 0$ gives ..." is over once it has given that.
            later = clauses.kinds[clauses.position :]
            is_spent = is_equation and (is_value or not is_first) and mood in ("choose", "where", "define")
            is_case |= (
                is_spent
                and not is_initial
                and not clauses.qualified
                and ("conclude" in later or DISPLAY in later)
            )
            lasts = Lasts.SENTENCE if is_case else Lasts.PARAGRAPH if is_passing else Lasts.PART
            if is_value and is_symbol(sides[0]) and sides[0][0].sub is None:
                lasts = min(lasts, Lasts.CASE)
            lasts = Lasts.SENTENCE if is_value and clauses.claims else lasts
            facts = list(author.stated(nodes, may_define))
            explains = is_head(sides[0]) and (not is_value or (is_direct and "conclude" not in later))
            # After a display, "where" explains its letters. Any other relation there is a reason.
            if clauses.qualified and mood == "where" and not (places or explains):
                facts = [fact.as_claim() for fact in facts]
            clauses.state(facts, lasts)
        elif is_first and places and is_named and mood not in ASSERTING:
            clauses.state(author.stated(nodes, may_define=False))
        elif self.in_statement and compares and clauses.is_clear and not clauses.denied:
            lead_to(clauses, Display(INLINE, inline.start, inline.tokens))
        elif is_equation and mood not in ASSERTING and not self.in_statement and defines:
            clauses.state(author.stated(nodes, may_define=True))
        elif len(signs) > 1 and compares and not places and not clauses.denied and not clauses.grants:
            lead_to(clauses, Display(INLINE, inline.start, inline.tokens))
        else:
            is_asserted = mood in ASSERTING and clauses.is_clear and is_direct
            kind = Kind.ASSERTION if is_asserted else Kind.PRESUMPTION
            clauses.state(_weakened(author.stated(nodes, may_define=False), kind), Lasts.PARAGRAPH)
