"""What the commands write to the terminal. No text from a file may drive it."""

from __future__ import annotations

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from pacsym.checker.settings import Progress


def show(lines: Iterable[str], stream: TextIO | None = None) -> None:
    from pacsym.report.wording import printable

    for line in lines:
        print(printable(line), file=stream)


def note(first: str, *more: str) -> None:
    show([f"note: {first}", *more], sys.stderr)


def use_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def progress_line(unit: str, *, in_place: bool = True) -> Iterator[Progress]:
    """One line that is rewritten on a terminal. Elsewhere, a new line every few seconds, if it lasts."""
    from pacsym.report.wording import printable

    in_place = in_place and sys.stderr.isatty()
    due = time.monotonic() + (0.5 if in_place else 2)

    def update(done: int, total: int, name: str) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        due = time.monotonic() + (0.1 if in_place else 5)
        text = printable(f"{done}/{total} {unit}  {name}").rstrip()
        line = f"\r{text[: shutil.get_terminal_size().columns - 1]}\x1b[K" if in_place else text + "\n"
        print(line, end="", file=sys.stderr, flush=True)

    try:
        yield update
    finally:
        if in_place:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
