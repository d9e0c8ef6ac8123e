"""Finds the displayed formulas of a document, with the `% pacsym:` lines that apply to each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pacsym.errors import InputError
from pacsym.latex.expansion import Expander
from pacsym.latex.macros import STANDARD, Macro
from pacsym.latex.stream import unclosed
from pacsym.latex.tokens import DIRECTIVE, PARAGRAPH, Source, Token, joined, tokenize

ENVIRONMENTS = "align|alignat|flalign|equation|eqnarray|IEEEeqnarray|gather|multline|displaymath|dmath|empheq"
_BEGIN = re.compile(rf"\\begin\{{({ENVIRONMENTS})\*?\}}")
_WITH_ARGUMENT = ("alignat", "IEEEeqnarray", "empheq")


@dataclass(frozen=True)
class Directive:
    """A `% pacsym:` line: its first word, and the rest."""

    keyword: str
    rest: Source
    formulas: tuple[tuple[Token, ...], ...]  # the parts of the rest that are between dollars, expanded
    whole_file: bool = False


@dataclass(frozen=True)
class Display:
    environment: str
    start: Token
    tokens: tuple[Token, ...]
    directives: tuple[Directive, ...]
    label: str = ""


def find_displays(expander: Expander, tokens: Sequence[Token]) -> Iterator[Display]:
    whole_file: list[Token] = []
    shared: list[Token] = []  # of the subequations that we are in
    waiting: list[Token] = []
    in_preamble = True
    preamble_macros: dict[str, Macro] = {}  # the preamble's lines keep their meaning if these are redefined
    stream = expander.expand(tokens)
    for token in stream:
        text = token.text
        if text[0] not in "\\$%":
            continue
        if text[0] == "%":
            waiting.append(token)
        elif text == r"\begin{document}" and in_preamble:
            whole_file, waiting, in_preamble = waiting, [], False
            preamble_macros = dict(expander.macros)
        elif text == r"\end{document}" and expander.in_main_file:
            expander.require_closed(0)
            return
        elif text == r"\skipped@":
            del waiting[-1:]
        elif text == r"\begin{subequations}":
            shared, waiting = waiting, []
        elif text == r"\end{subequations}":
            shared = []
        elif text in (PARAGRAPH, r"\(", r"\)"):
            expander.in_math = text == r"\("
        elif text == "$" and (expander.in_math or not _takes_dollar(expander)):
            expander.in_math = not expander.in_math
        elif text in ("$", r"\[") or _BEGIN.match(text):
            environment = _BEGIN.sub(r"\1", text)
            inside, label = _inside(expander, stream, token, environment)
            lines = [*shared, *waiting, *(token for token in inside if token.text[0] == "%")]
            waiting = []
            if not any(DIRECTIVE.sub("", line.text) == "skip" for line in [*whole_file, *lines]):
                directives = [
                    _directive(line, expander.macros | preamble_macros, True) for line in whole_file
                ]
                directives += [_directive(line, expander.macros, False) for line in lines]
                formula = tuple(token for token in inside if token.text[0] != "%")
                yield Display(environment, token, formula, tuple(directives), label)


def _takes_dollar(expander: Expander) -> bool:
    waiting = expander.stream.waiting
    return bool(waiting and waiting[-1].text == "$" and waiting.pop())


def _inside(
    expander: Expander, stream: Iterator[Token], start: Token, environment: str
) -> tuple[list[Token], str]:
    """The tokens of a display, and its first label."""
    ending = {"$": "$", r"\[": r"\]"}.get(start.text) or start.text.replace("begin", "end", 1)
    if environment in _WITH_ARGUMENT:
        expander.stream.optional()
        expander.stream.argument()
    depth, label = len(expander.braces), ""
    inside: list[Token] = []
    expander.in_math = True
    for token in stream:
        if token.text == ending and (ending != "$" or _takes_dollar(expander)):
            expander.require_closed(depth)
            expander.in_math = False
            return inside, label
        # Only inside braces, as in \text{if $x$}, may a display hold a dollar.
        if token.text in (r"\[", r"\end{document}") or (token.text == "$" and len(expander.braces) <= depth):
            break
        if token.text == r"\label":
            name = joined(expander.stream.argument())
            label = label or name
        else:
            inside.append(token)
    expander.require_closed(depth)
    raise unclosed(start._replace(text="$$") if start.text == "$" else start)


def _directive(line: Token, macros: Mapping[str, Macro], whole_file: bool) -> Directive:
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
    expander = Expander()
    expander.in_math = True
    expander.macros = dict(macros)
    return tuple(expander.expand(tokens))
