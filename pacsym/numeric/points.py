"""What variables, unknown functions and random variables may stand for at a point, or in a model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from pacsym.terms.term import Term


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


# Data of one type are the same value just if they are equal. An `int` is only a quicker Fraction.
Datum: TypeAlias = int | Fraction | Listed | Map | Law
EVERYTHING = Listed(is_complement=True)


def rank(datum: Datum) -> Any:
    """A key that orders the data of one type."""
    if isinstance(datum, Listed):
        return datum.is_complement, len(datum.members), sorted(map(rank, datum.members))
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
