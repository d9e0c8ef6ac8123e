"""Proofs that a claim holds, or that it fails, on a range of integers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from pacsym.checker.decide import decide
from pacsym.checker.verdicts import Outcome
from pacsym.constants.posing.reading import assuming, at
from pacsym.constants.proving.certificates import attempt
from pacsym.constants.proving.tails import prove_from
from pacsym.numeric.crosscheck import cross_check
from pacsym.prover.state.scope import negation
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim, Induction
from pacsym.terms.core import core
from pacsym.terms.logic import all_of, le
from pacsym.terms.term import FALSE, Term, num, subterms

_FEW = 48
_HEAD_LENGTHS = (0, 1, 4, 16, 64, 256)
_RECURSIVE = frozenset({"sum", "prod", "factorial", "binomial", "iterate"})
_PROVED, _OPEN = Outcome("proved"), Outcome("open")


def between(variable: Term, low: int | None, high: int | None) -> list[Term]:
    return [le(low, variable) for low in _given(low)] + [le(variable, high) for high in _given(high)]


def _given(end: int | None) -> list[int]:
    return [] if end is None else [end]


def holds_at(closed: Claim) -> bool:
    """Whether the assumptions and the goal are all proved."""
    return attempt(Claim((), all_of([*closed.assumptions, closed.goal]))).verdict == "proved"


def fails_at(placed: Claim) -> bool:
    """Whether the claim is shown to be false or undefined, at a point that satisfies its assumptions."""
    if not placed.variables and holds_at(Claim(placed.assumptions, negation(core(placed.goal)))):
        return True
    return decide(placed).verdict in ("refuted", "undefined")


def prove_range(claim: Claim, variable: Term, low: int | None, high: int | None) -> Outcome:
    """The verdict on the claim for the integers from low to high. None is no limit."""
    ranged = assuming(claim, *between(variable, low, high))
    if low is None or claim.goal is FALSE:
        return decide(ranged)
    findings = refute(ranged, thorough=False)
    if (
        findings.satisfiable
        and not (findings.refutation or findings.undefined)
        and _by_plan(claim, variable, low, high)
    ):
        cross_check(ranged, findings.points)
        return _PROVED
    outcome = decide(ranged)
    if outcome.verdict != "open":
        return outcome
    recursive = any(part.op in _RECURSIVE and variable in part.free for part in subterms(claim.goal))
    if recursive and attempt(ranged, hints=[Induction(variable)]).proof:
        return _PROVED
    return _PROVED if _piece_by_piece(claim, variable, low, high) else outcome


def never_holds(claim: Claim, variable: Term, low: int | None, high: int | None) -> Outcome:
    """`proved` if the claim is false or undefined all through the range. At a witness, it holds."""
    if claim.variables != [variable]:
        return _never_holds_for_all(claim, variable, low, high)
    opposite = prove_range(Claim(claim.assumptions, negation(core(claim.goal))), variable, low, high)
    if opposite.verdict != "undefined":
        return opposite
    # An assumption is taken to be defined and true, so this covers the points where the goal has no value.
    return prove_range(Claim((*claim.assumptions, claim.goal), FALSE), variable, low, high)


def _never_holds_for_all(claim: Claim, variable: Term, low: int | None, high: int | None) -> Outcome:
    """A claim for all values of other variables fails throughout if one counterexample serves throughout."""
    own = tuple(a for a in claim.assumptions if a.free <= {variable})
    rest = [a for a in claim.assumptions if a not in own]
    if attempt(Claim((*own, *between(variable, low, high)), FALSE), effort=0.1).proof:
        return _PROVED
    witness = refute(at(claim, {variable: num(low or 0)}), thorough=True).refutation
    if witness is None or (point := witness_point(witness.world.values.items())) is None:
        return _OPEN
    fixed = at(Claim(own, all_of([*rest, negation(core(claim.goal))])), point)
    return replace(prove_range(fixed, variable, low, high), witness=None)


def witness_point(values: Iterable[tuple[Term, object]]) -> dict[Term, Term] | None:
    """A witness's values as terms. None unless all are numbers."""
    point = {v: num(value) if isinstance(value, Fraction) else value for v, value in values}
    terms = {v: value for v, value in point.items() if isinstance(value, Term) and not v.parameters}
    return terms if len(terms) == len(point) else None


def _each_point(claim: Claim, variable: Term, points: range) -> bool:
    return all(attempt(at(claim, {variable: num(point)}), effort=0.3).proof for point in points)


def _by_plan(claim: Claim, variable: Term, low: int, high: int | None) -> bool:
    """The bounds on a stand-in may be too loose at first, so the first points may be taken one by one."""
    goal = core(claim.goal)
    has_stand_in = any(part.op in ("sum", "iterate") and variable in part.free for part in subterms(goal))
    for length in _HEAD_LENGTHS if has_stand_in else (0,):
        if high is not None and low + length > high:
            return _each_point(claim, variable, range(low, high + 1))
        ranged = assuming(claim, *between(variable, low + length, high))
        if prove_from(Claim(ranged.assumptions, goal), variable, low + length):
            return _each_point(claim, variable, range(low, low + length))
    return False


def _piece_by_piece(claim: Claim, variable: Term, low: int, high: int | None) -> bool:
    """Between two integers the claim may be false, which defeats an argument by derivatives."""
    if high is not None and high - low < _FEW:
        return _each_point(claim, variable, range(low, high + 1))
    for length in (2, _FEW):
        if attempt(assuming(claim, *between(variable, low + length, high)), effort=0.5).proof:
            return _each_point(claim, variable, range(low, low + length))
    return False
