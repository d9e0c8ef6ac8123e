"""Expands macros and follows `\\input`, giving the tokens that TeX would typeset."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pacsym.errors import InputError
from pacsym.notes.sources import spacing
from pacsym.notes.sources.conditionals import Conditionals, is_switch
from pacsym.notes.sources.inclusion import SKIPPED, IncludedFiles
from pacsym.notes.sources.macros import DEFINERS, DISPLAY_NAMES, OPAQUE, STANDARD, Macro, extended, unknown
from pacsym.notes.sources.stream import END_OF_FILE, Stream, unclosed
from pacsym.notes.sources.tokens import PARAGRAPH, SPACE, Token, joined, made_at, unread_at
from pacsym.notes.sources.vocabulary import (
    LINKS,
    MEANINGFUL,
    NAMED,
    OPERATOR_NAMES,
    THEOREM_DECLARATIONS,
    standard,
    words,
)

MAX_MACRO_DEPTH = 200
MAX_TOKENS_FROM_ONE_MACRO = 200_000
MAX_TOKENS = 5_000_000
_MAX_UNDECIDED = 6  # nested; a macro may call itself until a condition stops it

_LEAVE_SCOPE = r"\leave@"
_PREDEFINED = (NAMED - OPERATOR_NAMES) | words(r"\le \leq \ge \geq \ne \neq \frac \sum \prod \cdot \times")
# An author redefines these to change how they look. They still mark the same structure.
_STRUCTURE = re.compile(r"\\(chapter|(sub)*section|paragraph|item|label|(eq|c)?ref|(begin|end)\{document\})")
_COPYING = words(r"\let \LetLtxMacro \NewCommandCopy \RenewCommandCopy \DeclareCommandCopy")
_IN_MATH_OR_NOT = (r"\ifmmode", r"\else", r"\fi")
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


class MacroExpander:
    """Iterating gives the tokens. `\\begin{name}` and `\\end{name}` each come as one.

    Outside math, the author's own environment comes between `\\enter@{name}` and `\\exit@{name}`.
    """

    def __init__(self, path: Path | None = None, encoding: str = "utf-8-sig") -> None:
        self.stream = Stream()
        self.macros = dict(STANDARD)
        self.in_math = False
        self.braces: list[Token] = []
        self.french = False
        self.previous = ""  # the last token that was not blank
        self.environments: list[str] = []
        self.conditions = Conditionals(self)
        self.files = IncludedFiles(self, path, encoding)
        self._scopes: list[dict[str, Macro | None]] = []  # what to restore at the end of each group
        self._own_environments: dict[str, list[bool]] = {}  # for each open one, whether it began in math
        self._glyphs: set[str] = set()  # the relation signs that are taken from a font
        self._made = self._made_here = 0
        self._outermost: Token | None = None
        self._commands: dict[str, Callable[[Token], Token | None]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(_COPYING, self._let),
            **dict.fromkeys((r"\addto", r"\appto", r"\gappto", r"\g@addto@macro"), self._append),
            **dict.fromkeys(THEOREM_DECLARATIONS, self._declare_theorem),
            **self.conditions.commands,
            **self.files.commands,
            **dict.fromkeys(_BY_NAME, self._by_name),
            **dict.fromkeys((r"\undef", r"\patchcmd", r"\pretocmd", r"\apptocmd"), self._patch),
            r"\DeclareMathSymbol": self._declare_glyph,
            r"\expandafter": self._expand_after,
            r"\csname": self._call_computed,
            _LEAVE_SCOPE: lambda _: self._leave_scope(),
            r"\selectlanguage": lambda token: self.select_language(token, joined(self.stream.argument())),
        }
        # The commands and macros that can change what later text means.
        self.effective = {*self._commands, r"\global"} - {r"\csname"}
        self._commands |= dict.fromkeys(spacing.COMMANDS, self._space)
        self._commands |= {r"\only": self._only, r"\ensuremath": self._ensure_math}

    def expand(self, tokens: Sequence[Token]) -> Iterator[Token]:
        self.stream.push(tokens)
        waiting, files = self.stream.waiting, self.files.open
        while waiting or self.files.enter_pending_chapter():
            token = waiting.pop()
            text = token.text
            if text.startswith("\\") and text != PARAGRAPH:
                if not (kept := self._command(token)):
                    continue
                token = kept
            elif text == END_OF_FILE:
                self.files.leave()
                continue
            elif text == "{":
                self.braces.append(token)
                self._scopes.append({})
            elif text == "}":
                self._close_brace(token)
            if text not in (SPACE, PARAGRAPH):
                self.previous = text
            if files[-1].shows_text or (files[-1].shows_annotations and (text[0] == "%" or text == SKIPPED)):
                yield token
        self.require_closed(0)

    def require_closed(self, depth: int) -> None:
        if len(self.braces) > depth:
            raise unclosed(self.braces[-1])

    def expanded_text(self, tokens: Sequence[Token]) -> str:
        if not any(token.text.startswith("\\") for token in tokens):
            return joined(tokens)
        inner = MacroExpander()
        inner.macros = dict(self.macros)
        inner._commands.clear()
        return joined(inner.expand(tokens))

    def count(self, tokens: int) -> bool:
        """Whether the document is still within its limit, with this many more tokens."""
        self._made += tokens
        return self._made <= MAX_TOKENS

    def set_macro(self, name: str, macro: Macro, everywhere: bool = False) -> None:
        if name == r"\csname" or _STRUCTURE.fullmatch(name):  # after \csname, the real name is computed
            return
        earlier = self.macros.get(name)
        if self.conditions.undecided and not earlier:
            self.conditions.unsure.add(name)
        if self.conditions.undecided and earlier and earlier.meaning != macro.meaning:
            macro = unknown(earlier.body, macro.body)  # only TeX can decide which of the two holds
        # In Markdown, only braces make a group.
        everywhere |= self.previous == r"\global" or (self.files.open[-1].is_markdown and not self.braces)
        if self._scopes and not everywhere:
            self._scopes[-1].setdefault(name, earlier)
        self.macros[name] = macro
        if any(part in self.effective and part not in _IN_MATH_OR_NOT for part in macro.meaning):
            self.effective.add(name)

    def select_language(self, token: Token, language: str) -> None:
        hooks = [rf"\{hook}{language}" for hook in ("captions", "extras")]
        self.stream.push([token._replace(text=hook, frozen=False) for hook in hooks if hook in self.macros])

    def _command(self, token: Token) -> Token | None:
        """Carry out a command, or give back the token to typeset."""
        token = self.stream.with_name(token)
        text = token.text
        if text in self._commands and (token.frozen or text not in self.macros):
            return self._commands[text](token)
        if text.startswith(r"\begin{"):
            return self._begin(token, text[7:-1])
        if text.startswith(r"\end{"):
            return self._end(token, text[5:-1])
        macro = None if token.frozen else self.macros.get(text)
        if macro and not macro.opaque and not self._may_not_end(macro, token):
            self._expand_macro(macro, token)
            return None
        if self.conditions.opens(text):
            return self.conditions.open_undecided(token)
        if macro and self.in_math:
            # Not the command of the same name that the formula reader may know.
            return token._replace(text=text + "@")
        if macro and macro.may_display:
            return unread_at(token, f"only TeX can tell what the macro {text} displays")
        if text == r"\begingroup":
            self._scopes.append({})
        elif text == r"\endgroup":
            self._leave_scope()
        elif not self.in_math:
            self._notice_definition(token)
        return token

    def _may_not_end(self, macro: Macro, call: Token) -> bool:
        is_deep = call.depth > _MAX_UNDECIDED and self.conditions.open.count(False) > _MAX_UNDECIDED
        return is_deep and macro.branches

    def _own_half(self, token: Token, name: str, prefix: str) -> Macro | None:
        """The author's meaning of this `\\begin` or `\\end`."""
        if token.frozen:
            return None
        macro = self.macros.get(token.text)
        if name.removesuffix("*") in DISPLAY_NAMES:
            return None if macro and macro.opaque else macro
        # As TeX sees it, `\name` and `\endname` make an environment.
        ending = self.macros.get(rf"\end{name}")
        return macro or (self.macros.get(rf"\{prefix}{name}") if ending and ending.closes_display else None)

    def _begin(self, token: Token, name: str) -> Token | None:
        self._scopes.append({})
        self.environments.append(name)
        if not (macro := self._own_half(token, name, "")):
            return token
        self._own_environments.setdefault(name, []).append(self.in_math)
        if not macro.opaque:
            self._expand_macro(macro, token)
        if not self.in_math:
            return token._replace(text=rf"\enter@{{{name}}}")
        return token if macro.opaque else None

    def _end(self, token: Token, name: str) -> Token | None:
        del self.environments[-1:]
        if not (macro := self._own_half(token, name, "end")):
            self._leave_scope()
            return token
        began = self._own_environments.get(name)
        in_math = began.pop() if began else self.in_math
        self.stream.push(made_at(token, _LEAVE_SCOPE, *[rf"\exit@{{{name}}}"] * (not in_math)))
        if not macro.opaque:
            self._expand_macro(macro, token)
        return token if macro.opaque and in_math else None

    def _expand_macro(self, macro: Macro, call: Token) -> None:
        if call.depth == 0:
            self._outermost, self._made_here = call, 0
        tokens = macro.expand(call, self.stream)
        self._made_here += len(tokens) + 1
        if call.depth > MAX_MACRO_DEPTH:
            raise InputError(f"the macro {call.text} is defined in terms of itself", call.place)
        if not self.count(len(tokens) + 1):
            cause = f"with its macros, the document has more than {MAX_TOKENS:,} tokens"
            raise InputError(cause, call.place, "check its parts one at a time")
        if self._made_here > MAX_TOKENS_FROM_ONE_MACRO:
            start = self._outermost or call
            cause = f"the macro {start.text} expands to too much text"
            raise InputError(cause, start.place, "is it recursive?")
        self.stream.push(tokens)

    def _close_brace(self, token: Token) -> None:
        if not self.braces:
            raise InputError("this '}' closes nothing", token.place)
        self.braces.pop()
        # These braces may be no group, but the argument of a command that runs it.
        for name, earlier in (scope := self._scopes[-1] if self._scopes else {}).items():
            if earlier and is_switch(earlier) and earlier.meaning != self.macros[name].meaning:
                scope[name] = OPAQUE
        self._leave_scope()

    def _leave_scope(self) -> None:
        for name, macro in (self._scopes.pop() if self._scopes else {}).items():
            if macro is None:
                self.macros.pop(name, None)
            else:
                self.macros[name] = macro

    def _define(self, token: Token) -> None:
        for name, macro in DEFINERS[token.text](self.stream):
            if token.text in (r"\edef", r"\xdef") and any(part in self.macros for part in macro.meaning):
                macro = OPAQUE
            is_defined = name in self.macros or name in _PREDEFINED
            if not (is_defined and token.text.lower().startswith(r"\provide")):
                self.set_macro(name, macro, everywhere=token.text in (r"\gdef", r"\xdef"))
        self.previous = token.text

    def _let(self, token: Token) -> None:
        name = joined(self.stream.argument())
        self.stream.accept("=")
        if self.stream.peek() == END_OF_FILE:
            return
        [meaning, *_] = [self.stream.single()] if token.text == r"\let" else self.stream.argument() or [token]
        if (
            meaning.text not in self._glyphs or standard(name) not in LINKS
        ):  # a sign keeps its meaning in any font
            self.set_macro(name, self.macros.get(meaning.text) or Macro((), (meaning._replace(frozen=True),)))
        self.previous = token.text

    def _declare_glyph(self, _: Token) -> None:
        name, kind, _font, _slot = (joined(self.stream.argument()) for _ in range(4))
        if kind == r"\mathrel" and name not in MEANINGFUL:
            self._glyphs.add(name)

    def _append(self, token: Token) -> None:
        name = joined(self.stream.argument())
        self.set_macro(name, extended(self.macros.get(name), self.stream.argument()), token.text[1] == "g")

    def _notice_definition(self, token: Token) -> None:
        """An unknown command with a name like `\\newcommandx` may define the command that follows it."""
        if _DEFINING.match(token.text):
            ahead = (t.text for t in self.stream.waiting[:-6:-1] if t.text not in (" ", "*", "{"))
            name = next(ahead, "")
            if name in self.macros and name not in STANDARD or name in MEANINGFUL:
                self.set_macro(name, OPAQUE)

    def _named(self, token: Token, name: list[Token]) -> Token:
        return token._replace(text="\\" + self.expanded_text(name), frozen=False)

    def _by_name(self, token: Token) -> None:
        name = self._named(token, self.stream.argument())
        self.stream.push([token._replace(text=_BY_NAME[token.text], frozen=True), name])

    def _patch(self, token: Token) -> None:
        """A definition that cannot be followed makes its command unknown."""
        self.stream.optional()
        self.set_macro(joined(self.stream.argument()), OPAQUE)
        for _ in range({r"\undef": 0, r"\patchcmd": 4}.get(token.text, 3)):
            self.stream.argument()

    def _computed(self, token: Token) -> Token | None:
        """The command that a `\\csname`, just taken, spells."""
        ahead = [t.text for t in self.stream.waiting[:-_LONGEST_NAME:-1]]
        name = ahead[: ahead.index(r"\endcsname")] if r"\endcsname" in ahead else [END_OF_FILE]
        if {END_OF_FILE, "{", "}", r"\csname"}.intersection(name):
            return None
        return self._named(token, self.stream.until(token, [r"\endcsname"]))

    def _call_computed(self, token: Token) -> Token | None:
        command = self._computed(token)
        self.stream.push([command] if command else [])
        return None if command else token

    def _expand_after(self, token: Token) -> Token | None:
        if self.stream.peek() in (END_OF_FILE, "{", "}"):
            return token
        first = self.stream.single()
        opening = self.stream.accept(r"\csname")
        command = self._computed(opening) if opening else None
        self.stream.push([first, *filter(None, [command or opening])])
        return None if command else token

    def _declare_theorem(self, token: Token) -> Token:
        """The declaration comes through as written, also from a file whose text is left out."""
        arguments = [star] if (star := self.stream.accept("*")) else []
        for remaining in reversed(range(THEOREM_DECLARATIONS[token.text] + 1)):
            if (option := self.stream.optional()) is not None:
                arguments += [*made_at(token, "["), *option, *made_at(token, "]")]
            if remaining:
                arguments += [*made_at(token, "{"), *self.stream.argument(), *made_at(token, "}")]
        self.files.show([argument._replace(frozen=True) for argument in arguments], token)
        return token

    def _space(self, token: Token) -> Token | None:
        spaces = spacing.read_space(token, self.stream, starts_cell=self.previous in ("&", r"\\", "{"))
        self.stream.push(spaces or [])
        return None if spaces else token

    def _ensure_math(self, token: Token) -> None:
        opening, closing = ([], []) if self.in_math else (made_at(token, r"\("), made_at(token, r"\)"))
        self.stream.push([*opening, *self.stream.argument(), *closing])

    def _only(self, token: Token) -> None:
        slides = joined(self.stream.optional("<", ">") or [])
        shown = self.stream.argument()
        if slides and not slides.endswith("-"):  # it is gone from the later slides
            shown = [*made_at(token, r"\overlay@", "{"), *shown, *made_at(token, "}")]
        self.stream.push(shown)
