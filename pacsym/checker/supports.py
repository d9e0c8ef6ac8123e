"""What results rest on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar

from pacsym.checker.verdicts import Result, StepResult, Support, Taken
from pacsym.errors import Place
from pacsym.language.document import Block
from pacsym.language.reader import library_block, library_documents
from pacsym.terms.claim import LIBRARY_PREFIX

_Node = TypeVar("_Node")


def support_of(block: Block) -> Support:
    return Support(block.kind, block.name, block.place, block.source)


@cache
def library_blocks() -> dict[str, Block]:
    """The axioms and the library's theorems, under their keys as lemmas."""
    return {LIBRARY_PREFIX + block.name: block for file in library_documents() for block in file.blocks}


def library_support(key: str) -> Support:
    return support_of(library_block(key))


def closure(nodes: Iterable[_Node], behind: Callable[[_Node], Iterable[_Node]]) -> list[_Node]:
    """The nodes and all that is behind them, the nearest first."""
    found = list(nodes)
    seen = set(found)
    for node in found:
        further = [other for other in dict.fromkeys(behind(node)) if other not in seen]
        seen.update(further)
        found.extend(further)
    return found


class Dependencies:
    """What a step of some notes rests on, through the earlier relations that its proof took."""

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
