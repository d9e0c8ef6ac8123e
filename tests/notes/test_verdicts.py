"""From notes to verdicts, through the command line."""

import json

import pytest

from pacsym.checker.documents import check_documents
from pacsym.checker.settings import Settings
from tests.notes.documents import read


def check(pacsym, tmp_path, body):
    (tmp_path / "notes.tex").write_text(body, encoding="utf-8")
    ran = pacsym("check", "notes.tex", "--json", "--jobs", "1")
    return ran.code, [step for result in json.loads(ran.out)["results"] for step in result["steps"]]


# Each would be true if a part of it were taken for a constant, for a number or for the same thing.
FALSE_AS_MEANT = [
    r"\sum_{i=1}^{3} \|x_i\| = 3 \|x_i\|",
    r"\sum_{i=1}^{3} \|\member\| = 3 \|\member\|",
    r"\sum_{i=1}^{3} \sup_h f_i(h) = 3 \sup_h f_i(h)",
    r"\sum_{i=1}^{3} w^{(i)} = 3 w^{(i)}",
    r"\sum_{i=1}^{3} \Pr_{D_i}(A) = 3 \Pr_{D_i}(A)",
    r"\sum_{i=1}^{2} \sum_{j=1}^{2} (a_{ij} - a_{ji})^2 = 0",
    r"\sum_{k=1}^{3} abk = 3abk",
    r"\sum_{i=1}^{3} x_{\mathrm{i}} = 3 x_{\mathrm{i}}",
    r"\int_0^1 f^2 \, dx = \left(\int_0^1 f \, dx\right)^2",
    r"\mathbb{E}[X^2] = \mathbb{E}[X]^2",
    r"\mathbb{E}[x] = x",
    r"\mathbb{E}[XY] = X \mathbb{E}[Y]",
    r"\mathbb{E}\|x\|^2 = (\mathbb{E}\|x\|)^2",
    r"\mathbb{E}[L(h)] = L(h)",
    r"\mathbb{E}[\hat\theta Y] = \hat\theta \, \mathbb{E}[Y]",
    r"\mathbb{E}_{x \sim D}[x Y] = x \, \mathbb{E}_{x \sim D}[Y]",
    r"\mathbb{E}_P[X] = \mathbb{E}_Q[X]",
    r"\Pr(X \in S)^2 = \Pr(X \in S)",
    r"\max_{0 \le p \le 1} p(1 - p) \le 0",
    r"||Ax|| = ||A|| \, ||x||",
    r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}",
    r"(x^T y)^2 = (x^T x)(y^T y)",
    r"f(a + b) = f(a) + f(b)",
    r"err(a + b) = err(a) + err(b)",
    r"\frac{d}{dx} x^2 = x",
    r"P(x) \le 1",
    r"k \le 1 \quad \text{for } k = 1, \dots, n",
    r"\epsilon = \varepsilon",
    r"\mathbb{E}[xy] = x \mathbb{E}[y]",
    r"\mathbb{E}[\epsilon_i X_i] = \epsilon_i \mathbb{E}[X_i]",
    r"\mathbb{E}[t_S X] = t_S \mathbb{E}[X]",
    r"a := X, \quad \mathbb{E}[aY] = a \mathbb{E}[Y]",
    "\n% pacsym: assume $X \\le Y$\n" r"\mathbb{E}[X] \le Y",
    r"\mathbb{E}[\Pr(h(x) \ne y)^2] = \mathbb{E}[\Pr(h(x) \ne y)]^2",
    r"\operatorname{tr}(ABC) = \operatorname{tr}(BAC)",
    r"\operatorname{sign}(2x) = 2 \operatorname{sign} x",
    r"y \, \Delta x = x \, \Delta y",
    r"(w \cdot x)^2 + \|w - x\| = (w \cdot w)(x \cdot x) + \|w - x\|",
    r"f(2x) + |f| = 2f(x) + |f|",
    r"\pi(a + b) = \pi(a) + \pi(b)",
    r"\bm{\hat\theta} = \hat\theta",
    r"[x] = x",
    r"|x| = x \text{ if } x \ge 0, \quad |x| = x \text{ if } x < 0",
    r"u := 1, \quad u := 2, \quad u \le 1",
    r"\begin{aligned} u &:= 1 \quad \text{if } x > 0 \\ u &\ge 0 \end{aligned}",
    r"\begin{aligned} x &\le x + 1, \\ &\quad - 2 \end{aligned}",
]


def test_a_misreading_proves_nothing(tmp_path):
    document = read(
        tmp_path, "\n".join(rf"\begin{{example}} \[ {x} \] \end{{example}}" for x in FALSE_AS_MEANT)
    )
    # Misread, each would be trivial, so a short search is enough to show it.
    results = check_documents([document], Settings(jobs=1, suggest=False, effort=0.1))
    verdicts = dict(zip(FALSE_AS_MEANT, (result.verdict for result in results), strict=True))
    assert [latex for latex, verdict in verdicts.items() if verdict not in ("open", "refuted")] == []


# Each is false once a part of what its author wrote is left out.
TRUE_AS_MEANT = [
    r"x^2 \le x \quad \text{where } 0 < x < 1",
    r"x^2 \le x \quad (\forall x \in [0, 1])",
    r"x^2 \le x \quad \text{pour $x$ petit}",
    r"\text{for $n$ large,} \quad 9 \le n",
    r"m^2 \ge m, \quad m \in \mathbb{N}",
    r"m^2 \ge m \quad \text{for all } m \in S",
    r"\sum_{i=1}^2 a_i \ge 0 \quad \text{if } a_i \ge 0",
    r"x^+ \ge 0",
    r"\bar{x}^2 \le \overline{x^2}",
]


