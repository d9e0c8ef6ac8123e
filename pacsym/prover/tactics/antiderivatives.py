"""Guesses an antiderivative, or a closed form for the partial sums. The guess is checked where it is used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from pacsym.errors import PacsymError
from pacsym.kernel.polynomials import TooLarge, atoms_of
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts.normal import simplified
from pacsym.prover.rewrites.sums import factored
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck, remembered
from pacsym.prover.symbolic.algebra import (
    atoms,
    by_degree,
    expanded,
    nested_atoms,
    polynomial_term,
    powers_term,
    root,
    summands,
    tidy,
    total,
    without_squared_roots,
)
from pacsym.prover.tactics.monotonicity import slope_of
from pacsym.terms.core import core
from pacsym.terms.logic import lt
from pacsym.terms.operators import OPERATORS
from pacsym.terms.substitution import substitute
from pacsym.terms.term import ONE, ZERO, Term, app, subterms

_MAX_SIZE_FOR_SYMPY = 40
_MAX_DEGREE = 12
_SYMPY_WORK = 150
_BEYOND_SYMPY = frozenset({"call", "Pr", "E", "sum", "floor"})
_SYMPY_ERRORS = (PacsymError, ArithmeticError, NotImplementedError, TypeError, ValueError, AttributeError)
# The smooth bounded functions are the antiderivatives that exp, log and algebra do not give.
_BOUNDED = [name for name, op in OPERATORS.items() if op.derivative and op.evaluation and op.evaluation.bound]


def coefficients(term: Term, x: Term) -> dict[int, Term]:
    """Of each power of an atom, if the term is a polynomial in it."""
    found = {k: tidy(part / expanded(term)[1]) for k, part in by_degree(term, x).items()}
    if any(part.free & x.free for part in found.values()) or max(found, default=0) > _MAX_DEGREE:
        raise Stuck
    return found


def reduced(polynomial: Term, x: Term, change: Callable[[Term], Term]) -> tuple[Term, Term]:
    """A polynomial Q, and `polynomial - change(Q)`, of least degree. `change` is linear.

    This is the step that Hermite's and Gosper's methods share: `change(Q)` times a weight is a
    derivative or a difference, so only the remainder is left to integrate or to sum.
    """
    solution = ZERO
    for power in range(max(coefficients(polynomial, x), default=0) + 1, -1, -1):
        if (image := tidy(change(x**power))) is not ZERO:
            degree, leading = max(coefficients(image, x).items())
            share = coefficients(polynomial, x).get(degree, ZERO) / leading
            solution, polynomial = tidy(solution + share * x**power), tidy(polynomial - share * image)
    return solution, polynomial


def _weight(term: Term, x: Term) -> Term:
    """The term without its constant factors and those that are polynomials in an atom."""
    powers = ratio_of(term).powers.items()
    held = {p: k for p, k in powers if any(a.free & x.free and (a is not x or k < 0) for a in atoms_of(p))}
    return powers_term(1, held)


def _growth(scope: Scope, term: Term, x: Term) -> Term:
    """The derivative of the logarithm."""
    return without_squared_roots(simplified(scope, slope_of(term, x) / term))


def _candidates(scope: Scope, term: Term, x: Term) -> Iterator[Term]:
    """Functions whose derivative may be a constant multiple of the term."""
    factors = [polynomial_term(p) for p in ratio_of(term).powers if x in polynomial_term(p).free]
    inner = [atom.args[0] for atom in nested_atoms(term) if atom.op in ("log", "sqrt") and x in atom.free]
    for multiplier in dict.fromkeys([x, ONE, 1 / x, *factors, *inner, *[x * factor for factor in factors]]):
        yield term * multiplier
    for factor in factors:
        yield app("log", factor if scope.plausible(lt(0, factor)) else -factor)
    yield from (atom.args[0] * (atom - 1) for atom in atoms(term) if atom.op == "log" and x in atom.free)


def _by_guess(
    scope: Scope, term: Term, x: Term, change: Callable[[Term], Term], guesses: Iterable[Term]
) -> Term | None:
    for guess in guesses:
        with suppress(Stuck, TooLarge):
            scope.search.spend(0.5)
            slope = simplified(scope, change(guess))
            multiple = without_squared_roots(tidy(term / slope)) if slope is not ZERO else x
            if x not in multiple.free:
                return multiple * guess
    return None


def _by_peak(scope: Scope, term: Term, x: Term) -> Term | None:
    """A bell such as exp(-u^2) or 1/(1 + u^2), where u is a line that the peak's place and width give."""
    with suppress(Stuck, TooLarge):
        growth = _growth(scope, term, x)
        if (peak := root(growth, x)) is None:
            return None
        bend = simplified(scope, substitute(slope_of(growth, x), {x: peak}))
        below = expanded(bend)[1]
        line = app("sqrt", -bend * below / 2) / app("sqrt", below) * (x - peak)
        for guess in (app(name, line) for name in _BOUNDED if scope.plausible(lt(bend, 0))):
            if _growth(scope, slope_of(guess, x), x) is growth:
                scale, bell = factored(term, x)
                # By way of its logarithm, exp(2*a)/exp(a) comes out as one exponential.
                height = app("exp", app("log", substitute(bell, {x: peak})))
                return scale * height / substitute(slope_of(guess, x), {x: peak}) * guess
    return None


