"""What a question says, apart from its language and from the format in which it is written."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Formatter
from typing import TypeAlias

from pacsym.terms.term import Term

LANGUAGES = ("en", "fr")
SIGNS = {"<": "<", "<=": "≤", "=": "=", "!=": "≠", ">": ">", ">=": "≥"}


@dataclass(frozen=True)
class Phrase:
    """The same words in each language. Calling it fills its `{fields}`."""

    en: str
    fr: str
    values: tuple[tuple[str, Text], ...] = ()

    def __call__(self, **values: Text) -> Phrase:
        return Phrase(self.en, self.fr, tuple(values.items()))


# A string is never markup, and a term is always mathematics.
Text: TypeAlias = "str | Term | Phrase | tuple[Text, ...]"


@dataclass(frozen=True)
class Display:
    formula: Term


@dataclass(frozen=True)
class Chain:
    """Relations that each start where the last ended, one a line, numbered from 1."""

    links: tuple[Term, ...]


@dataclass(frozen=True)
class Grid:
    """A table whose first row and first column are headings."""

    rows: tuple[tuple[Text, ...], ...]


# Text on its own is a paragraph.
Block: TypeAlias = "Text | Display | Chain | Grid"


@dataclass(frozen=True)
class Phrasebook:
    """One section of the tables in a folder, which has one for each language. Its keys are its attributes."""

    section: str
    folder: Path = Path(__file__).with_name("phrases")

    def __getattr__(self, key: str) -> Phrase:
        en, fr = (_table(self.folder / f"{language}.toml")[self.section] for language in LANGUAGES)
        if key not in en:
            raise AttributeError(f"[{self.section}] has no phrase '{key}'")
        return Phrase(en[key], fr[key])


@cache
def _table(path: Path) -> dict[str, dict[str, str]]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


SAY = Phrasebook("text")
COLON = SAY.colon


def pieces(text: Text, language: str) -> Iterator[str | Term]:
    if isinstance(text, tuple):
        for part in text:
            yield from pieces(part, language)
    elif isinstance(text, Phrase):
        values = dict(text.values)
        for words, field, _, _ in Formatter().parse(_in_french(text.fr) if language == "fr" else text.en):
            yield words
            if field:
                yield from pieces(values[field], language)
    else:
        yield text


def _in_french(words: str) -> str:
    return re.sub(r" (?=[:;?!])", "\N{NO-BREAK SPACE}", words).replace("'", "’")


def joined(items: Sequence[Text], separator: Text = ", ") -> Text:
    return tuple(part for item in items for part in (separator, item))[1:]


def listed(items: Sequence[Text]) -> Text:
    """a, b and c."""
    return (joined(items[:-1]), SAY.final_and, items[-1]) if len(items) > 1 else tuple(items)


def sentences(*items: Text) -> Text:
    return joined([item for item in items if item], " ")
