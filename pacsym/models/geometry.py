"""Radon partitions and half-spaces, in exact arithmetic."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm, log10
from typing import Any

from flint import fmpq, fmpq_mat

from pacsym.errors import InputError, InternalError

MAX_DIMENSION = 64
# The digits of a determinant of the system, which decide its cost.
MAX_SOLUTION_DIGITS = 2000

Point = Sequence[Fraction | int]


@dataclass(frozen=True)
class RadonPartition:
    """Two parts whose hulls share `point`. Over each part, the `weights` sum to 1 and average to it."""

    parts: tuple[tuple[int, ...], tuple[int, ...]]
    point: tuple[Fraction, ...]
    weights: tuple[Fraction, ...]


@dataclass(frozen=True)
class HalfSpace:
    """The points x with normal . x >= offset."""

    normal: tuple[Fraction | int, ...]
    offset: Fraction | int

    def margin(self, point: Point) -> Fraction | int:
        return sum(w * x for w, x in zip(self.normal, point, strict=True)) - self.offset

    def __call__(self, point: Point) -> bool:
        return self.margin(point) >= 0


def rational_matrix(rows: Sequence[Point]) -> Any:
    return fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in rows])


def _fractions(values: Iterable[Any]) -> tuple[Fraction, ...]:
    return tuple([Fraction(int(x.p), int(x.q)) for x in values])


def _affine_dependence(points: Sequence[Point]) -> list[Any] | None:
    """A non-zero solution of sum(l_i a_i) = 0 and sum(l_i) = 0, on as early points as possible."""
    leading = points[: len(points[0]) + 2]
    system = rational_matrix([*zip(*leading, strict=True), [1] * len(leading)])
    reduced, rank = system.rref()
    free = next((i for i in range(len(leading)) if i == rank or not reduced[i, i]), None)
    if free is None:
        return None
    return [*[-reduced[i, free] for i in range(free)], fmpq(1), *[fmpq(0)] * (len(points) - free - 1)]


def _solution_digits(points: Sequence[Point]) -> float:
    """The digits of the largest entry of each equation, once its denominators are cleared, added up."""
    return sum(
        log10(1 + int(max(map(abs, equation)) * lcm(*(x.denominator for x in equation))))
        for equation in zip(*points, strict=True)
    )


def radon_partition(points: Sequence[Point]) -> RadonPartition:
    """Split the points into two parts whose convex hulls meet. Any n + 2 points of R^n allow it.

    Points may repeat or lie in a smaller flat. Those that are not needed join the second part with weight 0.
    """
    dimension = len(points[0]) if points else 0
    if not dimension or any(len(point) != dimension for point in points):
        raise InputError("the points must all have the same number of coordinates, at least one")
    if dimension > MAX_DIMENSION:
        raise InputError(f"the points have {dimension:,} coordinates; the limit is {MAX_DIMENSION}")
    needed = dimension + 2
    if _solution_digits(points[:needed]) > MAX_SOLUTION_DIGITS:
        raise InputError(
            f"the exact solution could need more than {MAX_SOLUTION_DIGITS:,} digits",
            hint="round the coordinates",
        )
    solution = _affine_dependence(points)
    if solution is None:
        raise InputError(
            f"the points are affinely independent ({len(points)} in dimension {dimension}), "
            "so no two parts have hulls that meet",
            hint=f"Radon's theorem needs {needed} points",
        )
    sign = 1 if next(filter(None, solution)) > 0 else -1
    first = tuple(i for i, value in enumerate(solution) if sign * value > 0)
    second = tuple(i for i, value in enumerate(solution) if sign * value <= 0)
    total = sum(abs(solution[i]) for i in first)
    weights = tuple(abs(value) / total for value in solution)
    shares = [
        [weight if i in part else 0 for i, weight in enumerate(weights[:needed])] for part in (first, second)
    ]
    common, other = (fmpq_mat(shares) * rational_matrix(points[:needed])).tolist()
    if common != other:
        raise InternalError("the two hulls of a Radon partition do not meet")
    return RadonPartition((first, second), _fractions(common), _fractions(weights))


def _smt_number(x: Fraction | int) -> str:
    size = f"(/ {abs(x.numerator)}.0 {x.denominator}.0)"
    return f"(- {size})" if x < 0 else size


def new_solver() -> Any:
    import z3

    return z3.SimpleSolver()


def separating_halfspace(
    points: Sequence[Point], labels: Sequence[int], solver: Any = None
) -> HalfSpace | None:
    """A half-space that holds just the points labelled 1, or None if there is none.

    To make a solver takes longer than to solve a small case, so many calls may share a `new_solver()`.
    """
    names = [f"w{axis}" for axis in range(len(points[0]) + 1)]  # the last is the offset
    script = [f"(declare-const {name} Real)" for name in names]
    for point, label in zip(points, labels, strict=True):
        signed = [x if label else -x for x in (*point, -1)]
        margin = " ".join(f"(* {_smt_number(x)} {name})" for x, name in zip(signed, names, strict=True))
        # On finitely many points a strict separation can be scaled to a margin of 1.
        script.append(f"(assert (>= (+ {margin}) 1.0))")
    if solver is None:
        return _solved(new_solver(), "".join(script), names)
    with solver:  # which then forgets this case
        return _solved(solver, "".join(script), names)


def _solved(solver: Any, script: str, names: Sequence[str]) -> HalfSpace | None:
    import z3

    solver.add(z3.parse_smt2_string(script))
    answer = solver.check()
    if answer == z3.unsat:
        return None
    if answer != z3.sat:
        raise InternalError(f"z3 left a linear program undecided: {solver.reason_unknown()}")
    model = solver.model()
    *weights, bias = (model.eval(z3.Real(name), model_completion=True).as_fraction() for name in names)
    return HalfSpace(tuple(weights), bias)
