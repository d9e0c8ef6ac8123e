"""Tails with a partial sum of binomial coefficients or an iterate, which have no derivative.

A new real variable stands in for that part. The claim is proved for all its values between two smooth
bounds, its envelope, and the part is proved to stay between them.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from pacsym.constants.guessing.points import is_plausible
from pacsym.constants.guessing.scan import is_partial_binomial_sum
from pacsym.constants.numbers import estimate, exact_value, integer_value
from pacsym.constants.proving.certificates import Prover, by_lemma, cached_search
from pacsym.kernel import Theorem
from pacsym.numeric.exact import enclose
from pacsym.prover.symbolic.algebra import replace
from pacsym.refuter.candidates import to_digits
from pacsym.terms.claim import Claim
from pacsym.terms.logic import all_of, forall, implies, le
from pacsym.terms.substitution import fresh, function, substitute
from pacsym.terms.term import ONE, ZERO, Term, app, num, subterms, var

_DIGITS = 30
_STEPS_TO_THE_LIMIT = 200


def _within(term: Term, low: Term | None, high: Term | None) -> Term:
    return all_of([*([le(low, term)] if low else []), *([le(term, high)] if high else [])])


def side_condition(claim: Claim) -> Theorem | None:
    """Knowing of a sum of binomial coefficients only that it is at least 1. The search would expand it."""
    total = next(filter(is_partial_binomial_sum, subterms(claim.goal, under_binders=False)), None)
    if total is None or (not claim.goal.free and claim.goal.op != "or"):
        return cached_search(claim)
    s = fresh(var("s"), claim.goal, *claim.assumptions)
    general = Claim((*claim.assumptions, le(1, s)), replace(claim.goal, total, s))
    values = {"n": total.args[1].args[0], "d": total.args[3]}
    if not all(value.is_integer for value in values.values()) or not (lemma := _if_plausible(general)):
        return cached_search(claim)
    some = by_lemma(Claim(claim.assumptions, le(1, total)), "one_le_binomial_tail", values)
    return some and by_lemma(claim, lemma, {s.name: total}, [some])


def _if_plausible(claim: Claim) -> Theorem | None:
    return cached_search(claim) if is_plausible(claim) else None


def by_binomial_envelope(claim: Claim, variable: Term, start: int, smooth: Prover) -> Theorem | None:
    """By 1 <= S(n, d) <= S(a, d)*((n + 1 - d)/(a + 1 - d))^d for n >= a, which is exact at a.

    The goal is a core term, and the assumptions say that the variable is at least `start`.
    """
    sums = filter(is_partial_binomial_sum, subterms(claim.goal))
    if not (total := next((part for part in sums if part.free == {variable}), None)):
        return None
    # A sum of thousands of digits is best kept as its logarithm.
    part = app("log", total) if app("log", total) in subterms(claim.goal) else total
    n, first = total.args[1].args[0], {variable: num(start)}
    d, anchor = integer_value(total.args[3]), integer_value(substitute(n, first))
    ends = enclose(substitute(part, first), bits=256)
    if d is None or anchor is None or ends is None or not 0 <= d <= anchor:
        return None
    values = {
        "n": n,
        "a": num(anchor),
        "d": total.args[3],
        "c": num(to_digits(ends[1], _DIGITS, upward=True)),
    }
    ratio = (n + 1 - values["d"]) / (values["a"] + 1 - values["d"])
    if part is total:
        name, least, most = "binomial_tail_growth", ONE, values["c"] * ratio ** values["d"]
    else:
        name, least, most = "log_binomial_tail_growth", ZERO, values["c"] + values["d"] * app("log", ratio)
    s, u = (fresh(var(letter), claim.goal, *claim.assumptions) for letter in "su")
    general, at_most = replace(claim.goal, part, s), replace(claim.goal, part, most)
    monotone = Claim((*claim.assumptions, _within(s, least, u), substitute(general, {s: u})), general)
    worst_case = Claim(claim.assumptions, at_most)
    lemma = _if_plausible(monotone) if is_plausible(worst_case) else None
    if not lemma or not (holds := smooth(worst_case)):
        return None
    inside = by_lemma(Claim(claim.assumptions, _within(part, least, most)), name, values, (), side_condition)
    return inside and by_lemma(claim, lemma, {s.name: part, u.name: most}, [inside, holds], side_condition)


def by_invariant(claim: Claim, variable: Term, start: int) -> Theorem | None:
    """The arguments are those of `by_binomial_envelope`."""
    part = next((p for p in subterms(claim.goal) if p.op == "iterate" and p.free == {variable}), None)
    if part is None:
        return None
    y, body, count, first = part.args
    s = fresh(var("s"), claim.goal, *claim.assumptions)
    done = substitute(count, {variable: num(start)})
    orbit = {"f": function((y,), body), "k": count, "j": done, "x": first}
    for low, high in _invariants(part, integer_value(done)):
        general = Claim((*claim.assumptions, _within(s, low, high)), replace(claim.goal, part, s))
        name = "iterate_stays_" + ("between" if low and high else "above" if low else "below")
        values = orbit | {letter: end for letter, end in (("a", low), ("b", high)) if end}
        lemma = _if_plausible(general)
        inside = lemma and by_lemma(Claim(claim.assumptions, _within(part, low, high)), name, values)
        if lemma and inside and (theorem := by_lemma(claim, lemma, {s.name: part}, [inside], side_condition)):
            return theorem
    return None


def _invariants(part: Term, done: int | None) -> Iterator[tuple[Term | None, Term | None]]:
    """An interval that holds the orbit after `done` steps, and that the function maps into itself."""
    y, body, _, first = part.args
    if done is None or done < 0 or body.free - {y} or first.free:
        return
    reached = app("iterate", y, body, done, first)
    orbit = [estimate(app("iterate", y, body, done + k, first)) for k in (0, 1, _STEPS_TO_THE_LIMIT)]
    if (ends := enclose(reached)) is None or orbit[0] is None or orbit[1] is None:
        return
    exact = exact_value(reached)
    if exact is None or exact.denominator > 10**_DIGITS:
        ends = to_digits(ends[0], _DIGITS, upward=False), to_digits(ends[1], _DIGITS, upward=True)
    falling = orbit[1] <= orbit[0]
    near = num(ends[falling])
    limits: list[Fraction | None] = [None]
    if orbit[2] is not None:
        beyond = [to_digits(x + (x - orbit[0]) / 1000, 8, not falling) for x in (orbit[2], orbit[1])]
        limits = [orbit[2].limit_denominator(1000), *beyond, None]
    for limit in dict.fromkeys(limits):
        far = None if limit is None else num(limit)
        low, high = (far, near) if falling else (near, far)
        x = var("x")
        keeps = forall(x, implies(_within(x, low, high), _within(substitute(body, {y: x}), low, high)))
        if is_plausible(Claim((), keeps)):
            yield low, high
