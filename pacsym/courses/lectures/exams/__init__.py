"""The kinds of question that are about the lectures. Each draws its own numbers, and needs no theorem."""

from pacsym.courses.lectures.exams import boosting, conjunction, radon, vc_dimension

KINDS = (vc_dimension.KIND, boosting.KIND, conjunction.KIND, radon.KIND)
