"""Puts the blocks of some documents in order, and resolves the names in them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pacsym.checker.supports import closure
from pacsym.errors import InputError, Place
from pacsym.language.document import Assumption, Block, Document, Step, as_lemma
from pacsym.language.messages import did_you_mean
from pacsym.language.reader import library_files, library_lemmas
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, Hint, UseLemma
from pacsym.terms.substitution import fits, retyped
from pacsym.terms.term import var
from pacsym.terms.types import INT, REAL, Mismatch, function_type
from pacsym.terms.unification import types_given

MAX_UNHINTED_LEMMAS = 40


@dataclass(frozen=True)
class ResolvedHints:
    """A step's hints, sorted by what they name."""

    for_prover: tuple[Hint, ...] = ()  # each lemma under its key
    haves: tuple[int, ...] = ()  # positions among the block's steps
    entries: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class LinkClaim:
    """`assume A from NAME, ...`, which asks for a proof of A."""

    assumption: Assumption
    claim: Claim  # from the assumptions before it
    entries: tuple[Entry, ...]
    library: tuple[str, ...]  # the keys of the names that are the library's

    @property
    def place(self) -> Place:
        return self.assumption.place


@dataclass(eq=False)
class Entry:
    """A block, and the others that it may depend on."""

    block: Block
    index: int
    key: str  # its name as a lemma
    lemma: Claim | None
    listed: bool  # its file was asked for, not only used
    offered: tuple[Entry, ...] = field(default=(), repr=False)
    hints: list[ResolvedHints] = field(default_factory=list, repr=False)
    links: list[LinkClaim] = field(default_factory=list, repr=False)
    repairs: tuple[Entry, ...] = field(default=(), repr=False)

    @property
    def in_library(self) -> bool:
        return self.key.startswith(LIBRARY_PREFIX)

    @property
    def modelled_on(self) -> tuple[Entry, ...]:
        return tuple(dict.fromkeys(other for link in self.links for other in link.entries))


_Scope = dict[str, Entry]  # the results that a name may stand for


def plan(documents: Sequence[Document], only: Sequence[Block] | None = None) -> list[Entry]:
    """The documents' blocks and those that they may need, each after all that it may use.

    With `only`, no other block is wanted for its own sake.
    """
    planner = _Planner(documents)
    for document in sorted(documents, key=planner.rank):
        planner.add(document)
    wanted = {block.place for block in only or ()}
    asked = [e for e in planner.entries if e.listed and (only is None or e.block.place in wanted)]
    needed = set(closure(asked, _needed_by))
    entries = [entry for entry in planner.entries if entry in needed]
    for index, entry in enumerate(entries):
        entry.index = index
    return entries


def _needed_by(entry: Entry) -> list[Entry]:
    hinted = [other for hints in entry.hints for other in hints.entries]
    return [*entry.offered, *hinted, *entry.modelled_on, *entry.repairs]


def unknown_name(what: str, name: str, names: Iterable[str], place: Place, otherwise: str) -> InputError:
    hint = did_you_mean(name, {other.removeprefix(LIBRARY_PREFIX) for other in names} - {name}) or otherwise
    return InputError(f"there is no {what} named '{name}'", place, hint)


class _Planner:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.entries: list[Entry] = []
        self._library = {path.resolve(): rank for rank, path in enumerate(library_files())}
        self._asked = {document.path.resolve(): document for document in reversed(documents)}
        self._scopes: dict[Path, _Scope] = {}

    def rank(self, document: Document) -> int:
        """The library comes first and in its own order, since all else may use it."""
        return self._library.get(document.path.resolve(), len(self._library))

    def add(self, document: Document) -> _Scope:
        """Plan a document once, and return the results that it gives to those that use it."""
        path = document.path.resolve()
        if path in self._scopes:
            return self._scopes[path]
        document = self._asked.get(path, document)
        scope: _Scope = {}
        for used in document.uses:
            scope |= self.add(used)
        prefix = LIBRARY_PREFIX if path in self._library else ""
        latest = _latest([entry for entry in scope.values() if _is_offered(entry)])
        own, lemmas = [], library_lemmas()
        for block in document.blocks:
            if block.kind == "axiom":
                continue
            lemma = None if block.kind == "erratum" else as_lemma(block)
            entry = Entry(block, len(self.entries), prefix + block.name, lemma, path in self._asked)
            entry.offered = tuple(latest) if block.steps and block.kind != "cited" else ()
            _resolve(entry, scope, document)
            self.entries.append(entry)
            own.append(entry)
            scope[block.name] = entry
            if _is_offered(entry):
                latest = _latest([*latest, entry])
        for entry in own:
            names = [n for n in entry.block.repairs if n in scope or LIBRARY_PREFIX + n not in lemmas]
            entry.repairs = tuple(_repair(name, entry.block, scope) for name in names)
        self._scopes[path] = scope
        return scope


def _is_offered(entry: Entry) -> bool:
    return entry.lemma is not None and not entry.in_library


