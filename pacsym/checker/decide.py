"""The one road from a claim to its verdict."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from pacsym import time_limits
from pacsym.checker.emptiness import why_empty, writes_supremum
from pacsym.checker.kinks import why_no_gradient
from pacsym.checker.proving import Context, submit, try_to_prove
from pacsym.checker.verdicts import Outcome, Verdict
from pacsym.language.reader import library_lemmas
from pacsym.numeric.crosscheck import cross_check
from pacsym.prover.search import find_contradiction_in
from pacsym.prover.state.search_state import Pause
from pacsym.refuter.refute import Findings, ThoroughSearch, refute
from pacsym.terms.claim import Claim
from pacsym.terms.term import FALSE

# What the search for a proof spends before each stage of the thorough search for a counterexample.
_WORK_BEFORE_FLOATS, _WORK_BEFORE_EXACT = 250, 1_200


def decide(claim: Claim, context: Context | None = None, is_link: bool = False) -> Outcome:
    """The verdict on a claim, in this process. `single_claims` adds a timeout."""
    try:
        return (_decide_link if is_link else _decide)(claim, context or Context())
    except RecursionError:
        return Outcome("open", reason="it is nested too deeply")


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
    absurd, may_clash = Claim(claim.assumptions, FALSE), claim.assumptions and not quick.satisfiable
    if may_clash:
        library = tuple(key for key in context.lemmas if key in library_lemmas())
        if (vacuous := _contradiction(absurd, library, context.effort, time_limits.reached())).proof:
            return _cross_checked(absurd, replace(vacuous, verdict="vacuous"), quick)
    # Most true claims are proved quickly. A barely false one should not wait for the whole budget.
    thorough = ThoroughSearch(claim)
    pauses = Pause(_WORK_BEFORE_FLOATS, thorough.finds_cheaply), Pause(_WORK_BEFORE_EXACT, thorough.finds)
    attempt = try_to_prove(claim, context, pauses)
    if not attempt.proof:
        found = thorough.findings
        return _fault_in(found) or replace(attempt, points_tried=found.points_tried, tightest=found.tightest)
    clash = find_contradiction_in(attempt.proof, claim.assumptions) if may_clash else None
    if clash and (vacuous := submit(absurd, clash, context)).proof:
        return _cross_checked(absurd, replace(vacuous, verdict="vacuous"), quick)
    return _scrutinised(claim, attempt, quick, context)


def why_hollow(claim: Claim, quick: Findings, context: Context) -> str:
    """Why a proof of it would show nothing."""
    may_be_empty = (claim.assumptions and not quick.satisfiable) or writes_supremum(claim.goal)
    return (why_empty(claim, context) if may_be_empty else "") or why_no_gradient(claim, context)


def _scrutinised(claim: Claim, proved: Outcome, quick: Findings, context: Context) -> Outcome:
    if reason := why_hollow(claim, quick, context):
        return Outcome("open", reason=reason)
    return _cross_checked(claim, proved, quick)


def _cross_checked(claim: Claim, outcome: Outcome, quick: Findings) -> Outcome:
    cross_check(claim, quick.points)
    return replace(outcome, points=quick.points)


@lru_cache(maxsize=16)  # the steps of a theorem share their assumptions
def _contradiction(absurd: Claim, library: tuple[str, ...], effort: float, time_outs: int) -> Outcome:
    """A search that was cut short adds to the `time_outs`, and so is not recalled."""
    return try_to_prove(absurd, Context(library_lemmas().only(library), effort=effort))
