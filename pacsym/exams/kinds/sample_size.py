"""Compute a sample size: the bound is proved from that integer on, and refuted just before it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from pacsym.constants.thresholds import least
from pacsym.course import from_courses
from pacsym.exams.exercise import (
    Exercise,
    QuestionKind,
    Workshop,
    by_theorem,
    drawn,
    fits_the_page,
    unsuitability,
)
from pacsym.exams.material.certifier import Uncertified, relevant_assumptions
from pacsym.exams.material.numbers import Values, as_decimal, fractions, shown, value_at
from pacsym.exams.material.points import holds
from pacsym.exams.material.theorems import ORDERS, ExamTheorem, visible_parts
from pacsym.exams.question import Integers, Question
from pacsym.exams.text import Block, Display, Phrase, Phrasebook, Text, listed, sentences
from pacsym.exams.writing.isolation import isolated
from pacsym.exams.writing.leaks import recognisable
from pacsym.exams.writing.setting import notation, sides
from pacsym.language.formulas import parse_claim, parse_expression
from pacsym.terms.claim import Claim
from pacsym.terms.core import expanded
from pacsym.terms.logic import eq
from pacsym.terms.substitution import substitute
from pacsym.terms.term import Term, app, free_variables, num
from pacsym.terms.types import INT, REAL

MAX_ANSWER = 200_000
SAY = Phrasebook("sample_size")

SMALL = fractions("0.01 0.02 0.05 0.1 0.2")
COUNTS = fractions("3 4 5 6 8 10 20 50")
_DRAWS = 8


@dataclass(frozen=True)
class Story:
    """A course's bound, in words that may use its variables and `{left}`, its left side."""

    topics: tuple[str, ...]  # its course, its name, and any others
    unknown: str
    condition: str
    solved: str  # the course's bound on the unknown
    values: dict[str, tuple[Fraction, ...]]  # integers above 1, or else numbers between 0 and 1
    words: Phrase
    levels: tuple[int, ...] = (0, 1, 2)  # the difficulties at which it comes first

    @property
    def name(self) -> str:
        return self.topics[:2][-1]


Target = tuple[Term, Term]  # the condition and its unknown


def _from_stories(level: int) -> list[Exercise]:
    return [
        Exercise(
            story.name,
            story.topics,
            partial(drawn, partial(_from_story, story)),
            penalty=-2 if level in story.levels else 0,
            parameters=tuple(story.values),
        )
        for story in from_courses("stories", Story).values()
    ]


def _from_theorems(theorems: Sequence[ExamTheorem], level: int) -> list[Exercise]:
    names = {
        theorem.topics: tuple(
            v.name for _, _, (goal, m) in _targets(level, theorem) for v in free_variables(goal) if v is not m
        )
        for theorem in theorems
    }
    found = by_theorem(_targets, _from_theorem, passes=24)(theorems, level)
    return [replace(exercise, parameters=names[exercise.topics]) for exercise in found]


def _targets(level: int, theorem: ExamTheorem) -> Iterator[tuple[int, Hashable, Target]]:
    """The inequalities with, on one side, an integer that the theorem assumes to be large enough."""
    for statement in theorem.statements:
        goal = statement.formula
        for assumption in theorem.assumptions:
            unknown, bound = assumption.args if assumption.op[0] == ">" else assumption.args[::-1]
            is_count = unknown.op == "var" and unknown.type is INT
            if assumption.op not in ORDERS or not is_count or expanded(bound).size == 1:
                continue
            holders = [side for side in goal.args if unknown in side.free]
            if goal.op in ORDERS and len(holders) == 1 and holders[0] is not unknown and fits_the_page(goal):
                by_search = visible_parts(expanded(goal)).count(unknown) > 1 and level < 2
                yield unsuitability(theorem, [goal], level) + 2 * by_search, goal, (goal, unknown)


