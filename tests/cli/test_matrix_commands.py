"""Each command that does not prove things about vectors either leaves them out or says that it cannot."""

import json
from pathlib import Path

import pytest

SOURCE = """
theorem mixed
  let d : int
  let c : real
  let x : vector(d)
  assume c >= 1, norm(x) <= c
  calc dot(x, x) <= c^2
    <= c^2*d
theorem scalar
  let a : real
  assume a >= 1
  calc a <= a^2
    <= a^3
"""
LETS = ["--int", "d", "--let", "x : vector(d)", "--let", "A : matrix(d, d)"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["prove", "x + A = x", *LETS], "found type matrix(d, d) where type vector(d) is wanted"),
        (["prove", "x*x >= 0", *LETS], "write dot(x, y)"),
        (["least", "n", "norm([1, 2]) <= n"], "only 'prove' and 'check' work with norm([1, 2])"),
        (["greatest", "n", "n <= trace(identity(n))"], "work with identity(n)"),
        (["best", "c", "([1, 2])[1] <= c"], "work with [1, 2]"),
        (["derive", "n", "trace(identity(d)) <= n", "--int", "d", "--set", "d=2"], "work with identity(d)"),
    ],
)
def test_bad_input_is_named(pacsym, arguments, message):
    ran = pacsym(*arguments)
    assert ran.code == 2 and message in ran.err


def test_a_claim_in_latex_takes_a_declared_vector(pacsym):
    ran = pacsym("prove", r"x^\top A^\top A x \ge 0", *LETS)
    assert ran.code == 0 and "transpose(A)" in ran.err


def test_an_annotation_declares_a_vector(pacsym):
    Path("notes.tex").write_text("% pacsym: let d : int\n% pacsym: let x : vector(d)\n\\[ x + 1 \\ge x \\]\n")
    ran = pacsym("check", "notes.tex")
    assert "notes.tex:3:10: suspect" in ran.out and "the shapes do not fit" in ran.out


def test_slack_takes_a_value_for_a_size(pacsym):
    Path("t.deriv").write_text(SOURCE)
    ran = pacsym("slack", "mixed", "t.deriv", "--set", "c=3", "--set", "d=2")
    assert ran.code == 0 and "18" in ran.out


def test_an_exam_leaves_out_what_has_vectors(pacsym):
    Path("t.deriv").write_text(SOURCE)
    ran = pacsym("exam", "t.deriv", "--seed", "1", "--count", "2", "--format", "json")
    facts = [fact for question in json.loads(ran.out)["questions"] for fact in question["facts"]]
    assert facts and all("x" not in fact["let"] for fact in facts)
