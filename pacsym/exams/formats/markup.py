"""What the formats share: the walk through a question's text, and the words around the questions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from pacsym.exams.assembly.bank import ExamSlot
from pacsym.exams.assembly.papers import Exam, Paper
from pacsym.exams.question import LETTERS, Choices, Integers, Ordering, Response
from pacsym.exams.text import COLON, Block, Chain, Display, Grid, Phrase, Phrasebook, Text, joined, pieces
from pacsym.notation.boxes import Box
from pacsym.notation.latex import lay_out
from pacsym.notation.text import to_text
from pacsym.terms.term import Term, num

SAY = Phrasebook("markup")


class Markup(ABC):
    """Writes text in one language and one format."""

    paragraph_break = "\n\n"

    def __init__(self, language: str) -> None:
        self.language = language

    @abstractmethod
    def words(self, text: str) -> str: ...

    @abstractmethod
    def math(self, term: Term, large: bool = False) -> str: ...

    @abstractmethod
    def display(self, term: Term) -> str: ...

    @abstractmethod
    def chain(self, first: Term, links: Sequence[tuple[str, Term]]) -> str: ...

    @abstractmethod
    def grid(self, rows: Sequence[Sequence[str]]) -> str: ...

    def paragraph(self, content: str) -> str:
        return content

    def text(self, text: Text, large: bool = False) -> str:
        parts = (part for part in pieces(text, self.language) if part != "")
        return "".join(
            self.words(part) if isinstance(part, str) else self.math(part, large) for part in parts
        )

    def blocks(self, blocks: Iterable[Block]) -> str:
        return self.paragraph_break.join(map(self._block, blocks))

    def heading(self, exam: Exam, paper: Paper, key: bool, blank: str) -> tuple[str, str, list[str]]:
        """The paper's code, its title, and whom it is for."""
        name = paper.student.name if paper.student else ""
        owner = [self.text((SAY.name, COLON, name)) + ("" if name else blank)] if name or not key else []
        if paper.student:
            owner.append(self.text((SAY.id, COLON, paper.student.id)))
        elif paper.version:
            owner.append(self.text(SAY.version(number=str(paper.version))))
        title = (title_of(exam), " — ", SAY.key) if key else title_of(exam)
        return self.text((SAY.code, " ", paper.code)), self.text(title), owner

    def _block(self, block: Block) -> str:
        match block:
            case Display(formula):
                return self.display(formula)
            case Chain(links):
                return self.chain(links[0].args[0], [(link.op, link.args[1]) for link in links])
            case Grid(rows):
                return self.grid([[self.text(cell) for cell in row] for row in rows])
        return self.paragraph(self.text(block))


class Plain(Markup):
    """Formulas are as in the `.deriv` language."""

    paragraph_break = "\n"

    def words(self, text: str) -> str:
        return text

    def math(self, term: Term, large: bool = False) -> str:
        return to_text(term)

    def display(self, term: Term) -> str:
        return "    " + to_text(term)

    def chain(self, first: Term, links: Sequence[tuple[str, Term]]) -> str:
        lines = [f"    ({number}) {sign:>2} {to_text(term)}" for number, (sign, term) in enumerate(links, 1)]
        return "\n".join([" " * 11 + to_text(first), *lines])

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("    " + "  ".join(map(str.rjust, row, widths)) for row in rows)


@lru_cache(maxsize=10_000)
def laid_out(term: Term, language: str) -> Box:
    """A paper says ln, which nobody can misread, and a French one has decimal commas."""
    return lay_out(term, log="ln", decimal_mark="," if language == "fr" else ".")


def decimal(value: Fraction) -> str:
    return to_text(num(value))


def points_of(value: Fraction) -> Text:
    number = decimal(value)
    return Phrase(
        f"{number} point{'s' * (value != 1)}", f"{number.replace('.', ',')} point{'s' * (value >= 2)}"
    )


def title_of(exam: Exam) -> Text:
    return exam.spec.title or SAY.title


def instructions_of(exam: Exam) -> list[Text]:
    given, notation = exam.spec.instructions, SAY.notation(total=points_of(exam.total))
    return [*given.split("\n"), notation] if given else [(SAY.instructions, " ", notation)]


def name_of(number: int, slot: ExamSlot) -> Text:
    return (f"{number:02} ", slot.title)


def source_of(slot: ExamSlot) -> list[Text]:
    return [SAY.source(source=slot.exercise.source)] if slot.exercise.source else []


def lettered(response: Response) -> list[tuple[str, Text]]:
    """The choices, or the lines to put in order, as the paper lists them."""
    if isinstance(response, Choices):
        return [(LETTERS[index], choice.text) for index, choice in enumerate(response.choices)]
    if isinstance(response, Ordering):
        return [(LETTERS[index], response.lines[line]) for index, line in enumerate(response.shown)]
    return []


def right_letters(response: Response) -> list[str]:
    if isinstance(response, Choices):
        return [LETTERS[index] for index, choice in enumerate(response.choices) if choice.correct]
    if isinstance(response, Ordering):
        return [LETTERS[response.shown.index(line)] for line in range(len(response.lines))]
    return []


def short_answer(response: Response) -> Text:
    if isinstance(response, Integers):
        return joined([(label, " = ", str(value)) for label, value in response.blanks])
    return ", ".join(right_letters(response)) or SAY.see_solution


def feedback_of(response: Response) -> list[tuple[str, Text]]:
    choices = response.choices if isinstance(response, Choices) and not response.fixed else ()
    return [(LETTERS[index], choice.feedback) for index, choice in enumerate(choices) if choice.feedback]


def marking_table(exam: Exam, paper: Paper) -> Grid:
    rows = [
        (str(number), short_answer(question.response), num(slot.points))
        for number, (slot, question) in enumerate(zip(exam.slots, paper.questions, strict=True), 1)
    ]
    return Grid(((SAY.question, SAY.answer, SAY.points), *rows))
