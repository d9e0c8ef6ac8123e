"""Reads what is said of laws and densities: `X \\sim N(a, b)`, KL and `p(x) \\propto ...`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from pacsym.notation.latex_names import quantity_name
from pacsym.notes.formulas.dependence import as_functions, keys_of, stem
from pacsym.notes.formulas.elaboration import apply, call
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.nodes import Node, Nodes, is_lone_name, spell
from pacsym.notes.syntax.separators import at_commas, split
from pacsym.notes.syntax.symbols import in_either_type, stem_of
from pacsym.terms.logic import all_of, eq
from pacsym.terms.term import ZERO, Term, var
from pacsym.terms.types import FORMULA, REAL, function_type
from pacsym.theories.distributions import distribution_type

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_DIVERGENCE = re.compile(r"(D_\{)?(\\math(rm|it)\{KL\}|KL)\}?")
_LETTERS_OF_LAWS = ("N", "U", "t", "F", "B", r"\chi", r"\Gamma")


def is_law(nodes: Nodes) -> bool:
    """A name with its parameters, as against the `g(x)` of an asymptotic `f(x) \\sim g(x)`."""
    if len(nodes) != 2 or not nodes[1].opens("(") or not nodes[1].is_bare:
        return False
    return (nodes[0].kind == "word" and not nodes[0].is_operator) or nodes[0].text in _LETTERS_OF_LAWS


def _parameters(parser: Parser, law: Nodes) -> list[Term]:
    return [parser.number(part, law[1]) for part in split(law[1].inside, (",", ";"))[0]]


def distributed_as(parser: Parser, subject: Nodes, law: Nodes, sign: Node) -> Term:
    """Only the parameters are interpreted: to have a law is an unknown property of them."""
    if not subject or not is_law(law) or parser.scope.bound:
        raise Unreadable(r"\sim is about asymptotics or an unnamed law, which is not checkable", sign)
    parameters = _parameters(parser, law)
    if is_law(subject) and spell(subject[:1]) == spell(law[:1]):
        others = _parameters(parser, subject)
        if len(others) == len(parameters):
            return all_of([eq(*pair) for pair in zip(others, parameters, strict=True)])
    name = quantity_name(spell([*subject, sign.without_scripts(), law[0]]))
    head = var(name, function_type((REAL,) * len(parameters), FORMULA))
    parser.scope.record("quantity", head)
    return call(head, sign, *parameters)


def divergence(parser: Parser, node: Node) -> Term | None:
    """`\\mathrm{KL}(P \\| Q)`, of two laws that have names."""
    scope, group = parser.scope, parser.next_group("(", "[")
    if not group or not _DIVERGENCE.fullmatch(spell([node])) or stem_of(node) in scope.known.abbreviations:
        return None
    pieces, bars = split(group.inside, (r"\|", r"\mid", r"\parallel"))
    pair = [piece for piece in pieces if piece]
    if not bars or len(pair) != 2 or not all(map(is_lone_name, pair)) or scope.mentions_random(group.inside):
        return None
    scope.note("KL is read as the divergence of two laws on a finite set, in nats")
    laws = [scope.named_object(piece, distribution_type(REAL)) for piece in pair]
    return parser.raised(apply("KL", node, *laws), parser.take())


def variables_of(density: Nodes) -> set[str]:
    """`\\theta` in `p(\\theta \\mid y)`, and in `p(y, \\theta)`, whose first argument is the data."""
    if len(density) != 2 or not density[0].is_name or not density[1].opens("("):
        return set()
    arguments, bars = split(density[1].inside, (r"\mid", ";"))
    letters = at_commas(arguments[0])
    letters = letters if bars or len(letters) == 1 else letters[1:]
    return {stem_of(letter[0]) for letter in letters} if all(map(is_lone_name, letters)) else set()


def proportional(scope: SymbolScope, left: Term, right: Term, stems: set[str]) -> Term:
    """Their ratio is the same at another value of the variables."""
    scope.note(rf"\propto is read as proportional in {', '.join(sorted(stems))}")
    keys = keys_of(scope, left + right)
    tied = in_either_type(stems).union(*[equated for equated in scope.known.equated if equated & stems])
    moving = [v for v, held in keys.items() if not tied.isdisjoint({*held, *map(stem, held)})]
    other_left, other_right = as_functions(scope, left - right, moving, ZERO, r"\mathrm{again}", {}).args
    return eq(left * other_right, other_left * right)
