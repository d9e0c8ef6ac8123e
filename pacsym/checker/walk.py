"""Walks the steps in order, on several workers.

A step may use those before it, so the workers run ahead on the guess that these will pass. When a guess
proves wrong, all that follows is posed again. Only the answer to a task posed from true verdicts is kept, so
the verdicts are those of a single worker.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import pacsym.checker.decide  # noqa: F401  (once, and not in each worker)
from pacsym.checker.cache import has_record
from pacsym.checker.facts import Facts
from pacsym.checker.listener import Listener, glances
from pacsym.checker.plan import Entry, LinkClaim
from pacsym.checker.pool import GaveUp
from pacsym.checker.settings import LARGER_TIMEOUT_FACTOR, Settings
from pacsym.checker.tasks import Answer, RunTask, StepTask, Task, answer
from pacsym.checker.verdicts import Outcome, StepResult, allowing_for, status_of
from pacsym.checker.workers import Workers
from pacsym.errors import InternalError
from pacsym.language.document import Run, Step
from pacsym.terms.claim import Claim, UseLemma

LOOK_AHEAD = 200


@dataclass(frozen=True)
class _Carried:
    """What the lines walked so far leave to the next."""

    facts: Facts = field(default_factory=Facts)
    passing: bool = True  # every line of the current block has passed
    withheld: frozenset[str] = frozenset()


@dataclass
class BlockLine:
    """A step, a link, a finite check, or (with None) the end of a block."""

    entry: Entry
    part: Step | LinkClaim | Run | None
    position: int
    passes: bool  # a guess until the line is settled. At the end of a block: whether the block may be used
    task: Task | None = None
    answer: Answer | GaveUp | None = None
    state_after: _Carried = field(default_factory=_Carried)

    @property
    def is_waiting(self) -> bool:
        return self.task is not None and self.answer is None


def walk(
    entries: Sequence[Entry], settings: Settings, workers: Workers, listener: Listener
) -> list[list[BlockLine]]:
    """Each entry's lines, with their tasks and answers."""
    walker = _Walker(entries, settings, workers, listener)
    workers.use(partial(answer, walker.table, settings))
    if listener.on_step:
        walker.glance()
    walker.run()
    return walker.blocks


