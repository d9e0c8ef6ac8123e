"""Steps of other courses, typed with no hints: the true ones are proved, and the slips are refuted."""

import re
from pathlib import Path

import pytest

from pacsym.checker.documents import check_documents
from pacsym.checker.settings import Settings
from pacsym.checker.sources import read_documents

HERE = Path(__file__).parent
# The other tests load the machine, and the backstop is not what is being tested.
SETTINGS = Settings(jobs=1, timeout=600, suggest=False)


def each_alone(file_name):
    """Each theorem with the file's definitions only, so that none is a lemma for another."""
    text = (HERE / file_name).read_text(encoding="utf-8")
    definitions, *theorems = re.split(r"^(?=theorem )", text, flags=re.MULTILINE)
    assert theorems
    return [pytest.param(definitions + theorem, id=theorem.split()[1]) for theorem in theorems]


def verdict_of(text, folder):
    path = folder / "step.deriv"
    path.write_text(text, encoding="utf-8")
    [result] = check_documents(read_documents([path]), SETTINGS)
    return result.verdict


@pytest.mark.parametrize("text", each_alone("other_courses.deriv"))
def test_a_true_step_is_proved_with_no_hint(text, tmp_path):
    assert not re.search(r"\bby\b", text)
    assert verdict_of(text, tmp_path) == "proved"


@pytest.mark.parametrize("text", each_alone("other_courses_slips.deriv"))
def test_a_slip_is_refuted(text, tmp_path):
    assert verdict_of(text, tmp_path) == "refuted"
