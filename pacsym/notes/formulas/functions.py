"""Reads the named functions: `\\log x`, `\\exp(x)`, `\\max(a, b)`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pacsym.language.elaborator import count_of_arguments
from pacsym.notes.formulas import angles, binders, dots
from pacsym.notes.formulas.elaboration import apply, call
from pacsym.notes.formulas.names import arguments_of, has_label, is_lone_letter
from pacsym.notes.formulas.scope import NON_NEGATIVE, SymbolScope
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import PLAIN_BRACKETS
from pacsym.notes.syntax.brackets import MAX_NESTING
from pacsym.notes.syntax.errors import Unreadable, two_readings
from pacsym.notes.syntax.memberships import counts_members
from pacsym.notes.syntax.nodes import Node, Nodes, bracketed, is_lone_name, spell
from pacsym.notes.syntax.separators import has, is_decimal_comma
from pacsym.notes.syntax.symbols import identify
from pacsym.terms.operators import OPERATORS
from pacsym.terms.term import Term, var
from pacsym.terms.types import REAL, function_type

if TYPE_CHECKING:
    from pacsym.notes.formulas.expressions import Parser

_SPECIAL = {r"\Gamma": 1, r"\mathrm{B}": 2}
_STARTS_ANOTHER = vocabulary.NAMED | vocabulary.BIG_OPERATORS | vocabulary.INTEGRALS


def read(parser: Parser, node: Node) -> Term | None:
    if node.kind != "symbol":
        return None
    if node.text in binders.LISTING:
        return _extreme(parser, node)
    if node.text not in vocabulary.FUNCTIONS and node.text not in vocabulary.OTHER_FUNCTIONS:
        return None
    scope, written = parser.scope, _argument(parser, node)
    outer = written[-1] if written[0].opens(*PLAIN_BRACKETS) and len(written) == 1 else None
    inside = outer.inside if outer else written
    is_power = node.sup is None or (spell(node.sup) != "-1" and not has_label(node))
    if not is_power or node.primes or (node.sub is not None and node.text != r"\log"):
        return scope.quantity([node, *written])
    if node.text in (r"\log", r"\lg"):
        term = _logarithm(parser, node, inside)
    elif node.text in vocabulary.OTHER_FUNCTIONS or node.text in vocabulary.ANGULAR:
        whole = [node.without_sup(), *([outer.without_sup()] if outer else written)]
        term = parser.attempt(lambda: _perhaps_unknown(parser, node, inside, outer)) or scope.quantity(whole)
    else:
        term = _applied(parser, node, outer or bracketed(inside, node.token))
    if outer and outer.sup and node.text != r"\exp":
        raised, inner = spell([node, outer]), spell([node, outer.without_sup()])
        scope.note(f"{raised} has two readings; it is read as a power of {inner}")
    term = parser.raised(term, replace(node, sub=None))
    return parser.raised(term, outer) if outer else term


def _applied(parser: Parser, node: Node, group: Node) -> Term:
    op = vocabulary.FUNCTIONS[node.text]
    count = len(OPERATORS[op].parameters)
    parts = arguments_of(group) if count > 1 else [group.inside]
    if len(parts) != count:
        raise Unreadable(f"{node.text} takes {count_of_arguments(count)}, not {len(parts)}", node)
    return apply(op, node, *[parser.number(part, node) for part in parts])


def _logarithm(parser: Parser, node: Node, inside: Nodes) -> Term:
    scope, is_plain = parser.scope, node.text == r"\log" and not node.detail and not node.sub
    if is_plain and not scope.known.logarithm:
        raise Unreadable(r"the text gives \log a base that is not understood; write \ln or \log_2", node)
    if is_plain and scope.known.logarithm == "log" and scope.writes_ln and not scope.in_hypothesis:
        raise Unreadable(r"beside \ln, the base of \log is unclear; write \ln or \log_2", node)
    argument = parser.number(inside, node)
    if node.sub and spell(node.sub) != "2":
        return apply("logb", node, argument, parser.number(node.sub, node))
    if node.text == r"\lg":
        scope.note(r"\lg is read as the logarithm in base 2")
    elif is_plain and scope.known.logarithm == "log2":
        scope.note(r"\log is read in base 2, as the text says")
    elif not node.sub:
        return apply("log", node, argument)
    return apply("log2", node, argument)


def cardinality(parser: Parser, node: Node) -> Term | None:
    """`\\#A` and `\\operatorname{card}(A)` are the quantity `|A|`."""
    if not counts_members(node) or not parser.next:
        return None
    if not parser.next.is_name and not parser.next.opens("(", r"\{"):
        return None
    members = parser.take()
    inside = members.inside if members.opens("(") else [members]
    if members.is_name and parser.next_group("("):
        inside = [members, parser.take()]
    bars = Node("group", r"\lvert", node.token, (inside,), r"\rvert")
    term = parser.absolute(bars) if is_lone_name(inside) else None
    term = term if term and term.op == "card" else parser.scope.quantity([bars], NON_NEGATIVE)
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

    def applied() -> Term | None:
        arguments = [parser.number(part, group) for part in arguments_of(group)]
        if any(argument.is_random for argument in arguments):
            return None
        head = var(name, function_type((REAL,) * count, REAL))
        scope.record("quantity", head)
        return parser.raised(call(head, node, *arguments), group)

    term = parser.attempt(applied)
    parser.position += term is not None
    return term


def _perhaps_unknown(parser: Parser, node: Node, inside: Nodes, outer: Node | None) -> Term | None:
    argument = parser.number(inside, node)
    if node.text in vocabulary.ANGULAR:
        may_go_on = _may_go_on(parser, inside, outer)
        why = "its argument may go on" if may_go_on else parser.scope.known.angles_in_doubt
        if not (why := why or angles.doubt_about(argument, inside, parser.scope)):
            return apply(vocabulary.FUNCTIONS[node.text], node, argument)
        parser.scope.note(f"{node.text} is read as an unknown function, since {why}")
    if node.text in (r"\det", r"\dim", r"\deg") or argument.is_random:
        return None
    head = var(node.text[1:], function_type((REAL,), REAL))
    parser.scope.record("quantity", head)
    return call(head, node, argument)


def _may_go_on(parser: Parser, inside: Nodes, outer: Node | None) -> bool:
    """Many write the cosine of a whole as `\\cos (n + 1) x`, `\\cos (x + y)/2` or `\\cos 2\\pi \\cdot n`."""
    if outer is None:
        return parser.next_sign in vocabulary.TIMES and any(node.text == r"\pi" for node in inside)
    is_parted = has(inside[1:], ("+", "-")) and (parser.next_sign in vocabulary.DIVIDE or bool(outer.sup))
    return is_parted or (not is_lone_letter(outer) and _factor_follows(parser))


def _factor_follows(parser: Parser) -> bool:
    """One that starts with no operator of its own."""
    following = parser.next
    is_another = following and (following.sign in _STARTS_ANOTHER or following.is_operator)
    return parser.starts_factor() and not is_another


def _argument(parser: Parser, function: Node, depth: int = 0) -> Nodes:
    """With no brackets the argument is one factor. A second one could be inside or outside."""
    start = parser.position
    first = parser.take()
    if first.opens(*PLAIN_BRACKETS) or (first.opens(r"\lvert", r"\lVert") and first.sup is None):
        return [first]
    if first.sign in vocabulary.INTEGRALS or (first.sign in vocabulary.BIG_OPERATORS and not first.is_bare):
        parser.position = parser.product_end(start)
    elif first.sign in _STARTS_ANOTHER or first.is_operator or first.sign == "-":
        if depth == MAX_NESTING:
            raise Unreadable(f"functions are nested more than {MAX_NESTING} deep", first, final=True)
        _argument(parser, first, depth + 1)
    elif first.is_name and parser.next_group("(", "[") and first.sup is None:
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
    if _factor_follows(parser) or parser.next_sign in vocabulary.DIVIDE:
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
    term = parser.attempt(lambda: parser.number(parser.nodes[start : start + 2], function))
    if term and term.op == "*":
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
        is_spaced = any(not inside[i + 1].tight for i in commas if i + 1 < len(inside))
        if tight and is_spaced and not has(inside, (";",)):
            why = f"in {spell([node, group])}, a comma may be a decimal point; write {{,}}"
            raise Unreadable(why, node, final=True)
        if (len(parts) < 2 and len(items) == len(inside)) or group.sub is not None:
            return None
        terms = [parser.number(part, group) for part in parts]
        return apply(op, node, *terms) if len(terms) > 1 else terms[0]

    term = parser.attempt(listed) or parser.scope.quantity([node, group.without_sup()])
    return parser.power(term, group)
