"""A question, its key, and the facts on which the key rests."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from random import Random

from pacsym.exams.text import Block, Text
from pacsym.terms.term import Term

LETTERS = "ABCDEFGH"


@dataclass(frozen=True)
class KeyFact:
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
# A formula that would give the answer away if another question printed it, or two if it compared them.
Secret = tuple[Term, ...]


@dataclass(frozen=True)
class Question:
    prompt: tuple[Block, ...]
    response: Response
    solution: tuple[Block, ...]
    facts: tuple[KeyFact, ...]
    gist: Hashable  # questions that share it differ only in their choices, and never share a paper
    is_explained: bool = True  # the solution gives a real reason for each step
    secrets: tuple[Secret, ...] = ()

    @property
    def printed(self) -> tuple[Block, ...]:
        """What the student sees, with no trace of the answer."""
        match self.response:
            case Integers(blanks):
                return (*self.prompt, *(label for label, _ in blanks))
            case Choices(choices):
                return (*self.prompt, *(choice.text for choice in choices))
            case Ordering(lines, shown):
                return (*self.prompt, *(lines[line] for line in shown))
        return self.prompt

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
