"""Turns a parsed expression into a term: precedence, names and sorts."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from lark import Token

from pacsym.errors import InputError
from pacsym.language import functions
from pacsym.language.limits import MAX_DEPTH, MAX_DIGITS, MAX_SIZE
from pacsym.language.messages import DECIMAL_COMMA, did_you_mean, error_at
from pacsym.language.scope import Definition, Meaning, Scope, parameter_sorts, read_sort
from pacsym.language.syntax import Item, Node, decimal_comma, first_token, nodes, words, written_infinity
from pacsym.terms.logic import exists_in, forall_in
from pacsym.terms.term import INFINITY, PI, RELATIONS, E, Term, app, num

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
        self.scope = scope
        self._nesting = 0

    def term(self, items: Sequence[Item]) -> Term:
        return self._grouped(_Row(items), _IMPLIES)

    def number(self, expression: Node) -> Term:
        return as_number(self.term(expression.children), first_token(expression))

    def formula(self, expression: Node) -> Term:
        return as_formula(self.term(expression.children), first_token(expression))

    def limit(self, expression: Node, infinite: Term | None) -> Term:
        """A limit of a range, which may be the infinity given."""
        return infinite if infinite and written_infinity(expression) is infinite else self.number(expression)

    def call(self, name: Token, meaning: Meaning, arguments: Sequence[Term], at: Sequence[Token]) -> Term:
        """A definition or an unknown function, applied."""
        sorts = parameter_sorts(meaning)
        if len(arguments) != len(sorts):
            cause = f"'{name}' takes {functions.count_of_arguments(len(sorts))}, not {len(arguments)}"
            shown = [p.name for p in meaning.parameters] if isinstance(meaning, Definition) else sorts
            raise error_at(name, cause, f"write {name}({', '.join(shown)})")
        for sort, argument, token in zip(sorts, arguments, at, strict=True):
            (as_formula if sort == "event" else as_number)(argument, token)
            if sort == "int" and not argument.is_integer:
                hint = "build it from int variables with + - *, or write floor(...)"
                raise error_at(token, f"this argument of '{name}' must be an integer", hint)
        if isinstance(meaning, Definition):
            return bounded(self.scope.expander.expand(meaning, arguments, name), name)
        return bounded(app("call", meaning, *arguments), name)

    def unknown(self, name: Token, otherwise: str) -> InputError:
        hint = did_you_mean(name, [*self.scope.names(), *functions.SIGNATURES, "pi"])
        return error_at(name, f"'{name}' is not declared", hint or otherwise)

    def _grouped(self, row: _Row, loosest: int) -> Term:
        """Read on while the operators bind at least as tightly as `loosest`."""
        start = first_token(row.items[-1])
        self._nesting += 1
        if self._nesting > MAX_DEPTH:
            raise _too_deep(start)
        left = self._operand(row)
        while (level := row.next_precedence()) >= loosest:
            if level == _RELATION:
                left = self._chain(row, as_number(left, start))
            elif level in (_AND, _OR):
                parts = [as_formula(left, start)]
                while row.next_precedence() == level:
                    sign = row.take_operator()
                    parts.append(self._formula_in(row, level + 1))
                left = app(str(sign), *parts)
            elif level == _IMPLIES:
                row.take_operator()
                left = app("implies", as_formula(left, start), self._formula_in(row, level))
            else:
                sign = row.take_operator()
                tighter = _SIGN if level == _POWER else level + 1
                left = Term(str(sign), (as_number(left, start), self._number_in(row, tighter)))
            bounded(left, start)
        self._nesting -= 1
        return left

    def _number_in(self, row: _Row, loosest: int) -> Term:
        start = first_token(row.items[-1])
        return as_number(self._grouped(row, loosest), start)

    def _formula_in(self, row: _Row, loosest: int) -> Term:
        start = first_token(row.items[-1])
        return as_formula(self._grouped(row, loosest), start)

    def _chain(self, row: _Row, left: Term) -> Term:
        links = []
        while row.next_precedence() == _RELATION:
            links.append(app(str(row.take_operator()), left, left := self._number_in(row, _SUM)))
        return links[0] if len(links) == 1 else app("and", *links)

    def _operand(self, row: _Row) -> Term:
        item = row.items.pop()
        if isinstance(item, Token):
            if item.type == "NAME":
                return self._name(item)
            if item.type == "NUMBER":
                return _literal(item)
            if item.type == "NOT":
                return bounded(app("not", self._formula_in(row, _NOT)), item)
            operand = self._number_in(row, _SIGN)
            return bounded(-operand, item) if item == "-" else operand
        start = first_token(item)
        if item.data == "quantifier":
            return bounded(self._quantified(item, row), start)
        if item.data == "group":
            inner, *more = nodes(nodes(item)[0])
            if more:
                comma = first_token(nodes(item)[0].children[1])
                hint = DECIMAL_COMMA if decimal_comma(nodes(item)[0]) else "only a function takes a list"
                raise error_at(comma, "unexpected ','", hint)
            return self.term(inner.children)
        try:
            return bounded(self._application(start, item), start)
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
            if name in functions.SIGNATURES:
                hint = f"write {name}({functions.SIGNATURES[name]}), or add 'let {name} : real'"
                raise error_at(name, f"'{name}' needs its arguments", hint)
            meaning = self.scope.library().get(name)
            if meaning is None:
                raise self.unknown(name, f"add 'let {name} : real'")
        if isinstance(meaning, Term) and not meaning.parameters:
            return meaning
        return self.call(name, meaning, [], [])

    def _application(self, name: Token, call: Node) -> Term:
        listed, *condition = nodes(call)
        arguments = nodes(listed)
        meaning = self.scope.find(name)
        if condition:
            if meaning or name != "Pr" or len(arguments) > 1:
                hint = "write abs(x) for |x|, or E(X*indicator(A))/Pr(A) for a conditional mean"
                raise error_at(name, "a '|' stands only in Pr(A | B)", hint)
            return app("given", self.formula(arguments[0]), self.formula(condition[0]))
        if meaning is None and name in functions.SIGNATURES:
            return functions.apply(self, name, listed)
        meaning = meaning or self.scope.library().get(name)
        if meaning is None and name not in _CONSTANTS:
            if name in _OTHER_SPELLINGS:
                raise error_at(name, f"'{name}' is not declared", f"write {_OTHER_SPELLINGS[name]}")
            declare = "" if self.scope.undeclared_are_real else f", or add 'let {name} : real -> real'"
            raise self.unknown(name, f"write {name}*(...) for a product{declare}")
        if meaning is None or not meaning.parameters:
            hidden = f", or rename it: it hides the function {name}" if name in functions.SIGNATURES else ""
            raise error_at(name, f"'{name}' is not a function", f"write {name}*(...) for a product{hidden}")
        values = [self.term(argument.children) for argument in arguments]
        return self.call(name, meaning, values, [first_token(argument) for argument in arguments])

    def _quantified(self, header: Node, row: _Row) -> Term:
        keyword, *sort = words(header)
        listed, *ends = nodes(header)
        names = words(listed)
        limits = [self.number(ends[0]), self.limit(ends[1], INFINITY)] if ends else []
        sorts = ["int" if ends else read_sort(sort[0], ("int", "real"))] * len(names)
        with self.scope.binding(names, sorts, beside=limits) as variables:
            body = self._formula_in(row, _IMPLIES)
        for variable in reversed(variables):
            if limits:
                body = (forall_in if keyword == "forall" else exists_in)(variable, limits[0], limits[1], body)
            elif keyword == "forall":
                body = app("forall", variable, body)
            else:
                body = app("not", app("forall", variable, app("not", body)))
            bounded(body, keyword)
        return body


def as_number(term: Term, at: Token) -> Term:
    if term.is_formula:
        hint = "write Pr(A) or indicator(A) for a number, and join formulas with 'and' or 'or'"
        raise error_at(at, "a number is needed here, not a formula or an event", hint)
    return term


def as_formula(term: Term, at: Token) -> Term:
    if not term.is_formula:
        hint = "compare it with something, as in x >= 0"
        raise error_at(at, "a formula or an event is needed here, not a number", hint)
    return term


def bounded(term: Term, at: Token) -> Term:
    if term.depth > MAX_DEPTH:
        raise _too_deep(at)
    if term.size > MAX_SIZE:
        cause = f"this formula has more than {MAX_SIZE:,} symbols, with its definitions expanded"
        raise error_at(at, cause, "split it into several steps")
    return term


def _too_deep(at: Token) -> InputError:
    cause = f"this formula is more than {MAX_DEPTH} operations deep"
    return error_at(at, cause, "write a long sum with sum(...), or put groups of its terms in brackets")


def _literal(token: Token) -> Term:
    digits, _, exponent = token.lower().partition("e")
    if len(digits.replace(".", "")) > MAX_DIGITS:
        raise error_at(token, f"a number has at most {MAX_DIGITS:,} digits", "write it as a power")
    if exponent and (len(exponent) > MAX_DIGITS or abs(int(exponent)) > MAX_DIGITS):
        raise error_at(token, f"the exponent of a number is at most {MAX_DIGITS:,}", "write it as 10^n")
    return num(int(token) if token.isdigit() else Fraction(str(token)))
