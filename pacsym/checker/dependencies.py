"""What a step of some notes rests on, through the earlier relations that its proof took."""

from __future__ import annotations

from collections.abc import Iterable

from pacsym.checker.verdicts import Result, StepResult, Taken
from pacsym.errors import Place


class Dependencies:
    def __init__(self, results: Iterable[Result]) -> None:
        # Each document numbers its relations from 0, so the place is part of the key.
        self._steps = {
            (step.step.place, step.step.setting.number): step
            for result in results
            for step in result.steps
            if step.step.setting
        }

    def step_at(self, place: Place, number: int | None) -> StepResult | None:
        """None for what is no step, such as a quoted statement or a sentence."""
        return None if number is None else self._steps.get((place, number))

    def behind(self, steps: Iterable[StepResult], only_unproved: bool = False) -> list[Taken]:
        """The displays and statements that their proofs took, directly or not, the nearest first."""
        found: dict[tuple[Place, int | None], Taken] = {}
        waiting = list(steps)
        for step in waiting:
            for premise in step.premises if step.verdict == "proved" else ():
                key = premise.place, premise.number
                is_wanted = not premise.proved or (premise.number is not None and not only_unproved)
                if is_wanted and key not in found:
                    found[key] = premise
                    waiting += filter(None, [self.step_at(*key)])
        return list(found.values())
