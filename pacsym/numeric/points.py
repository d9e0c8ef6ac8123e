"""What variables, unknown functions and random variables may stand for at a point."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from pacsym.terms.term import Term


@dataclass(frozen=True)
class Table:
    """A function that has the value `default` at all but a few arguments. An event is 0 or 1."""

    entries: Mapping[tuple[Fraction, ...], Fraction] = field(default_factory=dict)
    default: Fraction = Fraction(0)
    rule: Term | None = None  # a recurrence, which overrules the entries from where it starts


# A Term is a closed expression or, for an unknown function, a `substitution.function`.
Setting = Fraction | Term | Table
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
