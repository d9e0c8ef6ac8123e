"""Solves an inequality for a variable that occurs once, as one would by hand."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from pacsym.exams.material.numbers import as_decimal, value_at
from pacsym.exams.material.theorems import visible_parts
from pacsym.terms.term import ONE, Term, app

_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class _Stuck(Exception):
    pass


@dataclass(frozen=True)
class _Number:
    """A rational times a positive term, so that constants can be gathered."""

    factor: Fraction
    rest: Term = ONE

    @classmethod
    def of(cls, term: Term) -> _Number:
        found = value_at(term, {})
        if found is None:
            raise _Stuck
        value, exact = found
        if exact:
            return cls(value)
        if term.op == "*":
            return cls.of(term.args[0]).times(cls.of(term.args[1]))
        if term.op == "log" and (inside := cls.of(term.args[0])).rest is ONE:
            return inside.log()
        return cls(Fraction(1), term) if value > 0 else cls(Fraction(-1), -term)

    def times(self, other: _Number) -> _Number:
        rest = other.rest if self.rest is ONE else self.rest if other.rest is ONE else self.rest * other.rest
        return _Number(self.factor * other.factor, rest)

    def over(self, other: _Number) -> _Number:
        if not other.factor:
            raise _Stuck
        return _Number(self.factor / other.factor, self.rest if other.rest is ONE else self.rest / other.rest)

    def log(self) -> _Number:
        if self.factor <= 0:
            raise _Stuck
        if self.rest is not ONE:
            return _Number.of(app("log", self.term))
        sign = 1 if self.factor > 1 else -1
        return _Number(Fraction(sign), app("log", as_decimal(self.factor**sign)))

    @property
    def term(self) -> Term:
        size = abs(self.factor)
        if self.rest is ONE:
            return as_decimal(self.factor)
        scaled = self.rest if size == 1 else as_decimal(size) * self.rest
        return scaled if self.factor > 0 else -scaled


def isolated(relation: Term, unknown: Term) -> list[Term]:
    """Equivalent relations, the last with the unknown alone on its left. None if it cannot be isolated."""
    if visible_parts(relation).count(unknown) != 1:
        return []
    sign, (side, other) = relation.op, relation.args
    if unknown in other.free:
        sign, side, other = _FLIPPED[sign], other, side
    steps = []
    try:
        number = _Number.of(other)
        while side is not unknown:
            if side.op in ("exp", "^", "log", "sqrt") and side not in relation.args:
                steps.append(app(sign, side, number.term))
            side, number, flips = _peeled(side, number, unknown)
            sign = _FLIPPED[sign] if flips else sign
    except _Stuck:
        return []
    return [*steps, app(sign, side, number.term)]


def _peeled(side: Term, number: _Number, unknown: Term) -> tuple[Term, _Number, bool]:
    """The side without its outer operation, what it is then compared with, and whether the sign turns."""
    place = next(index for index, arg in enumerate(side.args) if unknown in arg.free)
    inner = side.args[place]
    known = _Number.of(side.args[1 - place]) if len(side.args) == 2 else _Number(Fraction(-1))
    match side.op, place:
        case "*" | "neg", _:
            return inner, number.over(known), known.factor < 0
        case "/", 0:
            return inner, number.times(known), known.factor < 0
        case "/", 1:
            return inner, known.over(number), known.factor > 0
        case "+", _:
            return inner, _Number.of(number.term - known.term), False
        case "-", _:
            return (
                inner,
                _Number.of(known.term - number.term if place else number.term + known.term),
                place == 1,
            )
        case "exp", _:
            return inner, number.log(), False
        case "^", 1:
            return inner, number.log().over(known.log()), known.log().factor < 0
        case "sqrt", _:
            return inner, number.times(number), False
        case "log", _:
            return inner, _Number.of(app("exp", number.term)), False
    raise _Stuck
