"""Conditionals, included files, the author's environments, and one chapter of a book."""

import pytest

from pacsym.errors import InputError
from pacsym.notes.sources.opening import open_notes
from tests.notes.streams import stream, text, write

CONDITIONALS = [
    (r"\newif\ifa \atrue \ifa \ifxetex x\else y\fi z\else w\fi", r"\ifxetexx\elsey\fiz"),
    (r"\iffalse \ifxetex x\fi y\fi z", "z"),
    (r"\iffalse a \iff b \ifdefempty\a{x}{y} \newif\ifb \fi z", "z"),
    (r"\newif\ifa \unless\ifa x\else y\fi", "x"),
    (r"\newif\ifa \atrue \ifdefined\b \afalse \fi \ifa x\fi", r"\ifdefined\fi\ifax\fi"),
    (r"\newif\ifa \begingroup\atrue\endgroup \ifa x\else y\fi", r"\begingroup\endgroupy"),
    (r"\newif\ifa \AtEndPreamble{\atrue} \ifa x\fi", r"\AtEndPreamble{}\ifax\fi"),
    (r"\newif\ifa {\global\atrue} \ifa x\else y\fi", r"{\global}x"),
    (r"\let\ifa\iftrue \ifa x\else y\fi", "x"),
    (r"\ifdefined\a\endinput\fi x", r"\ifdefined\fix"),
    (r"\iftrue x\endinput\fi y", "x"),
    (r"\def\draft{0} \ifnum\draft=1 x\else y\fi", "y"),
    (r"\ifnum1=12 x\fi", ""),
    (r"\newbool{a} \ifbool{a}{x}{y} \booltrue{a} \ifbool{a}{x}{y} \notbool{a}{x}{y}", "yxy"),
    (r"\newtoggle{a} \settoggle{a}{true} \iftoggle{a}{x}{y} \togglefalse{a} \iftoggle{a}{x}{y}", "xy"),
    (r"\newboolean{a} \setboolean{a}{true} \ifthenelse{\not\boolean{a}}{x}{y}", "y"),
    (r"\iftoggle{unknown}{x}{y}", r"\ifcatx\elsey\fi"),
]
MACROS = [
    (r"\def\sq#1 {(#1)^2} \sq 1+2 < 4", "(1+2)^2<4"),
    (r"\def\a{x} {\global\def\b{y}\def\a{z}} \a\b", r"{\global}xy"),
    (r"\usepackage{physics} \qty(f(x)) \qty\big[a]", r"\left(f(x)\right)\left[a\right]"),
    (r"\usepackage{physics} \qty|a| \qty{b}", r"\left|a\right|\left\{b\right\}"),
    (r"\def\st{} \addto\extrasfrench{\def\st{tq}} \selectlanguage{french} \st", "tq"),
    (
        r"\renewcommand{\section}[1]{#1} \let\item\relax \def\ref#1{} \section{A}\item\ref{b}",
        r"\section{A}\item\ref{b}",
    ),
    (r"\def\name{Lemma} \newtheorem{lem}[thm]{\name} a", r"\newtheorem{lem}[thm]{\name}a"),
    ("a % remark\n\nb % remark\nc", "a¶bc"),
]


@pytest.mark.parametrize(("source", "expected"), CONDITIONALS + MACROS)
def test_expansion(tmp_path, source, expected):
    assert text(write(tmp_path, {"notes.tex": source})) == expected