def test_a_misreading_refutes_nothing(tmp_path):
    document = read(tmp_path, "\n".join(rf"\[ {latex} \]" for latex in TRUE_AS_MEANT))
    results = check_documents([document], Settings(jobs=1, suggest=False))
    verdicts = dict(zip(TRUE_AS_MEANT, (result.verdict for result in results), strict=True))
    assert [latex for latex, verdict in verdicts.items() if verdict != "open"] == []


@pytest.mark.parametrize(
    ("latex", "verdict", "code"),
    [
        (r"\|u\|^2 + \|v\|^2 \ge 2 \|u\| \|v\| - \|w\|", "proved", 0),
        (r"2 \sup_h R(h) - \sup_{h} R( h ) = \sup_h R\left(h\right)", "proved", 0),
        (r"\Pr[A \cup B] \le \Pr[A] + \Pr[B]", "proved", 0),
        (r"\mathbb{E}[aX + 1] = a \mathbb{E}[X] + 1", "proved", 0),
        (r"\Pr(A \cap B) = \Pr(A) \Pr(B)", "refuted", 1),
        (r"x^2 \le 2x \quad \text{since } x > 0", "refuted", 1),
        (r"\|u\| \le 1", "refuted", 1),
        (r"\mathrm{rank}(A) \le 1", "open", 3),
        (r"\Pr(L(h) > 1) \le \frac12", "open", 3),
        (r"w = \frac18", "open", 3),
        (r"x \approx y", "unread", 3),
    ],
)
def test_verdicts(pacsym, tmp_path, latex, verdict, code):
    exit_code, [step] = check(pacsym, tmp_path, rf"\[ {latex} \]")
    assert (step["verdict"], exit_code) == (verdict, code)


def test_two_slips_that_cancel_are_both_found_at_their_lines(pacsym, tmp_path):
    body = "\\begin{align*}\n(x + 1)^2 &= x^2 + x + 1 \\\\\n&= x^2 + 2x + 1 \\\\\n&\\ge 0\n\\end{align*}"
    _, steps = check(pacsym, tmp_path, body)
    assert [(step["line"], step["verdict"]) for step in steps] == [
        (2, "refuted"),
        (3, "refuted"),
        (4, "proved"),
    ]


def test_the_suggested_lines_can_be_pasted(pacsym, tmp_path):
    display = r"\[ \log(\hat{p}_n \varepsilon') = \log \hat{p}_n + \log \varepsilon' \]"
    _, [step] = check(pacsym, tmp_path, display)
    code, [step] = check(pacsym, tmp_path, "\n".join([*step["paste"], display]))
    assert (code, step["verdict"]) == (0, "proved")


def test_steps_that_need_hypotheses_are_listed_after_the_wrong_ones(pacsym, tmp_path):
    body = "\\[ \\sqrt{x}^2 = x \\]\n% pacsym: assume 0 <= p <= 1\n\\[ p(1 - p) \\le \\frac15 \\]"
    (tmp_path / "notes.tex").write_text(body)
    out = pacsym("check", "notes.tex").out
    wrong, needing = out[: out.index("notes.tex:1:")], out[out.index("notes.tex:1:") :]
    assert "p*(1 - p) <= 1/5" in wrong
    assert "notes.tex:3:" in wrong and "notes.tex:1:" not in wrong
    assert r"% pacsym: assume $x \ge 0$" in needing


def test_a_wrong_start_of_an_iteration_is_refuted(pacsym, tmp_path):
    body = r"""
% pacsym: define g(x) = 3*x^2 - 2*x^3
% pacsym: let $q(n)$ : real
% pacsym: let k : int
% pacsym: assume $q(n) \ge 4$, $k \ge \lceil \log_{\frac{11}{8}}(\frac{q(n)}{4}) \rceil$
\[ g^{(k)}(\tfrac12 - q(n)) \le \tfrac14 \]"""
    _, [step] = check(pacsym, tmp_path, body)
    assert step["verdict"] == "refuted"


def test_a_folder_reads_an_included_file_only_through_its_main_file(pacsym, tmp_path):
    (tmp_path / "chapter.tex").write_text(r"\[ 0 \le \sq{x} \]")
    (tmp_path / "main.tex").write_text(
        r"\newcommand{\sq}[1]{#1^2} \begin{document} \input{chapter} \end{document}"
    )
    ran = pacsym("check", ".", "--json")
    assert [result["verdict"] for result in json.loads(ran.out)["results"]] == ["proved"]


def test_prove_takes_latex(pacsym):
    ran = pacsym("prove", r"$\frac{x}{1+x} \le \ln(1+x)$", "--assume", "x > 0")
    assert (ran.code, ran.out.split()[0]) == (0, "proved")
    assert "read as: x/(1 + x) <= log(1 + x)" in ran.err
    assert pacsym("prove", "n <= n^2", "--int", "n", "--assume", r"n \ge 0").code == 0
    assert pacsym("prove", r"\mathrm{rank}(A) \le 1").code == 3
    assert "two readings" in pacsym("prove", r"1/2n \le 1").err
