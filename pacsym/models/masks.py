"""Sets of points as integers: bit i says whether point i belongs."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache


def mask_of(points: Iterable[int]) -> int:
    return sum(1 << point for point in set(points))


@lru_cache(maxsize=1024)
def members(mask: int) -> tuple[int, ...]:
    return tuple(point for point in range(mask.bit_length()) if mask >> point & 1)


def bits(mask: int, width: int) -> str:
    """The labels of a hypothesis, point 0 first."""
    return "".join(str(mask >> point & 1) for point in range(width))


def bits_of_each(masks: Iterable[int], width: int) -> str:
    return "{" + ", ".join(bits(mask, width) for mask in masks) + "}"
