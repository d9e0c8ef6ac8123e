"""Stage 4: the kinds of question that any derivation can give, one a module."""

from __future__ import annotations

from pacsym.course import from_courses
from pacsym.exams.exercise import QuestionKind
from pacsym.exams.kinds import constant, hypothesis, order, prove, sample_size, strongest_bound, wrong_step


def all_kinds() -> dict[str, QuestionKind]:
    """With those of the courses, by rank."""
    modules = (sample_size, wrong_step, hypothesis, strongest_bound, order, prove, constant)
    kinds = from_courses("kinds", QuestionKind, [module.KIND for module in modules])
    return dict(sorted(kinds.items(), key=lambda item: item[1].rank))
