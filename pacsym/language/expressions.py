"""Turns a parsed expression into a term: precedence, names and sorts."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from lark import Token

from pacsym.errors import InputError
from pacsym.language import functions
from pacsym.language.elaborator import TOO_DEEP
from pacsym.language.limits import MAX_DEPTH, MAX_DIGITS
from pacsym.language.messages import DECIMAL_COMMA, did_you_mean, error_at
from pacsym.language.scope import Scope, read_type
from pacsym.language.syntax import Item, Node, decimal_comma, first_token, nodes, words, written_infinity
from pacsym.notation.spellings import FUNCTIONS, usage_of
from pacsym.terms.term import INFINITY, RELATIONS, Term, app, num
from pacsym.terms.types import FORMULA, INT, REAL, Type
from pacsym.theories.exponentials import E
from pacsym.theories.reals import PI

_IMPLIES, _OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER = range(9)
_PRECEDENCE = {
    **{"implies": _IMPLIES, "or": _OR, "and": _AND},
    **dict.fromkeys(RELATIONS, _RELATION),
    **{"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER},
}
_CONSTANTS = {"e": E, "pi": PI, "π": PI}
_MEANT_AS_INFINITY = ("inf", "infty", "infinity", "Inf", "Infinity")
_OTHER_SPELLINGS = {
    **dict.fromkeys(("P", "Prob", "ℙ"), "Pr(A)"),
    **dict.fromkeys(("C", "choose", "comb", "binom"), "binomial(n, k)"),
    **{"𝔼": "E(X)", "lg": "log2(x)", "log10": "log(x, 10)", "pow": "x^y", "int": "integral(body, x, lo, hi)"},
}


class _Row:
    """The operands and operators of one expression that are still to be read."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = list(reversed(items))

    def next_precedence(self) -> int:
        return _PRECEDENCE[str(self.items[-1])] if self.items else -1

    def take_operator(self) -> Token:
        return first_token(self.items.pop())


