"""Proofs that a claim holds on a range of integers: its tail at once, and its first points one by one."""

from __future__ import annotations

from pacsym.checker.decide import decide
from pacsym.constants.posing.query import Query, assuming
from pacsym.constants.proving.certificates import by_cases, by_lemma, cached_search, combined, every, search
from pacsym.constants.proving.tails import prove_tail
from pacsym.constants.solutions import Counterexample
from pacsym.kernel import Theorem
from pacsym.numeric.crosscheck import cross_check
from pacsym.refuter.refute import refute
from pacsym.terms.claim import Claim, Induction
from pacsym.terms.core import core
from pacsym.terms.logic import eq
from pacsym.terms.term import FALSE, Term, num, subterms

_FEW = 48
_HEAD_LENGTHS = (0, 1, 4, 16, 64, 256)
_RECURSIVE = frozenset({"sum", "prod", "factorial", "binomial", "iterate"})


def prove_range(query: Query, low: int | None, high: int | None) -> Theorem | Counterexample | None:
    """For or against `query.on(low, high)`."""
    ranged = query.on(low, high)
    start = None if ranged.goal is FALSE else low
    if start is not None:
        findings = refute(ranged, thorough=False)
        if findings.satisfiable and not findings.fault and (theorem := _by_tail(query, start, high)):
            cross_check(ranged, findings.points)
            return theorem
    outcome = decide(ranged)
    if outcome.theorem:
        return combined(ranged, [outcome.theorem]) if outcome.verdict == "vacuous" else outcome.theorem
    if outcome.witness or start is None:
        return Counterexample(ranged, outcome.witness) if outcome.witness else None
    is_recursive = not _RECURSIVE.isdisjoint(_operators_over(query.unknown, ranged.goal))
    theorem = search(ranged, hints=[Induction(query.unknown)]) if is_recursive else None
    return theorem or _piece_by_piece(query, start, high)


def _operators_over(unknown: Term, goal: Term) -> set[str]:
    return {part.op for part in subterms(core(goal)) if unknown in part.free}


def _by_tail(query: Query, low: int, high: int | None) -> Theorem | None:
    """The envelope of a sum or an iterate may be too loose at first, so the tail may have to start later."""
    has_envelope = {"sum", "iterate"} & _operators_over(query.unknown, query.claim.goal)
    for start in (low + length for length in (_HEAD_LENGTHS if has_envelope else (0,))):
        if high is not None and start > high:
            return _with_points(query, low, high, high + 1)
        ranged = query.on(start, high)
        if tail := prove_tail(Claim(ranged.assumptions, core(ranged.goal)), query.unknown, start):
            return _with_points(query, low, high, start, tail)
    return None


def _piece_by_piece(query: Query, low: int, high: int | None) -> Theorem | None:
    """Between two integers the claim may be false, which defeats an argument by derivatives."""
    if high is not None and high - low < _FEW:
        return _with_points(query, low, high, high + 1)
    for start in (low + 2, low + _FEW):
        if tail := search(query.on(start, high), effort=0.5):
            return _with_points(query, low, high, start, tail)
    return None


def _with_points(query: Query, low: int, high: int | None, start: int, *tail: Theorem) -> Theorem | None:
    if start == low:
        return combined(query.on(low, high), tail)
    points = every(_at_point(query, num(point)) for point in range(low, start))
    return None if points is None else by_cases(query.on(low, high), (*points, *tail))


def _at_point(query: Query, point: Term) -> Theorem | None:
    def prover(claim: Claim) -> Theorem | None:
        """What is left is that such as x^3 have a value, which x^m needs and which takes no assumption."""
        return cached_search(Claim((), claim.goal)) or cached_search(claim)

    case, closed = assuming(query.claim, eq(query.unknown, point)), search(query.at(point), effort=0.3)
    return closed and by_lemma(case, closed, {}, prover=prover, equal={query.unknown: point})
