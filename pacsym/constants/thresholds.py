"""The least integer from which a claim holds for good, and the greatest at which it holds."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from pacsym.checker.decide import look_for_fault
from pacsym.constants.guessing.families import is_settled
from pacsym.constants.guessing.points import Point, numbers_of
from pacsym.constants.guessing.scan import Scan, Stretch
from pacsym.constants.posing.query import Query
from pacsym.constants.proving import failures
from pacsym.constants.proving.certificates import search
from pacsym.constants.proving.ranges import prove_range
from pacsym.constants.solutions import Counterexample, Evidence, IntegerThreshold
from pacsym.constants.wording import family_text
from pacsym.errors import InputError
from pacsym.refuter.judge import Status
from pacsym.terms.claim import Claim
from pacsym.terms.logic import all_of
from pacsym.terms.term import Term, free_variables
from pacsym.terms.types import INT

_ROUNDS = 8
_TRIED = 12
_LIMITS = "the search reached its limits before the claim changed"
_FAILING = (Status.FAILS, Status.UNDEFINED)


def least(claim: Claim, variable: Term, *, prove: bool = True) -> IntegerThreshold:
    """The least integer within the assumptions from which the claim holds for good.

    With `prove=False` the value is only looked for, and the verdict is `open`.
    """
    return _ThresholdSearch(Query(claim, variable), prove, is_least=True).answer()


def greatest(claim: Claim, variable: Term, *, prove: bool = True) -> IntegerThreshold:
    """The last integer within the assumptions at which the claim holds."""
    return _ThresholdSearch(Query(claim, variable), prove, is_least=False).answer()


def require_ranges(query: Query) -> None:
    """The unknown is an integer, and each other variable has an assumption."""
    claim, variable = query
    if variable.type.result is not INT:
        raise InputError(f"{variable.name} must be an integer variable")
    constrained = free_variables(*claim.assumptions)
    if loose := [v.name for v in claim.variables if v is not variable and v not in constrained]:
        hint = f"give one, as in --set {loose[0]}=1, or assume a range on which the claim is to hold"
        raise InputError(f"there is no value for {', '.join(loose)}", hint=hint)


class _Missed(Exception):
    """An attempt at a proof has shown the scan a point that it had missed."""


class _ThresholdSearch:
    """Both questions ask for the last point of some kind, and a proof that no other follows."""

    def __init__(self, query: Query, prove: bool, is_least: bool) -> None:
        require_ranges(query)
        self.query, self.name, self.prove = query, query.unknown.name, prove
        self.blank = IntegerThreshold(query, is_least)
        self.scan = Scan(query, _FAILING if is_least else (Status.HOLDS,))

    def answer(self) -> IntegerThreshold:
        found, states = self._answer_within_reach(), self.scan.states
        failing = [point for point in states if states[point] in _FAILING]
        if found.verdict != "open" or not (self.prove and failing and self.query.has_other_variables):
            return found
        point = self._counterexample(min(failing, key=abs))
        tried = [Fraction(value) for value in sorted(states, key=abs) if states[value] is not Status.OUTSIDE]
        family = failures.fails_everywhere(self.query, point, tried[:_TRIED]) if point else None
        return self.no_value(family_text(self.query, family.point), family) if family else found

    def _counterexample(self, value: int) -> Point | None:
        found = look_for_fault(self.query.at(value))
        return numbers_of(found.witness) if found else None

    def _answer_within_reach(self) -> IntegerThreshold:
        for _ in range(_ROUNDS):
            inside = [stretch for stretch in self.scan.stretches if stretch.state is not Status.OUTSIDE]
            try:
                if inside:
                    return self.least(inside) if self.blank.is_least else self.greatest(inside)
                if empty := self.is_empty(None, None):
                    return self.no_value(f"no integer {self.name} satisfies the assumptions", empty)
                return self.no_value(f"no {self.name} that satisfies the assumptions was found")
            except _Missed:
                self.scan.settle()
        return self.out_of_reach("each attempt at a proof found a later change")

    def holds_on(self, low: int | None, high: int | None) -> Evidence:
        return self._heed(prove_range(self.query, low, high), Status.FAILS) if self.prove else None

    def fails_on(self, low: int | None, high: int | None) -> Evidence:
        return self._heed(failures.fails_on(self.query, low, high), Status.HOLDS) if self.prove else None

    def is_empty(self, low: int | None, high: int | None) -> Evidence:
        return self._heed(prove_range(self.query.contradiction, low, high), None) if self.prove else None

    def fails(self, claim: Claim) -> Evidence:
        return failures.fails(claim) if self.prove else None

    def _heed(self, found: Evidence, shown: Status | None) -> Evidence:
        """A counterexample is no evidence for the range, and goes to the scan."""
        if not isinstance(found, Counterexample):
            return found
        if (text := found.witness.values.get(self.name, "")).lstrip("-").isdigit():
            point, before = int(text), self.scan.states.get(int(text))
            if shown is Status.FAILS and found.witness.undefined_part:
                shown = Status.UNDEFINED
            state = self.scan.states[point] = shown or self.scan.state(point)
            if state is not before:
                raise _Missed
        return None

    def resolve_tie(self, point: int) -> None:
        """Evaluation cannot tell some exact ties, which algebra can."""
        if self.prove and self.scan.state(point) is Status.UNDECIDED:
            placed = self.query.at(point)
            holds = search(Claim((), all_of([*placed.assumptions, placed.goal])))
            if holds or failures.fails(placed):
                self.scan.states[point] = Status.HOLDS if holds else Status.FAILS
                raise _Missed

    def with_evidence(
        self, found: IntegerThreshold, holding: str, extreme: str, *more: Evidence
    ) -> IntegerThreshold:
        """The texts say what `holds` and `is_extreme` assert."""
        assert found.value is not None
        allowed = self.fails(self.query.contradiction.at(found.value))
        found = replace(found, evidence=(allowed, *more))
        missing = " or that ".join([holding] * (not found.holds) + [extreme] * (not found.is_extreme))
        return replace(found, reason=missing and f"it is not proved that {missing}")

    def is_where_the_search_stopped(self, holding: int, failing: int | None, later: int) -> bool:
        """Whether the change between two neighbours may only be the end of what the search can see.

        The scan takes a point that it cannot evaluate for one that is not sought. `later` may be one.
        """
        if all(self.scan.state(point) is Status.UNDECIDED for point in (later, later + 1)):
            return True
        if failing is None or not self.query.has_other_variables:
            return False
        return not is_settled(self.query, Fraction(holding), self._counterexample(failing))

    def no_value(self, reason: str, *disproof: Evidence) -> IntegerThreshold:
        return replace(self.blank, reason=reason, disproof=disproof)

    def out_of_reach(self, why: str = _LIMITS) -> IntegerThreshold:
        return self.no_value(f"{why}, so there may be no such {self.name}")

    def there_is_none(self, statement: str, *disproof: Evidence) -> IntegerThreshold:
        if disproof and all(disproof):
            return self.no_value(statement, *disproof)
        if self.scan.stretches[-1].state is Status.UNDECIDED:
            return self.out_of_reach()
        reach = f"as far as the search can see, which is to 10^{self.scan.horizon_digits}"
        return self.no_value(f"{reach}, {statement}; that is not proved")

    def never_changes(self, holds: bool) -> IntegerThreshold:
        """There is no threshold if the claim holds, or fails, for good, and the assumptions set no end."""
        word, states = ("holds", (Status.HOLDS,)) if holds else ("fails", _FAILING)
        start = self.scan.start_of_end(*states, Status.OUTSIDE)
        if start is not None and self.scan.is_endless(start):
            return self.there_is_none(f"the claim {word} for ever larger {self.name}")
        tail = self.holds_on(start, None) if holds else self.fails_on(start, None)
        endless = tail and self.allows(self.scan.start_of_end(*set(Status) - {Status.OUTSIDE}), None)
        islands = () if holds or start is None else self.scan.islands(start, Status.HOLDS)
        found = self.there_is_none(f"the claim {word} {self.from_on(start)}", tail, endless)
        return replace(found, islands=islands)

    def from_on(self, start: int | None) -> str:
        return f"for every {self.name}" + ("" if start is None else f" >= {start}")

    def allows(self, low: int | None, high: int | None) -> Evidence:
        """That the assumptions allow every integer of the range."""
        claim, variable = self.query
        own = [a for a in claim.assumptions if variable in a.free]
        others = tuple(a for a in claim.assumptions if a not in own)
        found = prove_range(Query(Claim(others, all_of(own)), variable), low, high)
        return None if isinstance(found, Counterexample) else found

    def least(self, inside: list[Stretch]) -> IntegerThreshold:
        last = self.scan.last
        if last is not None and self.scan.is_endless(last):
            return self.never_changes(holds=False)
        later = [stretch for stretch in inside if last is None or stretch.first > last]
        if last is not None and not later:
            failure = self.fails(self.query.at(last))
            statement = f"the claim fails at {self.name} = {last}, the last one allowed"
            return self.there_is_none(statement, failure, failure and self.is_empty(last + 1, None))
        value = later[0].first
        if value < 0 and self.scan.is_endless(value):
            # An assumption may still set a least value, beyond the scan's sight.
            holds = self.holds_on(None, None)
            endless = holds and self.allows(None, value)
            return self.there_is_none(f"the claim holds {self.from_on(None)}", holds, endless)
        self.resolve_tie(value)
        undefined = last is not None and self.scan.states[last] is Status.UNDEFINED
        islands = self.scan.islands(value, Status.HOLDS)
        found = IntegerThreshold(self.query, True, value, last, undefined, islands)
        holds = self.holds_on(value, None)
        if not holds and self.is_where_the_search_stopped(value, last, value):
            return self.out_of_reach()
        failure = None if last is None else self.fails(self.query.at(last))
        gap = None if last == value - 1 else self.is_empty(None if last is None else last + 1, value - 1)
        texts = f"the claim holds {self.from_on(value)}", f"no smaller {self.name} will do"
        return self.with_evidence(found, *texts, holds, failure, gap)

    def greatest(self, inside: list[Stretch]) -> IntegerThreshold:
        value = self.scan.last
        if value is None:
            for stretch in [s for s in inside if s.state is Status.UNDECIDED and s.first == s.last][-2:]:
                self.resolve_tie(stretch.first)
            return self.there_is_none(f"the claim fails {self.from_on(None)}", self.fails_on(None, None))
        if self.scan.is_endless(value):
            return self.never_changes(holds=True)
        found = replace(self.blank, value=value, islands=self.scan.islands(value, *_FAILING))
        if following := next((stretch for stretch in inside if stretch.first > value), None):
            self.resolve_tie(following.first)
            undefined = following.state is Status.UNDEFINED
            found = replace(found, neighbour=following.first, undefined_at_neighbour=undefined)
        is_closed = self.prove and not self.query.has_other_variables
        holds = search(self.query.at(value)) if is_closed else self.holds_on(value, value)
        fails, failing = self.fails_on(value + 1, None), None if holds else found.neighbour
        if not (holds and fails) and self.is_where_the_search_stopped(value, failing, value + 1):
            return self.out_of_reach()
        texts = f"the claim holds at {self.name} = {value}", f"the claim fails {self.from_on(value + 1)}"
        return self.with_evidence(found, *texts, holds, fails)
