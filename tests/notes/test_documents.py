"""Containers, macros, included files and `% pacsym:` lines."""

import pytest

from pacsym.errors import InputError
from pacsym.notation.text import to_text
from pacsym.notes.options import Options
from pacsym.notes.reader import read_notes
from tests.notes.documents import read, readings, steps

CHAIN = ["a <= b", "b = c + d"]
CONTAINERS = [
    r"\begin{align} a &\le b \\ &= c + d \end{align}",
    r"\begin{align*} a \le & b \\[2pt] = & c + d. \\ \end{align*}",
    r"\begin{align*} & a \\ &\le b \nonumber \\ &= c \\ &\quad + d \end{align*}",
    r"\begin{align*} a &\le b = \\ &= c + \\ & d \end{align*}",
    r"\begin{equation} \begin{aligned}[t] a &\le b \\ &= c + d \end{aligned} \end{equation}",
    r"\begin{equation*} \begin{split} a &\le b \\ &= c + d, \end{split} \end{equation*}",
    r"\[ a \le b = c + d \]",
    r"$$ a \le b = c + d $$",
    r"\[ \begin{array}{rcl} a &\le& b \\ &=& c + d \end{array} \]",
    r"\begin{subequations} \begin{align} a &\le b \label{x} \\ &= c + d \end{align} \end{subequations}",
    r"\begin{eqnarray*} a & \le & b \\ & = & c + d \end{eqnarray*}",
    r"\begin{alignat}{2} a &\le b &\quad& \text{why} \\ &= c + d \end{alignat}",
    r"\begin{multline} a \le b = c \\ + d \end{multline}",
    r"\begin{gather} a \le b \\ b = c + d \end{gather}",
    r"\begin{align} a &\le b \intertext{and so, as $b \ge 0$,} &= c + d \end{align}",
    r"\begin{align} a &\le b && \text{since $a < 0$} \\ &= c + d \tag{by $u \le v$} \end{align}",
    r"\begin{align} a &\le b && (1 + x \le e^x) \\ &= c + d && \text{(d'après \eqref{x})} \end{align}",
    r"\begin{align} a &\le b & \text{Jensen} \\ &= \left( c \right. \\ & \left. + d \right) \end{align}",
    r"\begin{align} a &\le b & b &= c + d \end{align}",
    r"\[ a \le b \quad \text{et} \quad b = c + d \]",
    r"\newcommand{\eq}[1]{\begin{align*}#1\end{align*}} \eq{a &\le b \\ &= c + d}",
    r"\def\be{\begin{eqnarray}} \def\ee{\end{eqnarray}} \be a &\le& b \\ &=& c + d \ee",
    r"\def\bal#1\eal{\begin{align}#1\end{align}} \bal a &\le b \\ &= c + d \eal",
    r"\newenvironment{chain}{\[\begin{aligned}}{\end{aligned}\]} \begin{chain} a \le b = c + d \end{chain}",
    r"\begin{frame} \begin{align} a &\le \alert<2>{b} \pause \only<3->{\\ &= c + d} \end{align} \end{frame}",
    r"$x$$y$ costs \$1 \[ a \le b = c + d \] and $u \le v$",
    "% \\[ x \\le y \\]\n\\verb|$$| \\begin{verbatim}\\[{\\end{verbatim}\\[ a \\le b % or <\n = c + d \\]",
    r"\iffalse \[ x \le y \] \fi \newif\ifall \alltrue \ifall \[ a \le b = c + d \] \else \[ x < y \] \fi",
]


@pytest.mark.parametrize("body", CONTAINERS)
def test_each_container_gives_the_same_chain(tmp_path, body):
    assert readings(read(tmp_path, body)) == CHAIN


def test_two_chains_side_by_side_stay_apart(tmp_path):
    document = read(tmp_path, r"\begin{align} a &= b & c &= d \\ &= u & &= v \end{align}")
    assert readings(document) == ["a = b", "b = u", "c = d", "d = v"]


def test_a_row_that_starts_with_a_minus_starts_a_chain_only_in_the_first_column(tmp_path):
    document = read(tmp_path, r"\begin{align} a &\le b \\ -c &\le d \\ &\quad - u \le v \end{align}")
    assert readings(document) == ["a <= b", "-c <= d - u", "d - u <= v"]


