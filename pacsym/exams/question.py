"""A question, its key, and the facts on which the key rests."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from random import Random

from pacsym.exams.text import Block, Text

LETTERS = "ABCDEFGH"


@dataclass(frozen=True)
class Fact:
    """A claim as in a claims file: proved, or else refuted at `witness`."""

    let: tuple[tuple[str, str], ...]
    assume: tuple[str, ...]
    claim: str
    witness: tuple[tuple[str, str], ...] | None = None


@dataclass(frozen=True)
class Integers:
    """Blanks that each take an integer, since platforms misread decimals and fractions."""

    blanks: tuple[tuple[Text, int], ...]


@dataclass(frozen=True)
class Choice:
    text: Text
    feedback: Text = ""
    correct: bool = False


@dataclass(frozen=True)
class Choices:
    choices: tuple[Choice, ...]
    fixed: bool = False  # they name places in the prompt, so their order stays


@dataclass(frozen=True)
class Ordering:
    lines: tuple[Text, ...]  # in the one valid order
    shown: tuple[int, ...]  # their positions, in the order of the paper


@dataclass(frozen=True)
class Essay:
    pass


Response = Integers | Choices | Ordering | Essay


@dataclass(frozen=True)
class Question:
    prompt: tuple[Block, ...]
    response: Response
    solution: tuple[Block, ...]
    facts: tuple[Fact, ...]
    gist: Hashable  # questions that share it differ only in their choices, and never share a paper
    is_explained: bool = True  # the solution gives a real reason for each step

    def shuffled(self, random: Random) -> Question:
        response = self.response
        if isinstance(response, Choices) and not response.fixed:
            response = Choices(tuple(random.sample(response.choices, len(response.choices))))
        elif isinstance(response, Ordering):
            solved = shown = tuple(range(len(response.lines)))
            while shown == solved:
                shown = tuple(random.sample(solved, len(solved)))
            response = Ordering(response.lines, shown)
        return replace(self, response=response)
