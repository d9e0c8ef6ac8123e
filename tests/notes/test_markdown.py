"""Markdown, Quarto, R Markdown and MyST give the tokens of the same notes in LaTeX."""

import pytest

from pacsym.errors import InputError
from pacsym.notes.sources.opening import open_notes
from tests.notes.streams import stream, text, write

PROSE = [
    (
        "# A {#sec-a}\n## B\n#### C\nD\n===",
        r"\section{A}\label{sec-a}¶\subsection{B}¶\subsubsection{C}¶\section{D}",
    ),
    ("**Proof.** *Let* $a_1 * b_2 * c$.\n\nSo", r"\textbf{Proof.}\emph{Let}\(a_1*b_2*c\).¶So"),
    (r"{ 5% # a_b & \ ^ ~", r"\{5\%\#a\_b\&\textbackslash\textasciicircum\textasciitilde"),
    ("From $25 to $40, or 5$ and 6$, if $x$", r"From\$25to\$40,or5\$and6\$,if\(x\)"),
    (r"$ x > 0 $ \(y\) $`z`$ {math}`u` $a$$b$", r"\(x>0\)\(y\)\(z\)\(u\)\(a\)\(b\)"),
    (r"$\text{if $x$}$", r"\(\text{if$x$}\)"),
    (r"$x^{2$ is", r"\(\unbalanced@x^2\)is"),
    (
        "- a\n- [b]\n\n1. c",
        r"\begin{itemize}\itema¶\item{}[b]¶\end{itemize}¶\begin{enumerate}\itemc¶\end{enumerate}",
    ),
    ("a [mean $m$](/D/mean) ![plot](p.png)", r"amean\(m\)\link@"),
    (r"@eq-a, \@ref(eq:b) {eq}`c` a@eq-z", r"\eqref{eq-a},\eqref{eq:b}\eqref{c}a@eq-z"),
    (r"{prf:ref}`Lemma <d>` \eqref{e_1} @Thm-f.", r"\eqref{d}\eqref{e_1}\eqref{thm-f}."),
    ("---\ntitle: T\n---\na `$$` <!-- b\n\n$$ --> <b>c</b>\n```{r}\n$$\n```\n\n    code", "ac"),
    ("a[^1] b^[Let $x = 0$.]\n\n[^1]: Let $x = 1$.", "ab"),
    ("<!-- pacsym: skip -->\n% pacsym: assume $x$\n% remark", "%pacsym:skip%pacsym:assume$x$"),
]
DISPLAYS = [
    ("So $$a$$ and", r"So\[a\]and"),
    ("So\n$$\na\n+ b\n=\n\n> c\n$$\nand", r"So\[a+b=>c\]and"),
    ("> So $$\n> a\n> > b\n> $$", r"So\[a>b\]"),
    ("- $$\n  a\n  - b\n  $$", r"\begin{itemize}\item\[a-b\]¶\end{itemize}"),
    ("1. ```math\n   a\n   ```\n\n$$b$$", r"\begin{enumerate}\item\[a\]¶\end{enumerate}¶\[b\]"),
    ("So\n\n    $$a$$", r"So¶\[a\]"),
    ("<div>\n$$a$$\n</div>", r"\enter@{box@}\[a\]\exit@{box@}"),
    ("[Step]: $$a$$", r"[Step]:\[a\]"),
    ("\\[\na\n- b\n\\]", r"\[a-b\]"),
    ("$$a$$ {#eq-x}\n\n$$b$$ (y)", r"\[a\label{eq-x}\]¶\[b\label{y}\]"),
    ("```{math}\n:label: x\n\na\n\nb\n```", r"\[a\label{x}\]\[b\]"),
    (":::{math}\n---\nlabel: x\n---\na\n:::", r"\[a\label{x}\]"),
    (r"$$\begin{equation}a (\#eq:x)\end{equation}$$", r"\[a\label{eq:x}\]"),
    (r"$$\begin{gather}a\end{gather}$$ {#eq-x}", r"\begin{gather}a\label{eq-x}\end{gather}"),
    ("\\begin{align*}\na\n+ b\n\\end{align*}", r"\begin{align*}a+b\end{align*}"),
    ("a[^1]\n\n[^1]: If $x$, $$b$$", r"a¶\begin{remark}If\(x\),\[b\]¶\end{remark}"),
    ("```{=latex}\n\\[a\\]\n```", r"\[a\]"),
]
THEOREM = r"\begin{{theorem}}[Big\(n\)]\label{{{}}}a¶\end{{theorem}}"
BLOCKS = [
    ("::: {#thm-x}\n## Big $n$\na\n:::", THEOREM.format("thm-x")),
    ('::: {.theorem #x name="Big $n$"}\na\n:::', THEOREM.format("thm:x")),
    ('```{theorem, x, name="Big $n$"}\na\n```', THEOREM.format("thm:x")),
    ("```{prf:theorem} Big $n$\n:label: x\n\na\n```", THEOREM.format("x")),
    (":::{prf:theorem} Big $n$\n:label: x\na\n:::", THEOREM.format("x")),
    (
        "::: proof\n::: {.callout-tip}\na\n:::\nb\n:::\nc",
        r"\begin{proof}\begin{remark}a¶\end{remark}¶b¶\end{proof}¶c",
    ),
    (
        "::: {.proof}\na\n\n## Step\n- b\n:::",
        r"\begin{proof}a¶\textbf{Step}¶\begin{itemize}\itemb¶\end{itemize}¶\end{proof}",
    ),
    ("````{prf:proof}\n```{math}\na\n```\n````", r"\begin{proof}\[a\]¶\end{proof}"),
    ("```{note}\na\n```\n:::{code-block}\n$$\n:::", r"\begin{remark}a¶\end{remark}"),
    ("```{unknown}\n$$a$$\n```", r"\begin{remark}\[a\]¶\end{remark}"),
    ("::: {.columns}\na\n:::\n:::\n::: {#lem-x}\nb", r"a¶\begin{lemma}\label{lem-x}b¶\end{lemma}"),
]
MACROS = [
    ("::: {.hidden}\n$$\n\\def\\a{x}\n$$\n:::\n$\\a$", r"\begin{box@}¶\end{box@}¶\(x\)"),
    ("- $\\newcommand{\\a}{x}$\n\n$\\a$", r"\begin{itemize}\item¶\end{itemize}¶\(x\)"),
    ("\\newcommand{\\a}[1]{\n- #1\n}\n\n$\\a y$", r"\(-y\)"),
    ("---\nmath:\n  '\\a': 'f(#1)'\n---\n$\\a{x}$", r"\(f(x)\)"),
    ("---\nheader-includes:\n  - \\usepackage{bm}\n  - \\def\\a{x}\n---\n$\\a$", r"\(x\)"),
]


