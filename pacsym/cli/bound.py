"""`pacsym bound`."""

from __future__ import annotations

import sys
from enum import StrEnum
from typing import Annotated

import typer

from pacsym.checker.settings import DEFAULT_TIMEOUT
from pacsym.cli import options, questions
from pacsym.errors import InputError
from pacsym.outputs.kinds import plot_format


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    LATEX = "latex"


def bound(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="With none, list the bounds.")] = None,
    settings: questions.Set = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUES", help="One row a value: d=1,2,5 or d=1..10 or d=0..50:5 or d=1..64:x2."
        ),
    ] = None,
    table_format: Annotated[Format, typer.Option("--format", help="Of the table.")] = Format.TEXT,
    plot: questions.Plot = None,
    force: options.Force = False,
    as_json: options.Json = False,
    timeout: questions.Timeout = DEFAULT_TIMEOUT,
) -> None:
    """Work out one of a course's bounds, as printed and exactly."""
    from pacsym.bounds import catalogue, evaluation, plots, tables
    from pacsym.bounds.sweeps import read_sweep
    from pacsym.constants.posing.reading import read_settings

    if as_json and table_format != Format.TEXT:
        raise InputError("--json and --format cannot both be given")
    if name is None:
        if settings or sweep or plot or table_format != Format.TEXT:
            raise InputError("there is no NAME", hint="'pacsym bound' alone lists the bounds")
        questions.finish(as_json, *tables.listing())
    if sweep and len(sweep) > 1:
        raise InputError("only one parameter can be swept", hint="give the others with --set")
    if plot and not sweep:
        raise InputError(
            "--plot needs a parameter to draw against", hint="add --sweep, as in eps=0.01..0.1:0.01"
        )
    destination = options.plot_destination(plot, force)
    values = read_settings(settings or ())
    swept, points = read_sweep(sweep[0], values) if sweep else ("", [])
    rows = [{**values, swept: point} for point in points] or [values]
    table = evaluation.work_out(catalogue.entry_named(name), rows, timeout)
    swept = catalogue.parameter_named(swept)
    if plot:
        destination.write({plot: plots.sweep_plot(table, swept, plot_format(plot))})
    write = {Format.TEXT: tables.text_lines, Format.CSV: tables.csv_lines, Format.LATEX: tables.latex_lines}
    for note in tables.notes(table, swept) if table_format != Format.TEXT else ():
        print(f"note: {note}", file=sys.stderr)
    questions.finish(as_json, tables.table_json(table), write[table_format](table, swept), table.verdict)
