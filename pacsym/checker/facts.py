"""What the steps proved so far offer to the next one. It is bounded, so a long proof takes linear time."""

from __future__ import annotations

from dataclasses import dataclass, replace

from pacsym.terms.logic import chain_summary
from pacsym.terms.term import Term

MAX_LATEST = 6
MAX_NAMED = 12
MAX_SUMMARIES = 4


@dataclass(frozen=True)
class Facts:
    latest: tuple[Term, ...] = ()
    named: tuple[Term, ...] = ()
    summaries: tuple[Term, ...] = ()  # of the runs of proved links that have ended
    running: Term | None = None  # what the current run of proved links says of its two ends
    chain: int = 0

    @property
    def offered(self) -> tuple[Term, ...]:
        running = () if self.running is None else (self.running,)
        return tuple(dict.fromkeys((*self.named, *self.summaries, *self.latest, *running)))

    def after(self, proved: Term | None, chain: int = 0, named: bool = False) -> Facts:
        """The facts after one more step. `proved` is its formula, or None if it failed."""
        joined = None
        if proved is not None and self.running is not None and chain == self.chain:
            joined = chain_summary([self.running, proved])
        summaries = self.summaries
        if joined is None and self.running is not None:
            summaries = (*summaries, self.running)[-MAX_SUMMARIES:]
        if proved is None:
            return replace(self, summaries=summaries, running=None)
        return Facts(
            latest=(*self.latest, proved)[-MAX_LATEST:],
            named=(*self.named, proved)[-MAX_NAMED:] if named else self.named,
            summaries=summaries,
            running=(joined or proved) if chain else None,
            chain=chain,
        )
