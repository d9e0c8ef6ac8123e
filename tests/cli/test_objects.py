"""Each command, and Python, either works with sets and distributions or says that it cannot."""

import json
from pathlib import Path

import pytest
import sympy

import pacsym as api
from pacsym.errors import InputError
from pacsym.exams.material.theorems import theorems_of
from pacsym.language.reader import parse_document
from pacsym.notation.text import to_text

SOURCE = """
define three(T : type, H : set(T)) = 3
theorem t
  let T : type
  let H : set(T)
  let f : T -> real
  let x : real
  let X : random
  assume finite(H), x > 0
  calc sup(f(h), h, H) <= sup(f(h), h, H) + x
  calc x <= 2*x
"""
LET = {"T": "type", "H": "set(T)"}
LETS = ["--let", "T : type", "--let", "H : set(T)", "--let", "D : distribution(T)"]


@pytest.mark.parametrize(
    ("term", "kinds"),
    [
        ("Pr(h in H, h, D)", []),
        ("inf(1, h, H)", ["suprema"]),
        ("E(sup(1, h, H), z, D)", ["expectations", "suprema"]),
    ],
)
def test_prove_takes_types_and_says_what_it_assumes_to_exist(pacsym, term, kinds):
    verdict, *notes = pacsym("prove", f"{term} < {term} + 1", *LETS).out.splitlines()
    assert (verdict, [note.split()[1] for note in notes]) == ("proved", kinds)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["prove", "H > 0", *LETS], "found type set(T) where type real is wanted"),
        (["prove", "n > 0", "--int", "n", "--let", "n : real"], "declared twice"),
        (["prove", r"|H| \ge 0", "--let", "H : set(real)"], "the type set(real) cannot be used with LaTeX"),
        (["least", "n", "card(range(1, n)) >= 5"], "only 'prove' and 'check' work with range(1, n)"),
        (["best", "c", "c >= x", "--set", "x=card(singleton(1))"], "only 'prove' and 'check'"),
    ],
)
def test_bad_input(pacsym, arguments, message):
    ran = pacsym(*arguments)
    assert (ran.code, ran.out) == (2, "") and message in ran.err


@pytest.mark.parametrize(
    "line", ["let T : type", "let $H$ : set(int)", "assume Var(x) = 0", "define c = card(int)"]
)
def test_notes_refuse_what_they_could_not_tie_to_a_display(pacsym, line):
    Path("n.tex").write_text(f"% pacsym: {line}\n\\[ x \\le |H| \\]\n")
    ran = pacsym("check", "n.tex")
    assert ran.code == 2 and "n.tex:1" in ran.err and "or in notes" in ran.err


def test_a_file_is_replayed_measured_and_typeset(pacsym):
    Path("t.deriv").write_text(SOURCE)
    assert pacsym("check", "t.deriv", "--jobs", 1, "--certificates", "c.json").code == 0
    replayed = pacsym("replay", "c.json").out
    assert "let T : type; H : set(T)" in replayed and "suprema" in replayed and "expect" not in replayed
    chains = api.slack("t", {"x": 1}, "t.deriv")
    assert (chains[0][0].expression, chains[1][1].factor) == ("sup(f(h), h, H)", 2)
    converted = pacsym("convert", "t.deriv")
    assert (
        r"\sup_{h \in H}" in converted.out and "% pacsym: skip" in converted.out and "skip" in converted.err
    )


def test_an_axiom_comes_with_its_definitions(pacsym):
    axioms = {axiom["name"]: axiom for axiom in json.loads(pacsym("axioms", "--json").out)["axioms"]}
    assert axioms["map_def"]["show"] == ["apply(map(f(y), y, T), x) = f(x)"]
    assert axioms["card_def"]["define"][0].startswith("lists(L")


def test_python_proves_it_but_sympy_cannot_hold_it():
    answer = api.prove("card(H) < card(H) + 1", "finite(H)", let=LET)
    assert answer and r"\lvert H \rvert" in answer._repr_latex_()
    with pytest.raises(InputError, match="SymPy has nothing that means H"):
        _ = answer.claim
    with pytest.raises(InputError, match=r"found type set\(T\)"):
        api.prove(sympy.Symbol("H") > 0, let=LET)


def test_an_exam_asks_only_about_the_steps_between_numbers():
    more = "  show Var(X) >= 0\n  show three(H) > x\n  show card(range(1, 2)) < 3"
    (theorem,) = theorems_of([parse_document(SOURCE + more, Path("t.deriv"))])
    formulas = [*theorem.assumptions, *[step.formula for step in theorem.steps]]
    assert list(map(to_text, formulas)) == ["x > 0", "x <= 2*x", "3 > x"]
