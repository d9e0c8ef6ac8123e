"""Asks Clarabel for multipliers, in floats. Nothing that it says is trusted."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

Row = Mapping[Hashable, float]  # the coefficient of each unknown; that of None is the constant term
_LARGEST = 3e3  # Without a bound, a program with no solution can come as near to one as it likes.
_TOLERANCE = 2e-7
_PENALTY = 1e4


class Program(NamedTuple):
    zero: Sequence[Row]
    nonnegative: Sequence[Row]
    matrices: Sequence[Sequence[Sequence[Hashable]]]  # each is to be positive semidefinite


def solve(program: Program, costs: Row | None = None) -> dict[Hashable, float] | None:
    """Values of the unknowns, if there are any. Each inequality is given one slack, which is made least."""
    import clarabel
    import numpy
    from scipy.sparse import csc_matrix

    slack = object()
    keys = [key for rows in (program.zero, program.nonnegative) for row in rows for key in row]
    keys += [key for matrix in program.matrices for row in matrix for key in row]
    columns = {key: n for n, key in enumerate(dict.fromkeys([None, slack, *keys]))}
    bounds: list[Row] = [{None: _LARGEST, key: -1} for key in columns if key is not None]
    loose = [{**row, slack: 1} if None in row or len(row) > 1 else row for row in program.nonnegative]
    rows: list[Row] = [*program.zero, {slack: 1}, *bounds, *loose]
    cones = [clarabel.ZeroConeT(len(program.zero)), clarabel.NonnegativeConeT(len(rows) - len(program.zero))]
    for matrix in program.matrices:
        # Clarabel takes the upper triangle by columns, with sqrt(2) off the diagonal.
        cones.append(clarabel.PSDTriangleConeT(len(matrix)))
        for j in range(len(matrix)):
            rows += [*[{matrix[i][j]: sqrt(2)} for i in range(j)], {matrix[j][j]: 1, slack: 1}]
    table, objective = numpy.zeros((len(rows), len(columns))), numpy.zeros(len(columns))
    for n, row in enumerate(rows):
        table[n, [columns[key] for key in row]] = list(row.values())
    for key, cost in {**(costs or {}), slack: _PENALTY if costs else 1}.items():
        objective[columns[key]] = cost
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, 60
    quadratic = csc_matrix((len(columns) - 1,) * 2)
    found = clarabel.DefaultSolver(
        quadratic, objective[1:], csc_matrix(-table[:, 1:]), table[:, 0], cones, settings
    ).solve()
    is_solved = found.status in (clarabel.SolverStatus.Solved, clarabel.SolverStatus.AlmostSolved)
    return (
        dict(zip(list(columns)[1:], found.x, strict=True))
        if is_solved and (costs or found.x[0] < _TOLERANCE)
        else None
    )
