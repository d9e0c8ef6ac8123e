"""Tells which parts of a formula may be vectors, matrices, sets or complex numbers, and so are not reals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from pacsym.language.elaborator import Definition
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import PLAIN_BRACKETS, SIGNS, TIMES
from pacsym.notes.syntax.nodes import Node, Nodes, role_of, spell, walk
from pacsym.notes.syntax.separators import has, split
from pacsym.notes.syntax.symbols import base_key, is_vector

_TRANSPOSES = (*vocabulary.TRANSPOSES, r"\mathsf{T}", r"\mathrm{T}", r"\mathsf{t}")
_OF_SETS = vocabulary.words(r"\cup \cap \setminus \times \bigcup \bigcap")
_PREFIXES = vocabulary.BIG_OPERATORS | vocabulary.INTEGRALS
_SCALARS = vocabulary.words(r"\alpha \gamma \eta \lambda \rho \sigma \tau n")  # by custom


def may_be_vector(nodes: Nodes, scope: SymbolScope) -> bool:
    """Whether the value may be no real number. A norm, `x^T A y` and `f(x)` are real, whatever they hold."""
    # Most formulas have no such node at any depth, which is quicker to see.
    return _any_is_vector(walk(nodes), scope) and _any_is_vector(_exposed(nodes, scope), scope)


def _any_is_vector(nodes: Iterable[Node], scope: SymbolScope) -> bool:
    return any(_is_marked(node) or (node.sup and _is_transposed(node, scope, False)) for node in nodes)


def noncommuting(factors: Sequence[Nodes], scope: SymbolScope) -> list[int]:
    """The positions of the factors that may not change places; none if the product is one of numbers."""
    vectors = {at for at, factor in enumerate(factors) if may_be_vector(factor, scope)}
    if vectors:  # beside a vector, a capital may be a matrix
        vectors |= {at for at, factor in enumerate(factors) if _may_be_matrix(factor, scope)}
    members = [_members(factor, scope) for factor in factors]
    if len(set().union(*members)) > 1:
        vectors |= {at for at, letters in enumerate(members) if letters}
    return sorted(vectors) if len(vectors) > 1 else []


def _members(factor: Nodes, scope: SymbolScope) -> set[str]:
    """The letters that show in its value and belong to an unknown set."""
    exposed = _exposed(factor, scope) if any(node.unordered for node in walk(factor)) else ()
    return {spell([node.without_sup()]) for node in exposed if node.unordered}


def named_from(product: Nodes, scope: SymbolScope) -> int | None:
    """Where the coefficients end, in a product that has a transposed factor, or dots between vectors."""
    for at, node in enumerate(product):
        if node.sign in _PREFIXES or role_of(node):
            break
        if node.sign == r"\dots" and 0 < at < len(product) - 1:
            return 0 if noncommuting([product[:at], product[at + 1 :]], scope) else None
        if _is_transposed(node, scope, at < len(product) - 1):
            pairs = enumerate(pairwise(product[: at + 1]))
            return next((n for n, (a, b) in pairs if not _is_coefficient(a, b)), at)
    return None


def may_be_determinant(inside: Nodes, scope: SymbolScope) -> bool:
    """Bars around a matrix may be negative, unlike those around a vector, a set or a complex number."""
    is_set = len(inside) == 1 and inside[0].sup is None or has(inside, _OF_SETS)
    return any(
        node.matrix
        or (_is_capital(node) and (is_vector(node) or node.text in (r"\Sigma", r"\Lambda") or not is_set))
        for node in _exposed(inside, scope)
        if _is_marked(node) or _is_transposed(node, scope, False)
    )


def _is_marked(node: Node) -> bool:
    is_bold = is_vector(node) or (node.detail == r"\mathbf" and node.text == "V")
    is_built = node.text in (r"\nabla", "diag") or (node.kind == "environment" and "matrix" in node.text)
    return node.vector or node.matrix or is_bold or is_built


def _is_transposed(node: Node, scope: SymbolScope, followed: bool) -> bool:
    if node.sup is None or node.kind == "number" or (node.opens("(") and spell(node.inside[:1]) == "1"):
        return False
    mark = spell(node.sup)
    if mark != "T":
        return mark in _TRANSPOSES
    is_power = scope.lookup("T") is not None or "T" in scope.usage.integers or node.text == "e"
    return (followed or _is_marked(node)) and not is_power and node.kind != "symbol"


def _is_coefficient(node: Node, following: Node) -> bool:
    is_applied = node.is_name and following.opens("(", "[")
    return _is_scalar(node) and not is_applied and following.sign not in vocabulary.DIVIDE | {"!"}


def _is_scalar(node: Node) -> bool:
    if any(_is_marked(part) for part in walk([node])):
        return False
    if node.kind == "letter":
        return node.text in _SCALARS
    return node.sign in SIGNS | TIMES or node.kind == "number" or (node.sign == r"\frac" and node.sup is None)


def _is_capital(node: Node) -> bool:
    letter = node.inside[0] if node.parts and node.inside else node
    return node.is_name and letter.text.lstrip("\\")[:1].isupper() and not role_of(node)


def _may_be_matrix(factor: Nodes, scope: SymbolScope) -> bool:
    capitals = filter(_is_capital, () if has(factor, (r"\frac",)) else _exposed(factor, scope))
    return any(base_key(node) not in scope.usage.integers for node in capitals)


def _exposed(nodes: Nodes, scope: SymbolScope) -> Iterator[Node]:
    """The nodes whose kind of value shows in that of the whole."""
    for product in split(nodes, SIGNS | {",", "&", r"\\"})[0]:
        if _is_inner_product(product, scope):
            continue
        for before, node in zip([None, *product], product, strict=False):
            if node.sign == r"\mid":
                break
            if before and (
                before.sign in (r"\#", r"\det") or (node.parts and _is_applied(before, node, scope))
            ):
                continue
            if node.kind == "group" and not node.opens(*PLAIN_BRACKETS, r"\lfloor", r"\lceil"):
                continue
            yield node
            for part in () if node.is_name else node.parts:
                yield from _exposed(part, scope)
            if node.sup and node.kind != "symbol":
                yield from (part for part in _exposed(node.sup, scope) if _is_marked(part) or part.unordered)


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


def _is_inner_product(product: Nodes, scope: SymbolScope) -> bool:
    """`x^T A y`, or the dot product of two bold letters, after any coefficients."""
    start = next((at for at, node in enumerate(product) if _is_transposed(node, scope, True)), 0)
    if len(product) - start < 2 or not all(_is_scalar(node) for node in product[:start]):
        return False
    first, *middle, last = product[start:]
    if not _is_column(first) or not _is_column(last) or _is_transposed(last, scope, False):
        return False
    if [node.sign for node in middle] == [r"\cdot"] and is_vector(first) and is_vector(last):
        return True
    return _is_transposed(first, scope, True) and all(n.sign in TIMES or _is_square(n) for n in middle)


def _is_column(node: Node) -> bool:
    if node.opens("(", "[") or node.kind == "brace":
        return any(term and _is_column(term[-1]) for term in split(node.inside, SIGNS)[0][:1])
    return node.is_name and not _is_capital(node)


def _is_square(node: Node) -> bool:
    return any(map(_is_capital, walk([node]))) and not _is_column(node)
