"""Runs a search in a worker process, so that none can hang the caller."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from pacsym.checker.pool import GaveUp, Pool
from pacsym.errors import InputError
from pacsym.language.lemmas import library_lemmas

Found = TypeVar("Found")


def each_within(
    seconds: float, jobs: Sequence[Callable[[], Found]], workers: int | None = None
) -> list[Found | GaveUp]:
    """What each job returns, in order. Each may take this long."""
    if not 0 < seconds < math.inf:
        raise InputError("the timeout must be a positive number of seconds")
    library_lemmas()  # read once, before there are workers
    waiting = list(enumerate(jobs))[::-1]
    done: dict[int, Found | GaveUp] = {}
    pool: Pool[tuple[int, Callable[[], Found]], Found] = Pool(_run, workers)
    with pool:
        while len(done) < len(jobs):
            while waiting and pool.has_room:
                pool.submit(waiting.pop(), seconds)
            done |= {number: answer for (number, _), answer in pool.collect()}
    return [done[number] for number in range(len(jobs))]


def _run(job: tuple[int, Callable[[], Found]]) -> Found:
    return job[1]()


def search_each(seconds: float, searches: Sequence[Callable[..., Found]], nothing: Found) -> list[Found]:
    """A search that runs out of time is run again with `prove=False`, to give at least its value.

    The answers are dataclasses with a `reason`. `nothing` stands for that of a search that fails twice.
    """
    answers: list[Any] = each_within(seconds, searches)
    late = [number for number, answer in enumerate(answers) if isinstance(answer, GaveUp)]
    again = each_within(seconds, [partial(searches[number], prove=False) for number in late])
    for number, answer in zip(late, again, strict=True):
        found: Any = nothing if isinstance(answer, GaveUp) else answer
        answers[number] = replace(found, reason=f"no proof: {answers[number].reason}")
    return answers
