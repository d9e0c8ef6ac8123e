"""Reads a `.deriv` file, and the files that it uses."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from lark import Token

from pacsym.errors import InputError
from pacsym.files import read_text, shipped_derivations
from pacsym.language.blocks import BlockReader, read_definition, read_string
from pacsym.language.document import Block, Document
from pacsym.language.elaborator import Definition, Elaborator
from pacsym.language.limits import MAX_USE_DEPTH
from pacsym.language.messages import did_you_mean, error_at
from pacsym.language.scope import Scope
from pacsym.language.syntax import Node, parse, words
from pacsym.language.tokens import logical_lines
from pacsym.terms.claim import LIBRARY_PREFIX


def read_document(path: Path) -> Document:
    return parse_document(read_text(path), path)


def parse_document(text: str, path: Path) -> Document:
    """`path` is named in places, and `use` starts from its folder."""
    return _FileReader(Path(path), {}, ()).read(text).document


def library_files() -> list[Path]:
    """The axioms, then the shipped library in the order in which it is proved."""
    folder = shipped_derivations()
    return [*folder.glob("axioms.deriv"), *sorted((folder / "library").glob("*.deriv"))]


def library_documents() -> list[Document]:
    return [_library_file(path).document for path in library_files()]


def library_result(name: str) -> Block | None:
    found = (_library_file(path).results.get(name.removeprefix(LIBRARY_PREFIX)) for path in library_files())
    return next(filter(None, found), None)


@dataclass
class _Contents:
    """A file's document, and the names that using the file brings in."""

    document: Document
    definitions: dict[str, Definition] = field(default_factory=dict)
    results: dict[str, Block] = field(default_factory=dict)


@cache
def _library_file(path: Path) -> _Contents:
    return _FileReader(path, {}, ()).read(read_text(path))


def _identity(path: Path) -> str:
    return os.path.realpath(path)


class _FileReader:
    def __init__(self, path: Path, finished: dict[str, _Contents], users: tuple[Path, ...]) -> None:
        self._path = path
        self._finished = finished  # so that a file that is used twice is read once
        self._trail = (*users, path)
        self._definitions: dict[str, Definition] = {}
        self._own_definitions: set[str] = set()
        self._results: dict[str, Block] = {}
        self._blocks: list[Block] = []
        self._uses: dict[str, Document] = {}
        self._block: BlockReader | None = None
        self._elaborator = Elaborator(error_at)
        self._library: _Contents | None = None

    def read(self, text: str) -> _Contents:
        self._elaborator = Elaborator(error_at, len(text))
        try:
            for tokens in logical_lines(text):
                self._line(tokens[0], parse(tokens, "line"))
            self._end_block()
        except InputError as error:
            place = error.place if error.place.file else replace(error.place, file=str(self._path))
            raise InputError(error.cause, place, error.hint) from None
        document = Document(self._path, tuple(self._blocks), tuple(self._uses.values()))
        return _Contents(document, self._definitions, self._results)

    def _line(self, keyword: Token, line: Node) -> None:
        indented = self._block and (keyword.column or 0) > (self._block.keyword.column or 0)
        if keyword.type in ("BLOCK", "USE") or (keyword.type == "DEFINE" and not indented):
            self._end_block()
            {"BLOCK": self._start_block, "USE": self._use, "DEFINE": self._define}[keyword.type](line)
        elif self._block:
            self._block.add(line)
        else:
            hint = "put 'theorem NAME' above it; a 'define' inside a theorem is indented"
            raise error_at(keyword, f"this '{keyword}' is outside any block", hint)

    def _scope(self) -> Scope:
        return Scope(self._definitions, self._elaborator, lambda: self._library_in_scope().definitions)

    def _library_in_scope(self) -> _Contents:
        """A file of the library sees only the files before it."""
        if self._library is None:
            self._library = _Contents(Document(self._path, ()))
            for path in library_files():
                if _identity(path) in map(_identity, self._trail):
                    break
                self._library.definitions |= _library_file(path).definitions
                self._library.results |= _library_file(path).results
        return self._library

    def _find_result(self, name: str) -> Block | None:
        own = self._results.get(name)
        return own or self._library_in_scope().results.get(name.removeprefix(LIBRARY_PREFIX))

    def _start_block(self, header: Node) -> None:
        keyword, name = words(header)
        if keyword == "axiom" and _identity(self._path) != _identity(shipped_derivations() / "axioms.deriv"):
            hint = "write 'cited' with a source, or 'theorem'"
            raise error_at(keyword, "only pacsym's own axioms.deriv may hold an axiom", hint)
        if name in self._results:
            cause = f"there is already a result named '{name}', at {self._results[name].place}"
            raise error_at(name, cause, "rename one of them")
        self._block = BlockReader(header, str(self._path), self._scope(), self._find_result)

    def _end_block(self) -> None:
        if self._block:
            block = self._results[str(self._block.name)] = self._block.finish()
            self._blocks.append(block)
            self._block = None

    def _define(self, line: Node) -> None:
        name = words(line)[1]
        definition = read_definition(line, self._scope())
        if name in self._own_definitions or self._definitions.setdefault(str(name), definition) != definition:
            raise error_at(name, f"'{name}' is already defined", "rename one of them")
        self._own_definitions.add(name)

    def _use(self, line: Node) -> None:
        written = words(line)[1]
        path = self._path.parent / read_string(written).replace("\\", "/")
        contents = self._read_used(path, written)
        for name, definition in contents.definitions.items():
            if self._definitions.setdefault(name, definition) != definition:
                raise error_at(
                    written, f"this brings in a second definition of '{name}'", "rename one of them"
                )
        for name, block in contents.results.items():
            if (other := self._results.setdefault(name, block)) is not block:
                cause = f"this brings in a second result named '{name}': {other.place} and {block.place}"
                raise error_at(written, cause, "rename one of them")
        self._uses[_identity(path)] = contents.document

    def _read_used(self, path: Path, written: Token) -> _Contents:
        if not os.path.isfile(path):
            folder = path.parent if os.path.isdir(path.parent) else self._path.parent
            hint = did_you_mean(path.name, (other.name for other in folder.glob("*.deriv")))
            raise error_at(
                written, f"there is no file {path}", hint or "the path starts from this file's folder"
            )
        identity = _identity(path)
        if identity in map(_identity, self._trail):
            cycle = " -> ".join(file.name for file in (*self._trail, path))
            raise error_at(written, f"files use each other in a cycle: {cycle}", "remove one 'use'")
        if len(self._trail) > MAX_USE_DEPTH:
            raise error_at(written, f"files use each other more than {MAX_USE_DEPTH} deep")
        if identity not in self._finished:
            self._finished[identity] = _FileReader(path, self._finished, self._trail).read(read_text(path))
        return self._finished[identity]
