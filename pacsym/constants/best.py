"""The best constant for which a claim holds, as a bracket: proved at one end and refuted at the other."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction

from pacsym.checker.decide import decide
from pacsym.checker.verdicts import Outcome, Verdict
from pacsym.constants.guessing.pattern_search import Climber, Fault, Point, numbers_of, without_equations
from pacsym.constants.numbers import as_number, exact_text, exact_value
from pacsym.constants.posing.reading import at
from pacsym.constants.proving.certificates import attempt, is_plausible
from pacsym.constants.proving.closed_forms import ClosedForm, closed_form
from pacsym.constants.proving.failures import is_settled, why_none_serves
from pacsym.errors import InputError
from pacsym.notation.text import to_text
from pacsym.numeric.exact import Undefined, truth
from pacsym.prover.state.scope import negation
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.logic import all_of, le
from pacsym.terms.substitution import substitute
from pacsym.terms.term import FALSE, Term, fraction_text, num, subterms
from pacsym.terms.types import REAL

DEFAULT_DIGITS = 6
MAX_DIGITS = 50
_SIZES: tuple[int | Fraction, ...] = (
    1,
    2,
    Fraction(1, 2),
    10,
    Fraction(1, 10),
    1000,
    Fraction(1, 1000),
    10**6,
    Fraction(1, 10**9),
    10**12,
)
_PROBES = (*map(Fraction, _SIZES), Fraction(0), *(-Fraction(size) for size in _SIZES))
_EXTRA_DIGITS = 12  # of the search, beyond those shown, so that a closed form can be recognised
_SMALLEST_PLACES = 30
_LONG_WITNESS = 60


@dataclass(frozen=True)
class Bracket:
    """`lower` and `upper` are given only if both are established. `refuted` means that there is no best."""

    lower: Fraction | None
    upper: Fraction | None
    verdict: Verdict
    largest: bool = False  # the best constant is the largest, so the claim holds at `lower`
    witness: dict[str, str] = field(default_factory=dict)  # at the other end
    closed_form: ClosedForm | None = None
    also_fails_at: Fraction | None = None  # a constant on the far side of the end that holds
    reason: str = ""
    undefined: bool = False  # at the witness the claim has no value, and so does not hold
    is_best: bool = False  # it is proved to fail all the way past that end too, so no island is better
    # With no bracket, the one end that is established, if there is one.
    proved_at: Fraction | None = None
    refuted_at: Fraction | None = None


def best(claim: Claim, constant: Term, digits: int = DEFAULT_DIGITS, *, prove: bool = True) -> Bracket:
    """The ends differ in the last of `digits` decimal places, or of as many significant digits below 0.1.

    With `prove=False` only the refuted end is looked for, and the verdict is `open`.
    """
    if constant.type.result is not REAL:
        raise InputError(f"{constant.name} is an integer", hint="use least or greatest")
    if not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"the number of digits must be from 1 to {MAX_DIGITS}, not {digits}")
    return _Search(claim, constant, digits, prove).answer()


class _Search:
    def __init__(self, claim: Claim, constant: Term, digits: int, prove: bool) -> None:
        self.claim, self.constant, self.digits, self.prove = claim, constant, digits, prove
        self.reduced, self.solved = without_equations(claim, constant)
        self.faults: list[Fault] = []
        self.climber = Climber(self.reduced, constant, Fraction(1))

    def answer(self) -> Bracket:
        name = self.constant.name
        allowed = [value for value in dict.fromkeys([*_PROBES, *self._written()]) if self._is_allowed(value)]
        if not allowed:
            return Bracket(None, None, "open", reason=f"no {name} that satisfies the assumptions was found")
        for value in allowed:
            self._fault_at(value, thorough=False)
        point = next((fault.point for fault in reversed(self.faults) if fault.point), None)
        if self.prove and point and (reason := why_none_serves(self.claim, self.constant, point, allowed)):
            return Bracket(None, None, "refuted", reason=reason)
        good = next((value for value in allowed if not self._fault_at(value, thorough=True)), None)
        if good is None:
            return Bracket(None, None, "open", reason=f"the claim fails for every {name} that was tried")
        if not self.faults:
            self._fault_at(min(allowed), thorough=True)
            self._fault_at(max(allowed), thorough=True)
        above = min((f for f in self.faults if f.constant > good), key=lambda f: f.constant, default=None)
        below = max((f for f in self.faults if f.constant < good), key=lambda f: f.constant, default=None)
        # With a fault on each side, the end that is further from 0 is the one that tells something.
        fault, other = (above, below) if above and (good >= 0 or not below) else (below, above)
        if fault is None:
            verdict = decide(self.claim).verdict if self.prove else "open"
            if verdict in ("proved", "vacuous"):
                reason = (
                    f"the claim holds for every {name} that the assumptions allow"
                    if verdict == "proved"
                    else "nothing satisfies the assumptions"
                )
                return Bracket(None, None, "refuted" if verdict == "proved" else verdict, reason=reason)
            return Bracket(None, None, "open", reason=f"no {name} was found for which the claim fails")
        # The far probe is the safer start: the near one may have a counterexample that was missed.
        far = good if other else min(allowed) if fault.constant > good else max(allowed)
        found = self._bracket(fault, far)
        return replace(found, also_fails_at=other.constant) if other else found

    def _written(self) -> list[Fraction]:
        """Probes among the numbers of the assumptions on the constant, in case they leave it little room."""
        own = [a for a in self.claim.assumptions if a.free == {self.constant}]
        numbers = sorted(
            {
                value
                for part in subterms(*own)
                if not part.is_formula and (value := exact_value(part)) is not None
            }
        )
        return [*numbers, *((low + high) / 2 for low, high in zip(numbers, numbers[1:], strict=False))] + [
            near
            for a, b in zip(numbers, numbers[1:], strict=False)
            for near in (a + (b - a) / 10**6, b - (b - a) / 10**6)
        ]

    def _is_allowed(self, value: Fraction) -> bool:
        try:
            own = (a for a in self.claim.assumptions if a.free == {self.constant})
            return all(truth(assumption, {self.constant: value}) for assumption in own)
        except Undefined:
            return False

    def _fault_at(self, value: Fraction, thorough: bool) -> Fault | None:
        if known := next((fault for fault in self.faults if fault.constant == value), None):
            return known
        points = (fault.point for fault in reversed(self.faults) if fault.point is not None)
        point = next((point for point in points if self.climber.fails(point, value)), None)
        if point is None:
            placed = at(self.reduced, {self.constant: num(value)})
            findings = refute(placed, thorough=False)
            if thorough and not (findings.refutation or findings.undefined):
                findings = refute(placed, thorough=True)
            if not (witness := findings.refutation or findings.undefined):
                return None
            point = numbers_of(witness)
        self.faults.append(Fault(value, point))
        return self.faults[-1]

    def _step(self, near: Fraction) -> Fraction:
        """The width of the bracket."""
        zeros = next((n for n in range(_SMALLEST_PLACES) if abs(near) * 10 ** (n + 1) >= 1), 0)
        return Fraction(1, 10 ** (self.digits + zeros))

    def _narrow(self, fault: Fault, good: Fraction) -> tuple[Fault, Fraction]:
        """The best fault, and the round number past it at which no fault is found."""
        direction, far = 1 if good > fault.constant else -1, good
        for turn in range(400):
            for _ in range(2):  # the first climb shows how small the constant is
                unit = self._step(fault.constant) / 10**_EXTRA_DIGITS
                if unit == self.climber.unit and _:
                    break
                self.climber.unit = unit
                fault = self.climber.climb(fault, good)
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

    def _bracket(self, fault: Fault, far: Fraction) -> Bracket:
        largest = fault.constant > far
        fault, good = self._narrow(fault, far)
        step = self._step(fault.constant) * (1 if largest else -1)
        bad = good + step
        refutation = self._refutation(bad, fault)
        if not refutation.witness:
            bad, refutation = fault.constant, self._refutation(fault.constant, fault)
        exact = None
        if self.prove and refutation.witness:
            exact = closed_form(self.claim, self.constant, largest, fault, abs(step), self.solved)
        witness = refutation.witness.values if refutation.witness else {}
        undefined = refutation.verdict == "undefined"
        found = Bracket(None, None, "open", largest, witness, exact, undefined=undefined)
        if refutation.witness and self._holds(good, exact):
            is_best = exact is not None or self._fails_past(bad, largest, fault)
            return replace(
                found, lower=min(good, bad), upper=max(good, bad), verdict="proved", is_best=is_best
            )
        point = self._simplest(bad, fault)
        if refutation.witness and is_settled(self.reduced, self.constant, good, point):
            return self._without_tight_proof(found, good, bad, step)
        # Both numbers only tell how far the search could go, so neither is given.
        whole = Fraction(math.floor(good) if largest else math.ceil(good))
        better = "larger" if largest else "smaller"
        reason = f"the search reached its limits before the counterexamples to {better} {self.constant.name}"
        proved_at = whole if self._holds(whole, exact) else None
        reason += " gave out" + (", so there may be no such constant" if proved_at is None else "")
        return Bracket(None, None, "open", largest, closed_form=exact, reason=reason, proved_at=proved_at)

    def _without_tight_proof(self, found: Bracket, good: Fraction, bad: Fraction, step: Fraction) -> Bracket:
        """A wider bracket if a rounder constant is proved, or else the refuted end alone."""
        reason = (
            f"no counterexample was found at {self.constant.name} = {exact_text(good)}, but no proof either"
        )
        rounder = (math.floor(good / (wide := step * 10**n) - Fraction(1, 2)) * wide for n in (2, 4))
        loose = next((value for value in rounder if self._holds(value, found.closed_form)), None)
        if loose is None:
            return replace(found, refuted_at=bad, reason=reason)
        reason += ", so the bracket is wider than was asked"
        return replace(found, lower=min(loose, bad), upper=max(loose, bad), reason=reason)

    def _fails_past(self, bad: Fraction, largest: bool, fault: Fault) -> bool:
        """Whether the fault's point is proved to defeat `bad` and every better constant that is allowed."""
        if fault.point is None:
            return False
        own = tuple(a for a in self.claim.assumptions if a.free <= {self.constant})
        past = (*own, le(num(bad), self.constant) if largest else le(self.constant, num(bad)))
        others = Claim(tuple(a for a in self.claim.assumptions if a not in own), self.claim.goal)
        placed = at(at(others, self.solved), {x: num(value) for x, value in fault.point.items()})
        if placed.assumptions and not attempt(Claim(past, all_of(placed.assumptions)), effort=0.5).proof:
            return False
        # The second form also covers the constants at which the claim has no value.
        forms = (Claim(past, negation(core(placed.goal))), Claim((*past, placed.goal), FALSE))
        return any(is_plausible(form) and attempt(form, effort=0.5).proof for form in forms)

    def _holds(self, value: Fraction, exact: ClosedForm | None) -> bool:
        if not self.prove:
            return False
        placed, known = at(self.claim, {self.constant: num(value)}), []
        if exact and exact.attained:
            proved = at(self.claim, {self.constant: exact.value})
            known = [proved.goal] if proved.assumptions == placed.assumptions else []
        return decide(placed, known=known).verdict == "proved"

    def _simplest(self, value: Fraction, fault: Fault) -> Point | None:
        """The simplest point near the fault's that still fails."""
        if fault.point is None or not self.climber.fails(fault.point, value):
            return None
        # The search went much nearer to a limit than this constant needs.
        anchors = {x: number.limit_denominator(12) for x, number in fault.point.items()}
        backed_off = (
            {x: anchor + (fault.point[x] - anchor) * 10**power for x, anchor in anchors.items()}
            for power in range(_EXTRA_DIGITS, -1, -1)
        )
        point = next(other for other in backed_off if self.climber.fails(other, value))
        for x in point:
            simpler = (
                {**point, x: other}
                for other in _roundings(point[x])
                if other.denominator == 1 or not x.is_integer
            )
            point = next((other for other in simpler if self.climber.fails(other, value)), point)
        return point

    def _refutation(self, value: Fraction, fault: Fault) -> Outcome:
        """The verdict on the claim as written, at a point near the fault's."""
        placed, point = at(self.claim, {self.constant: num(value)}), self._simplest(value, fault)
        if point is None:
            return decide(placed)
        values = {x: num(number) for x, number in point.items()}
        values |= {
            x: as_number(substitute(term, {**values, self.constant: num(value)}))
            for x, term in self.solved.items()
        }
        outcome = decide(at(placed, values))
        if outcome.witness is None:
            return decide(placed)
        texts = {x.name: fraction_text(v.value) if v.op == "num" else to_text(v) for x, v in values.items()}
        if sum(map(len, texts.values())) > _LONG_WITNESS and (
            other := refute(placed, thorough=True).refutation
        ):
            return replace(outcome, witness=other)
        return replace(outcome, witness=replace(outcome.witness, values=dict(sorted(texts.items()))))


def _roundings(value: Fraction) -> list[Fraction]:
    """Simple numbers first, then ever nearer ones, from both sides."""
    sign = 1 if value > 0 else -1
    powers = [Fraction(sign * 10**n) for n in range(60) if 10**n < abs(value) > 1000]
    anchor = value.limit_denominator(12)
    toward = [anchor + Fraction(1 if value > anchor else -1, 10**n) for n in range(1, 60)]
    decimals = [
        Fraction(rounder(value * 10**n), 10**n) for n in range(60) for rounder in (math.floor, math.ceil)
    ]
    return [*powers, *sorted([anchor, *toward, *decimals], key=lambda number: number.denominator)]
