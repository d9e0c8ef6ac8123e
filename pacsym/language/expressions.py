"""Turns a parsed expression into a term: precedence, names and built-in functions."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import chain, repeat

from pacsym.errors import InputError
from pacsym.language.elaborator import TOO_DEEP, Meaning, count_of_arguments, parameter_types
from pacsym.language.function_names import OTHER_SPELLINGS, operator_called
from pacsym.language.limits import MAX_DEPTH
from pacsym.language.literals import read_number, written_infinity
from pacsym.language.matrices import refuse_transpose_mark
from pacsym.language.matrix_calls import read_matrix_call, read_square_brackets
from pacsym.language.messages import DECIMAL_COMMA, did_you_mean, error_at
from pacsym.language.objects import members_of, read_argument, read_call
from pacsym.language.scope import Scope
from pacsym.language.tree import (
    Item,
    Node,
    Token,
    decimal_comma,
    first_token,
    nodes,
    sole_name,
    words,
)
from pacsym.language.type_names import read_data_type
from pacsym.notation.spellings import BUILT_IN, FUNCTIONS, MATRIX_OPERATORS, OVERLOADS, SPELLINGS, usage_of
from pacsym.terms.logic import iff
from pacsym.terms.operators import BINDERS, OPERATORS
from pacsym.terms.shapes import is_matrix
from pacsym.terms.substitution import fresh
from pacsym.terms.term import INFINITY, RELATIONS, Term, app, type_term, var
from pacsym.terms.types import FORMULA, INT, REAL, TYPE, Type
from pacsym.theories.exponentials import E
from pacsym.theories.reals import PI

_IFF, _IMPLIES, _OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER = range(10)
_PRECEDENCE = {
    **{"iff": _IFF, "implies": _IMPLIES, "or": _OR, "and": _AND},
    **dict.fromkeys((*RELATIONS, "in", "not in"), _RELATION),
    **{"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER},
}
_GROUPS_TO_THE_RIGHT = {_IMPLIES: _IMPLIES, _POWER: _SIGN}  # the loosest operator in the right operand
_CONSTANTS = {"e": E, "pi": PI, "π": PI}
_INFINITE_LIMITS = {
    "sum": {"hi": INFINITY},
    **dict.fromkeys(("integral", "integrable"), {"lo": -INFINITY, "hi": INFINITY}),
}
_MEANT_AS_INFINITY = ("inf", "infty", "infinity", "Inf", "Infinity")

_Row = deque[Item]  # the operands and operators of one expression that are still to be read


class TermBuilder:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.elaborator = scope, scope.elaborator
        self._nesting = 0

    def term(self, items: Sequence[Item]) -> Term:
        return self._grouped(deque(items), _IFF)

    def number(self, expression: Node) -> Term:
        return self.elaborator.expect(self.term(expression.children), REAL, first_token(expression))

    def quantity(self, expression: Node) -> Term:
        return self._expect(self.term(expression.children), REAL, first_token(expression))

    def formula(self, expression: Node) -> Term:
        return self.elaborator.expect(self.term(expression.children), FORMULA, first_token(expression))

    def _limit(self, expression: Node, infinite: Term | None) -> Term:
        """A limit of a range, which may be the infinity given."""
        return infinite if infinite and written_infinity(expression) is infinite else self.number(expression)

    def _unknown(self, name: Token, otherwise: str) -> InputError:
        hint = did_you_mean(name, [*self.scope.names(), *FUNCTIONS, "pi"])
        return error_at(name, f"'{name}' is not declared", hint or otherwise)

    def _grouped(self, row: _Row, loosest: int) -> Term:
        """Read on while the operators bind at least as tightly as `loosest`."""
        first = row[0]
        self._nesting += 1
        if self._nesting > MAX_DEPTH:
            raise error_at(first_token(first), *TOO_DEEP)
        left = self._operand(row)
        while row and (level := _next_precedence(row)) >= loosest:
            start = first_token(first)
            if level == _RELATION:
                left = self.elaborator.bounded(self._chain(row, left, start), start)
                continue
            wanted = FORMULA if level < _RELATION else REAL
            self._expect(left, wanted, start)
            sign, tighter = row.popleft(), _GROUPS_TO_THE_RIGHT.get(level, level + 1)
            places = [start, first_token(row[0])]
            if level == _POWER:
                refuse_transpose_mark(left, places[1])
            parts = [left, self._operand_of(wanted, row, tighter)]
            while level in (_AND, _OR) and _next_precedence(row) == level:
                row.popleft()
                parts.append(self._operand_of(FORMULA, row, tighter))
            if level == _IFF and _next_precedence(row) == _IFF:
                raise error_at(first_token(row[0]), "'iff' cannot be chained", "join two of them with 'and'")
            if level == _IFF:
                left = self.elaborator.bounded(iff(*parts), start)
                continue
            left = self.elaborator.apply(str(sign), parts, start, places)
        self._nesting -= 1
        return left

    def _operand_of(self, wanted: Type, row: _Row, loosest: int) -> Term:
        start = first_token(row[0])
        return self._expect(self._grouped(row, loosest), wanted, start)

    def _expect(self, operand: Term, wanted: Type, at: Token) -> Term:
        """Where a number may be an operand, so may a matrix."""
        return (
            operand if wanted is REAL and is_matrix(operand) else self.elaborator.expect(operand, wanted, at)
        )

    def _chain(self, row: _Row, left: Term, start: Token) -> Term:
        links = []
        while _next_precedence(row) == _RELATION:
            sign, following = first_token(row.popleft()), first_token(row[0])
            if sign in RELATIONS and (left.is_formula or sign not in ("=", "!=")):
                self._expect(left, REAL, start)
            with self.scope.holding(left) if sign.endswith("in") else nullcontext():
                right = self._grouped(row, _SUM)
            if left.type.value.name == "distribution" and right.name == "rademacher":
                right = right if self.scope.find(right.name) else app("rademacher")
            links.append(self.elaborator.relation(sign, left, right, sign, [start, following]))
            left, start = right, following
        return links[0] if len(links) == 1 else app("and", *links)

    def _operand(self, row: _Row) -> Term:
        item = row.popleft()
        if isinstance(item, Token):
            if item.type == "NAME":
                return self._name(item)
            if item.type == "NUMBER":
                return read_number(item)
            if item.type == "NOT":
                return self.elaborator.apply("not", [self._operand_of(FORMULA, row, _NOT)], item)
            operand = self._operand_of(REAL, row, _SIGN)
            return self.elaborator.apply("neg", [operand], item) if item == "-" else operand
        start = first_token(item)
        if item.rule == "quantifier":
            return self._quantified(item, row)
        if item.rule in ("list", "indexed"):
            return read_square_brackets(self, item)
        if item.rule == "group":
            (listed,) = nodes(item)
            inner, *more = nodes(listed)
            if more:
                hint = DECIMAL_COMMA if decimal_comma(listed) else "only a function takes a list"
                raise error_at(first_token(listed.children[1]), "unexpected ','", hint)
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
            if name == "rademacher":
                return app("rademacher")
            if name in BUILT_IN:
                hint = f"write {usage_of(name)}, or add 'let {name} : real'"
                raise error_at(name, f"'{name}' needs its arguments", hint)
            meaning = self.scope.library().get(name)
            if meaning is None:
                raise self._unknown(name, f"add 'let {name} : real'")
        if isinstance(meaning, Term) and meaning.type is TYPE:
            raise error_at(
                name, f"'{name}' is a type, not a value", f"write all({name}) for the set of its members"
            )
        return self._as_map(name, meaning) or self.elaborator.call(meaning, [], name)

    def _as_map(self, name: Token, meaning: Meaning) -> Term | None:
        """A function of one argument, named with none, is a value."""
        takes = parameter_types(meaning)
        if len(takes) != 1 or not takes[0].is_data or (not isinstance(meaning, Term) and meaning.types):
            return None
        x = fresh(var("x", takes[0]), meaning if isinstance(meaning, Term) else meaning.body)
        value = self.elaborator.call(meaning, [x], name)
        return None if value.is_formula else app("map", x, value, type_term(value.type.value))

    def _application(self, name: Token, call: Node) -> Term:
        listed, *condition = nodes(call)
        arguments = nodes(listed)
        meaning = self.scope.find(name)
        if condition:
            return self._conditional(name, arguments, nodes(condition[0]))
        if meaning is None and (op := OVERLOADS.get((name, len(arguments), False))):
            if op in MATRIX_OPERATORS or op == "lipschitz":
                return read_matrix_call(self, name, op, arguments)
            return read_call(self, name, op, arguments)
        if meaning is None and name in FUNCTIONS:
            return self._built_in(name, operator_called(name, listed), arguments)
        if meaning is None and name in BUILT_IN:
            usage = f"write {usage_of(name) or name}"
            raise error_at(name, f"'{name}' cannot take {count_of_arguments(len(arguments))}", usage)
        meaning = meaning or self.scope.library().get(name)
        if meaning is None and name not in _CONSTANTS:
            if name in OTHER_SPELLINGS:
                raise error_at(name, f"'{name}' is not declared", f"write {OTHER_SPELLINGS[name]}")
            declare = "" if self.scope.undeclared_are_real else f", or add 'let {name} : real -> real'"
            raise self._unknown(name, f"write {name}*(...) for a product{declare}")
        if meaning is None or not (meaning.parameters or _is_map(meaning)):
            hidden = f", or rename it: it hides the function {name}" if name in BUILT_IN else ""
            hidden += (
                f", or {name}[...] for an entry" if isinstance(meaning, Term) and is_matrix(meaning) else ""
            )
            raise error_at(name, f"'{name}' is not a function", f"write {name}*(...) for a product{hidden}")
        if not meaning.parameters:
            meaning = self.elaborator.call(meaning, [], name)
            if len(arguments) > 1:
                raise error_at(name, f"'{name}' takes 1 argument, not {len(arguments)}")
        roles = chain(("D" if t.name == "distribution" else "" for t in parameter_types(meaning)), repeat(""))
        values = [
            read_argument(self, role, argument) for argument, role in zip(arguments, roles, strict=False)
        ]
        return self.elaborator.call(meaning, values, name, list(map(first_token, arguments)))

    def _conditional(self, name: Token, before: list[Node], after: list[Node]) -> Term:
        if self.scope.find(name) is None and len(before) == 1:
            if name == "Pr" and len(after) == 1:
                return self.elaborator.apply("given", list(map(self.formula, before + after)), name)
            if op := OVERLOADS.get((name, 1 + len(after), True)):
                return read_call(self, name, op, before + after)
        raise error_at(name, "a '|' stands only in Pr(A | B) and E(X | Y)", "write abs(x) for |x|")

    def _built_in(self, name: Token, op: str, arguments: list[Node]) -> Term:
        if op == "iterate":
            return self._iterate(*arguments)
        if op in BINDERS:
            return self._binder(name, op, arguments)
        values = [self.term(argument.children) for argument in arguments]
        return self.elaborator.apply(op, values, name, list(map(first_token, arguments)))

    def _binder(self, name: Token, op: str, arguments: list[Node]) -> Term:
        usage, position = f"write {usage_of(name)}", OPERATORS[op].bodies
        index = sole_name(arguments[position])
        if index is None:
            cause = f"the variable of '{name}' must be a name"
            raise error_at(first_token(arguments[position]), cause, usage)
        with self.scope.binding([index], OPERATORS[op].argument_types[:1]) as (variable,):
            values = [variable, *[self.term(argument.children) for argument in arguments[:position]]]
        if op == "independent" and values[1].is_formula:
            values[1] = app("indicator", values[1])
        places = [index, *map(first_token, arguments[:position])]
        infinite = {"oo": INFINITY, **_INFINITE_LIMITS.get(op, {})}
        roles = SPELLINGS[op].usage.split(", ")
        for role, argument in zip(roles[position + 1 :], arguments[position + 1 :], strict=True):
            if role == "oo" and written_infinity(argument) is not INFINITY:
                raise error_at(first_token(argument), f"'{name}' goes only to oo", usage)
            if role != "oo" or op == "summable":
                values.append(self._limit(argument, infinite.get(role)))
                places.append(first_token(argument))
        return self.elaborator.apply(op, values, name, places)

    def _iterate(self, function: Node, count: Node, start: Node) -> Term:
        name = sole_name(function)
        meaning = name and (self.scope.find(name) or self.scope.library().get(name))
        usage = "add 'define g(x) = ...', and write iterate(g, k, x)"
        if name and not meaning and name not in FUNCTIONS:
            raise self._unknown(name, usage)
        if not name or not meaning or parameter_types(meaning) != (REAL,):
            cause = "'iterate' needs the name of a definition or unknown function of one real"
            raise error_at(first_token(function), cause, usage)
        point = fresh(var("y"), meaning if isinstance(meaning, Term) else meaning.body)
        step = self.elaborator.call(meaning, [point], name)
        if step.is_formula:
            raise error_at(name, f"'{name}' is an event, so it cannot be iterated", usage)
        return self.elaborator.apply("iterate", [point, step, self.number(count), self.number(start)], name)

    def _quantified(self, header: Node, row: _Row) -> Term:
        keyword, (listed, first, *last) = first_token(header), nodes(header)
        names = words(listed)
        if last:
            limits, members = [self.number(first), self._limit(last[0], INFINITY)], INT
        elif first.rule == "expression":
            limits = [read_argument(self, "H", first)]
            members = members_of(limits[0], "set", first_token(first))
            limits = [] if limits[0].op == "all" else limits
        else:
            limits, members = [], read_data_type(first, self.scope.find)
        with self.scope.binding(names, [members] * len(names), beside=limits) as variables:
            body = self._operand_of(FORMULA, row, _IFF)
        for variable in reversed(variables):
            body = self.elaborator.quantify(keyword, variable, body, keyword, limits)
        return body


def _is_map(meaning: Meaning) -> bool:
    return (meaning if isinstance(meaning, Term) else meaning.body).type.value.name == "map"


def _next_precedence(row: _Row) -> int:
    return _PRECEDENCE[str(row[0])] if row else -1
