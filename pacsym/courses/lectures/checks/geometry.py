"""Radon's theorem and the VC dimension of half-spaces."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, product

from pacsym.models.checks import Findings, finite_check
from pacsym.models.distributions import tuple_text
from pacsym.models.geometry import (
    HalfSpace,
    Point,
    new_solver,
    radon_partition,
    rational_matrix,
    separating_halfspace,
)

# The braces of a set are doubled, apart from those around a limit.
_GRIDS = "{{0..{line}}}^1, {{0..{plane}}}^2, {{0..1}}^3"


def _grid(dimension: int, top: int) -> list[tuple[int, ...]]:
    return [point[::-1] for point in product(range(top + 1), repeat=dimension)]


def _shown(points: Sequence[Point]) -> str:
    return ", ".join(map(tuple_text, points))


@finite_check(f"all points of {_GRIDS}, repeats included", line=(4, 7), plane=(2, 4))
def radon(line: int, plane: int) -> Findings:
    """Any n + 2 points of R^n split into two parts whose convex hulls meet."""
    for dimension, top in enumerate((line, plane, 1), 1):
        for points in combinations_with_replacement(_grid(dimension, top), dimension + 2):
            found = radon_partition(points)
            splits = sorted(found.parts[0] + found.parts[1]) == list(range(len(points)))
            weights, common = (rational_matrix([row]).entries() for row in (found.weights, found.point))
            convex = min(found.weights) >= 0 and all(
                sum(weights[i] for i in part) == 1
                and [sum(weights[i] * points[i][k] for i in part) for k in range(dimension)] == common
                for part in found.parts
            )
            yield 1 if splits and convex else _shown(points)


@finite_check(f"all distinct points of {_GRIDS}", line=(4, 7), plane=(2, 3))
def halfspace_upper(line: int, plane: int) -> Findings:
    """No half-space separates the Radon parts of n + 2 points of R^n."""
    solver = new_solver()
    for dimension, top in enumerate((line, plane, 1), 1):
        for points in combinations(_grid(dimension, top), dimension + 2):
            first, _ = radon_partition(points).parts
            labels = [i in first for i in range(len(points))]
            separator = separating_halfspace(points, labels, solver)
            yield f"{_shown(points)} with part {first}" if separator else 1


@finite_check("every labelling, for n up to {most}", most=(8, 14))
def halfspace_lower(most: int) -> Findings:
    """For each labelling of 0, e1, ..., en, the system w.x - a = +1 or -1 has a solution."""
    for dimension in range(1, most + 1):
        corners = [[int(axis == corner) for axis in range(dimension)] for corner in range(-1, dimension)]
        for labels in product((0, 1), repeat=dimension + 1):
            at_origin, *others = (1 if label else -1 for label in labels)
            separator = HalfSpace(tuple(sign - at_origin for sign in others), -at_origin)
            solves = [separator.margin(corner) for corner in corners] == [2 * b - 1 for b in labels]
            yield 1 if solves else f"n = {dimension}, labels {labels}"


@finite_check("all distinct points of {{0..2}}^1, {{0..1}}^2, {{0..2}}^2")
def halfspace_lower_as_printed() -> Findings:
    """For any n + 1 labelled points of R^n, the system w.x - a = +1 or -1 has a solution."""
    for dimension, top in ((1, 2), (2, 1), (2, 2)):
        for points in combinations(_grid(dimension, top), dimension + 1):
            system = [(*point, -1) for point in points]
            for labels in product((1, 0), repeat=len(points)):
                augmented = [(*row, 2 * label - 1) for row, label in zip(system, labels, strict=True)]
                solvable = rational_matrix(augmented).rank() == rational_matrix(system).rank()
                yield 1 if solvable else f"{_shown(points)} labelled {labels}: the system has no solution"
