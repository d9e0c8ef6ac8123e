"""What the rest of a sentence takes back from its facts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from pacsym.notes.context.facts import Fact, Kind, Lasts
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
    equations = [fact for fact in facts if fact.kind is not Kind.DEFINITION and has(fact.nodes[1:2], ("=",))]
    started = {letter for fact in equations for letter in fact.subjects}
    given = [other for word, other in pairwise(phrases) if word.name == "given" and other.kind == FORMULA]
    is_conditional = any(map(_is_bare, given))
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
