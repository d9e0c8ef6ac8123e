"""Progress on standard error. A short run shows none."""

from __future__ import annotations

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pacsym.checker.settings import Progress


@contextmanager
def progress_line(unit: str, *, in_place: bool = True) -> Iterator[Progress]:
    """One line that is rewritten on a terminal. Elsewhere, a new line every few seconds."""
    from pacsym.report.wording import printable

    in_place = in_place and sys.stderr.isatty()
    due = time.monotonic() + (0.5 if in_place else 2)

    def show(done: int, total: int, name: str) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        due = time.monotonic() + (0.1 if in_place else 5)
        text = printable(f"{done}/{total} {unit}  {name}").rstrip()
        sys.stderr.write(
            f"\r{text[: shutil.get_terminal_size().columns - 1]}\x1b[K" if in_place else text + "\n"
        )
        sys.stderr.flush()

    try:
        yield show
    finally:
        if in_place:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
