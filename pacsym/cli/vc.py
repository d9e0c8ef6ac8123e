"""`pacsym vc`: the VC dimension and growth function of a class in a CSV file."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pacsym.cli import options
from pacsym.errors import InputError, Place

if TYPE_CHECKING:
    from pacsym.spreadsheets.values import ValueTable

Header = Annotated[
    bool | None,
    typer.Option(
        "--header/--no-header",
        help="Whether the first row holds names. By default it does if all its cells are words.",
    ),
]
Columns = Annotated[
    str | None,
    typer.Option(metavar="LIST", help="The columns that hold values, from 1, such as 2-4,6."),
]
Encoding = Annotated[str, typer.Option("--encoding", help="Of the file, such as cp1252 or utf-16.")]


def vc(
    path: Annotated[Path, typer.Argument(metavar="CLASS.csv", help="A row a hypothesis, a column a point.")],
    as_json: options.Json = False,
    header: Header = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8-sig",
    with_growth: Annotated[
        bool, typer.Option("--growth/--no-growth", help="Compute the growth function, which takes longer.")
    ] = True,
) -> None:
    """Find the VC dimension and growth function of a finite class."""
    from pacsym.models.finite_class import FiniteClass
    from pacsym.models.growth_search import MAX_POINTS, sauer_bound
    from pacsym.spreadsheets.values import TableFile, read_labels

    table, rows = read_labels(TableFile(path, encoding, header, columns), MAX_POINTS)
    note_left_out(table)
    hypotheses = FiniteClass.from_rows(rows)
    try:
        shattered = hypotheses.largest_shattered_set()
        growth = hypotheses.growth() if with_growth else None
    except InputError as error:
        raise InputError(error.cause, Place(str(path)), error.hint) from None
    names = table.column_names and [table.column_names[point] for point in shattered]
    if as_json:
        result = {"dimension": len(shattered), "shattered": shattered, "growth": growth}
        print(
            json.dumps(result | {"names": names, "points": hypotheses.points, "hypotheses": len(hypotheses)})
        )
        return
    print(f"Points: {hypotheses.points}. Rows: {len(rows):,}. Distinct hypotheses: {len(hypotheses):,}.")
    print(f"VC dimension: {len(shattered)}")
    points = "{" + ", ".join(map(str, shattered)) + "}"
    print(
        f"Shattered: {points} (points from 0)" + (f", named {', '.join(map(repr, names))}" if names else "")
    )
    if growth:
        lines = [("m", "growth", "Sauer's bound")]
        lines += [
            (str(m), f"{count:,}", f"{sauer_bound(m, len(shattered)):,}") for m, count in enumerate(growth)
        ]
        width = max(len(bound) for _, _, bound in lines)
        print("", *(f"{m:>2}  {count:>7}  {bound:>{width}}" for m, count, bound in lines), sep="\n")


def note_left_out(table: ValueTable) -> None:
    """Row names at the left go without saying. Any other column that is not read does not."""
    for column in table.left_out if table.file.columns is None else ():
        if column > min(table.left_out[0], table.columns[0]):
            print(f"note: column {column + 1} names or labels the rows, and is left out", file=sys.stderr)
