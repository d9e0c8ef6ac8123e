"""Draws small exact vectors and matrices, of the kinds that assumptions ask for, and ones near given ones."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

from pacsym.numeric.points import HEAD, LONGEST_LISTED, Matrix, Position

_Number = int | Fraction
_Table = dict[Position, _Number]
_SQUARE_KINDS = ("any",) * 7 + ("symmetric", "symmetric", "psd", "psd", "pd", "diagonal", "orthonormal")
_KINDS = ("any",) * 8 + ("orthonormal", "sparse")
_PLAIN: list[_Number] = [0, 1, -1, 2, Fraction(1, 2)]


def is_symmetric(A: Matrix) -> bool:
    entries = dict(A.entries)
    return A.rows == A.columns and all(entries.get((j, i)) == x for (i, j), x in entries.items())


def positions_of(A: Matrix, numerals: Sequence[_Number] = ()) -> list[Position]:
    """Those that may have entries. A numeral of the claim may be an index far into a large side."""

    def indices(size: int) -> list[int]:
        far = [int(x) - 1 for x in numerals if x.denominator == 1 and HEAD < x < size]
        return list(range(size)) if size <= LONGEST_LISTED else [*range(HEAD), *far[:1]]

    return sorted({*itertools.product(indices(A.rows), indices(A.columns)), *dict(A.entries)})


@dataclass(frozen=True)
class MatrixSource:
    random: Random
    number: Callable[[], _Number]
    numerals: Sequence[_Number] = ()

    def draw(self, zero: Matrix, kind: str = "") -> Matrix:
        random, is_square = self.random, zero.rows == zero.columns
        kind = kind or random.choice(_SQUARE_KINDS if is_square else _KINDS)
        positions = positions_of(zero, self.numerals if random.random() < 0.5 else ())
        table = {position: self.number() for position in positions}
        rest = self.number() if random.random() < 0.5 else 0  # on the diagonal, past the positions
        match kind:
            case "symmetric":
                table = {(i, j): table[min(i, j), max(i, j)] for i, j in positions}
            case "psd" | "pd":
                rest = (max(rest, -rest) or 1) if kind == "pd" else 0
                table = self._squares(positions, rest)
            case "diagonal":
                table = {(i, j): x for (i, j), x in table.items() if i == j}
            case "sparse":
                table = {random.choice(positions): self.number()}
            case "simplex":
                shares = {position: random.choice((0, 1, 1, 2)) for position in positions}
                table = {at: Fraction(x, sum(shares.values())) for at, x in shares.items() if x}
            case "orthonormal":
                table, rest = self._orthonormal(positions), 1
        if not (is_square and zero.is_large):
            return zero.with_entries(table)
        table |= {(i, j): table.get((i, j), 0) - rest for i, j in positions if i == j}
        return replace(zero, shift=rest).with_entries(table)

    def _squares(self, positions: list[Position], ridge: _Number) -> _Table:
        """A sum of a few outer squares, plus a multiple of the identity."""
        indices = sorted({i for i, _ in positions})
        count = self.random.randint(int(not ridge), min(len(indices), 3))
        vectors = [{i: self.number() for i in indices} for _ in range(count)]
        return {(i, j): sum(v[i] * v[j] for v in vectors) + ridge * (i == j) for i, j in positions}

    def _orthonormal(self, positions: list[Position]) -> _Table:
        """Columns, or else rows, of a reflection with its rows shuffled. A vector has norm 1."""
        rows, columns = (sorted(set(side)) for side in zip(*positions, strict=True))
        size, random = max(len(rows), len(columns)), self.random
        mirror = [random.choice((0, 0, 1, 1, 2, -1)) for _ in range(size)]
        square, order = sum(x * x for x in mirror) or 1, random.sample(range(size), size)
        return {
            (row, column): (order[i] == j) - Fraction(2 * mirror[order[i]] * mirror[j], square)
            for (i, row), (j, column) in itertools.product(enumerate(rows), enumerate(columns))
        }

    def near(self, A: Matrix, moved: Callable[[_Number], _Number]) -> Matrix:
        """With one entry changed, and mostly its mirror image too if it is symmetric. Or else a multiple."""
        if self.random.random() < 0.15:
            return scaled(A, self.random.choice((2, Fraction(1, 2), -1)))
        entries, (i, j) = dict(A.entries), self.random.choice(positions_of(A))
        entries[i, j] = moved(entries.get((i, j), 0))
        if is_symmetric(A) and self.random.random() < 0.8:
            entries[j, i] = entries[i, j]
        return A.with_entries(entries)


def scaled(A: Matrix, factor: _Number) -> Matrix:
    return replace(A, shift=A.shift * factor).with_entries({at: x * factor for at, x in A.entries})


def balanced(zero: Matrix, outcome: int, scale: _Number) -> Matrix:
    """Over four even outcomes, up to three entries have mean 0, equal variances and no correlation."""
    signs = [(-1) ** (outcome & mask).bit_count() for mask in (1, 2, 3)]
    return zero.with_entries({at: scale * sign for at, sign in zip(positions_of(zero), signs, strict=False)})


def plainer(A: Matrix) -> Iterator[Matrix]:
    """Each is strictly plainer, so shrinking ends."""

    def rank(x: _Number) -> int:
        return _PLAIN.index(x) if x in _PLAIN else len(_PLAIN)

    def weight(B: Matrix) -> int:
        return rank(B.shift) + sum(rank(x) for _, x in B.entries)

    entries, zero = dict(A.entries), Matrix(A.rows, A.columns)
    options = [zero, zero.with_entries({(0, 0): 1}), replace(A, shift=0)]
    options += [scaled(A, 1 / Fraction(x)) for x in dict.fromkeys(entries.values())]
    for x, (i, j) in itertools.product(_PLAIN, entries):
        options.append(A.with_entries(entries | {(i, j): x}))
        options += [A.with_entries(entries | {(i, j): x, (j, i): x})] * (i < j and (j, i) in entries)
    return (B for B in dict.fromkeys(options) if weight(B) < weight(A))


def without_index(A: Matrix, row: int | None, column: int | None) -> Matrix:
    def moved(i: int, gone: int | None) -> int:
        return i - (gone is not None and i > gone)

    kept = {(moved(i, row), moved(j, column)): x for (i, j), x in A.entries if i != row and j != column}
    return Matrix(A.rows - (row is not None), A.columns - (column is not None), (), A.shift).with_entries(
        kept
    )
