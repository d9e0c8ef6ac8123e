"""Reads sums, products and extremes, and tells how far each reaches."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pacsym.notes.formulas import calculus, derivatives, indices, ranges
from pacsym.notes.formulas.calculus import holds, read_end
from pacsym.notes.formulas.elaboration import apply
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import PLAIN_BRACKETS
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.nodes import Node, Nodes, bracketed, ends_operand, is_lone_name, spell, walk
from pacsym.notes.syntax.separators import around_dots, has, sides_of, split
from pacsym.notes.syntax.symbols import base_key, identify, in_either_type, keys_in
from pacsym.terms.term import INFINITY, Term, num
from pacsym.terms.types import INT

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_BINDERS = {
    **{r"\sum": "sum", r"\prod": "prod", r"\argmin": "argmin"},
    **{r"\max": "maximum", r"\sup": "maximum", r"\min": "minimum", r"\inf": "minimum"},
}
LISTING = (r"\max", r"\min", r"\sup", r"\inf")  # these may also take a list in brackets
_ACCUMULATING = (r"\sum", r"\prod")
_INDEX_LETTERS = ("i", "j", "k", r"\ell")
_MAX_FACTORS = 200  # cutting a product takes quadratic time


@dataclass(frozen=True)
class Range:
    index: Node
    low: Term
    high: Term


def read(parser: Parser, node: Node) -> Term | None:
    if node.sign in vocabulary.INTEGRALS:
        return calculus.integral(parser, node)
    if term := derivatives.read(parser, node):
        return term
    is_listed = node.is_bare and node.text in LISTING and parser.next_group(*PLAIN_BRACKETS)
    if node.sign not in vocabulary.BIG_OPERATORS or is_listed:
        return None
    body = parser.take_until(_body_end(parser, node))
    if not body:
        raise Unreadable(f"something is missing after '{node.text}'", node)
    reading = calculus.limit if node.text == r"\lim" else _bound
    return parser.attempt(lambda: reading(parser, node, body)) or parser.scope.quantity([node, *body])


def _indices(operator: Node) -> set[str]:
    """The symbols that an operator binds, as far as its subscript shows."""
    pieces, signs = sides_of(operator.sub or [])
    named = pieces[1:-1] if len(signs) > 1 and not has(operator.sub or [], (",",)) else pieces[:1]
    return {identify(node)[0] for piece in named for node in piece if node.is_name}


def _body_end(parser: Parser, operator: Node) -> int:
    """The body is one product, and also the later terms that still hold the index."""
    nodes, own = parser.nodes, _indices(operator)
    end = position = first_end = parser.product_end(parser.position)
    if operator.sub is None and operator.text in _ACCUMULATING:
        own = subscripts(nodes[parser.position : end]).intersection(_INDEX_LETTERS)
    if operator.text != r"\sum" and (cut := _next_operator(nodes, parser.position, end, own)):
        return cut
    inner = {key for node in nodes[parser.position : end] if node.sign == r"\sum" for key in _indices(node)}
    is_shadowing = not own.isdisjoint(dict(parser.scope.bound))
    before = _free_keys(nodes[: parser.position - 1])
    inner, reaches_inner = inner - before, True
    while position < len(nodes) and not is_shadowing and own.isdisjoint(before):
        start, position = position, parser.product_end(position + 1)
        held = _free_keys(nodes[start:position])
        if operator.text in vocabulary.EXTREMES:  # the entries of a vector hold it
            held = in_either_type(held | {key.partition("_")[0] for key in held})
        if held & (own | inner):
            end, reaches_inner = position, not inner or bool(held & inner)
    if end != first_end:
        whole = spell(nodes[parser.position : end])
        if not reaches_inner and operator.text not in vocabulary.EXTREMES:
            raise Unreadable(f"cannot tell where the inner sum of {whole} ends; use brackets", operator)
        parser.scope.note(f"{spell([operator])} is read as applying to all of {whole}, which holds its index")
    return end


def subscripts(nodes: Nodes) -> set[str]:
    return {key for node in walk(nodes) if node.is_name for key in keys_in(node.sub or [])}


def _next_operator(nodes: Nodes, start: int, end: int, own: set[str]) -> int | None:
    """`\\prod_i a_i \\prod_j b_j` is two products side by side, since the second has no use for `i`."""
    for position in range(start + 1, end) if end - start <= _MAX_FACTORS else ():
        if nodes[position].sign in vocabulary.BIG_OPERATORS and nodes[position].sub:
            cut = position - (nodes[position - 1].sign in vocabulary.TIMES | vocabulary.DIVIDE)
            is_whole = ends_operand(nodes[cut - 1]) and own & _free_keys(nodes[start:cut])
            return cut if is_whole and own.isdisjoint(_free_keys(nodes[position:])) else None
    return None


def _is_over_pairs(parser: Parser, operator: Node, body: Nodes) -> bool:
    """In `\\sum_{i < j} a_i a_j` both letters run, unless `j` is already known."""
    sides, signs = sides_of(operator.sub or [])
    letters = {identify(side[0])[0] for side in sides if is_lone_name(side)}
    running = letters & (subscripts(body) | (keys_in(body) & {"i", "j"}))
    own = sides[len(sides) == 3]
    others = running - keys_in(own)
    return not has(signs, ("=", r"\in")) and any(not parser.scope.lookup(key) for key in others)


def _free_keys(nodes: Nodes) -> set[str]:
    """The undecorated symbols there, less those that an operator there binds."""
    found: set[str] = set()
    rebound: set[str] = set()
    for node in nodes:
        if node.sign in vocabulary.BIG_OPERATORS:
            rebound |= _indices(node)
        if node.is_name and not (node.sup and node.sup[0].sign in vocabulary.LABELS):
            found |= {base_key(node)} - rebound
        for part in (*(() if node.is_name else node.parts), node.sub, node.sup):
            if part:
                found |= _free_keys(part) - rebound
    return found


def _bound(parser: Parser, node: Node, body: Nodes) -> Term | None:
    scope = parser.scope
    if not (op := _BINDERS.get(node.text)) or node.primes:
        return ranges.read(parser, node, body) if node.text in ranges.OPTIMISERS else None
    if several := indices.nested(node):
        term = parser.number([*several, bracketed(body, node.token)], node)
        return term if term.op in (op, op + "_over") else None
    if _is_over_pairs(parser, node, body):
        return None
    if node.text in _ACCUMULATING and node.sup is None and is_lone_name(node.sub or []):
        return indices.over_unknown_range(parser, op, node, body) or ranges.read(parser, node, body)
    mark = len(scope.log)
    limits = parser.attempt(lambda: read_range(parser, node))
    is_counted = limits and (node.text in _ACCUMULATING or is_over_integers(parser, node, limits.index, body))
    if not limits or not is_counted:
        del scope.log[mark:]  # its ends need not be integers after all
        return ranges.read(parser, node, body)
    if limits.high is INFINITY and node.text != r"\sum":
        return None
    with scope.binding(limits.index, INT) as index:
        term = parser.number(body, node)
    if node.text == r"\prod" and _ends_with_plain_factor(body, limits.index):
        scope.note(f"{spell(body[-1:])} is read as a factor of each term of {spell([node])}")
    return apply(op, node, index, term, limits.low, limits.high)


def _ends_with_plain_factor(body: Nodes, index: Node) -> bool:
    is_factor = len(body) > 1 and (body[-1].is_name or body[-2].sign in vocabulary.TIMES)
    return is_factor and not holds(body[-1:], index)


def is_over_integers(parser: Parser, operator: Node, index: Node, body: Nodes) -> bool:
    """`\\max_{0 \\le p \\le 1}` runs over an interval, and `\\max_{1 \\le i \\le n}` over integers."""
    declared = parser.scope.declared.get(identify(index)[0])
    if operator.sup is not None or has(operator.sub or [], ("=", r"\in")):
        return True
    if isinstance(declared, Term):
        return declared.type.result is INT
    counted = [part for node in walk(body) if node.sign == r"\binom" for part in node.parts[1]]
    limits = keys_in(operator.sub or []) - {index.text}
    is_count = bool(limits & {*vocabulary.COUNTING_LETTERS, "d", "p", *parser.scope.usage.integers})
    return index.text in _INDEX_LETTERS and (is_count or index.text in subscripts(body) | keys_in(counted))


def read_range(parser: Parser, operator: Node) -> Range | None:
    """The integers that a subscript such as `i = 1`, `1 \\le i < n` or `i \\in [n]` runs over."""
    sides, signs = sides_of(operator.sub or [])
    shape = [sign.text for sign in signs]
    index = sides[1] if len(sides) == 3 else sides[0]
    if not signs and is_lone_name(index) and operator.sup and operator.text not in vocabulary.EXTREMES:
        start = Node("number", str(_first_index(parser, operator, index[0])), operator.token)
        return read_range(parser, replace(operator, sub=[*index, Node("symbol", "=", operator.token), start]))
    is_start = shape == ["="] and not has(sides[1], (",",))
    if not signs or not is_lone_name(index) or (operator.sup is not None and not is_start):
        return None

    def end(nodes: Nodes, sign: str = "", step: int = 0) -> Term:
        term = read_end(parser, nodes, operator)
        if term is -INFINITY or (term is INFINITY and step > 0) or (term.op == "num" and not term.is_integer):
            raise Unreadable("not a range of integers", operator)
        if term is INFINITY:
            return term
        if parser.integer(term).is_random:
            raise Unreadable("the range is random", operator)
        if sign not in ("<", ">"):
            return term
        if term.op == "num" and term.value + step >= 0:
            return num(term.value + step)
        return term + 1 if step > 0 else term - 1

    match shape:
        case ["="] if operator.sup is not None:
            return Range(index[0], end(sides[1], step=1), end(operator.sup))
        case ["=" | r"\in"] if limits := _enumerated(sides[1], shape == ["="], operator):
            return Range(index[0], end(limits[0], step=1), end(limits[1]))
        case [r"\le" | "<" as first, r"\le" | "<" as second]:
            return Range(index[0], end(sides[0], first, 1), end(sides[2], second, -1))
        case [r"\ge" | ">" as sign]:
            return Range(index[0], end(sides[1], sign, 1), INFINITY)
        case [r"\le" | "<" as sign]:
            return Range(index[0], num(_first_index(parser, operator, index[0])), end(sides[1], sign, -1))
    return None


def _first_index(parser: Parser, operator: Node, index: Node) -> int:
    key = identify(index)[0]
    low = 0 if key in parser.scope.sums_from_zero else 1
    written = spell(operator.sub or [])
    parser.scope.note(f"{written} has two readings; it is read as starting at {key} = {low}")
    return low


def _enumerated(nodes: Nodes, is_listed: bool, operator: Node) -> tuple[Nodes, Nodes] | None:
    """The ends of `1, \\dots, n`, of `\\{1, \\dots, n\\}` or of `[n]`."""
    if not is_listed:
        if len(nodes) != 1 or not nodes[0].opens(r"\{", "[", r"\llbracket") or not nodes[0].is_bare:
            return None
        group, nodes = nodes[0], nodes[0].inside
        parts = split(nodes, (",", ";"))[0]
        if group.text == "[":
            return ([Node("number", "1", operator.token)], nodes) if len(parts) == 1 else None
        if group.text == r"\llbracket":
            return (parts[0], parts[1]) if len(parts) == 2 else None
    firsts, lasts = around_dots(nodes) or ([], [])
    if len(firsts) != 1 and ",".join(map(spell, firsts)) not in ("0,1", "1,2", "0,1,2", "1,2,3"):
        return None
    return firsts[0], lasts[0] if lasts else [Node("symbol", r"\infty", operator.token)]


def sums_from_zero(formulas: Iterable[Nodes]) -> frozenset[str]:
    """The indices for which `i \\le n` starts at 0: those of binomials and powers that index no family."""
    counting: set[str] = set()
    indexing: set[str] = set()
    for node in (node for nodes in formulas for node in walk(nodes)):
        if node.sign == r"\binom":
            counting |= {"!" + key for key in keys_in(node.parts[1])}
        elif node.sup and not node.sign:
            counting |= keys_in(node.sup)
        if node.sub and node.is_name:
            indexing |= keys_in(node.sub)
    return frozenset(key.lstrip("!") for key in counting - indexing)
