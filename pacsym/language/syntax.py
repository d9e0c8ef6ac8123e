"""The grammar, with a method for each rule. A tree leaves out the tokens that are quoted in a rule.

An expression is a flat row of operands and operators, which expressions.py groups by precedence. So a long
sum makes no deep tree, and the parser recurses only into brackets, whose nesting tokens.py limits.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

from pacsym.language.syntax_errors import explain
from pacsym.language.tree import Item, Node, Token

_END = "END"  # the type of what follows the last token
_INFIXES = frozenset({"OPERATOR", "SIGN", "EQUALS", "IN"})


def parse(tokens: list[Token], start: str) -> Node:
    """The tree of a `line`, an `expression` or a `declaration`. There must be a token."""
    parser = _Parser(tokens, start)
    tree = _STARTS[start](parser)
    parser.skip(_END)
    return tree


class _Parser:
    def __init__(self, tokens: list[Token], start: str) -> None:
        self._tokens, self._start = tokens, start
        self._types = [token.type for token in tokens] + [_END]
        self._position = 0
        self._expression_end = -1  # where an operator could have gone on with the last expression

    def line(self) -> Node:
        """The type of the first token picks the rule."""
        keyword = self._tokens[0]
        self._position = 1
        parts: list[Item]
        match keyword.type:
            case "BLOCK":  # NAME
                parts = [self._name()]
            case "USE":  # STRING
                parts = [self._take("STRING")]
            case "PROSE":  # STRING+
                parts = [self._take("STRING")]
                while self._sees("STRING"):
                    parts.append(self._take("STRING"))
            case "DEFINE":  # NAME parameters EQUALS expression
                parts = [self._name(), self._parameters(), self._take("EQUALS"), self.expression()]
            case "LET":  # declaration
                parts = [self.declaration()]
            case "ASSUME":  # expressions ["from" results]
                parts = [self._expressions()]
                if self._skips("FROM"):
                    parts.append(self._results())
            case "HAVE":  # NAME ":" justified
                parts = [self._name()]
                self.skip("COLON")
                parts.append(self._justified())
            case "SHOW":  # justified
                parts = [self._justified()]
            case "CALC":  # justified (LINK justified)*
                parts = self._listed(self._justified, "LINK")
            case "RUN":  # names
                parts = [self._names()]
            case "REPAIR":  # results
                parts = [self._results()]
            case "TAG":  # tag (COMMA tag)*
                parts = self._listed(self._tag)
            case _:
                self._position = 0
                self._fail()
        return Node("line", [keyword, *parts])

    def declaration(self) -> Node:
        """names ":" simple_type (COMMA simple_type)* ["->" simple_type]"""
        parts: list[Item] = [self._names()]
        self.skip("COLON")
        parts.append(Node("types", self._listed(self._simple_type)))
        if self._skips("ARROW"):
            parts.append(self._simple_type())
        return Node("declaration", parts)

    def _type(self) -> Node:
        """simple_type ["->" simple_type]"""
        first = self._simple_type()
        return Node("arrow", [first, self._simple_type()]) if self._skips("ARROW") else first

    def _simple_type(self) -> Node:
        """["random"] NAME [OPEN type (COMMA type)* ")"]. A vector or a matrix has expressions instead."""
        words = [self._name()]
        if words == ["random"] and self._sees("NAME"):
            words.append(self._name())
        part = self.expression if words[-1] in ("vector", "matrix") else self._type
        inner = Node("type", [words[-1], *(self._bracketed(part) if self._sees("OPEN") else ())])
        return Node("random", [words[0], inner]) if words[1:] else inner

    def _parameters(self) -> Node:
        """[OPEN parameter (COMMA parameter)* ")"]"""
        if not self._sees("OPEN"):
            return Node("parameters", [])
        return Node("parameters", self._bracketed(self._parameter))

    def _parameter(self) -> Node:
        """NAME [":" type]"""
        name = self._name()
        return Node("parameter", [name, self._type()] if self._skips("COLON") else [name])

    def _names(self) -> Node:
        """NAME (COMMA NAME)*"""
        return Node("names", self._listed(self._name))

    def _name(self) -> Token:
        return self._take("NAME")

    def _tag(self) -> Node:
        """NAME [OPEN NAME ")"]"""
        parts: list[Item] = [self._name()]
        if self._sees("OPEN"):
            parts += [self._take("OPEN"), self._name()]
            self.skip("CLOSE")
        return Node("tag", parts)

    def _results(self) -> Node:
        """result (COMMA result)*"""
        return Node("results", self._listed(self._result))

    def _result(self) -> Token:
        """NAME | LIBRARY_NAME"""
        return self._take("LIBRARY_NAME" if self._sees("LIBRARY_NAME") else "NAME")

    def _justified(self) -> Node:
        """expression ["by" hint (COMMA hint)*]"""
        expression = self.expression()
        return Node(
            "justified", [expression, *self._listed(self._hint)] if self._skips("BY") else [expression]
        )

    def _hint(self) -> Node:
        """INDUCTION NAME | CASES expression | result [OPEN value (COMMA value)* ")"]"""
        if self._sees("INDUCTION"):
            return Node("hint", [self._take("INDUCTION"), self._name()])
        if self._sees("CASES"):
            return Node("hint", [self._take("CASES"), self.expression()])
        result = self._result()
        return Node("hint", [result, *self._bracketed(self._value)] if self._sees("OPEN") else [result])

    def _value(self) -> Node:
        """NAME EQUALS expression ["->" expression]"""
        parts: list[Item] = [self._name(), self._take("EQUALS"), self.expression()]
        if self._skips("ARROW"):
            parts.append(self.expression())
        return Node("value", parts)

    def _expressions(self) -> Node:
        """expression (COMMA expression)*"""
        return Node("expressions", self._listed(self.expression))

    def expression(self) -> Node:
        """operand ((OPERATOR | SIGN | EQUALS | IN) operand)*

        operand: (SIGN | NOT | quantifier)* (NAME | NUMBER | call | conditional | group | list) [list]
        quantifier: QUANTIFIER names ("in" expression [".." expression] ":" | ":" type COMMA)
        """
        row: list[Item] = []
        # A range may hold another with no bracket between, and so without limit: it gets a stack, not a call.
        open_ranges: list[tuple[list[Item], list[Item]]] = []  # the row around each, and its own parts
        while True:
            self._extend(row)
            if self._position != self._expression_end:
                parts: list[Item] = [self._take("QUANTIFIER"), self._names()]
                row.append(Node("quantifier", parts))
                if self._skips("IN"):
                    open_ranges.append((row, parts))
                    row = []
                else:
                    self.skip("COLON")
                    parts += [self._type(), self._take("COMMA")]
            elif open_ranges:
                outer, parts = open_ranges[-1]
                parts.append(Node("expression", row))
                if len(parts) == 3 and self._skips("DOTS"):  # after the keyword, the names and the lower end
                    row = []
                else:
                    self.skip("COLON")
                    open_ranges.pop()
                    row = outer
            else:
                return Node("expression", row)

    def _extend(self, row: list[Item]) -> None:
        """Adds operands and operators, up to a quantifier or the end of the expression."""
        tokens, types, position = self._tokens, self._types, self._position
        while True:
            while types[position] in ("SIGN", "NOT"):
                row.append(tokens[position])
                position += 1
            kind = types[position]
            if kind == "NUMBER" or (kind == "NAME" and types[position + 1] != "OPEN"):
                row.append(tokens[position])
                position += 1
            else:
                self._position = position
                if kind == "QUANTIFIER":
                    return
                row.append({"NAME": self._call, "OPEN_SQUARE": self._list}.get(kind, self._group)())
                position = self._position
            if types[position] == "OPEN_SQUARE":
                self._position = position
                row.append(Node("indexed", [row.pop(), self._list()]))
                position = self._position
            if types[position] not in _INFIXES:
                self._position = self._expression_end = position
                return
            row.append(tokens[position])
            position += 1

    def _call(self) -> Node:
        """NAME OPEN expressions ["|" expressions] ")". With the bar, it is a conditional."""
        call = Node("call", [self._name(), self._take("OPEN"), self._expressions()])
        if self._skips("BAR"):
            call = Node("conditional", [*call.children, self._expressions()])
        self.skip("CLOSE")
        return call

    def _group(self) -> Node:
        """OPEN expressions ")". No other operand is left, so without a bracket any of them is missing."""
        if not self._sees("OPEN"):
            self._fail("NAME", "NUMBER", "OPEN")
        group = Node("group", [self._take("OPEN"), self._expressions()])
        self.skip("CLOSE")
        return group

    def _list(self) -> Node:
        """OPEN_SQUARE expressions "]": the entries of a vector, the rows of a matrix, or indices."""
        listed = Node("list", [self._take("OPEN_SQUARE"), self._expressions()])
        self.skip("CLOSE_SQUARE")
        return listed

    def _bracketed(self, read: Callable[[], Item]) -> list[Item]:
        items = [self._take("OPEN"), *self._listed(read)]
        self.skip("CLOSE")
        return items

    def _listed(self, read: Callable[[], Item], separator: str = "COMMA") -> list[Item]:
        items = [read()]
        while self._types[self._position] == separator:
            items += [self._take(separator), read()]
        return items

    def _sees(self, type: str) -> bool:
        return self._types[self._position] == type

    def _skips(self, type: str) -> bool:
        """Passes over the next token if it has this type."""
        found = self._types[self._position] == type
        self._position += found
        return found

    def skip(self, type: str) -> None:
        if not self._skips(type):
            self._fail(type)

    def _take(self, type: str) -> Token:
        position = self._position
        if self._types[position] != type:
            self._fail(type)
        self._position = position + 1
        return self._tokens[position]

    def _fail(self, *expected: str) -> NoReturn:
        if self._position == self._expression_end:
            expected += ("OPERATOR",)
        raise explain(self._tokens, self._position, expected, self._start)


_STARTS = {"line": _Parser.line, "expression": _Parser.expression, "declaration": _Parser.declaration}
