"""An exam as Moodle XML: a category for each exercise, holding its variants."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from pacsym.exams.assembly.bank import ExamSlot
from pacsym.exams.assembly.papers import Exam
from pacsym.exams.formats import markup
from pacsym.exams.formats.web import Html, node, xml_bytes
from pacsym.exams.question import Choices, Essay, Integers, Ordering, Question
from pacsym.exams.text import COLON, Phrasebook

SAY = Phrasebook("moodle")


def moodle(exam: Exam) -> bytes:
    html = Html(exam.spec.language)
    quiz = node("quiz")
    top, names = _categories(exam)
    for number, (slot, name) in enumerate(zip(exam.slots, names, strict=True), 1):
        path = "/".join(["$course$", _category(top), _category(name)])
        quiz.append(node("question", node("category", node("text", path)), type="category"))
        for index, question in enumerate(exam.pool(number), 1):
            quiz.append(_question(f"{name} ({index})", slot, question, html))
    return xml_bytes(quiz)


def quiz_settings(exam: Exam) -> list[str]:
    """What the teacher must enter, because a file of questions cannot."""
    top, names = _categories(exam)
    return [
        "by default a Moodle quiz shows the key after each attempt, allows any number of attempts, and gives",
        "each random question 1 mark. A question file cannot change that. In the quiz's settings, enter:",
        "  Timing > Close the quiz: the end of the exam",
        "  Grade > Attempts allowed: 1",
        "  Question behaviour > How questions behave: Deferred feedback",
        "  Review options: untick every box under 'Immediately after the attempt'",
        "    and under 'Later, while the quiz is still open'",
        f"Then add one random question from each category in '{top}', and set its maximum mark:",
        *(f"  {name}: {markup.decimal(slot.points)}" for name, slot in zip(names, exam.slots, strict=True)),
        f"  Maximum grade: {markup.decimal(exam.total)}",
    ]


def _categories(exam: Exam) -> tuple[str, list[str]]:
    """Moodle adds to a category of the same name, so the exam's own has more than its title."""
    plain = markup.Plain(exam.spec.language)
    names = [plain.text(markup.name_of(number, slot)) for number, slot in enumerate(exam.slots, 1)]
    return f"{plain.text(markup.title_of(exam))} ({exam.identifier})", names


def _category(name: str) -> str:
    """A slash is doubled. At the start it would run into the slash that parts the names."""
    return " " * name.startswith("/") + name.replace("/", "//")


def _html(tag: str, content: str, *more: Element, **attributes: str) -> Element:
    return node(tag, node("text", content), *more, **attributes, format="html")


def _options(**options: str) -> list[Element]:
    return [node(tag, value) for tag, value in options.items()]


def _question(name: str, slot: ExamSlot, question: Question, html: Html) -> Element:
    text, solution = html.blocks(question.prompt), html.blocks(question.solution)
    match question.response:
        case Integers(((label, value),)):
            kind = "numerical"
            text += html.blocks([(markup.SAY.answer, COLON, label, " =")])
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
        case Ordering(lines, shown):
            # Moodle's own ordering question may start out solved. Here each line starts with no place.
            kind, rest = "matching", _options(shuffleanswers="false")
            text += html.blocks([SAY.places])
            for line in shown:
                place = node("answer", node("text", str(line + 1)))
                rest.append(_html("subquestion", html.text(lines[line], True), place))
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
