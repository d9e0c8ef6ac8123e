"""What the rest of a sentence takes back from its facts, or leaves in doubt about its displays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from pacsym.language.setting import Doubt
from pacsym.notes.context.facts import Fact, Kind, Lasts
from pacsym.notes.context.letters import letters_in
from pacsym.notes.document.parts import quoted
from pacsym.notes.phrases import PROPERTY, UNKNOWN, meanings
from pacsym.notes.prose.events import Event
from pacsym.notes.prose.tagging import DISPLAY, FORMULA, Phrase
from pacsym.notes.syntax.separators import has, is_relation

_OPENING_A_HYPOTHESIS = ("where", "such", "for", "each", "if", PROPERTY)


def end_of_aside(phrases: Sequence[Phrase], start: int) -> int | None:
    """Where the parenthesis that opens there ends, if it is a remark: "(the case $x < 0$ is alike)"."""
    if phrases[start].kind != "(":
        return None
    inside = [phrase.kind for phrase in takewhile(lambda phrase: phrase.kind != ")", phrases[start + 1 :])]
    is_closed = start + len(inside) + 1 < len(phrases)
    if not is_closed or len(inside) < 2 or DISPLAY in inside or inside[0] in _OPENING_A_HYPOTHESIS:
        return None
    is_naming = {UNKNOWN, "loaded", PROPERTY, "plain", "the", "a", "of"}.issuperset(inside)
    return None if is_naming else start + len(inside) + 2


def reviewed(events: Sequence[Event], phrases: Sequence[Phrase]) -> list[Event]:
    facts = [event for event in events if isinstance(event, Fact)]
    definitions = [fact for fact in facts if fact.kind is Kind.DEFINITION]
    defined = {letter for fact in definitions for letter in fact.subjects}
    started = {letter for fact in facts if _is_equation(fact) for letter in fact.subjects}
    is_conditional = any(
        given.name == "given" and _is_bare(other)
        for given, other in pairwise(phrases)
        if other.kind == FORMULA
    )
    of_a_set = _is_about_a_set(phrases)
    dismissed = [fact for fact in facts if fact.lasts is Lasts.SENTENCE] if _is_side_branch(phrases) else []

    def review(fact: Fact) -> Fact:
        fact = replace(fact, lasts=Lasts.CLAUSE) if fact in dismissed else fact
        is_of_law = bool(fact.meaning) and meanings()[fact.meaning].sort == "random"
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


def _is_equation(fact: Fact) -> bool:
    return fact.kind is not Kind.DEFINITION and has(fact.nodes[1:2], ("=",))


def _is_bare(formula: Phrase) -> bool:
    return not is_relation(formula.slots[0].nodes)


def _is_about_a_set(phrases: Sequence[Phrase]) -> bool:
    """In "the set of all $i$ such that $a_i > 0$", the relation only says which are its members."""
    pairs = pairwise(takewhile(lambda phrase: phrase.kind not in ("such", "where"), phrases))
    has_clause = any(phrase.kind in ("such", "where") for phrase in phrases)
    return has_clause and any(noun.name in ("set", "event") and word.kind == "of" for noun, word in pairs)


def doubts_about(before: Sequence[Phrase], proviso: Sequence[Phrase]) -> Iterator[Doubt]:
    """The words around a display that may say where it holds."""
    is_limited = any(p.kind == "loaded" and p.name != "aside" for p in before) or _names_a_range(before)
    for words in (before if is_limited else (), proviso):
        if words:
            items = [item for phrase in words for item in phrase.items]
            yield Doubt(items[0].start.place, quoted(items[-40:]))


def proviso_in(after: Sequence[Phrase]) -> Sequence[Phrase]:
    """The words just after a display, if they may limit it."""
    ends = (DISPLAY, "where", "and", "reason", "conclude", "they")
    tail = list(takewhile(lambda phrase: phrase.kind not in ends, after))
    is_limited = any(phrase.slots or phrase.kind in ("deny", "iff", "loaded") for phrase in tail)
    is_limited |= any(a.kind in ("for", "each") and b.kind == UNKNOWN for a, b in pairwise(tail))
    return tail if is_limited and not _is_condition(tail) else ()


def _is_side_branch(phrases: Sequence[Phrase]) -> bool:
    """After "if $x > 0$ there is nothing to prove" or "if $x > 0$, we reject", the opposite may be meant."""
    if phrases[0].kind != "if":
        return False
    rest = list(dropwhile(lambda phrase: phrase.kind != ",", phrases))
    has_claim = any(p.kind == DISPLAY or (p.kind == FORMULA and not _is_bare(p)) for p in rest)
    is_in_words = not has_claim and any(phrase.kind == UNKNOWN for phrase in rest)
    return is_in_words or phrases[-1].kind in (UNKNOWN, "want", "plain")


def _names_a_range(said: Sequence[Phrase]) -> bool:
    """As "on $[0, 1]$," and "for small $x$," do at the start of a sentence."""
    opening = list(takewhile(lambda phrase: phrase.kind not in (",", "conclude"), said))
    if not opening or not any(phrase.slots for phrase in opening):
        return False
    if opening[0].kind in ("for", "if", "each"):
        return any(phrase.kind == UNKNOWN for phrase in opening)
    has_set = any(
        slot.nodes[0].kind == "group" or not letters_in(slot.nodes) for p in opening for slot in p.slots
    )
    return (opening[0].kind == "of" or opening[0].name == "member") and has_set


def _is_condition(tail: Sequence[Phrase]) -> bool:
    """One that is read as such: "for $x > 0$", just after the display."""
    kinds = [phrase.kind for phrase in tail if phrase.kind != ","]
    return kinds[0] in ("for", "if", "each") and {UNKNOWN, "loaded", "deny"}.isdisjoint(kinds)
