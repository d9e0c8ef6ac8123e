"""Counts steps by outcome, and says how far each theorem's proof gets. All reports share this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Literal

from pacsym.checker.supports import Dependencies
from pacsym.checker.verdicts import Result, StepResult
from pacsym.errors import Place
from pacsym.language.document import Document
from pacsym.language.setting import DisplayCounts, Theorem

MISTAKES = ("refuted", "undefined", "vacuous")
OUTCOMES = ("proved", "follows", "suspect", "open", "unread", *MISTAKES)

# `unreached`: the statement is read, and neither proved nor shown to follow. `words`: it has no display.
State = Literal["proved", "follows", "unreached", "unread", "words", "quoted"]
Concern = Literal["mistake", "suspect", "less likely", "lacks hypotheses"]


@dataclass(frozen=True)
class Gap:
    place: Place
    outcome: str  # of the step there; or `quoted` for a statement, and `asserted` for a remark of the prose
    name: str = ""  # of a quoted statement


@dataclass(frozen=True)
class TheoremState:
    theorem: Theorem
    state: State
    # A mistake in the proof; else the first unproved line that the statement follows from; else the proof's
    # first likely suspect, or its first step that is not proved.
    gap: Gap | None = None
    is_outright: bool = False  # it is proved without any display


@dataclass(frozen=True)
class Tally:
    steps: dict[str, int]  # for each of OUTCOMES; and for `cited`, if a .deriv file has such steps
    expected: int  # the vacuous steps that end a proof by contradiction
    givens: int
    displays: DisplayCounts
    theorems: tuple[TheoremState, ...]


def tally(results: Sequence[Result], documents: Sequence[Document] = ()) -> Tally:
    steps = [step for result in results for step in result.steps]
    counts = dict.fromkeys(OUTCOMES, 0) | Counter(map(outcome_of, steps))
    each = [astuple(document.displays) for document in documents if document.displays]
    displays = DisplayCounts(*map(sum, zip((0, 0, 0), *each, strict=True)))
    expected, givens = sum(step.is_expected for step in steps), sum(len(r.block.given) for r in results)
    return Tally(counts, expected, givens, displays, tuple(theorem_states(results)))


def outcome_of(step: StepResult) -> str:
    """Its verdict, with `follows` set apart from `proved`, and `suspect` from `open`."""
    return "follows" if step.follows_from else "suspect" if step.suspect else step.verdict


def concern_of(step: StepResult) -> Concern | None:
    """Which of the lists to look at first has it."""
    if step.verdict in MISTAKES:
        return None if step.is_expected else "mistake"
    if step.suspect and step.suspect.is_likely:
        return "suspect"
    if step.verdict == "open" and step.outcome.suggestion:
        return "lacks hypotheses"
    return "less likely" if step.suspect else None


def is_statement(step: StepResult) -> bool:
    return bool(step.step.setting and step.step.setting.is_statement)


def has_something_to_check(results: Sequence[Result]) -> bool:
    return any(result.steps or not result.block.given for result in results)


def outcomes_found(results: Sequence[Result]) -> set[str]:
    """Those that may fail a run. What is meant to be false or to clash is left out."""
    found = set()
    for result in results:
        if result.kind != "erratum":
            found |= {outcome_of(step) for step in result.steps if not step.is_expected}
            found |= {run.verdict for run in result.runs}
        elif result.status != "passed":
            found.add("refuted" if result.status == "failed" else "open")
    return found


def theorem_states(results: Sequence[Result]) -> Iterator[TheoremState]:
    """For each theorem that has a displayed relation in its statement or its proof."""
    held: dict[Theorem, list[StepResult]] = {}
    for result in results:
        if result.block.theorem:
            held.setdefault(result.block.theorem, []).extend(result.steps)
    dependencies = Dependencies(results)
    return (_state(theorem, steps, dependencies) for theorem, steps in held.items())


def _state(theorem: Theorem, steps: Sequence[StepResult], dependencies: Dependencies) -> TheoremState:
    if not theorem.has_proof:
        return TheoremState(theorem, "quoted")
    statements = list(filter(is_statement, steps))
    outcomes = set(map(outcome_of, statements))
    mistake = next((_gap_at(step) for step in steps if concern_of(step) == "mistake"), None)
    if outcomes == {"proved"}:
        is_outright = not any(premise.role == "display" for step in statements for premise in step.premises)
        return TheoremState(theorem, "proved", mistake, is_outright)
    if outcomes and outcomes <= {"proved", "follows"}:
        return TheoremState(theorem, "follows", mistake or _first_gap_behind(statements, dependencies))
    unproved = [s for s in steps if not is_statement(s) and s.verdict != "proved" and not s.is_expected]
    likely = [step for step in unproved if concern_of(step) == "suspect"]
    gap = mistake or next(map(_gap_at, likely or unproved), None)
    if not outcomes:
        return TheoremState(theorem, "words", gap)
    return TheoremState(theorem, "unreached" if outcomes - {"proved", "follows", "unread"} else "unread", gap)


def _gap_at(step: StepResult) -> Gap:
    return Gap(step.step.place, outcome_of(step))


def _first_gap_behind(statements: Sequence[StepResult], dependencies: Dependencies) -> Gap:
    """A line that only follows is no gap in itself, and a quoted result is less of one than an open step."""
    ranked = []
    for premise in dependencies.behind(statements, only_unproved=True):
        if step := dependencies.step_at(premise.place, premise.number):
            rank, gap = 3 if step.verdict == "proved" else 0, _gap_at(step)
        elif premise.number is None:
            rank, gap = 1, Gap(premise.place, "asserted")
        else:
            rank, gap = 2, Gap(premise.place, "quoted", premise.name)
        ranked.append(((rank, premise.number or 0, premise.place.line), gap))
    return min(ranked, key=lambda pair: pair[0])[1]
