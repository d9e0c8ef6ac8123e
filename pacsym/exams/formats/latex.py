"""Papers and keys as source for `exam.cls`. A paper's source holds no answer."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pylatexenc.latexencode import unicode_to_latex

from pacsym.exams.assembly.bank import ExamSlot
from pacsym.exams.assembly.papers import Exam, Paper
from pacsym.exams.formats import markup
from pacsym.exams.formats.markup import Markup, laid_out
from pacsym.exams.question import Choices, Essay, Integers, Ordering, Question, Response
from pacsym.exams.text import COLON
from pacsym.notation.latex import RELATION_SIGNS
from pacsym.terms.term import Term

_PREAMBLE = r"""\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
\else
  \usepackage{fontspec}
\fi
\usepackage{amsmath,amssymb,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5ex}
\setlength{\emergencystretch}{3em}
\newsavebox{\fittedbox}
\newcommand{\fitted}[1]{\par\smallskip\sbox{\fittedbox}{#1}\makebox[\linewidth]{%
  \ifdim\wd\fittedbox>\linewidth\resizebox{\linewidth}{!}{\usebox{\fittedbox}}\else\usebox{\fittedbox}\fi}\par\smallskip}
\newcommand{\blank}[1]{\underline{\hspace{#1}\rule{0pt}{3ex}}}
\qformat{\textbf{\thequestion.\ \thequestiontitle}\hfill\pointsshown\vrule depth 1.5ex width 0pt}
\newcommand{\pointsshown}{}
\renewcommand{\questionshook}{\setlength{\leftmargin}{0pt}\setlength{\labelwidth}{-\labelsep}\setlength{\itemsep}{2.5ex}}
\CorrectChoiceEmphasis{\bfseries\boldmath}
\unframedsolutions
\pagestyle{foot}"""
_SPECIAL = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}"},
    **{"[": "{[}", "]": "{]}", "\N{NO-BREAK SPACE}": "~"},
}
# What the preamble can print, found by compiling each character. The first are set as math in every engine.
_GREEK_OR_SYMBOL = re.compile(
    "[\u0391-\u03a1\u03a3-\u03a9\u03b1-\u03c9\u2190-\u219b\u21a6\u21d0-\u21d5\u2200-\u221e\u2220-\u222e"
    "\u223c\u2243\u2245\u2248\u2260-\u2262\u2264-\u2277\u227a-\u228b\u228e-\u229b\u22a2-\u22a5"
    "\u22c0-\u22c6\u22ef]"
)
_IN_EVERY_ENGINE = re.compile(
    "[\0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e\u0192\u01cd-\u01d4"
    "\u01e6\u01e7\u01ea\u01eb\u01f0\u01f4\u01f5\u0218-\u021b\u1e0d\u1e25\u1e37\u1e43\u1e45\u1e47\u1e5b"
    "\u1e63\u1e6d\u1ef2\u1ef3\u2010\u2011\u2013\u2014\u2018-\u201a\u201c-\u201e\u2020-\u2022\u2026"
    "\u2030\u2039\u203a\u20ac\u2116\u2122]"
)
# The other letters of Latin Modern, which are mostly Vietnamese.
_IN_UNICODE_ENGINES = re.compile(
    "[\u0126\u0127\u013f\u0140\u018e\u01a0\u01a1\u01af\u01b0\u01d7-\u01dd\u01fa-\u01ff\u0259\u02be\u02bf"
    "\u1e0c-\u1e0f\u1e24\u1e2a\u1e2b\u1e36\u1e42-\u1e47\u1e5a\u1e62\u1e6c-\u1e6f\u1e80-\u1e85\u1e92"
    "\u1e93\u1ea0-\u1ef9]"
)


def missing(characters: str, pdflatex: bool) -> str:
    """Those that pdflatex cannot print, or else those that lualatex and xelatex cannot either."""
    known = [_GREEK_OR_SYMBOL, _IN_EVERY_ENGINE, *([] if pdflatex else [_IN_UNICODE_ENGINES])]
    return "".join(c for c in characters if not any(pattern.match(c) for pattern in known))


class _Latex(Markup):
    def words(self, text: str) -> str:
        text = "".join(_SPECIAL.get(character, character) for character in text)
        text = re.sub(r"([-',])(?=\1)", r"\1{}", text)  # no ligature
        return _GREEK_OR_SYMBOL.sub(
            lambda found: unicode_to_latex(found[0], unknown_char_warning=False), text
        )

    def math(self, term: Term, large: bool = False) -> str:
        math = re.sub(
            r"[^\0-\x7f]+",
            lambda found: rf"\textit{{{self.words(found[0])}}}",
            laid_out(term, self.language).latex,
        )
        return rf"$\displaystyle {math}$" if large else f"${math}$"

    def display(self, term: Term) -> str:
        return rf"\fitted{{{self.math(term, True)}}}"

    def chain(self, first: Term, links: Sequence[tuple[str, Term]]) -> str:
        rows = [f"& & {self.math(first, True)}"]
        rows += [
            f"({n}) & ${RELATION_SIGNS[sign]}$ & {self.math(t, True)}" for n, (sign, t) in enumerate(links, 1)
        ]
        body = " \\\\ \\noalign{\\smallskip\\smallskip}\n".join(rows)
        return f"\\fitted{{\\begin{{tabular}}{{l@{{\\qquad}}c@{{\\ }}l}}\n{body}\n\\end{{tabular}}}}"

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        # A long table goes on beside itself, since it cannot break across pages.
        head, body = rows[0], rows[1:]
        parts = [[head, *body[start : start + 25]] for start in range(0, len(body), 25)]
        return "\n".join(map(self._tabular, parts))

    def _tabular(self, rows: Sequence[Sequence[str]]) -> str:
        body = "".join(" & ".join(row) + " \\\\ \\hline\n" for row in rows)
        columns = "|" + "c|" * len(rows[0])
        stretch = r"\renewcommand{\arraystretch}{1.2}"
        return f"\\fitted{{{stretch}\\begin{{tabular}}{{{columns}}}\\hline\n{body}\\end{{tabular}}}}"

    def question(self, slot: ExamSlot, question: Question, key: bool) -> str:
        parts = [
            rf"\gdef\pointsshown{{{self.text(markup.points_of(slot.points))}}}",
            rf"\titledquestion{{{self.text(slot.title)}}}",
            self.blocks(question.prompt) + "\n",
            *self._response(question.response, key),
        ]
        if key:
            notes = [
                rf"\textbf{{{x}.}} {self.text(text)}" for x, text in markup.feedback_of(question.response)
            ]
            sources = [rf"\emph{{{self.text(source)}}}" for source in markup.source_of(slot)]
            body = "\n\n".join([self.blocks(question.solution), *notes, *sources])
            parts += [r"\begin{solution}", body, r"\end{solution}"]
        return "\n".join([r"\filbreak", *parts])

    def _response(self, response: Response, key: bool) -> list[str]:
        if isinstance(response, Essay):
            return [] if key else [r"\makeemptybox{7cm}"]
        right = markup.right_letters(response) if key and isinstance(response, Choices) else []
        items = [
            (r"\CorrectChoice " if letter in right else r"\choice ") + self.text(text, large=True)
            for letter, text in markup.lettered(response)
        ]
        parts = [r"\begin{choices}\setlength{\itemsep}{1ex}", *items, r"\end{choices}"] if items else []
        if key:
            answer = self.text(markup.short_answer(response))
            parts.append(rf"\textbf{{{self.text((markup.SAY.answer, COLON))}}}{answer}")
        elif isinstance(response, Integers):
            parts.append(
                r"\qquad ".join(self.text((x, " = ")) + r"\blank{2.5cm}" for x, _ in response.blanks)
            )
        else:
            asked, count = (
                (markup.SAY.order, len(items)) if isinstance(response, Ordering) else (markup.SAY.answer, 1)
            )
            parts.append(self.text((asked, COLON)) + r"\ \blank{1cm}" * count)
        return parts


def latex(exam: Exam, paper: Paper, key: bool) -> bytes:
    writer = _Latex(exam.spec.language)
    code, title, head = writer.heading(exam, paper, key, r"\blank{7cm}")
    lines = [
        rf"\documentclass[a4paper,11pt{',answers' * key}]{{exam}}",
        _PREAMBLE,
        rf"\footer{{{code}}}{{}}{{\thepage}}",
        rf"\renewcommand{{\solutiontitle}}{{\noindent\textbf{{{writer.text(markup.SAY.solution)}.}}\enspace}}",
        *([r"\hyphenpenalty=10000 % the patterns loaded are English"] if exam.spec.language == "fr" else []),
        r"\begin{document}",
        rf"\begin{{center}}\Large\bfseries\relax {title}\end{{center}}",
        r"\mbox{}" + r"\qquad ".join(head) + rf"\hfill\textbf{{{code}}}\par\smallskip\hrule\medskip",
        writer.blocks([markup.marking_table(exam, paper)] if key else markup.instructions_of(exam)),
        r"\begin{questions}",
        *(writer.question(slot, q, key) + "\n" for slot, q in zip(exam.slots, paper.questions, strict=True)),
        r"\end{questions}",
        "\\end{document}\n",
    ]
    return "\n".join(lines).encode()
