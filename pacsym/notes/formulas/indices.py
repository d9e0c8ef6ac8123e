"""Reads the shorthands of indices: `a_{ij}`, `x_{t-1}`, `\\sum_{i,j=1}^n` and a sum with no limits."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from pacsym.notation.latex_names import quantity_name
from pacsym.notes.formulas.affine import read_affine
from pacsym.notes.formulas.elaboration import apply, call
from pacsym.notes.formulas.ranges import counts
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.nodes import Node, Nodes, spell, walk
from pacsym.notes.syntax.separators import at_commas, has, sides_of
from pacsym.notes.syntax.symbols import base_key, keys_in, stem_of
from pacsym.terms.substitution import substitute
from pacsym.terms.term import Term, var
from pacsym.terms.types import INT, REAL, Type, function_type

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser


def as_member(parser: Parser, node: Node) -> Node:
    """The name with a comma between indices that stand side by side. A shifted index shows a family."""
    scope, sub = parser.scope, node.sub or []
    bound = {key for key, variable in scope.bound if variable.type.result is INT}
    # Nobody multiplies by 0 or 1, so those are indices of their own.
    are_indices = all(part.is_bare and part.text in (*bound, "0", "1") and not part.detail for part in sub)
    if len(sub) > 1 and are_indices and any(part.kind == "letter" for part in sub):
        comma = Node("symbol", ",", node.token)
        return replace(node, sub=[part for letter in sub for part in (comma, letter)][1:])
    shifted = read_affine(sub) if len(sub) > 2 else None
    if shifted and shifted.constant and shifted.keys and shifted.keys <= vocabulary.COUNTING_LETTERS:
        base = stem_of(node)
        if not scope.lookup(base) and not scope.lookup(base_key(node)):
            scope.record("family", base + "_{#1}")
            for key in shifted.keys:
                scope.record("index", key)
    return node


def nested(operator: Node) -> list[Node] | None:
    """`\\sum_{i,j=1}^n`, `\\sum_{1 \\le i,j \\le n}` and `\\sum_{i,j}`, as one operator for each index."""
    sides, signs = sides_of(operator.sub or [])
    at = int(len(sides) == 3)
    letters = at_commas(sides[at])
    if operator.text not in (r"\sum", r"\prod") or not 1 < len(letters) < 5 or len(sides) > 3:
        return None
    if not all(len(letter) == 1 and letter[0].kind == "letter" and letter[0].is_bare for letter in letters):
        return None
    others = [node for side in sides if side is not sides[at] for node in side]
    if has(others, (",",)) or keys_in(sides[at]) & keys_in([*others, *(operator.sup or [])]):
        return None
    if len(signs) == 1 and signs[0].text not in ("=", r"\in", r"\le"):
        return None
    before, after = [*sides[0], signs[0]] if at else [], [signs[-1], *sides[-1]] if signs else []
    return [replace(operator, sub=[*before, *letter, *after]) for letter in letters]


def _unknown(scope: SymbolScope, of: str, word: str, sort: Type, *parameters: Type) -> Term:
    variable = var(quantity_name(rf"\mathrm{{{word}}}\,{of}"), function_type(parameters, sort))
    scope.record("quantity", variable)
    return variable


def over_unknown_range(parser: Parser, op: str, operator: Node, body: Nodes) -> Term | None:
    """`\\sum_i` runs between two integers of which nothing is known, so that it is only linear."""
    scope, [letter, *more] = parser.scope, operator.sub or [operator]
    if more or letter.kind != "letter" or not letter.is_bare or operator.sup is not None:
        return None
    # Where the index is not written, or dots may hide it, the terms need not be equal.
    if letter.text not in keys_in(body) or scope.lookup(letter.text) in dict(scope.bound).values():
        return None
    if any(node.sign == r"\dots" for node in walk(body) if node.kind == "symbol") and not counts(letter):
        return None
    unknown = partial(_unknown, scope, spell([letter]))
    with scope.binding(letter, INT if counts(letter) else REAL) as index:
        term = parser.number(body, operator)
    if not counts(letter):  # x need not be an integer, so its values are numbered
        value, index = index, var(index.name, INT)
        term = substitute(term, {value: call(unknown("value", REAL, INT), operator, index)})
    scope.note(f"{spell([operator])} has no limits; it is read as finite, and alike wherever it is written")
    return apply(op, operator, index, term, unknown("first", INT), unknown("last", INT))
