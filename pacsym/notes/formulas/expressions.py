"""Reads arithmetic: sums, products, powers and brackets."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from fractions import Fraction
from typing import NamedTuple, TypeVar

from pacsym.language.limits import MAX_DIGITS
from pacsym.notation.latex_names import quantity_name
from pacsym.notes.formulas import (
    binders,
    calculus,
    derivatives,
    dots,
    foreign,
    functions,
    indices,
    laws,
    linear_algebra,
    names,
    piecewise,
    probability,
    propositions,
    ranges,
)
from pacsym.notes.formulas.elaboration import apply
from pacsym.notes.formulas.marks import Mark, marked
from pacsym.notes.formulas.scope import ANY, NON_NEGATIVE, SymbolScope, is_order_of_growth, require_exact
from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.vocabulary import DIVIDE, PLAIN_BRACKETS, SIGNS, TIMES
from pacsym.notes.syntax.errors import Unreadable, is_unknown, two_readings, unknown_command
from pacsym.notes.syntax.nodes import Node, Nodes, ends_operand, is_lone_name, spell, walk, with_next
from pacsym.notes.syntax.separators import has, is_decimal_comma, outside_decimals
from pacsym.notes.syntax.symbols import base_key, may_not_be_a_number
from pacsym.notes.syntax.transposes import looks_like
from pacsym.terms.term import Term, num
from pacsym.terms.types import INT
from pacsym.theories.exponentials import E

_DIGITS = {str(digit): num(digit) for digit in range(10)}
Read = TypeVar("Read")
_MULTIPLYING = TIMES | DIVIDE
_ROUNDINGS = {r"\lfloor": "floor", r"\lceil": "ceil"}
# What these do to reals, they also do to complex numbers and operators.
_LINEAR = ("var", "call", "+", "-", "neg", "*", "/", "sum", "integral", "limit", "E")
_REASONS = {
    r"\dots": "cannot tell what the dots stand for; write a sum or a product",
    r"\infty": "infinity is not a number",
    ".": r"a full stop stands between two factors; write \cdot",
    r"\mid": "a bar has no partner",
    r"\overlay@": "the formula changes from one slide to the next",
    **dict.fromkeys((r"\pm", r"\mp"), "a formula with two signs is not checkable"),
    **dict.fromkeys((r"\cup", r"\cap", r"\setminus", r"\emptyset", r"\uplus"), "a set is not a number"),
    **dict.fromkeys(vocabulary.BIG_CONNECTIVES, "a set or a formula is not a number"),
}


def read_number(nodes: Nodes, scope: SymbolScope, beside: Node) -> Term:
    """The number that the nodes stand for. An error about a gap points to `beside`."""
    if not nodes:
        raise Unreadable(f"something is missing beside '{beside.text}'", beside, final=True)
    return Parser(dots.in_arithmetic(nodes, scope, read_number), scope).sum()


class _Factor(NamedTuple):
    op: str
    term: Term
    start: int
    end: int


class Parser:
    """A position in one list of nodes."""

    def __init__(self, nodes: Nodes, scope: SymbolScope) -> None:
        self.nodes, self.scope, self.position = nodes, scope, 0

    @property
    def next(self) -> Node | None:
        return self.nodes[self.position] if self.position < len(self.nodes) else None

    @property
    def next_sign(self) -> str:
        return self.nodes[self.position].sign if self.position < len(self.nodes) else ""

    def next_group(self, *brackets: str) -> Node | None:
        return self.next if self.next and self.next.opens(*brackets) else None

    def take(self) -> Node:
        if self.position == len(self.nodes):
            raise Unreadable(f"something is missing after '{self.nodes[-1].text}'", self.nodes[-1])
        self.position += 1
        return self.nodes[self.position - 1]

    def take_sign(self, allowed: Container[str]) -> Node:
        if (sign := self.take()).text not in allowed or not sign.is_bare:
            raise unexpected(sign)
        return sign

    def take_until(self, end: int) -> Nodes:
        start, self.position = self.position, end
        return self.nodes[start:end]

    def number(self, nodes: Nodes, beside: Node) -> Term:
        return read_number(nodes, self.scope, beside)

    def event(self, nodes: Nodes, beside: Node) -> Term:
        """A part that cannot be read is a named event."""
        return propositions.PropositionReader(self, opaque=True).formula(nodes, beside)

    def formula(self, beside: Node) -> Term:
        return propositions.read_formula(self, self.nodes, beside)

    def condition(self, nodes: Nodes, beside: Node) -> Term:
        return propositions.read_formula(self, nodes, beside)

    def hypothesis(self) -> Term:
        return propositions.read_hypothesis(self, self.nodes, self.nodes[0])

    def with_scope(self, scope: SymbolScope) -> Parser:
        return Parser(self.nodes, scope)

    def attempt(self, reading: Callable[[], Read | None]) -> Read | None:
        """The reading or, if there is none, no trace of it."""
        mark, seen = len(self.scope.log), [set(inside) for inside in self.scope.means]
        try:
            term = reading()
        except Unreadable as error:
            if error.final:
                raise
            term = None
        if term is None:
            self.scope.take_back(mark)
            for inside, before in zip(self.scope.means, seen, strict=True):
                inside &= before
        return term

    def product_end(self, start: int) -> int:
        """Where the product that starts here ends."""
        position = start
        while position < len(self.nodes):
            node = self.nodes[position]
            if node.sign in SIGNS and position > start and ends_operand(self.nodes[position - 1]):
                break
            differential = node.sign in vocabulary.INTEGRALS and calculus.differential(self.nodes, position)
            position = differential or position + 1
        return position

    def sum(self) -> Term:
        term = self.product()
        while self.next:
            sign = self.take_sign(("+", "-"))
            term = apply(sign.text, sign, term, self.product())
        return term

    def product(self) -> Term:
        first, end = self.position, self.product_end(self.position)
        if foreign.is_other_product(self.nodes[first:end]):
            self.position = end
            return self.named_product(first, end)
        term = self.signed()
        if self.position == len(self.nodes) or self.next_sign in SIGNS:
            return term
        factors = [_Factor("*", term, first, self.position)]
        while (node := self.next) and node.sign not in SIGNS:
            if node.sign in _MULTIPLYING:
                self.take_sign(_MULTIPLYING)
            else:
                self.check_side_by_side(self.nodes[self.position - 1], node)
            start = self.position
            operand = self.signed()
            if node.sign in DIVIDE and self.starts_factor():
                top, bottom = spell(self.nodes[first : start - 1]), spell(self.nodes[start : self.position])
                whole, rest = spell(self.nodes[first:end]), spell(self.nodes[self.position : end])
                raise two_readings(node, whole, f"{top}/({bottom} {rest})", f"({top}/{bottom}) {rest}")
            op = "/" if node.sign in DIVIDE else "dot" if self.is_dotted(node, factors[-1], start) else "*"
            factors.append(_Factor(op, operand, start, self.position))
        head, *others = self.with_foreign_named(factors)
        term = head.term
        for factor in others:
            if factor.op == "dot":
                term = marked(Mark.DOT, term, factor.term)
            else:
                term = apply(factor.op, self.nodes[factor.start], term, factor.term)
        return term

    def is_dotted(self, sign: Node, before: _Factor, start: int) -> bool:
        """Whether the sign may be that of an inner product."""
        sides = self.nodes[before.start : before.end], self.nodes[start : self.position]
        arrays = self.scope.known.arrays | self.scope.known.normed
        return sign.sign == r"\cdot" and any(looks_like(side, arrays) for side in sides)

    def with_foreign_named(self, factors: list[_Factor]) -> list[_Factor]:
        """Factors that may not be reordered, or a quotient by a foreign one, are one quantity."""
        written = [self.nodes[factor.start : factor.end] for factor in factors]
        tied = foreign.noncommuting(written, self.scope)
        divisors = [at for at, factor in enumerate(factors) if factor.op == "/"]
        tied += [at for at in divisors if foreign.may_be_foreign(written[at], self.scope)]
        if not tied:
            return factors
        first, last = 0 if min(tied) in divisors else min(tied), max(tied)
        start, end = factors[first].start, factors[last].end
        return [
            *factors[:first],
            _Factor("*", self.named_product(start, end), start, end),
            *factors[last + 1 :],
        ]

    def named_product(self, start: int, end: int) -> Term:
        sign = self.nodes[start].sign
        term = self.scope.quantity(self.nodes[start + (sign in ("+", "-")) : end])
        return -term if sign == "-" else term

    def starts_factor(self) -> bool:
        return self.next is not None and self.next_sign not in SIGNS | TIMES | DIVIDE

    def check_side_by_side(self, before: Node, node: Node) -> None:
        after_number = before.kind == "number" and before.sup is None
        if node.kind == "number" and (after_number or (before.is_name and node.tight and node.sup is None)):
            raise Unreadable(f"an operator is missing before {node.text}", node)
        is_sum_of_functions = before.opens("(") and any(map(_is_function_by_custom, before.inside))
        if is_sum_of_functions and node.opens("(") and names.is_lone_letter(node):
            raise Unreadable(f"cannot tell whether {spell([before, node])} is a product or a value", node)
        is_ratio = node.sign == r"\frac" and all(spell(part).isdigit() for part in node.parts)
        if after_number and is_ratio and node.sup is None:
            whole, ratio = before.text, spell([node])
            raise two_readings(node, whole + ratio, f"{whole} + {ratio}", rf"{whole} \cdot {ratio}")

    def signed(self) -> Term:
        if self.next_sign not in ("+", "-"):
            return self.factor()
        sign = self.take_sign(("+", "-"))
        term = self.signed()
        return apply("neg", sign, term) if sign.text == "-" else term

    def factor(self) -> Term:
        start = self.position
        term = self.operand()
        if self.next_sign == "!":
            mark = self.take()
            if self.next_sign == "!":
                raise Unreadable("a double factorial is not checkable", mark)
            term = self.raised(apply("factorial", mark, self.integer(term)), mark)
        elif self.next_sign == r"\%":
            self.take()
            term = term / 100
        written = self.nodes[start : self.position]
        if term.op not in _LINEAR and foreign.may_be_foreign(written, self.scope):
            return self.scope.quantity(written)
        return term

    def integer(self, term: Term, kind: str = "integer") -> Term:
        """Say that the term counts something, so that the letters in it are integers."""
        if term.op in ("+", "-", "*", "neg"):
            counted = term.args if term.op != "*" or term.args[0].op == "num" else ()
            for part in counted if all(p.op != "num" or p.is_integer for p in term.args) else ():
                self.integer(part, kind)
        elif term.op == "var" or (
            term.op == "call" and term.args[0].parameters[0] is INT and kind == "integer"
        ):
            for variable, key in self.scope.found("key"):
                if variable is (term.args[0] if term.args else term):
                    self.scope.record(kind, key)
        return term

    def raised(self, term: Term, node: Node) -> Term:
        """The term, to the power that the node bears."""
        if node.sub is not None or node.primes:
            script = "prime" if node.primes else "subscript"
            raise Unreadable(f"cannot read the {script} in {spell([node])}", node)
        return self.power(term, node)

    def power(self, term: Term, node: Node) -> Term:
        if node.sup is None:
            return term
        if (plain := linear_algebra.split_transpose(self, node)) and plain.sup is None:
            return linear_algebra.transposed(term, node)
        if term is E and (
            self.scope.draws or self.scope.abstract
        ):  # the laws of means and suprema know this form
            return apply("exp", node, self.number(node.sup, node))
        return apply("^", node, term, self.number(node.sup, node))

    def operand(self) -> Term:
        node = self.take()
        if term := self.order_of_growth(node):
            return term
        require_exact(node, self.next, self.scope)
        if plain := linear_algebra.split_transpose(self, node):  # what follows is a factor, and no argument
            return linear_algebra.transposed(Parser([plain], self.scope).operand(), node)
        if term := linear_algebra.of_a_matrix(self, node) or laws.divergence(self, node):
            return term
        if term := names.declared_quantity(self, node) or probability.read(self, node):
            return term
        if term := functions.cardinality(self, node) or functions.special(self, node):
            return term
        if node.is_name:
            return derivatives.of_a_definition(self, node) or names.read(
                self, indices.as_member(self, node) if node.sub else node
            )
        if term := binders.read(self, node) or functions.read(self, node):
            return term
        match node.kind, node.text:
            case "number", "0" if node.sub and not node.sup:  # a vector of zeros
                return num(0)
            case "number", _:
                return self.literal(node)
            case "group", _:
                return self.group(node)
            case "brace", _:
                return self.raised(self.single_factor(node), node)
            case "text", _:
                return self.scope.quantity([node])
            case "environment", "cases" | "dcases":
                return self.raised(piecewise.read(self, node.without_sup()), node)
            case "environment", _ if linear_algebra.is_literal(node):
                return self.raised(linear_algebra.literal(self, node.without_sup()), node)
            case "command", r"\frac":
                return self.raised(self.fraction(node), node)
            case "command", r"\binom" if has(node.parts[1], (",",)):  # a multinomial coefficient
                return self.raised(self.scope.quantity([node.without_sup()], NON_NEGATIVE), node)
            case "command", r"\binom":
                counts = [self.integer(self.number(part, node)) for part in node.parts]
                return self.raised(apply("binomial", node, *counts), node)
            case "command", r"\sqrt":
                inside, *degree = (self.number(part, node) for part in node.parts)
                return self.raised(inside ** (1 / degree[0]) if degree else apply("sqrt", node, inside), node)
        raise unexpected(node)

    def order_of_growth(self, node: Node) -> Term | None:
        """Two on one side may differ. One on the right may be any, so it is the left's of the same place."""
        scope = self.scope
        if (
            scope.orders is None
            or scope.bound
            or scope.means
            or not is_order_of_growth(node, self.next, scope)
        ):
            return None
        group = self.take()
        written = spell([node, group.without_sup()])
        scope.orders[written] += 1
        name = quantity_name(written + "{}" * (scope.orders[written] - 1))
        term = scope.variable(name, name)
        scope.record("quantity", term)
        scope.record("order", term)
        return self.raised(term, group)

    def fraction(self, node: Node) -> Term:
        top, bottom = node.parts
        has_member = any(part.unordered for part in bottom)
        divides_by_member = has_member and foreign.noncommuting(node.parts, self.scope)
        if divides_by_member or foreign.may_be_foreign(bottom, self.scope):
            return self.scope.quantity([node.without_sup()])
        return apply("/", node, self.number(top, node), self.number(bottom, node))

    def single_factor(self, node: Node) -> Term:
        if not node.inside:
            raise Unreadable("a script is attached to nothing", node)
        inner = Parser(node.inside, self.scope)
        term = inner.factor()
        if inner.next:
            raise Unreadable(f"the braces of {spell([node])} do not show on the page; use brackets", node)
        return term

    def literal(self, node: Node) -> Term:
        text = node.text.replace("{,}", ",")
        after = self.nodes[self.position : self.position + 3]
        if after and all(part.tight for part in after) and re.fullmatch(r"[eE] [-+] [0-9]+", spell(after)):
            power, product = spell(after[1:]), spell([node, *after])
            raise two_readings(node, f"{text}e{power}", rf"{text} \cdot 10^{{{power}}}", product)
        if self.next and is_decimal_comma(self.nodes, self.position):
            self.take()
            node = self.take()
            text += "," + node.text
        if text in _DIGITS:
            return self.raised(_DIGITS[text], node)
        if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3}){2,}(\.[0-9]+)?", text):
            text = text.replace(",", "")
        elif re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text) and not self.scope.french:
            raise two_readings(node, text, text.replace(",", ""), text.replace(",", "."))
        if not re.fullmatch(rf"[0-9]{{0,{MAX_DIGITS}}}([.,][0-9]{{1,{MAX_DIGITS}}})?", text):
            raise Unreadable(f"cannot read the number {text[:40]}", node)
        return self.raised(num(Fraction(text.replace(",", "."))), node)

    def group(self, node: Node) -> Term:
        scope, inside = self.scope, node.inside
        if evaluated := calculus.evaluation(self, node):
            return evaluated
        is_plain = node.opens(*PLAIN_BRACKETS) and vocabulary.BRACKETS[node.text] == node.detail
        if names.has_label(node) and not (is_plain and node.sup and node.sup[0].opens("(")):
            return linear_algebra.norm(self, node) if node.opens(r"\lVert") else scope.quantity([node])
        base = node.without_sup()
        may_be_floor = node.opens("[") and is_plain and self.is_needless(node)
        if node.opens(r"\lVert"):
            term: Term | None = linear_algebra.norm(self, base)
        elif node.opens(r"\lvert") and not (term := self.absolute(base)):
            term = scope.quantity([base], ANY if foreign.may_be_determinant(inside, scope) else NON_NEGATIVE)
        elif node.opens(r"\langle"):
            term = probability.in_angles(self, base) or linear_algebra.inner_product(self, base)
        elif may_be_floor or (is_plain and not base.is_bare):
            term = scope.quantity([base])
        elif node.text in _ROUNDINGS and base.is_bare:
            term = apply(_ROUNDINGS[node.text], node, self.number(inside, node))
        elif not node.opens(r"\lvert"):
            is_list = outside_decimals(inside, (",", ";", ":", r"\mid"))
            is_set = node.opens(r"\{") and (len(inside) < 2 or has(inside, (",",)) or len(self.nodes) == 1)
            if is_list and is_plain and (column := linear_algebra.as_column(self, base)):
                return self.power(column, node)
            if is_list or is_set or not is_plain:
                raise Unreadable(f"{spell([node])} is a set or a list, not a number", node)
            term = self.number(inside, node)
        assert term
        return self.power(term, node)

    def is_needless(self, bracket: Node) -> bool:
        """Square brackets that neither group terms nor hold round ones may be the integer part."""
        inside = bracket.inside
        if bracket.sup is not None or any(node.kind in ("group", "environment") for node in walk(inside)):
            return False
        if has(inside, (",", ";", ":", *vocabulary.BIG_OPERATORS, *vocabulary.INTEGRALS)):
            return False
        may_be_fraction = len(inside) < 3 or has(inside, ("/", r"\frac", r"\sqrt", r"\log"))
        return len(self.nodes) == 1 or (may_be_fraction and not has(inside, SIGNS))

    def absolute(self, node: Node) -> Term | None:
        """Bars around a set or a complex number are not an absolute value."""
        scope, inside = self.scope, node.inside
        if (
            node.is_bare
            and is_lone_name(inside)
            and base_key(inside[0]) in scope.known.sets | scope.usage.sets
        ):
            return apply("card", node, ranges.named_set(scope, inside))
        unapplied = [part for part, after in with_next(node.inside) if not (after and after.opens("(", "["))]
        alone = [part for part in unapplied if not part.is_operator]
        if not node.is_bare or foreign.may_be_foreign(node.inside, self.scope):
            return None
        if any(map(may_not_be_a_number, alone)):
            return None
        with self.scope.may_hold_functions():
            return self.attempt(lambda: apply("abs", node, self.number(node.inside, node)))


def _is_function_by_custom(node: Node) -> bool:
    return node.is_name and (node.inside[0] if node.parts and node.inside else node).text in ("f", "g", "h")


def unexpected(node: Node) -> Unreadable:
    if node.text in _REASONS:
        return Unreadable(_REASONS[node.text], node)
    if node.kind == "environment":
        return Unreadable(f"the environment {node.text} is not a number", node)
    if is_unknown(node):
        return Unreadable(unknown_command(node.text), node)
    return Unreadable(f"unexpected '{spell([node])}'", node)
