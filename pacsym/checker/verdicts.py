"""What the checker finds out about a claim, a step and a whole result."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, get_args

from pacsym.errors import InternalError, Place
from pacsym.kernel import Proof, Theorem
from pacsym.language.document import Assumption, Block, Run, Step
from pacsym.numeric.points import World
from pacsym.refuter.describing import Witness as Witness
from pacsym.terms.claim import Claim
from pacsym.terms.term import FALSE, Term

if TYPE_CHECKING:
    from pacsym.language.setting import Doubt, Given
    from pacsym.models.checks import CheckOutcome
    from pacsym.prover.state.trace import Trace

Verdict = Literal["proved", "checked", "cited", "open", "unread", "vacuous", "undefined", "refuted"]
# Whether a result is as its author declared it. A refuted erratum has `passed`, and a proved one `failed`.
Status = Literal["passed", "open", "failed"]

BEST_TO_WORST: tuple[Verdict, ...] = (
    *("proved", "checked", "cited"),
    *("open", "unread"),
    *("vacuous", "undefined", "refuted"),
)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The worst of the verdicts. Where there is none, nothing is established."""
    return max(verdicts, key=BEST_TO_WORST.index, default="open")


def worse(status: Status, other: Status) -> Status:
    return max(status, other, key=get_args(Status).index)


def status_of(verdict: Verdict) -> Status:
    """How a verdict counts for something that was declared true."""
    if verdict in ("proved", "checked", "cited"):
        return "passed"
    return "open" if verdict in ("open", "unread") else "failed"


@dataclass(frozen=True)
class Outcome:
    """The verdict on one claim, with its evidence."""

    verdict: Verdict
    # Of `proved` and `vacuous`: what the kernel made, and its certificate unless that is not wanted.
    theorem: Theorem | None = field(default=None, repr=False, compare=False)
    proof: Proof | None = field(default=None, repr=False, compare=False)
    points: tuple[World, ...] = field(default=(), repr=False, compare=False)  # at which mpmath agreed
    # Of `refuted` and `undefined`. The claim is proved once all of `suggestion` is assumed too.
    witness: Witness | None = None
    suggestion: tuple[Term, ...] = ()
    # Of `open` and `unread`.
    points_tried: int = 0
    tightest: Witness | None = None
    stuck_on: Term | None = None
    reason: str = ""  # where there is more to say than that no proof was found
    trace: Trace | None = field(default=None, repr=False, compare=False)  # of the last search, if asked for
    seconds: float = field(default=0.0, repr=False, compare=False)

    def __post_init__(self) -> None:
        if (self.verdict in ("proved", "vacuous")) != isinstance(self.theorem, Theorem):
            raise InternalError(f"the verdict {self.verdict} does not go with its evidence")
        if self.theorem and self.verdict == "vacuous" and self.theorem.claim.goal is not FALSE:
            raise InternalError("the verdict vacuous needs a proof that the assumptions clash")

    def require_about(self, claim: Claim | None) -> None:
        """A theorem of any other claim is a fault of pacsym, and must not be shown as this one's."""
        asked = Claim(claim.assumptions, FALSE) if claim and self.verdict == "vacuous" else claim
        if self.theorem and self.theorem.claim != asked:
            raise InternalError("the kernel's theorem is not of the claim that was asked")

    @property
    def lemmas(self) -> tuple[str, ...]:
        return self.theorem.lemmas if self.theorem else ()

    @property
    def known(self) -> tuple[int, ...]:
        return self.theorem.known if self.theorem else ()

    @property
    def assumes_means(self) -> bool:
        return bool(self.theorem and self.theorem.assumes_means)


@dataclass(frozen=True)
class Support:
    """Something that a result depends on."""

    kind: str  # axiom, theorem, cited or checked
    name: str
    place: Place
    source: str = ""
    number: int | None = field(default=None, compare=False)  # of a relation of notes, in its document

    @property
    def is_trusted(self) -> bool:
        """It is a result that is not proved."""
        return self.kind in ("cited", "checked")


