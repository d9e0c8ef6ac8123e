"""Reads a claims file: one JSON object a line."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pacsym.errors import InputError, Place
from pacsym.files import read_text
from pacsym.language.formulas import parse_claim
from pacsym.terms.claim import Claim

MAX_CLAIMS_FILE = 50_000_000


@dataclass(frozen=True)
class ClaimLine:
    id: str | int | None
    line: int
    claim: Claim | InputError


def read_claims(path: Path) -> list[ClaimLine]:
    """An item for each line that is not blank. A bad line holds its error, and spoils no other."""
    lines = enumerate(read_text(path, limit=MAX_CLAIMS_FILE).split("\n"), 1)
    # Files that were joined keep a byte-order mark at each seam.
    stripped = ((number, text.removeprefix("\ufeff").strip()) for number, text in lines)
    return [_read_line(text, Place(str(path), number)) for number, text in stripped if text]


def _read_line(text: str, place: Place) -> ClaimLine:
    name = None
    try:
        fields = _object_in(text)
        if not isinstance(fields.get("id"), str | int | None):
            raise InputError("'id' must be a string or an integer")
        name = fields.get("id")
        return ClaimLine(name, place.line, claim_of(fields))
    except InputError as error:
        return ClaimLine(name, place.line, InputError(error.cause, place, error.hint))


def _object_in(text: str) -> dict[str, Any]:
    layout = "a claims file holds one whole JSON object a line"
    try:
        fields = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON ({error.msg}, column {error.colno})", hint=layout) from error
    except (ValueError, RecursionError) as error:
        raise InputError("the line is nested too deeply, or holds too long a number") from error
    if not isinstance(fields, dict):
        raise InputError("this is not a JSON object", hint=layout)
    return fields


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise InputError(f"the key '{repeated[0]}' is given twice")
    return dict(pairs)


def claim_of(fields: dict[str, Any]) -> Claim:
    """The claim that the keys `let`, `assume` and `claim` state."""
    claim, assume, sorts = fields.get("claim"), fields.get("assume"), fields.get("let")
    assume = [] if assume is None else [assume] if isinstance(assume, str) else assume
    sorts = {} if sorts is None else sorts
    if not isinstance(claim, str):
        raise InputError("there must be a 'claim', and it must be a string")
    if not isinstance(assume, list) or not all(isinstance(item, str) for item in assume):
        raise InputError("'assume' must be a list of strings")
    if not isinstance(sorts, dict) or not all(isinstance(sort, str) for sort in sorts.values()):
        raise InputError("'let' must map names to types", hint='write it like {"m": "int", "x": "real"}')
    return parse_claim(claim, assume, sorts)
