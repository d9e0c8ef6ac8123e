"""`pacsym check --watch`."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep

from pacsym.checker.sources import find_files
from pacsym.errors import InputError
from pacsym.notes.options import SUFFIXES

_SECONDS_BETWEEN_LOOKS = 0.02
_SHARE_FOR_LOOKING = 0.02  # of the time, so that a large folder is looked at less often
_SUFFIXES = (".deriv", ".sty", ".cls", *SUFFIXES)


class _Saved(Exception):
    """The check that is running is out of date."""


class Watcher:
    def __init__(self, named: Sequence[Path], seen_files: set[Path], outputs: set[Path]) -> None:
        """Each check adds to `seen_files` those that it reads."""
        self._named, self._seen_files, self._outputs = named, seen_files, outputs
        self._before: dict[Path, tuple[int, int]] = {}
        self._pause = self._next_look = 0.0
        self._has_failed = False

    def run(self, check_once: Callable[[], object]) -> None:
        """Check after each change, until Ctrl-C. Bad input is reported, and waits for the next save."""
        while True:
            self._has_failed = False
            self._before = self._stamps(self._named)
            try:
                check_once()
            except _Saved:
                continue
            except InputError as error:
                print(f"error: {error}", file=sys.stderr)
                self._has_failed = True
                self._seen_files.update({Path(error.place.file)} - self._outputs if error.place.file else [])
            self.note_files_read()
            print("watching for changes; Ctrl-C stops", file=sys.stderr, flush=True)
            while not self._has_changed():
                sleep(self._pause)
            self._wait_for_the_editor()

    def note_files_read(self) -> None:
        stamps = self._stamps(self._named)
        self._before = stamps | {file: old for file, old in self._before.items() if old != (0, 0)}

    def stop_if_saved(self) -> None:
        """Ends the check that is running. The answers that it has got are kept for the next."""
        if monotonic() > self._next_look and self._has_changed():
            self._wait_for_the_editor()
            raise _Saved

    def _has_changed(self) -> bool:
        start = monotonic()
        stamps = self._stamps(self._named)
        self._pause = min(max(_SECONDS_BETWEEN_LOOKS, (monotonic() - start) / _SHARE_FOR_LOOKING), 1)
        self._next_look = start + self._pause
        return stamps != self._before

    def _wait_for_the_editor(self) -> None:
        """Some save by emptying or removing a file, and then writing it."""
        stamps = self._stamps(self._named)
        if any(size and not stamps.get(file, (0, 0))[1] for file, (_, size) in self._before.items()):
            sleep(10 * _SECONDS_BETWEEN_LOOKS)

    def _stamps(self, named: Sequence[Path]) -> dict[Path, tuple[int, int]]:
        files = set(self._seen_files)
        for path in named:
            with suppress(InputError):
                files.update(find_files([path]))
        # A new file beside them may be one that was missing. After an error, any may be one that they use.
        beside = {other for folder in {file.parent for file in files} for other in _sources_in(folder)}
        stamps = dict.fromkeys(beside, (0, 0))
        for file in files | beside if self._has_failed else files:
            with suppress(OSError):
                status = file.stat()
                stamps[file] = (status.st_mtime_ns, status.st_size)
        return stamps


def _sources_in(folder: Path) -> list[Path]:
    """Not the hidden ones, since editors keep their locks and backups so."""
    with suppress(OSError):
        names = [name for name in os.listdir(folder) if name.lower().endswith(_SUFFIXES)]
        return [folder / name for name in names if not name.startswith(".")]
    return []
