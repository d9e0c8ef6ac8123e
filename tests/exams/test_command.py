import json
import os
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

from pacsym.exams.assembly.papers import deal
from pacsym.exams.inputs.roster import Student
from tests.exams.conftest import COURSE, bank


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_the_same_seed_gives_the_same_bytes_whatever_the_process_cache_and_workers(pacsym):
    arguments = [
        "exam",
        str(COURSE),
        "--count",
        "4",
        "--format",
        "json",
        "-o",
        "exam.json",
        "--force",
        "--seed",
    ]
    environment = {**os.environ, "PYTHONHASHSEED": "7", "PYTHONPATH": str(COURSE.parents[2])}
    command = [sys.executable, "-m", "pacsym", *arguments, "3", "--jobs", "1", "--no-cache"]
    subprocess.run(command, env=environment, capture_output=True, check=True)
    apart = Path("exam.json").read_bytes()
    here = [(pacsym(*arguments, seed).code, Path("exam.json").read_bytes()) for seed in (3, 4)]
    assert here[0] == (0, apart) != here[1]


def test_the_typesetter_has_one_version_since_each_writes_other_bytes():
    project = tomllib.loads((COURSE.parents[2] / "pyproject.toml").read_text())["project"]
    assert f"typst=={metadata.version('typst')}" in project["dependencies"]


def test_a_student_changes_no_other_paper(spec, slots):
    students = [Student(f"s{number}") for number in range(60)]
    papers = deal(spec, slots, students).papers
    assert deal(spec, slots, [Student("new"), *students[::-1]]).papers[1:] == papers[::-1]
    assert len({paper.questions for paper in papers}) == len({paper.code for paper in papers}) == 60


def test_the_first_paper_does_not_depend_on_the_number_of_variants(spec, slots):
    assert deal(spec, bank(spec, variants=1), []).first == deal(spec, slots, []).first


def test_a_roster_gives_a_paper_and_a_key_each_inside_the_folder(pacsym, tmp_path):
    Path("class.csv").write_text("id;name\n../../x;A\ns2;B\n")
    ran = pacsym("exam", COURSE, "--count", 2, "--students", "class.csv", "--variants", 2, "-o", "out")
    stem = Student("../../x").file_stem
    assert ran.code == 0 and "2 questions on each of 2 papers" in ran.out
    assert files_in(tmp_path) == [
        "class.csv",
        "out/index.csv",
        *(f"out/{folder}/{name}.pdf" for folder in ("keys", "papers") for name in ("s2", stem)),
    ]


def test_nothing_is_overwritten_without_the_flag(pacsym, tmp_path):
    Path("a-key.tex").write_text("mine")
    ran = pacsym("exam", COURSE, "--count", 1, "-o", "a.tex")
    assert ran.code == 2 and "a-key.tex: the file exists; pass --force" in ran.err
    assert files_in(tmp_path) == ["a-key.tex"] and Path("a-key.tex").read_text() == "mine"
    assert pacsym("exam", COURSE, "--count", 1, "-o", "a.tex", "--force").code == 0
    assert "{exam}" in Path("a-key.tex").read_text()
    assert "this is an input" in pacsym("exam", "a.tex", "-o", "a.tex", "--force").err


def test_an_exam_file_sets_the_kinds_points_parameters_and_language(pacsym):
    Path("exam.toml").write_text(
        'language = "fr"\ntopics = ["hoeffding"]\n[questions]\nsample_size = 1\n[points]\nsample_size = 0.5\n'
        "[parameters]\neps = 0.05\ndelta = 0.01\n"
    )
    (question,) = json.loads(pacsym("exam", "exam.toml", "--format", "json").out)["questions"]
    # ln(200)/(2 * 0.05^2) = 1059.66
    assert (question["answer"], question["points"]) == ("1060", 0.5) and "plus petit entier" in question[
        "prompt"
    ]


def test_questions_come_from_latex_notes_too(pacsym):
    Path("notes.tex").write_text(
        r"""% pacsym: let m : int
        % pacsym: assume $m \ge 1$, $0 < \epsilon < 1$
        \begin{align*}
          |\mathcal{H}| (1 - \epsilon)^m &\le |\mathcal{H}| e^{-m\epsilon} \\
            &\le |\mathcal{H}| e^{-\epsilon} \\
            &\le |\mathcal{H}|.
        \end{align*}"""
    )
    for kind in ("wrong_step", "hypothesis", "strongest_bound", "order"):
        Path("exam.toml").write_text(f"[questions]\n{kind} = 1")
        (question,) = json.loads(pacsym("exam", "notes.tex", "exam.toml", "--format", "json").out)[
            "questions"
        ]
        assert question["kind"] == kind
    assert "H*(1 - epsilon)^m" in question["prompt"]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("", ["one.deriv", "--count", 9], "you ask for 9 questions from one.deriv, but only"),
        ("", ["events.deriv"], "none can be made; a question needs steps between numbers"),
        ("[questions]\norder = 2", ["one.deriv"], "you ask for 2 'order' but only 0 exist"),
        (
            "[questions]\nhypothesis = 1\nstrongest_bound = 1",
            ["one.deriv"],
            "give away one another's answers",
        ),
        ("[questions]\nradon = 2", ["one.deriv", "--count", 3], "adds up to 2"),
        ("", ["--count", 501], "from 1 to 500"),
        ("", ["--format", "docx"], "choose among pdf, latex"),
        ("", ["--format", "qti", "-o", "a.pdf"], "end it in .zip"),
        ("", ["-o", "one.deriv"], "the output needs a folder"),
        ("", ["missing.deriv"], "cannot read it"),
        ('topics = ["on"]', ["one.deriv"], "did you mean 'one'"),
        ("[parameters]\nepsilon = 0.1", ["one.deriv"], "there is no parameter 'epsilon'"),
        ("[questions]\nboosting = 1\n[parameters]\nalpha = 0.7", ["one.deriv"], "only 0 exist"),
    ],
    ids=range(13),
)
def test_what_cannot_be_made_gets_a_message_and_no_file(pacsym, tmp_path, text, arguments, message):
    Path("exam.toml").write_text("seed = 0\n" + text)
    Path("one.deriv").write_text(
        "theorem one\n let x : real\n assume 0 <= x <= 1\n show x^3 + x^2 <= x^2 + x\n"
    )
    Path("events.deriv").write_text("theorem t\n let A, B : event\n show Pr(A and B) <= Pr(A)\n")
    ran = pacsym("exam", "exam.toml", *arguments)
    assert ran.code == 2 and message in ran.err
    assert files_in(tmp_path) == ["events.deriv", "exam.toml", "one.deriv"]


def test_the_default_seed_is_the_users_own_and_is_kept(pacsym, tmp_path, monkeypatch):
    def seed_of(user):
        monkeypatch.setenv("PACSYM_DATA_DIR", str(tmp_path / user))
        ran = pacsym("exam", COURSE, "--count", 1, "--format", "json", "--jobs", 1)
        seed = json.loads(ran.out)["seed"]
        assert f"--seed {seed}" in ran.err
        return seed

    assert seed_of("teacher") == seed_of("teacher") != seed_of("student")
    (tmp_path / "student" / "seed").write_text("lost")
    assert "pass --seed N" in pacsym("exam", COURSE, "--format", "json").err