@pytest.mark.parametrize(("source", "expected"), PROSE + DISPLAYS + BLOCKS + MACROS)
def test_tokens(tmp_path, source, expected):
    assert text(write(tmp_path, {"notes.md": source})) == expected


def test_each_token_has_its_own_place(tmp_path):
    source = (
        "---\na: b\n---\n## One *two*\n> - [one](one) one **two** $x +\n>   y$\n\n"
        "````{note} Three\n:class: c\n\n1. four\n   ```{math}\n     z\n   ```\n````\n"
    )
    lines = source.split("\n")
    words = [token for token in stream(write(tmp_path, {"notes.qmd": source})) if token.text.isalpha()]
    assert [token.text for token in words] == [
        "One",
        "two",
        "one",
        "one",
        "two",
        "x",
        "y",
        "Three",
        "four",
        "z",
    ]
    assert all(lines[t.place.line - 1].startswith(t.text, t.place.column - 1) for t in words)
    assert [(token.place.line, token.place.column) for token in words[2:4]] == [(5, 6), (5, 16)]


def test_a_quarto_chapter_has_the_macros_of_its_project(tmp_path):
    files = {
        "part/one.qmd": "---\ninclude-in-header: [own.tex, a.html]\n---\n"
        "{{< include /_more.qmd >}}\n\n$\\a\\b\\c$",
        "part/own.tex": r"\def\a{x} Words",
        "_quarto.yml": "lang: fr\nformat:\n  pdf:\n    include-in-header:\n      - file: all.tex",
        "all.tex": r"\newcommand{\a}{u}\newcommand{\b}{y}",
        "_more.qmd": "More $\\def\\c{z}$",
    }
    path = write(tmp_path, files)
    assert text(path) == r"More¶\(xyz\)"
    expander, tokens = open_notes(path)
    list(expander.expand(tokens))
    assert expander.french


BAD = [
    ("a\n\n$$ b", "never closed", 3),
    ("\n{{< include absent.qmd >}}", "cannot find the file 'absent.qmd'", 2),
    ("\n{{< include notes.qmd >}}", "include each other", 2),
    ("---\na: b\ninclude-in-header: absent.tex\n---", "absent.tex", 3),
    ("---\nmath:\n  a: b: c\n---", "not valid YAML", 3),
    ("```{note}\n" * 30, "nested", 21),
]


@pytest.mark.parametrize(("source", "cause", "line"), BAD)
def test_bad_input_is_refused_with_its_place(tmp_path, source, cause, line):
    with pytest.raises(InputError, match=cause) as raised:
        stream(write(tmp_path, {"notes.qmd": source}))
    assert raised.value.place.line == line
