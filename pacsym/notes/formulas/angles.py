"""Tells when `\\sin` and its kin may not be the functions of a real number of radians."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from pacsym.notation.spellings import ANGULAR_OPERATORS
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.formulas.vectors import may_be_vector
from pacsym.notes.sources.vocabulary import ANGULAR, DEFINING, words
from pacsym.notes.syntax.nodes import Nodes, spell, walk
from pacsym.notes.syntax.separators import has, sides_of
from pacsym.terms.term import Term, subterms

IN_DEGREES = "angles may be in degrees"
_DEGREES = words(r"30 45 60 90 180 270 360 ° \degree \textdegree \ang")
_IMAGINARY_UNITS = words(r"i j \imath \jmath \mathrm{i} \mathrm{j} \mathbf{i} \mathbf{j}")
_MOST_RADIANS = 4  # that anyone writes with no multiple of pi


def is_redefinition(nodes: Nodes) -> bool:
    return has(nodes[:1], ANGULAR) and has(sides_of(nodes)[1][:1], DEFINING)


def doubt_in(formulas: Sequence[Nodes], letters: Collection[str]) -> str:
    """Of a display and its hypotheses. `letters` are those of which nothing says that they are real."""
    nodes = [node for formula in formulas for node in walk(formula)]
    if any(node.text in _DEGREES or spell(node.sup or []) == r"\circ" for node in nodes):
        return IN_DEGREES
    return "there may be an imaginary unit" if not _IMAGINARY_UNITS.isdisjoint(letters) else ""


def doubt_about(argument: Term, written: Nodes, scope: SymbolScope) -> str:
    if may_be_vector(written, scope) or any(node.unordered for node in walk(written)):
        return "its argument may not be a real number"
    return IN_DEGREES if _adds_degrees(argument) else ""


def _adds_degrees(angle: Term) -> bool:
    if angle.op in ("+", "-", "neg", "^", "defined"):
        return any(map(_adds_degrees, angle.args if angle.op in ("+", "-") else angle.args[:1]))
    return angle.op == "num" and abs(angle.value) > _MOST_RADIANS


def letters_of_angles(*formulas: Term) -> set[Term]:
    return {v for part in subterms(*formulas) if part.op in ANGULAR_OPERATORS for v in part.free}
