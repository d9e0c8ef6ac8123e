"""Proposes the zeros of an expression. SymPy's `solve` has no bound on its work, so it is not used."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce

import sympy

from pacsym.constants.guessing.algebra import Expression

_MOST_STEPS = 4
_HIGHEST_DEGREE = 40


def zeros(expression: Expression, x: Expression, steps: int = _MOST_STEPS) -> Iterator[Expression]:
    """Squaring may bring in some that are none."""
    for factor in factors(sympy.numer(sympy.together(expression))) if steps else ():
        if factor.has(x) and not isinstance(factor, sympy.exp):
            found = _zeros_of_factor(factor, x, steps - 1)
            yield from (zero for zero in found if not zero.has(sympy.I, sympy.zoo, sympy.nan))


def factors(expression: Expression) -> list[Expression]:
    """Without their multiplicities."""
    parts = sympy.Mul.make_args(factored(expression))
    return [part.base if part.is_Pow and part.exp.is_number else part for part in parts]


def factored(expression: Expression) -> Expression:
    """SymPy reads x^1000 and exp(1000*x) as polynomials of that degree, which take too long."""
    exponents = [part.exp for part in expression.atoms(sympy.Pow, sympy.exp)]
    numbers = (number for exponent in exponents for number in exponent.atoms(sympy.Rational))
    if any(max(abs(number.p), number.q) > _HIGHEST_DEGREE for number in numbers):
        return sympy.factor_terms(expression)
    with suppress(sympy.PolynomialError):
        return sympy.factor(expression)
    return expression


def _zeros_of_factor(factor: Expression, x: Expression, steps: int) -> Iterator[Expression]:
    parts = by_moving_part(factor, x)
    for form in (factor, sympy.Add(*(part * weight for part, weight in parts.items()))):
        if form.count(x) == 1:
            yield from _unwrapped(form, x)
            return
    if factor.is_polynomial(x):
        if sympy.degree(factor, x) <= 2 or len(parts) == 2 or set(parts) == {1, x**2, x**4}:
            yield from sympy.roots(factor, x)
        if sympy.degree(factor, x) == 2:  # these forms keep a value where the leading weight vanishes
            a, b, c = (parts.get(x**power, 0) for power in (2, 1, 0))
            yield from (2 * c / (way * sympy.sqrt(factored(b**2 - 4 * a * c)) - b) for way in (1, -1))
    elif (inverse := _through_one_function(factor, x)) is not None:
        yield from inverse
    elif (simpler := _without_a_function(parts, x)) is not None:
        yield from zeros(simpler, x, steps)


def by_moving_part(expression: Expression, x: Expression) -> dict[Expression, Expression]:
    """The weight of each summand's part that holds x. That of 1 is the constant term."""
    weights: dict[Expression, Expression] = {}
    for summand in sympy.Add.make_args(sympy.expand_mul(expression)):
        weight, part = summand.as_independent(x, as_Add=False)
        part = sympy.powsimp(part, combine="exp")
        weights[part] = weights.get(part, 0) + weight
    return {part: weight for part, weight in weights.items() if weight != 0}


def _unwrapped(expression: Expression, x: Expression) -> Iterator[Expression]:
    """An even power or an absolute value has a second solution."""
    if (zero := unwrap(expression, sympy.S.Zero, x)) is not None:
        yield zero
    for part in expression.atoms(sympy.Pow, sympy.Abs):
        if part.args[0].has(x) and (isinstance(part, sympy.Abs) or part.exp.is_even):
            mirrored = part.func(-part.args[0], *part.args[1:], evaluate=False)
            inner = unwrap(expression.xreplace({part: (u := sympy.Dummy(positive=True))}), sympy.S.Zero, u)
            if inner is not None and (zero := unwrap(mirrored, inner, x)) is not None:
                yield zero


def _through_one_function(factor: Expression, x: Expression) -> list[Expression] | None:
    """If it is a polynomial in one exponential, logarithm or root of x."""
    u = sympy.Dummy(positive=True)
    rates = [part.exp.diff(x) for part in factor.atoms(sympy.exp) if part.has(x)]
    inverses = [u**2, sympy.exp(u)]
    if rates and not any(rate.has(x) for rate in rates):
        inverses = [sympy.log(u) / reduce(sympy.gcd, rates)]
    for inverse in inverses:
        rewritten = sympy.numer(sympy.together(sympy.expand_power_exp(factor.subs(x, inverse))))
        if rewritten.is_polynomial(u) and sympy.degree(rewritten, u) <= _HIGHEST_DEGREE:
            return [inverse.subs(u, zero) for zero in zeros(rewritten, u) if zero != 0]
    return None


def _without_a_function(parts: dict[Expression, Expression], x: Expression) -> Expression | None:
    """An equation with the same zeros: by logarithms of two products, by an exponential, or by squaring."""
    moving = [part for part in parts if part.has(x)]
    if all(isinstance(part, sympy.log) for part in moving):
        scale = parts[moving[0]]
        powers = (part.args[0] ** sympy.cancel(parts[part] / scale) for part in moving)
        return sympy.Mul(*powers) - sympy.exp(-parts.get(1, 0) / scale)
    roots = [p for part in moving for p in sympy.Mul.make_args(part) if p.is_Pow and (2 * p.exp).is_odd]
    if len(parts) == 2 and not roots:
        (one, weight), (other, opposite) = parts.items()
        return sympy.expand_log(sympy.log(one / other), force=True) - sympy.log(-opposite / weight)
    if not roots:
        return None
    odd = sympy.Add(*(part * weight for part, weight in parts.items() if part.has(roots[0])))
    even = sympy.Add(*(part * weight for part, weight in parts.items() if not part.has(roots[0])))
    return sympy.expand(odd**2 - even**2)


def unwrap(expression: Expression, value: Expression, m: Expression) -> Expression | None:
    """Solve `expression = value`, where m occurs once, by undoing one operation at a time."""
    while expression != m:
        inner = next(arg for arg in expression.args if arg.has(m))
        others = [arg for arg in expression.args if arg != inner]
        if expression.is_Add:
            value -= sympy.Add(*others)
        elif expression.is_Mul:
            value /= sympy.Mul(*others)
        elif expression.is_Pow:
            is_base = inner == expression.base
            value = value ** (1 / others[0]) if is_base else sympy.log(value) / sympy.log(others[0])
        elif isinstance(expression, sympy.exp | sympy.log):
            value = sympy.log(value) if isinstance(expression, sympy.exp) else sympy.exp(value)
        elif isinstance(expression, sympy.floor):
            value = sympy.floor(value) if inner.could_extract_minus_sign() else sympy.ceiling(value)
        elif not isinstance(expression, sympy.Abs):
            return None
        expression = inner
    return None if value.has(sympy.zoo, sympy.nan, sympy.I) else value
