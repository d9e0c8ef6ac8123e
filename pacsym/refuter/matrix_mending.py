"""Solves an assumption on vectors or matrices for one cell of a draft, where it is linear in that cell."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, cast

from flint import fmpq

from pacsym.numeric import values
from pacsym.numeric.grids import NUMBERS, Grid
from pacsym.numeric.objects import to_datum, to_value, zero_of
from pacsym.numeric.points import Datum, Matrix, Position
from pacsym.numeric.vectors.spectra import solution
from pacsym.refuter.matrix_entries import is_symmetric, positions_of, scaled
from pacsym.refuter.model_drafts import Cell, Draft
from pacsym.refuter.model_entries import is_small
from pacsym.terms.shapes import is_matrix
from pacsym.terms.term import Term, app, free_variables
from pacsym.terms.types import REAL

_CELLS_TRIED = 2
_MOST_UNKNOWNS = 16


def _goals(draft: Draft, atom: Term) -> Iterator[tuple[Term, Grid | None]]:
    """Terms, each with a value that may make the atom true. None stands for 0."""
    match atom.op, atom.args:
        case "same", (left, right) if is_matrix(left):
            yield app("plus", left, app("scale", -1, right)), None
        case "=", (left, right):
            yield left - right, None
        case "psd" | "pd", (A,):
            yield A, to_value(draft.entries.matrices().draw(zero_of(A.type, draft.entries.types), atom.op))
        case "forall", (z, body) if is_matrix(z) and body.op == "<=":  # some vector is to be a minimiser
            for u in (v for v in free_variables(atom) if v.type is z.type):
                yield app("gradient", z, body.args[1] - body.args[0], u), None


def solve(draft: Draft, atom: Term, value_of: Callable[[Term], Any]) -> bool:
    """Whether it made the atom true. If not, the draft is as it was."""
    random = draft.entries.random
    for term, target in _goals(draft, atom):

        def residual(term: Term = term, target: Grid | None = target) -> dict[Position, fmpq] | None:
            found = value_of(term)
            found = NUMBERS.minus(found, target) if found and target else found
            parts = (
                {**found.entries, (-1, -1): found.shift or values.ZERO}
                if isinstance(found, Grid)
                else {(0, 0): found}
            )
            return parts if all(isinstance(x, fmpq) for x in parts.values()) else None

        if (start := residual()) is None:
            continue
        cells = [c for c in dict.fromkeys(draft.cells_behind(term)) if _has_unknowns(draft, c)]
        for cell in random.sample(cells, min(len(cells), _CELLS_TRIED)):
            old = draft.cells[cell]
            if (new := _solved(draft, cell, start, residual)) is not None:
                draft.cells[cell] = new
                if value_of(atom) is True:
                    return True
            draft.cells[cell] = old
    return False


def _has_unknowns(draft: Draft, cell: Cell) -> bool:
    value = draft.cells.get(cell)
    is_real = isinstance(value, int | Fraction) and cell.variable.type.result.value is REAL
    return is_real or (isinstance(value, Matrix) and len(positions_of(value)) <= _MOST_UNKNOWNS)


def _moved(start: Any, amount: fmpq, step: Any) -> Any:
    if isinstance(start, Grid):
        return NUMBERS.plus(start, NUMBERS.scale(amount, step))
    return start + amount * step


def _solved(
    draft: Draft, cell: Cell, start: dict[Position, fmpq], residual: Callable[[], dict[Position, fmpq] | None]
) -> Datum | None:
    """One step of Newton's method, with differences for slopes."""
    old: Any = to_value(cast(Datum, draft.cells[cell]))
    steps: list[Any] = [values.ONE]
    if isinstance(A := draft.cells[cell], Matrix):
        is_mirrored = cell.variable in draft.signature.kinds and is_symmetric(A)
        groups = [
            {(i, j), (j, i)} if is_mirrored else {(i, j)}
            for i, j in positions_of(A)
            if i <= j or not is_mirrored
        ]
        steps = [Grid(A.rows, A.columns, dict.fromkeys(group, values.ONE)) for group in groups]
        draft.entries.random.shuffle(steps)
        steps += [Grid(A.rows, A.columns, {}, values.ONE)] * (A.is_large and A.rows == A.columns)
    ends = []
    for step in steps:
        draft.cells[cell] = to_datum(_moved(old, values.ONE, step))
        if (end := residual()) is None:
            return None
        ends.append(end)
    rows = [
        [*[end.get(at, values.ZERO) - here for end in ends], -here]
        for at in sorted(set(start).union(*ends))
        for here in [start.get(at, values.ZERO)]
    ]
    if (amounts := solution(rows)) is None:
        return None
    for amount, step in zip(amounts, steps, strict=True):
        old = _moved(old, amount, step)
    new = to_datum(old)
    numbers = [x for _, x in new.entries] if isinstance(new, Matrix) else [new]
    return new if all(isinstance(x, int | Fraction) and is_small(x) for x in numbers) else None


def knob(A: Matrix, draft: Draft) -> tuple[int | Fraction, Callable[[int | Fraction], Matrix]]:
    """A number in the matrix, and the matrix for another: a factor on all of it, or one entry."""
    random, entries = draft.entries.random, dict(A.entries)
    if entries and random.random() < 0.5:
        return 1, lambda t: scaled(A, t)
    position = random.choice(positions_of(A))
    return entries.get(position, 0), lambda t: A.with_entries(entries | {position: t})
