"""Why a formula, or a part of one, has no reading."""

from __future__ import annotations

import unicodedata

from pacsym.errors import InputError
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.nodes import Node


class Unreadable(InputError):
    def __init__(self, cause: str, node: Node, final: bool = False) -> None:
        super().__init__(cause, node.token.place)
        self.token = node.token
        self.final = final


def two_readings(node: Node, written: str, first: str, second: str) -> Unreadable:
    return Unreadable(f"{written} is ambiguous: it has two readings; write {first} or {second}", node)


def is_unknown(node: Node) -> bool:
    is_sign = len(node.text) == 1 and unicodedata.category(node.text) == "Sm" and not node.text.isascii()
    is_foreign = node.text[:1] == "\\" or is_sign
    return node.kind == "symbol" and is_foreign and node.text not in vocabulary.KNOWN


def unknown_command(text: str) -> str:
    """Why a formula with this command is not read."""
    if text.endswith("@") and len(text) > 2:
        return f"only TeX could tell what the macro {text.rstrip('@')} stands for"
    return f"unknown command {text}; define it with \\newcommand"
