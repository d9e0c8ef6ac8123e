"""Writes the chains read from LaTeX as a `.deriv` file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import PurePath

from pacsym.errors import Place
from pacsym.language.document import Assumption, Block, Document, Step
from pacsym.notation.latex_names import quantity_source
from pacsym.notation.parts import all_parts
from pacsym.notation.text import to_text
from pacsym.notes.convert.declarations import let_lines, recover_definitions
from pacsym.terms.claim import Cases, Claim, Hint, Induction
from pacsym.terms.term import RELATIONS, Term, free_variables, var

_RESERVED = ("and", "or", "not", "implies", "forall", "exists", "oo")


def to_deriv(document: Document) -> str:
    """A theorem for each display, and a cited result for each quoted statement. The rest becomes comments."""
    parts = [f"use {_quoted(str(used.path.resolve()))}" for used in document.uses]
    names = {block.name for block in document.blocks}
    for block in _statements_last(document.blocks):
        for given in block.given:
            if given.claim:
                is_free = block.name in names and not block.steps
                name = block.name if is_free else f"{block.name}_given{given.number}"
                names.discard(name)
                parts.append("\n".join(_block(_cited(name, given.place, given.claim))))
            else:
                parts.append(_one_line(f"# {_where(given.place)}: {given.role}: {given.written}"))
        parts += ["\n".join(_block(block))] if block.steps else []
    return "\n\n".join(parts) + "\n"


def _statements_last(blocks: Sequence[Block]) -> list[Block]:
    """A .deriv theorem draws only on those before it, so a statement goes after its proof."""
    ends = {block.theorem: position for position, block in enumerate(blocks)}

    def order(position: int) -> tuple[int, bool]:
        block = blocks[position]
        is_statement = any(step.setting and step.setting.is_statement for step in block.steps)
        return ends[block.theorem] if is_statement else position, is_statement

    return [blocks[position] for position in sorted(range(len(blocks)), key=order)]


def _cited(name: str, place: Place, claim: Claim) -> Block:
    assumptions = tuple(Assumption(formula, place) for formula in claim.assumptions)
    return Block("cited", name, place, assumptions=assumptions, steps=(Step("show", claim.goal, place),))


def _where(place: Place) -> str:
    return f"{PurePath(place.file).name}:{place.line}"


def _quoted(text: str) -> str:
    return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", text))


def _one_line(text: str) -> str:
    return " ".join(text.split())


class _Renaming:
    """Named quantities become q1, q2..., since their LaTeX is no identifier."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.names: dict[str, str] = {}
        parts = all_parts(terms)
        self._taken = {part.name for part in parts}
        self._variables = {part.name for part in parts if part.op == "var"}
        # A variable would hide the function of the same name.
        spellings = {"logb": "log", "given": "Pr"}
        self._reserved = {*_RESERVED, *(spellings.get(part.op, part.op) for part in parts if part.args)}
        self._done: dict[Term, Term] = {}

    def name(self, name: str) -> str:
        if re.fullmatch(r"[^\W\d]\w*'*", name) and name not in self._reserved:
            return name
        if name not in self.names:
            self.names[name] = next(f"q{n}" for n in count(1) if f"q{n}" not in self._taken)
            self._taken.add(self.names[name])
        return self.names[name]

    def definition(self, name: str) -> str:
        """Notes may define x and go on using x_t. A .deriv file needs two names."""
        return self.name(f"{name} as it is defined" if name in self._variables else name)

    def term(self, term: Term) -> Term:
        if term not in self._done:
            if term.op == "var":
                self._done[term] = var(self.name(term.name), term.type)
            elif term.args:
                rename = self.definition if term.op == "defined" else self.name
                name = term.name and rename(term.name)
                self._done[term] = Term(term.op, tuple(map(self.term, term.args)), name=name)
            else:
                self._done[term] = term
        return self._done[term]


def _block(block: Block) -> Iterator[str]:
    where = _where(block.place)
    formulas = [step.formula for step in block.steps if step.formula]
    if not formulas:
        yield from (_one_line(f"# {where}: not read: {step.unread}") for step in block.steps)
        return
    granted = [premise.formula for step in block.steps if step.setting for premise in step.setting.granted]
    terms = [*formulas, *dict.fromkeys([*(assumption.formula for assumption in block.assumptions), *granted])]
    renaming = _Renaming(terms)
    variables = [renaming.term(variable) for variable in free_variables(*terms)]
    definitions, terms = recover_definitions([renaming.term(term) for term in terms])
    yield f"{block.kind} {block.name}" + "_" * (block.name in _RESERVED)
    yield f"  source {_quoted(_one_line(where))}"
    for written, name in renaming.names.items():
        yield "  " + _one_line(f"# {name} stands for {quantity_source(written) or written}")
    yield from (f"  {line}" for line in let_lines(variables))
    yield from (f"  {line}" for line in definitions)
    yield from (f"  assume {to_text(assumption)}" for assumption in terms[len(formulas) :])
    notes = [note for step in block.steps for note in step.notes]
    notes += [f"not understood: {d.text}" for s in block.steps if s.setting for d in s.setting.doubts]
    yield from (f"  # {_one_line(note)}" for note in dict.fromkeys(notes))
    yield from (f"  {line}" for line in _steps(block.steps, iter(terms), renaming, block.kind == "cited"))


def _steps(
    steps: Sequence[Step], formulas: Iterator[Term], renaming: _Renaming, is_cited: bool
) -> Iterator[str]:
    reached = None
    for step in steps:
        formula = step.formula and next(formulas)
        hints = ", ".join(dict.fromkeys(_hint(hint, renaming) for hint in step.hints))
        by = f"    by {hints}" if hints else ""
        is_link = formula and formula.op in (*RELATIONS, "same") and step.keyword != "have" and not is_cited
        if formula is None:
            yield _one_line(f"# line {step.place.line}: not read: {step.unread}")
        elif is_link:
            left, right = formula.args
            if reached != (step.chain, left):
                yield f"calc {to_text(left)}"
            yield f"  {formula.op if formula.op in RELATIONS else '=':>2}  {to_text(right)}{by}"
        else:
            yield f"{f'have {step.name}:' if step.name else 'show'} {to_text(formula)}{by}"
        reached = (step.chain, formula.args[1]) if formula and is_link else None


def _hint(hint: Hint, renaming: _Renaming) -> str:
    if isinstance(hint, Induction):
        return f"induction {renaming.term(hint.variable).name}"
    if isinstance(hint, Cases):
        return f"cases {to_text(renaming.term(hint.condition))}"
    values = [f"{name} = {to_text(renaming.term(v))}" for name, v in hint.values if v.op != "lambda"]
    return hint.name + f"({', '.join(values)})" * bool(values)
