"""`pacsym vc`: the VC dimension and growth function of a class in a CSV file."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from pacsym.cli import options
from pacsym.errors import InputError, Place

Header = Annotated[
    bool | None,
    typer.Option(
        "--header/--no-header",
        help="Whether the first row holds names. By default it does if all its cells are words.",
    ),
]


def vc(
    path: Annotated[Path, typer.Argument(metavar="CLASS.csv", help="A row a hypothesis, a column a point.")],
    as_json: options.Json = False,
    header: Header = None,
    with_growth: Annotated[
        bool, typer.Option("--growth/--no-growth", help="Compute the growth function, which takes longer.")
    ] = True,
) -> None:
    """Find the VC dimension and growth function of a finite class."""
    from pacsym.models.finite_class import FiniteClass, sauer_bound
    from pacsym.models.restrictions import MAX_POINTS
    from pacsym.models.tables import read_labels

    table, rows = read_labels(path, MAX_POINTS, header)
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
    columns = "{" + ", ".join(map(str, shattered)) + "}"
    print(
        f"Shattered: {columns} (columns from 0)" + (f", named {', '.join(map(repr, names))}" if names else "")
    )
    if growth:
        lines = [("m", "growth", "Sauer's bound")]
        lines += [
            (str(m), f"{count:,}", f"{sauer_bound(m, len(shattered)):,}") for m, count in enumerate(growth)
        ]
        width = max(len(bound) for _, _, bound in lines)
        print("", *(f"{m:>2}  {count:>7}  {bound:>{width}}" for m, count, bound in lines), sep="\n")
