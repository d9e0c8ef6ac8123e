"""Who hears of a check while it runs, and the quick looks that let them hear of mistakes first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pacsym.checker.settings import Progress, Settings
from pacsym.checker.tasks import Glance
from pacsym.checker.verdicts import Outcome, StepResult
from pacsym.checker.workers import Workers
from pacsym.terms.claim import Claim


@dataclass(frozen=True)
class Listener:
    progress: Progress = lambda *_: None  # called a few times a second at least
    on_step: Callable[[StepResult], None] | None = None  # may hear of a mistake twice


def glances(
    claims: Sequence[Claim], settings: Settings, workers: Workers, listener: Listener
) -> Iterator[tuple[int, Outcome]]:
    """The position of each claim in which a quick look finds a fault, with that fault."""
    waiting = [Glance(claim) for claim in claims]
    positions = {id(task): position for position, task in enumerate(waiting)}
    submitted = done = 0
    while done < len(waiting):
        while submitted < len(waiting) and workers.has_room:
            workers.submit(waiting[submitted], settings.timeout)
            submitted += 1
        for task, found in workers.collect():
            done += 1
            if isinstance(found, Outcome) and found.witness:
                yield positions[id(task)], found
        listener.progress(0, len(waiting), "looking for mistakes")
