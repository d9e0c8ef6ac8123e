"""The Radon partition of four points in the plane. A line separates each wrong choice."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, product
from math import gcd, lcm
from operator import add

from pacsym.courses.lectures import PHRASES
from pacsym.exams.exercise import Workshop, drawn_kind
from pacsym.exams.material.certifier import Uncertified
from pacsym.exams.material.numbers import as_fraction
from pacsym.exams.question import Choice, Choices, KeyFact, Question
from pacsym.exams.text import Phrasebook, Text, joined, listed, sentences
from pacsym.models.geometry import radon_partition
from pacsym.terms.logic import all_of, eq, lt
from pacsym.terms.term import Term, app, num, var

SAY = Phrasebook("radon", PHRASES)
_NAMES = tuple(map(var, "PQRS"))  # the choices are lettered from A
_X, _Y = var("x"), var("y")
_PARTS = [*combinations(range(4), 1), (0, 1), (0, 2), (0, 3)]
_RANGES = (range(5), range(-2, 7), range(-6, 7))

Point = tuple[int, ...]


def _question(workshop: Workshop) -> Question:
    random, true = workshop.random, workshop.certifier.true
    points = random.sample(list(product(_RANGES[workshop.level], repeat=2)), 4)
    found = radon_partition(points)
    scale = lcm(*(weight.denominator for weight in found.weights))
    # With no weight 0, no three points are on a line and the partition is the only one.
    if not all(found.weights) or scale > 4 + 3 * workshop.level:
        raise Uncertified

    facts: list[KeyFact] = []
    for part in found.parts:
        weights = {index: as_fraction(found.weights[index]) for index in part}
        sums = [
            eq(reduce(add, [w * as_fraction(points[i][axis]) for i, w in weights.items()]), as_fraction(goal))
            for axis, goal in enumerate(found.point)
        ]
        positive = [lt(0, weight) for weight in weights.values()]
        facts.append(true([], all_of([*sums, eq(reduce(add, weights.values()), 1), *positive])))
    choices = [Choice(_partition(min(found.parts, key=len)), correct=True)]
    for part in random.sample([p for p in _PARTS if p not in found.parts], workshop.wrong_choices):
        a, b, c = _separating_line(points, part)
        heights = [as_fraction(a) * as_fraction(x) + as_fraction(b) * as_fraction(y) for x, y in points]
        limit = as_fraction(c)
        facts.append(
            true([], all_of(lt(h, limit) if i in part else lt(limit, h) for i, h in enumerate(heights)))
        )
        a, b, c = (a, b, c) if (a, b) > (0, 0) else (-a, -b, -c)
        line = eq(_combination([(a, _X), (b, _Y)]), as_fraction(c))
        choices.append(Choice(_partition(part), SAY.separated(line=line)))

    signed = [
        (w * scale * (1 if i in found.parts[0] else -1), _NAMES[i]) for i, w in enumerate(found.weights)
    ]
    first, second = (_combination([(found.weights[i], _NAMES[i]) for i in part]) for part in found.parts)
    named = [
        (name, "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}", _coordinates(point))
        for name, point in zip(_NAMES, points, strict=True)
    ]
    solution = SAY.solution(
        dependence=eq(_combination(signed), 0), meeting=eq(first, second), point=_coordinates(found.point)
    )
    prompt = sentences(SAY.setting(x=_X, y=_Y, points=listed(named)))
    return Question((prompt,), Choices(tuple(choices)), (solution,), tuple(facts), frozenset(points))


def _combination(terms: Sequence[tuple[Fraction | int, Term]]) -> Term:
    """A sum whose first coefficient is positive."""
    total = None
    for weight, name in terms:
        if weight:
            term = name if abs(weight) == 1 else as_fraction(max(weight, -weight)) * name
            total = term if total is None else app("+" if weight > 0 else "-", total, term)
    return total or num(0)


def _coordinates(point: Sequence[Fraction | int]) -> Text:
    return ("(", joined([as_fraction(value) for value in point]), ")")


def _partition(part: Sequence[int]) -> Text:
    groups = [
        [name for index, name in enumerate(_NAMES) if (index in part) == side] for side in (True, False)
    ]
    groups.sort(key=lambda group: (len(group), group[0].name))
    return listed([("{", joined(group), "}") for group in groups])


def _separating_line(points: Sequence[Point], part: Sequence[int]) -> tuple[int, int, int]:
    """The smallest integers with a x + b y < c on the part, and > c off it."""
    for a, b in sorted(product(range(-8, 9), repeat=2), key=lambda normal: abs(normal[0]) + abs(normal[1])):
        heights = [a * x + b * y for x, y in points]
        below = max(height for index, height in enumerate(heights) if index in part)
        above = min(height for index, height in enumerate(heights) if index not in part)
        if above - below > 1:
            divisor = gcd(a, b, below + 1)
            return a // divisor, b // divisor, (below + 1) // divisor
    raise Uncertified


_TOPICS = ("haddad", "radon", "halfspaces", "vc_dimension")
KIND = drawn_kind("radon", SAY.title, 2, 110, _question, _TOPICS)
