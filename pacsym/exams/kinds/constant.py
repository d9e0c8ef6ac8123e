"""The best constant in an inequality: proved with it, and attained at a point, so none is better."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import mul

from pacsym.exams.exercise import QuestionKind, Workshop, by_theorem, fits_the_page, is_routine, unsuitability
from pacsym.exams.material.certifier import Uncertified, relevant_assumptions
from pacsym.exams.material.numbers import (
    Values,
    as_fraction,
    assignments,
    fractions,
    length,
    value_at,
    written,
)
from pacsym.exams.material.points import holds, sample
from pacsym.exams.material.theorems import ORDERS, ExamTheorem
from pacsym.exams.question import Integers, Question
from pacsym.exams.text import Display, Phrasebook, sentences
from pacsym.exams.writing.reasons import reason_for
from pacsym.exams.writing.setting import setting
from pacsym.terms.core import expanded
from pacsym.terms.logic import eq
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import ONE, Term, app, free_variables, var
from pacsym.terms.types import REAL

SAY = Phrasebook("constant")
_BEST = {"<=": SAY.smallest, ">=": SAY.largest}
_ENDS = fractions("1/10 1/8 1/6 1/5 1/4 3/10 1/3 3/8 2/5 1/2 3/5 2/3 3/4 1 3/2 2 3 4 5")
_DRAWS = 5

# The left side, the sign, and the factors by which the constant is multiplied.
Shape = tuple[Term, str, tuple[Term, ...]]


def _targets(level: int, theorem: ExamTheorem) -> Iterator[tuple[int, Hashable, Shape]]:
    for statement in theorem.statements:
        goal = statement.formula
        if goal.op not in ORDERS or not goal.args[0].free or len(goal.free) > 2 or not fits_the_page(goal):
            continue
        factors = _after_constant(goal.args[1])
        if factors is not None and not is_routine(statement):
            shape = (goal.args[0], goal.op[0] + "=", factors)
            yield unsuitability(theorem, [goal], level) + 2 * (len(goal.free) - 1), shape, shape


def _after_constant(term: Term) -> tuple[Term, ...] | None:
    """The other factors, if the term has a rational constant in front or below."""
    if not term.free:
        found = value_at(term, {})
        return () if found and found[1] and found[0] > 0 else None
    if term.op == "*" and (first := _after_constant(term.args[0])) is not None:
        return (*first, term.args[1])
    if term.op == "/" and _after_constant(term.args[1]) == ():
        return _after_constant(term.args[0]) or (term.args[0],)
    return None


def _times(constant: Term, factors: Sequence[Term]) -> Term:
    return reduce(mul, factors if constant is ONE and factors else (constant, *factors))


def _question(theorem: ExamTheorem, shape: Shape, workshop: Workshop) -> Question:
    assumptions = relevant_assumptions(theorem, [shape[0], *shape[2]])[0]
    for ranges in [*(_narrowed(assumptions, workshop) for _ in range(_DRAWS)), assumptions]:
        with suppress(Uncertified):
            return _on(theorem, shape, ranges, workshop)
    raise Uncertified


def _narrowed(assumptions: Sequence[Term], workshop: Workshop) -> tuple[Term, ...]:
    """The same assumptions, with other ends for the ranges of the real variables."""
    narrowed = list(assumptions)
    for index in workshop.random.sample(range(len(narrowed)), len(narrowed)):
        bound = narrowed[index]
        variable, limit = bound.args if bound.args[0].free else bound.args[::-1]
        if bound.op not in ORDERS or variable.op != "var" or variable.type is not REAL or limit.free:
            continue
        own = [a for a in narrowed if a.free == {variable}]
        inside = [x for x in _ENDS if all(holds(app(a.op[0], *a.args), {variable: x}) for a in own)]
        if inside and workshop.random.random() < 0.7:
            end = as_fraction(workshop.random.choice(inside))
            narrowed[index] = app(bound.op[0] + "=", *(arg if arg.free else end for arg in bound.args))
    return tuple(narrowed)


def _tightest(left: Term, sign: str, scale: Term, points: Sequence[Values]) -> tuple[Fraction, Values]:
    ratios = []
    for point in points:
        top, bottom = value_at(left, point), value_at(scale, point)
        if top and bottom and bottom[0] > 0:
            ratios.append((top[0] / bottom[0], top[1] and bottom[1], point))
    if len({ratio for ratio, _, _ in ratios}) < 2:
        raise Uncertified
    ratio, exact, point = (max if sign == "<=" else min)(ratios, key=lambda found: found[0])
    if not exact or ratio <= 0 or length(ratio) > 5:
        raise Uncertified
    return ratio, point


def _on(theorem: ExamTheorem, shape: Shape, assumptions: tuple[Term, ...], workshop: Workshop) -> Question:
    (left, sign, factors), certifier = shape, workshop.certifier
    scale = _times(ONE, factors)
    best, point = _tightest(left, sign, scale, sample(assumptions, left, scale).points)
    c = fresh(var("c"), left, scale, *assumptions)
    asked = app(sign, left, _times(c, factors))
    proved = certifier.proved(assumptions, app(sign, left, _times(as_fraction(best), factors)))
    reason = reason_for(proved, certifier)
    if not reason.complete:
        raise Uncertified

    placed = substitute(expanded(asked), {v: written(point[v]) for v in free_variables(left, scale)})
    limit = app(">=" if sign == "<=" else "<=", c, as_fraction(best))
    facts = (
        proved.fact,
        certifier.false(assumptions, app(sign[0], *proved.formula.args), point),
        certifier.true([placed], limit),
    )
    top, bottom = ((value_at(part, point) or (best, True))[0] for part in (left, scale))
    instance = app(sign, as_fraction(top), c if bottom == 1 else as_fraction(bottom) * c)
    at, value = assignments(point, left, scale), eq(c, as_fraction(best))
    solution = SAY.solution(point=at, instance=instance, limit=limit, value=value, reason=reason.text)
    introduction = setting(theorem.definitions, assumptions, left, scale)
    return Question(
        (sentences(introduction, SAY.ask(best=_BEST[sign], c=c)), Display(asked), SAY.form),
        Integers(((SAY.numerator, best.numerator), (SAY.denominator, best.denominator))),
        (solution,),
        (*facts, *reason.facts),
        (asked, assumptions),
        secrets=((left, scale),),
    )


KIND = QuestionKind("constant", SAY.title, 2, 100, by_theorem(_targets, _question, passes=24))
