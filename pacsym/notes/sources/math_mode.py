"""Takes a formula, displayed or inline, out of the stream of a document."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pacsym.errors import InputError
from pacsym.notes.sources.expansion import MacroExpander
from pacsym.notes.sources.macros import STANDARD, Macro
from pacsym.notes.sources.stream import unclosed
from pacsym.notes.sources.tokens import BEGIN_DISPLAY, DIRECTIVE, PARAGRAPH, Source, Token, joined, tokenize

_OF_TEXT = re.compile("tabular|minipage|varwidth|tikz|picture")
_WITH_ARGUMENT = ("alignat", "IEEEeqnarray", "empheq")


@dataclass(frozen=True)
class Directive:
    """A `% pacsym:` line: its first word, and the rest."""

    keyword: str
    rest: Source
    formulas: tuple[tuple[Token, ...], ...]  # the parts of the rest that are between dollars, expanded
    whole_file: bool = False


@dataclass(frozen=True, eq=False)
class Display:
    environment: str
    start: Token
    tokens: tuple[Token, ...]
    directives: tuple[Directive, ...] = ()
    labels: tuple[str, ...] = ()
    unread: str = ""  # why it has no tokens


def opens_display(token: Token, expander: MacroExpander) -> bool:
    if token.text == "$":
        return _takes_dollar(expander)
    return token.text == r"\[" or bool(BEGIN_DISPLAY.match(token.text))


def _takes_dollar(expander: MacroExpander) -> bool:
    waiting = expander.stream.waiting
    return bool(waiting and waiting[-1].text == "$" and waiting.pop())


def take_display(expander: MacroExpander, stream: Iterator[Token], start: Token) -> Display:
    """The display that `start` opens. Its tokens still hold the `% pacsym:` lines written inside it."""
    environment = BEGIN_DISPLAY.sub(r"\1", start.text)
    ending = {"$": "$", r"\[": r"\]"}.get(start.text) or start.text.replace("begin", "end", 1)
    if environment.endswith(_WITH_ARGUMENT):
        expander.stream.optional()
        expander.stream.argument()
    depth, outer = len(expander.braces), len(expander.environments)
    inside: list[Token] = []
    labels: list[str] = []
    expander.in_math = True
    for token in stream:
        if token.text == ending and (ending != "$" or _takes_dollar(expander)):
            expander.require_closed(depth)
            expander.in_math = False
            return Display(environment, start, tuple(inside), labels=tuple(labels))
        # Only in text, as in \text{if $x$}, may a display hold a dollar.
        is_stray = token.text == "$" and len(expander.braces) <= depth
        if is_stray and not any(map(_OF_TEXT.match, expander.environments[outer:])):
            break
        if token.text in (r"\[", r"\end{document}"):
            break
        if token.text == r"\label":
            labels.append(joined(expander.stream.argument()))
        else:
            inside.append(token)
    expander.require_closed(depth)
    raise unclosed(start._replace(text="$$") if start.text == "$" else start)


def take_inline(expander: MacroExpander, stream: Iterator[Token], start: Token) -> list[Token]:
    """The formula that `start` opens. One that is left open ends before a paragraph or a display."""
    ending = {"$": "$", r"\(": r"\)"}.get(start.text, r"\end{math}")
    depth = len(expander.braces)
    inside: list[Token] = []
    expander.in_math = True
    for token in stream:
        if token.text == ending and len(expander.braces) <= depth:
            break
        if token.text in (PARAGRAPH, r"\[", r"\end{document}") or BEGIN_DISPLAY.match(token.text):
            expander.stream.push([token._replace(frozen=True)])
            break
        inside.append(token)
    expander.in_math = False
    return inside


def read_directive(line: Token, macros: Mapping[str, Macro], whole_file: bool = False) -> Directive:
    head = re.match(rf"{DIRECTIVE.pattern}([A-Za-z]*)\s*", line.text, re.IGNORECASE)
    assert head
    place = line.source.place(line.offset + head.end())
    rest = Source(re.split(r"(?<!\\)%", line.text[head.end() :])[0].rstrip(), place)
    if rest.text.count("$") % 2:
        raise InputError("this '$' is never closed", rest.place(rest.text.rindex("$")))
    spans = [match.span(1) for match in re.finditer(r"\$+([^$]*)\$+", rest.text)]
    formulas = tuple(expand_formula(tokenize(rest, *span), macros) for span in spans)
    return Directive(head[1], rest, formulas, whole_file)


def expand_formula(tokens: Sequence[Token], macros: Mapping[str, Macro] = STANDARD) -> tuple[Token, ...]:
    """Expand a formula that stands apart from the document, with the document's macros."""
    expander = MacroExpander()
    expander.in_math = True
    expander.macros = dict(macros)
    return tuple(expander.expand(tokens))
