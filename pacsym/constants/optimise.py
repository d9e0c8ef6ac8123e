"""The point at which an expression is least or greatest, and its value there."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from pacsym.checker.decide import decide, look_for_fault
from pacsym.constants.guessing.closed_forms import recognised
from pacsym.constants.guessing.descent import Descent
from pacsym.constants.guessing.extrema import Extrema
from pacsym.constants.guessing.points import is_plausible, numbers_of
from pacsym.constants.numbers import DEFAULT_DIGITS, bracket_width, checked_digits
from pacsym.constants.optima import NearOptimum, Optimum
from pacsym.constants.posing.hypotheses import fewest, usual_hypotheses
from pacsym.constants.posing.objective import Objective
from pacsym.constants.posing.query import Query, assuming
from pacsym.constants.proving import failures
from pacsym.constants.proving.certificates import every, search
from pacsym.constants.proving.optimality import OptimalityProver
from pacsym.errors import InputError
from pacsym.language.shadowing import apart_from, shadowing
from pacsym.numeric.crosscheck import cross_check
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts, lt
from pacsym.terms.term import Term, app, num

_MOST_PROOFS = 3
_BOUNDS = tuple(map(Fraction, (1, -1, 10, -10, 0)))


def optimise(
    claim: Claim, variable: Term, *, is_minimum: bool, digits: int = DEFAULT_DIGITS, prove: bool = True
) -> Optimum:
    """The claim is made by `objective.about`. With `prove=False` the answer is only looked for."""
    blank = Optimum(Query(claim, variable), is_minimum, domain=_domain(claim))
    return _OptimumSearch(blank, checked_digits(digits), prove).answer()


def _domain(claim: Claim) -> tuple[Term, ...]:
    """What the expression needs for a value, and the assumptions do not give."""
    domain: list[Term] = []
    for need in conjuncts(definedness(core(claim.goal))):
        domain += [need] * (not is_plausible(Claim((*claim.assumptions, *domain), need)))
    return tuple(domain)


class _OptimumSearch:
    def __init__(self, blank: Optimum, digits: int, prove: bool) -> None:
        self.blank, self.objective, self.digits, self.prove = blank, blank.objective, digits, prove
        self.extrema = Extrema(blank.objective)

    def answer(self) -> Optimum:
        unproved = None
        for found in self._attempts():
            if found.verdict != "open" or (found.suggestion and found.is_attained):
                return found
            unproved = unproved or found
        reason = "no formula for it was found"
        if self.objective.query.has_other_variables:
            reason += "; with a value for every other variable, pacsym looks for a bracket"
        return unproved or replace(self.blank, reason=reason)

    def _attempts(self) -> Iterator[Optimum]:
        yield from self._if_empty()
        formulas = list(self._attained(self.extrema))
        yield from formulas
        if not formulas:
            yield from self._approached()
        if not self.objective.query.has_other_variables:
            yield from self._by_descent()
        elif not formulas:
            yield from self._with_suggestions()
        if not formulas and self.prove:
            yield from self._unbounded()
        if not formulas and not self.blank.constrains_the_unknown:
            yield from self._with_suggestions(app(">", self.objective.unknown, 0))

    def _if_empty(self) -> Iterator[Optimum]:
        for posed in dict.fromkeys([replace(self.blank, domain=()), self.blank]) if self.prove else ():
            assumptions = posed.objective.assumptions
            if assumptions and (clash := decide(Claim(assumptions, lt(0, 1)))).verdict == "vacuous":
                where = " at which the expression has a value" if posed.domain else ""
                yield replace(
                    posed, evidence=(clash.theorem,), reason=f"nothing{where} satisfies the assumptions"
                )

    def _attained(self, extrema: Extrema) -> Iterator[Optimum]:
        """Up to the first that is proved."""
        hopeful = (
            point for point in dict.fromkeys(extrema.points()) if _seems_best(extrema.objective, point)
        )
        for point in islice(hopeful, _MOST_PROOFS):
            yield (found := self._with_proof(self.blank, extrema, point))
            if found.is_attained or not self.prove:
                return

    def _with_proof(self, blank: Optimum, extrema: Extrema, point: Term) -> Optimum:
        variables = blank.query.claim.variables
        point = apart_from(variables, point)
        proof = OptimalityProver(extrema).prove(point) if self.prove else None
        value, evidence = proof or (extrema.values(point)[0], ())
        if hidden := shadowing(variables, [point, value]):
            cause = f"the answer needs {hidden[0].name}, which a variable of that name hides"
            raise InputError(cause, hint="rename it")
        for claim in extrema.objective.is_best(point, value) if proof else ():
            cross_check(claim, refute(claim, thorough=False).points)
        reason = "" if proof else "no better point was found, but no proof either"
        return replace(blank, at=point, value=value, evidence=evidence, reason=reason)

    def _with_suggestions(self, *more: Term) -> Iterator[Optimum]:
        objective = self.objective
        usual = (*more, *usual_hypotheses(objective.query))
        missing = tuple(h for h in usual if not is_plausible(Claim(objective.assumptions, h)))
        wider = objective.assuming(*missing)
        if not missing or not refute(wider.query.claim, thorough=False).satisfiable:
            return
        if point := next((point for point in Extrema(wider).points() if _seems_best(wider, point)), None):
            needed = fewest(missing, lambda kept: _seems_best(objective.assuming(*kept), point))
            domain = _domain(assuming(self.blank.query.claim, *needed))
            blank = replace(self.blank, suggestion=needed, domain=domain)
            yield self._with_proof(blank, Extrema(blank.objective), point)

    def _approached(self) -> Iterator[Optimum]:
        for value, approach in self.extrema.approaches():
            claims = self.objective.is_approached(value, approach)
            if not look_for_fault(claims[-1]):
                evidence = every(search(claim) for claim in claims) if self.prove else None
                reason = "" if evidence else "that is what the values tend to, but no proof was found"
                yield replace(
                    self.blank, value=value, approach=approach, evidence=evidence or (), reason=reason
                )

    def _unbounded(self) -> Iterator[Optimum]:
        bounded = self.objective.bounded_by(self.blank.bound)
        way = -1 if self.blank.is_minimum else 1
        faults = (look_for_fault(bounded.at(way * bound)) for bound in (1_000, 10))
        point = next(filter(None, (numbers_of(fault.witness) for fault in faults if fault)), None)
        if point and (family := failures.fails_everywhere(bounded, point, _BOUNDS, self.objective.unknown)):
            yield replace(self.blank, evidence=(family,))

    def _by_descent(self) -> Iterator[Optimum]:
        """With no other variable, a search can find the point."""
        objective, descent = self.objective, Descent(self.objective, 2 * self.digits + 8)
        if (point := descent.best_point()) is None:
            return
        simple = num(point) if objective.unknown.is_integer else recognised(point, abs(point) / 10**12)
        if simple and _seems_best(objective, simple):
            yield self._with_proof(self.blank, self.extrema, simple)
        if not objective.unknown.is_integer and (near := self._rounded(descent, point)):
            evidence = every(search(claim) for claim in near.claims(objective)) if self.prove else None
            reason = "" if evidence else "no better point was found, but no proof either"
            yield replace(self.blank, near=near, evidence=evidence or (), reason=reason)

    def _rounded(self, descent: Descent, point: Fraction) -> NearOptimum | None:
        """The decimals on each side of the value, and the shortest decimal that does as well as the worse."""
        height, way = descent.height(point), 1 if self.objective.is_minimum else -1
        if height is None:
            return None
        width = bracket_width(height, self.digits)
        limit = math.floor(height / width - Fraction(1, 10**4)) * width
        reached = math.ceil(height / width + Fraction(1, 10**4)) * width
        for places in range(self.digits, 2 * self.digits + 40):
            for rounding in (round, math.floor, math.ceil):
                short = Fraction(rounding(point * 10**places), 10**places)
                if (there := descent.height(short)) is not None and there < reached:
                    return NearOptimum(short, way * limit, way * reached)
        return None


def _seems_best(objective: Objective, point: Term) -> bool:
    claims = objective.is_best(point, objective.value_at(point))
    return all(map(is_plausible, claims)) and not refute(claims[-1], thorough=True).fault
