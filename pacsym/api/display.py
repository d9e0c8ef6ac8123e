"""Verdicts as display math, which is what Jupyter asks of `_repr_latex_`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pacsym.checker.verdicts import Outcome, Result, StepResult
from pacsym.errors import InputError
from pacsym.language.formulas import parse_quantity
from pacsym.notation.latex import RELATION_SIGNS, to_latex
from pacsym.notation.scalars import first_object
from pacsym.report import notes_wording, wording
from pacsym.report.tally import outcome_of
from pacsym.terms.term import Term, var

_PLAIN = re.compile(r"([A-Za-z0-9 .,:;'()/=+*!?-]+)|(.)", re.DOTALL)
_ESCAPES = {"_": r"\_", "^": r"\hat{\ }", "<": "{<}", ">": "{>}", "|": "|", "[": "{[}", "]": "{]}"}
_ESCAPES |= {"\\": r"\backslash ", "{": r"\{", "}": r"\}", "$": ""}


def exact_value(text: str) -> Term | None:
    """A witness's value as a term, if it is a number or a matrix in full, and not a table or a function."""
    try:
        return parse_quantity(text)
    except InputError:
        return None


def derivation(assumptions: Sequence[Term], steps: Sequence[StepResult], start: Term | None = None) -> str:
    rows = _rows(assumptions, steps)
    return _aligned([*rows, f"&{to_latex(start, assumptions)}"] if start and not steps else rows)


def results(checked: Sequence[Result]) -> str:
    tables = []
    for result in checked:
        block = result.block
        kind = "display" if notes_wording.is_from_notes(result) else block.kind
        verdict = notes_wording.result_word(result)
        rows = [rf"&\textbf{{{kind} }}{_text(block.name)} &&\textbf{{{verdict}}}"]
        # The author's own LaTeX is not handed to the notebook, which would run it.
        rows += [_note(f"line {given.place.line}: a {given.role}") for given in block.given]
        rows += _rows([assumption.formula for assumption in block.assumptions], result.steps)
        notes = [*map(wording.run_text, result.runs), *result.notes]
        if result.rests_on:
            notes.append(f"rests on {', '.join(result.rests_on)}")
        notes += [f"unchecked link: {wording.link_text(link)}" for link in result.unchecked_links]
        tables.append(_aligned([*rows, *map(_note, notes)]))
    return "\n\n".join(tables)


def _aligned(rows: Sequence[str]) -> str:
    return "$$\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}$$"


def _rows(assumptions: Sequence[Term], steps: Sequence[StepResult]) -> list[str]:
    among = [*assumptions, *[result.step.formula for result in steps if result.step.formula]]
    rows = [r"&\text{if }" + _listed(assumptions, among)] if assumptions else []
    chain = 0
    for result in steps:
        formula, verdict = result.step.formula, rf"&&\text{{{outcome_of(result)}}}"
        if formula and result.step.chain and formula.op in RELATION_SIGNS:
            left, right = (to_latex(side, among) for side in formula.args)
            rows += [f"&{left}"] * (result.step.chain != chain)
            rows.append(rf"&\quad {RELATION_SIGNS[formula.op]} {right} {verdict}")
        else:
            rows.append(f"&{to_latex(formula, among) if formula else ''} {verdict}")
        chain = result.step.chain if formula else 0
        rows += map(_note, notes_wording.caveats(result))
        rows += [] if result.suspect else _evidence(result.outcome, among)
    return rows + list(map(_note, wording.existence_notes(*[result.outcome for result in steps])))


def _evidence(outcome: Outcome, among: Sequence[Term]) -> list[str]:
    witness = outcome.witness
    values = {name: exact_value(value) for name, value in witness.values.items()} if witness else {}
    if witness is None or not all(values.values()) or first_object(among):
        return [_note(line) for line in wording.evidence(outcome)]
    sorts = {variable.name: variable for term in among for variable in term.free}
    point = [Term("=", (sorts.get(name, var(name)), value)) for name, value in values.items() if value]
    rows = [r"&\qquad\text{at }" + _listed(point, among)] if point else []
    if witness.table:
        cells = [list(witness.table[0]), *[list(row.values()) for row in witness.table]]
        table = r" \\ ".join(" & ".join(map(_text, row)) for row in cells)
        rows.append(rf"&\qquad\begin{{array}}{{{'c' * len(cells[0])}}} {table} \end{{array}}")
    if witness.undefined_part is not None:
        rows.append(rf"&\qquad {to_latex(witness.undefined_part, among)}\text{{ has no value}}")
    elif witness.left and witness.right:
        rows.append(_note(f"the sides are {witness.left} and {witness.right}"))
    if outcome.suggestion:
        rows.append(r"&\qquad\text{holds if }" + _listed(outcome.suggestion, among))
    return rows


def _listed(formulas: Sequence[Term], among: Sequence[Term]) -> str:
    return r",\quad ".join(to_latex(formula, among) for formula in formulas)


def _text(text: str) -> str:
    """Text in math mode. Renderers differ on escapes inside `\\text`, so these stand outside it."""
    return "".join(
        rf"\text{{{plain or (other if other.isalpha() or other == '≈' else '?')}}}"
        if other not in _ESCAPES
        else _ESCAPES[other]
        for plain, other in _PLAIN.findall(text)
    )


def _note(text: str) -> str:
    return r"&\qquad " + _text(text)
