"""Tokens, and the trees that the parser makes of them."""

from __future__ import annotations


class Token(str):
    """A word or a symbol. Lines and columns count from 1, and are 0 if it stands in no text."""

    # No constructor of its own, which would make each token cost twice as much: see `make_token`.
    __slots__ = ("type", "line", "column", "end_column")
    type: str
    line: int
    column: int
    end_column: int  # just after its last character


def make_token(type: str, text: str, line: int = 0, column: int = 0, end_column: int = 0) -> Token:
    token = Token(text)
    token.type = type
    token.line = line
    token.column = column
    token.end_column = end_column
    return token


class Node:
    """What one rule of the grammar in syntax.py has read."""

    __slots__ = ("rule", "children")

    def __init__(self, rule: str, children: list[Item]) -> None:
        self.rule = rule
        self.children = children


Item = Node | Token


def nodes(tree: Node) -> list[Node]:
    return [child for child in tree.children if isinstance(child, Node)]


def words(tree: Node) -> list[Token]:
    """The tokens of a list of names."""
    return [child for child in tree.children if isinstance(child, Token) and child.type != "COMMA"]


def first_token(item: Item) -> Token:
    while isinstance(item, Node):
        item = item.children[0]
    return item


def sole_name(expression: Node) -> Token | None:
    first, *more = expression.children
    return first if not more and isinstance(first, Token) and first.type == "NAME" else None


def touches(left: Token, right: Token) -> bool:
    return left.line == right.line and left.end_column == right.column


def between_digits(before: Token, comma: Token, after: Token) -> bool:
    return before.type == after.type == "NUMBER" and touches(before, comma) and touches(comma, after)


def decimal_comma(listed: Node) -> Token | None:
    """The first comma of the list that touches a digit on each side."""
    expressions = nodes(listed)
    for before, comma, after in zip(expressions, listed.children[1::2], expressions[1:], strict=False):
        last = before.children[-1]
        if isinstance(last, Token) and between_digits(last, first_token(comma), first_token(after)):
            return first_token(comma)
    return None


def doubtful_comma(listed: Node) -> Token | None:
    """`max(x, 0,5)` spaces its commas in two ways, so one of them may be a decimal comma."""
    commas, following = map(first_token, listed.children[1::2]), map(first_token, nodes(listed)[1:])
    return None if all(map(touches, commas, following)) else decimal_comma(listed)
