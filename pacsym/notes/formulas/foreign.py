"""Tells which parts of a formula may be sets, complex numbers or the like, which have no algebra here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pacsym.language.elaborator import Definition
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import PLAIN_BRACKETS, SIGNS
from pacsym.notes.syntax.nodes import Node, Nodes, role_of, spell, walk
from pacsym.notes.syntax.separators import has, split
from pacsym.notes.syntax.symbols import base_key, is_bold

_OF_SETS = vocabulary.words(r"\cup \cap \setminus \times \bigcup \bigcap")
_OTHER_PRODUCTS = vocabulary.words(r"\circ \odot \otimes")
_REACHING = vocabulary.BIG_OPERATORS | vocabulary.INTEGRALS | _OF_SETS - {r"\times"} | {r"\oplus"}


def may_be_foreign(nodes: Nodes, scope: SymbolScope) -> bool:
    """Whether the value may be neither a real nor an array. A norm and `f(z)` are always real."""
    # Most formulas have no such node at any depth, which is quicker to see.
    return any(node.foreign for node in walk(nodes)) and any(node.foreign for node in _exposed(nodes, scope))


def noncommuting(factors: Sequence[Nodes], scope: SymbolScope) -> list[int]:
    """The positions of the factors that may not change places; none among reals and arrays."""
    found = {at for at, factor in enumerate(factors) if may_be_foreign(factor, scope)}
    if found:  # beside such a factor, a capital may be an operator
        found |= {at for at, factor in enumerate(factors) if _may_be_operator(factor, scope)}
    members = [_members(factor, scope) for factor in factors]
    if len(set().union(*members)) > 1:
        found |= {at for at, letters in enumerate(members) if letters}
    return sorted(found) if len(found) > 1 else []


def is_other_product(nodes: Nodes) -> bool:
    """One with a sign such as `\\circ`. A bracket after such a product may be its argument, and no factor."""
    if has(nodes[1:-1], _OTHER_PRODUCTS):
        return not has(nodes, _REACHING)
    applied = (node for node, after in pairwise(nodes) if node.opens("(", "[") and after.opens("(", "["))
    return any(has([*walk(node.inside)], (r"\circ",)) for node in applied) and not has(nodes, _REACHING)


def _members(factor: Nodes, scope: SymbolScope) -> set[str]:
    """The letters that show in its value and belong to an unknown set."""
    exposed = _exposed(factor, scope) if any(node.unordered for node in walk(factor)) else ()
    return {spell([node.without_sup()]) for node in exposed if node.unordered}


def may_be_determinant(inside: Nodes, scope: SymbolScope) -> bool:
    """Bars around an operator may be negative, unlike those around a set or a complex number."""
    is_set = len(inside) == 1 and inside[0].sup is None or has(inside, _OF_SETS)
    found = [node for node in _exposed(inside, scope) if node.foreign]
    return any(node.acts or (_is_capital(node) and not is_set) for node in found)


def _is_capital(node: Node) -> bool:
    letter = node.inside[0] if node.parts and node.inside else node
    return node.is_name and letter.text.lstrip("\\")[:1].isupper() and not role_of(node)


def _may_be_operator(factor: Nodes, scope: SymbolScope) -> bool:
    names = [] if has(factor, (r"\frac",)) else [node for node in _exposed(factor, scope) if node.is_name]
    return any((_is_capital(n) or is_bold(n)) and base_key(n) not in scope.usage.integers for n in names)


def _exposed(nodes: Nodes, scope: SymbolScope) -> Iterator[Node]:
    """The nodes whose kind of value shows in that of the whole."""
    for product in split(nodes, SIGNS | {",", "&", r"\\"})[0]:
        for before, node in zip([None, *product], product, strict=False):
            if node.sign == r"\mid":
                break
            is_argument = before and node.parts and _is_applied(before, node, scope)
            if is_argument or (before and before.sign in (r"\#", r"\det")):
                continue
            if node.kind == "group" and not node.opens(*PLAIN_BRACKETS, r"\lfloor", r"\lceil"):
                continue
            yield node
            for part in () if node.is_name else node.parts:
                yield from _exposed(part, scope)
            if node.sup and node.kind != "symbol":
                yield from (part for part in _exposed(node.sup, scope) if part.foreign or part.unordered)


def _is_applied(name: Node, group: Node, scope: SymbolScope) -> bool:
    """Whether the bracket is the argument of a function whose value is a number."""
    if not group.opens(*PLAIN_BRACKETS):
        return False
    if role := role_of(name):
        return role in ("Pr", "indicator")
    if not name.is_name or name.text == "E":
        return False
    key = base_key(name)
    if meaning := scope.lookup(key):
        return not isinstance(meaning, Definition) and bool(meaning.parameters)
    is_constant = key in ("e", r"\pi") and len(group.inside) > 1
    return has(group.inside, (",", ";", r"\mid")) or not (is_constant or key in scope.usage.factors)
