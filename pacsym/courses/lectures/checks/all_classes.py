"""Every class on a few points at once. A class is a truth table: bit h says that hypothesis h belongs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, partial, wraps
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from pacsym.models.checks import Findings, FiniteCheck, finite_check
from pacsym.models.masks import bits, mask_of, members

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


Claims = Callable[[Classes], Mapping[str, Flags]]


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


def on_every_class(least_points: int = 1) -> Callable[[Claims], FiniteCheck]:
    """Makes a check of some named claims, on every class of 4 points or fewer, or else of 5.

    On 5 points, the hypotheses that label the last point 1 form a class on the other 4. The claims do not
    change when those 4 are renamed or flipped, so one class of each orbit stands for that half.
    """

    def examine(claims: Claims, most: int, note: str) -> Findings:
        for points in range(least_points, most + 1):
            for upper_half in four_point_orbits() if points == 5 else [0]:
                tables = np.arange(1 << (1 << min(points, 4)), dtype=np.uint32) | np.uint32(upper_half << 16)
                batch = Classes(points, tables)
                results = claims(batch)
                failing = np.flatnonzero(~np.all(list(results.values()), axis=0))
                yield len(tables) - len(failing)
                if len(failing):
                    smallest = failing[batch.sizes[failing].argmin()]
                    claim = next(claim for claim, holds in results.items() if not holds[smallest])
                    yield f"{describe(int(tables[smallest]), points)} breaks: {claim}"

    size = "every class on up to {most} points{note}"
    check = finite_check(size, most=(4, 5), note=("", ", up to symmetry"))
    return lambda claims: check(wraps(claims)(partial(examine, claims)))
