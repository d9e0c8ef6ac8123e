"""An exam as JSON, and the list of its papers as CSV."""

from __future__ import annotations

import csv
import io
import json
from fractions import Fraction
from typing import Any

from pacsym.exams.assembly.bank import ExamSlot
from pacsym.exams.assembly.papers import Exam, Paper
from pacsym.exams.formats import markup
from pacsym.exams.question import Choices, Integers, KeyFact, Ordering, Question


def exam_json(exam: Exam) -> bytes:
    plain = markup.Plain(exam.spec.language)

    def contents(paper: Paper) -> dict[str, Any]:
        pairs = enumerate(zip(exam.slots, paper.questions, strict=True), 1)
        return {"code": paper.code, "questions": [_question(n, *pair, plain) for n, pair in pairs]}

    def owner(paper: Paper) -> dict[str, Any]:
        student = paper.student
        return {"id": student.id, "name": student.name} if student else {"version": paper.version}

    data = {
        "title": plain.text(markup.title_of(exam)),
        "language": exam.spec.language,
        "seed": exam.spec.seed,
        "points": _number(exam.total),
        **contents(exam.first),
    }
    if exam.papers:
        data["papers"] = [owner(paper) | contents(paper) for paper in exam.papers]
    return json.dumps(data).encode() + b"\n"


def _number(value: Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def _answer(question: Question, plain: markup.Plain) -> str:
    match question.response:
        case Integers(((_, value),)):
            return str(value)
        case Integers() | Choices() | Ordering():
            return plain.text(markup.short_answer(question.response))
    return plain.blocks(question.solution)


def _question(number: int, slot: ExamSlot, question: Question, plain: markup.Plain) -> dict[str, Any]:
    response = question.response
    options = [(letter, ". ", text) for letter, text in markup.lettered(response)]
    data: dict[str, Any] = {
        "kind": slot.kind,
        "exercise": slot.exercise.name,
        "points": _number(slot.points),
        "prompt": plain.blocks([*question.prompt, *options]),
        "answer": _answer(question, plain),
        "solution": plain.blocks(question.solution),
    }
    lines = [{"label": letter, "text": plain.text(text)} for letter, _, text in options]
    match response:
        case Integers(blanks):
            data["blanks"] = [{"label": plain.text(label), "value": value} for label, value in blanks]
        case Choices(choices):
            data["choices"] = [
                line | {"correct": choice.correct, "feedback": plain.text(choice.feedback)}
                for line, choice in zip(lines, choices, strict=True)
            ]
        case Ordering():
            data["lines"] = lines
    facts = enumerate(dict.fromkeys(question.facts), 1)
    return data | {"facts": [_fact(f"{number}.{index}", fact) for index, fact in facts]}


def _fact(name: str, fact: KeyFact) -> dict[str, Any]:
    data = {"id": name, "let": dict(fact.let), "assume": list(fact.assume), "claim": fact.claim}
    if fact.witness is None:
        return data | {"truth": "true"}
    return data | {"truth": "false", "witness": dict(fact.witness)}


def index_csv(exam: Exam, suffix: str) -> bytes:
    """Who has which paper, with its short answers."""
    plain, output = markup.Plain(exam.spec.language), io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["id", "name", "code", "file", *(f"q{n}" for n in range(1, len(exam.slots) + 1))])
    for paper in exam.papers:
        owner = (paper.student.id, paper.student.name) if paper.student else (str(paper.version), "")
        answers = [plain.text(markup.short_answer(question.response)) for question in paper.questions]
        cells = [*owner, paper.code, paper.file_stem + suffix, *answers]
        # A spreadsheet would run a cell that starts like a formula.
        writer.writerow(["'" + cell if cell.startswith(("=", "+", "-", "@")) else cell for cell in cells])
    return output.getvalue().encode("utf-8-sig")
