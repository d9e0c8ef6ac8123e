"""pdfTeX and the reader agree on which displays a document prints. Each display holds a number of its own."""

import itertools
import random
import re
import shutil
import subprocess

import pytest

from tests.notes.documents import read, readings, steps

PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amsthm,etoolbox,ifthen,comment,environ,listings,xcolor,import,cases,empheq}
\newif\ifshown \showntrue \newif\ifhidden \newtoggle{long} \newboolean{short} \setboolean{short}{true}
\def\level{12} \def\audience{students} \def\other{staff}
\excludecomment{draft} \includecomment{final} \lstnewenvironment{code}{}{}
\newcommand{\drop}[1]{} \newcommand{\keep}[1]{#1} \newcommand{\second}[2]{#2}
\newcommand{\solution}[1]{\ifhidden #1\fi} \newcommand{\hint}[1]{\ifthenelse{\boolean{short}}{#1}{}}
\NewEnviron{secret}{} \NewEnviron{public}{\BODY} \newenvironment{boxy}{\begin{quote}}{\end{quote}}
\newenvironment{chain}{\[\begin{aligned}}{\end{aligned}\]} \def\bal#1\eal{\begin{align*}#1\end{align*}}
\newcommand{\eq}[1]{\[#1\]} \def\be{\begin{equation*}} \def\ee{\end{equation*}}
\newcommand{\later}[1]{#1} \expandafter\renewcommand\csname later\endcsname[1]{}
\newcommand{\sooner}[1]{} \csdef{sooner}#1{#1}
\includeonly{chosen}"""
DISPLAYS = r"""
\[ X \] | $$ X $$ | \begin{equation*} X \end{equation*} | \begin{align*} X \end{align*} | \eq{X} | \be X \ee
| \begin{chain} X \end{chain} | \bal X \eal | \[ \boxed{X} \] | \[ \fbox{$X$} \]
| \begin{gather*} X \end{gather*} | \[ \left\{ \begin{aligned} X \end{aligned} \right. \]
| \begin{empheq}[box=\fbox]{align*} X \end{empheq} | \csname eq\endcsname{X}
"""
WRAPPERS = r"""
\ifshown X \else Y \fi | \ifhidden X \else Y \fi | \iffalse X \fi | \unless\ifhidden X \fi | \if0 Old X \fi
| \iftoggle{long}{X}{Y} | \ifthenelse{\boolean{short}}{X}{Y} | \ifthenelse{\equal{\audience}{staff}}{X}{Y}
| \ifnum\level>9 X \else Y \fi | \ifodd\level\relax X \else Y \fi | \ifcase 1 X \or Y \else X \fi
| \ifdefined\level X \else Y \fi | \ifx\audience\other X \else Y \fi | \ifx\level\undefined X \else Y \fi
| \drop{X} | \keep{X} | \second{X}{Y} | \solution{X} | \hint{X} | \later{X} | \sooner{X} | {X} Y
| \begin{secret} X \end{secret} | \begin{public} X \end{public} | \begin{boxy} X \end{boxy}
| \begin{proof} X \end{proof} | \fbox{\parbox{9cm}{X}} | \begin{minipage}{9cm} X \end{minipage}
| \begingroup \hiddentrue X \endgroup Y | \IfFileExists{absent.tex}{X}{Y} | \textcolor{red}{X}
"""
# These work only at the top level.
OUTERMOST = [
    "Text\\footnote{X}",
    "\\begin{draft}\nX\n\\end{draft}",
    "\\begin{final}\nX\n\\end{final}",
    "% X",
    "\\begin{figure}[h] X \\end{figure}",
]


def choices(table):
    return [entry.strip() for entry in table.split("|")]


def generated(seed, folder):
    rng, numbers = random.Random(seed), itertools.count(7001)

    def fill(form, depth):
        return re.sub(r"\b[XY]\b", lambda _: piece(depth), form)

    def piece(depth):
        if depth:
            return fill(rng.choice(choices(WRAPPERS)), rng.randrange(depth))
        return rng.choice(choices(DISPLAYS)).replace("X", f"{next(numbers)} > 0")

    (folder / "part").mkdir()
    for name in ("chosen", "omitted", "part/inner"):
        (folder / f"{name}.tex").write_text(piece(2) + piece(0), encoding="utf-8")
    lines = [fill(form, depth) for depth in (0, 2) for form in choices(WRAPPERS)]
    lines += [fill(form, 0) for form in OUTERMOST]
    lines += [r"\include{chosen}", r"\include{omitted}", r"\import{part/}{inner}"]
    return "\n\n".join(rng.sample(lines, len(lines)))


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex")
@pytest.mark.parametrize("seed", range(2))
def test_the_displays_read_are_those_that_pdftex_prints(tmp_path, seed):
    document = read(tmp_path, generated(seed, tmp_path), PREAMBLE)
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=batchmode", "notes.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    text = subprocess.check_output(["pdftotext", "notes.pdf", "-"], cwd=tmp_path, text=True)
    printed = sorted(re.findall(r"7\d{3}", text))
    assert len(printed) > 40
    assert sorted(readings(document)) == [f"{number} > 0" for number in printed]


@pytest.mark.parametrize(
    ("body", "why"),
    [
        (r"\begin{numcases}{} x = 1 \\ y = 2 \end{numcases}", "the environment numcases is not known"),
        (r"\beq x \le 1 \eeq", r"\le is outside the formulas"),
        (r"\def\eq#1{\@ifnextchar[{}{\[#1\]}} \eq{x = 1}", r"only TeX can tell what the macro \eq displays"),
        (r"\ifpdf \def\eq{\[ 1 = 1 \]} \else \def\eq{\[ 1 = 2 \]} \fi \eq", "only TeX can tell"),
        (r"\[ x \precsim y \]", r"unknown command \precsim"),
        (r"\[ \begin{bigbox} x \le y \end{bigbox} \]", "cannot read the relations inside"),
        (r"\begin{align} a &\le b \\ f(x) & \end{align}", "cannot tell what 'f(x)' adds"),
    ],
)
def test_a_display_that_cannot_be_read_is_one_unread_step(tmp_path, body, why):
    [step] = steps(read(tmp_path, body))
    assert why in step.unread


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\\[ x \le 1 \\]", ["unread"]),
        (r"So x \le 1 here.", ["unread"]),
        (r"\begin{aligned} x &\le 1 \end{aligned}", ["x <= 1"]),
        (r'<script type="math/tex; mode=display">x \le 1</script>', ["x <= 1"]),
        ("````{unheard-of}\n```{math}\nx \\le 1\n```\n````", ["x <= 1"]),
        ("```{eval-rst}\n.. math::\n\n   x \\le 1\n```", ["unread"]),
        ("```{=latex}\n\\[ x \\le 1 \\] }\n```", ["unread"]),
        ("{% comment %}\n\n$$ x \\le 1 $$\n\n{% endcomment %}", []),
        ("```{r child='other.Rmd'}\n```", ["y <= 2"]),
        ("```{r}\n#| child: other.Rmd\n```", ["y <= 2"]),
        ("```r\nx <- '$$ x \\le 1 $$'\n```", []),
    ],
)
def test_markdown_loses_no_display(tmp_path, text, expected):
    (tmp_path / "other.Rmd").write_text(r"$$ y \le 2 $$", encoding="utf-8")
    assert readings(read(tmp_path, text, name="notes.md")) == expected


def test_a_macro_that_calls_itself_under_an_undecided_condition_ends(tmp_path):
    body = r"\def\again{\ifmore \again \again \fi} \again \[ 1 < 2 \]"
    assert readings(read(tmp_path, body)) == ["1 < 2"]


@pytest.mark.parametrize(
    "change",
    [r"\renewcommandx{\c}{3}", r"\patchcmd{\c}{1}{3}{}{}", r"\csletcs{c}{d}", r"\pgfmathsetmacro\c{3}"],
)
def test_a_macro_that_is_changed_in_an_unknown_way_is_unknown(tmp_path, change):
    assert readings(read(tmp_path, rf"\def\c{{1}} \[ \c < 2 \] {change} \[ \c < 2 \]")) == ["1 < 2", "unread"]


MATHJAX = r"""<script>window.MathJax = {tex: {macros: {
  le: "\\ge", // as a joke
  "twice": ['2#1', 1], sqrt: ["#1", 2, "3"]}, tags: "ams"}};</script>"""


@pytest.mark.parametrize("where", ["page", "header", "folder"])
def test_macros_of_a_script_or_of_a_folders_settings_are_read(tmp_path, where):
    (folder := tmp_path / "week").mkdir()
    (tmp_path / "_quarto.yml").write_text("project: {type: book}")
    (folder / "macros.html").write_text(MATHJAX)
    setting = "include-in-header: macros.html\n"
    (folder / "_metadata.yml").write_text(setting * (where == "folder"))
    start = {"page": MATHJAX, "header": f"---\n{setting}---", "folder": ""}[where]
    text = start + "\n\n" + r"$$ \twice{x} \le 1 $$ $$ \sqrt{x} < 1 $$"
    assert readings(read(folder, text, name="notes.qmd")) == ["2*x >= 1", "unread"]
