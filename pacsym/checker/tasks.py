"""The work that a worker does. A task holds all that its answer depends on."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import takewhile

from pacsym.checker.cache import cached
from pacsym.checker.proving import Context
from pacsym.checker.settings import Settings
from pacsym.checker.verdicts import Outcome, allowing_for
from pacsym.language.reader import library_lemmas
from pacsym.models.checks import CheckOutcome, run_check
from pacsym.terms.claim import Claim, Hint, UseLemma
from pacsym.terms.lemmas import Lemmas
from pacsym.terms.term import Term


@dataclass(frozen=True)
class StepTask:
    claim: Claim
    known: tuple[Term, ...] = ()
    hints: tuple[Hint, ...] = ()
    lemmas: tuple[int, ...] = ()  # positions in the table of users' lemmas, which workers get once
    library_until: str = ""  # a library theorem may use only those before itself
    withheld: frozenset[str] = frozenset()  # the library theorems that failed in this run
    quantities: tuple[Term, ...] = ()
    suggest: bool = False
    cited: bool = False
    is_link: bool = False


@dataclass(frozen=True)
class RunTask:
    check: str


@dataclass(frozen=True)
class Glance:
    """A quick look for a counterexample, ahead of all searches, so that mistakes are shown first."""

    claim: Claim

    def answer(self) -> Outcome:
        from pacsym.checker.decide import look_for_fault

        return look_for_fault(self.claim, thorough=False) or Outcome("open")


Task = StepTask | RunTask | Glance
Answer = Outcome | CheckOutcome
LemmaTable = Sequence[tuple[str, Claim | None]]


def answer(table: LemmaTable, settings: Settings, task: Task) -> Answer:
    if isinstance(task, RunTask):
        return run_check(task.check, settings.larger)
    return task.answer() if isinstance(task, Glance) else answer_step(table, settings, task)


def answer_step(table: LemmaTable, settings: Settings, task: StepTask) -> Outcome:
    start = time.perf_counter()
    outcome = _search(task, Context()) if task.cited else _decide(table, settings, task)
    proof = outcome.proof if settings.keep_proofs else None
    return replace(outcome, proof=proof, points=(), seconds=time.perf_counter() - start)


def _search(task: StepTask, context: Context) -> Outcome:
    from pacsym.checker.decide import decide, decide_cited  # An answer that is recalled needs no prover.

    return decide_cited(task.claim) if task.cited else decide(task.claim, context, task.is_link)


@lru_cache(maxsize=4)
def _library(until: str, withheld: frozenset[str]) -> Lemmas:
    earlier = takewhile(lambda key: key != until, library_lemmas())
    return library_lemmas().only(key for key in earlier if key not in withheld)


def _decide(table: LemmaTable, settings: Settings, task: StepTask) -> Outcome:
    own = {key: lemma for key, lemma in (table[position] for position in task.lemmas) if lemma is not None}
    lemmas = _library(task.library_until, task.withheld) | own
    hints = tuple(hint for hint in task.hints if not isinstance(hint, UseLemma) or hint.name in lemmas)
    # Only the steps of a document have a table, and may be the shipped ones.
    claim, shipped = task.claim, settings.shipped and bool(table)
    context = Context(lemmas, task.known, hints, settings.effort, settings.trace, settings.cache, shipped)
    kind = "link" if task.is_link else "step"
    outcome = cached(kind, claim, context, partial(_search, task, context))
    outcome.require_about(claim)
    if outcome.witness and task.suggest:
        from pacsym.checker.suggestions import missing_hypotheses

        outcome = replace(outcome, suggestion=missing_hypotheses(claim, outcome.witness, context))
    return allowing_for(task.quantities, outcome)
