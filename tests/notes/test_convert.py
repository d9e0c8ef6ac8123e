"""`pacsym convert`, both ways."""

import shutil
import subprocess

import pytest

from pacsym.language.reader import read_document
from pacsym.notation.text import to_text
from pacsym.notes.reader import read_notes
from pacsym.terms.logic import conjuncts
from tests.cli.lecture import PAGE
from tests.notes.documents import readings, steps

DERIV = r"""
define g(x) = 3*x^2 - 2*x^3

theorem tail_bound
  source "Notes #2, 50% of \\input{x} & ε"
  let m : int
  let eps, max_gap : real
  let A : int -> event
  assume m >= 1, 0 < eps < 1
  calc max_gap^2*(1 - eps)^m
    <= max_gap^2*exp(-m*eps)
    <= max_gap^2
  show 0 <= g(eps) <= g(1)
  show Pr(exists i in 1..m: A(i)) <= sum(Pr(A(i)), i, 1, m)

cited folklore
  source "A book"
  let x : real
  show x <= x^2 + 1
"""


@pytest.fixture
def converted(pacsym, tmp_path):
    (tmp_path / "in.deriv").write_text(DERIV, encoding="utf-8")
    assert pacsym("convert", "in.deriv", "-o", "out.tex").code == 0
    return tmp_path / "out.tex"


def test_deriv_to_latex_reads_back_to_the_same_theorem(converted, tmp_path):
    theorem = read_document(tmp_path / "in.deriv").blocks[0]
    [block] = read_notes(converted).blocks
    assert [step.formula for step in block.steps] == [
        f for step in theorem.steps for f in conjuncts(step.formula)
    ]
    assert [a.formula for a in block.assumptions] == [a.formula for a in theorem.assumptions]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(converted):
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=batchmode", converted.name]
    assert subprocess.run(command, cwd=converted.parent, capture_output=True, timeout=60).returncode == 0


def test_latex_to_deriv_keeps_what_was_not_read_as_a_comment(pacsym, tmp_path):
    (tmp_path / "in.tex").write_text(
        "% pacsym: define h(t) = t^2\n\\[ \\|w\\| \\le \\|w\\| + h(x) \\approx 1 < \\sum_{i=1}^n\\|w_i\\|\\]"
    )
    ran = pacsym("convert", "in.tex")
    assert ran.code == 0
    assert "# q1 stands for w_{#1}" in ran.out and "let w : vector(dim_w)" in ran.out
    assert "not read" in ran.out and "in.tex:2:" in ran.err
    (tmp_path / "out.deriv").write_text(ran.out, encoding="utf-8")
    document = read_document(tmp_path / "out.deriv")
    assert readings(document) == ["norm(w) <= norm(w) + h(x)", "1 < sum(norm(q1(i)), i, 1, n)"]
    assert [step.chain for step in steps(document)] == [1, 2]


def test_nothing_is_overwritten(pacsym, converted, tmp_path):
    assert pacsym("convert", "out.tex", "-o", "in.deriv").code == 2
    assert (tmp_path / "in.deriv").read_text(encoding="utf-8") == DERIV


def test_notes_keep_their_hypotheses_quoted_results_and_hints(pacsym, tmp_path):
    hinted = "Let $n \\ge 0$ be an integer.\n% pacsym: by induction n\n\\[ 2^n \\ge n + 1 \\]\n"
    (tmp_path / "in.tex").write_text(PAGE.replace(r"\end{document}", hinted + r"\end{document}"))
    assert pacsym("convert", "in.tex", "-o", "out.deriv").code == 0
    blocks = {block.name: block for block in read_document(tmp_path / "out.deriv").blocks}
    assert list(blocks)[:3] == ["display_8", "display_16", "display_12"]  # a statement comes after its proof
    assert blocks["display_8"].kind == "cited"
    assert [to_text(a.formula) for a in blocks["display_26"].assumptions] == ["varepsilon > 0"]
    assert [hint.variable.name for hint in blocks["display_46"].steps[0].hints] == ["n"]
    assert r"# in.tex:20: definition: s := \varepsilon + 1" in (tmp_path / "out.deriv").read_text()
