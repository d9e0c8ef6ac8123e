"""An exercise is a source of questions of one kind. Its questions are variants of one another."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random
from typing import TypeVar

from pacsym.errors import InputError
from pacsym.exams.material.certifier import Certifier, Uncertified, relevant_assumptions
from pacsym.exams.material.theorems import (
    Assertion,
    ExamTheorem,
    differing_parts,
    printed_size,
    visible_parts,
)
from pacsym.exams.question import Question
from pacsym.exams.text import Phrase, Text
from pacsym.terms.core import expanded
from pacsym.terms.term import Term, free_variables

DIFFICULTIES = ("easy", "medium", "hard")
MAX_LINE = 70  # symbols in one expression: about what fits across a page
_COMFORTABLE = ((0, 22), (9, 36), (18, 70))  # symbols in a relation, at each difficulty
_MOST_VARIABLES = (4, 5, 7)
_TERSE = 4  # the penalty for a solution that skips a reason
_PASSES = 12
_DRAWS = 600

Target = TypeVar("Target")
Parameters = Mapping[str, tuple[Fraction, ...]]


@dataclass(frozen=True)
class Workshop:
    """What it takes to make a question."""

    random: Random
    certifier: Certifier
    level: int  # a position in DIFFICULTIES
    parameters: Parameters

    @property
    def wrong_choices(self) -> int:
        return 4 if self.level == 2 else 3

    def pick(self, name: str, usual: Sequence[Fraction]) -> Fraction:
        return self.random.choice(self.parameters.get(name, usual))


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str  # of its theorem, or of a built-in exercise
    topics: tuple[str, ...]
    questions: Callable[[Workshop], Iterator[Question]]
    source: Text = ""
    penalty: int = 0  # an exercise with more is taken later
    parameters: tuple[str, ...] = ()  # the names whose values an exam file may choose

    def __post_init__(self) -> None:
        if len(self.topics) < 2:
            raise InputError(f"the topics of {self.name} must start with its course and its subject")


@dataclass(frozen=True)
class QuestionKind:
    """Both functions take the level. `built_in` needs no theorem, and gives way to the user's derivations."""

    name: str
    title: Phrase
    points: int
    rank: int  # a paper takes the kinds in this order, round after round
    from_theorems: Callable[[Sequence[ExamTheorem], int], list[Exercise]] = lambda theorems, level: []
    built_in: Callable[[int], list[Exercise]] = lambda level: []


def by_theorem(
    targets: Callable[[int, ExamTheorem], Iterable[tuple[int, Hashable, Target]]],
    build: Callable[[ExamTheorem, Target, Workshop], Question],
    passes: int = _PASSES,
    may_be_terse: bool = False,
) -> Callable[[Sequence[ExamTheorem], int], list[Exercise]]:
    """`targets` gives what to ask about, each with its penalty and with a key that is used only once.

    With `may_be_terse`, the questions whose solution skips a reason make an exercise too, which comes later.
    """

    def exercises(theorems: Sequence[ExamTheorem], level: int) -> list[Exercise]:
        found, seen = [], set()
        for theorem in theorems:
            groups: dict[int, list[Target]] = {}
            for penalty, key, target in targets(level, theorem):
                if key not in seen:
                    seen.add(key)
                    groups.setdefault(penalty, []).append(target)
            for (penalty, group), explained in product(groups.items(), (True, False)[: 1 + may_be_terse]):
                questions = partial(_in_turn, partial(build, theorem), group, passes, explained)
                penalty += 0 if explained else _TERSE
                found.append(Exercise(theorem.name, theorem.topics, questions, theorem.source, penalty))
        return found

    return exercises


def _in_turn(
    build: Callable[[Target, Workshop], Question],
    targets: Sequence[Target],
    passes: int,
    explained: bool,
    workshop: Workshop,
) -> Iterator[Question]:
    alive = workshop.random.sample(targets, len(targets))
    for _ in range(passes):
        for target in list(alive):
            with suppress(Uncertified):
                question = build(target, workshop)
                if question.is_explained == explained:
                    yield question
                    continue
            alive.remove(target)


def drawn(build: Callable[[Workshop], Question], workshop: Workshop) -> Iterator[Question]:
    """Questions with fresh numbers, for as long as new ones are likely."""
    for _ in range(_DRAWS):
        with suppress(Uncertified):
            yield build(workshop)


def drawn_kind(
    name: str,
    title: Phrase,
    points: int,
    rank: int,
    build: Callable[[Workshop], Question],
    topics: tuple[str, ...],
    parameters: tuple[str, ...] = (),
) -> QuestionKind:
    """A kind with one exercise, which needs no theorem."""
    exercise = Exercise(name, topics, partial(drawn, build), parameters=parameters)
    return QuestionKind(name, title, points, rank, built_in=lambda level: [exercise])


def fits_the_page(*relations: Term) -> bool:
    return all(printed_size(side) <= MAX_LINE for relation in relations for side in relation.args)


def is_routine(statement: Assertion) -> bool:
    """Whether it only swaps a variable for its bound, or is about next to nothing."""
    left, right = differing_parts(*statement.formula.args)[-1]
    return not statement.formula.free or printed_size(expanded(left), expanded(right)) <= 6


def unsuitability(theorem: ExamTheorem, relations: Sequence[Term], level: int) -> int:
    """How far the relations, with all that must be said to state them, are from the wanted difficulty."""
    assumptions = relevant_assumptions(theorem, relations)[-1]
    meanings = dict.fromkeys(p.args[0] for p in visible_parts(*relations, *assumptions) if p.op == "defined")
    size = max(map(printed_size, relations)) + printed_size(*map(expanded, meanings)) // 2
    least, most = _COMFORTABLE[level]
    variables = free_variables(*relations, *assumptions)
    crowded = (len(variables) > _MOST_VARIABLES[level]) + (len(meanings) > max(level, 1))
    crowded += any(variable.name in ("e", "pi") for variable in variables)  # it would pass for the constant
    return (
        (size < least) + (size > most) + (size > 2 * most) + crowded + (printed_size(*assumptions) > 2 * most)
    )