@dataclass(frozen=True)
class Taken:
    """What the verdict on a step of some notes took from the text or from custom."""

    place: Place
    text: str  # with its formulas between dollars
    role: str  # hypothesis, definition, custom, statement or display
    proved: bool = True  # False for a display or a statement that is itself unproved
    name: str = ""  # of the display or the theorem
    number: int | None = None  # of the relation in its document


@dataclass(frozen=True)
class Suspect:
    """A counterexample to an open step, as far as the step was understood."""

    witness: Witness | None  # None where the shapes that the text gives do not fit
    doubts: tuple[Doubt, ...]
    is_likely: bool  # it fails at usual values, and both sides are made of the same unknowns


@dataclass(frozen=True)
class StepResult:
    step: Step
    outcome: Outcome
    claim: Claim | None = None  # None if the step could not be read
    known: tuple[Term, ...] = ()  # the facts proved before it that it was offered
    supports: tuple[Support, ...] = ()  # one for each of `outcome.lemmas`
    premises: tuple[Taken, ...] = ()
    suspect: Suspect | None = None
    has_counterexample: bool = False  # of an open step of notes, if only for some values of its quantities

    def __post_init__(self) -> None:
        is_its_own = self.claim and self.claim.goal is self.step.formula
        self.outcome.require_about(self.claim if is_its_own else None)

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict

    @property
    def follows_from(self) -> tuple[Taken, ...]:
        """The unproved displays and statements that its proof took."""
        return tuple(premise for premise in self.premises if not premise.proved and self.verdict == "proved")

    @property
    def is_expected(self) -> bool:
        """In a proof by contradiction, the hypotheses are meant to clash."""
        return self.verdict == "vacuous" and bool(self.step.setting and self.step.setting.by_contradiction)


@dataclass(frozen=True)
class RunResult:
    """A finite check: `checked`, `refuted`, or `open` with a reason if it did not finish."""

    run: Run
    outcome: CheckOutcome | None
    reason: str = ""

    @property
    def verdict(self) -> Verdict:
        if self.outcome is None:
            return "open"
        return "checked" if self.outcome.holds else "refuted"


@dataclass(frozen=True)
class Result:
    """The verdict on a theorem, an erratum, a cited result or a checked one."""

    block: Block
    verdict: Verdict
    status: Status
    steps: tuple[StepResult, ...] = ()
    runs: tuple[RunResult, ...] = ()
    supports: tuple[Support, ...] = ()  # what it uses, and the cited and checked results behind those
    notes: tuple[str, ...] = ()  # sentences for the reader, such as why the status is not the verdict's
    doubtful: tuple[tuple[Given, Witness], ...] = ()  # quoted statements that fail as read, and are not used
    unchecked_links: tuple[Assumption, ...] = ()  # its own, then those of the results that it rests on

    @property
    def name(self) -> str:
        return self.block.name

    @property
    def kind(self) -> str:
        return self.block.kind

    @property
    def assumes_means(self) -> bool:
        return any(step.outcome.assumes_means for step in self.steps)

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The names of the cited and checked results that it depends on."""
        return tuple(support.name for support in self.supports if support.is_trusted)


def allowing_for(quantities: Sequence[Term], outcome: Outcome) -> Outcome:
    """A fault at some value of a named quantity leaves the claim open, since it may never take that value."""
    if not (witness := outcome.witness):
        return outcome
    # A random one is in the probability table.
    given = {*witness.values, *(name for row in witness.table for name in row)}
    if unknown := [q.name for q in quantities if q.name in given or q.is_random]:
        fault = "fails" if outcome.verdict == "refuted" else "has no value"
        reason = f"it {fault} for some values of {', '.join(unknown)}, which may not occur"
        return Outcome("open", tightest=outcome.witness, reason=reason, suggestion=outcome.suggestion)
    return outcome
