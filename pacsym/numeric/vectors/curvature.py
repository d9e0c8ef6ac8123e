"""What the form of a function shows about its sign, kinks, curvature and slope. True always means surely."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce

from flint import fmpq

from pacsym.numeric import values
from pacsym.numeric.grids import NUMBERS, Grid, length
from pacsym.numeric.values import OutOfReach, Value
from pacsym.numeric.vectors import spectra
from pacsym.numeric.vectors.polynomials import UNIT, Atom, Monomial, Polynomial, constant, ramp_of

_MOST_RAMPS, _MOST_TERMS = 4, 2
_SHARES = [fmpq(k, 4) for k in (0, 4, 2, 1, 3)]  # a maximum is above each mixture of its two sides


def hessian(quadratic: Polynomial, atoms: Sequence[Atom]) -> Grid:
    pairs = itertools.product(enumerate(atoms), repeat=2)
    parts = [((i, j), quadratic.coefficient(x, y) * (1 + (i == j))) for (i, x), (j, y) in pairs]
    return NUMBERS.grid(len(atoms), len(atoms), parts)


def least(quadratic: Polynomial) -> fmpq | None:
    """Its minimum, as if each atom could be any real. None if it has none."""
    if not (atoms := list(quadratic.atoms)):
        return quadratic.coefficient()
    if quadratic.degree > 2 or not spectra.is_definite(H := hessian(quadratic, atoms)):
        return None
    slopes = [quadratic.coefficient(atom) for atom in atoms]
    rows = [[*[NUMBERS.at(H, i, j) for j in range(len(atoms))], -b] for i, b in enumerate(slopes)]
    if (point := spectra.solution(rows)) is None:
        return None
    return quadratic.coefficient() + sum(b * x for b, x in zip(slopes, point, strict=True)) / 2


def _split(function: Polynomial) -> tuple[Polynomial, dict[Monomial, fmpq]]:
    """Its plain part of degree up to 2, and its other terms."""
    others = {m: c for m, c in function.terms.items() if not Polynomial([(m, c)]).is_of_degree(2)}
    return Polynomial(item for item in function.terms.items() if item[0] not in others), others


def _is_positive_atom(atom: Atom, is_strict: bool) -> bool:
    match atom.op:
        case "exp":
            return True
        case "constant":
            return bool(values.ball_of(atom.args[0]) > 0)
        case "sqrt" | "reciprocal":
            return is_positive(atom.inner[0], is_strict) or (atom.op == "sqrt" and not is_strict)
        case "max":
            is_absolute = not is_strict and atom.inner[0] == -atom.inner[1]
            return is_absolute or any(is_positive(part, is_strict) for part in atom.inner)
        case "log":
            return is_positive(atom.inner[0] - constant(values.ONE), is_strict)
    return False


def _enough(function: Polynomial, others: dict[Monomial, fmpq]) -> Iterator[Polynomial]:
    """Functions with one maximum or root fewer. If one of them is positive, so is this one."""
    for monomial, c in others.items() if len(others) <= _MOST_TERMS else ():
        (atom, power), *more = monomial
        rest = function - Polynomial([(monomial, c)])
        if more or power > 1 or c < 0:
            continue
        if atom.op == "max" and all(part.is_plain for part in atom.inner):
            one, other = atom.inner
            yield from (rest + constant(c * t) * one + constant(c - c * t) * other for t in _SHARES)
        elif atom.op == "sqrt" and rest.is_of_degree(1):
            yield constant(c * c) * atom.inner[0] - rest * rest


@lru_cache(maxsize=2_000)
def is_positive(function: Polynomial, is_strict: bool) -> bool:
    """Everywhere, or else at least 0 everywhere."""
    if (bottom := least(function)) is not None and (bottom > 0 or (bottom == 0 and not is_strict)):
        return True
    quadratic, others = _split(function)
    if any(is_positive(lower, is_strict) for lower in _enough(function, others)):
        return True
    if (bottom := least(quadratic)) is None or bottom < 0:
        return False
    for monomial, c in others.items():
        if c < 0 or not all(power % 2 == 0 or _is_positive_atom(atom, False) for atom, power in monomial):
            return False
    return not is_strict or bottom > 0 or any(all(_is_positive_atom(a, True) for a, _ in m) for m in others)


@lru_cache(maxsize=2_000)
def is_differentiable(function: Polynomial) -> bool:
    def is_smooth_factor(atom: Atom, power: int) -> bool:
        if atom.op in ("max", "step"):
            return power > 1 and (ramp := ramp_of(atom)) is not None and is_differentiable(ramp)
        stays_inside = atom.op != "sqrt" or is_positive(atom.inner[0], True)
        return stays_inside and all(map(is_differentiable, atom.inner))

    return all(is_smooth_factor(*factor) for monomial in function.terms for factor in monomial)


def has_kink(function: Polynomial) -> bool:
    """The kinks of convex functions cannot cancel, so long as they are all added or all taken away."""
    rough = {m: c for m, c in function.terms.items() if not is_differentiable(Polynomial([(m, c)]))}
    atoms = [atom for monomial in rough for atom, power in monomial if power == len(monomial) == 1]
    if len(atoms) < len(rough) or len({c > 0 for c in rough.values()}) != 1:
        return False
    return all(map(_is_convex_atom, atoms)) and any(
        (atom.op == "max" and all(part.is_of_degree(1) for part in atom.inner))
        or (atom.op == "sqrt" and least(atom.inner[0]) == 0)
        for atom in atoms
    )


def _is_convex_atom(atom: Atom) -> bool:
    match atom.op:
        case "max" | "exp":
            return all(map(is_convex, atom.inner))
        case "sqrt":  # the norm of an affine function
            return atom.inner[0].is_of_degree(2)
        case "log":  # of a sum of exponentials
            terms = atom.inner[0].terms
            return min(terms.values()) > 0 and all(
                factor.op == "exp" and _is_convex_atom(factor) for monomial in terms for factor, _ in monomial
            )
    return False


@lru_cache(maxsize=2_000)
def is_convex(function: Polynomial) -> bool:
    """As a convex quadratic plus convex terms."""
    quadratic, others = _split(function)
    for monomial, c in others.items():
        factors = [(atom, power) for atom, power in monomial if atom.op != "constant"]
        scale = Polynomial([(monomial - set(factors), c)])
        if not factors or (len(factors) == 1 and factors[0][0].op == "coordinate" and factors[0][1] == 1):
            continue
        (atom, power), *more = factors
        if more or not is_positive(scale, False):
            return False
        if atom.op == "coordinate":
            if power % 2:
                return False
        elif not _is_convex_atom(atom) or (power > 1 and not _is_positive_atom(atom, False)):
            return False
    return spectra.is_definite(hessian(quadratic, list(quadratic.atoms)))


def _exclude_each_other(one: Polynomial, other: Polynomial) -> bool:
    """Whether two affine functions are never both positive."""
    x = next(iter(one.atoms))
    ratio = -other.coefficient(x) / one.coefficient(x)
    total = constant(ratio) * one + other
    return ratio > 0 and total.terms.keys() <= {UNIT} and total.coefficient() <= 0


def _pieces(function: Polynomial) -> Iterator[Polynomial]:
    """Polynomials, one of which it is near almost every point."""
    ramps = {atom: ramp for atom in function.atoms if (ramp := ramp_of(atom)) and ramp.is_of_degree(1)}
    if len(ramps) > _MOST_RAMPS:
        raise OutOfReach
    for choice in itertools.product((False, True), repeat=len(ramps)):
        rising = dict(zip(ramps, choice, strict=True))
        sides = [ramp if rising[atom] else -ramp for atom, ramp in ramps.items()]
        if not any(itertools.starmap(_exclude_each_other, itertools.combinations(sides, 2))):
            yield function.composed({atom: ramps[atom] if rising[atom] else Polynomial() for atom in ramps})


@lru_cache(maxsize=2_000)
def _hessians(function: Polynomial, coordinates: tuple[Atom, ...]) -> list[Grid]:
    pieces = list(_pieces(function)) if is_differentiable(function) else []
    return [hessian(p, coordinates) for p in pieces] if all(p.is_of_degree(2) for p in pieces) else []


def curvature(function: Polynomial, coordinates: tuple[Atom, ...]) -> tuple[Value, Value] | None:
    """Bounds on the second derivative along every line, if it is differentiable and quadratic in pieces.

    Those of a quadratic are attained.
    """
    if not (hessians := _hessians(function, coordinates)):
        return None
    lowest = reduce(values.smaller, [spectra.eigenvalue(H, 0) for H in hessians])
    return lowest, reduce(values.larger, [spectra.eigenvalue(H, H.rows - 1) for H in hessians])


def steepness(function: Polynomial) -> Value:
    """A Lipschitz constant. That of an affine function is the least."""
    quadratic, others = _split(function)
    if quadratic.degree > 1:
        raise OutOfReach
    slopes = {(i, 0): quadratic.coefficient(x) for i, x in enumerate(quadratic.atoms)}
    total = length(Grid(len(slopes), 1, slopes))
    for monomial, c in others.items():
        (atom, power), *more = monomial
        if more or power > 1:
            raise OutOfReach
        total = values.add(total, values.multiply(abs(c), _steepness_of_atom(atom)))
    return total


def _steepness_of_atom(atom: Atom) -> Value:
    if atom.op in ("max", "constant"):
        return reduce(values.larger, map(steepness, atom.inner), values.ZERO)
    if atom.op == "sqrt" and (inner := atom.inner[0]).is_of_degree(2):
        H = hessian(inner, list(inner.atoms))
        return values.power(values.multiply(values.HALF, spectra.eigenvalue(H, H.rows - 1)), values.HALF)
    raise OutOfReach
