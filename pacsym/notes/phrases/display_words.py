"""Classes the words that stand inside a display, by the `beside` lists of every language."""

from __future__ import annotations

import re
from functools import cache

from pacsym.notes.phrases import tables


def _entries(name: str) -> list[str]:
    return [entry for table in tables() for entry in table.get("beside", {}).get(name, ())]


@cache
def listed(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in _entries(name))


@cache
def pattern(name: str) -> re.Pattern[str]:
    entries = [re.sub(r"\{([a-z_]+)\}", lambda other: pattern(other[1]).pattern, e) for e in _entries(name)]
    return re.compile(f"(?:{'|'.join(entries) or '(?!)'})", re.IGNORECASE)


def is_one(name: str, text: str) -> bool:
    return bool(pattern(name).fullmatch(text))


def starts(name: str, text: str) -> bool:
    return bool(pattern(name).match(text))


def occurs(name: str, text: str) -> bool:
    return bool(pattern(name).search(text))
