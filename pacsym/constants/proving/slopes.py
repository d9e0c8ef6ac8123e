"""Proofs that no point beats a given one, by a slope that changes sign once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from pacsym.constants.guessing.points import is_plausible
from pacsym.constants.posing.objective import Objective
from pacsym.constants.posing.query import assuming
from pacsym.constants.proving.certificates import Prover, by_cases, by_lemma, if_empty, search
from pacsym.kernel import Rejected, Theorem
from pacsym.kernel.calculus import derivative
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.logic import eq, le, lt
from pacsym.terms.substitution import function
from pacsym.terms.term import Term
from pacsym.terms.types import IllTyped

_side_condition: Callable[[Claim], Theorem | None] = partial(search, effort=0.3)


def from_both_sides(objective: Objective, point: Term, sides: Sequence[Theorem]) -> Theorem | None:
    """That the value at the point is never beaten, if it is not on either side of it."""
    x, value = objective.unknown, objective.value_at(point)
    claim = objective.never_beats(value)
    same = _side_condition(Claim(objective.assumptions, le(value, value)))
    tie = same and by_lemma(assuming(claim, eq(x, point)), same, {}, equal={x: point})
    # The cases cover every value of the unknown only where the point has a value.
    joined = tie and by_cases(assuming(claim, eq(point, point)), [*sides, tie])
    return joined and by_lemma(claim, joined, {})


class SlopeArgument:
    """`slope` rises, and has the sign of the slope of what is made least.

    Each side is proved for a new variable in the place of the point, so the search never sees its formula.
    """

    def __init__(self, objective: Objective, slope: Term) -> None:
        self.objective, self.slope, self.s = objective, slope, objective.new_variable("s")

    def slope_at(self, point: Term) -> Term:
        return self.objective.placed(self.slope, point)

    def seems_to_rise(self) -> bool:
        try:
            constraints = [self.objective.placed(part, self.s) for part in self.objective.constraints]
            self.objective.value_at(self.s)
            bend = derivative(core(self.slope_at(self.s)), self.s)
        except (Rejected, IllTyped):
            return False
        inside = Claim((*self.objective.assumptions, *constraints, eq(bend, bend)), le(0, bend))
        return is_plausible(inside)

    def beyond(self, claim: Claim, point: Term, upward: bool, prover: Prover) -> Theorem | None:
        """The claim compares the values at the point and at the unknown, which it puts on that side."""
        if theorem := if_empty(claim, 0.02):
            return theorem
        lemma = self._one_side(upward)
        return lemma and by_lemma(claim, lemma, {self.s.name: point}, prover=prover)

    def around(self, point: Term, prover: Prover) -> Theorem | None:
        """That the value at the point is never beaten."""
        x, claim = self.objective.unknown, self.objective.never_beats(self.objective.value_at(point))
        cases = []
        for side, upward in ((lt(point, x), True), (lt(x, point), False)):
            if not (case := self.beyond(assuming(claim, side), point, upward, prover)):
                return None
            cases.append(case)
        return from_both_sides(self.objective, point, cases)

    def _one_side(self, upward: bool) -> Theorem | None:
        objective, s, x = self.objective, self.s, self.objective.unknown
        low, high = (s, x) if upward else (x, s)
        turned = le(0, self.slope_at(s)) if upward else le(self.slope_at(s), 0)
        allowed = [self.objective.placed(part, s) for part in objective.constraints]
        claim = assuming(
            objective.never_beats(self.objective.placed(objective.expression, s)),
            *allowed,
            le(low, high),
            turned,
        )
        y = objective.assuming(eq(s, s)).new_variable("y")
        height, slope = (core(self.objective.placed(term, y)) for term in (objective.expression, self.slope))
        height = height if objective.is_minimum else -height
        try:
            bodies = {"F": height, "f": derivative(height, y), "H": slope, "h": derivative(slope, y)}
        except Rejected:
            return None
        values = {name: function((y,), body) for name, body in bodies.items()} | {"a": low, "b": high}
        return by_lemma(
            claim, "rises_after_turning" if upward else "falls_before_turning", values, (), _side_condition
        )
