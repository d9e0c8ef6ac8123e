"""What is told of a check while it runs: a line for each step that needs attention, and the counts so far."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from pacsym.checker.verdicts import StepResult, status_of
from pacsym.report import notes_wording, wording
from pacsym.report.tally import OUTCOMES, concern_of, outcome_of
from pacsym.report.terminal import painted

_WIDEST = 160


class News:
    def __init__(self, say: Callable[[str], None], colour: bool) -> None:
        self._say, self._colour = say, colour
        self._heard: dict[int, str] = {}  # the outcome of each step, by its identity
        self._counts = Counter[str]()

    def hear(self, step: StepResult) -> None:
        if id(step.step) in self._heard or step.is_expected:
            return
        outcome = self._heard[id(step.step)] = outcome_of(step)
        self._counts[outcome] += 1
        # Most steps of notes stay open, and that is no news.
        if concern_of(step) in ("mistake", "suspect") or (outcome == "open" and not step.step.setting):
            word = painted(outcome, status_of(step.verdict), self._colour)
            self._say(f"{wording.printable(str(step.step.place))}: {word}: {_summary(step)}")

    @property
    def counts(self) -> str:
        return ", ".join(
            f"{self._counts[outcome]} {outcome}" for outcome in OUTCOMES if self._counts[outcome]
        )


def _summary(step: StepResult) -> str:
    text = notes_wording.written(step.step) or wording.step_text(step.step)
    witness = step.suspect.witness if step.suspect else step.outcome.witness
    if witness and witness.values:
        point = notes_wording.point_text(witness) if step.step.setting else wording.point_text(witness.values)
        text = f"{wording.shortened(text, _WIDEST // 2)}, at {point}"
    return wording.printable(wording.shortened(text, _WIDEST))