def test_a_bad_row_spoils_only_its_own_steps(tmp_path):
    document = read(tmp_path, r"\begin{align} a &\le (b \\ &\le c \\ &\le d \end{align} \[ u < v \]")
    assert readings(document) == ["unread", "unread", "c <= d", "u < v"]


MACROS = [
    (r"\renewcommand{\l}{\left}\def\r{\right}", r"\l( a + b \r)^2", "(a + b)^2"),
    (r"\newcommand{\pow}[2][2]{(#2)^{#1}}", r"\pow{a} + \pow[3]{b}", "a^2 + b^3"),
    (r"\newcommand*\half{\ensuremath{\frac12}\xspace}", r"\half a", "1/2*a"),
    (r"\def\over#1/#2.{\frac{#1}{#2}}", r"\over a+b/c.", "(a + b)/c"),
    (r"\def\s{a+b}", r"2\s", "2*a + b"),
    (r"\let\eps\varepsilon \let\epsilon=\eps", r"\eps + \epsilon", "varepsilon + varepsilon"),
    (r"\let\root\sqrt \renewcommand{\sqrt}[1]{\root{#1+1}}", r"\sqrt{a}", "sqrt(a + 1)"),
    (
        r"\DeclareMathOperator*{\E}{\mathbb{E}}\DeclareMathOperator{\pen}{pen}",
        r"\E[X] + \pen(k)",
        "E(X) + pen(k)",
    ),
    (r"\newcommand{\pr}[1]{\mathop{\mathbb{P}}\left[#1\right]}", r"\pr{X > 0}", "Pr(X > 0)"),
    (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}", r"\abs*{a} + \abs[\big]{b}", "abs(a) + abs(b)"),
    (
        r"\DeclarePairedDelimiter\abs{|}{|} \let\old\abs \def\abs{\@ifstar{\old}{\old*}}",
        r"\abs*{a} + \abs{b}",
        "abs(a) + abs(b)",
    ),
    (r"\LetLtxMacro{\old}{\log} \AtBeginDocument{\renewcommand{\log}{\old_2}}", r"\log(a)", "log2(a)"),
    (r"\DeclarePairedDelimiter{\ceil}{\lceil}{\rceil}", r"\ceil{a}^2", "ceil(a)^2"),
    (r"\NewDocumentCommand{\lb}{O{2} m}{\log_{#1}(#2)}", r"\lb{a} + \lb[3]{b}", "log2(a) + log(b, 3)"),
    (r"\newcommand{\x}{a}\providecommand{\x}{b} {\def\x{c}}", r"\x", "a"),
    (r"\def\x{a} \newenvironment{local}{\def\x{b}}{} \begin{local}\end{local}", r"\x", "a"),
    (r"\providecommand{\log}{b}", r"\log a", "log(a)"),
    (r"\newcommand{\x}{\ifmmode a\else $b$\fi}", r"\x", "a"),
]


@pytest.mark.parametrize(("preamble", "latex", "expected"), MACROS)
def test_macros(tmp_path, preamble, latex, expected):
    assert readings(read(tmp_path, rf"\[ {latex} \ge 0 \]", preamble)) == [f"{expected} >= 0"]


@pytest.mark.parametrize(
    "preamble",
    [
        r"\def\log#1{\ifx#1a 1\else 2\fi}",
        r"\ifdefined\draft \def\log{a} \else \def\log{b} \fi",
        r"\def\log{a} \ifthenelse{\boolean{draft}}{\def\log{b}}{}",
    ],
)
def test_a_macro_that_only_tex_could_expand_is_not_guessed(tmp_path, preamble):
    [step] = steps(read(tmp_path, r"\[ \log{x} \ge 0 \]", preamble))
    assert "only TeX" in step.unread


def test_places_survive_inputs_and_macros(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "house.sty").write_text(r"\newcommand{\below}[2]{#1 \le #2} \endinput {")
    (tmp_path / "parts" / "one.tex").write_bytes(
        b"text\r\n\\[\r\n  \\below{a}{b}\r\n = c \\]\r\n\\input parts/two\r\n"
    )
    (tmp_path / "parts" / "two.tex").write_text("\n\n\\[ c < d \\]")
    document = read(tmp_path, r"\include{parts/one}", r"\usepackage{amsmath,house}")
    places = [
        (s.place.file.removeprefix(str(tmp_path))[1:], s.place.line, s.place.column) for s in steps(document)
    ]
    assert places == [("parts/one.tex", 3, 3), ("parts/one.tex", 4, 2), ("parts/two.tex", 3, 6)]


