"""Brings a file of certificates in format 1 up to format 2, before anything in it is checked."""

from __future__ import annotations

from typing import Any


def from_format_1(value: Any, depth: int = 5) -> Any:
    """Only the rows of variables differ. Whatever is malformed is left as it is, for the reader to refuse."""
    match value:
        case _ if depth < 0:  # no table of terms lies deeper than a step's proof
            return value
        case {"terms": list(rows)}:
            return {**value, "terms": list(map(_row, rows))}
        case dict():
            return {key: from_format_1(part, depth - 1) for key, part in value.items()}
        case list():
            return [from_format_1(part, depth - 1) for part in value]
    return value


def _row(row: Any) -> Any:
    match row:
        case ["var", name, "int" | "real" | "event" | "random" as sort, list(parameters)]:
            result = {"event": ["random", ["formula"], []], "random": ["random", ["real"], []]}.get(
                sort, sort
            )
            return ["var", name, ["->", [*parameters, result], []] if parameters else result]
    return row
