"""Matrices while they are computed with: a few entries, plus a multiple of the identity if they are large.

So a size of a million costs nothing. The entries are numbers, or polynomials in the entries of a variable.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from flint import fmpq

from pacsym.numeric import values
from pacsym.numeric.points import LONGEST_LISTED, Position

LINEAR_OPERATORS = frozenset({"plus", "scale", "times", "transpose", "dot"})


@dataclass(frozen=True, eq=False)
class Grid:
    rows: int
    columns: int
    entries: dict[Position, Any]  # the others are 0
    shift: Any = None  # added all along the diagonal

    def mapped(self, change: Callable[[Any], Any]) -> Grid:
        entries = {position: change(x) for position, x in self.entries.items()}
        return Grid(self.rows, self.columns, entries, None if self.shift is None else change(self.shift))


class Ring(NamedTuple):
    """The arithmetic of entries, and with it that of matrices."""

    add: Callable[[Any, Any], Any]
    multiply: Callable[[Any, Any], Any]
    is_zero: Callable[[Any], bool]  # by its looks
    constant: Callable[[fmpq], Any]

    def total(self, items: Iterable[Any]) -> Any:
        result = self.constant(values.ZERO)
        for item in items:
            result = self.add(result, item)
        return result

    def grid(self, rows: int, columns: int, parts: Iterable[tuple[Position, Any]], shift: Any = None) -> Grid:
        """Parts at the same position add up."""
        entries: dict[Position, Any] = {}
        for position, x in parts:
            entries[position] = self.add(entries[position], x) if position in entries else x
        kept = {position: x for position, x in entries.items() if not self.is_zero(x)}
        return Grid(rows, columns, kept, None if shift is None or self.is_zero(shift) else shift)

    def at(self, A: Grid, i: int, j: int) -> Any:
        entry = A.entries[i, j] if (i, j) in A.entries else self.constant(values.ZERO)
        return entry if i != j or A.shift is None else self.add(entry, A.shift)

    def nonzero_entries(self, A: Grid) -> list[Any]:
        """Each value that is not plainly 0 is among these, at least once."""
        is_seen = A.shift is not None and sum(i == j for i, j in A.entries) < A.rows
        return [self.at(A, i, j) for i, j in A.entries] + [A.shift] * is_seen

    def plus(self, A: Grid, B: Grid) -> Grid:
        shift = B.shift if A.shift is None else A.shift if B.shift is None else self.add(A.shift, B.shift)
        return self.grid(A.rows, A.columns, [*A.entries.items(), *B.entries.items()], shift)

    def minus(self, A: Grid, B: Grid) -> Grid:
        return self.plus(A, self.scale(self.constant(-values.ONE), B))

    def scale(self, c: Any, A: Grid) -> Grid:
        return Grid(A.rows, A.columns, {}) if self.is_zero(c) else A.mapped(lambda x: self.multiply(c, x))

    def times(self, A: Grid, B: Grid) -> Grid:
        parts = [
            ((i, k), self.multiply(x, y))
            for (i, j), x in A.entries.items()
            for (row, k), y in B.entries.items()
            if row == j
        ]
        for one, other in ((A, B), (B, A)):
            if one.shift is not None:
                parts += [(position, self.multiply(one.shift, x)) for position, x in other.entries.items()]
        shift = None if A.shift is None or B.shift is None else self.multiply(A.shift, B.shift)
        return self.grid(A.rows, B.columns, parts, shift)

    def transpose(self, A: Grid) -> Grid:
        return Grid(A.columns, A.rows, {(j, i): x for (i, j), x in A.entries.items()}, A.shift)

    def dot(self, A: Grid, B: Grid) -> Any:
        parts = [self.multiply(x, B.entries[at]) for at, x in A.entries.items() if at in B.entries]
        for one, other in ((A, B), (B, A)):
            if one.shift is not None:
                parts += [self.multiply(one.shift, x) for (i, j), x in other.entries.items() if i == j]
        if A.shift is not None and B.shift is not None:
            parts.append(self.multiply(self.constant(fmpq(A.rows)), self.multiply(A.shift, B.shift)))
        return self.total(parts)


NUMBERS = Ring(values.add, values.multiply, values.is_zero, lambda number: number)


def identity(size: int) -> Grid:
    if size > LONGEST_LISTED:
        return Grid(size, size, {}, values.ONE)
    return Grid(size, size, {(i, i): values.ONE for i in range(size)})


def length(A: Grid) -> values.Value:
    return values.power(NUMBERS.dot(A, A), values.HALF)
