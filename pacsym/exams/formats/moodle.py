"""An exam as Moodle XML: a category for each exercise, holding its variants."""

from __future__ import annotations

from random import Random
from xml.etree.ElementTree import Element

from pacsym.exams.bank import Slot
from pacsym.exams.formats import markup
from pacsym.exams.formats.web import Html, node, xml_bytes
from pacsym.exams.papers import Exam
from pacsym.exams.question import Choices, Essay, Integers, Ordering, Question
from pacsym.exams.text import COLON


def moodle(exam: Exam) -> bytes:
    plain, html = markup.Plain(exam.spec.language), Html(exam.spec.language)
    quiz = node("quiz")
    for number, slot in enumerate(exam.slots, 1):
        name = plain.text(markup.name_of(number, slot))
        path = "/".join(["$course$", *map(_category, (plain.text(markup.title_of(exam)), name))])
        quiz.append(node("question", node("category", node("text", path)), type="category"))
        for index, variant in enumerate(slot.variants, 1):
            question = variant.shuffled(Random(f"{exam.spec.seed}/{number}/{index}"))
            quiz.append(_question(f"{name} ({index})", slot, question, html))
    return xml_bytes(quiz)


def _category(name: str) -> str:
    """A slash is doubled. At either end it would run into the slash that parts the names."""
    return " " * name.startswith("/") + name.replace("/", "//") + " " * name.endswith("/")


def _html(tag: str, content: str, *more: Element, **attributes: str) -> Element:
    return node(tag, node("text", content), *more, **attributes, format="html")


def _options(**options: str) -> list[Element]:
    return [node(tag, value) for tag, value in options.items()]


def _question(name: str, slot: Slot, question: Question, html: Html) -> Element:
    text, solution = html.blocks(question.prompt), html.blocks(question.solution)
    match question.response:
        case Integers(((label, value),)):
            kind = "numerical"
            text += html.blocks([(markup.ANSWER, COLON, label, " =")])
            rest = [node("answer", node("text", str(value)), node("tolerance", "0"), fraction="100")]
        case Integers(blanks):
            kind, rest = "cloze", []
            weight = max(1, round(slot.points / len(blanks)))
            for label, value in blanks:
                text += html.paragraph(f"{html.text(label)} = {{{weight}:NUMERICAL:={value}:0}}")
        case Choices(choices, fixed):
            kind = "multichoice"
            numbering = "none" if fixed else "ABCD"
            rest = _options(single="true", shuffleanswers=str(not fixed).lower(), answernumbering=numbering)
            for choice in choices:
                feedback = _html("feedback", html.text(choice.feedback))
                fraction = "100" if choice.correct else "0"
                rest.append(_html("answer", html.text(choice.text, large=True), feedback, fraction=fraction))
        case Ordering(lines):
            kind = "ordering"
            rest = _options(
                layouttype="VERTICAL",
                selecttype="ALL",
                selectcount=str(len(lines)),
                gradingtype="ALL_OR_NOTHING",
                showgrading="SHOW",
                numberingstyle="none",
                shownumcorrect="1",  # without it, Moodle makes up hints that it then cannot save
            )
            rest += [
                _html("answer", html.text(line, True), fraction=str(n)) for n, line in enumerate(lines, 1)
            ]
        case Essay():
            kind = "essay"
            rest = _options(
                responseformat="editor", responserequired="1", responsefieldlines="15", attachments="0"
            )
            rest += [_html("graderinfo", solution), _html("responsetemplate", "")]
    return node(
        "question",
        node("name", node("text", name)),
        _html("questiontext", text),
        _html("generalfeedback", solution),
        *_options(defaultgrade=markup.decimal(slot.points), penalty="0", hidden="0"),
        *rest,
        type=kind,
    )
