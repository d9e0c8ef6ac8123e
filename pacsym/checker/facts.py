"""What the steps proved so far offer to the next one. It is bounded, so a long proof takes linear time."""

from __future__ import annotations

from dataclasses import dataclass, replace

from pacsym.kernel.statements import means_exist
from pacsym.terms.logic import chain_summary, equal
from pacsym.terms.term import Term, app

MAX_LATEST = 6
MAX_NAMED = 12
MAX_SUMMARIES = 4
MAX_PASSED = 24


@dataclass(frozen=True)
class Facts:
    latest: tuple[Term, ...] = ()
    named: tuple[Term, ...] = ()
    summaries: tuple[Term, ...] = ()  # of the runs of proved links that have ended
    running: Term | None = None  # what the current run of proved links says of its two ends
    chain: int = 0
    passed: tuple[Term, ...] = ()  # the terms inside the run that write means of their own

    @property
    def summary(self) -> Term | None:
        """The run holds only where all its means exist, so its summary still writes them."""
        if self.running is None or not self.passed:
            return self.running
        return app("and", self.running, *[equal(term, term) for term in self.passed])

    @property
    def offered(self) -> tuple[Term, ...]:
        running = () if self.summary is None else (self.summary,)
        return tuple(dict.fromkeys((*self.named, *self.summaries, *self.latest, *running)))

    def after(self, proved: Term | None, chain: int = 0, named: bool = False) -> Facts:
        """The facts after one more step. `proved` is its formula, or None if it failed."""
        joined = None
        if proved is not None and self.running is not None and chain == self.chain:
            joined = chain_summary([self.running, proved]) if len(self.passed) < MAX_PASSED else None
        summaries = self.summaries
        if joined is None and self.summary is not None:
            summaries = (*summaries, self.summary)[-MAX_SUMMARIES:]
        if proved is None:
            return replace(self, summaries=summaries, running=None, passed=())
        return Facts(
            latest=(*self.latest, proved)[-MAX_LATEST:],
            named=(*self.named, proved)[-MAX_NAMED:] if named else self.named,
            summaries=summaries,
            running=(joined or proved) if chain else None,
            chain=chain,
            passed=() if joined is None else self._passing(joined.args[0], proved.args[0]),
        )

    def _passing(self, start: Term, middle: Term) -> tuple[Term, ...]:
        kept = {mean for term in (start, *self.passed) for mean in means_exist(term)}
        return self.passed if kept.issuperset(means_exist(middle)) else (*self.passed, middle)
