"""From the bank of an exam to each student's paper."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

from pacsym.exams.assembly.bank import ExamSlot
from pacsym.exams.inputs.roster import Student
from pacsym.exams.inputs.spec import Spec
from pacsym.exams.question import Question

# With a roster, unless the exam says otherwise.
DEFAULT_VARIANTS = 6
_CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # none can be taken for another


@dataclass(frozen=True)
class Paper:
    questions: tuple[Question, ...]  # one for each slot
    code: str  # a digest of what is printed, so a key with the same code is the right one
    student: Student | None = None
    version: int = 0  # of a paper that is one of several, and for nobody in particular

    @property
    def file_stem(self) -> str:
        return self.student.file_stem if self.student else f"version-{self.version}"


@dataclass(frozen=True)
class Exam:
    spec: Spec
    slots: tuple[ExamSlot, ...]
    first: Paper
    papers: tuple[Paper, ...]  # the students' or the versions; none if `first` is the only one

    @property
    def total(self) -> Fraction:
        return sum((slot.points for slot in self.slots), Fraction(0))

    def pool(self, number: int) -> list[Question]:
        """The variants of a slot, counted from 1, shuffled by nothing that a platform shows."""
        variants = enumerate(self.slots[number - 1].variants, 1)
        return [variant.shuffled(Random(f"{self.spec.seed}/{number}/{index}")) for index, variant in variants]

    @property
    def identifier(self) -> str:
        """Shared by no exam that differs from it in anything that a platform imports."""
        spec = self.spec
        pools = [
            (s.kind, s.points, [(q.prompt, q.response, q.solution) for q in s.variants]) for s in self.slots
        ]
        return _code((spec.title, spec.instructions, spec.language, spec.seed, pools), 10)


def deal(spec: Spec, slots: Sequence[ExamSlot], students: Sequence[Student]) -> Exam:
    own = [replace(_paper(spec, slots, f"student/{s.identity}"), student=s) for s in students]
    papers = own or [
        replace(_paper(spec, slots, f"version/{n - 1}", n - 1), version=n) for n in spec.versions
    ]
    return Exam(spec, tuple(slots), _paper(spec, slots, "version/0", 0), tuple(papers))


def _paper(spec: Spec, slots: Sequence[ExamSlot], owner: str, index: int | None = None) -> Paper:
    """With the variants of that index, or else with variants that are drawn."""
    random = Random(f"{spec.seed}/{owner}")
    questions = []
    for slot in slots:
        variant = random.choice(slot.variants) if index is None else slot.variants[index % len(slot.variants)]
        questions.append(variant.shuffled(random))
    printed = [(q.printed, slot.points) for q, slot in zip(questions, slots, strict=True)]
    code = _code((owner, printed), 8)
    return Paper(tuple(questions), f"{code[:4]}-{code[4:]}")


def _code(content: object, length: int) -> str:
    digest = hashlib.sha256(ascii(content).encode()).digest()
    return "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:length])
