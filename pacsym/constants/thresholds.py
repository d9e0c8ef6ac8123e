"""The least integer from which a claim holds for good, and the greatest at which it holds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from pacsym.checker.verdicts import Outcome, Verdict
from pacsym.constants.guessing.pattern_search import Point, numbers_of
from pacsym.constants.guessing.scan import Run, State, Survey
from pacsym.constants.posing.reading import at
from pacsym.constants.proving.failures import is_settled, why_none_serves
from pacsym.constants.proving.ranges import fails_at, holds_at, never_holds, prove_range
from pacsym.errors import InputError
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim
from pacsym.terms.logic import all_of
from pacsym.terms.term import FALSE, Term, free_variables, num
from pacsym.terms.types import INT

MAX_ISLANDS = 10
_FEW_RUNS = 6
_SCANNED = 200
_ROUNDS = 8
_TRIED = 12


@dataclass(frozen=True)
class Threshold:
    """`open` comes with a value if the claim was seen to change there. `refuted` means that there is none."""

    value: int | None
    verdict: Verdict
    # The nearest integer within the assumptions that goes the other way, and whether it is undefined there.
    neighbour: int | None = None
    undefined_at_neighbour: bool = False
    # Stretches before the value where a least's claim holds, or a greatest's fails. None is -oo.
    islands: tuple[tuple[int | None, int], ...] = ()
    reason: str = ""  # why there is no value, or what is not proved


def least(claim: Claim, variable: Term, *, prove: bool = True) -> Threshold:
    """The least integer within the assumptions from which the claim holds for good.

    `variable` has the sort int. Any other variable is meant for all the values that the assumptions allow.
    With `prove=False` the value is only looked for, and the verdict is `open`.
    """
    return _Least(claim, variable, prove).answer()


def greatest(claim: Claim, variable: Term, *, prove: bool = True) -> Threshold:
    """The last integer within the assumptions at which the claim holds. The arguments are as in `least`."""
    return _Greatest(claim, variable, prove).answer()


class _Missed(Exception):
    """An attempt at a proof has shown the survey a point that it had missed."""


class _Search:
    """Both questions ask for the last point of some kind, and a proof that no other follows."""

    sought: tuple[State, ...]

    def __init__(self, claim: Claim, variable: Term, prove: bool) -> None:
        if variable.type.result is not INT:
            raise InputError(f"{variable.name} must be an integer variable")
        constrained = free_variables(*claim.assumptions)
        if loose := [v.name for v in claim.variables if v is not variable and v not in constrained]:
            hint = f"give one, as in --set {loose[0]}=1, or assume a range on which the claim is to hold"
            raise InputError(f"there is no value for {', '.join(loose)}", hint=hint)
        self.claim, self.variable, self.name, self.prove = claim, variable, variable.name, prove
        self.has_other_variables = claim.variables != [variable]
        self.survey = Survey(claim, variable, self.sought.__contains__)

    def answer(self) -> Threshold:
        found = self._answer_within_reach()
        if found.verdict == "open" and (reason := self._why_none_serves()):
            return Threshold(None, "refuted", reason=reason)
        return found

    def _why_none_serves(self) -> str:
        states = self.survey.states
        failing = [point for point in states if states[point] in (State.FAILS, State.UNDEFINED)]
        if not (self.prove and failing and self.has_other_variables):
            return ""
        point = self._counterexample(min(failing, key=abs))
        tried = [Fraction(value) for value in sorted(states, key=abs) if states[value] is not State.OUTSIDE]
        return why_none_serves(self.claim, self.variable, point, tried[:_TRIED]) if point else ""

    def _counterexample(self, value: int) -> Point | None:
        for thorough in (False, True):
            findings = refute(self.placed(value), thorough)
            if witness := findings.refutation or findings.undefined:
                return numbers_of(witness)
        return None

    def _answer_within_reach(self) -> Threshold:
        for _ in range(_ROUNDS):
            try:
                return self._attempt()
            except _Missed:
                self.survey.settle()
        reason = f"each attempt at a proof found a later change, so there may be no such {self.name}"
        return Threshold(None, "open", reason=reason)

    def _attempt(self) -> Threshold:
        inside = [run for run in self.survey.runs if run.state is not State.OUTSIDE]
        if inside:
            return self.conclude(inside)
        if self.is_empty(None, None):
            return Threshold(None, "vacuous", reason=f"no integer {self.name} satisfies the assumptions")
        return Threshold(None, "open", reason=f"no {self.name} that satisfies the assumptions was found")

    def conclude(self, inside: list[Run]) -> Threshold:
        raise NotImplementedError

    def holds_on(self, low: int | None, high: int | None) -> bool:
        return self.prove and self._heed(prove_range(self.claim, self.variable, low, high), State.FAILS)

    def fails_on(self, low: int | None, high: int | None) -> bool:
        return self.prove and self._heed(never_holds(self.claim, self.variable, low, high), State.HOLDS)

    def is_empty(self, low: int | None, high: int | None) -> bool:
        nothing = Claim(self.claim.assumptions, FALSE)
        return self.prove and self._heed(prove_range(nothing, self.variable, low, high), None)

    def _heed(self, outcome: Outcome, shown: State | None) -> bool:
        """Whether the range is proved. A counterexample goes to the survey."""
        if outcome.witness and (text := outcome.witness.values.get(self.name, "")).lstrip("-").isdigit():
            point, before = int(text), self.survey.states.get(int(text))
            if shown is State.FAILS and outcome.verdict == "undefined":
                shown = State.UNDEFINED
            state = self.survey.states[point] = shown or self.survey.state(point)
            if state is not before:
                raise _Missed
        return outcome.verdict in ("proved", "vacuous")

    def resolve_tie(self, point: int) -> None:
        """Evaluation cannot tell some exact ties, which algebra can."""
        if self.prove and self.survey.state(point) is State.UNKNOWN:
            placed = at(self.claim, {self.variable: num(point)})
            state = State.HOLDS if holds_at(placed) else State.FAILS if fails_at(placed) else None
            if state:
                self.survey.states[point] = state
                raise _Missed

    def islands(self, states: tuple[State, ...], before: int) -> tuple[tuple[int | None, int], ...]:
        if sum(run.state in states for run in self.survey.runs) > _FEW_RUNS:
            # It oscillates, so two points that agree say nothing of those between them.
            self.survey.visit(range(before - _SCANNED, before))
            return tuple(
                (run.first, run.last)
                for run in self.survey.runs
                if run.state in states and before - _SCANNED < run.first and run.last < before
            )[-MAX_ISLANDS:]
        runs = [run for run in self.survey.runs if run.state in states and run.last < before]
        return tuple(
            (None if self.survey.is_endless(run.first) else run.first, run.last)
            for run in runs
            if not self.survey.is_endless(run.last)
        )

    def with_verdict(self, found: Threshold, *needed: tuple[bool, str]) -> Threshold:
        """`needed` pairs each part of the proof's success with what it says."""
        missing = " or that ".join(statement for proved, statement in needed if not proved)
        if missing:
            return replace(found, verdict="open", reason=f"it is not proved that {missing}")
        return replace(found, verdict="proved")

    def is_where_the_search_stopped(self, holding: int, failing: int | None, later: int) -> bool:
        """Whether the change between two neighbours may only be the end of what the search can see.

        The survey takes a point that it cannot evaluate for one that is not sought. `later` may be one.
        """
        if all(self.survey.state(point) is State.UNKNOWN for point in (later, later + 1)):
            return True
        if failing is None or not self.has_other_variables:
            return False
        point = self._counterexample(failing)
        return not is_settled(self.claim, self.variable, Fraction(holding), point)

    def out_of_reach(self) -> Threshold:
        reason = (
            f"the search reached its limits before the claim changed, so there may be no such {self.name}"
        )
        return Threshold(None, "open", reason=reason)

    def there_is_none(self, proved: bool, statement: str) -> Threshold:
        if proved:
            return Threshold(None, "refuted", reason=statement)
        if self.survey.runs[-1].state is State.UNKNOWN:
            return self.out_of_reach()
        reach = f"as far as the search can see, which is to 10^{self.survey.horizon_digits}"
        return Threshold(None, "open", reason=f"{reach}, {statement}; that is not proved")

    def placed(self, point: int) -> Claim:
        return at(self.claim, {self.variable: num(point)})

    def start_of_end(self, states: tuple[State, ...]) -> int | None:
        """From where on every point seen is in one of these states. None if all are."""
        others = [run.last for run in self.survey.runs if run.state not in states]
        return others[-1] + 1 if others else None

    def from_on(self, start: int | None) -> str:
        return f"for every {self.name}" + ("" if start is None else f" >= {start}")

    @property
    def is_unbounded(self) -> bool:
        """Whether the assumptions are proved to allow every integer from some point on."""
        return self.allows(self.start_of_end(tuple(s for s in State if s is not State.OUTSIDE)), None)

    def allows(self, low: int | None, high: int | None) -> bool:
        """Whether the assumptions are proved to allow every integer of the range."""
        own = [a for a in self.claim.assumptions if self.variable in a.free]
        others = tuple(a for a in self.claim.assumptions if a not in own)
        outcome = prove_range(Claim(others, all_of(own)), self.variable, low, high) if own else None
        return outcome is None or outcome.verdict == "proved"


