"""What variables, unknown functions and random variables may stand for at a point, or in a model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from pacsym.terms.term import Term

LONGEST_LISTED = 12  # a longer side of a matrix is large: most of its entries are 0, and are never visited
HEAD = 3  # the indices of a large side that the search gives entries to
Position: TypeAlias = tuple[int, int]  # a row and a column, from 0


@dataclass(frozen=True)
class Table:
    """A function that has the value `default` at all but a few arguments. An event is 0 or 1."""

    entries: Mapping[tuple[Fraction, ...], Fraction] = field(default_factory=dict)
    default: Fraction = Fraction(0)
    rule: Term | None = None  # a recurrence, which overrules the entries from where it starts


@dataclass(frozen=True)
class Listed:
    """A finite set, or all of an infinite type but these. A type is a set of integers, or all of them."""

    members: frozenset[Datum] = frozenset()
    is_complement: bool = False


@dataclass(frozen=True)
class Map:
    """A map, or an unknown function of a model. It is `default` wherever it has no entry.

    Equal maps must look alike. So no entry of one is the default, which on a finite type is its first value.
    """

    entries: Mapping[tuple[Datum, ...], Datum]
    default: Datum

    def at(self, key: tuple[Datum, ...]) -> Datum:
        return self.entries.get(key, self.default)

    def __hash__(self) -> int:
        return hash((frozenset(self.entries.items()), self.default))


@dataclass(frozen=True)
class Law:
    """A distribution: the points of its support in order, each with its weight, which may be 0."""

    atoms: tuple[tuple[Datum, Fraction], ...]


@dataclass(frozen=True)
class Matrix:
    """Or a vector. Only a large square one has a `shift`, which is added all along its diagonal."""

    rows: int
    columns: int
    entries: tuple[tuple[Position, int | Fraction], ...] = ()  # in order, and none of them 0
    shift: int | Fraction = 0

    def with_entries(self, entries: Mapping[Position, int | Fraction]) -> Matrix:
        kept = tuple(sorted((position, x) for position, x in entries.items() if x))
        return Matrix(self.rows, self.columns, kept, self.shift)

    @property
    def is_large(self) -> bool:
        return max(self.rows, self.columns) > LONGEST_LISTED

    @property
    def has_one_form(self) -> bool:
        """Whether no other shift, with other entries, gives the same matrix."""
        if self.rows != self.columns or not self.is_large:
            return not self.shift
        return 2 * sum(i == j for (i, j), _ in self.entries) < self.rows

    def table(self) -> list[list[int | Fraction]]:
        """Of one that is not large."""
        entries = dict(self.entries)
        return [[entries.get((i, j), 0) for j in range(self.columns)] for i in range(self.rows)]


# Data of one type are the same value just if they are equal. An `int` is only a quicker Fraction.
Datum: TypeAlias = int | Fraction | Listed | Map | Law | Matrix
EVERYTHING = Listed(is_complement=True)


def rank(datum: Datum) -> Any:
    """A key that orders the data of one type."""
    if isinstance(datum, Listed):
        return datum.is_complement, len(datum.members), sorted(map(rank, datum.members))
    if isinstance(datum, Matrix):
        return datum.shift, datum.entries
    if isinstance(datum, Map):
        return rank(datum.default), sorted((list(map(rank, k)), rank(x)) for k, x in datum.entries.items())
    return [(rank(point), weight) for point, weight in datum.atoms] if isinstance(datum, Law) else datum


def in_order(data: Iterable[Datum]) -> list[Datum]:
    return sorted(data, key=rank)


# A Term is a closed expression or, for an unknown function, a `substitution.function`.
# In a model, the expression may mention the other variables, and a function on a type takes integers.
Setting: TypeAlias = Datum | Term | Table
Point = Mapping[Term, Setting]


@dataclass(frozen=True)
class Outcome:
    """One outcome of a finite probability space, with the values of the events and random variables."""

    weight: Fraction
    values: Point


@dataclass(frozen=True)
class World:
    """A point with its probability space, which is empty if nothing is random."""

    values: Point
    outcomes: tuple[Outcome, ...] = ()
    is_model: bool = False  # of a claim that speaks of more than numbers and events
