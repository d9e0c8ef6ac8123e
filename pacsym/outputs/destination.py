"""The files that one command is asked to write, and what it may replace for them."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from pacsym.errors import InputError, Place, WriteError
from pacsym.outputs.kinds import Kind
from pacsym.outputs.whole import write_whole

_LARGEST_OWN_FILE = 500_000_000
_FORCE = "pass --force to overwrite it, or name another"


class Destination:
    """Make it before the long work, since it refuses at once what it could not write. `write` looks again."""

    def __init__(
        self, files: Iterable[tuple[Path | None, Kind]], force: bool, inputs: Iterable[Path | None] = ()
    ) -> None:
        self._force = force
        self._inputs: set[tuple[int, int]] = set()
        self._kinds: dict[Path, Kind] = {}
        places = set()
        for path, kind in files:
            if path is not None:
                if (place := os.path.realpath(path)) in places and not _is_stream(path):
                    raise InputError("two outputs would go to this one file", Place(str(path)))
                places.add(place)
                self._kinds[path] = kind
        self.spare(inputs)

    def spare(self, inputs: Iterable[Path | None]) -> None:
        """Files that the command reads, which not even --force replaces."""
        self._inputs.update(filter(None, map(_identity, filter(None, inputs))))
        self._check(self._kinds)

    def write(self, contents: Mapping[Path, bytes], remove: Sequence[Path] = ()) -> None:
        """All of them or none. `remove` are files of an earlier run, which go at the same moment."""
        sealed = {path: self._kinds[path].sealed(content) for path, content in contents.items()}
        files = {path: content for path, content in sealed.items() if not _is_stream(path)}
        self._check(files)
        unread = [path for path in remove if _identity(path) not in self._inputs]
        write_whole(files, unread, lambda: self._check(files))
        for path, content in sealed.items():
            if path not in files:
                _send(path, content)

    def _check(self, paths: Iterable[Path]) -> None:
        for path in paths:
            try:
                if not _is_stream(path):
                    self._check_file(path, self._kinds[path])
                    _check_folder(path)
            except OSError as error:
                raise WriteError.of(error, str(path)) from error

    def _check_file(self, path: Path, kind: Kind) -> None:
        place = Place(str(path))
        try:
            status = path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "no ordinary file"
            raise InputError(f"this is {what}", place, "name a file to write")
        if _identity(path) in self._inputs:
            raise InputError("this is an input, which is not to be overwritten", place, "name another file")
        if self._force:
            return
        if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
            raise InputError("the file is read-only", place, _FORCE)
        if not status.st_size:  # as from mktemp: there is nothing to lose
            return
        if not kind.is_renewed:
            raise InputError("the file exists", place, _FORCE)
        content = content_of(path)
        if kind.was_edited(content):
            raise InputError("the file was changed after pacsym wrote it", place, _FORCE)
        if not kind.is_as_written(content):
            raise InputError(f"the file exists, and is not marked as a {kind.name} of pacsym", place, _FORCE)


def content_of(path: Path) -> bytes:
    """Nothing, for what cannot be a file that pacsym wrote."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _LARGEST_OWN_FILE:
            return path.read_bytes()
    return b""


def _check_folder(path: Path) -> None:
    folder = next(folder for folder in Path(os.path.realpath(path)).parents if folder.exists())
    if not folder.is_dir():
        named = next((parent for parent in path.parents if parent.exists()), folder)
        raise InputError("this is a file, but the output needs a folder", Place(str(named)))
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError("cannot write it: its folder is read-only", Place(str(path)))


def _identity(file: Path | int) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(file)
        return status.st_dev, status.st_ino
    return None


def _standard_stream(path: Path) -> TextIO | None:
    """/dev/stdout is an ordinary file when the shell has redirected it, yet is not to be replaced."""
    streams = {_identity(2): sys.stderr, _identity(1): sys.stdout}
    return streams.get(identity) if (identity := _identity(path)) else None


def _is_stream(path: Path) -> bool:
    with suppress(OSError):
        return path.is_fifo() or path.is_char_device() or _standard_stream(path) is not None
    return False


def _send(path: Path, content: bytes) -> None:
    if stream := _standard_stream(path):
        stream.flush()
        stream.buffer.write(content)
        stream.flush()
        return
    try:
        path.write_bytes(content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError.of(error, str(path)) from error
