"""What the words before a display, and just after it, say that it is."""

from __future__ import annotations

from pacsym.language.setting import Doubt
from pacsym.latex.displays import Display
from pacsym.notes.events import NEUTRAL, Lead
from pacsym.notes.moods import CONDITIONS, CUES, UNASSERTED, Clauses
from pacsym.notes.parts import Reference, Word
from pacsym.notes.phrases import RESULT, UNKNOWN
from pacsym.notes.provisos import doubts_about, proviso_in
from pacsym.notes.tagging import FORMULA


def lead_to(clauses: Clauses, display: Display) -> None:
    clauses.end_quantifier()
    said = clauses.phrases[clauses.since_display : clauses.position - 1]
    last = next((phrase.kind for phrase in reversed(said) if phrase.kind not in (":", ",")), "")
    is_open = last in (*CUES, "plain", "of", "and", "is", "they", "also")
    adjoins = is_open and (clauses.is_clear or (clauses.mood == "suppose" and last in ("plain", "is")))
    mood = clauses.mood if clauses.mood not in CONDITIONS or (adjoins and clauses.mood == "if") else NEUTRAL
    lead = Lead(display, "hope" if clauses.hoping else mood, adjoins, clauses.lasts, bool(said), last == "is")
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
        words = [phrase.kind for phrase in said[-3:]]
        lead.unread = "its sentence denies it, which is not checkable" * ("deny" in words and last == "plain")
    if "iff" in [kind for kind in clauses.kinds[clauses.position :][:2] if kind != ","][:1]:
        lead.unread = "it is one side of an equivalence that goes on in words"
    clauses.qualified = clauses.qualified if lead.mood in ("where", "define") else None
    clauses.put([lead])
    clauses.since_display = clauses.position
    clauses.after_display()
