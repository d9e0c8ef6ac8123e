import csv
import json
import math
import shutil
import subprocess
from pathlib import Path

import pytest

import pacsym as api

HOEFFDING, CHEBYSHEV = "2*exp(-2*m*eps^2) <= 0.05", "1/(4*m*eps^2) <= 0.05"
THEOREMS = """theorem tail
  let X : random
  let m : int
  let eps : real
  assume m >= 1, eps > 0, Pr(X >= eps) <= exp(-2*m*eps^2)
  show Pr(X >= eps) <= 2*exp(-2*m*eps^2)

theorem size
  let m, d : int
  let eps : real
  assume 0 < eps < 1, m > 3/eps, m >= d
  show 3/m < eps

theorem lower
  let X : random
  let t : real
  assume t > 0, E(X) >= 1
  show E(X) >= 1 - exp(-t)

theorem wrong
  let x : real
  assume x > 0
  show log(x) <= x/3
"""
NOTES = r"""\newtheorem{theorem}{Theorem}
\begin{theorem}\label{thm:quoted} Let $t > 0$. Then \[ \Pr(|X - \mu| \ge t) \le 2 e^{-2nt^2}. \] \end{theorem}
\begin{theorem}\label{thm:risk} We have \[ R(h) \le \hat R(h) + \sqrt{\frac{\log(2/\delta)}{2m}}. \]
\end{theorem} \begin{proof} Clear. \end{proof}
"""


def columns(ran):
    table = json.loads(ran.out)
    return [[row[column["label"]] for row in table["rows"]] for column in table["columns"]]


@pytest.fixture
def own(pacsym):
    Path("own.deriv").write_text(THEOREMS)
    return lambda names, *more: pacsym("bound", names, "own.deriv", *more)


def test_claims_side_by_side(pacsym):
    ran = pacsym("least", "m", HOEFFDING, CHEBYSHEV, "--sweep", "eps=0.1,0.05", "--json")
    assert (ran.code, columns(ran)) == (0, [[185, 738], [500, 2000]])


def test_a_row_with_no_answer_is_marked(pacsym):
    ran = pacsym("greatest", "m", "2^m <= m^d", "--assume", "m >= 1", "--sweep", "d=1..3", "--format", "csv")
    assert (ran.code, ran.out.split()) == (1, ["d,m,verdict", "1,,refuted", "2,4,proved", "3,9,proved"])


def test_a_best_constant_is_on_the_side_that_holds(pacsym):
    claims = ["log(x) <= c*a*x", "c*log(x) <= a*x"]
    ran = pacsym("best", "c", *claims, "--assume", "x >= 1", "--sweep", "a=1,2", "--digits", "3", "--json")
    assert (ran.code, columns(ran)) == (0, [["0.368", "0.184"], ["2.718", "5.436"]])


def test_a_value_is_rounded_to_the_safe_side(pacsym):
    values = ["kl_inverse_lower(1, c)", "exp(-c)", "--set", "c=1", "--digits", "2", "--json"]
    assert columns(pacsym("value", *values)) == [["0.36"], ["0.37"]]
    assert columns(pacsym("value", *values, "--down")) == [["0.36"], ["0.36"]]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["tail", "--set", "eps=0.1", "--sweep", "m=100"], [["0.270671"]]),
        (["tail", "--target", "delta", "--set", "delta=0.05", "--sweep", "eps=0.1,0.05"], [[185, 738]]),
        (["size", "--set", "eps=0.1", "--sweep", "d=5,50"], [[31, 50]]),
        (["lower", "--set", "t=1"], [["0.632120"]]),
        (["size,thresholds", "--set", "d=1", "--set", "delta=0.05", "--set", "eps=0.1"], [[31], [37], [36]]),
    ],
)
def test_a_theorem_of_the_users(own, arguments, expected):
    ran = own(*arguments, "--json")
    assert (ran.code, columns(ran)) == (0, expected)


def test_a_table_takes_the_verdict_of_its_theorem(own):
    ran = own("wrong", "--set", "x=3")
    assert ran.code == 1 and "the theorem wrong is refuted" in ran.out and "every number" not in ran.out
    assert api.bound("wrong", {"x": 3}, "own.deriv").verdict == "refuted"


def test_a_theorem_of_notes(pacsym):
    Path("notes.tex").write_text(NOTES)
    ran = pacsym("bound", "thm:quoted", "notes.tex", "--target", "0.05", "--set", "t=0.1", "--json")
    assert (columns(ran), json.loads(ran.out)["verdict"]) == ([[185]], "cited")
    ran = pacsym("bound", "thm:risk", "notes.tex", "--set", "delta=0.05", "--set", "m=100", "--json")
    assert (ran.code, float(columns(ran)[0][0])) == (
        3,
        pytest.approx(math.sqrt(math.log(40) / 200), rel=1e-5),
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["tial"], "did you mean 'tail'"),
        (["tail", "--set", "eps=0.1"], "there is no value for m"),
        (["size", "--set", "eps=0.1"], "there is no value for d"),
        (["tail", "--set", "m=5", "--sweep", "eps=1,-1"], "0 < eps does not hold for eps = -1"),
        (["tail", "--set", "m=5", "--set", "eps=1", "--set", "z=1"], "z is not a parameter here"),
        (["tail", "--target", "0.05"], "left with none: eps, m"),
        (["lower", "--set", "t=1", "--label", "a", "--label", "b"], "one --label for each column"),
        (["lower", "--set", "t=1", "--label", "t"], "two columns are named 't'"),
    ],
)
def test_bad_input(own, arguments, words):
    ran = own(*arguments)
    assert (ran.code, ran.out, words in ran.err) == (2, "", True), ran.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["m >= a", "--sweep", "a=1..10^12"], "at most 200 values"),
        (["m >= a + b", "--sweep", "a=1,2"], "there is no value for b"),
        (["n >= a", "--sweep", "a=1,2"], "does not mention m"),
        (["m >= 1", "--sweep", "m=1,2"], "cannot be set"),
        (["m >= 1", "--asume", "m > 0"], "No such option"),
        ([f"m >= {n}" for n in range(13)], "at most 12 columns"),
    ],
)
def test_a_bad_sweep_starts_no_work(pacsym, monkeypatch, arguments, words):
    monkeypatch.delattr("pacsym.bounds.table.search_each")
    ran = pacsym("least", "m", *arguments)
    assert (ran.code, words in ran.err) == (2, True), ran.err


