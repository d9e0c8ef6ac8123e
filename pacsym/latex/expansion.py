"""Expands macros and follows `\\input`, giving the tokens that TeX would typeset."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pacsym.errors import InputError, Place
from pacsym.files import read_text
from pacsym.latex.macros import DEFINERS, OPAQUE, PACKAGES, STANDARD, Macro
from pacsym.latex.stream import END_OF_FILE, Stream, unclosed
from pacsym.latex.tokens import DIRECTIVE, PARAGRAPH, SPACE, Source, Token, joined, tokenize
from pacsym.latex.vocabulary import FUNCTIONS

MAX_MACRO_DEPTH = 200
MAX_TOKENS_FROM_ONE_MACRO = 200_000
MAX_TOKENS = 5_000_000
MAX_FILES = 2_000

_UNDECIDED = {
    "\\if" + name for name in ("", "x", "num", "dim", "defined", "csname", "case", "odd", "pdf", "cat")
}
_TWO_BRANCHES = (r"\ifthenelse", r"\iftoggle", r"\ifbool", r"\ifdef", r"\@ifundefined", r"\IfFileExists")
_LEAVE_SCOPE = r"\leave@"
_PREDEFINED = FUNCTIONS - {r"\erf", r"\erfc"} | {r"\ln", r"\max", r"\min", r"\Pr"}


def read_source(path: Path, encoding: str) -> Source:
    try:
        text = read_text(path, encoding)
    except InputError as error:
        if isinstance(error.__cause__, UnicodeError):
            hint = f"{error.hint}, or name its encoding, as in --encoding latin9"
            raise InputError(error.cause, error.place, hint) from error
        raise
    return Source(text, Place(str(path)))


class Expander:
    """Iterating gives the tokens. `\\begin{name}` and `\\end{name}` each come as one."""

    def __init__(self, path: Path | None = None, encoding: str = "utf-8-sig") -> None:
        self.stream = Stream()
        self.macros = dict(STANDARD)
        self.in_math = False
        self.braces: list[Token] = []
        self.french = False
        self.files_read: list[Path] = []
        self._encoding = encoding
        self._open_files = [path] if path else []
        self._scopes: list[dict[str, Macro | None]] = []  # what to restore at the end of each group
        self._switches = {r"\iftrue": True, r"\iffalse": False}
        self._conditions: list[bool] = []  # for each open \if, whether it was decided
        self._made = self._made_here = 0
        self._outermost: Token | None = None
        self._previous = ""
        self._commands: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\import", r"\subimport"), self._input),
            **dict.fromkeys((r"\usepackage", r"\RequirePackage", r"\documentclass"), self._use_package),
            **dict.fromkeys((r"\let", r"\LetLtxMacro", r"\NewCommandCopy"), self._let),
            r"\newif": self._new_switch,
            r"\ifmmode": self._condition,
            **dict.fromkeys(self._switches, self._condition),
            **dict.fromkeys(_TWO_BRANCHES, self._branches),
            _LEAVE_SCOPE: lambda _: self._leave_scope(),
            r"\only": self._only,
            r"\endinput": self._leave_file,
        }

    def expand(self, tokens: Sequence[Token]) -> Iterator[Token]:
        self.stream.push(tokens)
        waiting = self.stream.waiting
        while waiting:
            token = waiting.pop()
            text = token.text
            if text.startswith("\\") and text != PARAGRAPH:
                if kept := self._command(token):
                    self._previous = text
                    yield kept
            elif text == END_OF_FILE:
                self._open_files.pop()
            else:
                if text == "{":
                    self.braces.append(token)
                    self._scopes.append({})
                elif text == "}":
                    if not self.braces:
                        raise InputError("this '}' closes nothing", token.place)
                    self.braces.pop()
                    self._leave_scope()
                if text != SPACE:
                    self._previous = text
                yield token
        self.require_closed(0)

    def require_closed(self, depth: int) -> None:
        if len(self.braces) > depth:
            raise unclosed(self.braces[-1])

    def _command(self, token: Token) -> Token | None:
        """Carry out a command, or give back the token to typeset."""
        if token.text in (r"\begin", r"\end"):
            token = token._replace(text=f"{token.text}{{{joined(self.stream.argument())}}}")
        text = token.text
        macro = None if token.frozen else self.macros.get(text)
        # The author's own environments are groups too.
        if macro and text.startswith(r"\begin{"):
            self._scopes.append({})
        elif macro and text.startswith(r"\end{"):
            self.stream.push([token._replace(text=_LEAVE_SCOPE)])
        if macro and macro.opaque:
            # Not the command of the same name that the formula reader may know.
            return token._replace(text=text + "@") if self.in_math and text[-1] != "}" else token
        if macro:
            self._expand_macro(macro, token)
        elif text in self._commands:
            self._commands[text](token)
        elif text == r"\else" and self._conditions and self._conditions[-1]:
            self._conditions.pop()
            self._skip_branch()
        elif text == r"\fi" and self._conditions and self._conditions.pop():
            pass
        else:
            if text in _UNDECIDED:
                self._conditions.append(False)
            elif text.startswith((r"\begin{", r"\begingroup")):
                self._scopes.append({})
            elif text.startswith((r"\end{", r"\endgroup")):
                self._leave_scope()
            return token
        return None

    def _expand_macro(self, macro: Macro, call: Token) -> None:
        if call.depth == 0:
            self._outermost, self._made_here = call, 0
        tokens = macro.expand(call, self.stream)
        self._made += len(tokens) + 1
        self._made_here += len(tokens) + 1
        if call.depth > MAX_MACRO_DEPTH:
            raise InputError(f"the macro {call.text} is defined in terms of itself", call.place)
        if self._made_here > MAX_TOKENS_FROM_ONE_MACRO or self._made > MAX_TOKENS:
            start = self._outermost or call
            raise InputError(
                f"the macro {start.text} expands to too much text", start.place, "is it recursive?"
            )
        self.stream.push(tokens)

    def _leave_scope(self) -> None:
        for name, macro in (self._scopes.pop() if self._scopes else {}).items():
            if macro is None:
                self.macros.pop(name, None)
            else:
                self.macros[name] = macro

    def _set(self, name: str, macro: Macro, everywhere: bool = False) -> None:
        if name == r"\csname":  # the real name is computed
            return
        earlier = self.macros.get(name)
        if not all(self._conditions) and earlier and _meaning(earlier) != _meaning(macro):
            macro = OPAQUE  # which of the two holds depends on a condition that only TeX can decide
        if self._scopes and not everywhere:
            self._scopes[-1].setdefault(name, earlier)
        self.macros[name] = macro

    def _define(self, token: Token) -> None:
        everywhere = token.text in (r"\gdef", r"\xdef") or self._previous == r"\global"
        for name, macro in DEFINERS[token.text](self.stream):
            if token.text in (r"\edef", r"\xdef") and any(part in self.macros for part in _meaning(macro)):
                macro = OPAQUE
            if not (
                token.text.lower().startswith(r"\provide") and (name in self.macros or name in _PREDEFINED)
            ):
                self._set(name, macro, everywhere)

    def _let(self, token: Token) -> None:
        name = joined(self.stream.argument())
        self.stream.accept("=")
        if self.stream.peek() == END_OF_FILE:
            return
        [meaning, *_] = [self.stream.single()] if token.text == r"\let" else self.stream.argument() or [token]
        macro = self.macros.get(meaning.text) or Macro((), (meaning._replace(frozen=True),))
        self._set(name, macro, self._previous == r"\global")

    def _new_switch(self, token: Token) -> None:
        name = joined(self.stream.argument())
        self._switches[name] = False
        self._commands[name] = self._condition
        for value in (True, False):
            setter = f"\\{name[3:]}{str(value).lower()}"
            self._commands[setter] = lambda _, value=value: self._switches.update({name: value})  # type: ignore[misc]

    def _condition(self, token: Token) -> None:
        if self._switches.get(token.text, self.in_math) or self._skip_branch() == r"\else":
            self._conditions.append(True)

    def _branches(self, token: Token) -> None:
        """The braces of `\\ifthenelse` are no group: a macro defined in a branch outlives it."""
        _, first, second = (self.stream.argument() for _ in range(3))
        opening, middle, closing = (token._replace(text=text) for text in (r"\if", r"\else", r"\fi"))
        if self.in_math:
            self.stream.push([token._replace(text=token.text + "@")])
        else:
            self.stream.push([opening, *first, middle, *second, closing])

    def _skip_branch(self) -> str:
        depth, waiting = 0, self.stream.waiting
        while waiting and waiting[-1].text != END_OF_FILE:
            text = waiting.pop().text
            if depth == 0 and text in (r"\else", r"\fi"):
                return text
            depth += (text in _UNDECIDED or text in self._switches or text == r"\ifmmode") - (text == r"\fi")
        return END_OF_FILE

    def _only(self, token: Token) -> None:
        slides = joined(self.stream.optional("<", ">") or [])
        passing = self.in_math and slides and not slides.endswith("-")
        self.stream.push([token._replace(text=r"\overlay@")] * bool(passing) + self.stream.argument())

    def _leave_file(self, token: Token) -> None:
        while self.stream.waiting and self.stream.waiting[-1].text != END_OF_FILE:
            self.stream.waiting.pop()

    def _use_package(self, token: Token) -> None:
        options = joined(self.stream.optional() or [])
        self.french |= bool(re.search("french|francais", options))
        suffix = ".cls" if token.text == r"\documentclass" else ".sty"
        for name in reversed(re.findall(r"[^,\s]+", joined(self.stream.argument()))):
            self.macros.update(PACKAGES.get(name, {}))
            path = self._find(name + suffix)
            if path and path not in self.files_read:
                self._enter(path, token)

    def _input(self, token: Token) -> None:
        name = self._file_name()
        if token.text.endswith("import"):
            name = f"{name.rstrip('/')}/{self._file_name()}"
        if path := self._find(name + ".tex") or self._find(name):
            self._enter(path, token)
        elif DIRECTIVE.sub("", self._previous) == "skip":
            self.stream.push([token._replace(text=r"\skipped@")])
        else:
            hint = "if it holds no formulas or macros, put '% pacsym: skip' on the line before"
            raise InputError(f"cannot find the file '{name}'", token.place, hint)

    def _file_name(self) -> str:
        if self.stream.peek() == "{":
            tokens = self.stream.argument()
        else:
            tokens, waiting = [], self.stream.waiting
            while (
                waiting and not (tokens and waiting[-1].text == SPACE) and waiting[-1].text not in _AFTER_NAME
            ):
                tokens += [token for token in [waiting.pop()] if token.text != SPACE]
        inner = Expander()
        inner.macros = self.macros
        return joined(inner.expand(tokens)).strip('"')

    def _find(self, name: str) -> Path | None:
        # TeX looks from the main file's folder; `import` and `subfiles` look from the current file's.
        for file in self._open_files[:1] + self._open_files[-1:]:
            try:
                if (path := file.parent / name).is_file():
                    return path
            except OSError:
                continue
        return None

    def _enter(self, path: Path, token: Token) -> None:
        if any(path.samefile(other) for other in self._open_files):
            cycle = " -> ".join(file.name for file in [*self._open_files, path])
            raise InputError(f"these files include each other: {cycle}", token.place)
        tokens = tokenize(read_source(path, self._encoding))
        self._made += len(tokens)
        self.files_read.append(path)
        if len(self.files_read) > MAX_FILES or self._made > MAX_TOKENS:
            cause = f"the document has more than {MAX_FILES:,} files or {MAX_TOKENS:,} words"
            raise InputError(cause, token.place, "check its parts one at a time")
        self._open_files.append(path)
        self.stream.push([*tokens, token._replace(text=END_OF_FILE)])

    @property
    def in_main_file(self) -> bool:
        return len(self._open_files) <= 1


_AFTER_NAME = (END_OF_FILE, PARAGRAPH, "}", r"\relax")


def _meaning(macro: Macro) -> list[str | int]:
    return [part if isinstance(part, int) else part.text for part in macro.body]