class TermBuilder:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.elaborator = scope, scope.elaborator
        self._nesting = 0

    def term(self, items: Sequence[Item]) -> Term:
        return self._grouped(_Row(items), _IMPLIES)

    def number(self, expression: Node) -> Term:
        return self.elaborator.expect(self.term(expression.children), REAL, first_token(expression))

    def formula(self, expression: Node) -> Term:
        return self.elaborator.expect(self.term(expression.children), FORMULA, first_token(expression))

    def limit(self, expression: Node, infinite: Term | None) -> Term:
        """A limit of a range, which may be the infinity given."""
        return infinite if infinite and written_infinity(expression) is infinite else self.number(expression)

    def unknown(self, name: Token, otherwise: str) -> InputError:
        hint = did_you_mean(name, [*self.scope.names(), *FUNCTIONS, "pi"])
        return error_at(name, f"'{name}' is not declared", hint or otherwise)

    def _grouped(self, row: _Row, loosest: int) -> Term:
        """Read on while the operators bind at least as tightly as `loosest`."""
        start = first_token(row.items[-1])
        self._nesting += 1
        if self._nesting > MAX_DEPTH:
            raise error_at(start, *TOO_DEEP)
        left = self._operand(row)
        while (level := row.next_precedence()) >= loosest:
            self.elaborator.expect(left, FORMULA if level < _RELATION else REAL, start)
            if level == _RELATION:
                left = self.elaborator.bounded(self._chain(row, left), start)
                continue
            sign, parts = row.take_operator(), [left]
            tighter = {_IMPLIES: _IMPLIES, _POWER: _SIGN}.get(level, level + 1)
            parts.append(self._operand_of(FORMULA if level < _RELATION else REAL, row, tighter))
            while level in (_AND, _OR) and row.next_precedence() == level:
                row.take_operator()
                parts.append(self._operand_of(FORMULA, row, tighter))
            left = self.elaborator.apply(str(sign), parts, start)
        self._nesting -= 1
        return left

    def _operand_of(self, wanted: Type, row: _Row, loosest: int) -> Term:
        start = first_token(row.items[-1])
        return self.elaborator.expect(self._grouped(row, loosest), wanted, start)

    def _chain(self, row: _Row, left: Term) -> Term:
        links = []
        while row.next_precedence() == _RELATION:
            links.append(app(str(row.take_operator()), left, left := self._operand_of(REAL, row, _SUM)))
        return links[0] if len(links) == 1 else app("and", *links)

    def _operand(self, row: _Row) -> Term:
        item = row.items.pop()
        if isinstance(item, Token):
            if item.type == "NAME":
                return self._name(item)
            if item.type == "NUMBER":
                return _literal(item)
            if item.type == "NOT":
                return self.elaborator.apply("not", [self._operand_of(FORMULA, row, _NOT)], item)
            operand = self._operand_of(REAL, row, _SIGN)
            return self.elaborator.apply("neg", [operand], item) if item == "-" else operand
        start = first_token(item)
        if item.data == "quantifier":
            return self._quantified(item, row)
        if item.data == "group":
            inner, *more = nodes(nodes(item)[0])
            if more:
                comma = first_token(nodes(item)[0].children[1])
                hint = DECIMAL_COMMA if decimal_comma(nodes(item)[0]) else "only a function takes a list"
                raise error_at(comma, "unexpected ','", hint)
            return self.term(inner.children)
        try:
            return self._application(start, item)
        except InputError as error:
            miscounted = (error.place.line, error.place.column) == (start.line, start.column)
            if miscounted and " takes " in error.cause and decimal_comma(nodes(item)[0]):
                raise InputError(error.cause, error.place, f"{error.hint}; {DECIMAL_COMMA}") from None
            raise

    def _name(self, name: Token) -> Term:
        meaning = self.scope.find(name)
        if meaning is None:
            if name in _CONSTANTS:
                return _CONSTANTS[name]
            if name == "oo":
                hint = "it may end a sum, an integral, a limit or a range, and -oo may start an integral"
                raise error_at(name, "'oo' is not a number", hint)
            if name in _MEANT_AS_INFINITY:
                raise error_at(name, f"'{name}' is not declared", "write oo for infinity")
            if self.scope.undeclared_are_real:
                return self.scope.undeclared(name)
            if name in FUNCTIONS:
                hint = f"write {usage_of(name)}, or add 'let {name} : real'"
                raise error_at(name, f"'{name}' needs its arguments", hint)
            meaning = self.scope.library().get(name)
            if meaning is None:
                raise self.unknown(name, f"add 'let {name} : real'")
        return self.elaborator.call(meaning, [], name)

    def _application(self, name: Token, call: Node) -> Term:
        listed, *condition = nodes(call)
        arguments = nodes(listed)
        meaning = self.scope.find(name)
        if condition:
            if meaning or name != "Pr" or len(arguments) > 1:
                hint = "write abs(x) for |x|, or E(X*indicator(A))/Pr(A) for a conditional mean"
                raise error_at(name, "a '|' stands only in Pr(A | B)", hint)
            return self.elaborator.apply(
                "given", [self.formula(arguments[0]), self.formula(condition[0])], name
            )
        if meaning is None and name in FUNCTIONS:
            return functions.apply(self, name, listed)
        meaning = meaning or self.scope.library().get(name)
        if meaning is None and name not in _CONSTANTS:
            if name in _OTHER_SPELLINGS:
                raise error_at(name, f"'{name}' is not declared", f"write {_OTHER_SPELLINGS[name]}")
            declare = "" if self.scope.undeclared_are_real else f", or add 'let {name} : real -> real'"
            raise self.unknown(name, f"write {name}*(...) for a product{declare}")
        if meaning is None or not meaning.parameters:
            hidden = f", or rename it: it hides the function {name}" if name in FUNCTIONS else ""
            raise error_at(name, f"'{name}' is not a function", f"write {name}*(...) for a product{hidden}")
        values = [self.term(argument.children) for argument in arguments]
        return self.elaborator.call(meaning, values, name, [first_token(argument) for argument in arguments])

    def _quantified(self, header: Node, row: _Row) -> Term:
        keyword, *declared = words(header)
        listed, *ends = nodes(header)
        names = words(listed)
        limits = [self.number(ends[0]), self.limit(ends[1], INFINITY)] if ends else []
        types = [INT if ends else read_type(declared[0], (INT, REAL))] * len(names)
        with self.scope.binding(names, types, beside=limits) as variables:
            body = self._operand_of(FORMULA, row, _IMPLIES)
        for variable in reversed(variables):
            body = self.elaborator.quantify(keyword, variable, body, keyword, limits)
        return body


def _literal(token: Token) -> Term:
    digits, _, exponent = token.lower().partition("e")
    if len(digits.replace(".", "")) > MAX_DIGITS:
        raise error_at(token, f"a number has at most {MAX_DIGITS:,} digits", "write it as a power")
    if exponent and (len(exponent) > MAX_DIGITS or abs(int(exponent)) > MAX_DIGITS):
        raise error_at(token, f"the exponent of a number is at most {MAX_DIGITS:,}", "write it as 10^n")
    return num(int(token) if token.isdigit() else Fraction(str(token)))
