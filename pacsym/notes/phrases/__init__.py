"""The phrases of each language, read from the tables beside this file."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

SLOT, SIZE, SPACE = "$", "$×$", "$ℝ$"
PROPERTY, RESULT, UNKNOWN = "property", "result", "unknown"
_MEANINGS = "meanings.toml"
# These lists act as another does, and their own name says what more they do.
_VARIANTS = {
    "then": "conclude",
    "write": "define",
    "start": "define",
    "given": "for",
    "first": "suppose",
    "that": "plain",
    "lifted": "general",
    **dict.fromkeys(("negating", "degrees", "unique", "relative"), UNKNOWN),
    **dict.fromkeys(
        ("hedge", "aside", "dependence", "varying", "noncommutative", "modular", "widening"), "loaded"
    ),
    **dict.fromkeys(("quantity", "other_norm", "other_product", "structure", "constraining"), "loaded"),
    **dict.fromkeys(("euclidean", "held"), "plain"),
}


@dataclass(frozen=True)
class Meaning:
    name: str
    sort: str = ""
    says: Sequence[str] = ()
    custom: Sequence[str] = ()
    presumes: Sequence[str] = ()
    partial: bool = False
    written: Sequence[str] = ()


@dataclass(frozen=True)
class PhraseTag:
    """What a phrase does: a cue, a kind of word, `property` or `result`; and the name of its list."""

    kind: str
    name: str = ""


_UNTAGGED = PhraseTag(UNKNOWN)


@dataclass(frozen=True, eq=False)
class Language:
    phrases: Mapping[tuple[str, ...], PhraseTag]
    longest: Mapping[str, int]  # the longest phrase that starts with each word

    def tagged(self, words: Sequence[str]) -> Iterator[tuple[PhraseTag, int, int]]:
        """Each phrase, with its start and end."""
        start, words = 0, tuple(words)
        while start < len(words):
            end = min(start + self.longest.get(words[start], 1), len(words))
            while (tag := self.phrases.get(words[start:end])) is None and end > start + 1:
                end -= 1
            yield tag or _UNTAGGED, start, end
            start = end


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _spellings(pattern: str) -> Iterator[tuple[str, ...]]:
    pieces = re.split(r"\(([^()]*)\)", pattern)
    for choice in product(*[piece.split("|") if n % 2 else [piece] for n, piece in enumerate(pieces)]):
        yield tuple("".join(choice).split())


@cache
def meanings() -> dict[str, Meaning]:
    return {name: Meaning(name, **fields) for name, fields in _table(_MEANINGS).items()}


@cache
def laws() -> dict[str, Meaning]:
    return {name: meaning for meaning in meanings().values() for name in meaning.written}


def language_from(table: Mapping[str, Any]) -> Language:
    words = table["words"] | table["cues"]
    lists = [(PhraseTag(_VARIANTS.get(name, name), name), patterns) for name, patterns in words.items()]
    properties = table["properties"].items()
    lists += [(PhraseTag(PROPERTY, meanings()[name].name), patterns) for name, patterns in properties]
    lists += [(PhraseTag(RESULT, name), patterns) for name, patterns in table["results"].items()]
    phrases = {words: tag for tag, patterns in lists for pattern in patterns for words in _spellings(pattern)}
    longest = {words[0]: len(words) for words in sorted(phrases, key=len)}
    return Language(phrases, longest)


@cache
def tables() -> tuple[dict[str, Any], ...]:
    names = sorted(file.name for file in files(__package__).iterdir() if file.name.endswith(".toml"))
    return tuple(_table(name) for name in names if name != _MEANINGS)


@cache
def languages() -> tuple[Language, ...]:
    return tuple(map(language_from, tables()))


@cache
def part_kinds() -> dict[str, str]:
    """The kind of part that an environment or a heading of this name opens, in any language."""
    return {name: kind for table in tables() for kind, names in table["parts"].items() for name in names}


@cache
def settings() -> frozenset[str]:
    return frozenset(word for table in tables() for word in table["settings"])


@cache
def abbreviations() -> frozenset[str]:
    return frozenset(word for table in tables() for word in table["abbreviations"])
