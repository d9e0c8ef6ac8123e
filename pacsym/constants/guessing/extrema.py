"""Proposes formulas for the best point: where the slope vanishes, at a kink, or at an end of the range."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import combinations, islice, permutations, product
from typing import NamedTuple

import sympy

from pacsym.constants.guessing.algebra import Expression
from pacsym.constants.guessing.formulas import SignedAlgebra
from pacsym.constants.guessing.zeros import factored, zeros
from pacsym.constants.numbers import as_number, integer_value
from pacsym.constants.posing.objective import Approach, Objective
from pacsym.errors import InputError
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import Term, app
from pacsym.terms.types import IllTyped

_MOST_ZEROS = 6
_MOST_PIECES = 8
_KINKED = (sympy.Abs, sympy.Max, sympy.Min)


class End(NamedTuple):
    place: Expression
    is_open: bool


class Extrema:
    def __init__(self, objective: Objective) -> None:
        self.objective, self.algebra = objective, SignedAlgebra(objective.query.claim)
        self.x, self.f = self.algebra.symbols[objective.unknown], self._expression(objective.expression)

    def points(self) -> Iterator[Term]:
        """The simplest first. For an integer unknown they are integers."""
        lows, highs = (
            [p for end in self.ends[way] if (p := self._last_allowed(end, way))] for way in (-1, 1)
        )
        inner = list(self._whole_points() if self.objective.unknown.is_integer else self._terms(self._turns))
        low, high = _innermost("max", lows), _innermost("min", highs)
        yield from (*inner, *lows, *highs, *filter(None, (low, high)))
        for point in inner:
            below = [app("min", point, high)] if high else []
            yield from below
            yield from (app("max", other, low) for other in (point, *below) if low)
        if self.f.has(*_KINKED):  # a kink that holds the point until a parameter is large
            yield from (app("max", a, app("min", b, c)) for a, b, c in permutations(inner[:4], 3))

    def values(self, point: Term) -> list[Term]:
        """Ways to write the value there, the shortest first. The last needs no proof."""
        placed = self.objective.value_at(point)
        with suppress(InputError):
            return list(dict.fromkeys([*self.algebra.forms(self._expression(placed))[:3], placed]))
        return [placed]

    def slopes(self) -> Iterator[Term]:
        """Terms with the sign of the slope, or for a maximum the opposite one. One of them may be rising."""
        slope = (1 if self.objective.is_minimum else -1) * self.f.diff(self.x)
        signed = sympy.Mul(
            *map(self._unless_of_one_sign, sympy.Mul.make_args(factored(sympy.together(slope))))
        )
        relative = self.algebra.sign(self.f) * sympy.expand_log(sympy.log(self.f), force=True).diff(self.x)
        forms = [slope, (1 if self.objective.is_minimum else -1) * relative]
        if self.x.is_positive:
            forms += [sympy.powsimp(sympy.expand_mul(self.x * form)) for form in forms]
        forms.append(signed)
        for form in dict.fromkeys(form for form in forms if form != 0):
            with suppress(InputError):
                yield self.algebra.term(form)

    def approaches(self) -> Iterator[tuple[Term, Approach]]:
        """Each finite limit at an end of the range, with a way to that end."""
        x, time = self.objective.unknown, self.objective.new_variable("y")
        for way, ends in self.ends.items():
            for end in [place for place, is_open in ends if is_open] if ends else [way * sympy.oo]:
                with suppress(InputError, IllTyped, NotImplementedError, sympy.PoleError):
                    limit = sympy.limit(self.f, self.x, end, "-" if way > 0 else "+")
                    if limit.has(sympy.Limit):
                        continue
                    if not ends:
                        approach = Approach(time, x, time) if way > 0 else Approach(time, -x, -time)
                    else:
                        edge = self.algebra.term(end)
                        point = edge - 1 / time if way > 0 else edge + 1 / time if end else 1 / time
                        approach = Approach(time, 1 / (edge - x if way > 0 else x - edge), point)
                    self.objective.value_at(approach.point)  # a sum up to an integer takes no real point
                    yield from ((value, approach) for value in self.algebra.forms(limit)[:1])

    @cached_property
    def ends(self) -> dict[int, list[End]]:
        """The lower ends of the range under -1, and the upper ones under 1."""
        ends: dict[int, list[End]] = {-1: [], 1: []}
        x = sympy.Dummy(real=True)
        for link in (link for part in self.objective.constraints for link in conjuncts(core(part))):
            if link.op in ("<", "<=", "="):
                room = self.algebra.expression(link.args[1] - link.args[0]).subs(self.x, x)
                for place in islice(zeros(room, x), _MOST_ZEROS):
                    if slope := self.algebra.sign(room.diff(x).subs(x, place)):
                        ends[-slope].append(End(place, link.op == "<"))
        return ends

    def last_integer(self, way: int) -> int | None:
        """Of a range between numbers. None if it has no end that way."""
        points = (self._last_allowed(end, way) for end in self.ends[way])
        numbers = [n for point in points if point and (n := integer_value(point)) is not None]
        return min(numbers, key=lambda number: way * number, default=None)

    def _last_allowed(self, end: End, way: int) -> Term | None:
        """The way is 1 for an upper end, and -1 for a lower one."""
        term = next(iter(self._terms([end.place])), None)
        if term is None or not self.objective.unknown.is_integer:
            return None if end.is_open else term
        whole = term if term.is_integer else app("floor" if (way > 0) != end.is_open else "ceil", term)
        return as_number(whole - 1 if way > 0 else whole + 1) if end.is_open else as_number(whole)

    @cached_property
    def _turns(self) -> list[Expression]:
        """Where a piece is flat, or gives way to another."""
        pieces = list(islice(_pieces(self.f), _MOST_PIECES))
        equations = [piece.diff(self.x) for piece in pieces]
        equations += [one - other for one, other in combinations(pieces, 2)]
        equations += [part.args[0] for part in self.f.atoms(sympy.Abs)]
        found = (zero for equation in equations for zero in islice(zeros(equation, self.x), _MOST_ZEROS))
        return list(dict.fromkeys(found))

    def _whole_points(self) -> Iterator[Term]:
        """Beside a turn, or where the next value first stops being better."""
        step = sympy.combsimp(self.f.subs(self.x, self.x + 1) / self.f) - 1
        level = list(islice(zeros(step, self.x), _MOST_ZEROS))
        turns = [*self._turns, *(zero + 1 for zero in level), *(turn + sympy.S.Half for turn in self._turns)]
        for turn in self._terms(turns):
            yield from [turn] if turn.is_integer else (as_number(app(op, turn)) for op in ("floor", "ceil"))

    def _expression(self, term: Term) -> Expression:
        return self.algebra.expression(term).rewrite([sympy.sinh, sympy.cosh, sympy.tanh], sympy.exp)

    def _terms(self, points: list[Expression]) -> list[Term]:
        return list(dict.fromkeys(term for point in points for term in self.algebra.forms(point)[:1]))

    def _unless_of_one_sign(self, factor: Expression) -> Expression:
        return self.algebra.sign(factor) or factor


def _innermost(op: str, ends: list[Term]) -> Term | None:
    return app(op, *ends) if len(ends) > 1 else next(iter(ends), None)


def _pieces(expression: Expression) -> Iterator[Expression]:
    """What it is equal to, for each choice of a branch at each of its kinks."""
    if not expression.has(*_KINKED):
        yield expression
    elif isinstance(expression, _KINKED):
        branches = (
            [*expression.args, -expression.args[0]] if isinstance(expression, sympy.Abs) else expression.args
        )
        yield from (piece for branch in branches for piece in _pieces(branch))
    else:
        choices = (list(islice(_pieces(arg), _MOST_PIECES)) for arg in expression.args)
        yield from (expression.func(*args) for args in product(*choices))
