"""Fourier-Motzkin elimination, which finds weights with which linear inequalities add up to a falsehood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from math import gcd
from typing import NamedTuple, TypeVar

_Key = TypeVar("_Key")
_MAX_ROWS = 150


class Row(NamedTuple):
    """Says that `constant` plus these multiples of the unknowns is at least 0."""

    multiples: Mapping[Hashable, int]
    constant: int
    is_strict: bool
    weights: Mapping[int, int]  # of the given rows, by position, of which it is the sum


def conflict(rows: Sequence[Row]) -> Mapping[int, int] | None:
    """None if the rows may all hold, or if there would be too many."""
    while len(rows) <= _MAX_ROWS:
        for row in rows:
            if not row.multiples and (row.constant < 0 or (row.constant == 0 and row.is_strict)):
                return row.weights
        rows = _strongest(rows)
        rising = Counter(unknown for row in rows for unknown, k in row.multiples.items() if k > 0)
        falling = Counter(unknown for row in rows for unknown, k in row.multiples.items() if k < 0)
        # An unknown that is bounded on one side only can satisfy all its rows.
        if one_sided := rising.keys() ^ falling.keys():
            rows = [row for row in rows if one_sided.isdisjoint(row.multiples)]
            continue
        if not rows:
            return None
        unknown = min(rising, key=lambda u: (rising[u] - 1) * (falling[u] - 1))
        lower = [row for row in rows if row.multiples.get(unknown, 0) > 0]
        upper = [row for row in rows if row.multiples.get(unknown, 0) < 0]
        rows = [row for row in rows if unknown not in row.multiples]
        rows += [_without(unknown, one, other) for one in lower for other in upper]
    return None


def _strongest(rows: Sequence[Row]) -> list[Row]:
    """Of those that differ only in their constants, one is enough."""
    best: dict[Hashable, tuple[Row, int]] = {}
    for row in sorted(rows, key=lambda row: len(row.weights)):
        if scale := gcd(*row.multiples.values()):
            key = frozenset((unknown, k // scale) for unknown, k in row.multiples.items())
            other, its_scale = best.setdefault(key, (row, scale))
            if (row.constant * its_scale, other.is_strict) < (other.constant * scale, row.is_strict):
                best[key] = row, scale
    return [row for row, _ in best.values()]


def _without(unknown: Hashable, lower: Row, upper: Row) -> Row:
    a, b = -upper.multiples[unknown], lower.multiples[unknown]
    a, b = a // gcd(a, b), b // gcd(a, b)

    def combined(left: Mapping[_Key, int], right: Mapping[_Key, int]) -> dict[_Key, int]:
        return {key: k for key in {**left, **right} if (k := a * left.get(key, 0) + b * right.get(key, 0))}

    return Row(
        combined(lower.multiples, upper.multiples),
        a * lower.constant + b * upper.constant,
        lower.is_strict or upper.is_strict,
        combined(lower.weights, upper.weights),
    )
