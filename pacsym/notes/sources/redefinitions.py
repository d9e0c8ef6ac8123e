"""Definitions that are made in a roundabout way. One that cannot be followed makes its command unknown."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from pacsym.notes.sources import vocabulary
from pacsym.notes.sources.macros import OPAQUE, STANDARD
from pacsym.notes.sources.stream import END_OF_FILE
from pacsym.notes.sources.tokens import Token, joined

if TYPE_CHECKING:
    from pacsym.notes.sources.expansion import MacroExpander

# These take the name without its backslash.
_BY_NAME = {
    **{rf"\cs{kind}": rf"\{kind}" for kind in ("def", "gdef", "edef", "xdef", "let", "undef", "appto")},
    r"\@namedef": r"\def",
    r"\csletcs": r"\undef",
}
_DEFINING = re.compile(
    r"\\(?!if|.*Math(Alph|Sym|Delim|Acc|Rad)).*(?i:def$|let$|declare|cmd|command|macro|p(re|p)to$)"
)
_LONGEST_NAME = 30  # tokens


class Redefinitions:
    def __init__(self, expander: MacroExpander) -> None:
        self._expander, self._stream = expander, expander.stream
        self.commands: dict[str, Callable[[Token], Token | None]] = {
            **dict.fromkeys(_BY_NAME, self._by_name),
            **dict.fromkeys((r"\undef", r"\patchcmd", r"\pretocmd", r"\apptocmd"), self._patch),
            r"\expandafter": self._expand_after,
            r"\csname": self._call,
        }

    def notice(self, token: Token) -> None:
        """An unknown command with a name like `\\newcommandx` may define the command that follows it."""
        if _DEFINING.match(token.text):
            ahead = (t.text for t in self._stream.waiting[:-6:-1] if t.text not in (" ", "*", "{"))
            name = next(ahead, "")
            if name in self._expander.macros and name not in STANDARD or name in vocabulary.MEANINGFUL:
                self._expander.set_macro(name, OPAQUE)

    def _named(self, token: Token, name: list[Token]) -> Token:
        return token._replace(text="\\" + self._expander.expanded_text(name), frozen=False)

    def _by_name(self, token: Token) -> None:
        name = self._named(token, self._stream.argument())
        self._stream.push([token._replace(text=_BY_NAME[token.text], frozen=True), name])

    def _patch(self, token: Token) -> None:
        self._stream.optional()
        self._expander.set_macro(joined(self._stream.argument()), OPAQUE)
        for _ in range({r"\undef": 0, r"\patchcmd": 4}.get(token.text, 3)):
            self._stream.argument()

    def _computed(self, token: Token) -> Token | None:
        """The command that a `\\csname`, just taken, spells."""
        ahead = [t.text for t in self._stream.waiting[:-_LONGEST_NAME:-1]]
        name = ahead[: ahead.index(r"\endcsname")] if r"\endcsname" in ahead else [END_OF_FILE]
        if {END_OF_FILE, "{", "}", r"\csname"}.intersection(name):
            return None
        return self._named(token, self._stream.until(token, [r"\endcsname"]))

    def _call(self, token: Token) -> Token | None:
        command = self._computed(token)
        self._stream.push([command] if command else [])
        return None if command else token

    def _expand_after(self, token: Token) -> Token | None:
        if self._stream.peek() in (END_OF_FILE, "{", "}"):
            return token
        first = self._stream.single()
        opening = self._stream.accept(r"\csname")
        command = self._computed(opening) if opening else None
        self._stream.push([first, *filter(None, [command or opening])])
        return None if command else token
