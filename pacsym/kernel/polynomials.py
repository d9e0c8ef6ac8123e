"""Polynomials with integer coefficients, whose unknowns are opaque terms called atoms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import gcd
from typing import Any

from flint import fmpq_mpoly_ctx

from pacsym.errors import PacsymError
from pacsym.terms.term import Term

Monomial = tuple[tuple[Term, int], ...]  # atoms with positive exponents, in `atom_order`
Polynomial = tuple[tuple[Monomial, int], ...]  # monomials with nonzero coefficients, in a fixed order
Coefficients = dict[Monomial, int]

MAX_PRODUCTS = 60_000
MAX_DEGREE = 1_100
_MAX_TERMS_TO_FACTOR = 150
_MAX_DEGREE_TO_FACTOR = 40


class TooLarge(PacsymError):
    """The result would be too large to be of use."""


def atom_order(atom: Term) -> tuple[int, str, int]:
    """Different atoms may tie, since digests collide. That may cost a proof, and must never make one."""
    return atom.size, atom.name, atom.digest


def _monomial(powers: Iterable[tuple[Term, int]]) -> Monomial:
    return tuple(sorted((power for power in powers if power[1]), key=lambda power: atom_order(power[0])))


@lru_cache(maxsize=20_000)
def _times(left: Monomial, right: Monomial) -> Monomial:
    powers = dict(left)
    for atom, exponent in right:
        powers[atom] = powers.get(atom, 0) + exponent
    return _monomial(powers.items())


@lru_cache(maxsize=20_000)
def monomial_order(monomial: Monomial) -> tuple[int, list[tuple[tuple[int, str, int], int]]]:
    return -sum(exponent for _, exponent in monomial), [(atom_order(atom), -k) for atom, k in monomial]


def of_atom(atom: Term) -> Polynomial:
    return ((((atom, 1),), 1),)


@lru_cache(maxsize=20_000)
def atoms_of(polynomial: Polynomial) -> tuple[Term, ...]:
    return tuple(sorted({atom for monomial, _ in polynomial for atom, _ in monomial}, key=atom_order))


def degree(polynomial: Polynomial) -> int:
    return sum(exponent for _, exponent in polynomial[0][0])


def values_around_zero(polynomial: Polynomial) -> tuple[int, bool, int] | None:
    """Of a polynomial in integers: a bound on its negative values, whether it may be 0, and one above."""
    if not all(atom.is_integer for atom in atoms_of(polynomial)):
        return None
    # Its values are its constant plus multiples of `step`.
    step = gcd(*[coefficient for monomial, coefficient in polynomial if monomial])
    above = dict(polynomial).get((), 0) % step
    return above - step, above == 0, above or step


def expand(powers: Iterable[tuple[Polynomial, int]]) -> Coefficients:
    """The product of the polynomials, each to its natural exponent."""
    powers = list(powers)
    if sum(degree(polynomial) * exponent for polynomial, exponent in powers) > MAX_DEGREE:
        raise TooLarge
    if len(powers) == 1 and powers[0][1] == 1 and len(powers[0][0]) <= MAX_PRODUCTS:
        return dict(powers[0][0])
    product: Coefficients = {(): 1}
    work = 0
    for polynomial, exponent in powers:
        for _ in range(exponent):
            work += len(product) * len(polynomial)
            if work > MAX_PRODUCTS:
                raise TooLarge
            so_far, product = product, {}
            for left, a in so_far.items():
                for right, b in polynomial:
                    monomial = _times(left, right)
                    product[monomial] = product.get(monomial, 0) + a * b
    return {monomial: value for monomial, value in product.items() if value}


def primitive(coefficients: Coefficients) -> tuple[int, Polynomial]:
    """A nonzero polynomial as an integer times one with coprime coefficients, the first of them positive."""
    items = sorted(coefficients.items(), key=lambda item: monomial_order(item[0]))
    content = gcd(*coefficients.values()) * (1 if items[0][1] > 0 else -1)
    return content, tuple((monomial, value // content) for monomial, value in items)


def _integer(rational: Any) -> int:
    if rational.q != 1:
        raise TooLarge
    return int(rational.p)


def _is_plainly_irreducible(polynomial: Polynomial) -> bool:
    """So is x*m + r, where m is a monomial, neither m nor r holds x, and no atom divides both."""
    powers = [power for monomial, _ in polynomial for power in monomial]
    occurrences = Counter([atom for atom, _ in powers])
    is_linear = any(k == 1 == occurrences[atom] for atom, k in powers)
    return is_linear and len(polynomial) not in occurrences.values()


@lru_cache(maxsize=20_000)
def factor(polynomial: Polynomial) -> tuple[int, tuple[tuple[Polynomial, int], ...]]:
    """A primitive polynomial as a sign times powers of primitive ones, irreducible unless it is huge."""
    if len(polynomial) == 1:
        return 1, tuple((of_atom(atom), exponent) for atom, exponent in polynomial[0][0])
    if not 1 < degree(polynomial) <= _MAX_DEGREE_TO_FACTOR or len(polynomial) > _MAX_TERMS_TO_FACTOR:
        return 1, ((polynomial, 1),)
    if _is_plainly_irreducible(polynomial):
        return 1, ((polynomial, 1),)
    atoms = atoms_of(polynomial)
    rows: dict[tuple[int, ...], int] = {}
    for monomial, value in polynomial:  # two monomials share a row if their atoms tie in `atom_order`
        exponents = tuple(dict(monomial).get(atom, 0) for atom in atoms)
        rows[exponents] = rows.get(exponents, 0) + value
    # Over the rationals, since python-flint's integer version overflows as it sorts large factors.
    unit, parts = fmpq_mpoly_ctx.get(("x", len(atoms))).from_dict(rows).factor()
    sign, powers = _integer(unit), []
    for part, exponent in parts:
        content, irreducible = primitive(
            {
                _monomial(zip(atoms, map(int, row), strict=True)): _integer(value)
                for row, value in part.terms()
            }
        )
        sign *= content ** int(exponent)
        powers.append((irreducible, int(exponent)))
    return sign, tuple(powers)
