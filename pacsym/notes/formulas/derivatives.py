"""Reads `\\frac{d}{dx} ...`, `\\frac{\\partial f(x)}{\\partial x}`, `\\nabla f(x)` and `f'(x)`, as marks."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pacsym.notes.formulas.dependence import keys_of, note_constants, stem, tied_to
from pacsym.notes.formulas.marks import Mark, as_map, marked
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import PLAIN_BRACKETS
from pacsym.notes.syntax.nodes import Node, Nodes, bracketed, is_lone_name, names_in, spell
from pacsym.notes.syntax.separators import has
from pacsym.notes.syntax.symbols import identify, keys_in, stem_of
from pacsym.terms.term import Term
from pacsym.terms.types import REAL

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_UPRIGHT_D = r"\mathrm{d}"
_MAX_ORDER = 3
_OF_THE_DATA = frozenset("abdmntxyzANTXY")  # any other letter that words describe may be a loss
_SEVERAL = (",", ";", r"\mid")


def read(parser: Parser, node: Node) -> Term | None:
    if not _is_derivative(parser, node):
        return None
    start, scope = parser.position, parser.scope
    if node.sign == r"\frac" and node.parts[0][1:]:  # it holds what it differentiates
        bare = node.without_sup()
        ratio = parser.attempt(lambda: _ratio(parser, bare, node.parts[0][1:]))
        return parser.raised(ratio or scope.quantity([bare]), node.without_sub())
    if node.sign == r"\nabla" and (term := _of_a_call(parser, node)):
        return term
    body = parser.take_until(max(parser.product_end(start - 1), start))
    is_plain = bool(body) and not any(_is_derivative(parser, part) for part in body[1:])
    is_plain = is_plain and not (body[0].opens(*PLAIN_BRACKETS) and body[1:])

    def of_the_body() -> Term | None:
        if node.sign == r"\frac":
            return _ratio(parser, node, body)
        is_gradient = node.sign == r"\nabla" and node.sup is None and is_lone_name(node.sub or [])
        return _derivative(parser, Mark.GRADIENT, node.sub or [], body) if is_gradient else None

    return (parser.attempt(of_the_body) if is_plain else None) or scope.quantity([node, *body])


def _is_derivative(parser: Parser, node: Node) -> bool:
    if node.sign != r"\frac" or len(node.parts) != 2:
        return node.sign in vocabulary.DERIVATIVES
    top, bottom = (spell([part[0].without_scripts()]) if part else "" for part in node.parts)
    is_plain = all(part.is_name or part.sign == r"\partial" for part in node.parts[1])
    if top != bottom or len(node.parts[1]) < 2 or not (is_plain or top == r"\partial"):
        return False
    return top in (r"\partial", _UPRIGHT_D) or (top == "d" and not parser.scope.lookup("d"))


def _ratio(parser: Parser, node: Node, body: Nodes) -> Term | None:
    sign, below = node.parts[0][0], node.parts[1]
    order = spell(sign.sup) if sign.sup else "1"
    if not node.is_bare or sign.sub or order not in map(str, range(1, _MAX_ORDER + 1)) or len(below) % 2:
        return None
    letters = below[1::2]
    if len(letters) == 1 and spell(letters[0].sup or []) == order:
        letters = [letters[0].without_sup()] * int(order)
    are_signs = all(part.is_bare and part.text == sign.text for part in below[::2])
    if not are_signs or len(letters) != int(order) or not all(is_lone_name([each]) for each in letters):
        return None
    return _derivative(parser, Mark.SLOPE, letters, body)


def _derivative(parser: Parser, mark: Mark, letters: Nodes, body: Nodes) -> Term | None:
    scope, (letter, *inner) = parser.scope, letters
    key = identify(letter)[0]
    if key in scope.known.abbreviations or _may_hide(letter, body, parser):
        return None
    point = parser.number([letter], letter)
    with scope.binding(letter, REAL) as x:
        term = _derivative(parser, mark, inner, body) if inner else parser.number(body, letter)
    if term is None or point.is_integer or term.is_random:
        return None
    keys = {v: held for v, held in keys_of(scope, term).items() if v is not x}
    if is_lone_name(body) or x not in term.free:  # nobody differentiates a constant alone
        scope.record("varies", (key, frozenset(held for v in keys for held in keys[v] if len(keys) == 1)))
    is_tied, said = tied_to(scope, [key]), {k for by, some in scope.usage.varying if by == key for k in some}
    said |= {k for k in scope.known.described - scope.known.arrays if stem(k) not in _OF_THE_DATA}
    varying = [v for v, held in keys.items() if held & said or (not v.parameters and any(map(is_tied, held)))]
    scope.record("varying", (x.name, frozenset(varying)))
    scope.record("derivative", key)
    note_constants(scope, term, varying + [x], key)
    return marked(mark, as_map(x, term), point)


def _may_hide(letter: Node, body: Nodes, parser: Parser) -> bool:
    """By `x_j`, a sum of all the `x_i` has a derivative, and so has the vector `x`."""
    key, own = identify(letter)[0], stem_of(letter)
    if letter.sub is None:
        return False
    if letter.sub[0].kind == "number":  # beside x_1, x_2 is another letter
        kin = [node for node in names_in(body) if stem_of(node) == own]
        is_apart = all(node.sub and spell(node.sub).isdigit() for node in kin)
        return not is_apart or f"{own}_{{#1}}" in parser.scope.usage.families
    kin_keys = {other for other in parser.scope.keys_behind(body) if stem(other) == own} - {own, key}
    is_whole = any(node.sub is None and stem_of(node) == own for node in names_in(body))
    is_summed = any(not keys_in(part.sub or []).isdisjoint(keys_in(letter.sub)) for part in body if part.sign)
    return (
        bool(kin_keys)
        or is_whole
        or is_summed
        or key not in keys_in(body)
        or parser.scope.mentions_bound(letter.sub)
    )


def at_a_point(parser: Parser, mark: Mark, name: Node, *more: Term) -> Term:
    """The mark of the function that this name stands for."""
    letter = Node("letter", r"\zeta", name.token)
    with parser.scope.binding(letter, REAL) as z:
        value = parser.number([name, bracketed([letter], name.token)], name)
    return marked(mark, as_map(z, value), *more)


def _of_a_call(parser: Parser, nabla: Node) -> Term | None:
    """`\\nabla f(x)` is one factor, and is the gradient of `f` at `x`."""
    name, group = [*parser.nodes[parser.position : parser.position + 2], nabla, nabla][:2]
    if not name.is_name or name.is_operator or not group.opens("("):
        return None
    is_own = nabla.sub is None or (
        is_lone_name(group.inside) and spell(nabla.sub) == stem_of(group.inside[0])
    )
    is_gradient = is_own and nabla.sup is None and not has(group.inside, _SEVERAL) and group.sub is None
    if nabla.sup is None and not is_own:
        return None
    parser.position += 2

    def gradient() -> Term | None:
        return at_a_point(parser, Mark.GRADIENT, name, parser.number(group.inside, group))

    term = parser.attempt(gradient) if is_gradient and name.text != "p" else None
    return parser.power(term or parser.scope.quantity([nabla, name, group.without_sup()]), group)


def of_a_definition(parser: Parser, node: Node) -> Term | None:
    """`f'(x)`, where the text defines `f` and not `f'`."""
    scope, group = parser.scope, parser.next_group("(")
    if not node.primes or node.primes > _MAX_ORDER or node.sup or not group or has(group.inside, _SEVERAL):
        return None
    plain = replace(node, primes=0)
    heads = [found.head for found in scope.known.abbreviations.get(stem_of(plain), ())]
    if not any(len(head) == 2 and spell(head[:1]) == spell([plain]) for head in heads):
        return None

    def slope() -> Term:
        lower = replace(node, primes=node.primes - 1)
        return at_a_point(parser, Mark.SLOPE, lower, parser.number(group.inside, group))

    if not (term := parser.attempt(slope)):
        return None
    scope.note(f"{spell([node])} is read as a derivative of {spell([plain])}")
    scope.record("derivative", spell([node]))
    return parser.raised(term, parser.take())
