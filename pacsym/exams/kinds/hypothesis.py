"""Which hypothesis is needed: the claim is false without it, and stays false with each wrong choice."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations

from pacsym.exams.exercise import QuestionKind, Workshop, by_theorem, fits_the_page, is_routine, unsuitability
from pacsym.exams.material.certifier import Uncertified, relevant_assumptions
from pacsym.exams.material.numbers import Values, as_fraction, fractions
from pacsym.exams.material.points import SamplePoints, holds, sample
from pacsym.exams.material.theorems import ORDERS, Assertion, ExamTheorem, printed_size, visible_parts
from pacsym.exams.question import Choice, Choices, KeyFact, Question
from pacsym.exams.text import Display, Phrasebook, sentences
from pacsym.exams.writing.distractors import POOL, balanced_distractors
from pacsym.exams.writing.leaks import recognisable
from pacsym.exams.writing.setting import setting, sides
from pacsym.exams.writing.slips import near_misses
from pacsym.exams.writing.worked_proofs import worked_proof
from pacsym.terms.term import Term, app, free_variables
from pacsym.terms.types import REAL

SAY = Phrasebook("hypothesis")
_SIMPLE = 5  # symbols in a hypothesis such as x <= 1/2
_LIMITS = fractions("0 1 2 3 1/2 1/4 -1")

Target = tuple[Assertion, Term]


def _targets(level: int, theorem: ExamTheorem) -> Iterator[tuple[int, Hashable, Target]]:
    for statement in theorem.statements:
        goal = statement.formula
        penalty = unsuitability(theorem, [goal], level) + 3 * is_routine(statement)
        for needed in relevant_assumptions(theorem, [goal])[-1]:
            if needed.op in ORDERS and needed is not goal and needed.free & goal.free and fits_the_page(goal):
                # A sign condition is seldom what a lecture is about.
                dull = printed_size(needed) == 3 and level > 0
                yield penalty + 2 * dull, (goal, needed), (statement, needed)


def _question(theorem: ExamTheorem, target: Target, workshop: Workshop) -> Question:
    (statement, needed), certifier = target, workshop.certifier
    goal = statement.formula
    widest = [a for a in relevant_assumptions(theorem, [goal])[-1] if a is not needed]
    if sample(widest, goal, needed).counterexample(goal) is None:
        raise Uncertified
    (proved,) = certifier.together(theorem, [statement])
    others = [assumption for assumption in proved.assumptions if assumption is not needed]
    points = sample(others, goal, needed)
    failures = list(points.counterexamples(goal))
    if needed not in proved.assumptions or not failures:
        raise Uncertified

    wrong: dict[Term, Values] = {}
    for candidate in _candidates(needed, goal, workshop):
        point = next((point for point in failures if holds(candidate, point)), None)
        if point and _is_a_fair_choice(candidate, [needed, *wrong], points):
            wrong[candidate] = point
            if len(wrong) == POOL:
                break
    # If the key implied all the others, it would be the answer whatever the conclusion said.
    weaker = [
        c for c in wrong if (True, False) not in zip(points.truths(needed), points.truths(c), strict=True)
    ]
    drawn = balanced_distractors(needed, list(wrong), workshop.wrong_choices, workshop.random, weaker)
    wrong = {choice: wrong[choice] for choice in drawn}

    facts = [certifier.false(others, goal, failures[0])]
    facts += [certifier.false([*others, choice], goal, point) for choice, point in wrong.items()]
    facts += [_difference(others, pair, points, workshop) for pair in combinations([needed, *wrong], 2)]
    choices = [Choice(c, SAY.not_enough(sides=sides(goal, at, c, *others))) for c, at in wrong.items()]
    working = worked_proof(proved, certifier)
    introduction = setting(theorem.definitions, others, goal, needed, *wrong)
    return Question(
        (sentences(introduction, SAY.want), Display(goal), SAY.ask),
        Choices((Choice(needed, correct=True), *choices)),
        (SAY.without(sides=sides(goal, failures[0], *others), hypothesis=needed), *working.blocks),
        (*working.facts, *facts),
        ("hypothesis", goal, needed),
        working.complete,
        ((needed,), *recognisable(*(side for side in needed.args if side not in visible_parts(goal)))),
    )


def _candidates(needed: Term, goal: Term, workshop: Workshop) -> Iterator[Term]:
    """Conditions that look like the one that is needed."""
    if printed_size(needed) > _SIMPLE or len(needed.free) > 1:
        yield from (changed for changed, _ in near_misses(needed, workshop.random))
    if printed_size(needed) > _SIMPLE:
        return
    variables = free_variables(goal, needed)
    limits = variables if len(needed.free) > 1 else [as_fraction(limit) for limit in _LIMITS]
    signs = ("<", ">") if len(needed.op) == 1 else ("<=", ">=")

    bounds = [
        app(sign, variable, limit)
        for variable in variables
        for limit in limits
        for sign in signs
        if limit is not variable and (variable.type.result is REAL or limit.is_integer or limit.free)
    ]
    if not needed.args[0].free:  # the key reads 0 <= x, so all choices take its sign
        bounds = [bound if bound.op == needed.op else app(needed.op, *bound.args[::-1]) for bound in bounds]
    yield from workshop.random.sample(bounds, len(bounds))


def _is_a_fair_choice(candidate: Term, chosen: Sequence[Term], points: SamplePoints) -> bool:
    """It has a value where the key does, says something, and is equivalent to no other choice."""
    own = list(points.truths(candidate))
    pairs = [list(zip(own, points.truths(other), strict=True)) for other in chosen]
    return (
        False in own
        and all(mine is not None or keys is None for mine, keys in pairs[0])
        and all((True, False) in pair or (False, True) in pair for pair in pairs)
    )


def _difference(
    others: Sequence[Term], pair: Sequence[Term], points: SamplePoints, workshop: Workshop
) -> KeyFact:
    for premise, conclusion in (pair, pair[::-1]):
        for point in points.failures(conclusion):
            if holds(premise, point):
                return workshop.certifier.false([*others, premise], conclusion, point)
    raise Uncertified


KIND = QuestionKind("hypothesis", SAY.title, 2, 30, by_theorem(_targets, _question, may_be_terse=True))
