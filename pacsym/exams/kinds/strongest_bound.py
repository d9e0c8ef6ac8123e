"""Choose the strongest valid bound: each wrong choice is false, or true and strictly weaker."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from pacsym.exams.exercise import QuestionKind, Workshop, by_theorem, fits_the_page, is_routine, unsuitability
from pacsym.exams.material.certifier import Proved, Uncertified
from pacsym.exams.material.numbers import assignments, sides_at
from pacsym.exams.material.points import SamplePoints, sample
from pacsym.exams.material.theorems import ORDERS, Assertion, ExamTheorem, printed_size
from pacsym.exams.question import Choice, Choices, KeyFact, Question
from pacsym.exams.text import Phrasebook, Text, sentences
from pacsym.exams.writing.distractors import POOL, balanced_distractors
from pacsym.exams.writing.leaks import recognisable, sides_of
from pacsym.exams.writing.setting import setting, sides
from pacsym.exams.writing.slips import near_misses
from pacsym.exams.writing.worked_proofs import worked_proof
from pacsym.terms.logic import eq
from pacsym.terms.term import Term, app

SAY = Phrasebook("strongest_bound")


def _targets(level: int, theorem: ExamTheorem) -> Iterator[tuple[int, Hashable, Assertion]]:
    for statement in theorem.statements:
        goal = statement.formula
        if goal.op in ORDERS and goal.args[0].free and printed_size(goal.args[1]) > 1 and fits_the_page(goal):
            few_slips = printed_size(goal.args[1]) < 4
            penalty = unsuitability(theorem, [goal], level) + 3 * is_routine(statement) + few_slips
            yield penalty, goal, statement


def _question(theorem: ExamTheorem, statement: Assertion, workshop: Workshop) -> Question:
    (proved,) = workshop.certifier.together(theorem, [statement])
    goal, assumptions = proved.formula, proved.assumptions
    points = sample(assumptions, goal)
    left, key = goal.args
    slips: dict[Term, Text] = {}
    weaker = set()
    for bound, slip in near_misses(key, workshop.random):
        if len(slips) == POOL:
            break
        if bound is left or not all(points.counterexample(eq(bound, other)) for other in (key, *slips)):
            continue
        if points.seems_true(app(goal.op[0] + "=", key, bound)):
            weaker.add(bound)
        if bound in weaker or points.counterexample(app(goal.op, left, bound)):
            slips[bound] = slip

    bounds: list[Term] = []
    while len(bounds) < workshop.wrong_choices:
        bounds, choices, facts = [], [Choice(goal, correct=True)], []
        for bound in balanced_distractors(key, list(slips), workshop.wrong_choices, workshop.random, weaker):
            offered, judge = app(goal.op, left, bound), _weaker if bound in weaker else _false
            try:
                apart = [_apart(bound, other, proved, points, workshop) for other in (key, *bounds)]
                feedback, reasons = judge(offered, slips[bound], proved, points, workshop)
            except Uncertified:  # all are drawn again, since just any stand-in might make the key stand out
                del slips[bound]
                break
            bounds.append(bound)
            choices.append(Choice(offered, feedback))
            facts += [*reasons, *apart]
    working = worked_proof(proved, workshop.certifier)
    return Question(
        (sentences(setting(theorem.definitions, assumptions, goal), SAY.ask),),
        Choices(tuple(choices)),
        working.blocks,
        (*working.facts, *facts),
        ("strongest", goal),
        working.complete,
        (*sides_of(goal), *recognisable(key)),
    )


def _apart(one: Term, other: Term, proved: Proved, points: SamplePoints, workshop: Workshop) -> KeyFact:
    return workshop.certifier.false(proved.assumptions, eq(one, other), points.counterexample(eq(one, other)))


def _false(
    offered: Term, slip: Text, proved: Proved, points: SamplePoints, workshop: Workshop
) -> tuple[Text, list[KeyFact]]:
    point = points.counterexample(offered)
    undefined = [list(points.truths(formula)).count(None) for formula in (offered, proved.formula)]
    if point is None or undefined[0] > undefined[1]:
        raise Uncertified
    fact = workshop.certifier.false(proved.assumptions, offered, point)
    return SAY.is_false(sides=sides(offered, point, *proved.assumptions), slip=slip), [fact]


def _weaker(
    offered: Term, slip: Text, proved: Proved, points: SamplePoints, workshop: Workshop
) -> tuple[Text, list[KeyFact]]:
    strong, weak = proved.formula.args[1], offered.args[1]
    comparison = app(offered.op[0] + "=", strong, weak)
    point = points.counterexample(eq(strong, weak))
    values = sides_at(weak, strong, point) if point else None
    if not points.seems_true(comparison) or point is None or values is None:
        raise Uncertified
    compared = workshop.certifier.proved(proved.assumptions, comparison)
    fact = workshop.certifier.true(proved.assumptions, offered, [proved, compared])
    against: Text = SAY.against(weak=values[0], strong=values[1])
    if comparison.free:
        against = SAY.at_point(point=assignments(point, comparison), values=against)
    return SAY.weaker(comparison=comparison, values=against, slip=slip), [compared.fact, fact]


KIND = QuestionKind("strongest_bound", SAY.title, 2, 40, by_theorem(_targets, _question, may_be_terse=True))
