"""Rigorous means under a normal law: exact for a polynomial, by `erf` for steps, and else as an integral."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from flint import fmpq, fmpq_poly

from pacsym.numeric import values
from pacsym.numeric.dependence import cuts_of, degree, stretches
from pacsym.numeric.exact import Undefined
from pacsym.numeric.objects import MOST_MEMBERS, Normal, Rule, to_value
from pacsym.numeric.values import OutOfReach, Value
from pacsym.terms.core import core
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import INFINITY, Term, app, num, var

if TYPE_CHECKING:
    from pacsym.numeric.models import ModelScope

_HIGHEST_DEGREE = 24
_WORK_OF_AN_INTEGRAL = 20_000  # it is paid for afterwards, so a small budget must not start one


def normal_mean(scope: ModelScope, z: Term, body: Term, law: Normal) -> Value:
    with suppress(OutOfReach):
        return _total(_of_polynomial(scope, z, body, law))
    if law.size is not None:
        raise OutOfReach
    mean, variance = fresh(var("mean"), body, z), fresh(var("variance"), body, z)
    inner = scope.bind(mean, law.mean).bind(variance, law.variance)
    with suppress(OutOfReach):
        return _total(_of_steps(inner, z, body, mean, app("sqrt", 2 * variance)))
    scope.require_values(z, body)
    if not scope.job.affords(_WORK_OF_AN_INTEGRAL):
        raise OutOfReach
    height = substitute(body, {z: mean + app("sqrt", variance) * z}) * app("exp", -(z**2) / 2)
    try:
        return inner.number(
            core(app("integral", z, height, -INFINITY, INFINITY) / app("sqrt", 2 * app("pi")))
        )
    except Undefined:  # it diverges, which the claim rules out
        raise OutOfReach from None


def _total(parts: Iterator[tuple[Value, Value]]) -> Value:
    return reduce(values.add, itertools.starmap(values.multiply, parts))


def _of_polynomial(scope: ModelScope, z: Term, body: Term, law: Normal) -> Iterator[tuple[Value, Value]]:
    """A polynomial has the same mean under any weights that give it the same moments, even negative ones."""
    highest = degree(scope, z, body)
    if highest > _HIGHEST_DEGREE or (law.size or 0) * math.log(highest + 1.5) > math.log(MOST_MEMBERS):
        raise OutOfReach
    nodes = [(values.add(law.mean, fmpq(k)), _weight(k, highest, law.variance)) for k in range(highest + 1)]
    scope.job.spend(len(nodes) ** 2)
    if law.size is None:
        yield from ((weight, scope.bind(z, node).number(body)) for node, weight in nodes)
        return
    for row in itertools.product(nodes, repeat=law.size):
        weight = reduce(values.multiply, [weight for _, weight in row], values.ONE)
        yield weight, scope.bind(z, _sample([node for node, _ in row])).number(body)


def _sample(draws: list[Value]) -> Rule:
    def member(index: Value) -> Value:
        if not 1 <= (i := values.whole(index)) <= len(draws):
            raise OutOfReach
        return draws[i - 1]

    return Rule(member)


def _weight(k: int, highest: int, variance: Value) -> Value:
    """The centred mean of Lagrange's polynomial that is 1 at k, and 0 at the others of 0..highest."""
    basis = math.prod(
        (fmpq_poly([-j, 1]) / (k - j) for j in range(highest + 1) if j != k), start=fmpq_poly(1)
    )
    return _total(
        (coefficient * math.prod(range(1, 2 * n, 2)), values.power(variance, fmpq(n)))
        for n, coefficient in enumerate(basis.coeffs()[::2])
    )


def _of_steps(
    scope: ModelScope, z: Term, body: Term, mean: Term, spread: Term
) -> Iterator[tuple[Value, Value]]:
    def below(end: Fraction | None, otherwise: int) -> Term:
        return num(otherwise) if end is None else app("erf", (num(end) - mean) / spread)

    for stretch in stretches(z, cuts_of(scope, z, body)):
        chance = num(0) if stretch.is_finite else (below(stretch.high, 1) - below(stretch.low, -1)) / 2
        yield scope.number(core(chance)), scope.bind(z, to_value(stretch.inside)).number(body)
