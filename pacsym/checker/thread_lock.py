"""Lets a caller's threads use pacsym at once, by having them take turns in this process.

Interned terms, Arb's precision and the forking of a worker are not safe beside another thread that runs
pacsym. The long work is done in workers, and a thread passes its turn while it waits for them.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.Lock()
_this_thread = threading.local()


@contextmanager
def in_turn() -> Iterator[None]:
    """Also a decorator. It may be nested."""
    if _has_turn():
        yield
        return
    _take()
    try:
        yield
    finally:
        if _has_turn():  # Ctrl-C may have come while it waited to have the turn back
            _pass()


@contextmanager
def turn_passed() -> Iterator[None]:
    if not _has_turn():
        yield
        return
    _pass()
    try:
        yield
    finally:
        _take()


def _has_turn() -> bool:
    return getattr(_this_thread, "has_turn", False)


def _take() -> None:
    _lock.acquire()
    _this_thread.has_turn = True


def _pass() -> None:
    _this_thread.has_turn = False
    _lock.release()


def _start_afresh() -> None:
    """The thread that had the turn may not exist in a forked process."""
    global _lock
    _lock, _this_thread.has_turn = threading.Lock(), False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
