"""What the words before a display, and just after it, say that it is."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from pacsym.language.setting import Doubt
from pacsym.notes.document.parts import Reference, Word
from pacsym.notes.phrases import RESULT, UNKNOWN
from pacsym.notes.prose.events import NEUTRAL, LeadIn
from pacsym.notes.prose.moods import CONDITIONS, CUES, UNASSERTED, Clauses
from pacsym.notes.prose.provisos import doubts_about, proviso_in
from pacsym.notes.prose.tagging import FORMULA, Phrase
from pacsym.notes.sources.math_mode import Display


def lead_to(clauses: Clauses, display: Display) -> None:
    clauses.end_quantifier()
    said = clauses.phrases[clauses.since_display : clauses.position - 1]
    last = next((phrase.kind for phrase in reversed(said) if phrase.kind not in (":", ",")), "")
    is_open = last in (*CUES, "plain", "of", "and", "is", "they", "also")
    adjoins = is_open and (clauses.is_clear or (clauses.mood == "suppose" and last in ("plain", "is")))
    mood = clauses.mood if clauses.mood not in CONDITIONS or (adjoins and clauses.mood == "if") else NEUTRAL
    lead = LeadIn(
        display, "hope" if clauses.hoping else mood, adjoins, clauses.lasts, bool(said), last == "is"
    )
    items = [item for phrase in said for item in phrase.items]
    lead.quantifiers = clauses.quantifiers
    lead.restricts = "such" in clauses.kinds[: clauses.position][-4:]
    lead.is_partial = "otherwise" in clauses.kinds[clauses.position :]
    proviso = proviso_in(clauses.phrases[clauses.position :])
    lead.is_hedged = bool(proviso)
    lead.rewrites = any(phrase.name == "write" for phrase in said)
    if (clauses.hedged or clauses.claims) and lead.mood in ("suppose", "introduce", "if"):
        lead.mood = "hope"
    nouns = [
        phrase.name for phrase in said if phrase.kind not in (FORMULA, "of", "define", "name", "plain", ":")
    ]
    lead.names_event = nouns[-1:] == ["event"] and clauses.mood in ("introduce", "define")
    if last == "for":
        lead.doubts.append(Doubt(display.start.place, "it may be a condition"))
    lead.labels = [item.label for item in items if isinstance(item, Reference)]
    lead.results = [phrase.name for phrase in said if phrase.kind == RESULT]
    lead.words = [item.text.lower() for item in items if isinstance(item, Word)]
    lead.doubts += doubts_about(said, proviso)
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
