"""The one road from a claim to its verdict."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from pacsym.checker.proving import BRIEF_EFFORT, Context, submit, try_to_prove
from pacsym.checker.suggestions import missing_hypotheses
from pacsym.checker.vacuity import why_empty
from pacsym.checker.verdicts import Outcome
from pacsym.language.lemmas import library_lemmas
from pacsym.numeric.crosscheck import cross_check
from pacsym.prover.search import find_contradiction_in
from pacsym.refuter.refute import refute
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
) -> Outcome:
    """The verdict on a claim, in this process. `tasks.decide_each` adds a wall-clock backstop.

    `lemmas` are the library's unless given. `known` are steps already proved under the same assumptions. With
    `suggest`, a claim that fails comes with a hypothesis that mends it, if a simple one does.
    """
    start = time.perf_counter()
    context = Context(library_lemmas() if lemmas is None else lemmas, tuple(known), tuple(hints), effort)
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
    if quick.refutation or quick.undefined:
        return Outcome("open")
    attempt = try_to_prove(claim, context.brief)
    if attempt.proof:
        cross_check(claim, quick.points)
    return attempt


def look_for_fault(claim: Claim) -> Outcome:
    """The verdict on a cited statement. A slip in copying it must not become a lemma."""
    findings = refute(claim, thorough=False)
    if not (findings.refutation or findings.undefined):
        findings = refute(claim, thorough=True)
    if findings.refutation:
        return Outcome("refuted", witness=findings.refutation)
    return Outcome("undefined", witness=findings.undefined) if findings.undefined else Outcome("cited")


def _decide(claim: Claim, context: Context) -> Outcome:
    quick = refute(claim, thorough=False)
    if quick.refutation:
        return Outcome("refuted", witness=quick.refutation)

    if quick.undefined:  # the refuter has then looked thoroughly for a refutation
        return Outcome("undefined", witness=quick.undefined)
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
        if thorough.refutation:
            return Outcome("refuted", witness=thorough.refutation)
        if thorough.undefined:
            return Outcome("undefined", witness=thorough.undefined)
        if context.effort > BRIEF_EFFORT:
            attempt = try_to_prove(claim, context)
        if not attempt.proof:
            return replace(attempt, points_tried=thorough.points_tried, tightest=thorough.tightest)
    if claim.assumptions and not quick.satisfiable:
        clash = find_contradiction_in(attempt.proof, claim.assumptions)
        if clash and (vacuous := submit(Claim(claim.assumptions, FALSE), clash, context)).proof:
            cross_check(Claim(claim.assumptions, FALSE), quick.points)
            return replace(vacuous, verdict="vacuous")
        if reason := why_empty(claim, context):
            return Outcome("open", reason=reason)
    cross_check(claim, quick.points)
    return attempt


@lru_cache(maxsize=16)  # the steps of a theorem share their assumptions
def _contradiction(
    assumptions: tuple[Term, ...], lemmas: tuple[tuple[str, Claim], ...], effort: float
) -> Outcome:
    return try_to_prove(Claim(assumptions, FALSE), Context(dict(lemmas), effort=effort))