class _Least(_Search):
    sought = (State.FAILS, State.UNDEFINED)

    def conclude(self, inside: list[Run]) -> Threshold:
        last = self.survey.last
        if last is not None and self.survey.is_endless(last):
            return self._never_settles()
        later = [run for run in inside if last is None or run.first > last]
        if last is not None and not later:
            proved = self.prove and fails_at(self.placed(last)) and self.is_empty(last + 1, None)
            return self.there_is_none(
                proved, f"the claim fails at {self.name} = {last}, the last one allowed"
            )
        value = later[0].first
        if value < 0 and self.survey.is_endless(value):
            # An assumption may still set a least value, beyond the survey's sight.
            proved = self.holds_on(None, None) and self.allows(None, value)
            return self.there_is_none(proved, f"the claim holds {self.from_on(None)}")
        self.resolve_tie(value)
        undefined = last is not None and self.survey.states[last] is State.UNDEFINED
        found = Threshold(value, "open", last, undefined, self.islands((State.HOLDS,), value))
        gap_start = None if last is None else last + 1
        holds = self.holds_on(value, None)
        if not holds and self.is_where_the_search_stopped(value, last, value):
            return self.out_of_reach()
        return self.with_verdict(
            found,
            (holds, f"the claim holds {self.from_on(value)}"),
            (
                self.prove
                and self.survey.states[value] is State.HOLDS
                and (last is None or fails_at(self.placed(last)))
                and (gap_start == value or self.is_empty(gap_start, value - 1)),
                f"no smaller {self.name} will do",
            ),
        )

    def _never_settles(self) -> Threshold:
        start = self.start_of_end((*self.sought, State.OUTSIDE))
        if start is not None and self.survey.is_endless(start):
            return self.there_is_none(False, f"the claim fails for ever larger {self.name}")
        proved = self.fails_on(start, None) and self.is_unbounded
        found = self.there_is_none(proved, f"the claim fails {self.from_on(start)}")
        return replace(found, islands=() if start is None else self.islands((State.HOLDS,), start))


