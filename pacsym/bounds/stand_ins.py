"""Tails with a Sauer sum or an iterate, which have no derivative.

A new real variable stands in for that part. The claim is proved for all its values between two smooth
bounds, and the part is proved to stay between them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from pacsym.bounds.numbers import estimate, exact_value, integer_value, rounded
from pacsym.bounds.questions import assuming
from pacsym.bounds.steps import attempt, proves_in_turn
from pacsym.numeric.exact import enclose
from pacsym.search.algebra import replace
from pacsym.search.refuter import refute
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, Hint, UseLemma
from pacsym.terms.core import core
from pacsym.terms.logic import all_of, forall, implies, le
from pacsym.terms.substitution import fresh, function, substitute
from pacsym.terms.term import ONE, ZERO, Term, app, num, subterms, var

_DIGITS = 30
_STEPS_TO_THE_LIMIT = 200


@dataclass(frozen=True)
class _Bounds:
    """Limits on a part, and the steps that prove them. None is no limit."""

    low: Term | None
    high: Term | None
    steps: Sequence[tuple[Term, Sequence[Hint]]]


def _within(term: Term, low: Term | None, high: Term | None) -> Term:
    return all_of([*([le(low, term)] if low else []), *([le(term, high)] if high else [])])


def prove_with_stand_in(claim: Claim, variable: Term, start: int) -> bool:
    """Whether the claim is proved for every value of the variable from `start` on."""
    goal = core(claim.goal)
    ranged = assuming(claim, le(start, variable))
    for part in subterms(goal):
        if part.free != {variable} or part.op not in _BOUNDS:
            continue
        stand_in = fresh(var("s"), goal, *claim.assumptions)
        for bounds in _BOUNDS[part.op](part, variable, start):
            limits = _within(stand_in, bounds.low, bounds.high)
            general = Claim((*ranged.assumptions, limits), replace(goal, part, stand_in))
            if _is_plausible(general, stand_in, bounds) and _proves(general, stand_in, bounds):
                if not proves_in_turn(ranged.assumptions, bounds.steps):
                    continue
                values = tuple((v.name, part if v is stand_in else v) for v in general.variables)
                known, hints = [bounds.steps[-1][0]], [UseLemma("general", values)]
                if attempt(ranged, known, hints, {"general": general}).proof:
                    return True
    return False


def _at_ends(general: Claim, stand_in: Term, bounds: _Bounds) -> list[Claim]:
    ends = [end for end in (bounds.low, bounds.high) if end]
    return [Claim(general.assumptions[:-1], substitute(general.goal, {stand_in: end})) for end in ends]


def _is_plausible(general: Claim, stand_in: Term, bounds: _Bounds) -> bool:
    found = (refute(claim, thorough=False) for claim in (*_at_ends(general, stand_in, bounds), general))
    return not any(findings.refutation or findings.undefined for findings in found)


def _proves(general: Claim, stand_in: Term, bounds: _Bounds) -> bool:
    return bool(attempt(general).proof)


def _sauer_bounds(part: Term, variable: Term, start: int) -> Iterator[_Bounds]:
    """1 <= S(n, d) <= S(a, d)*((n + 1 - d)/(a + 1 - d))^d for n >= a, which is exact at a."""
    index, body, low, high = part.args
    if body.op != "binomial" or body.args[1] is not index or index in body.args[0].free or low is not ZERO:
        return
    n = body.args[0]
    d, anchor = integer_value(high), integer_value(substitute(n, {variable: num(start)}))
    ends = enclose(substitute(part, {variable: num(start)}))
    if d is None or anchor is None or ends is None or not 0 <= d <= anchor:
        return
    level = num(rounded(ends[1], _DIGITS, upward=True))
    most = level * ((n + (1 - d)) / (anchor + 1 - d)) ** high
    values = (("n", n), ("a", num(anchor)), ("d", high), ("c", level))
    at_anchor = le(app("sum", index, app("binomial", anchor, index), low, high), level)
    hint = UseLemma(LIBRARY_PREFIX + "binomial_tail_growth", values)
    yield _Bounds(ONE, most, [(at_anchor, ()), (_within(part, ONE, most), [hint])])


def _iterate_bounds(part: Term, variable: Term, start: int) -> Iterator[_Bounds]:
    """An interval that holds the orbit at `start`, and that the function maps into itself."""
    y, body, count, first = part.args
    done = integer_value(substitute(count, {variable: num(start)}))
    if done is None or done < 0 or body.free - {y} or first.free:
        return
    reached = app("iterate", y, body, done, first)
    orbit = [estimate(app("iterate", y, body, done + k, first)) for k in (0, 1, _STEPS_TO_THE_LIMIT)]
    if (ends := enclose(reached)) is None or orbit[0] is None or orbit[1] is None:
        return
    exact = exact_value(reached)
    if exact is None or exact.denominator > 10**_DIGITS:
        ends = rounded(ends[0], _DIGITS, upward=False), rounded(ends[1], _DIGITS, upward=True)
    falling = orbit[1] <= orbit[0]
    near = num(ends[falling])
    limits: list[Fraction | None] = [None]
    if orbit[2] is not None:
        beyond = orbit[2] + (orbit[2] - orbit[0]) * Fraction(1, 1000)
        limits = [orbit[2].limit_denominator(1000), rounded(beyond, 8, not falling), None]
        limits.insert(2, rounded(orbit[1] + (orbit[1] - orbit[0]) / 1000, 8, not falling))
    for limit in dict.fromkeys(limits):
        far = None if limit is None else num(limit)
        low, high = (far, near) if falling else (near, far)
        x = var("x")
        keeps = forall(x, implies(_within(x, low, high), _within(substitute(body, {y: x}), low, high)))
        if not refute(Claim((), keeps), thorough=False).refutation:
            values = (("f", function((y,), body)), ("k", count), ("j", num(done)), ("x", first))
            values += tuple((name, end) for name, end in (("a", low), ("b", high)) if end)
            name = "iterate_stays_" + ("between" if low and high else "above" if low else "below")
            steps = [(_within(reached, low, high), ()), (keeps, ())]
            yield _Bounds(
                low, high, [*steps, (_within(part, low, high), [UseLemma(LIBRARY_PREFIX + name, values)])]
            )


_BOUNDS = {"sum": _sauer_bounds, "iterate": _iterate_bounds}
