"""The hypotheses to suggest for a step of some notes. None may go against what its letters are for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pacsym.checker.conditions import domain_conditions
from pacsym.checker.premises import narrowed
from pacsym.checker.proving import Context, try_to_prove
from pacsym.checker.suggestions import missing_hypotheses
from pacsym.checker.verdicts import Witness
from pacsym.notes.steps.conventions import is_small_by_custom
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import ZERO, Term, app

_EFFORT = 0.1


def fair_advice(claim: Claim, witness: Witness, context: Context) -> tuple[Term, ...]:
    advice = missing_hypotheses(claim, witness, context)
    return () if any(map(_is_perverse, advice)) else advice


def _is_perverse(hypothesis: Term) -> bool:
    """As `n <= 0` is for a sample size, and `rho >= 1` for a rate."""
    subject, bound = hypothesis.args
    if bound.op != "num" or subject.op != "var":
        return False
    if hypothesis.op in ("<", "<="):
        return bound.value <= (1 if subject.is_integer else 0)
    return hypothesis.op in (">", ">=") and bound.value >= 1 and is_small_by_custom(subject)


def what_goes_without_saying(claim: Claim, usual: Sequence[Term], context: Context) -> tuple[Term, ...]:
    """The usual ranges of its letters, and the conditions for it to have a value, if they give the step."""
    ranges = [part for formula in usual for part in conjuncts(formula)]
    ranges = [app(">", *part.args[::-1]) if part.args[0] is ZERO else part for part in ranges]
    domain = [condition for condition in domain_conditions(claim.goal) if condition.op == ">"]
    candidates = tuple(dict.fromkeys([*ranges, *domain]))
    wider = Claim((*claim.assumptions, *candidates), claim.goal)
    findings = refute(wider, thorough=False)
    if findings.fault or not findings.satisfiable:
        return ()
    context = replace(context, effort=min(context.effort, _EFFORT))
    outcome = try_to_prove(wider, context)
    taken = narrowed(outcome, context)[1] if outcome.proof else ()
    return tuple(formula for formula in candidates if formula in taken)
