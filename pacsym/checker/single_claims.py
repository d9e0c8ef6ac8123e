"""Decides claims that stand alone. A worker does it, so that none can hang the caller."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from pacsym.checker.pool import GaveUp, Pool, in_order
from pacsym.checker.settings import Settings
from pacsym.terms.claim import Claim, Hint

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Outcome

_SECONDS_TO_LOAD = 600


def decide_each(claims: Iterable[Claim], settings: Settings) -> Generator[Outcome, None, None]:
    """The outcomes come in order."""
    _load()  # once, and not in each worker
    with closing(in_order(partial(_decide, settings, ()), claims, settings.timeout, settings.jobs)) as each:
        yield from map(_outcome, each)


@contextmanager
def deciding(claim: Claim, settings: Settings, hints: tuple[Hint, ...]) -> Iterator[Callable[[], Outcome]]:
    """Starts one worker before the prover is imported, and gives a function that waits for the outcome."""

    def wait() -> Outcome:
        if not isinstance(answer := next(answers), GaveUp):
            worker.use(partial(_decide, settings, hints))
            worker.submit(claim, settings.timeout)
            answer = next(answers)
        return _outcome(answer)

    worker: Pool[Claim, Outcome | None] = Pool(partial(_prepare, settings), 1)
    with worker:
        worker.submit(claim, _SECONDS_TO_LOAD)
        answers = (answer for ended in iter(worker.collect, None) for _, answer in ended)
        yield wait


def _load() -> None:
    import_module("pacsym.checker.tasks")
    import_module("pacsym.checker.decide")


def _prepare(settings: Settings, claim: Claim) -> None:
    """Loads the prover if it will be needed, since the timeout is not meant to count that."""
    from pacsym.checker.cache import has_record

    if not (settings.cache and has_record(claim)):
        _load()


def _decide(settings: Settings, hints: tuple[Hint, ...], claim: Claim) -> Outcome:
    from pacsym.checker.tasks import StepTask, answer_step

    return answer_step((), settings, StepTask(claim, hints=hints, suggest=settings.suggest))


def _outcome(answer: Outcome | GaveUp | None) -> Outcome:
    from pacsym.checker.verdicts import Outcome

    assert answer
    return (
        Outcome("open", reason=answer.reason, seconds=answer.seconds)
        if isinstance(answer, GaveUp)
        else answer
    )
