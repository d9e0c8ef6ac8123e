"""Papers and keys as PDF, through Typst. Every word goes in as a string literal, so none is ever markup."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from pacsym.exams.assembly.bank import ExamSlot
from pacsym.exams.assembly.papers import Exam, Paper
from pacsym.exams.formats import markup
from pacsym.exams.formats.markup import Markup
from pacsym.exams.material.theorems import printed_size
from pacsym.exams.question import Choices, Essay, Integers, Ordering, Question, Response
from pacsym.exams.text import COLON, SIGNS
from pacsym.notation.typst import to_typst, typst_string
from pacsym.terms.term import Term

_FONTS = '#set text(font: ("New Computer Modern", "Libertinus Serif"), size: 10.5pt)\n'
_STYLE = """\
#set page(paper: "a4", margin: (x: 2.1cm, y: 2cm))
#set par(justify: true, leading: 0.62em, spacing: 0.9em)
#set table(stroke: 0.4pt + gray, inset: (x: 7pt, y: 4.5pt), align: center + horizon)
#show heading: set text(size: 10.5pt)
#show math.equation.where(block: false): set text(top-edge: "bounds", bottom-edge: "bounds")
#let fitted(body) = layout(room => {
  let width = measure(body).width
  let shrunk = scale(calc.min(room.width / width, 1) * 100%, reflow: true, box(width: width, body))
  align(center, if width > room.width { shrunk } else { body })
})
#let blank(width) = box(width: width, height: 1.1em, stroke: (bottom: 0.5pt))
#let tick(on) = box(width: 0.8em, height: 0.8em, stroke: 0.5pt, fill: if on { black })
#let options(..cells) = pad(left: 1em, grid(
  columns: (auto, 1fr), column-gutter: 0.8em, row-gutter: 0.9em, align: horizon, ..cells
))
#let solution = block.with(width: 100%, inset: (left: 0.9em, y: 0.3em), stroke: (left: 1.5pt + gray))
"""
_NARROW = 30  # symbols in a formula that surely fits across the page
_UNBROKEN = 25  # symbols in a formula that is kept on one line
_SHORT_SOLUTION = 2_500  # characters of source, which come to well under a page


@lru_cache(maxsize=10_000)
def _math(term: Term, language: str) -> str:
    return to_typst(markup.laid_out(term, language))


def _centred(content: str, may_be_wide: bool) -> str:
    """Measuring lays it out a second time, so it is spared what surely fits."""
    return f"#fitted({content})" if may_be_wide else f"#align(center, {content})"


class _Typst(Markup):
    def words(self, text: str) -> str:
        if text[:1] in SIGNS.values() and text[1:] == " ":  # it starts a line of a chain
            return f"$\\{text.strip()}$#h(0.3em)"
        return "#" + typst_string(text)

    def math(self, term: Term, large: bool = False) -> str:
        math = _math(term, self.language)
        if large:
            return f"$display({math})$"
        return f"#box[${math}$]" if printed_size(term) <= _UNBROKEN else f"${math}$"

    def display(self, term: Term) -> str:
        return _centred(f"[{self.math(term, True)}]", printed_size(term) > _NARROW)

    def chain(self, first: Term, links: Sequence[tuple[str, Term]]) -> str:
        cells = [f"[], [], [{self.math(first, True)}]"]
        cells += [
            f"[({number})#h(1em)], [$\\{SIGNS[sign]}$], [{self.math(term, True)}]"
            for number, (sign, term) in enumerate(links, 1)
        ]
        layout = "columns: 3, column-gutter: 0.5em, row-gutter: 0.9em, align: left + horizon"
        widest = max(map(printed_size, [first, *(term for _, term in links)]))
        return _centred(f"block(breakable: false, grid({layout}, {', '.join(cells)}))", widest > _NARROW)

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        cells = ", ".join(f"[{cell}]" for row in rows for cell in row)
        shade = "(x, y) => if y == 0 { luma(240) }"
        return _centred(f"table(columns: {len(rows[0])}, fill: {shade}, {cells})", len(rows[0]) > 9)

    def paper(self, exam: Exam, paper: Paper, key: bool) -> str:
        code, title, head = self.heading(exam, paper, key, "#blank(7cm)")
        parts = [
            f"#set page(footer: context text(9pt)[{code}#h(1fr)#counter(page).display()])",
            "#counter(page).update(1)",
            f"#align(center, text(15pt, strong[{title}]))",
            f"#grid(columns: (1fr, auto), gutter: 1em, [{'#h(2em)'.join(head)}], strong[{code}])",
            "#line(length: 100%, stroke: 0.5pt)",
            self.blocks([markup.marking_table(exam, paper)] if key else markup.instructions_of(exam)),
        ]
        for number, (slot, question) in enumerate(zip(exam.slots, paper.questions, strict=True), 1):
            parts.append(self._question(number, slot, question, key))
        return "#[\n" + "\n\n".join(parts) + "\n]"

    def _question(self, number: int, slot: ExamSlot, question: Question, key: bool) -> str:
        heading = self.text((f"{number}. ", slot.title))
        points = self.text(markup.points_of(slot.points))
        parts = [
            f'#heading[{heading}#h(1fr)#text(weight: "regular")[{points}]]',
            self.blocks(question.prompt),
            self._response(question.response, key),
        ]
        asked = "#block(breakable: false, width: 100%, above: 1.7em)[\n" + "\n\n".join(parts) + "\n]"
        if not key:
            return asked
        notes = [
            f"#strong[{letter}.] {self.text(text)}" for letter, text in markup.feedback_of(question.response)
        ]
        sources = [f"#emph[{self.text(source)}]" for source in markup.source_of(slot)]
        solution = f"#strong[{self.text((markup.SAY.solution, '.'))}] {self.blocks(question.solution)}"
        body = "\n\n".join([solution, *notes, *sources])
        return f"{asked}\n#solution(breakable: {str(len(body) > _SHORT_SOLUTION).lower()})[\n{body}\n]"

    def _response(self, response: Response, key: bool) -> str:
        if isinstance(response, Essay):
            return "" if key else "#block(width: 100%, height: 8cm, stroke: 0.4pt + gray)"
        right = markup.right_letters(response) if key else []
        cells = [
            f"[{f'#tick({str(letter in right).lower()})#h(0.5em)' if isinstance(response, Choices) else ''}"
            f"#strong[{letter}]], [{self.text(text, large=True)}]"
            for letter, text in markup.lettered(response)
        ]
        parts = [f"#options({', '.join(cells)})"] if cells else []
        if key and not isinstance(response, Choices):
            parts.append(
                f"#strong[{self.text((markup.SAY.answer, COLON))}]{self.text(markup.short_answer(response))}"
            )
        elif isinstance(response, Integers):
            parts.append(
                "#h(2em)".join(self.text((label, " = ")) + "#blank(2.5cm)" for label, _ in response.blanks)
            )
        elif isinstance(response, Ordering):
            parts.append(self.text((markup.SAY.order, COLON)) + "#h(0.6em)#blank(0.9cm)" * len(cells))
        return "\n\n".join(parts)


def typst_source(exam: Exam, papers: Sequence[Paper], key: bool) -> str:
    """Each paper starts on a sheet of its own, even if both sides are printed."""
    writer = _Typst(exam.spec.language)
    title = typst_string(markup.Plain(exam.spec.language).text(markup.title_of(exam)))
    head = f'#set document(date: none, title: {title})\n#set text(lang: "{exam.spec.language}")\n'
    bodies = [writer.paper(exam, paper, key) for paper in papers]
    return head + _FONTS + _STYLE + '\n#pagebreak(to: "odd", weak: true)\n'.join(bodies) + "\n"


@cache
def _compiler(system_fonts: bool) -> Any:
    import typst

    return typst.Compiler(font_paths=typst.Fonts(include_system_fonts=system_fonts))


@cache
def _has_glyph(character: str, system_fonts: bool) -> bool:
    """Typst draws a box for a missing glyph without a word, except in PDF/A, which forbids it."""
    import typst

    dated = "#set document(date: datetime(year: 2000, month: 1, day: 1))\n"
    source = f"{dated}{_FONTS}#{typst_string(character)}"
    try:
        _compiler(system_fonts).compile(input=source.encode(), format="pdf", pdf_standards=["a-2b"])
    except typst.TypstError as error:
        return "could not be displayed" not in str(error)
    return True


def missing(characters: str) -> str:
    """Those that neither Typst's own fonts nor the installed ones have."""
    return "".join(c for c in characters if not _has_glyph(c, False) and not _has_glyph(c, True))


def pdf(exam: Exam, papers: Sequence[Paper], key: bool) -> bytes:
    source = typst_source(exam, papers, key)
    # Installed fonts differ between machines, so they come in only when a name needs them.
    system_fonts = not all(c.isascii() or _has_glyph(c, False) for c in set(source))
    compiled: bytes = _compiler(system_fonts).compile(input=source.encode(), format="pdf")
    return compiled
