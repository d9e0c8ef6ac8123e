"""Radon's theorem and the VC dimension of half-spaces."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, product

from pacsym.models.exhaustive.plan import Findings, Plan, listed
from pacsym.models.geometry import (
    Point,
    corner_separator,
    radon_partition,
    rational_matrix,
    separating_halfspace,
    simplex_corners,
)

# A dimension, and the number of values of each coordinate.
Grid = tuple[int, int]


def _grid(dimension: int, side: int) -> list[tuple[int, ...]]:
    return [point[::-1] for point in product(range(side), repeat=dimension)]


def _named(grids: Sequence[Grid]) -> str:
    return ", ".join(f"{{0..{side - 1}}}^{dimension}" for dimension, side in grids)


def _shown(points: Sequence[Point]) -> str:
    return ", ".join(map(listed, points))


def radon(larger: bool) -> Plan[Grid]:
    def examine(grid: Grid) -> Findings:
        dimension = grid[0]
        for points in combinations_with_replacement(_grid(*grid), dimension + 2):
            found = radon_partition(points)
            splits = sorted(found.parts[0] + found.parts[1]) == list(range(len(points)))
            convex = min(found.weights) >= 0 and all(
                sum(found.weights[i] for i in part) == 1
                and tuple(sum(found.weights[i] * points[i][k] for i in part) for k in range(dimension))
                == found.point
                for part in found.parts
            )
            yield 1 if splits and convex else _shown(points)

    grids = [(1, 8), (2, 5), (3, 2)] if larger else [(1, 5), (2, 3), (3, 2)]
    statement = "Any n + 2 points of R^n split into two parts whose convex hulls meet"
    return Plan(statement, f"all points of {_named(grids)}, repeats included", grids, examine)


def halfspace_upper(larger: bool) -> Plan[Grid]:
    def examine(grid: Grid) -> Findings:
        for points in combinations(_grid(*grid), grid[0] + 2):
            first, _ = radon_partition(points).parts
            labels = [i in first for i in range(len(points))]
            yield f"{_shown(points)} with part {first}" if separating_halfspace(points, labels) else 1

    grids = [(1, 8), (2, 4), (3, 2)] if larger else [(1, 5), (2, 3), (3, 2)]
    statement = "No half-space separates the Radon parts of n + 2 points of R^n"
    return Plan(statement, f"all distinct points of {_named(grids)}", grids, examine)


def halfspace_lower(larger: bool) -> Plan[int]:
    def examine(dimension: int) -> Findings:
        corners = simplex_corners(dimension)
        for labels in product((0, 1), repeat=dimension + 1):
            separator = corner_separator(labels)
            solves = [separator.margin(corner) for corner in corners] == [2 * b - 1 for b in labels]
            yield 1 if solves else f"n = {dimension}, labels {labels}"

    most = 14 if larger else 8
    statement = "For each labelling of 0, e1, ..., en, the system w.x - a = +1 or -1 has a solution"
    return Plan(statement, f"every labelling, for n up to {most}", range(1, most + 1), examine)


def halfspace_lower_as_printed(larger: bool) -> Plan[Grid]:
    def examine(grid: Grid) -> Findings:
        for points in combinations(_grid(*grid), grid[0] + 1):
            system = [(*point, -1) for point in points]
            for labels in product((1, 0), repeat=len(points)):
                augmented = [(*row, 2 * label - 1) for row, label in zip(system, labels, strict=True)]
                solvable = rational_matrix(augmented).rank() == rational_matrix(system).rank()
                yield 1 if solvable else f"{_shown(points)} labelled {labels}: the system has no solution"

    grids = [(1, 3), (2, 2), (2, 3)]
    statement = "For any n + 1 labelled points of R^n, the system w.x - a = +1 or -1 has a solution"
    return Plan(statement, f"all distinct points of {_named(grids)}", grids, examine)
