"""The search for the m points on which a class has the most labellings.

A greedy choice often meets an upper bound, which settles that m. The other sizes need every subset,
and go to the cheaper of two exact methods: masking and sorting the hypotheses, or folding the
class's truth table, whose cost does not depend on the number of hypotheses.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacsym.errors import InputError
from pacsym.models.masks import mask_of, members

MAX_POINTS = 64
MAX_FOLDED_POINTS = 24
# Subsets times hypotheses: several seconds of sorting.
MAX_SORTED_LABELLINGS = 10**9
# Sorting one labelling takes about as long as folding this many bits.
_BITS_PER_LABELLING = 150
# Batches of this size stay in the processor's cache.
_BATCH_BYTES = 1 << 19

Words = NDArray[np.uint64]
Tables = NDArray[np.uint8]


def sauer_bound(size: int, dimension: int) -> int:
    return sum(comb(size, i) for i in range(min(size, dimension) + 1))


class GrowthSearch:
    """Keeps, for each size, the most labellings found so far and the mask of the points that have them."""

    def __init__(self, points: int, hypotheses: Sequence[int]) -> None:
        if points > MAX_POINTS:
            raise InputError(f"the class has {points:,} points; the limit is {MAX_POINTS}")
        self._all_points = points
        rows = np.array(hypotheses, dtype=np.uint64)
        # A constant column, or a copy or complement of another, tells no more hypotheses apart.
        first_of: dict[bytes, int] = {bytes(len(rows)): -1}
        for point in range(points):
            first_of.setdefault(((rows ^ rows[0]) >> point & 1).astype(np.uint8).tobytes(), point)
        self._points = [point for point in first_of.values() if point >= 0]
        self._rows = np.zeros_like(rows)
        for column, point in enumerate(self._points):
            self._rows |= (rows >> point & 1) << column
        self._best = self._greedy()

    @cached_property
    def largest_shattered_set(self) -> tuple[int, ...]:
        size = 0
        while size < len(self._points) and 2 << size <= len(self._rows):
            self._settle({size + 1: 2 << size}, "VC dimension", shattered_only=True)
            if self._best[size + 1][0] < 2 << size:
                break
            size += 1
        return tuple(self._points[column] for column in members(self._best[size][1]))

    def growth(self) -> list[int]:
        dimension, count = len(self.largest_shattered_set), len(self._rows)
        ceilings = {size: min(count, sauer_bound(size, dimension)) for size in range(len(self._best))}
        self._settle(ceilings, "growth function")
        return [found for found, _ in self._best] + [count] * (self._all_points - len(self._points))

    def _greedy(self) -> list[tuple[int, int]]:
        best = [(1, 0)]
        for _ in self._points:
            count, chosen = best[-1]
            masks = [chosen | 1 << c for c in range(len(self._points)) if not chosen >> c & 1]
            if count == len(self._rows):
                best.append((count, masks[0]))
            else:
                counts = self._labellings(np.array(masks, dtype=np.uint64))
                best.append((int(counts.max()), masks[counts.argmax()]))
        return best

    def _labellings(self, masks: Words) -> NDArray[np.intp]:
        seen = masks[:, None] & self._rows
        seen.sort(axis=1)
        counts: NDArray[np.intp] = 1 + np.count_nonzero(seen[:, 1:] != seen[:, :-1], axis=1)
        return counts

    def _settle(self, ceilings: dict[int, int], goal: str, shattered_only: bool = False) -> None:
        """Make the best of each size exact, given that it cannot pass its ceiling."""
        wanted = {size: top for size, top in ceilings.items() if self._best[size][0] < top}
        if not wanted:
            return
        width = len(self._points)
        subsets = sum(comb(width, size) for size in wanted)
        sorted_work = subsets * len(self._rows)
        # Folding to `size` points goes through the tables whose last dropped point is early enough.
        folded_work = sum(
            comb(min(size, max(wanted)) + width - size, width - size) << size
            for size in range(min(wanted), width + 1)
        )
        if width <= MAX_FOLDED_POINTS and folded_work < _BITS_PER_LABELLING * sorted_work:
            table = np.zeros(max(8, 1 << width), dtype=np.uint8)
            table[self._rows] = 1
            packed = np.packbits(table, bitorder="little")[None]
            self._fold(packed, np.zeros(1, np.int64), np.zeros(1, np.int64), width, wanted)
        elif width <= MAX_FOLDED_POINTS or sorted_work <= MAX_SORTED_LABELLINGS:
            for size, ceiling in wanted.items():
                self._sort(size, ceiling)
        else:
            way_out = "" if shattered_only else ", or ask for the dimension alone (--no-growth)"
            raise InputError(
                f"the {goal} of this class needs {subsets:,} subsets times {len(self._rows):,} hypotheses, "
                f"and the limit is {MAX_SORTED_LABELLINGS:,}",
                hint=f"keep at most {MAX_FOLDED_POINTS} points{way_out}",
            )

    def _sort(self, size: int, ceiling: int) -> None:
        batch = max(1, _BATCH_BYTES // self._rows.nbytes)
        for block in _subset_blocks(len(self._points), size):
            for start in range(0, len(block), batch):
                masks = block[start : start + batch]
                counts = self._labellings(masks)
                if counts.max() > self._best[size][0]:
                    self._best[size] = int(counts.max()), int(masks[counts.argmax()])
                    if counts.max() == ceiling:
                        return

    def _fold(
        self,
        tables: Tables,
        kept: NDArray[np.int64],
        dropped: NDArray[np.int64],
        size: int,
        wanted: dict[int, int],
    ) -> None:
        """Count a batch of truth tables on `size` points, then their restrictions.

        Points are dropped in increasing order, so that each subset is reached once: a table keeps its
        first `kept` axes for good. The batch is sorted by `kept`, so the tables that may drop a given
        axis are a prefix of it. A size leaves `wanted` once it meets its ceiling.
        """
        width = len(self._points)
        if size in wanted:
            counts = np.bitwise_count(_as_words(tables, tables.shape[1])).sum(axis=1, dtype=np.uint32)
            if counts.max() > self._best[size][0]:
                self._best[size] = int(counts.max()), mask_of(range(width)) ^ int(dropped[counts.argmax()])
                if counts.max() == wanted[size]:
                    del wanted[size]
        if not wanted or size <= min(wanted):
            return
        axes = np.arange(kept[0], max(smaller for smaller in wanted if smaller < size) + 1)
        prefixes = kept.searchsorted(axes, side="right")
        child_kept = axes.repeat(prefixes)
        children = np.empty((len(child_kept), max(1, tables.shape[1] // 2)), dtype=np.uint8)
        child_dropped = np.empty_like(child_kept)
        start = 0
        for axis, prefix in zip(axes.tolist(), prefixes.tolist(), strict=True):
            _drop_axis(tables[:prefix], axis, children[start : start + prefix])
            child_dropped[start : start + prefix] = dropped[:prefix] | 1 << (axis + width - size)
            start += prefix
        batch = max(1, _BATCH_BYTES // children.shape[1])
        for start in range(0, len(children), batch):
            part = slice(start, start + batch)
            self._fold(children[part], child_kept[part], child_dropped[part], size - 1, wanted)


def _as_words(tables: Tables, run_bytes: int) -> NDArray[Any]:
    return tables.view(f"<u{min(8, run_bytes)}")


def _drop_axis(tables: Tables, axis: int, out: Tables) -> None:
    """Forget one point: OR the half of each table where it is 0 with the half where it is 1."""
    if axis < 3:
        out[:] = _byte_folds(axis)[_as_words(tables, min(2, tables.shape[1]))]
        return
    run_bytes = 1 << (axis - 3)
    run = max(1, run_bytes // 8)
    halves = _as_words(tables, run_bytes).reshape(-1, 2, run)
    result = _as_words(out, run_bytes).reshape(-1, run)
    # NumPy is slow on short inner loops, so those run down the columns instead.
    np.bitwise_or(halves[:, 0], halves[:, 1], out=result, order="F" if run <= 4 else "C")


@cache
def _byte_folds(axis: int) -> Tables:
    """For each table on 4 points, the table on 3 that forgets `axis`."""
    tables = np.arange(1 << 16, dtype="<u2").view(np.uint8)
    cells = np.unpackbits(tables, bitorder="little").reshape(-1, 2, 1 << axis)
    return np.packbits(cells[:, 0] | cells[:, 1], bitorder="little")


def _subset_blocks(width: int, size: int) -> Iterator[Words]:
    """The masks of all subsets of one size, a few thousand at a time."""
    if comb(width, size) <= 1 << 14:
        yield _subsets(width, size)
        return
    for last in range(size - 1, width):
        for block in _subset_blocks(last, size - 1):
            yield block | np.uint64(1 << last)


@cache
def _subsets(width: int, size: int) -> Words:
    if size == 0:
        return np.zeros(1, dtype=np.uint64)
    return np.concatenate(
        [_subsets(last, size - 1) | np.uint64(1 << last) for last in range(size - 1, width)]
    )
