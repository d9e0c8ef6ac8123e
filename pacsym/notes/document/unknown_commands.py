"""Watches running text for what the reader does not know: it may hide words, or print a formula."""

from __future__ import annotations

import re

from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.expansion import MacroExpander
from pacsym.notes.sources.tokens import PARAGRAPH, UNREAD, Token, joined

_SHOWING = vocabulary.words(
    r"""\centerline \parbox \raisebox \fcolorbox \vbox \hyperref \hyperlink \hypertarget \boxed \\ \quad
    \newline \medskip \smallskip \bigskip \indent \framesubtitle \enquote \MakeUppercase \multicolumn"""
).union(vocabulary.TEXT_STYLES, vocabulary.BOXES)
_OVERLAY = re.compile(r"[-+.,0-9]+>")  # as in beamer's \item<2->
_OF_TEXT = re.compile(
    r"itemize|enumerate|description|list|center|flush.*|quot(e|ation)|minipage|columns?|multicols|abstract"
    r"|document|.*(box|block|frame|framed|size)|small|shaded|sub(equations|figure)|spacing|otherlanguage"
)


class UnknownCommands:
    def __init__(self, expander: MacroExpander) -> None:
        self._expander = expander
        self._argument: int | None = None  # how many braces were open at an unknown command
        self._environments: list[tuple[str, bool, int]] = []  # with whether it is unknown, and its braces
        self._brackets = 0
        self._reported = False

    @property
    def in_argument(self) -> bool:
        """Whether the text is an argument of an unknown command, which may strike it out or drop it."""
        return self._argument is not None and len(self._expander.braces) > self._argument

    def pass_command(self, token: Token) -> None:
        is_name = token.text[1:2].isalpha() and token.text not in _SHOWING
        if is_name and not self.in_argument and self._takes_argument():
            self._argument = len(self._expander.braces)

    def _takes_argument(self) -> bool:
        return self._expander.stream.upcoming(1) in ("{", "[")

    def begin(self, name: str, is_known: bool) -> None:
        is_unknown = not is_known and not _OF_TEXT.fullmatch(name)
        self._environments.append((name, is_unknown, len(self._expander.braces)))
        self._brackets = 0

    def end(self, name: str) -> None:
        if self._environments and self._environments[-1][0] == name:
            self._environments.pop()
            self._reported &= any(is_unknown for _, is_unknown, _ in self._environments[-1:])

    def why_unread(self, token: Token, in_prose: bool) -> str:
        """Why a display that cannot be read is taken to be here. A paragraph has at most one such."""
        text = token.text
        if text in ("}", PARAGRAPH) and not self.in_argument and not self._takes_argument():
            self._argument = None
        self._reported &= text != PARAGRAPH
        self._brackets += (text == "[") - (text == "]")
        if text.startswith(UNREAD):
            self._reported = True
            return text.removeprefix(UNREAD)
        if self._reported or not in_prose or not (text in vocabulary.ONLY_IN_MATH or text in ("=", "<")):
            return ""
        name, is_unknown, braces = self._environments[-1] if self._environments else ("", False, 0)
        is_bare = is_unknown and self._brackets <= 0 and braces == len(self._expander.braces)
        is_overlay = text == "<" and _OVERLAY.match(joined(self._expander.stream.waiting[:-8:-1]))
        self._reported = text in vocabulary.ONLY_IN_MATH or (is_bare and not is_overlay)
        if not self._reported:
            return ""
        if is_unknown:
            return f"the environment {name} is not known, and seems to hold a formula"
        return f"{text} is outside the formulas that were found; what opens its display?"
