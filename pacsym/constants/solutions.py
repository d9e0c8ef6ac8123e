"""Answers with their evidence. A verdict is never stored: it says whether the evidence shows the answer."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import NamedTuple

from pacsym.checker.verdicts import Verdict, Witness
from pacsym.constants.posing.query import Query, Values, assuming, denial
from pacsym.kernel import Theorem
from pacsym.terms.claim import Claim, Hint
from pacsym.terms.logic import all_of, eq, le
from pacsym.terms.term import Term, app, num

ProofStep = tuple[Term, tuple[Hint, ...]]
Island = tuple[int | None, int]  # its first and last integer. None is -oo


class Counterexample(NamedTuple):
    claim: Claim
    witness: Witness


class CounterexampleFamily(NamedTuple):
    """A point in terms of the unknown, with the theorems of one of `Query.ways_to_fail`."""

    point: Values
    theorems: tuple[Theorem, ...]

    def refutes(self, query: Query, *region: Term) -> bool:
        ways = () if query.unknown in self.point else query.ways_to_fail(self.point, *region)
        return any(all(_holds_theorem(self.theorems, claim) for claim in claims) for claims in ways)


Evidence = Theorem | Counterexample | CounterexampleFamily | None  # None is a piece that was not found


@dataclass(frozen=True)
class Solution:
    query: Query
    _: KW_ONLY
    evidence: tuple[Evidence, ...] = ()
    disproof: tuple[Evidence, ...] = ()  # shows that the query has no answer
    reason: str = ""  # why there is no answer, or what is not proved

    @property
    def verdict(self) -> Verdict:
        if self.disproof and all(self.disproof):
            return "vacuous" if _holds_theorem(self.disproof, self.query.contradiction.claim) else "refuted"
        return "proved" if self.is_proved else "open"

    @property
    def is_proved(self) -> bool:
        raise NotImplementedError

    def proves(self, claim: Claim) -> bool:
        return _holds_theorem(self.evidence, claim)

    def witness_against(self, claim: Claim) -> Witness | None:
        found = (e for e in self.evidence if isinstance(e, Counterexample) and e.claim == claim)
        return next((counterexample.witness for counterexample in found), None)

    def refutes(self, claim: Claim) -> bool:
        return bool(self.witness_against(claim)) or self.proves(denial(claim))

    def refutes_throughout(self, *region: Term) -> bool:
        return any(family.refutes(self.query, *region) for family in self.families)

    @property
    def families(self) -> list[CounterexampleFamily]:
        return [piece for piece in self.evidence if isinstance(piece, CounterexampleFamily)]


def _holds_theorem(evidence: tuple[Evidence, ...], claim: Claim) -> bool:
    """One that took a step at its word does not count."""
    return any(isinstance(e, Theorem) and e.claim == claim and not e.known for e in evidence)


@dataclass(frozen=True)
class ConfirmedValue(Solution):
    """A value at which the claim holds."""

    value: Term

    @property
    def is_proved(self) -> bool:
        return self.proves(self.query.at(self.value))


@dataclass(frozen=True)
class EnclosedValue(Solution):
    """The claim is that an expression equals the unknown."""

    ends: tuple[str, str] | None = None  # decimals
    exact: Fraction | None = None

    @property
    def statement(self) -> Claim:
        assert self.ends
        expression, (lower, upper) = self.query.claim.goal.args[0], (num(Fraction(end)) for end in self.ends)
        exactly = [] if self.exact is None else [eq(expression, self.exact)]
        return Claim((), all_of([le(lower, expression), le(expression, upper), *exactly]))

    @property
    def is_proved(self) -> bool:
        return self.ends is not None and self.proves(self.statement)


@dataclass(frozen=True)
class IntegerThreshold(Solution):
    """An `open` one has a value if the claim was seen to change there."""

    is_least: bool
    value: int | None = None
    # The nearest integer within the assumptions that goes the other way, and whether it is undefined there.
    neighbour: int | None = None
    undefined_at_neighbour: bool = False
    islands: tuple[Island, ...] = ()  # before the value, where a least's claim holds or a greatest's fails

    @property
    def is_proved(self) -> bool:
        return self.holds and self.is_extreme

    @property
    def holds(self) -> bool:
        """At the value, which the assumptions allow; and for a least, from there on."""
        query, value = self.query, self.value
        if value is None or not self.refutes(query.contradiction.at(value)):
            return False
        claims = [query.on(value, None)] if self.is_least else [query.at(value), query.on(value, value)]
        return any(map(self.proves, claims))

    @property
    def is_extreme(self) -> bool:
        query, value, before = self.query, self.value, self.neighbour
        if value is None:
            return False
        if not self.is_least:
            return self.refutes_throughout(*query.between(value + 1, None))
        gap = query.contradiction.on(None if before is None else before + 1, value - 1)
        has_no_gap = before == value - 1 or self.proves(gap)
        return has_no_gap and (before is None or self.refutes(query.at(before)))


class ClosedForm(NamedTuple):
    value: Term
    attained: bool  # if not, the claim is proved for every constant on the good side of it


@dataclass(frozen=True)
class BestConstant(Solution):
    """`good`, `bad` and `exact` are what the search proposes. The properties give what is established."""

    largest: bool = False  # the best constant is the largest, so the claim holds at `lower`
    good: Fraction | None = None
    bad: Fraction | None = None
    exact: Term | None = None
    is_tight: bool = False  # the ends are as near as was asked
    also_fails_at: Fraction | None = None  # a constant on the far side of the end that holds

    @property
    def is_proved(self) -> bool:
        return self.is_tight and self.bracket is not None

    @property
    def proved_at(self) -> Fraction | None:
        return self.good if self.good is not None and self.proves(self.query.at(self.good)) else None

    @property
    def witness(self) -> Witness | None:
        return None if self.bad is None else self.witness_against(self.query.at(self.bad))

    @property
    def refuted_at(self) -> Fraction | None:
        return self.bad if self.witness else None

    @property
    def bracket(self) -> tuple[Fraction, Fraction] | None:
        good, bad = self.proved_at, self.refuted_at
        return None if good is None or bad is None else (min(good, bad), max(good, bad))

    @property
    def closed_form(self) -> ClosedForm | None:
        query, exact = self.query, self.exact
        if exact is None or not self.refutes_throughout(query.past(exact, self.largest)):
            return None
        attained = self.proves(query.at(exact))
        serves = attained or self.proves(assuming(query.claim, query.past(exact, not self.largest)))
        return ClosedForm(exact, attained) if serves else None

    @property
    def is_best(self) -> bool:
        """Whether it is proved to fail all the way past the bracket too, so that no island is better."""
        if not self.is_proved or self.bad is None:
            return False
        better = self.query.past(self.bad, self.largest, "<=")
        return bool(self.closed_form) or self.refutes_throughout(better)


@dataclass(frozen=True)
class DerivedBound(Solution):
    """If there is a `suggestion`, the bound is proved only once that is assumed too, so it is `open`."""

    bound: Term | None = None
    suggestion: tuple[Term, ...] = ()
    steps: tuple[ProofStep, ...] = ()

    @property
    def statements(self) -> tuple[Claim, Claim]:
        """That the bound has a value wherever the assumptions hold, and that the claim holds from it on."""
        assert self.bound
        claim = assuming(self.query.claim, *self.suggestion)
        enough = app(">=", self.query.unknown, self.bound)
        return Claim(claim.assumptions, eq(self.bound, self.bound)), assuming(claim, enough)

    @property
    def has_theorem(self) -> bool:
        return self.bound is not None and all(map(self.proves, self.statements))

    @property
    def is_proved(self) -> bool:
        return self.has_theorem and not self.suggestion


class Comparison(NamedTuple):
    """What a derived formula gives at a point, and the threshold there. Only that of an integer is proved."""

    point: Values
    formula: Fraction
    threshold: Fraction
    is_proved: bool
