"""Reads a `.deriv` file, and the files that it uses."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from os.path import isdir, isfile, realpath
from pathlib import Path

from pacsym.errors import InputError, Place
from pacsym.files import read_text, shipped_derivations
from pacsym.language.blocks import BlockReader, read_definition, read_string
from pacsym.language.document import Block, Document, as_lemma
from pacsym.language.elaborator import Definition, Elaborator
from pacsym.language.limits import MAX_USE_DEPTH
from pacsym.language.messages import did_you_mean, error_at
from pacsym.language.scope import Scope
from pacsym.language.sections import Section, sections
from pacsym.language.syntax import parse
from pacsym.language.tokens import logical_lines
from pacsym.language.tree import Node, Token, words
from pacsym.terms.claim import LIBRARY_PREFIX, Claim
from pacsym.terms.lemmas import Lemmas, Unread


def read_document(path: Path) -> Document:
    return parse_document(read_text(path), path)


def read_all(paths: Sequence[Path]) -> dict[Path, Document]:
    """A file that several of them use is read once."""
    finished: dict[str, _Contents] = {}
    documents = {}
    for path in paths:
        contents = finished.get(realpath(path))
        if contents is None or contents.document.path != path:  # its places must name it as the user did
            contents = _FileReader(read_text(path), path, finished, ()).read()
            finished.setdefault(realpath(path), contents)
        documents[path] = contents.document
    return documents


def parse_document(text: str, path: Path) -> Document:
    """`path` is named in places, and `use` starts from its folder."""
    return _FileReader(text, Path(path), {}, ()).read().document


@cache
def library_files() -> tuple[Path, ...]:
    """The axioms, then the shipped library in the order in which it is proved."""
    folder = shipped_derivations()
    return (*folder.glob("axioms.deriv"), *sorted((folder / "library").glob("*.deriv")))


def library_documents() -> list[Document]:
    return [_library_file(path).document for path in library_files()]


@cache
def library_sections() -> dict[str, Section]:
    """The axioms and the library's theorems as text, in file order, under their keys as lemmas."""
    found: dict[str, Section] = {}
    for path in library_files():
        for section in sections(read_text(path), path):
            if found.setdefault(LIBRARY_PREFIX + section.name, section) is not section:
                raise InputError(f"the library has two results named '{section.name}'", section.place)
    return {key: section for key, section in found.items() if section.kind in ("axiom", "theorem")}


@cache
def library_lemmas() -> Lemmas:
    """Each is read from its source at its first use, so no stored copy of a statement has to be trusted."""
    listed = library_sections().items()
    return Lemmas({key: Unread(partial(_library_lemma, key), section.tags) for key, section in listed})


@cache
def library_block(key: str) -> Block:
    section = library_sections()[key]
    return _FileReader(section.alone, section.path, {}, ()).read().results[section.name]


@cache
def _library_lemma(key: str) -> Claim:
    lemma = as_lemma(library_block(key))
    assert lemma, "each axiom and theorem has a step"
    return lemma


def library_result(name: str, before: Place | None = None) -> Block | None:
    """A line of the library sees only the results before it."""
    key = LIBRARY_PREFIX + name.removeprefix(LIBRARY_PREFIX)
    if (section := library_sections().get(key)) is None:
        return None
    is_seen = not before or (_rank(section.path), section.line) < (_rank(Path(before.file)), before.line)
    return library_block(key) if is_seen else None


@cache
def _rank(path: Path) -> int:
    """Its position among the files of the library. Any other file comes after them."""
    return [*map(realpath, library_files()), realpath(path)].index(realpath(path))


@cache
def _files_that_define() -> list[Path]:
    return [path for path in library_files() if re.search(r"^define\b", read_text(path), re.MULTILINE)]


@dataclass
class _Contents:
    """A file's document, and the names that using the file brings in."""

    document: Document
    definitions: dict[str, Definition] = field(default_factory=dict)
    results: dict[str, Block] = field(default_factory=dict)


@cache
def _library_file(path: Path) -> _Contents:
    return _FileReader(read_text(path), path, {}, ()).read()


class _FileReader:
    def __init__(self, text: str, path: Path, finished: dict[str, _Contents], users: Sequence[Path]) -> None:
        self._text, self._path = text, path
        self._finished = finished  # so that a file that is used twice is read once
        self._trail = (*users, path)
        self._definitions: dict[str, Definition] = {}
        self._own_definitions: set[str] = set()
        self._results: dict[str, Block] = {}
        self._blocks: list[Block] = []
        self._uses: dict[str, Document] = {}
        self._block: BlockReader | None = None
        self._elaborator = Elaborator(error_at, len(text))

    def read(self) -> _Contents:
        try:
            for tokens in logical_lines(self._text):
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
        return Scope(self._definitions, self._elaborator, lambda: self._library_definitions)

    @cached_property
    def _library_definitions(self) -> dict[str, Definition]:
        """A file of the library sees only the files before it."""
        earlier = (path for path in _files_that_define() if _rank(path) < min(map(_rank, self._trail)))
        return {name: found for path in earlier for name, found in _library_file(path).definitions.items()}

    def _find_result(self, name: str) -> Block | None:
        assert self._block
        here = Place(str(self._path), self._block.keyword.line)
        return self._results.get(name) or library_result(name, here)

    def _start_block(self, header: Node) -> None:
        keyword, name = words(header)
        if keyword == "axiom" and realpath(self._path) != realpath(shipped_derivations() / "axioms.deriv"):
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
                cause = f"this brings in a second definition of '{name}'"
                raise error_at(written, cause, "rename one of them")
        for name, block in contents.results.items():
            if (other := self._results.setdefault(name, block)) is not block:
                cause = f"this brings in a second result named '{name}': {other.place} and {block.place}"
                raise error_at(written, cause, "rename one of them")
        self._uses[realpath(path)] = contents.document

    def _read_used(self, path: Path, written: Token) -> _Contents:
        if not isfile(path):
            folder = path.parent if isdir(path.parent) else self._path.parent
            hint = did_you_mean(path.name, (other.name for other in folder.glob("*.deriv")))
            cause = f"there is no file {path}"
            raise error_at(written, cause, hint or "the path starts from this file's folder")
        identity = realpath(path)
        if identity in map(realpath, self._trail):
            cycle = " -> ".join(file.name for file in (*self._trail, path))
            raise error_at(written, f"files use each other in a cycle: {cycle}", "remove one 'use'")
        if len(self._trail) > MAX_USE_DEPTH:
            raise error_at(written, f"files use each other more than {MAX_USE_DEPTH} deep")
        if identity not in self._finished:
            self._finished[identity] = _FileReader(read_text(path), path, self._finished, self._trail).read()
        return self._finished[identity]
