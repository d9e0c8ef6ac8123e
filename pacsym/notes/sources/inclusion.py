"""Follows `\\input` and its kin. When one chapter of a book is read, the others give only definitions."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from pacsym.errors import InputError
from pacsym.notes.options import is_markdown
from pacsym.notes.sources.formats import tokens_of
from pacsym.notes.sources.macros import OPAQUE, PACKAGES, Macro
from pacsym.notes.sources.skimming import skim
from pacsym.notes.sources.stream import END_OF_FILE
from pacsym.notes.sources.tokens import (
    DEFINITIONS,
    DIRECTIVE,
    PARAGRAPH,
    SPACE,
    Token,
    joined,
    made_at,
    read_source,
)

if TYPE_CHECKING:
    from pacsym.notes.sources.expansion import MacroExpander

MAX_FILES = 2_000
SKIPPED = r"\skipped@"

_BEGIN_DOCUMENT, _END_DOCUMENT = r"\begin{document}", r"\end{document}"
_AFTER_NAME = (END_OF_FILE, PARAGRAPH, "}", r"\relax")
_IMPORTS = [f"\\{sub}{name}" for sub in ("", "sub") for name in ("import", "inputfrom", "includefrom")]
_LOADING = (r"\usepackage", r"\RequirePackage", r"\documentclass", r"\LoadClass")
_PACKAGE = re.compile(r"\.(sty|cls|clo|def|cfg|fd|code\.tex)$")
# Drawings, and the lists that TeX writes for itself.
_GENERATED = re.compile(
    r"\.(ps(tex)?_t|pdf(tex)?_t|(pdf|e?ps)_tex|pspdftex|pstricks|pgf|tikz|eepic|bbl|ind|toc|aux)(\.tex)?$"
)
_FIGURES = {"figure", "figure*", "subfigure", "wrapfigure", "marginfigure", "tikzpicture", "picture"}
_OF_THE_DISTRIBUTION = re.compile(
    r"(glyphtounicode(-cmr)?|xy|xypic|epsf|psfig|amssym|pdfcolor|supp-pdf|insbox|random|pictex|p(re|ost)pictex"
    r"|pstricks|tikz|binhex|ushyphex|cyracc)(\.tex)?"
)


@dataclass
class OpenFile:
    path: Path | None
    imports: tuple[Path, ...] = ()  # the folders of the `\import`s that led here, the last first
    shows_text: bool = True
    shows_annotations: bool = True
    is_markdown: bool = False
    conditions: int = 0  # how many were open at its start
    is_document: bool = False  # it has a preamble of its own, as a subfile has
    is_chapter: bool = False


@dataclass(frozen=True)
class Chapter:
    path: Path
    tokens: list[Token]
    start: Token
    annotations: list[Token]  # those of its own preamble


class IncludedFiles:
    def __init__(self, expander: MacroExpander, path: Path | None, encoding: str) -> None:
        self._expander, self._stream, self._encoding = expander, expander.stream, encoding
        self.open = [OpenFile(path, is_markdown=bool(path and is_markdown(path)))]
        self.read: list[Path] = []  # without those that gave only their definitions
        self.chapter: Chapter | None = None  # until it is reached
        self._count = 0
        self._at_end: list[Token] = []
        self._only: set[str] | None = None  # what `\includeonly` lists
        self._packages: set[Path] = set()
        self._preamble: dict[str, Macro] | None = None  # its macros, once it has ended
        self.commands: dict[str, Callable[[Token], Token | None]] = {
            **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\subfileinclude"), self._input),
            r"\includeonly": self._include_only,
            **dict.fromkeys(_IMPORTS, self._import),
            **dict.fromkeys(_LOADING, self._use_package),
            **dict.fromkeys((r"\IfFileExists", r"\InputIfFileExists"), self._if_exists),
            r"\AtEndDocument": self._keep_for_the_end,
            r"\endinput": self._end_input,
            _BEGIN_DOCUMENT: self._begin_document,
            _END_DOCUMENT: self._end_document,
            DEFINITIONS: lambda _: self._open_part(shown=False),
        }

    def show(self, tokens: Sequence[Token], origin: Token) -> None:
        """These tokens come next, and come through whatever file they are in."""
        if not self.open[-1].shows_text:
            self._open_part(shown=True)
            tokens = [*tokens, *made_at(origin, END_OF_FILE)]
        self._stream.push(tokens)

    def leave(self) -> None:
        file = self.open.pop()
        # What is still open at the end of a package was no conditional.
        if file.path and file.path != self.open[-1].path and _PACKAGE.search(file.path.name):
            del self._expander.conditions.open[file.conditions :]
        if file.is_chapter:
            self._stream.waiting.clear()

    def enter_pending_chapter(self) -> bool:
        """A chapter that its book does not include has no place among the book's redefinitions."""
        if not self.chapter:
            return False
        macros = self._expander.macros
        for name, macro in (self._preamble or {}).items():
            if name != r"\input@path" and name in macros and macros[name].meaning != macro.meaning:
                macros[name] = OPAQUE
        self._expander.require_closed(0)
        self._enter_chapter(self.chapter, ())
        return True

    def _enter_chapter(self, chapter: Chapter, imports: tuple[Path, ...]) -> None:
        self.chapter = None
        self._expander.braces.clear()
        self._expander.environments.clear()
        self._expander.conditions.open.clear()
        self._push(OpenFile(chapter.path, imports, is_chapter=True), chapter.tokens, chapter.start, True)
        if self._preamble is None:
            self.show([*chapter.annotations, *made_at(chapter.start, _BEGIN_DOCUMENT)], chapter.start)

    def _open_part(self, shown: bool) -> None:
        """What comes before the next END_OF_FILE is a part of the current file."""
        part = replace(self.open[-1], is_document=False, is_chapter=False)
        self.open.append(replace(part, shows_text=shown, shows_annotations=shown))

    def _begin_document(self, token: Token) -> Token | None:
        file = self.open[-1]
        if file.is_document:
            file.shows_text = file.shows_annotations
            return None
        if self._preamble is not None:
            return token
        if self.chapter and self.chapter.annotations:
            self._stream.push([*self.chapter.annotations, token])
            self.chapter = replace(self.chapter, annotations=[])
            return None
        self._preamble = dict(self._expander.macros)
        self._expander.select_language(token, "french" if self._expander.french else "english")
        if self.chapter:
            for file in self.open:
                file.shows_text = file.shows_annotations = False
        self.show([], token)
        return token

    def _keep_for_the_end(self, _: Token) -> None:
        code = self._stream.argument()
        self._at_end += code * (not _PACKAGE.search(str(self.open[-1].path)))

    def _end_document(self, token: Token) -> Token | None:
        if self.open[-1].is_document or self.open[-1].is_chapter or self.chapter:
            self._stream.skip_file()
            return None
        waiting, self._at_end = self._at_end, []
        self._stream.push([*waiting, token] if waiting else [])
        return None if waiting else token

    def _end_input(self, token: Token) -> None:
        conditions, start = self._expander.conditions.open, self.open[-1].conditions
        if all(conditions[start:]):
            del conditions[start:]
            self._stream.skip_file()

    def _use_package(self, token: Token) -> None:
        options = joined(self._stream.optional() or [])
        self._expander.french |= bool(re.search("french|francais", options))
        suffix = ".cls" if token.text.lower().endswith("class") else ".sty"
        names = re.findall(r"[^,\s]+", joined(self._stream.argument()))
        if len(names) > 1:  # one at a time, so that each is read to its end before the next is opened
            self._stream.push([t for name in names for t in made_at(token, token.text, "{", name, "}")])
            return
        for name in names:
            self._expander.macros.update(PACKAGES.get(name, {}))
            path = self._find(name + suffix, self.open[-1].imports)
            if path and path.resolve() not in self._packages:
                self._packages.add(path.resolve())
                self._enter(path, token, self.open[-1].imports)

    def _input(self, token: Token) -> None:
        name = self._file_name()
        if token.text != r"\include" or self._only is None or name.removesuffix(".tex") in self._only:
            self._read(name, token, self.open[-1].imports)

    def _include_only(self, _: Token) -> None:
        """A chapter that is asked for by name is read all the same."""
        names = self._file_name()
        if not (self.chapter or self._expander.conditions.undecided or "\\" in names):
            self._only = {name.strip().removesuffix(".tex") for name in names.split(",")}

    def _import(self, token: Token) -> None:
        self._stream.accept("*")
        folder, name, imports = self._file_name(), self._file_name(), self.open[-1].imports
        main, current = (file.path.parent if file.path else Path() for file in (self.open[0], self.open[-1]))
        bases = [*imports[:1], main, current] if token.text.startswith(r"\sub") else [main, current]
        base = next((base for base in bases if os.path.isdir(base / folder)), main)
        self._read(name, token, (base / folder, *imports))

    def _if_exists(self, token: Token) -> None:
        name, first, second = self._file_name(), self._stream.argument(), self._stream.argument()
        found = bool(self._find_tex(name, self.open[-1].imports))
        if found and token.text == r"\InputIfFileExists":
            first += made_at(token, r"\input", "{", name, "}")
        # A package may be installed, though it is not beside the notes.
        exists = found or (None if _PACKAGE.search(name) else False)
        self._expander.conditions.choose(token, exists, first, second)

    def _read(self, name: str, token: Token, imports: tuple[Path, ...]) -> None:
        path = self._find_tex(name, imports)
        if path and not _GENERATED.search(path.name):
            own = (path.parent,) if token.text.startswith(r"\subfile") else ()
            self._enter(path, token, own + imports)
        elif DIRECTIVE.sub("", self._expander.previous) == "skip":
            self._stream.push([token._replace(text=SKIPPED)])
        elif not (path or self._holds_no_notes(name)):
            line = "<!-- pacsym: skip -->" if self.open[-1].is_markdown else "% pacsym: skip"
            hint = f"if it holds no formulas or macros, put '{line}' on the line before"
            hint = "" if self.open[-1].is_markdown and not self.open[-1].shows_text else hint
            raise InputError(f"cannot find the file '{name}'", token.place, hint)

    def _holds_no_notes(self, name: str) -> bool:
        return bool(
            _GENERATED.search(name)
            or _OF_THE_DISTRIBUTION.fullmatch(name)
            or (_PACKAGE.search(name) and "/" not in name)
            or _FIGURES.intersection(self._expander.environments[-4:])
        )

    def _file_name(self) -> str:
        if self._stream.peek() == "{":
            tokens = self._stream.argument()
        else:
            self._stream.skip_spaces()
            tokens, waiting = [], self._stream.waiting
            while waiting and waiting[-1].text not in (SPACE, *_AFTER_NAME):
                tokens.append(waiting.pop())
        # A space after a command's name is no part of the text.
        unseen = {n for n, before in enumerate(tokens, 1) if before.text[0] == "\\"}
        kept = [t for n, t in enumerate(tokens) if not (t.text == SPACE and n in unseen)]
        return self._expander.expanded_text(kept).strip('"')

    def _find_tex(self, name: str, imports: tuple[Path, ...]) -> Path | None:
        return self._find(name + ".tex", imports) or self._find(name, imports)

    def _find(self, name: str, imports: tuple[Path, ...]) -> Path | None:
        main, current = self.open[0].path, self.open[-1].path
        if not (main and current):
            return None
        listed = self._expander.macros.get(r"\input@path", OPAQUE).meaning
        more = [main.parent / folder for folder in re.findall(r"\{([^{}]*)\}", "".join(map(str, listed)))]
        paths = (folder / name for folder in (*imports, main.parent, *more, current.parent))
        return next(filter(os.path.isfile, paths), None)  # `Path.is_file` raises if a name is too long

    def _enter(self, path: Path, token: Token, imports: tuple[Path, ...]) -> None:
        if self.chapter and path.samefile(self.chapter.path):
            self._enter_chapter(self.chapter, imports)
            return
        chain = list(dict.fromkeys(file.path for file in self.open if file.path))
        if any(path.samefile(other) for other in chain):
            cycle = " -> ".join(file.name for file in [*chain, path])
            raise InputError(f"these files include each other: {cycle}", token.place)
        outer, source = self.open[-1], read_source(path, self._encoding)
        is_package = bool(_PACKAGE.search(path.name))
        if is_markdown(path) or outer.shows_annotations or is_package:
            tokens = tokens_of(path, source, self._encoding, is_included=True)
        else:
            tokens = skim(source, self._expander.effective)
        if outer.shows_annotations:
            self.read.append(path)
        self._count += 1
        if self._count > MAX_FILES or not self._expander.count(len(tokens)):
            cause = f"the document has more than {MAX_FILES:,} files, or too many words"
            raise InputError(cause, token.place, "check its parts one at a time")
        file = OpenFile(path, imports, outer.shows_text and not is_package, outer.shows_annotations)
        self._push(file, tokens, token, self._preamble is not None and outer.shows_text)

    def _push(self, file: OpenFile, tokens: Sequence[Token], origin: Token, in_document: bool) -> None:
        file.is_markdown = bool(file.path and is_markdown(file.path))
        file.conditions = len(self._expander.conditions.open)
        if in_document and any(token.text == r"\documentclass" for token in tokens):
            file.is_document, file.shows_text = True, False
        self.open.append(file)
        self._stream.push([*tokens, *made_at(origin, END_OF_FILE)])