def _from_story(story: Story, workshop: Workshop) -> Question:
    counts = [name for name, usual in story.values.items() if usual[0] > 1]
    goal = parse_claim(story.condition, types=dict.fromkeys([story.unknown, *counts], "int")).goal
    variables = {variable.name: variable for variable in free_variables(goal)}
    values = {variables[name]: workshop.pick(name, usual) for name, usual in story.values.items()}
    if not all(
        x >= 1 and x.denominator == 1 if v.type.result is INT else 0 < x < 1 for v, x in values.items()
    ):
        raise Uncertified
    context = story.words(left=goal.args[0], **variables)
    solved = parse_expression(story.solved, variables)
    return _question(context, goal, variables[story.unknown], [solved], values, workshop)


def _from_theorem(theorem: ExamTheorem, target: Target, workshop: Workshop) -> Question:
    goal, unknown = target
    others = [variable for variable in free_variables(goal) if variable is not unknown]
    limits = [a for a in relevant_assumptions(theorem, [goal])[0] if unknown not in a.free]
    solved = [
        side for a in theorem.assumptions if unknown in a.args for side in a.args if side is not unknown
    ]
    for _ in range(_DRAWS):
        values = {variable: _pick(variable, limits, workshop) for variable in others}
        if all(holds(limit, values) for limit in limits):
            with suppress(Uncertified):
                return _question(notation(theorem.definitions, goal), goal, unknown, solved, values, workshop)
    raise Uncertified


def _pick(variable: Term, limits: Sequence[Term], workshop: Workshop) -> Fraction:
    own = [limit for limit in limits if limit.free == {variable}]
    small_first = variable.type.result is REAL and variable.name not in ("p", "q")
    usual = (SMALL, COUNTS) if small_first else (COUNTS, SMALL)
    asked = workshop.parameters.get(variable.name)
    for options in [asked] if asked else [*usual, fractions("1/4 1/2 3/4 1 3/2 2 100 1000")]:
        whole = [x for x in options if variable.type.result is REAL or x.denominator == 1]
        if allowed := [x for x in whole if all(holds(limit, {variable: x}) for limit in own)]:
            return workshop.random.choice(allowed)
    raise Uncertified


def _question(
    context: Text, goal: Term, unknown: Term, solved: Sequence[Term], values: Values, workshop: Workshop
) -> Question:
    """`solved` are known bounds on the unknown. One that comes to the answer must not be printed."""
    numbers = {variable: as_decimal(value) for variable, value in values.items()}
    condition = substitute(expanded(goal), numbers)
    answer = least(Claim((app(">=", unknown, 1),), condition), unknown, prove=False).value
    if answer is None or not 2 <= answer <= MAX_ANSWER:
        raise Uncertified
    before, after = ({unknown: Fraction(n)} for n in (answer - 1, answer))
    # Digits that a calculator has must tell the two integers apart.
    fails, passes = (sides(condition, point, most_digits=8) for point in (before, after))
    facts = (
        workshop.certifier.false([eq(unknown, answer - 1)], condition, before),
        workshop.certifier.true([app(">=", unknown, answer)], condition),
    )
    exact = [
        bound
        for bound in solved
        if bound.free <= set(values) and (at := value_at(bound, values)) and answer - 1 <= at[0] <= answer
    ]
    take = SAY.take(values=listed([eq(variable, number) for variable, number in numbers.items()]))
    return Question(
        (sentences(context, take if values else "", SAY.ask(m=unknown)), Display(goal)),
        Integers(((unknown, answer),)),
        (_working(condition, unknown, answer), SAY.check(before=fails, after=passes)),
        facts,
        condition,
        secrets=(*((unknown, bound) for bound in exact), *recognisable(*exact)),
    )


def _working(condition: Term, unknown: Term, answer: int) -> Block:
    steps = isolated(condition, unknown)
    agree = all(
        holds(step, {unknown: Fraction(n)}) is (n == answer) for step in steps for n in (answer - 1, answer)
    )
    bound = value_at(steps[-1].args[1], {}) if steps and agree else None
    found = eq(unknown, num(answer))
    if bound is None:
        return SAY.reads(condition=condition), SAY.search(answer=found)
    value = shown(*bound, digits=len(str(answer)) + 2)
    rewritten = tuple(SAY.that_is(condition=step) for step in steps)
    return SAY.reads(condition=condition), rewritten, SAY.bound(value=value, answer=found)


KIND = QuestionKind("sample_size", SAY.title, 2, 10, _from_theorems, _from_stories)
