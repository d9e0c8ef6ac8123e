"""How many rounds of g bring an error down to a target. Each round is enclosed by a proved interval."""

from __future__ import annotations

import math
from fractions import Fraction

from pacsym.courses.lectures import PHRASES
from pacsym.courses.lectures.learners.recursion import g
from pacsym.exams.exercise import Workshop, drawn_kind
from pacsym.exams.material.certifier import Uncertified
from pacsym.exams.material.numbers import as_decimal, fractions, rounded
from pacsym.exams.question import Integers, Question
from pacsym.exams.text import Grid, Phrasebook
from pacsym.terms.logic import all_of, eq, le, lt
from pacsym.terms.term import app, num, var
from pacsym.terms.types import INT, REAL, function_type

SAY = Phrasebook("boosting", PHRASES)
_STARTS = (
    fractions("0.2 0.25 0.28 0.3 0.32 0.35"),
    fractions("0.3 0.32 0.35 0.36 0.38 0.4 0.42 0.45"),
    fractions("0.4 0.42 0.44 0.45 0.46 0.47 0.48"),
)
_TARGETS = fractions("0.001 0.005 0.01 0.02 0.05 0.1")
_DIGITS = 7
_MOST_ROUNDS = 12


def _question(workshop: Workshop) -> Question:
    start, target = workshop.pick("alpha", _STARTS[workshop.level]), workshop.pick("eps", _TARGETS)
    if not 0 < target < start < Fraction(1, 2):
        raise Uncertified
    ranges = [(start, start)]
    while ranges[-1][1] > target and len(ranges) <= _MOST_ROUNDS:
        low, high = map(g, ranges[-1])
        unit = Fraction(10) ** (math.floor(math.log10(low)) + 1 - _DIGITS)
        ranges.append((math.floor(low / unit) * unit, math.ceil(high / unit) * unit))
    rounds = len(ranges) - 1
    # Rounding on a calculator must not change the answer.
    is_clear = ranges[-1][1] < target * Fraction(9, 10) and ranges[-2][0] > target * Fraction(11, 10)
    if rounds < 2 or not is_clear or any(rounded(low, 3) != rounded(high, 3) for low, high in ranges):
        raise Uncertified

    x, k, function = var("x"), var("k", INT), var("g", function_type((REAL,), REAL))
    vote = 3 * x**2 - 2 * x**3
    facts = [
        workshop.certifier.true([le(before[0], x), le(x, before[1])], all_of([le(low, vote), le(vote, high)]))
        for before, (low, high) in zip(ranges, ranges[1:], strict=False)
    ]
    comparisons = [*(lt(target, low) for low, _ in ranges[:-1]), le(ranges[-1][1], target)]
    facts.append(workshop.certifier.true([], all_of(comparisons)))
    first, goal = eq(var("alpha"), as_decimal(start)), eq(var("eps"), as_decimal(target))
    definition = eq(app("call", function, x), vote)
    prompt = SAY.setting(x=x, g=function, k=k, definition=definition, start=first, target=goal)
    errors = [num(rounded(low, 3)) for low, _ in ranges]
    table = Grid(((SAY.round, *map(str, range(rounds + 1))), (SAY.error, *errors)))
    return Question(
        (prompt,),
        Integers(((k, rounds),)),
        (SAY.iterate(g=function), table, SAY.conclusion(target=as_decimal(target), answer=eq(k, rounds))),
        tuple(facts),
        ("boosting", start, target),
    )


_TOPICS = ("haddad", "boosting", "g_iterates", "majority")
KIND = drawn_kind("boosting", SAY.title, 2, 80, _question, _TOPICS, parameters=("alpha", "eps"))