def test_a_block_is_named_after_its_label_or_its_line(tmp_path):
    document = read(tmp_path, "\\[ a < b \\label{eq:one} \\]\n\\[ a < b \\] \\[ a < b \\] \\[ a + b \\]")
    assert [block.name for block in document.blocks] == ["eq_one", "display_2", "display_2_2"]


def test_other_encodings_must_be_named(tmp_path):
    path = tmp_path / "cours.tex"
    path.write_bytes(r"\usepackage[latin9]{inputenc} \[ x \le 1 \text{ dès que } x \le 0 \]".encode("latin9"))
    with pytest.raises(InputError, match="--encoding"):
        read_notes(path)
    assert readings(read_notes(path, Options("latin9"))) == ["x <= 0 implies x <= 1"]


BAD = [
    ("\\def\\a{\\a}\n\\a", "in terms of itself", 2),
    ("\\def\\a{x\\b}\\def\\b{\\a\\a}\n\\[ \\a < 1 \\]", "in terms of itself", 2),
    ("\\def\\a#1{\\a{#1#1}}\n\\a x", "too much text", 2),
    ("\n\\input{notes}", "include each other", 2),
    ("\n\n\\input{absent}", "cannot find the file 'absent'", 3),
    ("\\[ a\n \\le \\frac{1}{2 \\]\n\\[ b < c \\]", "'{' is never closed", 2),
    ("\n\\textbf{word\n\\[ b < c \\]", "'{' is never closed", 2),
    ("\n\\newcommand{\\a}{{x}", "'{' is never closed", 2),
    ("a}", "closes nothing", 1),
    ("\n\\begin{align} a < b", "never closed", 2),
    ("$$ a < b $ text\n$$ c < d $$", "never closed", 1),
    ("\n% pacsym: suppose x > 0\n\\[ x < 1 \\]", "let, define, assume, have", 2),
    ("\n% pacsym: assume x >\n\\[ x < 1 \\]", "", 2),
    ("\n% pacsym: assume $x > 1/2n$\n\\[ x < 1 \\]", "two readings", 2),
    ("\n% pacsym: assume $x$ > 0\n\\[ x < 1 \\]", "between dollars", 2),
    ("\n% pacsym: assume x \\ge 0\n\\[ x < 1 \\]", "between dollars", 2),
    ("\n% pacsym: let x : nat\n\\[ x < 1 \\]", "not a type", 2),
]


@pytest.mark.parametrize(("body", "cause", "line"), BAD)
def test_bad_input_is_refused_with_its_place(tmp_path, body, cause, line):
    with pytest.raises(InputError) as raised:
        read(tmp_path, body)
    assert cause in str(raised.value)
    assert (raised.value.place.file, raised.value.place.line) == (str(tmp_path / "notes.tex"), line)


def test_a_missing_file_can_be_skipped(tmp_path):
    assert readings(read(tmp_path, "% pacsym: skip\n\\input{glyphs}\n\\[ a < b \\]")) == ["a < b"]


def assumed(block):
    return [to_text(assumption.formula) for assumption in block.assumptions]


def test_lines_apply_to_the_next_display_or_from_the_preamble_to_all(tmp_path):
    body = r"""
% pacsym: let m, d : int
% pacsym: assume $1 \le d \le m$
\[ d(m + 1) \ge \epsilon \]
% pacsym: skip
\[ 1 < 0 \]
\[ d(m + 1) \ge \epsilon \]
\[ x < y \]"""
    first, second, third = read(tmp_path, body, "% pacsym: assume 0 < eps < 1").blocks
    assert assumed(first) == ["0 < epsilon < 1", "1 <= d <= m"]
    assert {v.name: repr(v.type) for v in first.variables} == {"d": "int", "m": "int", "epsilon": "real"}
    assert to_text(first.steps[0].formula) == "d*(m + 1) >= epsilon"
    assert (assumed(second), to_text(second.steps[0].formula)) == (["0 < epsilon < 1"], "d(m + 1) >= epsilon")
    assert assumed(third) == []


def test_a_line_in_the_preamble_keeps_the_macros_of_the_preamble(tmp_path):
    [block] = read(tmp_path, r"\def\x{b} \[ a < b \]", "\\def\\x{a}\n% pacsym: assume $\\x > 0$").blocks
    assert assumed(block) == ["a > 0"]