DISPLAY = r"\begin{equation}a\end{equation}"
ENVIRONMENTS = [
    (r"\newenvironment{x}{\equation}{\endequation}", "", DISPLAY),
    (
        r"\newenvironment{x}{\csname align*\endcsname}{\csname endalign*\endcsname}",
        "",
        r"\begin{align*}a\end{align*}",
    ),
    (r"\let\x\equation \let\endx\endequation", "", DISPLAY),
    (r"\NewEnviron{x}{\begin{equation}\BODY\end{equation}}", "", DISPLAY),
    (r"\NewEnviron{x}[1]{#1\textbf{\BODY}#1}", "{t}", r"t\textbf{a}t"),
    (r"\NewDocumentEnvironment{x}{}{\begin{equation}}{\end{equation}}", "", DISPLAY),
    (r"\NewDocumentEnvironment{x}{m}{(}{)#1}", "{t}", "(a)t"),
    (r"\NewDocumentEnvironment{x}{O{u} +b}{#1(#2)}{v}", "", "u(a)v"),
    (r"\newenvironment{x}{\begin{equation}}{\end{equation}\@ignoretrue}", "", DISPLAY),
    (r"\newenvironment{x}[1]{\ifx#1\relax\fi\begin{equation}}{\end{equation}}", "{t}", DISPLAY),
    (r"\newenvironment{x}{\@setup\begin{itemize}}{\end{itemize}}", "", "a"),
    (r"\NewEnviron{x}[1]{\ifx\@a\@b\fi\begin{frame}{#1}\BODY\end{frame}}", "{t}", "{t}a"),
]


@pytest.mark.parametrize(("definition", "arguments", "inside"), ENVIRONMENTS)
def test_an_own_environment_is_marked(tmp_path, definition, arguments, inside):
    path = write(tmp_path, {"notes.tex": rf"{definition}\begin{{x}}{arguments} a\end{{x}}"})
    assert text(path) == rf"\enter@{{x}}{inside}\exit@{{x}}"


def test_an_own_environment_is_not_marked_in_math(tmp_path):
    path = write(tmp_path, {"notes.tex": r"\newenvironment{x}{(}{)} \[ \begin{x}a\end{x} \]"})
    assert text(path) == r"\[(a)\]"


def test_a_style_gives_its_macros_theorems_and_annotations_but_no_text(tmp_path):
    style = "Words \\def\\a{x}\n\\declaretheorem[name=Fact]{fact}\n% pacsym: let n : int"
    path = write(tmp_path, {"notes.tex": r"\usepackage{amsmath,house} \a", "house.sty": style})
    assert text(path) == r"\declaretheorem[name=Fact]{fact}%pacsym:letn:intx"


FILES = [
    (r"\import{ch/}{outer} \input{inner} \inputfrom{ch}{inner}", "belowabovebelow"),
    (r"\def\input@path{{other/}{ch/}} \input{outer}", "above"),
    (r"\newcommand{\look}[1]{\g@addto@macro\input@path{{#1/}}} \look{ch} \input{outer}", "above"),
    (r"\IfFileExists{local.tex}{\input{local}}{no} \IfFileExists{inner.tex}{yes}{no}", "noyes"),
    (r"\InputIfFileExists{inner}{first}{no} \InputIfFileExists{local}{first}{no}", "firstaboveno"),
    (r"\input{glyphtounicode} \input xy \input{a.pdf_tex} \input{b.pstex_t} \input{c.tikz}", ""),
    (r"\begin{figure}\input{plot}\end{figure}", r"\begin{figure}\end{figure}"),
    ("% pacsym: skip\n\n\\input{absent}", r"%pacsym:skip¶\skipped@"),
]


@pytest.mark.parametrize(("source", "expected"), FILES)
def test_files_are_found_as_tex_finds_them(tmp_path, source, expected):
    files = {
        "notes.tex": source,
        "inner.tex": "above",
        "ch/inner.tex": "below",
        "ch/outer.tex": r"\input{inner}",
    }
    assert text(write(tmp_path, files)) == expected