def test_a_label_stays_text(pacsym):
    label = "=a_1 & 5% $\\input{x}$ #é ε\npacsym: skip"
    asked = ["least", "m", HOEFFDING, "--sweep", "eps=0.1,1/3,1e-9,exp(-2)", "--label", label]
    heading = next(csv.reader(pacsym(*asked, "--format", "csv").out.splitlines()))
    assert heading[1] == "'" + label.replace("\n", " ")
    Path("table.tex").write_text(pacsym(*asked, "--format", "latex", "--plot", "plot.svg").out)
    assert "$\\input{x}$" in Path("plot.svg").read_text()
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    Path("notes.tex").write_text(r"\documentclass{article}\begin{document}\input{table}\end{document}")
    subprocess.run(["pdflatex", "-halt-on-error", "notes.tex"], check=True, capture_output=True, timeout=60)
    printed = subprocess.run(
        ["pdftotext", "notes.pdf", "-"], check=True, capture_output=True, text=True
    ).stdout
    assert "input{x}" in printed and "185" in printed


@pytest.mark.parametrize(
    ("shown", "arguments", "expected"),
    [
        ("x >= 1 - 1/(3*n)", ["--set", "n=1"], [["0.666666"]]),
        ("x >= 1 - 1/(3*n)", ["--target", "0.99"], [[34]]),
        ("(1 - 1/(3*n^2))^n >= 1 - 1/(3*n)", ["--target", "0.99"], [[34]]),
        ("n >= 100 implies x <= 1/(100*n)", ["--target", "0.001"], [[100]]),
        ("n >= 100 implies x <= n/100", ["--set", "n=1"], "100 <= n does not hold"),
        ("x <= 1/(3*n) implies x <= 2/(3*n)", ["--set", "n=1"], [["0.666667"]]),
        ("x <= 1/n or x > 0", ["--set", "n=1"], "no side that is a formula"),
        ("Pr(X >= n^2) <= E(X)/n^2", ["--set", "n=1"], "no side that is a formula"),
        ("not x <= 1/n", ["--set", "n=1"], "no side that is a formula"),
        ("Pr(X >= x/(3*n)) >= 1 - x", ["--set", "n=1", "--set", "x=1"], [["0.333333"]]),
        ("Pr(X >= x/(3*n)) <= 2*x", ["--set", "n=1", "--set", "x=1"], [["0.333334"]]),
        ("Pr(X <= x/n) >= 1 - 2*x", ["--set", "x=0.25", "--target", "0.01"], [[25]]),
        ("Pr(X >= 2*x) <= 1/(3*n*x)", ["--set", "n=1", "--set", "x=1"], [["0.333334"]]),
    ],
)
def test_the_logic_around_a_bound_is_heeded(pacsym, shown, arguments, expected):
    lines = [
        "cited it",
        '  source "a book"',
        "  let X : random",
        "  let n : int",
        "  let x : real",
        "  assume n >= 1",
    ]
    Path("it.deriv").write_text("\n".join([*lines, f"  show {shown}", ""]))
    ran = pacsym("bound", "it", "it.deriv", *arguments, "--json")
    assert expected in ran.err if isinstance(expected, str) else columns(ran) == expected


def test_an_assumption_that_is_not_tested_is_listed(pacsym):
    Path("it.deriv").write_text("theorem it\n  let n, k : int\n  assume n = 2*k, n > 0\n  show 1/n <= 1/2\n")
    assert "not tested: n = 2*k" in pacsym("bound", "it", "it.deriv", "--set", "n=1").out


def test_of_a_statement_in_several_displays_the_one_with_a_bound_is_taken(pacsym):
    def table(*displays):
        body = " and ".join(rf"\[ {display} \]" for display in displays)
        Path("notes.tex").write_text(
            rf"\begin{{theorem}}\label{{it}} Then {body} \end{{theorem}}".replace("and", "and\n")
        )
        return pacsym("bound", "it", "notes.tex", "--set", "n=4", "--json")

    assert columns(table(r"f(x) \le g(x)", r"g(x) \le \frac{8}{n}")) == [[2]]
    assert (
        "display_1 (line 1), display_2 (line 2)"
        in table(r"f(x) \le \frac{4}{n}", r"g(x) \le \frac{8}{n}").err
    )


def test_a_theorem_that_only_follows_from_an_unproved_line_is_open(pacsym):
    statement = r"\begin{theorem}\label{it} Let $n > 0$. Then \[ f(n) \le \frac{2}{n}. \] \end{theorem}"
    proof = r"\begin{proof} We have \[ f(n) \le \frac{1}{n}. \] \end{proof}"
    Path("notes.tex").write_text(f"{statement}\n{proof}\n")
    assert api.check("notes.tex").results[0].steps[0].outcome == "follows"
    ran = pacsym("bound", "it", "notes.tex", "--set", "n=4")
    assert (ran.code, "the theorem it is open" in ran.out) == (3, True)
