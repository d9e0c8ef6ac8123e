"""`pacsym radon`: a Radon partition of the points in a CSV file."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from pacsym.cli import options
from pacsym.cli.vc import Columns, Encoding, Header, note_left_out
from pacsym.errors import InputError, Place


def radon(
    path: Annotated[Path, typer.Argument(metavar="POINTS.csv", help="A row a point, a column a coordinate.")],
    as_json: options.Json = False,
    header: Header = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8-sig",
) -> None:
    """Split points into two parts whose convex hulls meet."""
    from pacsym.models.geometry import MAX_DIMENSION, radon_partition
    from pacsym.spreadsheets.values import TableFile, read_numbers

    table, points = read_numbers(TableFile(path, encoding, header, columns), MAX_DIMENSION)
    note_left_out(table)
    try:
        found = radon_partition(points)
    except InputError as error:
        hint = error.hint
        if table.delimiter == "," and (len(points), len(points[0])) == (3, 2):
            hint += "; if these are three numbers with decimal commas, end each row with a semicolon"
        raise InputError(error.cause, Place(str(path)), hint) from None
    point, weights = list(map(str, found.point)), list(map(str, found.weights))
    if as_json:
        print(json.dumps({"parts": found.parts, "point": point, "weights": weights}))
        return
    print(f"{len(points):,} points in dimension {len(point)}, numbered from 0.")
    print(f"Common point: ({', '.join(point)})")
    for number, part in enumerate(found.parts, 1):
        print(f"Part {number}: {{{', '.join(map(str, part))}}}")
        for row in part:
            if found.weights[row]:
                name = f" {table.row_names[row]!r}" if table.row_names else ""
                print(f"  weight {weights[row]} on point {row}{name} = ({', '.join(map(str, points[row]))})")
