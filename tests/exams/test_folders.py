"""A new exam in the folder of an earlier one."""

import re
import signal
from pathlib import Path

import pytest

from tests.exams.conftest import COURSE


@pytest.fixture
def exam(pacsym):
    Path("exam.toml").write_text("variants = 1\n[questions]\nconjunction = 1")

    def run(students, *more, form="latex"):
        Path("class.csv").write_text("\n".join(["id", *students]))
        roster = ["--students", "class.csv"] if students else []
        return pacsym("exam", "exam.toml", COURSE, *roster, "--format", form, "-o", "out", *more)

    return run


def contents():
    return {path.as_posix()[4:]: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


def sheets(*names):
    return {"index.csv", *(f"{folder}/{name}" for folder in ("papers", "keys") for name in names)}


@pytest.mark.parametrize(("form", "is_sealed"), [("pdf", True), ("pdf", False), ("latex", False)])
def test_no_paper_of_the_earlier_class_stays_and_the_teachers_files_do(exam, form, is_sealed):
    assert exam("ab", form=form).code == 0
    for name, content in contents().items() if not is_sealed else ():  # as earlier versions wrote them
        Path("out", name).write_bytes(re.sub(rb"% written by pacsym.*\n", b"", content))
    Path("out/papers/cover.pdf").write_text("mine")
    before = contents()
    assert exam("bc").code == 2 and contents() == before
    assert exam("bc", "--force").code == 0
    assert set(contents()) == sheets("b.tex", "c.tex") | {"papers/cover.pdf"}


def test_one_paper_replaces_those_of_a_class_and_the_other_way_round(exam):
    exam("a")
    assert "the folder holds an earlier exam" in exam("").err
    assert exam("", "--force").code == 0 and set(contents()) == {"exam.tex", "exam-key.tex"}
    assert exam("b", "--force").code == 0 and set(contents()) == sheets("b.tex")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("papers/a.tex", lambda paper: paper + b"% marked\n"),
        ("papers/a.tex", lambda _: b"a scan"),
        ("papers/a.pdf", lambda _: b"compiled, or a scan"),
        ("papers/archive.tex", lambda paper: paper),
    ],
)
def test_what_the_teacher_made_of_an_earlier_paper_is_neither_lost_nor_left_among_the_new(exam, name, change):
    exam("a")
    Path("out", name).write_bytes(change(contents()["papers/a.tex"]))
    before, ran = contents(), exam("b", "--force")
    assert ran.code == 2 and f"{Path('out', name)}: this belongs to an earlier exam" in ran.err
    assert contents() == before


@pytest.mark.parametrize("stage", ["open", "replace"])
def test_ctrl_c_leaves_the_earlier_exam_or_the_new_one(exam, monkeypatch, stage):
    exam("a")
    before, original = contents(), getattr(Path, stage)

    def interrupted(path, *more, **options):
        if path.suffix == ".part":
            signal.raise_signal(signal.SIGINT)
        return original(path, *more, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, stage, interrupted)
        assert exam("bc", "--force", "--no-cache").code == 130
    assert contents() == before if stage == "open" else set(contents()) == sheets("b.tex", "c.tex")
