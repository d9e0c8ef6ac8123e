"""The workers of a check and their answers, which `--watch` keeps from one save to the next."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NoReturn

from pacsym import time_limits
from pacsym.checker.pool import GaveUp, Pool
from pacsym.errors import InternalError


class Workers:
    """A pool that does no task twice. Use it in a `with`, and with one `Settings` only."""

    def __init__(self, size: int | None) -> None:
        self._pool: Pool[Any, tuple[Any, bool]] = Pool(_not_in_use, size)
        self._answers: dict[Hashable, Any] = {}
        self._older: dict[Hashable, Any] = {}  # of the check before
        self._keys: dict[int, Hashable] = {}  # of the tasks that are running, by identity
        self._recalled: list[tuple[Any, Any]] = []

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.__exit__()

    def use(self, function: Callable[[Any], object]) -> None:
        """For the tasks from now on. Those that are still running are dropped."""
        self._pool.use(partial(_work, function))
        self._keys, self._recalled = {}, []

    def finish_check(self) -> None:
        """The answers that this check did not need are forgotten."""
        self._pool.stop_jobs()
        self._older, self._answers = self._answers, {}

    @property
    def has_room(self) -> bool:
        return self._pool.has_room

    def submit(self, task: Hashable, seconds: float, key: Hashable = None) -> None:
        """The answer depends on nothing but the `key`, which by default is the task."""
        key = key or task
        if (answer := self._answers.get(key, self._older.get(key))) is None:
            self._keys[id(task)] = key
            self._pool.submit(task, seconds)
        else:
            self._answers[key] = answer
            self._recalled.append((task, answer))

    def collect(self) -> list[tuple[Any, Any]]:
        """The tasks that have ended, each with its answer or `GaveUp`; after a short wait if none has."""
        ended, self._recalled = self._recalled, []
        for task, found in () if ended else self._pool.collect():
            answer, was_cut_short = (found, True) if isinstance(found, GaveUp) else found
            key = self._keys.pop(id(task), None)
            if key and not was_cut_short:
                self._answers[key] = answer
            ended.append((task, answer))
        return ended


def _not_in_use(task: object) -> NoReturn:
    raise InternalError("a task came before its function")


def _work(function: Callable[[Any], object], task: object) -> tuple[object, bool]:
    before = time_limits.reached()
    return function(task), time_limits.reached() > before
