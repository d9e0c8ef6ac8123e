"""What a sentence says of the base of `\\log`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pacsym.notes.document.parts import Inline, Item, Word
from pacsym.notes.syntax.nodes import spell

_NAME = r"(?:\blogarithm\w*|\blogs\b|\\log\b)"
_BASE = r"(?:\b(?:in|to|en|de) (?:the )?base\b|\bbase (?:…|two|ten|deux|dix)|\\log_)"
_GIVES_A_BASE = re.compile(
    rf"(?:{_NAME}|\blog\b)(?: \S+){{0,6}} ?{_BASE}|{_BASE}(?: \S+){{0,2}} log"
    rf"|{_NAME}(?: \S+){{0,2}} (?:binary|binaire|d[eé]cimal)|\b(?:binary|decimal) {_NAME}",
    re.IGNORECASE,
)
_NATURAL = re.compile(r"\b(nat(ural|urels?|s)|népériens?|base e)\b", re.IGNORECASE)
_ALONE = re.compile(r"\\log( *:?= *\\log_\S+)?|\\log_\S+|e")


def gives_a_base(items: Sequence[Item]) -> bool:
    """Whether it may give a base other than e, as "where $\\log$ is binary" does."""
    text = " ".join(item.text if isinstance(item, Word) else _name(item) for item in items)
    return "log" in text.lower() and bool(_GIVES_A_BASE.search(text)) and not _NATURAL.search(text)


def _name(item: Item) -> str:
    """A formula counts only if it is the function itself, with no argument."""
    text = spell(item.nodes).strip() if isinstance(item, Inline) else ""
    return text.replace("=", " = ").replace("  ", " ") if _ALONE.fullmatch(text) else "…"
