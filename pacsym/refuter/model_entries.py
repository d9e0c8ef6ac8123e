"""Draws small exact values of any type for a model, and values near given ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import cast

from pacsym.numeric.objects import is_line, members_of, tabulated, zero_of
from pacsym.numeric.points import EVERYTHING, Datum, Law, Listed, Map, Matrix, Point, in_order
from pacsym.refuter.matrix_entries import MatrixSource
from pacsym.terms.types import FORMULA, INT, REAL, Type

Number = int | Fraction


def _numbers(text: str) -> list[Number]:
    return [Fraction(word) if "/" in word else int(word) for word in text.split()]


_WIDE = _numbers("0 1 1 -1 2 2 1/2 1/2 -2 3 1/3 1/4 3/4 -1/2 4 1/10 9/10 10")
# The entries of one model mostly come from one of these, since faults need many to be equal or extreme.
PALETTES = [*map(_numbers, ("0 1", "0 1", "0 1 -1", "1 -1", "0 1 1/2", "1 2 1/2", "0 1 2 -1")), _WIDE, _WIDE]
_NUDGES = _numbers("1 -1 1/2 -1/2 1/4 -1/4 1/10 -1/10")
_FACTORS = _numbers("2 1/2 -1 4 1/4 10 1/10")
_SHARES = (1, 1, 1, 2, 2, 3, 4, 7, 9, 19)
_MOST_BITS = 24  # of a number, top and bottom together


class Unsupported(Exception):
    """The type has no values that a model can hold."""


def is_small(number: Number) -> bool:
    return number.numerator.bit_length() + number.denominator.bit_length() <= _MOST_BITS


def law_of(points: Sequence[Datum], shares: Sequence[Number]) -> Law:
    total = sum(shares)
    weights = {point: Fraction(share, total) for point, share in zip(points, shares, strict=True)}
    return Law(tuple((point, weights[point]) for point in in_order(weights)))


@dataclass(frozen=True)
class Entries:
    """The source of the values of one model."""

    random: Random
    types: Point  # and the sizes of matrices
    size: int  # about how many members a set of numbers, a support or a sample has
    palette: Sequence[Number]
    numerals: Sequence[Number]  # those of the claim, near which it may change its truth
    is_endless: bool  # whether sets may be infinite

    def parameter(self, type: Type) -> Datum:
        """For a variable that stands alone. An integer one is most often a size."""
        chance = self.random.random()
        if type is INT and chance < 0.85:
            return self.random.choice([0, 1, 1, 2, *range(1, self.size + 2)])
        return self.draw(type, is_wide=type.is_number and chance > 0.3)

    def matrices(self, is_wide: bool = False) -> MatrixSource:
        numbers = _WIDE if is_wide else self.palette
        return MatrixSource(self.random, lambda: self.random.choice(numbers), self.numerals)

    def draw(self, type: Type, is_wide: bool = False) -> Datum:
        random, type = self.random, type.value
        if type is FORMULA:
            return random.randrange(2)
        if type.is_number:
            number = random.choice([*_WIDE, *self.numerals] if is_wide else self.palette)
            return number if type is REAL or number.denominator == 1 else random.randint(-1, self.size + 1)
        if type.name == "member":
            return random.choice(self._some(type))
        if type.name == "matrix":
            return self.matrices(is_wide).draw(zero_of(type, self.types))
        if type.name == "set":
            if self.is_endless and is_line(type.parts[0], self.types) and random.random() < 0.6:
                return EVERYTHING
            share = random.choice((0.5, 0.75, 1.0))
            return Listed(frozenset(x for x in self._some(type.parts[0], is_wide) if random.random() < share))
        if type.name == "distribution":
            points = self._some(type.parts[0], is_wide)
            share = random.choice((0.6, 1.0, 1.0))
            points = [x for x in points if random.random() < share] or points
            return law_of(points, self.shares(len(points), may_vanish=True))
        takes, gives = type.parts
        if keys := members_of(takes, self.types):
            results = [self.draw(gives, is_wide) for _ in keys]
            return tabulated(zip(keys, results, strict=True), results[0])
        if takes.name == "matrix":
            return tabulated([(x, self.draw(gives, is_wide)) for x in self._some(takes)], self.draw(gives))
        if not is_line(takes, self.types):
            raise Unsupported
        return tabulated([(k, self.draw(gives, is_wide)) for k in range(1, self.size + 2)], self.draw(gives))

    def _some(self, type: Type, is_wide: bool = False) -> list[Datum]:
        """A few different values: all of them, for a type variable."""
        if type.name == "member":
            return members_of(type, self.types) or list(range(1, self.size + 1))
        return list(dict.fromkeys(self.draw(type, is_wide) for _ in range(2 * self.size)))[: self.size]

    def shares(self, count: int, may_vanish: bool) -> list[int]:
        chance = self.random.random()
        shares = [1 if chance < 0.4 else self.random.choice(_SHARES) for _ in range(count)]
        if may_vanish and count > 1 and chance > 0.92:
            shares[self.random.randrange(count)] = 0
        return shares

    def near(self, datum: Datum, type: Type) -> Datum:
        """A value that differs a little, or else a new one."""
        random, type = self.random, type.value
        if random.random() < 0.35:
            return self.draw(type, is_wide=random.random() < 0.5)
        if isinstance(datum, int | Fraction) and type.is_number:
            moved = (
                datum + random.choice(_NUDGES) if random.random() < 0.6 else datum * random.choice(_FACTORS)
            )
            fits = is_small(moved) and (type is REAL or moved.denominator == 1)
            return moved if fits else datum + random.choice((1, -1))
        if isinstance(datum, Matrix):
            return self.matrices().near(datum, lambda x: cast(Number, self.near(x, REAL)))
        if isinstance(datum, Listed):
            return Listed(datum.members ^ {self.draw(type.parts[0])}, datum.is_complement)
        if isinstance(datum, Law):
            points, weights = [x for x, _ in datum.atoms], [w for _, w in datum.atoms]
            k = random.randrange(len(points))
            if type.parts[0].name == "member" or random.random() < 0.5:
                return self.reweighted(datum)
            points[k] = self.near(points[k], type.parts[0])
            return law_of(points, weights) if len(set(points)) == len(points) else datum
        if isinstance(datum, Map) and is_line(type.parts[0], self.types):
            entries = {key: value for (key,), value in datum.entries.items()}
            entries[random.randint(0, self.size + 1)] = self.draw(type.parts[1])
            return tabulated(entries.items(), datum.default)
        return self.draw(type)

    def reweighted(self, law: Law) -> Law:
        points, weights = [x for x, _ in law.atoms], [w for _, w in law.atoms]
        weights[self.random.randrange(len(points))] *= self.random.choice(
            (2, 3, Fraction(1, 2), Fraction(1, 3))
        )
        moved = law_of(points, weights)
        is_tidy = all(is_small(weight) for _, weight in moved.atoms)
        return moved if is_tidy else law_of(points, self.shares(len(points), may_vanish=False))
