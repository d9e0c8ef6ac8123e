"""The lemmas that a proof may use. Most proofs use a few, so those of the library are read on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from pacsym.terms.claim import Claim
from pacsym.terms.term import Term


class Unread(NamedTuple):
    """A lemma that is still text."""

    read: Callable[[], Claim]
    kinds: frozenset[str]  # holds the kind of each of its tags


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

    def tagged(self, kind: str) -> Iterator[tuple[str, Term]]:
        """The key of each lemma that has this tag, and the term that the tag is on."""
        for key, entry in self._entries.items():
            if not isinstance(entry, Unread) or kind in entry.kinds:
                yield from ((key, tag.pattern) for tag in self[key].tags if tag.kind == kind)
