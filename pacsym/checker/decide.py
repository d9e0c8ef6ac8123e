"""The one road from a claim to its verdict."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from pacsym.checker.proving import BRIEF_EFFORT, Context, submit, try_to_prove
from pacsym.checker.suggestions import missing_hypotheses
from pacsym.checker.vacuity import why_empty
from pacsym.checker.verdicts import Outcome, Verdict
from pacsym.language.lemmas import library_lemmas
from pacsym.numeric.crosscheck import cross_check
from pacsym.prover.search import find_contradiction_in
from pacsym.refuter.refute import Findings, refute
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, Hint
from pacsym.terms.term import FALSE, Term


def decide(
    claim: Claim,
    *,
    lemmas: Mapping[str, Claim] | None = None,
    known: Sequence[Term] = (),
    hints: Sequence[Hint] = (),
    effort: float = 1.0,
    suggest: bool = False,
    is_link: bool = False,
    trace: bool = False,
) -> Outcome:
    """The verdict on a claim, in this process. `tasks.decide_each` adds a timeout.

    `lemmas` are the library's unless given. `known` are steps already proved under the same assumptions. With
    `suggest`, a claim that fails comes with a hypothesis that mends it, if a simple one does.
    """
    start = time.perf_counter()
    context = Context(
        library_lemmas() if lemmas is None else lemmas, tuple(known), tuple(hints), effort, trace
    )
    try:
        outcome = (_decide_link if is_link else _decide)(claim, context)
    except RecursionError:
        outcome = Outcome("open", reason="it is nested too deeply")
    if suggest and outcome.witness:
        outcome = replace(outcome, suggestion=missing_hypotheses(claim, outcome.witness, context))
    return replace(outcome, seconds=time.perf_counter() - start)


def _decide_link(claim: Claim, context: Context) -> Outcome:
    """Most links have no proof, and none needs a counterexample, so they get only the first, short search."""
    quick = refute(claim, thorough=False)
    attempt = Outcome("open") if quick.fault else try_to_prove(claim, context.brief)
    return _scrutinised(claim, attempt, quick, context) if attempt.proof else attempt


def look_for_fault(claim: Claim, thorough: bool = True) -> Outcome | None:
    """`refuted` or `undefined`, if a quick look or else a thorough search finds a witness."""
    found = _fault_in(refute(claim, thorough=False))
    return found or (_fault_in(refute(claim, thorough=True)) if thorough else None)


def decide_cited(claim: Claim) -> Outcome:
    """A slip in copying a cited statement must not become a lemma."""
    return look_for_fault(claim) or Outcome("cited")


def _fault_in(findings: Findings) -> Outcome | None:
    verdict: Verdict = "refuted" if findings.refutation else "undefined"
    return Outcome(verdict, witness=findings.fault) if findings.fault else None


def _decide(claim: Claim, context: Context) -> Outcome:
    quick = refute(claim, thorough=False)
    if fault := _fault_in(quick):  # at an undefined point, the refuter has looked thoroughly for a refutation
        return fault
    if claim.assumptions and not quick.satisfiable:
        library = tuple(item for item in context.lemmas.items() if item[0].startswith(LIBRARY_PREFIX))
        vacuous = _contradiction(claim.assumptions, library, context.effort)
        if vacuous.proof:
            cross_check(Claim(claim.assumptions, FALSE), quick.points)
            return replace(vacuous, verdict="vacuous")
    # Most true claims are proved quickly. A barely false one should not wait for the whole budget.
    attempt = try_to_prove(claim, context.brief)
    if not attempt.proof:
        thorough = refute(claim, thorough=True)
        if fault := _fault_in(thorough):
            return fault
        if context.effort > BRIEF_EFFORT:
            attempt = try_to_prove(claim, context)
        if not attempt.proof:
            return replace(attempt, points_tried=thorough.points_tried, tightest=thorough.tightest)
    if claim.assumptions and not quick.satisfiable:
        clash = find_contradiction_in(attempt.proof, claim.assumptions)
        if clash and (vacuous := submit(Claim(claim.assumptions, FALSE), clash, context)).proof:
            cross_check(Claim(claim.assumptions, FALSE), quick.points)
            return replace(vacuous, verdict="vacuous")
    return _scrutinised(claim, attempt, quick, context)


def _scrutinised(claim: Claim, proved: Outcome, quick: Findings, context: Context) -> Outcome:
    if claim.assumptions and not quick.satisfiable and (reason := why_empty(claim, context)):
        return Outcome("open", reason=reason)
    cross_check(claim, quick.points)
    return proved


@lru_cache(maxsize=16)  # the steps of a theorem share their assumptions
def _contradiction(
    assumptions: tuple[Term, ...], lemmas: tuple[tuple[str, Claim], ...], effort: float
) -> Outcome:
    return try_to_prove(Claim(assumptions, FALSE), Context(dict(lemmas), effort=effort))
