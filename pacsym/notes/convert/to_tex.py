"""Writes a `.deriv` file as a LaTeX article, with the `% pacsym:` lines that let it be checked again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pacsym.language.document import Block, Document, Step
from pacsym.notation.latex import RELATION_SIGNS, to_latex
from pacsym.notation.latex_names import text_to_latex
from pacsym.notation.scalars import first_beyond_scalars
from pacsym.notation.text import to_text
from pacsym.notes.convert.declarations import let_lines, recover_definitions
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import Term

_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath,amssymb}
\allowdisplaybreaks
\begin{document}
"""


def to_tex(document: Document) -> str:
    blocks = ("\n".join(_block(block)) + "\n" for block in document.blocks)
    return "\n".join([_PREAMBLE, *blocks, "\\end{document}\n"])


def reads_back(block: Block) -> bool:
    """Sets, suprema and distributions can be typeset, but notes are not read in that notation."""
    formulas = [line.formula for line in block.assumptions] + [s.formula for s in block.steps if s.formula]
    return not first_beyond_scalars([*block.variables, *formulas])


def _block(block: Block) -> Iterator[str]:
    written = [step.formula for step in block.steps if step.formula]
    definitions, terms = recover_definitions([*written, *(a.formula for a in block.assumptions)])
    steps = [replace(step, formula=term) for step, term in zip(block.steps, terms, strict=False)]
    assumptions, among = terms[len(written) :], block.variables
    yield rf"\paragraph{{{block.kind.capitalize()} {text_to_latex(block.name)}.}}"
    yield from ([text_to_latex(f"({block.source})")] if block.source else [])
    yield from ([text_to_latex(block.statement)] if block.statement else [])
    is_readable = reads_back(block)
    if among and not is_readable:
        yield text_to_latex(f"Let {'; '.join(line.removeprefix('let ') for line in let_lines(among))}.")
    if assumptions:
        yield "Assume " + ", ".join(f"${to_latex(assumption, among)}$" for assumption in assumptions) + "."
    if not steps:
        return
    # A cited result or an erratum is not a claim of the author's.
    comments = ["skip"] if block.kind != "theorem" or not is_readable else []
    if is_readable:
        comments += [*let_lines(among), *definitions, *(f"assume {to_text(a)}" for a in assumptions)]
    yield from (f"% pacsym: {comment}" for comment in comments)
    yield r"\begin{align*}"
    yield " \\\\\n".join(_rows(steps, among))
    yield r"\end{align*}"


def _rows(steps: Sequence[Step], among: Sequence[Term]) -> Iterator[str]:
    reached = None
    for step in steps:
        assert step.formula
        links = conjuncts(step.formula)
        for link in links if all(part.op in RELATION_SIGNS for part in links) else [step.formula]:
            if link.op not in RELATION_SIGNS:
                yield f"  {to_latex(link, among)} &"
                reached = None
                continue
            left, right = (to_latex(side, among) for side in link.args)
            start = "" if reached is link.args[0] else left + " "
            yield f"  {start}&{RELATION_SIGNS[link.op]} {right}"
            reached = link.args[1]
