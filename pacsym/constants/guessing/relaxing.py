"""Inequalities that are easier to solve, and that may imply a given one. Samples tell which of them do."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product, starmap
from typing import NamedTuple

import sympy

from pacsym.constants.guessing.algebra import Algebra, Expression
from pacsym.constants.guessing.zeros import by_moving_part
from pacsym.errors import InputError
from pacsym.prover.symbolic.algebra import replace_everywhere
from pacsym.terms.logic import le
from pacsym.terms.term import ONE, Term, app, subterms

_MOST_CHOICES = 8


class Relaxation(NamedTuple):
    relation: Term
    bounds: tuple[Term, ...] = ()  # between each part that was replaced and what stands for it
    thresholds: tuple[Term, ...] = ()  # from which those hold


def relaxations(relation: Term, m: Term, algebra: Algebra) -> Iterator[Relaxation]:
    """Of the first kind that applies. They may be relaxed in turn."""
    moving = [part for part in subterms(relation) if m in part.free]
    if rounded := [part for part in moving if part.op == "floor"]:
        return _without_rounding(relation, rounded[-1])
    if limits := [part for part in moving if part.op == "kl_inverse"]:
        pinsker = {part: part.args[0] + app("sqrt", part.args[1] / 2) for part in limits}
        return iter([Relaxation(replace_everywhere(relation, pinsker), tuple(starmap(le, pinsker.items())))])
    with suppress(InputError):
        logarithms = [part for part in moving if part.op == "log"]
        for part in logarithms[::-1]:
            if len(logarithms) == 1 and _is_linear(algebra.expression(part.args[0]), algebra.symbols[m]):
                break
            if (larger := _majorant(part.args[0], m, algebra)) is not part.args[0]:
                bounds = le(part.args[0], larger), le(part, app("log", larger))
                easier = replace_everywhere(relation, {part: app("log", larger)})
                return iter([Relaxation(easier, bounds, (ONE,))])
    return _with_one_shift(relation, m, moving)


def _without_rounding(relation: Term, rounded: Term) -> Iterator[Relaxation]:
    """Against an integer the rounding changes nothing. Otherwise it moves by less than 1.

    In core terms a ceiling is a floor too.
    """
    (inner,) = rounded.args
    for sign, near in product(dict.fromkeys(("<=", relation.op)), (inner, inner - 1)):
        yield Relaxation(app(sign, *(replace_everywhere(side, {rounded: near}) for side in relation.args)))


def _with_one_shift(relation: Term, m: Term, moving: list[Term]) -> Iterator[Relaxation]:
    """m - 1 for m, or m for m - 1, wherever both are written."""
    shifts = [p for p in moving if p.op in ("+", "-") and p.args[0] is m and m not in p.args[1].free]
    for common in islice((*shifts, m) if shifts else (), _MOST_CHOICES):
        easier = replace_everywhere(relation, dict.fromkeys((*shifts, m), common))
        if easier is not relation:
            pairs = (relation.args[0], easier.args[0]), (easier.args[1], relation.args[1])
            yield Relaxation(easier, tuple(le(*pair) for pair in pairs if pair[0] is not pair[1]))


def _majorant(term: Term, m: Term, algebra: Algebra) -> Term:
    """A product of powers of m that is at least the term from m = 1 on, if the term is not one already."""
    if m not in term.free:
        return term
    if term.op == "log":  # an iterated logarithm
        return _majorant(term.args[0], m, algebra)
    if term.op in ("*", "/", "^", "sqrt"):
        grows = 2 if term.op == "*" else 1
        return term.with_args(
            (*(_majorant(arg, m, algebra) for arg in term.args[:grows]), *term.args[grows:])
        )
    if term.op not in ("+", "-"):
        return term
    left, right = (_majorant(arg, m, algebra) for arg in term.args)
    x, summands = algebra.symbols[m], left + right if term.op == "+" else left
    parts = by_moving_part(sympy.expand_power_base(algebra.expression(summands)), x)
    exponents = [part.as_coeff_exponent(x)[1] for part in parts]
    if any(part != x**exponent for part, exponent in zip(parts, exponents, strict=True)):
        return term
    if term.op == "+" and len(parts) == 2 and right.op == "num":
        return (1 + right) * left if right is not ONE else 2 * left  # keeps a power as it is written
    return algebra.term(sympy.Add(*parts.values()) * x ** sympy.Max(*exponents))


def _is_linear(expression: Expression, x: Expression) -> bool:
    return bool(expression.is_polynomial(x)) and sympy.degree(expression, x) == 1
