"""What the words before a display, and just after it, say that it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from pacsym.language.setting import Doubt
from pacsym.notes.context.letters import letters_in
from pacsym.notes.document.parts import Reference, Word, quoted
from pacsym.notes.phrases import RESULT, UNKNOWN
from pacsym.notes.prose.events import NEUTRAL, LeadIn
from pacsym.notes.prose.moods import CONDITIONS, CUES, UNASSERTED, Clauses
from pacsym.notes.prose.tagging import DISPLAY, FORMULA, Phrase, items_of
from pacsym.notes.sources.math_mode import Display


def lead_to(clauses: Clauses, display: Display) -> None:
    clauses.end_quantifier()
    said = clauses.phrases[clauses.since_display : clauses.position - 1]
    last = next((phrase.kind for phrase in reversed(said) if phrase.kind not in (":", ",")), "")
    is_open = last in (*CUES, "plain", "of", "and", "is", "they", "also")
    adjoins = is_open and (clauses.is_clear or (clauses.mood == "suppose" and last in ("plain", "is")))
    mood = clauses.mood if clauses.mood not in CONDITIONS or (adjoins and clauses.mood == "if") else NEUTRAL
    lead = LeadIn(display, "hope" if clauses.hoping else mood, adjoins, clauses.lasts, has_words=bool(said))
    lead.follows_verb = last == "is"
    lead.solves = any(phrase.kind == "solve" for phrase in said)
    items = items_of(said)
    lead.quantifiers = clauses.quantifiers
    lead.restricts = "such" in clauses.kinds[: clauses.position][-4:]
    lead.is_partial = "otherwise" in clauses.kinds[clauses.position :]
    proviso = _proviso_in(clauses.phrases[clauses.position :])
    lead.is_hedged = bool(proviso)
    lead.rewrites = any(phrase.name == "write" for phrase in said)
    if (clauses.hedged or clauses.claims) and lead.mood in ("suppose", "introduce", "if"):
        lead.mood = "hope"
    nouns = [p.name for p in said if p.kind not in (FORMULA, "of", "define", "name", "plain", ":")]
    lead.names_event = nouns[-1:] == ["event"] and clauses.mood in ("introduce", "define")
    if last == "for":
        lead.doubts.append(Doubt(display.start.place, "it may be a condition"))
    lead.labels = [item.label for item in items if isinstance(item, Reference)]
    lead.results = [phrase.name for phrase in said if phrase.kind == RESULT]
    lead.words = [item.text.lower() for item in items if isinstance(item, Word)]
    lead.doubts += _doubts_about(said, proviso)
    is_denied_after = clauses.kind_at(0) in ("is", "plain", UNKNOWN) and clauses.kind_at(1) == "deny"
    if (clauses.denied and mood not in UNASSERTED) or is_denied_after:
        lead.mood = "deny"
        lead.doubts.append(Doubt(display.start.place, "its sentence holds a denial"))
    lead.unread = _why_not_claimed(said, clauses.phrases[clauses.position :], clauses.denied)
    clauses.qualified = clauses.qualified if lead.mood in ("where", "define") else None
    clauses.put([lead])
    clauses.since_display = clauses.position
    clauses.after_display()


def _why_not_claimed(said: Sequence[Phrase], after: Sequence[Phrase], is_denied: bool) -> str:
    """The words next to a display may deny it, or make it a part of another claim."""
    before = [phrase.kind for phrase in takewhile(lambda p: p.kind not in (",", ";", ":"), said[:-5:-1])]
    following = [phrase.kind for phrase in after[:3]]
    is_impossible = before[:2] == ["plain", "absurd"]
    is_denied_after = "deny" in takewhile(lambda kind: kind in ("is", "plain", UNKNOWN, "deny"), following)
    is_denied_after &= FORMULA not in following[:2]  # "unless $x = 0$" is a condition
    if (is_denied and "deny" in before and FORMULA not in before) or is_impossible or is_denied_after:
        return "its sentence denies it, which is not checkable"
    if "iff" in [kind for kind in following[:2] if kind != ","][:1]:
        return "it is one side of an equivalence that goes on in words"
    if any(phrase.name == "widening" for phrase in after[:3]):
        return "the words after it claim it for more values than its hypotheses allow"
    if following == ["otherwise"]:
        return "it is claimed in the other cases, which nothing states"
    if any(phrase.name == "modular" for phrase in (*said, *after[:2])):
        return "it is a congruence, which is not checkable"
    return ""


def _doubts_about(before: Sequence[Phrase], proviso: Sequence[Phrase]) -> Iterator[Doubt]:
    """The words around a display that may say where it holds."""
    is_limited = any(
        p.kind == "loaded" and p.name not in ("aside", "quantity") for p in before
    ) or _names_a_range(before)
    for words in (before if is_limited else (), proviso):
        if words:
            yield Doubt(words[0].place, quoted(items_of(words)[-40:]))


def _proviso_in(after: Sequence[Phrase]) -> Sequence[Phrase]:
    """The words just after a display, if they may limit it."""
    ends = (DISPLAY, "where", "and", "reason", "conclude", "they")
    tail = list(takewhile(lambda phrase: phrase.kind not in ends, after))
    is_limited = any(phrase.slots or phrase.kind in ("deny", "iff", "loaded") for phrase in tail)
    is_limited |= any(a.kind in ("for", "each") and b.kind == UNKNOWN for a, b in pairwise(tail))
    return tail if is_limited and not _is_condition(tail) else ()


def _names_a_range(said: Sequence[Phrase]) -> bool:
    """As "on $[0, 1]$," and "for small $x$," do at the start of a sentence."""
    opening = list(takewhile(lambda phrase: phrase.kind not in (",", "conclude"), said))
    if not opening or not any(phrase.slots for phrase in opening):
        return False
    if opening[0].kind in ("for", "if", "each"):
        return any(phrase.kind == UNKNOWN for phrase in opening)
    formulas = [slot.nodes for phrase in opening for slot in phrase.slots]
    has_set = any(nodes[0].kind == "group" or not letters_in(nodes) for nodes in formulas)
    return (opening[0].kind == "of" or opening[0].name == "member") and has_set


def _is_condition(tail: Sequence[Phrase]) -> bool:
    """One that is read as such: "for $x > 0$", just after the display."""
    kinds = [phrase.kind for phrase in tail if phrase.kind != ","]
    return kinds[0] in ("for", "if", "each") and {UNKNOWN, "loaded", "deny"}.isdisjoint(kinds)
