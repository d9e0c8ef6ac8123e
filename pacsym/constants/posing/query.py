"""A claim with one unknown, and the claims that can be made about values of that unknown."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from pacsym.prover.state.scope import negation
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.logic import all_of, le
from pacsym.terms.substitution import substitute
from pacsym.terms.term import FALSE, Operand, Term, app, num

Values = Mapping[Term, Term]


def at(claim: Claim, point: Values) -> Claim:
    return Claim(tuple(substitute(a, point) for a in claim.assumptions), substitute(claim.goal, point))


def assuming(claim: Claim, *more: Term) -> Claim:
    return Claim((*claim.assumptions, *more), claim.goal)


def denial(claim: Claim) -> Claim:
    """That the assumptions hold and the goal is false."""
    return Claim((), all_of([*claim.assumptions, negation(core(claim.goal))]))


class Query(NamedTuple):
    """Each other variable is meant for all the values that the assumptions allow."""

    claim: Claim
    unknown: Term

    @property
    def has_other_variables(self) -> bool:
        return self.claim.variables != [self.unknown]

    @property
    def range(self) -> tuple[Term, ...]:
        """The assumptions on the unknown alone."""
        return tuple(a for a in self.claim.assumptions if a.free <= {self.unknown})

    @property
    def rest(self) -> Claim:
        return Claim(tuple(a for a in self.claim.assumptions if a not in self.range), self.claim.goal)

    @property
    def contradiction(self) -> Query:
        """Its claim holds just where nothing meets the assumptions."""
        return Query(Claim(self.claim.assumptions, FALSE), self.unknown)

    def at(self, value: Term | int | Fraction) -> Claim:
        return at(self.claim, {self.unknown: value if isinstance(value, Term) else num(value)})

    def between(self, low: int | None, high: int | None) -> list[Term]:
        """None is no limit."""
        ends = (low, self.unknown), (self.unknown, high)
        return [le(small, large) for small, large in ends if small is not None and large is not None]

    def on(self, low: int | None, high: int | None) -> Claim:
        return assuming(self.claim, *self.between(low, high))

    def past(self, value: Operand, upward: bool, sign: str = "<") -> Term:
        return app(sign, value, self.unknown) if upward else app(sign, self.unknown, value)

    def false_at(self, point: Values, *region: Term) -> Claim:
        """That the point, which may depend on the unknown, is a counterexample all through the region."""
        return Claim((*self.range, *region), substitute(denial(self.rest).goal, point))

    def ways_to_fail(self, point: Values, *region: Term) -> tuple[tuple[Claim, ...], ...]:
        """That; or, since the goal may have no value, that the point is allowed and the goal absurd there."""
        placed = at(self.rest, point)
        allowed = Claim((*self.range, *region), all_of(placed.assumptions))
        return (self.false_at(point, *region),), (allowed, Claim((*self.range, placed.goal, *region), FALSE))
