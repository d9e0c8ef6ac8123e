"""Cuts a sentence into the phrases of the language that explains most of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from pacsym.errors import Place
from pacsym.notes.document.parts import Inline, Item, Reference, Word
from pacsym.notes.phrases import (
    PROPERTY,
    RESULT,
    SIZE,
    SLOT,
    SPACE,
    UNKNOWN,
    Language,
    PhraseTag,
    languages,
    part_kinds,
)
from pacsym.notes.sources.math_mode import Display
from pacsym.notes.syntax.symbols import is_number_set

FORMULA, DISPLAY, REFERENCE = "formula", "display", "reference"
_OF = ("of", "de")
NOT_COMMUTING = "noncommutative"


class Phrase(NamedTuple):
    kind: str  # that of its tag; or formula, display, reference, or a mark of punctuation
    name: str
    items: Sequence[Item]

    @property
    def slots(self) -> list[Inline]:
        return [item for item in self.items if isinstance(item, Inline)]

    @property
    def is_adjective(self) -> bool:
        """As "$L$-smooth" and "$n \\times d$ matrix" are: its formula is not what it describes."""
        return self.kind == PROPERTY and (isinstance(self.items[0], Inline) or self.name == "matrix")

    @property
    def place(self) -> Place:
        return self.items[0].start.place


def items_of(phrases: Iterable[Phrase]) -> list[Item]:
    return [item for phrase in phrases for item in phrase.items]


def _word(item: Item) -> str:
    if isinstance(item, Inline):
        return (
            SIZE
            if len(item.nodes) == 3 and item.nodes[1].sign == r"\times" and not item.nodes[0].text.isupper()
            else SLOT
        )
    return item.text.lower() if isinstance(item, Word) else ""


def _is_space(item: Item) -> bool:
    return isinstance(item, Inline) and len(item.nodes) == 1 and is_number_set(item.nodes[0])


def _untagged(item: Item) -> str:
    if isinstance(item, Word):
        return UNKNOWN if item.text[0].isalnum() else item.text
    return {Inline: FORMULA, Display: DISPLAY, Reference: REFERENCE}[type(item)]


def says_absurd(items: Sequence[Item]) -> bool:
    """Whether a word of the sentence ends a proof by contradiction."""
    return not _absurd_words().isdisjoint(map(_word, items))


@cache
def _absurd_words() -> frozenset[str]:
    phrases = (phrase for language in languages() for phrase in language.phrases.items())
    return frozenset(words[0] for words, tag in phrases if tag.kind == "absurd" and len(words) == 1)


def names_other_sort(words: str) -> bool:
    """Whether words in a display, such as "for all matrices", say that its letters are no real constants."""
    spelt = re.findall(r"\w+", words.lower())
    tags = [tag for language in languages() for tag, _, _ in language.tagged(spelt)]
    has_sort = any(
        tag.kind == PROPERTY and tag.name in ("vector", "matrix", "foreign", "operator") for tag in tags
    )
    return has_sort or any(tag.name in (NOT_COMMUTING, "modular", "varying") for tag in tags)


@lru_cache(maxsize=2_000)
def _reading(language: Language, words: tuple[str, ...]) -> tuple[int, Sequence[tuple[PhraseTag, int, int]]]:
    """How many of the words it knows, and their phrases."""
    tags = tuple(language.tagged(words))
    return sum([end - start for tag, start, end in tags if tag.kind != UNKNOWN]), tags


class Tagger:
    """A sentence too short to tell is in the language of the one before."""

    def __init__(self) -> None:
        self._scores: dict[Language, float] = dict.fromkeys(languages(), 0.0)

    def phrases(self, items: Sequence[Item]) -> list[Phrase]:
        groups: list[list[Item]] = []  # a link does not part the words around it
        for item in items:
            if not (isinstance(item, Reference) and not item.label and groups):
                groups.append([])
            groups[-1].append(item)
        words = tuple([_word(group[0]) for group in groups])
        words = tuple(
            [
                SPACE if after and _is_space(group[0]) else word
                for word, group, after in zip(
                    words, groups, [False, *(w in _OF for w in words)], strict=False
                )
            ]
        )
        readings = {language: _reading(language, words) for language in self._scores}
        for language, (known, _) in readings.items():
            self._scores[language] = self._scores[language] / 4 + known
        best = max(self._scores, key=self._scores.__getitem__)
        return [
            Phrase(
                _untagged(groups[start][0]) if tag.kind == UNKNOWN else tag.kind,
                tag.name,
                [item for group in groups[start:end] for item in group],
            )
            for tag, start, end in readings[best][1]
        ]

    def proper_names(self, words: Sequence[str]) -> list[str]:
        """Those that are no ordinary words of a title, as far as the tables show."""
        tags = [(word, language.phrases.get((word,))) for word in words for language in self._scores]
        ordinary = {word for word, tag in tags if tag and tag.kind != RESULT}.union(part_kinds())
        return [word for word in words if word not in ordinary and len(word) > 3]
