"""Guesses an antiderivative, or a closed form for the partial sums. The guess is checked where it is used."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import perm
from typing import Any

from pacsym.errors import PacsymError
from pacsym.kernel import Rejected, calculus
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts.normal import simplified
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic.algebra import (
    atoms,
    by_degree,
    nested_atoms,
    polynomial_term,
    summands,
    tidy,
    total,
    without_squared_roots,
)
from pacsym.terms.core import core
from pacsym.terms.logic import lt
from pacsym.terms.substitution import substitute
from pacsym.terms.term import ONE, ZERO, Term, app, subterms
from pacsym.theories.reals import PI

_MAX_SIZE_FOR_SYMPY = 40
_MAX_DEGREE_BY_PARTS = 6
_SYMPY_WORK = 150


def _candidates(scope: Scope, term: Term, x: Term) -> Iterator[Term]:
    """Functions whose derivative may be a constant multiple of the term."""
    factors = [polynomial_term(p) for p in ratio_of(term).powers if x in polynomial_term(p).free]
    inner = [atom.args[0] for atom in nested_atoms(term) if atom.op in ("log", "sqrt") and x in atom.free]
    for multiplier in dict.fromkeys([x, ONE, 1 / x, *factors, *inner, *[x * factor for factor in factors]]):
        yield term * multiplier
    for factor in factors:
        yield app("log", factor if scope.plausible(lt(0, factor)) else -factor)
    for atom in atoms(term):
        if atom.op == "log" and x in atom.free:
            yield atom.args[0] * (atom - 1)
        if atom.op == "exp" and x in atom.free and x not in (rate := tidy(atom.args[0] / x**2)).free:
            yield app("sqrt", PI) * app("erf", app("sqrt", rate) * x)


def _by_guess(
    scope: Scope, term: Term, x: Term, change: Callable[[Term], Term], guesses: Iterator[Term]
) -> Term | None:
    for guess in guesses:
        with suppress(Rejected, TooLarge):
            scope.search.spend(0.5)
            slope = simplified(scope, change(guess))
            multiple = without_squared_roots(tidy(term / slope)) if slope is not ZERO else x
            if x not in multiple.free:
                return multiple * guess
    return None


def _by_parts(scope: Scope, term: Term, x: Term) -> Term | None:
    """A polynomial times exp(a*x), or a power of x times a polynomial in log(x)."""
    with suppress(Rejected, TooLarge):
        logs = [atom for atom in atoms(term) if atom.op == "log" and atom.args[0] is x]
        moving = logs[0] if logs else x
        degree = max(by_degree(term, moving), default=0)
        smooth = tidy(term / moving**degree)
        rate = simplified(scope, calculus.derivative(smooth, x) / smooth)
        rate = without_squared_roots(rate * x + 1) if logs else rate
        if 0 < degree <= _MAX_DEGREE_BY_PARTS and rate is not ZERO and x not in rate.free:
            falling = [
                (-1) ** k * perm(degree, k) * moving ** (degree - k) / rate ** (k + 1)
                for k in range(degree + 1)
            ]
            return smooth * (x if logs else ONE) * total(falling)
    return None


def _summed_by_parts(scope: Scope, term: Term, i: Term) -> Term | None:
    """A polynomial P times r^i. The antidifference is r^i times the sum of (-r)^k Δ^k P/(r - 1)^(k + 1)."""
    with suppress(TooLarge):
        geometric = ONE
        for polynomial, exponent in ratio_of(term).powers.items():
            factor = polynomial_term(polynomial)
            if i in factor.free and factor.op in ("exp", "^"):
                geometric *= factor**exponent
        rate = simplified(scope, substitute(geometric, {i: i + 1}) / geometric)
        difference = tidy(term / geometric)
        pieces: list[Term] = []
        while rate is not ONE and i not in rate.free and len(pieces) <= _MAX_DEGREE_BY_PARTS:
            pieces.append((-rate) ** len(pieces) * difference / (rate - 1) ** (len(pieces) + 1))
            if i not in difference.free:
                return geometric * tidy(total(pieces))
            difference = tidy(substitute(difference, {i: i + 1}) - difference)
    return None


def _by_sympy(scope: Scope, term: Term, x: Term, solve: Callable[[Any, Any], Any]) -> Term:
    if term.size > _MAX_SIZE_FOR_SYMPY or any(
        part.op in ("call", "Pr", "E", "sum", "floor") for part in subterms(term)
    ):
        raise Stuck
    from pacsym.notation.from_sympy import from_sympy
    from pacsym.notation.to_sympy import to_sympy

    scope.search.spend(_SYMPY_WORK)
    try:
        found = solve(to_sympy(term).doit(), to_sympy(x))
        result = core(from_sympy(found))
    except (
        PacsymError,
        ArithmeticError,
        NotImplementedError,
        TypeError,
        ValueError,
        AttributeError,
    ) as error:
        raise Stuck from error
    if not result.free <= term.free | {x} or any(part.op == "integral" for part in subterms(result)):
        raise Stuck
    return result


def _remembered(scope: Scope, key: tuple[str, Term], find: Callable[[], Term]) -> Term:
    if key not in scope.search.guesses:
        scope.search.guesses[key] = None
        scope.search.guesses[key] = find()
    found = scope.search.guesses[key]
    if found is None:
        raise Stuck
    return found


def antiderivative(scope: Scope, term: Term, x: Term) -> Term:
    """The scope says where x lies."""

    def integrate(expression: Any, symbol: Any) -> Any:
        from sympy.integrals.risch import risch_integrate

        return risch_integrate(expression, symbol)

    def of(part: Term) -> Term | None:
        found = _by_guess(
            scope, part, x, lambda guess: calculus.derivative(guess, x), _candidates(scope, part, x)
        )
        return found or _by_parts(scope, part, x)

    def find() -> Term:
        body = simplified(scope, term)
        return of(body) or total(of(part) or _by_sympy(scope, part, x, integrate) for part in summands(body))

    return _remembered(scope, ("integral", term), find)


def antidifference(scope: Scope, term: Term, i: Term) -> Term:
    """F with F(i + 1) - F(i) equal to the term."""

    def gosper(expression: Any, symbol: Any) -> Any:
        from sympy.concrete.gosper import gosper_term

        return gosper_term(expression, symbol) * expression

    def change(guess: Term) -> Term:
        return substitute(guess, {i: i + 1}) - guess

    def find() -> Term:
        body = simplified(scope, term)
        parts = summands(body)
        guesses = [
            body,
            *parts,
            *[substitute(part, {i: i - 1}) for part in parts],
            body * i,
            body * (i - 1),
            body * (i + 1),
            i * (i - 1) * (2 * i - 1),
        ]
        found = _by_guess(scope, body, i, change, iter(guesses)) or _summed_by_parts(scope, body, i)
        if found is None and any(atom.op in ("sqrt", "log") and i in atom.free for atom in atoms(body)):
            raise Stuck
        return found or _by_sympy(scope, body, i, gosper)

    return _remembered(scope, ("sum", term), find)
