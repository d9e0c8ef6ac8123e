"""The best constant for which a claim holds, as a bracket: proved at one end and refuted at the other."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction
from itertools import islice, pairwise

from pacsym.checker.decide import decide, look_for_fault
from pacsym.constants.guessing.closed_forms import closed_forms, limit_of
from pacsym.constants.guessing.families import converging_families, is_settled
from pacsym.constants.guessing.pattern_search import EXTRA_DIGITS, PatternSearch, RefutedConstant
from pacsym.constants.guessing.points import numbers_of, terms_of, without_equations
from pacsym.constants.numbers import (
    DEFAULT_DIGITS,
    as_number,
    bracket_width,
    checked_digits,
    exact_text,
    rational_parts,
)
from pacsym.constants.posing.query import Query, Values, assuming, at
from pacsym.constants.proving import failures
from pacsym.constants.proving.certificates import unless_vacuous
from pacsym.constants.solutions import BestConstant, Counterexample, Evidence
from pacsym.constants.wording import family_text, point_text, value_text
from pacsym.errors import InputError
from pacsym.kernel import Theorem
from pacsym.language.shadowing import apart_from, shadowing
from pacsym.notation.text import to_text
from pacsym.numeric.exact import is_true
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim
from pacsym.terms.logic import all_of, eq
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import Term, num, subterms, var
from pacsym.terms.types import REAL

_SIZES = tuple(map(Fraction, ("1", "2", "1/2", "10", "1/10", "1e3", "1e-3", "1e6", "1e-9", "1e12")))
_PROBES = (*_SIZES, Fraction(0), *(-size for size in _SIZES))
_MOST_FAMILIES = 4
_LONG_WITNESS = 60


def best(
    claim: Claim,
    constant: Term,
    digits: int = DEFAULT_DIGITS,
    *,
    prove: bool = True,
    only_bracket: bool = False,
) -> BestConstant:
    """The ends differ in the last of `digits` decimal places, or of as many significant digits below 0.1.

    With `prove=False` only the refuted end is looked for, and the verdict is `open`.
    With `only_bracket`, no closed form is looked for, nor a proof that every better constant fails.
    """
    if constant.type.result is not REAL:
        raise InputError(f"{constant.name} is an integer", hint="use least or greatest")
    return _BracketSearch(Query(claim, constant), checked_digits(digits), prove, only_bracket).answer()


class _BracketSearch:
    def __init__(self, query: Query, digits: int, prove: bool, only_bracket: bool) -> None:
        self.only_bracket = only_bracket
        self.query, self.name, self.digits, self.prove = query, query.unknown.name, digits, prove
        self.reduced, self.solved = without_equations(query)
        self.faults: list[RefutedConstant] = []
        self.search = PatternSearch(self.reduced, Fraction(1))

    def answer(self) -> BestConstant:
        if not (allowed := self._allowed_probes()):
            return self._none(f"no {self.name} that satisfies the assumptions was found")
        for value in allowed:
            self._fault_at(value, thorough=False)
        point = next((fault.point for fault in reversed(self.faults) if fault.point), None)
        if self.prove and point and (family := failures.fails_everywhere(self.query, point, allowed)):
            return self._none(family_text(self.query, family.point), family)
        good = next((value for value in allowed if not self._fault_at(value, thorough=True)), None)
        if good is None:
            tried = f"the claim fails for every {self.name} that was tried, so there may be none"
            return self._without_a_value() or self._none(tried)
        if not self.faults:
            self._fault_at(min(allowed), thorough=True)
            self._fault_at(max(allowed), thorough=True)
        above = min((f for f in self.faults if f.constant > good), key=lambda f: f.constant, default=None)
        below = max((f for f in self.faults if f.constant < good), key=lambda f: f.constant, default=None)
        # With a fault on each side, the end that is further from 0 is the one that tells something.
        fault, other = (above, below) if above and (good >= 0 or not below) else (below, above)
        if fault is None:
            outcome = decide(self.query.claim) if self.prove else None
            if not outcome or not outcome.theorem:
                return self._none(f"no {self.name} was found for which the claim fails")
            if outcome.verdict == "vacuous":
                return self._none("nothing satisfies the assumptions", outcome.theorem)
            reason = f"the claim holds for every {self.name} that the assumptions allow"
            return self._none(reason, outcome.theorem)
        # The far probe is the safer start: the near one may have a counterexample that was missed.
        far = good if other else min(allowed) if fault.constant > good else max(allowed)
        found = self._bracket(fault, far)
        return replace(found, also_fails_at=other.constant) if other else found

    def _none(self, reason: str, *disproof: Evidence) -> BestConstant:
        return BestConstant(self.query, reason=reason, disproof=disproof)

    def _without_a_value(self) -> BestConstant | None:
        """If at some point a part of the claim has no value, whatever the constant is."""
        claim, constant = self.query
        for part in subterms(claim.goal, under_binders=False):
            if part.args and not part.is_formula and part.free and constant not in part.free:
                found = look_for_fault(Claim(self.query.rest.assumptions, eq(part, part)), thorough=False)
                if found and found.witness and (point := numbers_of(found.witness)):
                    where = terms_of({x: value for x, value in point.items() if x is not constant})
                    reason = f"{to_text(part)} has no value at {point_text(self.query, where)}"
                    family = failures.fails_throughout(self.query, where) if self.prove else None
                    return self._none(f"{reason}; an assumption may be missing", *filter(None, [family]))
        return None

    def _allowed_probes(self) -> list[Fraction]:
        """Some lie among the numbers of the assumptions on the constant, which may leave it little room."""
        own = Query(Claim((), all_of(a for a in self.query.range if a.free)), self.query.unknown)
        numbers = sorted(rational_parts([own.claim.goal]))
        probes = [*_PROBES, *numbers, *((a + b) / 2 for a, b in pairwise(numbers))]
        probes += [near for a, b in pairwise(numbers) for near in (a + (b - a) / 10**6, b - (b - a) / 10**6)]
        return [value for value in dict.fromkeys(probes) if is_true(own.at(value).goal)]

    def _fault_at(self, value: Fraction, thorough: bool) -> RefutedConstant | None:
        if known := next((fault for fault in self.faults if fault.constant == value), None):
            return known
        points = (fault.point for fault in reversed(self.faults) if fault.point is not None)
        point = next((point for point in points if self.search.fails(point, value)), None)
        if point is None:
            if not (found := look_for_fault(self.reduced.at(value), thorough)):
                return None
            point = numbers_of(found.witness)
        self.faults.append(RefutedConstant(value, point))
        return self.faults[-1]

    def _step(self, near: Fraction) -> Fraction:
        return bracket_width(near, self.digits)

    def _narrow(self, fault: RefutedConstant, good: Fraction) -> tuple[RefutedConstant, Fraction]:
        """The best fault, and the round number past it at which no fault is found."""
        direction, far = 1 if good > fault.constant else -1, good
        for turn in range(400):
            for climbed in (False, True):  # the first climb shows how small the constant is
                unit = self._step(fault.constant) / 10**EXTRA_DIGITS
                if unit == self.search.unit and climbed:
                    break
                self.search.unit = unit
                fault = self.search.climb(fault, good)
            self.faults.append(fault)
            step = self._step(fault.constant) * direction
            following = (math.floor(fault.constant / step) + 1) * step
            # Each other turn bisects, in case the counterexamples only creep.
            probe = following if turn % 2 == 0 else math.floor((following + good) / 2 / step) * step
            probe = probe if (probe - following) * direction > 0 else following
            if better := self._fault_at(probe, thorough=True):
                fault = better
                good = good if (good - probe) * direction > 0 else far
                if (good - probe) * direction <= 0:
                    break
            elif probe == following:
                return fault, following
            else:
                good = probe
        return fault, fault.constant + self._step(fault.constant) * direction

    def _bracket(self, fault: RefutedConstant, far: Fraction) -> BestConstant:
        largest = fault.constant > far
        fault, good = self._narrow(fault, far)
        step = self._step(fault.constant) * (1 if largest else -1)
        bad = good + step
        if not (refutation := self._refutation(bad, fault)):
            bad, refutation = fault.constant, self._refutation(fault.constant, fault)
        found = BestConstant(self.query, largest, bad=bad, evidence=(refutation,))
        if self.prove and refutation and not self.only_bracket:
            found = self._with_closed_form(found, fault, abs(step))
        if refutation and (tight := self._holding_at(good, found)):
            past, family = self.query.past(bad, largest, "<="), None
            if fault.point is not None and not found.exact and not self.only_bracket:
                family = failures.fails_throughout(self.query, self._completed(terms_of(fault.point)), past)
            return replace(tight, is_tight=True, evidence=(*tight.evidence, family))
        if refutation and is_settled(self.reduced, good, self.search.simplest(bad, fault)):
            return self._without_tight_proof(found, good, step)
        # Both numbers only tell how far the search could go, so neither is given.
        whole = self._holding_at(Fraction(math.floor(good) if largest else math.ceil(good)), found)
        better = "larger" if largest else "smaller"
        reason = f"the search reached its limits before the counterexamples to {better} {self.name} gave out"
        reason += "" if whole else ", so there may be no such constant"
        return replace(whole or found, bad=None, reason=reason)

    def _without_tight_proof(self, found: BestConstant, good: Fraction, step: Fraction) -> BestConstant:
        """A wider bracket if a rounder constant is proved, or else the refuted end alone."""
        reason = f"no counterexample was found at {self.name} = {exact_text(good)}, but no proof either"
        for wide in (step * 10**2, step * 10**4):
            if loose := self._holding_at(math.floor(good / wide - Fraction(1, 2)) * wide, found):
                return replace(loose, reason=f"{reason}, so the bracket is wider than was asked")
        return replace(found, reason=reason)

    def _holding_at(self, value: Fraction, found: BestConstant) -> BestConstant | None:
        """The answer with this as its good end, if that is proved. The closed form's theorem may help."""
        placed, exact = self.query.at(value), found.exact and self.query.at(found.exact)
        known = [e for e in found.evidence if isinstance(e, Theorem) and e.claim == exact]
        known = [theorem for theorem in known if theorem.claim.assumptions == placed.assumptions]
        theorem = unless_vacuous(placed, known) if self.prove else None
        return replace(found, good=value, evidence=(*found.evidence, theorem)) if theorem else None

    def _with_closed_form(self, found: BestConstant, fault: RefutedConstant, reach: Fraction) -> BestConstant:
        """The best constant is within `reach` of the fault. It must serve, and every better one must fail."""
        if fault.point is None:
            return found
        (claim, constant), largest = self.query, found.largest
        limits = {x: limit_of(x, value) for x, value in fault.point.items()}
        failure = self.query.false_at(self.solved).goal
        gap = fresh(var("t"), claim.goal, *claim.assumptions)
        for guess in dict.fromkeys(closed_forms(self.reduced, fault, reach, limits)):
            value = apart_from(claim.variables, guess)
            if shadowing(claim.variables, [value]):
                continue
            past = substitute(failure, {constant: value + gap if largest else value - gap})
            families = converging_families(past, gap, fault.point, limits)
            points = map(self._completed, islice(families, _MOST_FAMILIES))
            proofs = (failures.fails_past(self.query, value, largest, point, gap) for point in points)
            if not (family := next(filter(None, proofs), None)):
                continue
            there = decide(self.query.at(value))
            serves = there.theorem
            if there.verdict not in ("proved", "open"):
                serves = unless_vacuous(assuming(claim, self.query.past(value, not largest)))
            if serves:
                return replace(found, exact=value, evidence=(*found.evidence, family, serves))
        return found

    def _completed(self, point: Values) -> Values:
        """With the variables that equations fix."""
        return {**point, **{x: substitute(term, point) for x, term in self.solved.items()}}

    def _refutation(self, value: Fraction, fault: RefutedConstant) -> Counterexample | None:
        """Against the claim as written, at a simple point near the fault's."""
        placed, point, witness = self.query.at(value), self.search.simplest(value, fault), None
        if point is not None:
            chosen = {self.query.unknown: num(value)}
            values = {
                x: as_number(substitute(v, chosen)) for x, v in self._completed(terms_of(point)).items()
            }
            texts = {x.name: value_text(term) for x, term in values.items()}
            if witness := decide(at(placed, values)).witness:
                is_long = sum(map(len, texts.values())) > _LONG_WITNESS
                other = refute(placed, thorough=True).refutation if is_long else None
                witness = other or replace(witness, values=dict(sorted(texts.items())))
        witness = witness or decide(placed).witness
        return Counterexample(placed, witness) if witness else None
