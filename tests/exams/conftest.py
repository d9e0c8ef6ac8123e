"""One small exam with every kind of question, made once."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from pacsym.checker.settings import Settings
from pacsym.exams.assembly.bank import make_bank
from pacsym.exams.assembly.papers import deal
from pacsym.exams.inputs.roster import Student
from pacsym.exams.inputs.spec import Spec
from pacsym.exams.kinds import all_kinds

COURSE = Path(__file__).with_name("course.deriv")
AWKWARD = 'O\'Neil & Fils_#1 <b> $x$ \\(y\\) 50% {a} [b] ~^ "q" */ @me -- é ε'


def bank(spec, variants=1, jobs=2):
    return make_bank(spec, variants, Settings(jobs=jobs), lambda *_: None, pytest.fail)


@pytest.fixture(scope="session")
def spec():
    points = {"order": Fraction(3, 2)}
    return Spec(
        AWKWARD, seed=1, derivations=(COURSE,), questions=dict.fromkeys(all_kinds(), 1), points=points
    )


@pytest.fixture(scope="session")
def slots(spec):
    return bank(spec, variants=3)


@pytest.fixture(scope="session")
def exam_in(spec, slots):
    students = [Student("../a/b", AWKWARD), Student("=1+1", "=cmd()"), Student("s3", "Zoé Müller")]
    return lambda language="en", **changes: deal(replace(spec, language=language, **changes), slots, students)
