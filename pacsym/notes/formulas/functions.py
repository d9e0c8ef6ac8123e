"""Reads the named functions: `\\log x`, `\\exp(x)`, `\\max(a, b)`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pacsym.notes.formulas import dots, probability
from pacsym.notes.formulas.names import arguments_of, has_label
from pacsym.notes.formulas.scope import NON_NEGATIVE, SymbolScope
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import PLAIN_BRACKETS
from pacsym.notes.syntax.brackets import MAX_NESTING
from pacsym.notes.syntax.memberships import counts_members
from pacsym.notes.syntax.nodes import Node, Nodes, Unreadable, has, is_decimal_comma, spell, two_readings
from pacsym.notes.syntax.symbols import identify
from pacsym.terms.term import Term, app, var
from pacsym.terms.types import REAL, function_type

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_SPECIAL = {r"\Gamma": 1, r"\mathrm{B}": 2}
_STARTS_ANOTHER = vocabulary.NAMED | vocabulary.BIG_OPERATORS | vocabulary.INTEGRALS


def read(parser: Parser, node: Node) -> Term | None:
    if node.kind != "symbol":
        return None
    if node.text in (r"\max", r"\min", r"\sup", r"\inf"):
        return _extreme(parser, node)
    if node.text not in vocabulary.FUNCTIONS | vocabulary.OTHER_FUNCTIONS:
        return None
    scope, written = parser.scope, _argument(parser, node)
    outer = written[-1] if written[0].opens(*PLAIN_BRACKETS) and len(written) == 1 else None
    inside = outer.inside if outer else written
    is_power = node.sup is None or (spell(node.sup) != "-1" and not has_label(node))
    if not is_power or node.primes or (node.sub is not None and node.text != r"\log"):
        return scope.quantity([node, *written])
    if node.text in vocabulary.OTHER_FUNCTIONS:
        term = parser.attempt(lambda: _unknown(parser, node, inside)) or scope.quantity(
            [node.without_sup(), *([outer.without_sup()] if outer else written)]
        )
    elif node.text == r"\lg" or (node.sub and spell(node.sub) == "2"):
        term = app("log2", parser.number(inside, node))
        if node.text == r"\lg":
            scope.note(r"\lg is read as the logarithm in base 2")
    elif node.sub:
        term = app("logb", parser.number(inside, node), parser.number(node.sub, node))
    elif node.text == r"\log" and not node.detail and not scope.known.logarithm:
        raise Unreadable(r"the text gives \log a base that is not understood; write \ln or \log_2", node)
    elif node.text == r"\log" and not node.detail and scope.known.logarithm == "log2":
        term = app("log2", parser.number(inside, node))
        scope.note(r"\log is read in base 2, as the text says")
    elif node.text == r"\log" and not node.detail and scope.writes_ln and not scope.in_hypothesis:
        raise Unreadable(r"beside \ln, the base of \log is unclear; write \ln or \log_2", node)
    else:
        term = app(node.text[1:], parser.number(inside, node))
    if outer and outer.sup and node.text != r"\exp":
        whole, inner = spell([node, outer]), spell([node, outer.without_sup()])
        scope.note(f"{whole} has two readings; it is read as a power of {inner}")
    term = parser.raised(term, replace(node, sub=None))
    return parser.raised(term, outer) if outer else term


def cardinality(parser: Parser, node: Node) -> Term | None:
    """`\\#A` and `\\operatorname{card}(A)` are the quantity `|A|`."""
    if not counts_members(node) or not parser.next:
        return None
    if not parser.next.is_name and not parser.next.opens("(", r"\{"):
        return None
    members = parser.take()
    inside = members.inside if members.opens("(") else [members]
    if members.is_name and parser.next and parser.next.opens("("):
        inside = [members, parser.take()]
    bars = Node("group", r"\lvert", node.token, (inside,), r"\rvert")
    term = parser.scope.quantity([bars], NON_NEGATIVE)
    return parser.raised(term, members) if members.opens("(") else term


def special(parser: Parser, node: Node) -> Term | None:
    """Under an expectation an unknown function may be random, but Gamma and Beta are not."""
    scope, group = parser.scope, parser.next
    count = _SPECIAL.get(spell([node])) if scope.means and node.is_name else None
    if not count or not group or not group.opens("(") or len(arguments_of(group)) != count:
        return None
    key, name = identify(node)
    if scope.lookup(key) or key in scope.usage.factors or name in scope.usage.overloaded:
        return None

    def call() -> Term | None:
        arguments = [parser.number(part, group) for part in arguments_of(group)]
        if any(argument.is_random for argument in arguments):
            return None
        head = var(name, function_type((REAL,) * count, REAL))
        scope.record("quantity", head)
        return parser.raised(app("call", head, *arguments), group)

    term = parser.attempt(call)
    parser.position += term is not None
    return term


def _unknown(parser: Parser, node: Node, inside: Nodes) -> Term | None:
    argument = parser.number(inside, node)
    if node.text in (r"\det", r"\dim", r"\deg") or argument.is_random:
        return None
    head = var(node.text[1:], function_type((REAL,), REAL))
    parser.scope.record("quantity", head)
    return app("call", head, argument)


def _argument(parser: Parser, function: Node, depth: int = 0) -> Nodes:
    """With no brackets the argument is one factor. A second one could be inside or outside."""
    start = parser.position
    first = parser.take()
    if first.opens(*PLAIN_BRACKETS):
        return [first]
    if first.sign in vocabulary.INTEGRALS or (first.sign in vocabulary.BIG_OPERATORS and not first.is_bare):
        parser.position = parser.product_end(start)
    elif first.sign in _STARTS_ANOTHER or probability.is_operator(first) or first.sign == "-":
        if depth == MAX_NESTING:
            raise Unreadable(f"functions are nested more than {MAX_NESTING} deep", first, final=True)
        _argument(parser, first, depth + 1)
    elif first.is_name and parser.next and parser.next.opens("(", "[") and first.sup is None:
        parser.take()
        _require_call(parser, function, start)
    elif parser.next and is_decimal_comma(parser.nodes, parser.position):
        parser.position += 2
    elif first.kind == "number" and first.is_bare and (end := _monomial_end(parser)) > parser.position:
        parser.position = end
        name, argument = spell([function]), spell(parser.nodes[start:end])
        parser.scope.note(f"{name} {argument} has two readings; it is read as {name}({argument})")
    elif first.text == "1" and parser.next_sign == "/" and first.is_bare:  # nobody means (log 1)/x
        parser.position += 1
        parser.take()
    if parser.next_sign == "!":
        parser.take()
    following = parser.next
    is_another = following and (following.sign in _STARTS_ANOTHER or probability.is_operator(following))
    if (parser.starts_factor() and not is_another) or parser.next_sign in vocabulary.DIVIDE:
        raise _ambiguous(parser, function, start, parser.position)
    return parser.nodes[start : parser.position]


def _monomial_end(parser: Parser) -> int:
    """The letters of `\\ln 2\\pi\\sigma^2`. Who means `d \\log 2` does not write `\\log 2d`."""
    end = parser.position
    for node in parser.nodes[end:]:
        if node.kind != "letter" or not (node.tight or parser.nodes[parser.position].text == r"\pi"):
            break
        end += 1
    return end


def _require_call(parser: Parser, function: Node, start: int) -> None:
    """In `\\log f(x)` the bracket belongs to `f`; in `\\log n (1 + x)` it may belong to nothing."""
    call = parser.attempt(lambda: parser.number(parser.nodes[start : start + 2], function))
    if call and call.op == "*":
        raise _ambiguous(parser, function, start, start + 1)


def _ambiguous(parser: Parser, function: Node, start: int, split: int) -> Unreadable:
    end = max(parser.product_end(start), split)
    name, whole = spell([function]), spell(parser.nodes[start:end])
    first, rest = spell(parser.nodes[start:split]), spell(parser.nodes[split:end])
    return two_readings(function, f"{name} {whole}", f"{name}({whole})", f"{name}({first}) {rest}")


def _extreme(parser: Parser, node: Node) -> Term:
    """`\\max(a, b)`. One over a range or a set has been dealt with before."""
    group = parser.take()
    inside = group.inside

    def read(nodes: Nodes, scope: SymbolScope, beside: Node) -> Term:
        return parser.with_scope(scope).number(nodes, beside)

    def listed() -> Term | None:
        op = "max" if node.text in (r"\max", r"\sup") else "min"
        items = dots.in_list(inside, ",", "\\" + op, parser.scope, read)
        parts = arguments_of(replace(group, parts=(list(items),)))
        commas = [i for i, part in enumerate(inside) if part.sign == ","]
        tight = [i for i in commas if is_decimal_comma(inside, i)]
        if (
            not has(inside, (";",))
            and tight
            and any(not inside[i + 1].tight for i in commas if i + 1 < len(inside))
        ):
            raise Unreadable(
                f"in {spell([node, group])}, a comma may be a decimal point; write {{,}}", node, True
            )
        if (len(parts) < 2 and len(items) == len(inside)) or group.sub is not None:
            return None
        terms = [parser.number(part, group) for part in parts]
        return app(op, *terms) if len(terms) > 1 else terms[0]

    term = parser.attempt(listed) or parser.scope.quantity([node, group.without_sup()])
    return term if group.sup is None else term ** parser.number(group.sup, group)
