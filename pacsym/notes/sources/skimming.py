"""Takes from a TeX file only what can change the meaning of later text, without reading the rest."""

from __future__ import annotations

import re
from collections.abc import Set

from pacsym.notes.sources.tokens import DIRECTIVE, VERBATIM, Source, Token, tokenize

_COMMAND = re.compile(r"\\[A-Za-z@]+")
_BRACE_OR_LINE_END = re.compile(r"\\.|%.*|[{}]|\n(?![ \t]*[{\[%])")
_OPENING = ("{", r"\begin")


def end_of_command(text: str, start: int) -> int:
    """The end of this line, or of a later one while arguments follow."""
    depth = 0
    for match in _BRACE_OR_LINE_END.finditer(text, start):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth < 0 or (depth == 0 and match[0] == "\n"):
            return match.start()
    return len(text)


def skim(source: Source, commands: Set[str]) -> list[Token]:
    """These commands and the conditionals, with their arguments and the groups that they are in."""
    text = source.text
    written = set(_COMMAND.findall(text))
    wanted = {name for name in written if name in commands or re.match(r"\\if(?!f$)", name)}
    if not wanted:
        return []
    landmark = re.compile(
        rf"""(?=[\\%{{}}])(?:{VERBATIM} | %.* | \\[^A-Za-z@] | \{{[^{{}}\\%]*\}}
        | (?P<command>{"|".join(map(re.escape, sorted(wanted)))})(?![A-Za-z@])
        | (?P<group>[{{}}] | \\(?:begin|end)(?:group|\{{[^{{}}\n]*\}})))""",
        re.VERBOSE | re.MULTILINE,
    )
    tokens: list[Token] = []
    groups: list[tuple[str, int]] = []  # opened since the last command
    depth = position = 0
    while match := landmark.search(text, position):
        position = match.end()
        if match["command"] or DIRECTIVE.match(match[0]):
            position = end_of_command(text, match.start()) if match["command"] else position
            tokens += [Token(group, source, offset, frozen=True) for group, offset in groups]
            depth += sum(group == "{" for group, _ in groups)
            groups = []
            tokens += [*tokenize(source, match.start(), position), Token(" ", source, position)]
        elif group := match["group"]:
            if group.startswith(_OPENING):
                groups.append((group, match.start()))
            elif groups:
                groups.pop()
            elif group != "}" or depth:
                depth -= group == "}"
                tokens.append(Token(group, source, match.start(), frozen=True))
    return tokens + [Token("}", source, len(text))] * depth
