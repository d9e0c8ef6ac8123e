"""Reads a claim that stands alone and is written in LaTeX, as on the command line."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from pacsym.errors import InputError, Place
from pacsym.language.formulas import parse_formula, parse_types
from pacsym.notation.latex import to_latex
from pacsym.notes.context.in_force import FactsInForce
from pacsym.notes.formulas.directives import readable_in_notes
from pacsym.notes.prose.events import LeadIn
from pacsym.notes.sources.math_mode import Directive, Display, expand_formula
from pacsym.notes.sources.tokens import Source, Token, tokenize
from pacsym.notes.steps.display_reader import DisplayReader, EnclosingPart
from pacsym.notes.steps.earlier import RelationIndex
from pacsym.terms.claim import Claim
from pacsym.terms.logic import all_of
from pacsym.terms.term import Term, free_variables

_NO_SORTS: Mapping[str, str] = MappingProxyType({})


def looks_like_latex(text: str) -> bool:
    """No formula of the `.deriv` language holds a backslash, a brace or a dollar."""
    return bool(re.search(r"[\\{$]", text))


@dataclass(frozen=True)
class LatexClaim:
    """A claim given in LaTeX, with what its author should know of how it was read."""

    claim: Claim
    notes: tuple[str, ...]
    quantities: tuple[Term, ...]


def parse_latex_claim(
    claim: str, assume: Sequence[str] = (), sorts: Mapping[str, str] = _NO_SORTS
) -> LatexClaim:
    """A relation or a chain. The claim and each assumption are LaTeX or `.deriv` text."""
    directives = [Directive("let", Source(f"{name} : {sort}", Place()), ()) for name, sort in sorts.items()]
    for text in assume:
        is_latex = looks_like_latex(text)
        formulas = (_formula_tokens(text),) if is_latex else ()
        directives.append(Directive("assume", Source("$ $" if is_latex else text, Place()), formulas))
    if not looks_like_latex(claim):
        formula = parse_formula(claim, parse_types(sorts), undeclared_are_real=True)
        claim = to_latex(readable_in_notes(formula, Place()))
    start = Token("$", Source(claim, Place()), 0)
    context = FactsInForce()
    display = Display("$", start, _formula_tokens(claim), tuple(directives))
    reader = DisplayReader(context, RelationIndex(context), takes_customs=False)
    read = reader.read(LeadIn(display), EnclosingPart())
    if read is None or not (block := read.block).steps:
        raise InputError(f"{claim!r} holds no relation", hint=r"write something like 0 \le x^2")
    for step in block.steps:
        if step.formula is None:
            raise InputError(f"cannot read the claim: {step.unread}")
    doubted = [s.formula for s in block.steps if s.formula and s.setting and s.setting.doubts]
    quantities = [quantity for step in block.steps for quantity in step.quantities] + free_variables(*doubted)
    notes = [note for step in block.steps for note in step.notes]
    goal = all_of(step.formula for step in block.steps if step.formula)
    found = Claim(tuple(assumption.formula for assumption in block.assumptions), goal)
    return LatexClaim(found, tuple(dict.fromkeys(notes)), tuple(dict.fromkeys(quantities)))


def _formula_tokens(text: str) -> tuple[Token, ...]:
    source = Source(text, Place())
    if comment := re.search(r"(?<!\\)%", text):
        place = source.place(comment.start())
        raise InputError("a '%' would hide the rest of the formula", place, r"write \%")
    return expand_formula([token for token in tokenize(source) if token.text not in (r"\[", r"\]")])
