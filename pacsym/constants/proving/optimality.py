"""Proofs that a point is the best one."""

from __future__ import annotations

from functools import cached_property
from itertools import islice

from pacsym.constants.guessing.extrema import Extrema
from pacsym.constants.numbers import as_number, integer_value
from pacsym.constants.posing.query import Query, assuming
from pacsym.constants.proving.certificates import by_lemma, combined, every, if_empty, search
from pacsym.constants.proving.identities import prove_identity
from pacsym.constants.proving.ranges import prove_range
from pacsym.constants.proving.slopes import SlopeArgument, from_both_sides
from pacsym.kernel import Theorem
from pacsym.terms.claim import Claim
from pacsym.terms.logic import eq, le
from pacsym.terms.term import TRUE, Term

_BRIEF = 0.04
_MOST_SLOPES = 2


class OptimalityProver:
    def __init__(self, extrema: Extrema) -> None:
        self.extrema, self.objective = extrema, extrema.objective

    def prove(self, point: Term) -> tuple[Term, tuple[Theorem, ...]] | None:
        """The shortest form of the value that is proved, with the theorems of `Objective.is_best`."""
        objective = self.objective
        allowed = objective.allows(point)
        if (inside := every([search(allowed)] if allowed.goal is not TRUE else [])) is None:
            return None
        for value in self.extrema.values(point):
            if gives := prove_identity(objective.gives(point, value), self.extrema.algebra):
                best = self._never_beaten(point, value, gives)
                return (value, (*inside, gives, best)) if best else None
        return None

    def _never_beaten(self, point: Term, value: Term, gives: Theorem) -> Theorem | None:
        claim = self.objective.never_beats(value)
        if theorem := search(claim, effort=_BRIEF):
            return theorem
        is_integer = self.objective.unknown.is_integer
        placed = self._by_neighbours(point) if is_integer else self._by_slope(point)
        return (placed and combined(claim, [gives, placed])) or search(claim)

    @cached_property
    def _arguments(self) -> list[SlopeArgument]:
        arguments = (SlopeArgument(self.objective, slope) for slope in self.extrema.slopes())
        return list(islice(filter(SlopeArgument.seems_to_rise, arguments), _MOST_SLOPES))

    def _by_slope(self, point: Term) -> Theorem | None:
        return next(filter(None, (self._around(argument, point) for argument in self._arguments)), None)

    def _around(self, argument: SlopeArgument, point: Term) -> Theorem | None:
        level = eq(argument.slope_at(point), 0)
        flat = prove_identity(Claim(self.objective.assumptions, level), self.extrema.algebra)

        def prover(claim: Claim) -> Theorem | None:
            known = flat and by_lemma(Claim(claim.assumptions, level), flat, {})
            return (known and combined(claim, [known])) or search(claim, effort=0.3)

        return argument.around(point, prover)

    def _by_neighbours(self, point: Term) -> Theorem | None:
        """The integers next to it are no better, and from them on the values only get worse."""
        claim = self.objective.never_beats(self.objective.value_at(point))
        sides = every(self._on_one_side(claim, point, step) for step in (1, -1))
        return from_both_sides(self.objective, point, sides) if sides else None

    def _on_one_side(self, whole: Claim, point: Term, step: int) -> Theorem | None:
        objective, x, neighbour = self.objective, self.objective.unknown, as_number(point + step)
        claim = assuming(whole, le(neighbour, x) if step > 0 else le(x, neighbour))
        if theorem := if_empty(claim, _BRIEF):
            return theorem
        for argument in self._arguments:
            there = objective.value_at(neighbour)
            onward = Claim(claim.assumptions, objective.ordered(there, objective.expression))
            first = Claim(claim.assumptions, objective.ordered(objective.value_at(point), there))
            worse = argument.beyond(onward, neighbour, step > 0, search)
            if worse and (steps := every([worse, search(first)])):
                return combined(claim, steps)
        if objective.query.has_other_variables or (edge := integer_value(neighbour)) is None:
            return search(claim, effort=0.3)
        far = self.extrema.last_integer(step)
        found = prove_range(Query(whole, x), *((edge, far) if step > 0 else (far, edge)))
        return by_lemma(claim, found, {}) if isinstance(found, Theorem) else None
