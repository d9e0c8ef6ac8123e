"""The parts of a Markdown file that are TeX: its displays, macros and `pacsym:` lines."""

from __future__ import annotations

import re

from pacsym.latex.displays import ENVIRONMENTS
from pacsym.latex.tokens import PARAGRAPH, Source, Token, tokenize

_DEFINER = r"\\(?:(?:re)?newcommand|def|DeclareMathOperator|DeclarePairedDelimiter)(?![A-Za-z])"
_PART = re.compile(
    rf"""
      ^[ \t>]*(?P<fence>`{{3,}}|~{{3,}})[ \t]*(?P<language>[^\n`]*)\n
      (?P<code>(?s:.*?))(?:^[ \t>]*(?P=fence)|\Z)
    | <!--[ \t%]*(?P<comment>pacsym[ \t]*:.*?)[ \t]*-->
    | <!--(?s:.*?)(?:-->|\Z) | `[^`\n]+` | \\[\\$]
    | ^[ \t>]*%+[ \t]*(?P<line>pacsym[ \t]*:.*)
    | (?P<display>
          \$\$(?s:.*?)(?:\$\$|\Z)
        | \\\[(?:\\[^\[\]]|[^\\\n]|\n(?!\n))*+\\\]
        | \\begin\{{(?P<name>(?:{ENVIRONMENTS})\*?)\}}(?s:.*?)(?:\\end\{{(?P=name)\}}|\Z)
      )
    | \$[ \t]*(?P<macros>{_DEFINER}[^$]*)\$
    | ^[ \t]*(?P<macro>{_DEFINER}.*)
    | \$(?=\S)[^$\n]*(?<=\S)\$
    """,
    re.VERBOSE | re.MULTILINE,
)
_QUOTE = re.compile(r"^[ \t]*>[ \t>]*", re.MULTILINE)


def markdown_tokens(source: Source) -> list[Token]:
    tokens = []
    for match in _PART.finditer(source.text):
        if kind := next((kind for kind in ("comment", "line") if match[kind]), None):
            tokens.append(Token("%" + match[kind].rstrip(), source, match.start(kind) - 1))
        elif match["fence"] and match["language"].strip() in ("math", "{math}"):
            opening, closing = (Token(text, source, match.start("fence")) for text in (r"\[", r"\]"))
            tokens += [opening, *_unquoted(source, *match.span("code")), closing]
        elif kind := next((kind for kind in ("display", "macros", "macro") if match[kind]), None):
            tokens += [*_unquoted(source, *match.span(kind)), Token(PARAGRAPH, source, match.end())]
    return tokens


def _unquoted(source: Source, start: int, end: int) -> list[Token]:
    """In a block quote, the `>` that starts each line is not a relation."""
    tokens = tokenize(source, start, end)
    margin = _QUOTE.match(source.text, source.text.rfind("\n", 0, start) + 1)
    if not margin:
        return tokens
    marks = re.compile(rf"^(?:[ \t]*>){{1,{margin[0].count('>')}}}", re.MULTILINE)
    hidden = {offset for mark in marks.finditer(source.text, start, end) for offset in range(*mark.span())}
    return [token for token in tokens if token.offset not in hidden]
