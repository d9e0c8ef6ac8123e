"""Every class on a few points at once. A class is a truth table: bit h says that hypothesis h belongs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from pacsym.models.exhaustive.plan import Findings, Plan
from pacsym.models.finite_class import bits, mask_of, members

Tables = NDArray[np.uint32]
Flags = NDArray[np.bool_]
Counts = NDArray[np.int16]


class Classes:
    """A batch of classes. Arrays by subset have one row a mask of points, and one column a class."""

    def __init__(self, points: int, tables: Tables) -> None:
        self.points = points
        self.tables = tables
        self.sizes: Counts = np.bitwise_count(tables).astype(np.int16)
        everything = (1 << points) - 1
        # The cylinder over a subset holds each labelling that agrees there with some hypothesis.
        cylinders = np.empty((everything + 1, len(tables)), dtype=np.uint32)
        cylinders[everything] = tables
        for subset in reversed(range(everything)):
            point = members(everything ^ subset)[0]
            cylinders[subset] = cylinders[subset | 1 << point] | _flip(cylinders[subset | 1 << point], point)
        self.subset_sizes: Counts = np.bitwise_count(np.arange(everything + 1)).astype(np.int16)[:, None]
        self.labellings: Counts = np.bitwise_count(cylinders).astype(np.int16) >> points - self.subset_sizes
        self.shattered: Flags = self.labellings == 1 << self.subset_sizes

    def dimensions(self) -> Counts:
        dimensions: Counts = (self.shattered * self.subset_sizes).max(axis=0)
        return dimensions


def _flip(tables: Tables, point: int) -> Tables:
    zero_there = np.uint32(mask_of(h for h in range(32) if not h >> point & 1))
    shift = np.uint32(1 << point)
    return np.asarray((tables & zero_there) << shift | tables >> shift & zero_there, dtype=np.uint32)


@cache
def four_point_orbits() -> list[int]:
    """The least class of each orbit under renaming the 4 points and flipping their labels."""
    tables = np.arange(1 << 16, dtype=np.uint32)
    least = tables.copy()
    for order in permutations(range(4)):
        moved = np.zeros_like(tables)
        for h in range(16):
            moved |= (tables >> h & 1) << mask_of(order[point] for point in members(h))
        for step in range(1, 17):  # A Gray code reaches each set of flips in one more flip.
            np.minimum(least, moved, out=least)
            moved = _flip(moved, members(step)[0] % 4)
    return sorted(set(least.tolist()))


def describe(table: int, points: int) -> str:
    return "H = {" + ", ".join(bits(h, points) for h in members(table)) + "}"


def on_every_class(
    statement: str, claims: Callable[[Classes], Mapping[str, Flags]], larger: bool, least_points: int = 1
) -> Plan[tuple[int, int]]:
    """Check the named claims on every class of 4 points or fewer, and if `larger` on 5 points.

    On 5 points, the hypotheses that label the last point 1 form a class on the other 4. The claims do not
    change when those 4 are renamed or flipped, so one class of each orbit stands for that half.
    """

    def examine(group: tuple[int, int]) -> Findings:
        points, upper_half = group
        tables = np.arange(1 << (1 << min(points, 4)), dtype=np.uint32) | np.uint32(upper_half << 16)
        batch = Classes(points, tables)
        results = claims(batch)
        failing = np.flatnonzero(~np.all(list(results.values()), axis=0))
        yield len(tables) - len(failing)
        if len(failing):
            smallest = failing[batch.sizes[failing].argmin()]
            claim = next(claim for claim, holds in results.items() if not holds[smallest])
            yield f"{describe(int(tables[smallest]), points)} breaks: {claim}"

    groups = [(points, 0) for points in range(least_points, 5)]
    if larger:
        groups += [(5, upper_half) for upper_half in four_point_orbits()]
    size = "every class on up to " + ("5 points, up to symmetry" if larger else "4 points")
    return Plan(statement, size, groups, examine)
