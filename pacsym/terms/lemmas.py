"""The lemmas that a proof may use. Most proofs use a few, so those of the library are read on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from pacsym.terms.claim import Claim
from pacsym.terms.term import Term


class Unread(NamedTuple):
    """A lemma that is still text."""

    read: Callable[[], Claim]
    tags: frozenset[tuple[str, str]]  # holds the kind of each, with its operator or else with ""


class Lemmas(Mapping[str, Claim]):
    """By key, in the order in which they are stated."""

    def __init__(self, entries: Mapping[str, Claim | Unread]) -> None:
        self._entries: Mapping[str, Claim | Unread]
        self._entries = entries._entries if isinstance(entries, Lemmas) else entries

    def __getitem__(self, key: str) -> Claim:
        entry = self._entries[key]
        return entry.read() if isinstance(entry, Unread) else entry

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __or__(self, more: Mapping[str, Claim]) -> Lemmas:
        return Lemmas({**self._entries, **Lemmas(more)._entries})

    def only(self, keys: Iterable[str]) -> Lemmas:
        return Lemmas({key: self._entries[key] for key in keys})

    def tagged(self, kind: str, head: str) -> Iterator[tuple[str, Term]]:
        """The key of each lemma that has this tag on this operator, and the term that the tag is on."""
        wanted = {(kind, head), (kind, "")}
        for key, entry in self._with_tags:
            if not (isinstance(entry, Unread) and wanted.isdisjoint(entry.tags)):
                yield from ((key, on) for its_kind, on in self[key].tags if (its_kind, on.op) == (kind, head))

    @cached_property
    def _with_tags(self) -> list[tuple[str, Claim | Unread]]:
        return [(key, entry) for key, entry in self._entries.items() if entry.tags]
