"""Where records are kept: in the user's cache folder, a file for each claim, and in the archive that ships.

A record is a line of JSON after its checksum. The checksum only finds damage, and is no reason to trust it.
"""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_cache_path

from pacsym.errors import InputError
from pacsym.files import read_text, shipped_derivations
from pacsym.outputs.whole import write_whole

if TYPE_CHECKING:
    from zipfile import ZipFile

VARIABLE = "PACSYM_CACHE_DIR"
ARCHIVE = "certificates.zip"
_MAX_FILE = 20_000_000
_MAX_RECORDS = 4  # a claim may be asked in several places, with other facts

Record = dict[str, Any]


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


def folder() -> Path:
    return Path(os.environ.get(VARIABLE) or user_cache_path("pacsym", appauthor=False)) / "v5"


def is_own(name: str) -> bool:
    return os.path.exists(_path(name))


def own_records(name: str) -> list[Record]:
    """The latest first."""
    try:
        return records_in(read_text(_path(name), limit=_MAX_FILE))
    except InputError:
        return []


def shipped_records(name: str) -> list[Record]:
    with suppress(Exception):  # a damaged archive may fail in any way
        if archive := _archive(os.getpid()):
            with archive.open(name) as member:
                return records_in(member.read(_MAX_FILE).decode())
    return []


def add(name: str, record: Record) -> None:
    with suppress(InputError):  # the folder is not writable
        write_whole({_path(name): text_of([record, *own_records(name)][:_MAX_RECORDS]).encode()})


def text_of(records: list[Record]) -> str:
    lines = (json.dumps(record, separators=(",", ":")) for record in records)
    return "".join(f"{digest(line)} {line}\n" for line in dict.fromkeys(lines))


def records_in(text: str) -> list[Record]:
    records = []
    for checksum, _, line in (line.partition(" ") for line in text.splitlines()):
        with suppress(ValueError, RecursionError):
            records += [json.loads(line)] if checksum == digest(line) else []
    return records


def _path(name: str) -> Path:
    return folder() / name[:2] / name[2:]


def is_shipped(name: str) -> bool:
    with suppress(KeyError):
        return bool((archive := _archive(os.getpid())) and archive.getinfo(name))
    return False


@cache
def _archive(process: int) -> ZipFile | None:
    """Each process opens its own, since a forked one would share the position in the file."""
    from zipfile import ZipFile

    try:
        return ZipFile(shipped_derivations() / ARCHIVE)
    except Exception:  # a damaged archive may fail in any way
        return None