def test_lines_before_subequations_apply_to_all_of_them(tmp_path):
    body = "% pacsym: assume x > 0\n\\begin{subequations} $$x > -1$$ $$x > -2$$ \\end{subequations} $$x > 1$$"
    assert [assumed(block) for block in read(tmp_path, body).blocks] == [["x > 0"], ["x > 0"], []]


HYPOTHESES = [
    ("assume a > 0, beta_1 > 0", r"a(1 + \beta_1) > 0", ["a > 0", "beta_1 > 0"], "a*(1 + beta_1) > 0"),
    (r"assume $a, b \in (0, 1]$", "a > b", ["0 < a and a <= 1 and 0 < b and b <= 1"], "a > b"),
    (r"assume $n \in \mathbb{N}^*$", "n > 0", ["n >= 1"], "n > 0"),
    (
        r"assume $\forall i : a_i \ge 0$",
        r"\sum_{i=1}^n a_i \ge 0",
        ["forall i : int, a(i) >= 0", "n >= 1"],
        "sum(a(i), i, 1, n) >= 0",
    ),
    ("assume 0 <= X <= 1", r"\mathbb{E}[X] \le 1", ["0 <= X <= 1"], "E(X) <= 1"),
    ("let a : int -> real", "a_k < a_{k+1}", [], "a(k) < a(k + 1)"),
    ("define Bad(t) = t > 1", r"\Pr(\mathit{Bad}(2)) > 0", [], "Pr(Bad(2)) > 0"),
    ("let e : real", "e > 2", [], "e > 2"),
    ("let a : int -> real", "a_1 < a(2)", [], "a(1) < a(2)"),
    ("define g(x) = x^2", r"g^{(k)}(a) \le g(a)", [], "iterate(g, k, a) <= g(a)"),
    (r"define $\varphi(t) = 1 - t$", r"\varphi(2) < 0", [], "varphi(2) < 0"),
]


@pytest.mark.parametrize(("line", "latex", "assumptions", "expected"), HYPOTHESES)
def test_hypotheses(tmp_path, line, latex, assumptions, expected):
    [block] = read(tmp_path, f"% pacsym: {line}\n\\[ {latex} \\]").blocks
    assert assumed(block) == assumptions
    assert to_text(block.steps[0].formula) == expected
    names = [variable.name for variable in block.variables]
    assert len(names) == len(set(names))


def test_an_assumption_about_a_misspelt_name_is_noted(tmp_path):
    [step] = steps(read(tmp_path, "% pacsym: assume detla > 0\n\\[ \\delta > 0 \\]"))
    assert "about nothing in this display" in step.notes[0]


def test_a_definition_in_a_chain_is_given_and_is_not_a_step(tmp_path):
    [block] = read(tmp_path, r"\[ u := x^2 \ge 0, \quad u + 1 > 0 \]").blocks
    assert [(given.role, given.written) for given in block.given] == [("definition", "u := x^{2}")]
    assert [to_text(step.formula) for step in block.steps] == ["x^2 >= 0", "u + 1 > 0"]


MARKDOWN = r"""# Cours
$\newcommand{\eps}{\varepsilon}$ Un prix de 5$, 20% et une accolade {.
<!-- pacsym: assume $\eps > 0$ -->
$$
\begin{aligned} \eps &\leqslant 2\eps \\
  &< 3\eps \end{aligned}
$$
```
$$ 1 < 0 $$
```
`$$ 2 < 0 $$` <!-- $$ 3 < 0 $$ -->
> $$
> a \le b
> $$
% pacsym: skip
$$ 4 < 0 $$
```math
b \le c
```
\[ c \le d \]
"""


def test_markdown(tmp_path):
    document = read(tmp_path, MARKDOWN, name="cours.md")
    expected = ["varepsilon <= 2*varepsilon", "2*varepsilon < 3*varepsilon", "a <= b", "b <= c", "c <= d"]
    assert readings(document) == expected
    assert [step.place.line for step in steps(document)] == [5, 6, 13, 18, 20]
    assert assumed(document.blocks[0]) == ["varepsilon > 0"]


def test_a_type_error_names_the_type_found_and_the_type_wanted(tmp_path):
    [step] = steps(read(tmp_path, "% pacsym: let A : event\n\\[ 1 + A \\ge 0 \\]"))
    assert "found type event where type real is wanted" in step.unread and "line 2, column 8" in step.unread
