"""The tokens of a formula that is written in Markdown."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate

from pacsym.notes.sources.macros import DEFINERS
from pacsym.notes.sources.stream import Stream, with_environments
from pacsym.notes.sources.tokens import DISPLAY_ENVIRONMENTS, PARAGRAPH, SPACE, Token, joined, made_at

_DISPLAY = re.compile(rf"\\(begin|end)\{{({DISPLAY_ENVIRONMENTS})\*?\}}")
_ARGUMENTS = {r"\let": 2, r"\require": 1}  # MathJax loads an extension with \require


def reference(origin: Token, name: str, command: str = r"\eqref") -> list[Token]:
    return made_at(origin, command, "{", *re.findall(r"[A-Za-z]+|[^{}\\%$]", name), "}")


def labelled(origin: Token, name: str) -> list[Token]:
    return reference(origin, name, r"\label") if name else []


def is_balanced(tokens: Sequence[Token]) -> bool:
    depths = [0, *accumulate((token.text == "{") - (token.text == "}") for token in tokens)]
    return min(depths) == depths[-1] == 0


def split_definitions(tokens: Sequence[Token]) -> tuple[list[Token], list[Token]]:
    """The definitions at the start, and the rest."""
    stream = Stream(tokens)
    definitions: list[Token] = []
    while (command := stream.peek()) in DEFINERS or command in (*_ARGUMENTS, PARAGRAPH):
        start = len(tokens) - len(stream.waiting)
        stream.single()
        if command in DEFINERS:
            list(DEFINERS[command](stream))
        for _ in range(_ARGUMENTS.get(command, 0)):
            stream.accept("=")
            stream.argument()
        if command not in (r"\require", PARAGRAPH):
            definitions += tokens[start : len(tokens) - len(stream.waiting)]
    return definitions, stream.waiting[::-1] if stream.peek() else []


def inline_formula(tokens: list[Token], start: Token, end: Token) -> list[Token]:
    if not is_balanced(tokens):  # a renderer marks this formula alone as faulty
        rest = [token for token in tokens if not token.text.startswith(("{", "}", "\\"))]
        return [*made_at(start, r"\(", r"\unbalanced@"), *rest, *made_at(end, r"\)")]
    definitions, rest = split_definitions(tokens)
    if any(_DISPLAY.fullmatch(token.text) for token in with_environments(rest)):
        return display(tokens, start, end)
    return definitions + ([*made_at(start, r"\("), *rest, *made_at(end, r"\)")] if rest else [])


def display(tokens: list[Token], start: Token, end: Token, label: str = "") -> list[Token]:
    """`\\[ ... \\]`, unless the formula is an environment that lays out its rows in its own way."""
    definitions, rest = split_definitions(tokens)
    if not rest:
        return definitions
    rest = [token._replace(text=SPACE) if token.text == PARAGRAPH else token for token in rest]
    rest = _with_bookdown_labels(with_environments(rest))
    opening, closing = made_at(start, r"\["), made_at(end, r"\]")
    marks = [n for n, token in enumerate(rest) if _DISPLAY.fullmatch(token.text)]
    if marks and rest[marks[0]].text.startswith(r"\begin"):
        first, last = marks[0], marks[-1]
        outside = rest[:first] + rest[last + 1 :]
        if first == last:  # never closed, which the reader of displays reports
            return definitions + rest[first:]
        beside = joined(token for token in outside if token.text[0] != "%")
        if re.fullmatch(r"(\\(label|tag)\{[^{}]*\}|[\s.,;])*", beside):
            if len(marks) > 2 or not re.search("equation|displaymath", rest[first].text):
                opening, closing = [rest[first]], [rest[last]]
            rest = rest[first + 1 : last] + outside
    return [*definitions, *opening, *rest, *labelled(end, label), *closing]


def _with_bookdown_labels(tokens: Sequence[Token]) -> list[Token]:
    """bookdown writes a label as `(\\#eq:name)`."""
    result: list[Token] = []
    start = None
    for token in tokens:
        result.append(token)
        if token.text == r"\#" and joined(result[-2:]) == r"(\#":
            start = len(result) - 2
        elif token.text == ")" and start is not None:
            if (name := joined(result[start + 2 : -1])).startswith("eq:"):
                result[start:] = labelled(result[start], name)
            start = None
    return result
