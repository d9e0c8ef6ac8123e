"""What the commands write to the terminal. No text from a file may drive it."""

from __future__ import annotations

import os
import shutil
import sys
import time
from collections.abc import Iterable
from typing import TextIO


def show(lines: Iterable[str], stream: TextIO | None = None) -> None:
    from pacsym.report.wording import printable

    for line in lines:
        print(printable(line), file=stream)


def note(first: str, *more: str) -> None:
    show([f"note: {first}", *more], sys.stderr)


def use_colour(stream: TextIO | None = None) -> bool:
    is_terminal = (stream or sys.stdout).isatty()
    return is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class ProgressLine:
    """One line that is rewritten on a terminal. Elsewhere, a new line every few seconds, if it lasts."""

    def __init__(self, unit: str, *, in_place: bool = True) -> None:
        self._unit, self._in_place = unit, in_place and sys.stderr.isatty()
        self._quiet_until = time.monotonic() + (0.5 if self._in_place else 1)
        self._due = self._quiet_until + (0 if self._in_place else 1)
        self._unsaid: list[str] = []

    def __enter__(self) -> ProgressLine:
        return self

    def __exit__(self, *_: object) -> None:
        self._write("")

    def __call__(self, done: int, total: int, name: str) -> None:
        from pacsym.report.wording import printable

        self._flush()
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + (0.1 if self._in_place else 5)
            text = printable(f"{done}/{total} {self._unit}  {name}").rstrip()
            self._write(text[: shutil.get_terminal_size().columns - 1] if self._in_place else text + "\n")

    def say(self, line: str) -> None:
        """A line that stays. It is dropped if the work is over in a moment."""
        self._unsaid.append(line + "\n")
        self._flush()

    def _flush(self) -> None:
        if self._unsaid and time.monotonic() >= self._quiet_until:
            self._write("".join(self._unsaid))
            self._unsaid.clear()

    def _write(self, text: str) -> None:
        print("\r\x1b[K" * self._in_place + text, end="", file=sys.stderr, flush=True)