BOOK = {
    "main.tex": r"""\documentclass{book} \def\a{pre} \def\b{pre} \def\c{pre}
        \begin{document} Preface \[ 1 < 0 \] \def\c{main}
        \include{parts/one} {\small \input{parts/part}} \input{absent} \end{document}""",
    "parts/one.tex": r"""One $$ 2 < 0 $$
        % pacsym: assume x > 0
        \renewcommand{\b}
          {one}
        % \def\b{comment}
        \begin{proof} \def\b{local} \end{proof} {\def\b{local}} \verb|\def\b{code}|
        \iffalse
        \def\b{hidden}
        \fi
        \begin{figure}
        \input{plot}
        \end{figure}
        \newtheorem{fact}{Fact}""",
    "parts/part.tex": "Part\n\\input{parts/two}\nAfter \\def\\a{late}",
    "parts/two.tex": r"\a,\b,\c \input{parts/section}",
    "parts/section.tex": "Section",
}
CHAPTER = r"\begin{document}\newtheorem{fact}{Fact}pre,one,mainSection"


def test_a_chapter_has_the_definitions_that_come_before_it(tmp_path):
    main = write(tmp_path, BOOK)
    assert text(tmp_path / "parts/two.tex", main) == CHAPTER
    expander, tokens = open_notes(tmp_path / "parts/two.tex", main=main)
    list(expander.expand(tokens))
    assert expander.files.read == [tmp_path / "parts/section.tex"]


@pytest.mark.parametrize(
    "line", ["% !TEX root = ../main.tex", "%!TeX root=../main", '% !TEX root = "../main.tex" ']
)
def test_a_chapter_names_its_main_file(tmp_path, line):
    write(tmp_path, BOOK | {"parts/two.tex": f"{line}\n{BOOK['parts/two.tex']}"})
    assert text(tmp_path / "parts/two.tex") == CHAPTER


def test_a_chapter_outside_its_book_cannot_tell_which_definition_holds(tmp_path):
    main = r"\def\a{x}\def\b{x} \begin{document} Text \def\b{y}\def\c{z} \end{document}"
    path = write(tmp_path, {"draft.tex": r"\[\a\b\c\]", "main.tex": main})
    assert text(path, tmp_path / "main.tex") == r"\begin{document}\[x\b@z\]"


def test_a_subfile_is_a_chapter(tmp_path):
    chapter = (
        "\\documentclass[../main]{subfiles}\n% pacsym: let n : int\nT\\begin{document}\\a\\end{document}B"
    )
    main = r"\def\a{x} \begin{document} A \subfile{ch/one} C \end{document}"
    path = write(tmp_path, {"ch/one.tex": chapter, "main.tex": main})
    assert text(path) == r"%pacsym:letn:int\begin{document}x"
    assert text(tmp_path / "main.tex") == r"\begin{document}A%pacsym:letn:intxC\end{document}"


@pytest.mark.parametrize(
    ("name", "macros"), [("macros.tex", r"\def\a{x}"), ("macros.md", "Words\n\n$$\\def\\a{x}$$\n\n$$1 < 0$$")]
)
def test_markdown_takes_a_file_of_macros(tmp_path, name, macros):
    path = write(tmp_path, {"one.md": r"$\a$", name: macros})
    assert text(path, tmp_path / name) == r"\begin{document}\(x\)"


def test_a_main_file_is_its_own_book(tmp_path):
    path = write(tmp_path, {"main.tex": "% !TEX root = main.tex\nText"})
    assert text(path) == text(path, path) == "Text"


BAD = [
    ("\n% !TEX root = book.tex", "cannot find the main file 'book.tex'", 2),
    ("\n\\input{chapter}", "cannot find the file 'chapter'", 2),
    ("\n\\def\\a{\\input{\\a}}\\a", "in terms of itself", 2),
    ("\\NewEnviron{x}{\\BODY}\n\\begin{x}", "never closed", 2),
    ("\\usepackage{physics}\n\\qty(a", "never closed", 2),
]


@pytest.mark.parametrize(("source", "cause", "line"), BAD)
def test_bad_input_is_refused_with_its_place(tmp_path, source, cause, line):
    with pytest.raises(InputError, match=cause) as raised:
        stream(write(tmp_path, {"notes.tex": source}))
    assert raised.value.place.line == line


def test_a_missing_main_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"book\.tex: cannot read it"):
        open_notes(write(tmp_path, {"notes.tex": "Text"}), main=tmp_path / "book.tex")
