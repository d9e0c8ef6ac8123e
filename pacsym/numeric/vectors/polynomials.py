"""A function in coordinates: a polynomial in them, and in maxima, roots and so on of other such polynomials.

Each one has a value everywhere. Only a slope may lack one, where its function has a kink.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache, reduce
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from pacsym.numeric import values
from pacsym.numeric.grids import Ring
from pacsym.numeric.values import Ball, NoValue, OutOfReach, Value

_MOST_PRODUCTS = 1_500


class Atom(NamedTuple):
    """A `coordinate`, an irrational `constant`, or one of the functions below of polynomials."""

    op: str
    args: tuple[Any, ...]

    @property
    def inner(self) -> tuple[Polynomial, ...]:
        return () if self.op in ("coordinate", "constant") else self.args


Monomial: TypeAlias = frozenset[tuple[Atom, int]]
UNIT: Monomial = frozenset()


def _step(x: Value) -> Value:
    if not (side := values.sign(x)):
        raise NoValue
    return fmpq(int(side > 0))


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "max": values.larger,
    "exp": values.exp,
    "log": values.log,
    "sqrt": lambda x: values.power(x, values.HALF),
    "reciprocal": lambda x: values.divide(values.ONE, x),
    "step": _step,
}


class Polynomial:
    def __init__(self, parts: Iterable[tuple[Monomial, fmpq]] = ()) -> None:
        sums: dict[Monomial, fmpq] = {}
        for monomial, c in parts:
            sums[monomial] = sums[monomial] + c if monomial in sums else c
        self.terms = {monomial: c for monomial, c in sums.items() if c != 0}

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset((monomial, int(c.p), int(c.q)) for monomial, c in self.terms.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial([*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Polynomial:
        return Polynomial((monomial, -c) for monomial, c in self.terms.items())

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial) -> Polynomial:
        if len(self.terms) * len(other.terms) > _MOST_PRODUCTS:
            raise OutOfReach
        return Polynomial(
            (_product(m, n), a * b) for m, a in self.terms.items() for n, b in other.terms.items()
        )

    def __pow__(self, count: int) -> Polynomial:
        return reduce(operator.mul, [self] * count) if count else constant(values.ONE)

    @cached_property
    def atoms(self) -> frozenset[Atom]:
        return frozenset(atom for monomial in self.terms for atom, _ in monomial)

    @cached_property
    def coordinates(self) -> frozenset[Atom]:
        """Those inside its atoms too."""
        own = frozenset(atom for atom in self.atoms if atom.op == "coordinate")
        return own.union(*[part.coordinates for atom in self.atoms for part in atom.inner])

    @property
    def degree(self) -> int:
        return max((sum(power for _, power in monomial) for monomial in self.terms), default=0)

    @property
    def is_plain(self) -> bool:
        """Whether it is a rational polynomial in the coordinates alone."""
        return all(atom.op == "coordinate" for atom in self.atoms)

    def is_of_degree(self, most: int) -> bool:
        return self.is_plain and self.degree <= most

    def coefficient(self, *atoms: Atom) -> fmpq:
        return self.terms.get(frozenset((atom, atoms.count(atom)) for atom in atoms), values.ZERO)

    def at(self, point: Mapping[Atom, Value]) -> Value:
        """A coordinate that is not given is 0."""
        known = {atom: _value_of(atom, point) for atom in self.atoms}
        total = values.ZERO
        for monomial, product in self.terms.items():
            for atom, power in monomial:
                product = values.multiply(product, values.power(known[atom], fmpq(power)))
            total = values.add(total, product)
        return total

    def composed(self, replacements: Mapping[Atom, Polynomial]) -> Polynomial:
        def replaced(atom: Atom) -> Polynomial:
            if atom in replacements or not atom.inner:
                return replacements.get(atom) or single(atom)
            return applied(atom.op, *[part.composed(replacements) for part in atom.inner])

        new = {atom: replaced(atom) for atom in self.atoms}
        return _total(
            reduce(operator.mul, [new[atom] ** power for atom, power in monomial], constant(c))
            for monomial, c in self.terms.items()
        )


def _total(parts: Iterable[Polynomial]) -> Polynomial:
    return Polynomial(item for part in parts for item in part.terms.items())


def _product(one: Monomial, other: Monomial) -> Monomial:
    if not one or not other:
        return one or other
    powers = dict(one)
    for atom, power in other:
        powers[atom] = powers.get(atom, 0) + power
    return frozenset(powers.items())


def _value_of(atom: Atom, point: Mapping[Atom, Value]) -> Value:
    if not atom.inner:
        return atom.args[0] if atom.op == "constant" else point.get(atom, values.ZERO)
    try:
        return _FUNCTIONS[atom.op](*[part.at(point) for part in atom.inner])
    except NoValue:
        raise OutOfReach from None


def single(atom: Atom, power: int = 1) -> Polynomial:
    return Polynomial([(frozenset({(atom, power)}) if power else UNIT, values.ONE)])


def constant(value: Value) -> Polynomial:
    value = values.settled(value)
    return single(Atom("constant", (value,))) if isinstance(value, Ball) else Polynomial([(UNIT, value)])


def applied(op: str, *parts: Polynomial) -> Polynomial:
    """The caller has seen that they stay in the function's domain."""
    if op == "max" and not (gap := parts[0] - parts[1]).coordinates:
        return parts[values.sign(gap.at({})) < 0]
    atom = Atom(op, parts)
    return single(atom) if any(part.coordinates for part in parts) else constant(_value_of(atom, {}))


def ramp_of(atom: Atom) -> Polynomial | None:
    """The p of `max(0, p)`."""
    if atom.op != "max" or all(part.terms for part in atom.inner):
        return None
    return atom.inner[0] + atom.inner[1]


@lru_cache(maxsize=2_000)
def slope(function: Polynomial, x: Atom) -> Polynomial:
    """The partial derivative. It is right wherever it has a value."""
    parts = [
        Polynomial([(monomial - {(atom, power)}, c * power)]) * single(atom, power - 1) * inner
        for monomial, c in function.terms.items()
        for atom, power in monomial
        if (inner := _inner_slope(atom, power, x)).terms
    ]
    return _total(parts)


def _inner_slope(atom: Atom, power: int, x: Atom) -> Polynomial:
    if not any(x in part.coordinates for part in atom.inner):
        return constant(fmpq(int(atom == x)))
    if power > 1 and (ramp := ramp_of(atom)) is not None:  # the other factors vanish where it is flat
        return slope(ramp, x)
    first, change = atom.inner[0], slope(atom.inner[0], x)
    match atom.op:
        case "max":
            other = slope(atom.inner[1], x)
            return other + applied("step", first - atom.inner[1]) * (change - other)
        case "exp":
            return single(atom) * change
        case "log":
            return applied("reciprocal", first) * change
        case "sqrt":
            return constant(values.HALF) * applied("reciprocal", single(atom)) * change
        case "reciprocal":
            return -single(atom, 2) * change
    raise OutOfReach


POLYNOMIALS = Ring(operator.add, operator.mul, lambda p: not p.terms, constant)