def _latest(entries: list[Entry]) -> list[Entry]:
    """A tagged lemma stays on offer, however many follow it."""
    older, latest = entries[:-MAX_UNHINTED_LEMMAS], entries[-MAX_UNHINTED_LEMMAS:]
    return [entry for entry in older if entry.block.tags] + latest


def _resolve(entry: Entry, scope: _Scope, document: Document) -> None:
    haves: dict[str, int] = {}
    for position, step in enumerate(entry.block.steps):
        entry.hints.append(_hints_of(step, entry, haves, scope, document))
        if step.name:
            haves[step.name] = position
    for position, assumption in enumerate(entry.block.assumptions):
        if assumption.modelled_on:
            entry.links.append(_link(position, entry, scope, document))


def _link(position: int, entry: Entry, scope: _Scope, document: Document) -> LinkClaim:
    *before, assumption = entry.block.assumptions[: position + 1]
    entries, library = [], []
    for name in assumption.modelled_on:
        if name not in scope and (key := _library_key(name, entry, assumption.place)):
            library.append(key)
        else:
            entries.append(_earlier(name, scope, document, assumption.place, "result", scope))
    claim = Claim(tuple(other.formula for other in before), assumption.formula)
    return LinkClaim(assumption, claim, tuple(entries), tuple(library))


def _hints_of(
    step: Step, entry: Entry, haves: dict[str, int], scope: _Scope, document: Document
) -> ResolvedHints:
    for_prover: list[Hint] = []
    positions, entries = [], []
    for hint in step.hints:
        if not isinstance(hint, UseLemma):
            for_prover.append(hint)
        elif hint.name in haves:
            positions.append(haves[hint.name])
        elif hint.name not in scope and (key := _library_key(hint.name, entry, step.place)):
            for_prover.append(_with_key(hint, key, library_lemmas()[key], step.place))
        else:
            names = () if hint.name in scope else (*haves, *scope, *library_lemmas())
            other = _earlier(hint.name, scope, document, step.place, "theorem, axiom or 'have'", names)
            if other.lemma is None:
                mend = f"write 'assume ... from {hint.name}' for what it justifies"
                raise InputError(f"'{hint.name}' states no formula, so it is no lemma", step.place, mend)
            for_prover.append(_with_key(hint, other.key, other.lemma, step.place))
            if not other.in_library:
                entries.append(other)
    return ResolvedHints(tuple(for_prover), tuple(positions), tuple(entries))


def _library_key(name: str, entry: Entry, place: Place) -> str | None:
    key = name if name.startswith(LIBRARY_PREFIX) else LIBRARY_PREFIX + name
    if key not in library_lemmas():
        return None
    keys = list(library_lemmas())
    if entry.key in keys and keys.index(key) >= keys.index(entry.key):
        raise InputError(f"'{name}' does not come before this step in the library", place, "move it up")
    return key


def library_hints(hints: Iterable[Hint], place: Place) -> tuple[Hint, ...]:
    """The hints of a claim that stands alone, which can name only the library's results."""
    lemmas = library_lemmas()

    def resolved(hint: UseLemma) -> UseLemma:
        key = LIBRARY_PREFIX + hint.name.removeprefix(LIBRARY_PREFIX)
        if key not in lemmas:
            raise unknown_name("theorem or axiom", hint.name, lemmas, place, "name one of the library")
        return _with_key(hint, key, lemmas[key], place)

    return tuple(resolved(hint) if isinstance(hint, UseLemma) else hint for hint in hints)


def _with_key(hint: UseLemma, key: str, lemma: Claim, place: Place) -> UseLemma:
    variables = {variable.name: variable for variable in lemma.variables}
    types = types_given(variables, hint.values)
    for name, value in hint.values:
        if name not in variables:
            mend = f"its variables are {', '.join(variables)}" if variables else "it has none"
            raise InputError(f"'{hint.name}' has no variable named '{name}'", place, mend)
        wanted = retyped(variables[name], types).type
        # Whether a number is an integer is for the prover to show.
        widened = function_type(wanted.parameters, REAL) if wanted.result is INT else wanted
        if not fits(var(name, widened), value):
            raise InputError(f"for '{name}' in '{hint.name}', {Mismatch(0, value.type, wanted)}", place)
    return replace(hint, name=key)


def _earlier(
    name: str, scope: _Scope, document: Document, place: Place, what: str, names: Iterable[str]
) -> Entry:
    if name not in scope:
        if any(block.name == name for block in document.blocks):
            raise InputError(f"'{name}' does not come before this line", place, "only earlier results count")
        raise unknown_name(what, name, names, place, "state it earlier, or 'use' its file")
    if scope[name].block.kind == "erratum":
        raise InputError(f"'{name}' is an erratum, so nothing can rest on it", place, "name its repair")
    return scope[name]


def _repair(name: str, erratum: Block, scope: _Scope) -> Entry:
    if name not in scope:
        raise unknown_name("repair", name, scope, erratum.place, "state it in this file, or 'use' its file")
    if scope[name].block.kind == "erratum":
        raise InputError(f"'{name}' is an erratum, so it repairs nothing", erratum.place)
    return scope[name]
