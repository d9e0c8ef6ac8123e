"""Roles, theorems, earlier displays and annotations."""

import re
from pathlib import Path

import pytest

from pacsym.checker.documents import check_documents
from pacsym.checker.settings import Settings
from pacsym.errors import InputError
from pacsym.notes.reader import read_notes
from pacsym.report.tally import outcome_of, theorem_states
from tests.notes.outcomes import check, mismatches, outcomes

LABELLED = Path(__file__).parent.parent / "data" / "notes"
ROLES = r"""
Let $x$ be real. Define \[ s := x^2 + 1. \] Then \[ s > 0. \] ==> definition proved
Suppose that \[ x \ge 2. \] Then \[ x^2 \ge 4. \] ==> hypothesis proved
\[ \begin{aligned} \min_w \quad & w^2 \\ \text{s.t.} \quad & w \ge 1 \end{aligned} \] ==> hypothesis
Let $x$ be real. We solve \[ 2x + 1 = 5. \] So \[ x = 2. \] ==> hypothesis proved
\begin{lemma} For real $x$, \[ x^2 \ge x. \] \end{lemma} ==> statement
Let $x$ be real. We want to show \[ x^2 \ge x. \] So \[ x^2 + 1 \ge x + 1. \] ==> statement suspect
"""
EARLIER = r"""
Let $x, y$ be real. Moreover $x < y$ because \[ x < f(x) < y. \] So \[ x < y. \] ==> open open follows
Let $f$ be convex. Then \[ f(a) \le f(b). \] Hence \[ 2f(a) \le 2f(b). \] ==> unproved follows
Let $x$ be real. Then \[ x^2 \ge x. \] Hence \[ 2x^2 \ge 2x. \] ==> refuted refuted
\[ x^2 \le x \quad \text{for $x$ small} \] \[ 2x^2 \le 2x \] ==> suspect refuted
\begin{example} Let $f$ be convex. Then \[ f(a) \le 1. \] \end{example}
So \[ f(a) \le 2. \] ==> unproved unproved
\begin{theorem} \[ f(a) \le 1 \] \end{theorem}
\begin{proof} \[ 2f(a) \le 2 \] \end{proof} ==> follows unproved
\begin{theorem} $T$ has mean $\mu$. \end{theorem} \begin{proof} \[ \E[T] = \mu \] \end{proof} ==> unproved
\begin{theorem} \[ x \ge 1 \implies x^2 \ge x \] \end{theorem}
\begin{proof} \[ x (x - 1) \ge 0 \] \end{proof} ==> proved suspect
We have \[ P = X X^T. \] So \[ (I - P)(I - P) = I - P - P + P^2. \] ==> unproved suspect
"""
ANNOTATIONS = r"""
% pacsym: given
\[ x^2 \le y \] \[ 0 \le y \] ==> hypothesis proved
% pacsym: begin
% pacsym: assume x > 0
\[ |x| = x \] \[ x^3 > 0 \]
% pacsym: end
\[ x^5 > 0 \] ==> proved proved refuted
Let $x > 0$.
% pacsym: assume x < 0
\[ |x| = -x \] ==> proved
% pacsym: assume x > 0
\section{Next} \[ |x| = x \] ==> refuted
% pacsym: have (x - 1)^2 >= 0
\[ x^2 + 1 \ge 2x \] ==> proved proved
"""


@pytest.mark.parametrize("table", [ROLES, EARLIER, ANNOTATIONS], ids=["roles", "earlier", "annotations"])
def test_outcomes(tmp_path, table):
    assert mismatches(tmp_path, table) == []


def test_a_theorem_says_whether_its_proof_reaches_it(tmp_path):
    text = r"""\newtheorem{lem}{Lemme}
\begin{lem}\label{sound} Soit $x > 0$. Alors \[ x + 1/x \ge 2. \] \end{lem}
\begin{proof} On a \[ x + 1/x - 2 = (x - 1)^2/x \ge 0. \] \end{proof}
\begin{lem}\label{gap} Soit $f$ une fonction admissible. Alors \[ f(1) \le 3. \] \end{lem}
\begin{proof} On a \[ f(1) \le 2
  \le 3. \] \end{proof}
Soit $y$ un réel. Alors \[ y + 1/y \ge 2. \]"""
    [results] = check(tmp_path, [text])
    sound, gap = theorem_states(results)
    assert (sound.theorem.name, sound.state, sound.gap) == ("sound", "proved", None)
    assert (gap.theorem.heading, gap.state, gap.gap.place.line) == ("Lemme", "follows", 5)
    assert results[-1].verdict == "refuted"


def test_a_quoted_result_is_general_and_its_hypotheses_are_proved_at_each_use(tmp_path):
    lemma = r"\begin{lemma}\label{z} For $0 < x \le 1$ and $n \ge 1$, "
    lemma += r"\[ x \sum_{k=1}^n 1/k^3 \le 1.2021. \] \end{lemma}"
    use = r" Let $0 < t \le %d$ and $m \ge 1$. By Lemma~\ref{z}, \[ t \sum_{k=1}^m 1/k^3 \le 1.2021. \]"
    inside, outside = check(tmp_path, [lemma + use % 1, lemma + use % 2])
    assert (outcomes(inside), outcomes(outside)) == ("statement follows", "statement refuted")


def test_annotations_use_a_file_and_name_hints(tmp_path):
    cited = 'cited apery\n  source "a book"\n  let n : int\n  show sum(1/k^3, k, 1, n) <= 1.2021\n'
    (tmp_path / "facts.deriv").write_text(cited)
    text = '\n%% pacsym: use "facts.deriv"\n%% pacsym: by %s\n\\[ \\sum_{k=1}^m 1/k^3 \\le 1.2021 \\]'
    [[result]] = check(tmp_path, [text % "apery"])
    assert (result.verdict, result.supports[0].name) == ("proved", "apery")
    with pytest.raises(InputError, match="did you mean 'apery'") as raised:
        check(tmp_path, [text % "apry"])
    assert raised.value.place.line == 4


def test_an_annotation_that_loses_its_display_is_reported(tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text("% pacsym: assume x > 0\n% \\[ x > 0 \\]\n\\[ |x| = x \\]")
    document = read_notes(path)
    assert [place.line for place, _ in document.warnings] == [1]
    assert document.blocks[0].assumptions == ()


def test_markdown_reads_as_latex_does(tmp_path):
    text = "# One\n\n**Theorem.** Let $x > 0$. Then\n\n$$ x^3 > 0. $$\n\n"
    text += "**Proof.** We have\n\n$$ x^3 = x^2 x > 0. $$\n"
    assert outcomes(*check(tmp_path, [text], ".md")) == "proved proved proved"


@pytest.mark.parametrize(
    "name",
    [
        *(
            f"context/{name}"
            for name in ("rejection-region", "rounded-numbers", "small-cases", "recurrence-index")
        ),
        *(
            f"objects/{name}"
            for name in ("derivatives-and-limits", "hat-matrix-transpose", "norms-and-suprema")
        ),
    ],
)
def test_labelled_notes(name):
    path = LABELLED / f"{name}.tex"
    found = {}
    for result in check_documents([read_notes(path)], Settings(jobs=1, suggest=False)):
        found |= {given.place.line: "given" for given in result.block.given}
        for step in sorted(result.steps, key=lambda step: step.verdict != "proved"):
            found[step.step.place.line] = outcome_of(step).replace("follows", "proved")
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    wanted = {number: label[1] for number, line in lines if (label := re.search(r"% expect (\S+)", line))}
    assert wanted and {n: found.get(n) for n in wanted if found.get(n) not in wanted[n].split("|")} == {}
