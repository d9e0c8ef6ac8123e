"""The words of a `\\text` inside a formula."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from pacsym.notes.sources import spacing, vocabulary
from pacsym.notes.sources.stream import Stream
from pacsym.notes.sources.tokens import Token, joined

CITATION = "(…)"
ACCENTS = {r"\'": "\u0301", r"\`": "\u0300", r"\^": "\u0302", r"\"": "\u0308", r"\c": "\u0327"}
_BLANK = {*spacing.WIDTHS, vocabulary.GAP, r"\qquad", r"\\", r"\newline"}
_UNSEEN = vocabulary.TEXT_STYLES | {"{", "}", r"\-", r"\/", r"\@", r"\~"}
_SPELT = {r"\&": "&", r"\_": "_", r"\#": "#", r"\S": "§", r"\i": "i", r"\oe": "œ", r"\og": "«", r"\fg": "»"}
_SPELT |= dict.fromkeys((r"\dots", r"\ldots"), "…")
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|\.)|…")
_MARK = re.compile(r"\((\*+|[0-9]+(\.[0-9]+)*)\)")
_ARITHMETIC = re.compile(r"[-+=<>/*^!%²³×−–]|\A[0-9 ]*[.,]?[0-9]+\Z")


def cited(tokens: Sequence[Token]) -> tuple[list[Token], tuple[str, ...]]:
    """The tokens less their references, and the labels that these cite."""
    stream, kept = Stream(tokens), []
    labels: list[str] = []
    for token in stream:
        if token.text in vocabulary.CITING or token.text.startswith(r"\cite"):
            names = joined(stream.main_argument()).split(",")
            labels += [name.strip() for name in names if token.text in vocabulary.CITING]
            token = token._replace(text=CITATION)
        kept.append(token)
    return kept, tuple(labels)


def plain(tokens: Sequence[Token]) -> str:
    """A command that is not known stays as it is written, since it may print anything."""
    text, accent = "", ""
    for token in tokens:
        if token.text in ACCENTS:
            accent = ACCENTS[token.text]
        elif token.text in _BLANK:
            text += " "
        elif token.text not in _UNSEEN:
            written = _SPELT.get(token.text, token.text)
            text, accent = text + written[0] + accent + written[1:] + " " * (written[0] == "\\"), ""
    return unicodedata.normalize("NFC", text)


def is_arithmetic(text: str) -> bool:
    """Whether it is a part of the formula that is only typed as text, as `/2` and `\\%` are."""
    text = text.strip()
    return not (_WORD.search(text) or _MARK.fullmatch(text)) and bool(_ARITHMETIC.search(text))
