"""Reads integrals, limits and `[F(x)]_a^b`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pacsym.notation.latex_names import quantity_name
from pacsym.notes.formulas.dependence import as_functions, keys_of, note_constants, tied_to
from pacsym.notes.formulas.elaboration import apply, call
from pacsym.notes.formulas.marks import as_map
from pacsym.notes.formulas.scope import ANY, NON_NEGATIVE
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.nodes import Node, Nodes, is_lone_name, spell, walk
from pacsym.notes.syntax.separators import split
from pacsym.notes.syntax.symbols import identify, keys_in
from pacsym.terms.logic import eq
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import INFINITY, Term, app, num, var
from pacsym.terms.types import INT, REAL, function_type
from pacsym.theories.distributions import distribution_type

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_ANGLES = (r"\theta", r"\phi", r"\varphi")
_UPRIGHT_D = r"\mathrm{d}"
_COUNTING = (r"\sum", r"\prod", r"\binom", "!", *vocabulary.EXTREMES)
_MEASURES = ("P", "Q", "F", "G", "W")  # by custom
_SIDES = {"+": 1, "-": -1}


def holds(nodes: Nodes, symbol: Node) -> bool:
    return identify(symbol)[0] in keys_in(nodes)


def read_end(parser: Parser, nodes: Nodes, beside: Node) -> Term:
    written = spell(nodes)
    if written in (r"\infty", r"+\infty", r"-\infty"):
        return -INFINITY if written[0] == "-" else INFINITY
    return parser.number(nodes, beside)


def limit(parser: Parser, node: Node, body: Nodes) -> Term | None:
    scope, (pieces, _) = parser.scope, split(node.sub or [], (r"\to",))
    if len(pieces) != 2 or not is_lone_name(pieces[0]) or not pieces[1] or node.sup is not None:
        return None
    (symbol,), (*before, last) = pieces
    is_vague = bool((scope.keys_behind(body) - keys_in([symbol])) & scope.known.vague)
    if is_vague or scope.may_vary_with(symbol, body) or identify(symbol)[0] not in scope.keys_behind(body):
        return None
    side = _SIDES.get(spell(last.sup or []))
    end = read_end(parser, [*before, last.without_sup() if side else last], node)
    parts = [part for part in walk(body) if part.sign != r"\log"]
    counts = end is INFINITY and any(part.sign in _COUNTING or part.sub for part in parts)
    with scope.binding(symbol, INT if counts else REAL) as x:
        term = parser.number(body, node)
    if any(v.is_random for v in term.free | end.free):  # the law of a random variable may change on the way
        return None
    if counts:
        head = var(quantity_name(r"\lim"), function_type((as_map(x, term).type,), REAL))
        scope.record("quantity", head)
        return call(head, node, as_map(x, term))
    if end is INFINITY or end is -INFINITY:
        return apply("limit", node, x, term if end is INFINITY else substitute(term, {x: -x}))
    # From both sides at once, by a sign of which nothing more is known.
    sign = num(side) if side else var(quantity_name(rf"\mathrm{{side}}\,{spell([symbol])}"))
    if not side:
        scope.record("quantity", sign)
        scope.record("fact", app("or", eq(sign, 1), eq(sign, -1)))
    far = fresh(x, term, end)
    return apply("limit", node, far, substitute(term, {x: end + sign / far}))


def differential(nodes: Nodes, start: int) -> int | None:
    """Where the `dx` of the integral at `start` is."""
    waiting = 0
    upright = any(node.text == "d" and node.detail == r"\mathrm" for node in nodes)
    for position in range(start, len(nodes) - 1):
        node, variable, rest = nodes[position], nodes[position + 1], nodes[position + 2 : position + 3]
        waiting += node.sign in vocabulary.INTEGRALS
        if node.is_name and node.is_bare and variable.is_name:
            ends = not rest or rest[0].sign in vocabulary.BINARY | vocabulary.INTEGRALS or rest[0].opens("(")
            is_plain_d = spell([node]) == "d" and not upright and (ends or rest[0].text == "d")
            if is_plain_d or spell([node]) == _UPRIGHT_D:
                waiting -= 1
                if waiting == 0:
                    return position
    return None


def integral(parser: Parser, node: Node) -> Term:
    scope, start = parser.scope, parser.position - 1
    position = differential(parser.nodes, start)
    after = [] if position is None else parser.nodes[position + 2 : position + 6]
    is_measure = bool(after) and after[0].opens("(")
    # One sign may stand for several integrals, as in \int f dx dy.
    is_multiple = differential([node, *after], 0) == 1
    if position is None or is_measure or is_multiple or node.text != r"\int":
        written = parser.take_until(parser.product_end(start))
        return parser.attempt(lambda: _multiple(parser, node, written)) or scope.quantity([node, *written])
    written = parser.take_until(position + 2)
    *body, _, symbol = written
    scope.integration_variable = symbol

    def definite() -> Term | None:
        if (
            node.sub is None
            or node.sup is None
            or not is_lone_name([symbol])
            or _may_be_measure(symbol, body)
        ):
            return None
        if scope.may_vary_with(symbol, body):
            return None
        low, high = read_end(parser, node.sub, node), read_end(parser, node.sup, node)
        with scope.binding(symbol, REAL) as variable:
            term = parser.number(body, node) if body else num(1)
        # In the integral of f dx, with no x in sight, f is a function and not a constant.
        outer = term.free - {b for _, b in scope.bound}
        may_hide_it = variable not in term.free and any(v not in scope.declared.values() for v in outer)
        may_hide_it |= any(v in term.free and key in scope.known.functions for v, key in scope.found("key"))
        is_backward = low is INFINITY or high is -INFINITY
        return None if may_hide_it or is_backward else apply("integral", node, variable, term, low, high)

    term = parser.attempt(definite) or parser.attempt(lambda: _against_a_measure(parser, node, written, 1))
    return term or scope.quantity([node, *written])


def _multiple(parser: Parser, node: Node, written: Nodes) -> Term | None:
    count = 0
    while 2 * count + 2 < len(written) and spell([written[-2 * count - 2]]) in ("d", _UPRIGHT_D):
        count += 1
    is_whole = count > 1 and not any(part.sign in (*vocabulary.INTEGRALS, r"\dots") for part in written)
    return _against_a_measure(parser, node, written, count) if is_whole and node.text != r"\oint" else None


def _against_a_measure(parser: Parser, node: Node, written: Nodes, count: int) -> Term | None:
    """An integral for any sigma-finite measure is a mean under some law, with some weight."""
    scope, body, symbol = parser.scope, written[: -2 * count], written[-1]
    key, place = identify(symbol)[0], [node, Node("word", "d", node.token, detail=r"\mathrm"), symbol]
    if not is_lone_name([symbol]) or not body or scope.mentions_bound([symbol]) or symbol.sub:
        return None
    if key not in scope.keys_behind(body) or symbol.text in _MEASURES:
        return None
    law = scope.named_object(place, distribution_type(REAL))
    with scope.binding(symbol, REAL) as x:
        weight = scope.quantity(place, ANY if node.sup else NON_NEGATIVE, looks=False)
        inner = (
            _against_a_measure(parser, node, written[:-2], count - 1)
            if count > 1
            else parser.number(body, node)
        )
    if inner is None or x not in inner.free:
        return None
    depends, outer = tied_to(scope, [key]), {x, *[value for _, value in scope.bound]}
    letters = {v: held for v, held in keys_of(scope, inner).items() if v not in outer and not v.parameters}
    hidden = [v for v, held in letters.items() if any(map(depends, held))]
    if any(v.is_random for v in hidden):
        return None
    inner = as_functions(scope, inner, hidden, x, spell(place), {})
    note_constants(scope, inner, [x], key)
    return apply("mean_over", node, x, weight * inner, law)


def _may_be_measure(symbol: Node, integrand: Nodes) -> bool:
    """As in `dF`, `dW_t` and `\\int 1 d\\mu`."""
    is_usual = symbol.kind == "letter" and (len(symbol.text) == 1 or symbol.text in _ANGLES)
    return symbol.text.isupper() or not (is_usual or holds(integrand, symbol))


def _only_variable(bracket: Node) -> Node | None:
    letters = {node.text: node for node in walk(bracket.inside) if node.kind == "letter" and node.sub is None}
    candidates = letters.keys() & set("stuvxyz") - keys_in([*(bracket.sub or []), *(bracket.sup or [])])
    return letters[candidates.pop()].without_scripts() if len(candidates) == 1 else None


def evaluation(parser: Parser, node: Node) -> Term | None:
    """`[F(x)]_a^b`, where `x` is named in a limit, is that of the last integral, or is the only candidate."""
    scope = parser.scope
    if not node.opens("[") or node.sub is None or node.sup is None:
        return None
    limits = [split(limit, ("=",))[0] for limit in (node.sup, node.sub)]
    named = [sides[0][0] for sides in limits if len(sides) == 2 and is_lone_name(sides[0])]
    symbol = named[0] if named else scope.integration_variable or _only_variable(node)

    def difference() -> Term | None:
        if symbol is None or not holds(node.inside, symbol):
            return None
        # Inside \int ... dx, the bracket comes from an integral over another letter.
        if not named and (scope.mentions_bound([symbol]) or holds([*limits[0][0], *limits[1][0]], symbol)):
            return None
        if any([spell(side) for side in sides[:-1]] not in ([], [spell([symbol])]) for sides in limits):
            return None
        ends = [read_end(parser, sides[-1], node) for sides in limits]
        with scope.binding(symbol, REAL) as x:
            body = parser.number(node.inside, node)
        if -INFINITY in ends:
            return None
        high, low = (
            apply("limit", node, x, body) if e is INFINITY else substitute(body, {x: e}) for e in ends
        )
        scope.record("endpoint", True)
        return high - low

    return parser.attempt(difference) or scope.quantity([node])
