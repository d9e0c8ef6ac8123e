"""Shattering, growth, and the lemmas of Sauer and Pajor."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, partial, wraps
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from pacsym.models.checks import Findings, FiniteCheck, finite_check
from pacsym.models.finite_class import FiniteClass, all_functions, at_most_ones, intervals, thresholds
from pacsym.models.formulas import conjunctions
from pacsym.models.growth_search import sauer_bound
from pacsym.models.masks import bits_of_each, mask_of, members

Tables = NDArray[np.uint32]
Flags = NDArray[np.bool_]
Counts = NDArray[np.int16]


class Classes:
    """A batch of classes. Each is a truth table: bit h says that hypothesis h belongs.

    Arrays by subset have one row a mask of points, and one column a class.
    """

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
                    yield f"H = {bits_of_each(members(int(tables[smallest])), points)} breaks: {claim}"

    size = "every class on up to {most} points{note}"
    check = finite_check(size, most=(4, 5), note=("", ", up to symmetry"))
    return lambda claims: check(wraps(claims)(partial(examine, claims)))


def _has_dimension(hypotheses: FiniteClass, expected: int, size: str) -> int | str:
    dimension = hypotheses.vc_dimension()
    return 1 if dimension == expected else f"with {size} the dimension is {dimension}"


@finite_check("1 to {most} points", most=(24, 64))
def vc_thresholds(most: int) -> Findings:
    """Thresholds have VC dimension 1."""
    return (_has_dimension(thresholds(n), 1, f"{n} points") for n in range(1, most + 1))


@finite_check("2 to {most} points", most=(16, 48))
def vc_intervals(most: int) -> Findings:
    """Intervals have VC dimension 2."""
    return (_has_dimension(intervals(n), 2, f"{n} points") for n in range(2, most + 1))


@finite_check("2 to {most} variables", most=(4, 5))
def vc_conjunctions(most: int) -> Findings:
    """Conjunctions of n >= 2 variables have VC dimension n."""
    return (_has_dimension(conjunctions(n), n, f"{n} variables") for n in range(2, most + 1))


@finite_check("1 to {most} points", most=(12, 18))
def vc_all_functions(most: int) -> Findings:
    """All functions on n points have VC dimension n, so on an infinite set it is unbounded."""
    return (_has_dimension(all_functions(n), n, f"{n} points") for n in range(1, most + 1))


@on_every_class()
def vc_finite(batch: Classes) -> dict[str, Flags]:
    """A non-empty class H has VC dimension at most floor(log2 #H)."""
    return {"2^d <= #H": (batch.sizes == 0) | (1 << batch.dimensions() <= batch.sizes)}


@on_every_class()
def shatter_bound(batch: Classes) -> dict[str, Flags]:
    """A class gives at most 2^n labellings to n points."""
    return {"#H_C <= 2^#C": np.all(batch.labellings <= 1 << batch.subset_sizes, axis=0)}


@on_every_class()
def sauer(batch: Classes) -> dict[str, Flags]:
    """A class of VC dimension d gives at most C(m,0) + ... + C(m,d) labellings to m points."""
    bounds = np.array([[sauer_bound(m, d) for d in range(6)] for m in range(6)], dtype=np.int16)
    allowed = bounds[batch.subset_sizes[:, 0]][:, batch.dimensions()]
    return {"tau(m) <= sum of C(m, i) for i <= d": np.all(batch.labellings <= allowed, axis=0)}


@finite_check("every d, on up to {most} points", most=(10, 14))
def sauer_tight(most: int) -> Findings:
    """The hypotheses with at most d positive points have dimension d and attain Sauer's bound."""
    for points in range(1, most + 1):
        for ones in range(points + 1):
            hypotheses = at_most_ones(points, ones)
            growth = hypotheses.growth()
            tight = growth == [sauer_bound(m, ones) for m in range(points + 1)]
            yield 1 if tight and hypotheses.vc_dimension() == ones else f"d = {ones}: the growth is {growth}"


@on_every_class()
def pajor(batch: Classes) -> dict[str, Flags]:
    """A class shatters at least as many sets as it has hypotheses."""
    return {"#H <= the number of shattered sets": batch.sizes <= batch.shattered.sum(axis=0)}


def _induction_steps(whole: Classes, all_shatter_the_empty_set: bool) -> dict[str, Flags]:
    """The point c that is split off is the last one, so the subsets that hold it are the upper half."""
    half = 1 << whole.points - 1
    labels_c_0, labels_c_1 = whole.tables & np.uint32((1 << half) - 1), whole.tables >> np.uint32(half)
    either = Classes(whole.points - 1, labels_c_0 | labels_c_1)
    both = Classes(whole.points - 1, labels_c_0 & labels_c_1)
    paired = Classes(whole.points, both.tables | both.tables << np.uint32(half))
    if all_shatter_the_empty_set:
        whole.shattered[0] = both.shattered[0] = paired.shattered[0] = True
    without_c, with_c = whole.shattered[:half].sum(axis=0), whole.shattered[half:].sum(axis=0)
    paired_without_c, paired_with_c = paired.shattered[:half].sum(axis=0), paired.shattered[half:].sum(axis=0)
    return {
        "on one point, #H = #{B : H shatters B}": (whole.points > 1) | (whole.sizes == without_c + with_c),
        "#H = #H0 + #H1": whole.sizes == either.sizes + both.sizes,
        "#H0 = #H_C'": either.sizes == whole.labellings[half - 1],
        "#H0 <= #{B in C' : H shatters B}": either.sizes <= without_c,
        "#H1 = #H'_C'": both.sizes == paired.labellings[half - 1],
        "#H1 <= #{B in C' : H' shatters B}": both.sizes <= paired_without_c,
        "#{B in C' : H' shatters B} = #{B in C' : H' shatters B + c}": paired_without_c == paired_with_c,
        "H1 shatters B iff H' shatters B + c": np.all(both.shattered == paired.shattered[half:], axis=0),
        "#{B : H' shatters B + c} <= #{B : H shatters B + c}": paired_with_c <= with_c,
    }


@on_every_class()
def pajor_steps(batch: Classes) -> dict[str, Flags]:
    """Each counting step of Pajor's induction holds, when only non-empty classes shatter the empty set."""
    return _induction_steps(batch, False)


@on_every_class(least_points=2)
def pajor_steps_as_printed(batch: Classes) -> dict[str, Flags]:
    """Each counting step of Pajor's induction holds, when even the empty class shatters the empty set."""
    return {step: holds | (batch.sizes == 0) for step, holds in _induction_steps(batch, True).items()}
