"""The answer of `minimize` and `maximize`. As for any solution, the evidence alone gives the verdict."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from pacsym.checker.verdicts import Verdict
from pacsym.constants.posing.objective import Approach, Objective
from pacsym.constants.posing.query import Values
from pacsym.constants.solutions import Solution
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import Term, num


class NearOptimum(NamedTuple):
    """No point does better than `limit`, and `point` does as well as `reached`."""

    point: Fraction
    limit: Fraction
    reached: Fraction

    def claims(self, objective: Objective) -> list[Claim]:
        point = num(self.point)
        allowed = [objective.allows(point)] * bool(objective.constraints)
        reaches = objective.gives(point, num(self.reached), "<=")
        return [*allowed, reaches, objective.never_beats(num(self.limit))]


@dataclass(frozen=True)
class Optimum(Solution):
    """It has a point `at` with its `value`, or a `value` with an `approach`, or a point that is `near`."""

    is_minimum: bool
    at: Term | None = None
    value: Term | None = None
    approach: Approach | None = None
    near: NearOptimum | None = None
    domain: tuple[Term, ...] = ()  # what the expression needs for a value, beyond the assumptions
    suggestion: tuple[Term, ...] = ()  # the answer is proved only once this is assumed too, so it is `open`

    @property
    def objective(self) -> Objective:
        posed = Objective(self.query, self.is_minimum)
        needs = conjuncts(definedness(core(posed.expression)))
        return posed.assuming(*(part for part in self.domain if part in needs), *self.suggestion)

    @property
    def verdict(self) -> Verdict:
        if not self.suggestion and (self.is_only_approached or self.escape is not None):
            return "refuted"
        return "vacuous" if self.proves(self.objective.query.contradiction.claim) else super().verdict

    @property
    def is_proved(self) -> bool:
        return not self.suggestion and (self.is_attained or self.bracket is not None)

    @property
    def is_attained(self) -> bool:
        if self.at is None or self.value is None or not self._may_be(self.at):
            return False
        return self._is_fixed(self.at, self.value) and self._shows(
            self.objective.is_best(self.at, self.value)
        )

    @property
    def is_only_approached(self) -> bool:
        if self.value is None or self.approach is None or not self._is_fixed(self.value):
            return False
        objective, (time, _, point) = self.objective, self.approach
        is_new = time not in (*objective.query.claim.variables, *self.value.free)
        if not is_new or not self._is_fixed(objective.value_at(point), objective.allows(point).goal):
            return False
        passes_integers = not objective.unknown.is_integer or point in (time, -time)
        return passes_integers and self._shows(objective.is_approached(self.value, self.approach))

    @property
    def bracket(self) -> tuple[Fraction, Fraction] | None:
        """On the best value."""
        near = self.near
        if near is None or not self._may_be(num(near.point)) or not self._shows(near.claims(self.objective)):
            return None
        return min(near.limit, near.reached), max(near.limit, near.reached)

    @property
    def escape(self) -> Values | None:
        """In terms of any `bound`, a point that does better than it."""
        bounded = self.objective.bounded_by(self.bound)
        for family in self.families:
            # Parameters that moved with the bound would show only that the best value depends on them.
            others = (value for x, value in family.point.items() if x is not self.query.unknown)
            if not any(value.free for value in others) and family.refutes(bounded):
                return family.point
        return None

    @property
    def constrains_the_unknown(self) -> bool:
        """Whether the user's own assumptions do."""
        return any(self.query.unknown in assumption.free for assumption in self.query.claim.assumptions)

    @property
    def bound(self) -> Term:
        return self.objective.new_variable("c")

    def _shows(self, claims: list[Claim]) -> bool:
        return all(map(self.proves, claims))

    def _may_be(self, point: Term) -> bool:
        return point.is_integer or not self.query.unknown.is_integer

    def _is_fixed(self, *terms: Term) -> bool:
        return all(self.query.unknown not in term.free for term in terms)
