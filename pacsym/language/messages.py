"""What the reader's error messages share."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable

from pacsym.errors import InputError, Place
from pacsym.language.tree import Token

DECIMAL_COMMA = "a number takes a decimal point and no comma, as in 0.5 or 1000"

# Greek and Cyrillic letters that are drawn like Latin ones.
_DRAWN_ALIKE = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοАВЕКМНОРСТХаеорсухі∆", "ABEZHIKMNOPTYXoABEKMHOPCTXaeopcyxiΔ")


def error_at(token: Token, cause: str, hint: str = "") -> InputError:
    """An error at a token. The caller that knows the file adds its name."""
    return InputError(cause, Place("", token.line, token.column), hint)


def appearance(name: str) -> str:
    """The same for names that a reader could take for each other, such as ε and ϵ."""
    return name if name.isascii() else unicodedata.normalize("NFKC", name).translate(_DRAWN_ALIKE)


def describe(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()


def difference(name: str, other: str) -> str:
    """What tells two lookalike names apart."""
    pairs = [(one, two) for one, two in zip(name, other, strict=False) if one != two]
    return f"{describe(pairs[0][0])} is not {describe(pairs[0][1])}" if pairs else "their letters differ"


def did_you_mean(name: str, candidates: Iterable[str]) -> str:
    """A hint that names the nearest candidate, or nothing."""
    from difflib import get_close_matches

    names = sorted(candidates)
    for other in names:
        if other != name and appearance(other) == appearance(name):
            return f"did you mean '{other}'? {difference(name, other)}"
    near = [other for other in names if other.lower() == name.lower()] or get_close_matches(name, names, 1)
    return f"did you mean '{near[0]}'?" if near else ""
