"""Runs a search in a worker process, so that none can hang the caller."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any, TypeVar

from pacsym.checker.pool import GaveUp, in_order
from pacsym.constants.solutions import Solution
from pacsym.errors import InputError

Found = TypeVar("Found")
Solved = TypeVar("Solved", bound=Solution)


def search_each(seconds: float, searches: Sequence[Callable[..., Found]], nothing: Found) -> list[Found]:
    """A search that runs out of time is run again with `prove=False`, to give at least its value.

    The answers are dataclasses with a `reason`. `nothing` stands for that of a search that fails twice.
    """
    if not 0 < seconds < math.inf:
        raise InputError("the timeout must be a positive number of seconds")
    answers: list[Any] = list(in_order(call, searches, seconds))
    late = [number for number, answer in enumerate(answers) if isinstance(answer, GaveUp)]
    again = in_order(call, [partial(searches[number], prove=False) for number in late], seconds)
    for number, answer in zip(late, again, strict=True):
        found: Any = nothing if isinstance(answer, GaveUp) else answer
        answers[number] = replace(found, reason=f"no proof: {answers[number].reason}")
    return answers


def search_within(seconds: float, search: Callable[..., Solved], nothing: Solved) -> Solved:
    """The search takes the claim and the unknown of the query that `nothing` leaves unanswered."""
    return search_each(seconds, [partial(search, *nothing.query)], nothing)[0]