class _Walker:
    def __init__(
        self, entries: Sequence[Entry], settings: Settings, workers: Workers, listener: Listener
    ) -> None:
        self.settings, self.workers, self.listener = settings, workers, listener
        self.table = [(entry.key, entry.lemma) for entry in entries]
        # A frozenset works out its hash only once.
        self._lemmas = [frozenset([(key, lemma, lemma and lemma.tags)]) for key, lemma in self.table]
        self.blocks = [
            [
                BlockLine(entry, part, position, passes=entry.block.kind != "erratum")
                for position, part in enumerate((*entry.block.steps, *entry.links, *entry.block.runs, None))
            ]
            for entry in entries
        ]
        self.lines = [line for block in self.blocks for line in block]
        self.answers: dict[Task, Answer | GaveUp | None] = {}  # None while a worker has it
        self.glanced: dict[Claim, Outcome] = {}
        self.settled = self.posed = 0

    def glance(self) -> None:
        """Tell of the mistakes that a quick look finds. The walk finds them again."""
        steps = [(line, claim) for line in self.lines if _is_news(line) and (claim := _claim(line))]
        new = [
            (line, claim)
            for line, claim in steps
            if not (self.settings.cache and has_record(claim, self.settings.shipped))
        ]
        found = glances([claim for _, claim in new], self.settings, self.workers, self.listener)
        for position, outcome in found:
            line, claim = new[position]
            self.glanced[claim] = outcome
            self._tell(line, outcome)

    def _tell(self, line: BlockLine, outcome: Outcome) -> None:
        if self.listener.on_step and isinstance(line.part, Step):
            self.listener.on_step(StepResult(line.part, outcome, _claim(line)))

    def run(self) -> None:
        total, done = len(self.lines) - len(self.blocks), 0
        while self.settled < len(self.lines):
            self._pose_more()
            while self.settled < self.posed and not (line := self.lines[self.settled]).is_waiting:
                if _is_news(line) and isinstance(line.answer, Outcome):
                    self._tell(line, line.answer)
                done += line.part is not None
                self.settled += 1
            if self.settled == len(self.lines):
                return
            self.listener.progress(done, total, self.lines[self.settled].entry.block.name)
            if self.settled < self.posed or not self.workers.has_room:
                self._collect()

    def _pose_more(self) -> None:
        while self.posed < min(len(self.lines), self.settled + LOOK_AHEAD) and self.workers.has_room:
            line = self.lines[self.posed]
            state = self.lines[self.posed - 1].state_after if self.posed else _Carried()
            line.task, line.answer = self._task(line, state), None
            if line.task is None:
                is_sound = state.passing and all(map(self._usable, line.entry.modelled_on))
                line.passes = line.part is None and is_sound
            elif line.task not in self.answers:
                self.answers[line.task] = None
                larger = self.settings.larger and isinstance(line.task, RunTask)
                seconds = self.settings.timeout * (LARGER_TIMEOUT_FACTOR if larger else 1)
                self.workers.submit(line.task, seconds, self._meaning(line.task))
            elif (found := self.answers[line.task]) is not None:
                line.answer, line.passes = found, _passes(line, found)
            line.state_after = _after(line, state)
            self.posed += 1

    def _meaning(self, task: Task) -> Hashable:
        """The task with its lemmas in the place of their positions, which an edit may shift."""
        if not isinstance(task, StepTask):
            return task
        return replace(task, lemmas=()), *[self._lemmas[position] for position in task.lemmas]

    def _collect(self) -> None:
        try:
            ended = self.workers.collect()
        except InternalError as error:
            waiting = [line.part for line in self.lines[self.settled : self.posed] if line.is_waiting]
            message = f"{error}\n  while checking {' or '.join(str(part.place) for part in waiting if part)}"
            if any(line.entry.block.kind == "cited" for line in self.lines[: self.posed]):
                message += "\n  first make sure that the cited results are true as they are stated"
            raise InternalError(message) from error
        self.answers.update(ended)
        for task, found in ended:  # A witness that was shown still stands when the longer search is stopped.
            if isinstance(found, GaveUp) and isinstance(task, StepTask) and task.claim in self.glanced:
                self.answers[task] = allowing_for(task.quantities, self.glanced[task.claim])
        for index in range(self.settled, self.posed):
            line = self.lines[index]
            if line.task is None or line.answer is not None:
                continue
            line.answer = self.answers[line.task]
            if line.answer is not None and _passes(line, line.answer) != line.passes:
                self.posed = index
                return

    def _usable(self, entry: Entry) -> bool:
        return self.blocks[entry.index][-1].passes

    def _task(self, line: BlockLine, state: _Carried) -> Task | None:
        entry, step = line.entry, line.part
        if isinstance(step, Run):
            return RunTask(step.check)
        until = entry.key if entry.in_library else ""
        posed = partial(StepTask, library_until=until, withheld=state.withheld)
        if isinstance(step, LinkClaim):
            named = [other for other in step.entries if other.lemma and self._usable(other)]
            by = tuple(map(UseLemma, (*step.library, *(other.key for other in named))))
            return posed(step.claim, hints=by, lemmas=tuple(other.index for other in named), is_link=True)
        if step is None or (claim := _claim(line)) is None:
            return None
        if entry.block.kind == "cited":
            return StepTask(claim, cited=True)
        hints, block = entry.hints[line.position], self.blocks[entry.index]
        haves = [entry.block.steps[position].formula for position in hints.haves if block[position].passes]
        # Hinted lemmas come last, so that they win where two results share a name.
        lemmas = [other for other in entry.offered if other not in hints.entries] + list(hints.entries)
        return posed(
            claim,
            known=tuple(dict.fromkeys([*filter(None, haves), *state.facts.offered])),
            hints=hints.for_prover,
            lemmas=tuple(other.index for other in lemmas if self._usable(other)),
            quantities=step.quantities,
            suggest=self.settings.suggest and entry.listed and entry.block.kind != "erratum",
        )


def _claim(line: BlockLine) -> Claim | None:
    if not isinstance(line.part, Step) or line.part.formula is None:
        return None
    return Claim(tuple(assumption.formula for assumption in line.entry.block.assumptions), line.part.formula)


def _is_news(line: BlockLine) -> bool:
    """An erratum is meant to fail, and a file that is only used is not reported."""
    return line.entry.listed and line.entry.block.kind != "erratum"


def _passes(line: BlockLine, found: Answer | GaveUp) -> bool:
    if isinstance(line.part, LinkClaim):
        return True  # with no proof, it is a plain assumption
    if isinstance(found, GaveUp):
        return isinstance(line.task, StepTask) and line.task.cited  # no fault was found in it
    return status_of(found.verdict) == "passed" if isinstance(found, Outcome) else found.holds


def _after(line: BlockLine, state: _Carried) -> _Carried:
    if line.part is None:
        failed_in_library = line.entry.in_library and not line.passes
        return _Carried(withheld=state.withheld | {line.entry.key} if failed_in_library else state.withheld)
    facts = state.facts
    if isinstance(step := line.part, Step):
        facts = facts.after(step.formula if line.passes else None, step.chain, named=step.keyword != "calc")
    return _Carried(facts, state.passing and line.passes, state.withheld)
