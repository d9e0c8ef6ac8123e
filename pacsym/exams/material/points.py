"""Pleasant points at which some assumptions hold. They screen claims, and make readable counterexamples."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from random import Random

from pacsym.exams.material.numbers import WORK, Values, fractions, length, rounded, sides_at, value_at
from pacsym.numeric.exact import Budget, Undefined, truth
from pacsym.terms.term import Term, free_variables
from pacsym.terms.types import INT

_INTEGERS = fractions("0 1 1 2 2 3 3 4 5 6 8 10 20 50 100 -1 -2")
_REALS = fractions("0 1 2 3 4 10 100 1/2 1/2 1/3 1/4 1/5 2/5 3/4 9/10 1/8 1/10 1/10 1/100 3/2 -1 -2 -1/2 -10")
_POINTS, _ATTEMPTS, _TRIES = 36, 150, 8
_FEWEST = 3


def holds(formula: Term, values: Values) -> bool | None:
    """Rigorously. None if it has no value there, or if that is not decided."""
    try:
        return truth(formula, values, budget=Budget(WORK))
    except Undefined:
        return None


class SamplePoints:
    def __init__(self, points: Sequence[Values]) -> None:
        self.points = points  # the simplest first
        self._holds = cache(lambda formula, index: holds(formula, points[index]))

    def truths(self, formula: Term) -> Iterator[bool | None]:
        return (self._holds(formula, index) for index in range(len(self.points)))

    def seems_true(self, formula: Term) -> bool:
        """Whether a proof is worth looking for. The assumptions are then known to be satisfiable."""
        truths = []
        for found in self.truths(formula):
            if found is False:
                return False
            truths.append(found)
        return 2 * truths.count(True) > len(truths)

    def failures(self, formula: Term) -> Iterator[Values]:
        return (p for p, found in zip(self.points, self.truths(formula), strict=True) if found is False)

    def counterexamples(self, relation: Term) -> Iterator[Values]:
        """The points at which a student could see the relation fail."""
        left, right = relation.args
        return (point for point in self.failures(relation) if sides_at(left, right, point))

    def counterexample(self, relation: Term) -> Values | None:
        return next(self.counterexamples(relation), None)

    def agree(self, one: Term, other: Term) -> bool:
        """Whether two expressions seem to be the same function."""
        seen = 0
        for point in self.points[::-3]:
            first, second = value_at(one, point), value_at(other, point)
            if first and second:
                if abs(first[0] - second[0]) > abs(first[0]) / 10**12:
                    return False
                seen += bool(first[0])
        return seen >= min(_FEWEST, len(self.points[::-3]) or 1)


def sample(assumptions: Sequence[Term], *terms: Term) -> SamplePoints:
    """Points for the variables of the assumptions and of the terms."""
    return _sample(tuple(assumptions), tuple(free_variables(*assumptions, *terms)))


@lru_cache(maxsize=256)
def _sample(assumptions: tuple[Term, ...], variables: tuple[Term, ...]) -> SamplePoints:
    random = Random(0)
    order = sorted(variables, key=lambda variable: _dependence(variable, assumptions))
    alone = {v: [a for a in assumptions if a.free == {v}] for v in order}
    ladders = {
        v: [
            value
            for value in (*(_INTEGERS if v.type.result is INT else _REALS), *_near_bounds(v, alone[v], {}))
            if all(holds(assumption, {v: value}) for assumption in alone[v])
        ]
        for v in order
    }
    # An assumption is tested as soon as its last variable has a value.
    shared = {
        v: [a for a in assumptions if len(a.free) > 1 and v in a.free and a.free <= set(order[: place + 1])]
        for place, v in enumerate(order)
    }
    if not all(holds(assumption, {}) for assumption in assumptions if not assumption.free):
        return SamplePoints([])
    found: dict[tuple[Fraction, ...], Values] = {}
    for _ in range(_ATTEMPTS):
        point: dict[Term, Fraction] = {}
        for variable in order:
            near = _near_bounds(variable, shared[variable], point)
            options = [*ladders[variable], *near, *near]
            for value in random.sample(options, min(_TRIES, len(options))) + near:
                point[variable] = value
                tests = shared[variable] + (alone[variable] if value in near else [])
                if all(holds(assumption, point) for assumption in tests):
                    break
            else:
                break
        else:
            found[tuple(point.values())] = point
            if len(found) == _POINTS:
                break
    return SamplePoints([found[key] for key in sorted(found, key=_awkwardness)])


def _awkwardness(values: Sequence[Fraction]) -> float:
    """Zeros come late: a claim that fails there may seem to fail only by accident."""
    return sum(math.log(abs(v.numerator) * v.denominator + 1) + (v < 0) if v else 2.5 for v in values)


def _bounds(variable: Term, assumptions: Sequence[Term]) -> list[Term]:
    pairs = [pair for assumption in assumptions for pair in (assumption.args, assumption.args[::-1])]
    return [other for side, other in pairs if side is variable and variable not in other.free]


def _dependence(variable: Term, assumptions: Sequence[Term]) -> tuple[bool, int]:
    """A variable that is set or bounded by a formula in the others gets its value after them."""
    fixed = any(bound.free for bound in _bounds(variable, [a for a in assumptions if a.op == "="]))
    sizes = [bound.size for bound in _bounds(variable, assumptions) if bound.free]
    return fixed, max(sizes, default=0)


def _near_bounds(variable: Term, assumptions: Sequence[Term], point: Values) -> list[Fraction]:
    ends = [found[0] for bound in _bounds(variable, assumptions) if (found := value_at(bound, point))]
    ends = [end for end in ends if not end or 1e-6 < abs(end) < 1e7]
    if variable.type.result is INT:
        near = [Fraction(n) for end in ends for n in (math.floor(end), math.ceil(end), math.ceil(end) + 1)]
    else:
        inside = [(low + high * share) / (1 + share) for low in ends for high in ends for share in (1, 4)]
        around = [end * factor for end in ends for factor in fractions("1/2 9/10 11/10 2")]
        near = [x if length(x) <= 4 else rounded(x, 2) for x in (*inside, *around)]
        near += [end for end in ends if length(end) <= 9]
    return list(dict.fromkeys(near))
