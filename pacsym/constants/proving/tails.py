"""Proofs that an inequality, true at a threshold, stays true past it.

Near its threshold an inequality is all but tied, which misleads a search that is guided by floats. Here the
threshold is left to Arb, and the search gets only claims that hold with room to spare.
"""

from __future__ import annotations

from functools import partial

from pacsym.constants.guessing.points import is_plausible
from pacsym.constants.numbers import estimate
from pacsym.constants.proving.certificates import by_lemma, cached_search, combined, every
from pacsym.constants.proving.envelopes import by_binomial_envelope, by_invariant, side_condition
from pacsym.kernel import Rejected, Theorem
from pacsym.kernel.calculus import derivative
from pacsym.prover.symbolic.algebra import replace
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts, le, lt
from pacsym.terms.substitution import fresh, function, substitute
from pacsym.terms.term import Term, app, num, subterms, var

_LAST_ARGUMENTS = {"binomial_cdf": "p", "clopper_pearson_upper": "delta"}  # as their lemmas name them


def prove_tail(claim: Claim, variable: Term, start: int) -> Theorem | None:
    """The goal is a core term, and the assumptions say that the variable is at least `start`."""
    goal = claim.goal
    if goal.op == "and":
        links = (Claim(claim.assumptions, link) for link in conjuncts(goal))
        proved = every(_or_by_search(variable, start, link) for link in links)
        return combined(claim, proved) if proved else None
    if goal.op not in ("<", "<=") or goal.free != {variable}:
        return None
    for argument in (_by_more_trials, _by_more_successes, _by_divergence, _by_squaring):
        if theorem := argument(claim, variable, start):
            return theorem
    rough = {part.op for part in subterms(goal) if variable in part.free} & {"sum", "iterate"}
    if "iterate" in rough:
        return by_invariant(claim, variable, start)
    if theorem := _by_logarithms(claim, variable, start):
        return theorem
    if rough:
        return by_binomial_envelope(claim, variable, start, partial(_or_by_search, variable, start))
    return _by_slope(claim, variable, start)


def _or_by_search(variable: Term, start: int, claim: Claim) -> Theorem | None:
    return prove_tail(claim, variable, start) or cached_search(claim)


def _by_more_trials(claim: Claim, variable: Term, start: int) -> Theorem | None:
    """With as many successes in more trials, the tail and the upper limit only fall."""
    small, large = claim.goal.args
    if small.op not in _LAST_ARGUMENTS or large.free or small.args[0].free or small.args[2].free:
        return None
    (k, n, last), first = small.args, substitute(small, {variable: num(start)})
    if not (k.is_integer and n.is_integer):
        return None
    values = {"k": k, "m": first.args[1], "n": n, _LAST_ARGUMENTS[small.op]: last}
    falls = by_lemma(Claim(claim.assumptions, le(small, first)), f"{small.op}_falls_with_trials", values)
    return _from_the_start(claim, variable, start, falls)


def _by_more_successes(claim: Claim, variable: Term, start: int) -> Theorem | None:
    small, large = claim.goal.args
    if large.op != "binomial_cdf" or any(part.free for part in (small, *large.args[1:])):
        return None
    (k, n, p), first = large.args, substitute(large, {variable: num(start)})
    if not (k.is_integer and n.is_integer):
        return None
    values = {"j": first.args[0], "k": k, "n": n, "p": p}
    grows = by_lemma(Claim(claim.assumptions, le(first, large)), "binomial_cdf_grows_with_successes", values)
    return _from_the_start(claim, variable, start, grows)


def _from_the_start(claim: Claim, variable: Term, start: int, improves: Theorem | None) -> Theorem | None:
    """It holds at the start, and its moving side only gets better."""
    at_start = Claim(claim.assumptions, substitute(claim.goal, {variable: num(start)}))
    steps = every([improves, cached_search(at_start)])
    return combined(claim, steps) if steps else None


def _by_divergence(claim: Claim, variable: Term, start: int) -> Theorem | None:
    """The inverse of the divergence is at most p once its budget is at most the divergence of p."""
    small, large = claim.goal.args
    if small.op != "kl_inverse" or claim.goal.op != "<=":
        return None
    q, c = small.args
    known = prove_tail(Claim(claim.assumptions, core(le(c, app("kl", q, large)))), variable, start)
    return known and by_lemma(claim, "kl_inverse_le", {"q": q, "c": c, "p": large}, [known])


def _by_squaring(claim: Claim, variable: Term, start: int) -> Theorem | None:
    """The slope of a root is slow to deal with."""
    (small, large), sign, x, y = claim.goal.args, claim.goal.op, var("x"), var("y")
    if small.op != "sqrt" or large.free:
        return None
    known = prove_tail(Claim(claim.assumptions, app(sign, *small.args, large**2)), variable, start)
    lemma = known and cached_search(
        Claim((le(0, x), le(0, y), app(sign, x, y**2)), app(sign, app("sqrt", x), y))
    )
    return known and lemma and by_lemma(claim, lemma, {"x": small.args[0], "y": large}, [known])


def _by_slope(claim: Claim, variable: Term, start: int) -> Theorem | None:
    """The gap between the sides never shrinks."""
    x = fresh(var("x"), claim.goal, *claim.assumptions)
    small, large = (replace(side, variable, x) for side in claim.goal.args)
    try:
        slope = derivative(large - small, x)
    except Rejected:
        return None
    if not is_plausible(Claim((lt(start, x),), le(0, slope))):
        return None
    values = {name: function((x,), term) for name, term in (("F", small), ("G", large), ("f", slope))}
    name = "stays_le" if claim.goal.op == "<=" else "stays_lt"
    return by_lemma(claim, name, {**values, "a": num(start), "b": variable})


def _by_logarithms(claim: Claim, variable: Term, start: int) -> Theorem | None:
    """Between products of powers. That logarithms keep the order is proved once, for any positive bases."""
    parts: dict[Term, Term] = {}
    bases: list[Term] = []
    has_power = False

    def name(term: Term) -> Term:
        parts[new := var(f"x{len(parts)}")] = term
        return new

    def apart(term: Term) -> tuple[Term, Term]:
        """The term with names for its bases and exponents, and the logarithm of that."""
        nonlocal has_power
        if term.free and term.op in ("*", "/"):
            (left, left_log), (right, right_log) = map(apart, term.args)
            return app(term.op, left, right), app("+" if term.op == "*" else "-", left_log, right_log)
        if term.free and term.op == "exp":
            has_power, exponent = True, name(term.args[0])
            return app("exp", exponent), exponent
        is_power = bool(term.free) and term.op == "^"
        bases.append(base := name(term.args[0] if is_power else term))
        if not is_power:
            return base, app("log", base)
        has_power, exponent = True, name(term.args[1])
        return base**exponent, exponent * app("log", base)

    (small, small_log), (large, large_log) = map(apart, claim.goal.args)
    at_start = (estimate(app("log", substitute(parts[base], {variable: num(start)}))) for base in bases)
    if not has_power or None in at_start:
        return None
    logarithmic = app(claim.goal.op, small_log, large_log)
    general = Claim((*(lt(0, base) for base in bases), logarithmic), app(claim.goal.op, small, large))
    known = prove_tail(Claim(claim.assumptions, substitute(logarithmic, parts)), variable, start)
    if known is None or (lemma := cached_search(general)) is None:
        return None
    return by_lemma(claim, lemma, {new.name: term for new, term in parts.items()}, [known], side_condition)
