"""Counts the calls to z3 that its clock cut short. What came of those depends on the machine's load."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

_reached = 0


def reached() -> int:
    """How many there have been in this process."""
    return _reached


@contextmanager
def limited_to(milliseconds: float) -> Iterator[None]:
    """Around a call that has this limit."""
    global _reached
    start = time.monotonic()
    try:
        yield
    finally:
        _reached += 1_000 * (time.monotonic() - start) >= milliseconds
