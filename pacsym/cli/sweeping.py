"""The options that make a table, and its printing and drawing."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from pacsym.cli import options, questions
from pacsym.cli.console import note
from pacsym.cli.questions import Texts
from pacsym.errors import InputError
from pacsym.outputs.kinds import picture

if TYPE_CHECKING:
    from pacsym.bounds.table import Setting, Table

_OPTIONS = (
    questions.settings,
    click.option(
        "--sweep",
        metavar="NAME=VALUES",
        multiple=True,
        help="One row a value: d=1,2,5 or d=1..10 or d=0..50:5 or d=1..64:x2.",
    ),
    click.option("--label", "labels", metavar="TEXT", multiple=True, help="Of a column. Give one for each."),
    click.option(
        "--format",
        "table_format",
        type=click.Choice(["text", "csv", "latex"]),
        metavar="<text|csv|latex>",
        default="text",
        help="Of the table.",
    ),
    options.plot,
    options.force,
    options.as_json,
)


class Layout:
    """The rows that are asked for, and how to show them. Making it refuses bad options, before any work."""

    def __init__(
        self,
        settings: Texts,
        sweep: Texts,
        labels: Texts,
        table_format: str,
        plot: Path | None,
        force: bool,
        as_json: bool,
    ) -> None:
        from pacsym.bounds.sweeps import read_sweep
        from pacsym.constants.posing.reading import read_settings

        if as_json and table_format != "text":
            raise InputError("--json and --format cannot both be given")
        if len(sweep) > 1:
            raise InputError("only one parameter can be swept", hint="give the others with --set")
        if plot and not sweep:
            hint = "add --sweep, as in eps=0.01..0.1:0.01"
            raise InputError("--plot needs a parameter to draw against", hint=hint)
        self.labels, self.format, self.plot, self.as_json = labels, table_format, plot, as_json
        self.is_table = bool(sweep or labels or table_format != "text")
        self._destination = options.plot_destination(plot, force)
        self.values = read_settings(settings)
        swept, points = read_sweep(sweep[0], self.values) if sweep else ("", [])
        self._is_swept = bool(sweep)
        self.rows: list[Setting] = [{**self.values, swept: point} for point in points] or [self.values]

    def spare(self, sources: Iterable[Path | None]) -> None:
        self._destination.spare(sources)

    def finish(self, table: Table) -> NoReturn:
        from pacsym.bounds import plots, tables

        swept = list(table.settings[0])[-1] if self._is_swept else ""  # as the table spells it
        if self.plot:
            with warnings.catch_warnings(record=True) as complaints:  # as of a letter that no font has
                self._destination.write({self.plot: picture(plots.sweep_plot(table, swept), self.plot)})
            for complaint in dict.fromkeys(str(one.message) for one in complaints):
                note(f"in the plot: {complaint}")
        write = {"text": tables.text_lines, "csv": tables.csv_lines, "latex": tables.latex_lines}
        for line in tables.notes(table, swept) if self.format != "text" else ():
            note(line)
        questions.finish(
            self.as_json, tables.table_json(table), write[self.format](table, swept), table.verdict
        )


def with_layout(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of a table to a command, which gets them as its `layout`."""

    @wraps(function)
    def run(**given: Any) -> None:
        names = ("settings", "sweep", "labels", "table_format", "plot", "force", "as_json")
        function(layout=Layout(*map(given.pop, names)), **given)

    decorated: Callable[..., None] = run
    for option in _OPTIONS[::-1]:
        decorated = option(decorated)
    return decorated
