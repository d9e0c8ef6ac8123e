"""Classes of 0/1 hypotheses on a finite set of points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from pacsym.errors import InputError
from pacsym.models.growth_search import GrowthSearch
from pacsym.models.masks import bits_of_each, mask_of, members

Example = tuple[int, bool]


def labelled(points: int, target: int) -> list[Example]:
    """The examples that a target makes of a mask of points."""
    return [(point, bool(target >> point & 1)) for point in members(points)]


@dataclass(frozen=True)
class FiniteClass:
    """A non-empty class on the points 0, ..., `points` - 1. Bit i of a hypothesis labels point i."""

    points: int
    hypotheses: tuple[int, ...]

    def __post_init__(self) -> None:
        distinct = tuple(sorted(set(self.hypotheses)))
        if not distinct:
            raise InputError("a class needs at least one hypothesis")
        if distinct[0] < 0 or distinct[-1] >> self.points:
            raise InputError(f"a hypothesis labels more than the {self.points} points of its class")
        object.__setattr__(self, "hypotheses", distinct)

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[int]]) -> FiniteClass:
        """A row is a hypothesis and a column a point; labels are 0 and 1."""
        width = len(rows[0]) if rows else 0
        for number, row in enumerate(rows):
            if len(row) != width or not set(row) <= {0, 1}:
                raise InputError(f"row {number} is not {width} labels, each 0 or 1")
        return cls(width, tuple(sum(int(label) << i for i, label in enumerate(row)) for row in rows))

    def __len__(self) -> int:
        return len(self.hypotheses)

    def __str__(self) -> str:
        return bits_of_each(self.hypotheses, self.points)

    def restrict(self, subset: Sequence[int]) -> FiniteClass:
        """The class seen on `subset`, whose points are renumbered from 0 in the order given."""
        self._require_points(subset)
        seen = (sum((h >> point & 1) << i for i, point in enumerate(subset)) for h in self.hypotheses)
        return FiniteClass(len(subset), tuple(seen))

    def shatters(self, subset: Sequence[int]) -> bool:
        self._require_points(subset)
        mask = mask_of(subset)
        return len({h & mask for h in self.hypotheses}) == 1 << mask.bit_count()

    def shattered_sets(self) -> list[tuple[int, ...]]:
        """Every shattered set, smallest first."""
        found: list[tuple[int, ...]] = [()]
        for subset in found:  # Grows as it goes: a shattered set extends a shattered prefix.
            start = subset[-1] + 1 if subset else 0
            found += [(*subset, p) for p in range(start, self.points) if self.shatters((*subset, p))]
        return found

    def largest_shattered_set(self) -> tuple[int, ...]:
        return self._search.largest_shattered_set

    def vc_dimension(self) -> int:
        return len(self.largest_shattered_set())

    def growth(self) -> list[int]:
        """Item m is the most labellings that the class gives to any m points, from m = 0."""
        return self._search.growth()

    @cached_property
    def _search(self) -> GrowthSearch:
        return GrowthSearch(self.points, self.hypotheses)

    def _require_points(self, subset: Sequence[int]) -> None:
        if subset and not 0 <= min(subset) <= max(subset) < self.points:
            raise InputError(f"the points of this class are numbered from 0 to {self.points - 1}")


def thresholds(points: int) -> FiniteClass:
    """The indicators of x > a, on points in increasing order."""
    return FiniteClass(points, tuple(mask_of(range(cut, points)) for cut in range(points + 1)))


def intervals(points: int) -> FiniteClass:
    ends = combinations(range(points + 1), 2)
    return FiniteClass(points, (0, *(mask_of(range(left, right)) for left, right in ends)))


def all_functions(points: int) -> FiniteClass:
    return FiniteClass(points, tuple(range(1 << points)))


def at_most_ones(points: int, ones: int) -> FiniteClass:
    """The hypotheses with at most `ones` positive points. They attain Sauer's bound."""
    subsets = (subset for size in range(ones + 1) for subset in combinations(range(points), size))
    return FiniteClass(points, tuple(map(mask_of, subsets)))
