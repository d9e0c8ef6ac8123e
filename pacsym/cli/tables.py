"""The commands that read a CSV table: `pacsym vc` a class, and `pacsym radon` a set of points."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pacsym.cli import options
from pacsym.cli.console import note
from pacsym.cli.usage import command
from pacsym.errors import InputError, Place

if TYPE_CHECKING:
    from pacsym.spreadsheets.values import ValueTable

_header = click.option(
    "--header/--no-header",
    default=None,
    help="Whether the first row holds names. By default it does if all its cells are words.",
)
_columns = click.option(
    "--columns", metavar="LIST", help="The columns that hold values, from 1, such as 2-4,6."
)
_encoding = options.encoding_option(help="Of the file, such as cp1252 or utf-16.")


@command()
@click.argument("path", type=options.PATH, metavar="CLASS.csv", help="A row a hypothesis, a column a point.")
@options.as_json
@_header
@_columns
@_encoding
@click.option(
    "--growth/--no-growth",
    "with_growth",
    default=True,
    help="Compute the growth function, which takes longer.",
)
def vc(
    path: Path, as_json: bool, header: bool | None, columns: str | None, encoding: str, with_growth: bool
) -> None:
    """Find the VC dimension and growth function of a finite class."""
    from pacsym.models.finite_class import FiniteClass
    from pacsym.models.growth_search import MAX_POINTS, sauer_bound
    from pacsym.spreadsheets.values import TableFile, read_labels

    table, rows = read_labels(TableFile(path, encoding, header, columns), MAX_POINTS)
    _note_left_out(table)
    hypotheses = FiniteClass.from_rows(rows)
    try:
        shattered = hypotheses.largest_shattered_set()
        growth = hypotheses.growth() if with_growth else None
    except InputError as error:
        raise InputError(error.cause, Place(str(path)), error.hint) from None
    names = table.column_names and [table.column_names[point] for point in shattered]
    if as_json:
        result = {"dimension": len(shattered), "shattered": shattered, "growth": growth, "names": names}
        return print(json.dumps(result | {"points": hypotheses.points, "hypotheses": len(hypotheses)}))
    print(f"Points: {hypotheses.points}. Rows: {len(rows):,}. Distinct hypotheses: {len(hypotheses):,}.")
    print(f"VC dimension: {len(shattered)}")
    named = f", named {', '.join(map(repr, names))}" if names else ""
    print(f"Shattered: {{{', '.join(map(str, shattered))}}} (points from 0){named}")
    if growth:
        lines = [("m", "growth", "Sauer's bound")]
        for m, count in enumerate(growth):
            lines.append((str(m), f"{count:,}", f"{sauer_bound(m, len(shattered)):,}"))
        width = max(len(bound) for _, _, bound in lines)
        print("", *(f"{m:>2}  {count:>7}  {bound:>{width}}" for m, count, bound in lines), sep="\n")


@command()
@click.argument("path", type=options.PATH, metavar="POINTS.csv", help="A row a point, a column a coordinate.")
@options.as_json
@_header
@_columns
@_encoding
def radon(path: Path, as_json: bool, header: bool | None, columns: str | None, encoding: str) -> None:
    """Split points into two parts whose convex hulls meet."""
    from pacsym.models.geometry import MAX_DIMENSION, radon_partition
    from pacsym.spreadsheets.values import TableFile, read_numbers

    table, points = read_numbers(TableFile(path, encoding, header, columns), MAX_DIMENSION)
    _note_left_out(table)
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


def _note_left_out(table: ValueTable) -> None:
    """Row names at the left go without saying. Any other column that is not read does not."""
    for column in table.left_out if table.file.columns is None else ():
        if column > min(table.left_out[0], table.columns[0]):
            note(f"column {column + 1} names or labels the rows, and is left out")