def _by_table(scope: Scope, term: Term, x: Term) -> Term | None:
    guessed = _by_guess(scope, term, x, lambda guess: slope_of(guess, x), _candidates(scope, term, x))
    return guessed or _by_peak(scope, term, x)


def _by_parts(scope: Scope, term: Term, x: Term) -> Term | None:
    """A polynomial in x or in log(x), times a weight such as exp(a*x - x^2) or (1 - x)^n."""
    with suppress(Stuck, TooLarge):
        moving = app("log", x) if app("log", x) in atoms(term) else x
        weight = _weight(term, x) if moving is x else tidy(term / moving ** max(by_degree(term, moving)))
        growth = _growth(scope, weight, x)
        clearing = expanded(growth)[1] if moving is x else x
        solution, rest = reduced(
            tidy(term / weight), moving, lambda q: slope_of(q * clearing, x) + q * clearing * growth
        )
        if solution is not ZERO:
            left = ZERO if rest is ZERO else _by_table(scope, tidy(rest * weight), x)
            return left and solution * clearing * weight + left
    return None


def _summed_by_parts(scope: Scope, term: Term, i: Term) -> Term | None:
    """A polynomial times r^i."""
    with suppress(Stuck, TooLarge):
        weight = _weight(term, i)
        rate = simplified(scope, substitute(weight, {i: i + 1}) / weight)
        if i not in rate.free:
            return weight * reduced(tidy(term / weight), i, lambda q: rate * substitute(q, {i: i + 1}) - q)[0]
    return None


def _by_sympy(scope: Scope, term: Term, x: Term, solve: Callable[[Any, Any], Any]) -> Term:
    if term.size > _MAX_SIZE_FOR_SYMPY or any(part.op in _BEYOND_SYMPY for part in subterms(term)):
        raise Stuck
    from pacsym.notation.from_sympy import from_sympy
    from pacsym.notation.to_sympy import to_sympy

    scope.search.spend(_SYMPY_WORK)
    try:
        found = solve(to_sympy(term).doit(), to_sympy(x))
        result = core(from_sympy(found))
    except _SYMPY_ERRORS as error:
        raise Stuck from error
    if not result.free <= term.free | {x} or any(part.op == "integral" for part in subterms(result)):
        raise Stuck
    return result


def antiderivative(scope: Scope, term: Term, x: Term) -> Term:
    """The scope says where x lies."""

    def integrate(expression: Any, symbol: Any) -> Any:
        from sympy import Dummy
        from sympy.integrals.manualintegrate import manualintegrate
        from sympy.integrals.risch import risch_integrate

        if not any(atom.op in _BOUNDED for atom in nested_atoms(term)):
            return risch_integrate(expression, symbol)
        # SymPy has Risch's algorithm for exp and log only. Its rules split on a parameter that may be 0.
        nonzero = {v: Dummy(positive=True) for v in sorted(expression.free_symbols - {symbol}, key=str)}
        return manualintegrate(expression.subs(nonzero), symbol).subs({v: k for k, v in nonzero.items()})

    def of(part: Term) -> Term | None:
        return _by_table(scope, part, x) or _by_parts(scope, part, x)

    def find() -> Term:
        body = simplified(scope, term)
        return of(body) or total(of(part) or _by_sympy(scope, part, x, integrate) for part in summands(body))

    return remembered(scope.search.guesses, ("integral", term), find)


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
        guesses = [body, *parts, *[substitute(part, {i: i - 1}) for part in parts]]
        guesses += [body * i, body * (i - 1), body * (i + 1)]
        found = _by_guess(scope, body, i, change, guesses) or _summed_by_parts(scope, body, i)
        if found is None and any(atom.op in ("sqrt", "log") and i in atom.free for atom in atoms(body)):
            raise Stuck
        return found or _by_sympy(scope, body, i, gosper)

    return remembered(scope.search.guesses, ("sum", term), find)
