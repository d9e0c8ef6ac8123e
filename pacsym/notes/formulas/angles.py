"""Tells when `\\sin` and its kin may not be the functions of a real number of radians."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from pacsym.notation.spellings import ANGULAR_OPERATORS
from pacsym.notes.formulas.foreign import may_be_foreign
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.formulas.term_parts import parts_with
from pacsym.notes.sources.vocabulary import ANGULAR, DEFINING, words
from pacsym.notes.syntax.nodes import Nodes, spell, walk
from pacsym.notes.syntax.separators import has, sides_of
from pacsym.terms.term import Term, subterms
from pacsym.theories.reals import PI

IN_DEGREES, OWN_DEFINITION = "angles may be in degrees", "the text gives its own definition"
_DEGREES = words(r"30 45 60 90 180 270 360 \degree \textdegree \ang")
_TENS = re.compile("[1-9][0-9]")
_IMAGINARY_UNITS = words(r"i j \imath \jmath \mathrm{i} \mathrm{j} \mathbf{i} \mathbf{j}")
_MOST_RADIANS = 4  # that anyone writes with no multiple of pi


def is_redefinition(nodes: Nodes, is_introduced: bool) -> bool:
    """After words such as "define" or "let", so is a plain equation, or the name alone."""
    signs = sides_of(nodes)[1][:1]
    is_plain = len(nodes) == 1 or has(signs, ("=",))
    return has(nodes[:1], ANGULAR) and (has(signs, DEFINING) or (is_introduced and is_plain))


def are_in_degrees(formulas: Sequence[Nodes]) -> bool:
    nodes = (node for formula in formulas for node in walk(formula))
    return any(node.text == "°" or (node.sup and spell(node.sup) == r"\circ") for node in nodes)


def doubt_in(formulas: Sequence[Nodes], letters: Collection[str]) -> str:
    """Of a display and its hypotheses. `letters` are those of which nothing says that they are real."""
    texts = {node.text for formula in formulas for node in walk(formula)}
    gives_an_angle = r"\arctan" in texts and r"\pi" not in texts and any(map(_TENS.match, texts))
    if are_in_degrees(formulas) or gives_an_angle or not _DEGREES.isdisjoint(texts):
        return IN_DEGREES
    return "there may be an imaginary unit" if not _IMAGINARY_UNITS.isdisjoint(letters) else ""


def doubt_about(argument: Term, written: Nodes, scope: SymbolScope) -> str:
    if any(meaning.name in ANGULAR_OPERATORS for meaning in scope.declared.values()):
        return OWN_DEFINITION
    if may_be_foreign(written, scope) or any(node.unordered for node in walk(written)):
        return "its argument may not be a real number"
    return IN_DEGREES if _adds_degrees(argument) else ""


def _adds_degrees(angle: Term) -> bool:
    is_number = not angle.free and PI not in subterms(angle)
    if angle.op in ("+", "-") or (angle.op == "*" and is_number):
        return any(map(_adds_degrees, angle.args))
    if angle.op in ("neg", "^", "defined") or (angle.op == "/" and is_number):
        return _adds_degrees(angle.args[0])
    return angle.op == "num" and abs(angle.value) > _MOST_RADIANS


def letters_of_angles(*formulas: Term) -> set[Term]:
    return {v for formula in formulas for part in parts_with(formula, ANGULAR_OPERATORS) for v in part.free}
