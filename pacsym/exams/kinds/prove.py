"""Prove a step: an open question, set only if its model answer has a real reason for each line."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from pacsym.exams.exercise import QuestionKind, Workshop, by_theorem, fits_the_page, is_routine, unsuitability
from pacsym.exams.material.theorems import Assertion, ExamTheorem, visible_parts
from pacsym.exams.question import Essay, Question
from pacsym.exams.text import Display, Phrasebook, sentences
from pacsym.exams.writing.leaks import recognisable, sides_of
from pacsym.exams.writing.setting import setting
from pacsym.exams.writing.worked_proofs import worked_proof

SAY = Phrasebook("prove")


def _targets(level: int, theorem: ExamTheorem) -> Iterator[tuple[int, Hashable, Assertion]]:
    for statement in theorem.statements:
        goal = statement.formula
        if goal.free and goal not in theorem.assumptions and fits_the_page(goal):
            short = 2 * (not statement.links and level > 0) + 2 * (goal.op == "=") + 3 * is_routine(statement)
            yield short + unsuitability(theorem, [goal], level), goal, statement


def _question(theorem: ExamTheorem, statement: Assertion, workshop: Workshop) -> Question:
    (proved,) = workshop.certifier.together(theorem, [statement])
    working = worked_proof(proved, workshop.certifier)
    introduction = setting(theorem.definitions, proved.assumptions, proved.formula)
    prompt = (sentences(introduction, SAY.ask), Display(proved.formula))
    steps = [step.formula for step in proved.steps[:-1]]
    between = [side for step in steps for side in step.args if side not in visible_parts(proved.formula)]
    return Question(
        prompt,
        Essay(),
        working.blocks,
        working.facts,
        ("prove", proved.formula),
        working.complete,
        (*sides_of(*steps), *recognisable(*between)),
    )


KIND = QuestionKind("prove", SAY.title, 4, 70, by_theorem(_targets, _question, passes=1))
