"""An expression to make least or greatest, and the claims that can be made about its best value."""

from __future__ import annotations

from typing import NamedTuple

from pacsym.constants.posing.query import Query, assuming
from pacsym.errors import InputError
from pacsym.notation.text import to_text
from pacsym.prover.symbolic.algebra import replace
from pacsym.terms.claim import Claim
from pacsym.terms.logic import all_of, conjuncts, eq, le
from pacsym.terms.substitution import fits, fresh, substitute
from pacsym.terms.term import TRUE, Term, app, var


def about(expression: Term, assumptions: tuple[Term, ...]) -> Claim:
    """The claim that stands for an expression in a query: that it has a value."""
    if not expression.type.result.is_number:
        raise InputError(f"{to_text(expression)} is not a number")
    return Claim(assumptions, eq(expression, expression))


class Approach(NamedTuple):
    """A point that moves with `time`, from `start` on, towards an end of the range."""

    time: Term
    start: Term
    point: Term


class Objective(NamedTuple):
    """The unknown stays free in each claim, so the parameters are those that leave it some value."""

    query: Query  # its claim is made by `about`
    is_minimum: bool

    @property
    def expression(self) -> Term:
        return self.query.claim.goal.args[0]

    @property
    def unknown(self) -> Term:
        return self.query.unknown

    @property
    def assumptions(self) -> tuple[Term, ...]:
        return self.query.claim.assumptions

    @property
    def constraints(self) -> list[Term]:
        """What is assumed of the unknown."""
        return [part for whole in self.assumptions for part in conjuncts(whole) if self.unknown in part.free]

    def assuming(self, *more: Term) -> Objective:
        return Objective(Query(assuming(self.query.claim, *more), self.unknown), self.is_minimum)

    def new_variable(self, letter: str) -> Term:
        return fresh(var(letter), self.expression, *self.assumptions)

    def value_at(self, point: Term) -> Term:
        return self.placed(self.expression, point)

    def placed(self, term: Term, point: Term) -> Term:
        """A real point may stand for an integer unknown, except in a sum, where the unknown then stays."""
        x = self.unknown
        return substitute(term, {x: point}) if fits(x, point) else replace(term, x, point)

    def ordered(self, better: Term, worse: Term, sign: str = "<=") -> Term:
        return app(sign, better, worse) if self.is_minimum else app(sign, worse, better)

    def allows(self, point: Term) -> Claim:
        return Claim(self.assumptions, self.placed(all_of(self.constraints), point))

    def gives(self, point: Term, value: Term, sign: str = "=") -> Claim:
        """With `<=`, that the point does at least as well as the value."""
        return Claim(self.assumptions, self.ordered(self.value_at(point), value, sign))

    def never_beats(self, value: Term, sign: str = "<=") -> Claim:
        """With `<`, that no point even reaches the value."""
        return Claim(self.assumptions, self.ordered(value, self.expression, sign))

    def is_best(self, point: Term, value: Term) -> list[Claim]:
        claims = [self.allows(point), self.gives(point, value), self.never_beats(value)]
        return [claim for claim in claims if claim.goal is not TRUE]

    def is_approached(self, value: Term, approach: Approach) -> list[Claim]:
        """That allowed points come as near to the value as one likes, and that none reaches it.

        An integer unknown must be the time itself, so that its values are among the points.
        """
        time, start, point = approach
        allowed = assuming(self.allows(point), le(start, time))
        tends = Claim(self.assumptions, app("tends", time, self.value_at(point), value))
        claims = [Claim(self.assumptions, eq(start, start)), allowed, tends, self.never_beats(value, "<")]
        return [claim for claim in claims if claim.goal is not TRUE]

    def bounded_by(self, bound: Term) -> Query:
        """Its claim fails for every bound just where there is no best value, even in the limit."""
        return Query(self.never_beats(bound), bound)