class _Greatest(_Search):
    sought = (State.HOLDS,)

    def conclude(self, inside: list[Run]) -> Threshold:
        value = self.survey.last
        if value is None:
            for run in [run for run in inside if run.state is State.UNKNOWN and run.first == run.last][-2:]:
                self.resolve_tie(run.first)
            return self.there_is_none(self.fails_on(None, None), f"the claim fails {self.from_on(None)}")
        if self.survey.is_endless(value):
            start = self.start_of_end((State.HOLDS, State.OUTSIDE))
            if start is not None and self.survey.is_endless(start):
                return self.there_is_none(False, f"the claim holds for ever larger {self.name}")
            proved = self.holds_on(start, None) and self.is_unbounded
            return self.there_is_none(proved, f"the claim holds {self.from_on(start)}")
        following = next((run for run in inside if run.first > value), None)
        found = Threshold(value, "open", islands=self.islands((State.FAILS, State.UNDEFINED), value))
        if following:
            self.resolve_tie(following.first)
            undefined = following.state is State.UNDEFINED
            found = replace(found, neighbour=following.first, undefined_at_neighbour=undefined)
        holds, fails = self._holds_at(value), self.fails_on(value + 1, None)
        if not (holds and fails) and self.is_where_the_search_stopped(
            value, None if holds else found.neighbour, value + 1
        ):
            return self.out_of_reach()
        return self.with_verdict(
            found,
            (holds, f"the claim holds at {self.name} = {value}"),
            (fails, f"the claim fails {self.from_on(value + 1)}"),
        )

    def _holds_at(self, value: int) -> bool:
        if not self.has_other_variables:
            return self.prove and holds_at(self.placed(value))
        return self.holds_on(value, value)
