"""Writes the chains read from LaTeX as a `.deriv` file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import PurePath

from pacsym.language.document import Block, Document, Step
from pacsym.latex.declarations import all_parts, let_lines, recover_definitions
from pacsym.terms.latex_names import quantity_source
from pacsym.terms.printer import to_text
from pacsym.terms.term import RELATIONS, Term, var

_RESERVED = ("and", "or", "not", "implies", "forall", "exists", "oo")


def to_deriv(document: Document) -> str:
    """A theorem for each display. What was not read is kept as a comment."""
    return "\n\n".join("\n".join(_block(block)) for block in document.blocks) + "\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())


class _Renaming:
    """Named quantities become q1, q2..., since their LaTeX is no identifier."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.names: dict[str, str] = {}
        self._taken = {part.name for part in all_parts(terms)}
        # A variable would hide the function of the same name.
        spellings = {"logb": "log", "given": "Pr"}
        self._reserved = {
            *_RESERVED,
            *(spellings.get(part.op, part.op) for part in all_parts(terms) if part.args),
        }
        self._done: dict[Term, Term] = {}

    def name(self, name: str) -> str:
        if re.fullmatch(r"[^\W\d]\w*'*", name) and name not in self._reserved:
            return name
        if name not in self.names:
            self.names[name] = next(f"q{n}" for n in count(1) if f"q{n}" not in self._taken)
            self._taken.add(self.names[name])
        return self.names[name]

    def term(self, term: Term) -> Term:
        if term not in self._done:
            if term.op == "var":
                self._done[term] = var(self.name(term.name), term.sort, term.parameters)
            elif term.args:
                self._done[term] = Term(
                    term.op, tuple(map(self.term, term.args)), name=term.name and self.name(term.name)
                )
            else:
                self._done[term] = term
        return self._done[term]


def _block(block: Block) -> Iterator[str]:
    where = f"{PurePath(block.place.file).name}:{block.place.line}"
    formulas = [step.formula for step in block.steps if step.formula]
    if not formulas:
        yield from (_one_line(f"# {where}: not read: {step.unread}") for step in block.steps)
        return
    terms = [*formulas, *(assumption.formula for assumption in block.assumptions)]
    renaming = _Renaming(terms)
    variables = [renaming.term(variable) for variable in block.variables]
    definitions, terms = recover_definitions([renaming.term(term) for term in terms])
    yield f"theorem {block.name}_" if block.name in _RESERVED else f"theorem {block.name}"
    yield '  source "{}"'.format(re.sub(r'["\\]', r"\\\g<0>", _one_line(where)))
    for written, name in renaming.names.items():
        yield "  " + _one_line(f"# {name} stands for {quantity_source(written) or written}")
    yield from (f"  {line}" for line in let_lines(variables))
    yield from (f"  {line}" for line in definitions)
    yield from (f"  assume {to_text(assumption)}" for assumption in terms[len(formulas) :])
    yield from (f"  # {_one_line(note)}" for note in dict.fromkeys(n for s in block.steps for n in s.notes))
    yield from (f"  {line}" for line in _steps(block.steps, iter(terms)))


def _steps(steps: Sequence[Step], formulas: Iterator[Term]) -> Iterator[str]:
    reached = None
    for step in steps:
        formula = step.formula and next(formulas)
        if formula is None:
            yield _one_line(f"# line {step.place.line}: not read: {step.unread}")
        elif formula.op not in RELATIONS:
            yield f"show {to_text(formula)}"
        else:
            left, right = formula.args
            if reached != (step.chain, left):
                yield f"calc {to_text(left)}"
            yield f"  {formula.op:>2} {to_text(right)}"
        reached = (step.chain, formula.args[1]) if formula and formula.op in RELATIONS else None
