"""Refuses names and titles that a paper would print as empty boxes or question marks."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence

from pacsym.checker.pool import GaveUp, in_order
from pacsym.errors import InputError, InternalError
from pacsym.exams.assembly.bank import ExamSlot
from pacsym.exams.formats import latex, markup, pdf
from pacsym.exams.inputs.roster import Student
from pacsym.exams.inputs.spec import Spec

_MOST_NAMED = 10
_SECONDS = 300  # a backstop on the typesetter

Texts = Sequence[tuple[str, str]]  # what each is, and its words


def given_texts(spec: Spec, students: Sequence[Student]) -> Texts:
    texts = [("the title", spec.title), ("the instructions", spec.instructions)]
    texts += [(f"the id {student.id}", student.id) for student in students]
    return texts + [(f"the name of {student.id}, {student.name}", student.name) for student in students]


def derived_texts(slots: Sequence[ExamSlot]) -> Texts:
    """The words that come from the derivations: their sources, and the names in their formulas."""
    plain = markup.Plain("en")
    return [
        (f"the questions on {slot.exercise.name}", text)
        for slot in slots
        for blocks in [[block for q in slot.variants for block in (*q.prompt, *q.solution)]]
        for text in [plain.blocks([slot.exercise.source, *blocks])]
    ]


def require_glyphs(form: str, texts: Texts, warn: Callable[[str], None]) -> None:
    characters = "".join(sorted({c for _, text in texts for c in text if not c.isascii()}))
    if form == "pdf" and characters:
        if lacking := _holders(texts, _missing_in_pdf(characters)):
            hint = "install a font that has these characters, such as one of the Noto family, or respell them"
            raise InputError(f"the PDF would have empty boxes in {lacking}", hint=hint)
    elif form == "latex":
        if lacking := _holders(texts, latex.missing(characters, pdflatex=False)):
            hint = "use --format pdf, which has more scripts, or respell them in Latin letters"
            raise InputError(f"LaTeX's fonts lack characters in {lacking}", hint=hint)
        if lacking := _holders(texts, latex.missing(characters, pdflatex=True)):
            warn(f"compile with lualatex or xelatex, since pdflatex lacks letters in {lacking}")


def _missing_in_pdf(characters: str) -> str:
    """In a worker: once Typst's threads run in this process, it hangs in each worker forked later."""
    (missing,) = in_order(pdf.missing, [characters], _SECONDS, 1)
    if isinstance(missing, GaveUp):
        raise InternalError(f"the fonts were not searched: {missing.reason}")
    return missing


def _holders(texts: Texts, missing: str) -> str:
    found = [
        f"{what} (U+{ord(character):04X} {unicodedata.name(character, 'unnamed').lower()})"
        for what, text in texts
        if (character := next((c for c in text if c in missing), None))
    ]
    more = len(found) - _MOST_NAMED
    return "; ".join(found[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")
