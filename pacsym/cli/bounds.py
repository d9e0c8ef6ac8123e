"""The commands that work out the formulas of theorems: bound and slack."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pacsym.cli import options, questions
from pacsym.cli.console import ProgressLine
from pacsym.cli.questions import Texts, finish
from pacsym.cli.sweeping import Layout, with_layout
from pacsym.cli.usage import command
from pacsym.errors import InputError
from pacsym.notes.options import Options
from pacsym.outputs.kinds import picture

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Verdict


@command()
@click.argument(
    "names",
    required=False,
    metavar="[NAME,...]",
    help="Bounds or theorems. With none, list the courses' bounds.",
)
@click.argument(
    "paths", type=options.PATH, nargs=-1, metavar="[PATH]...", help="The files of your own theorems."
)
@click.option("--target", metavar="VALUE", help="Give the least size at which a theorem's bound meets this.")
@with_layout
@options.main
@options.no_prose
@options.encoding
@questions.timeout
def bound(
    names: str | None,
    paths: Sequence[Path],
    target: str | None,
    layout: Layout,
    main: Path | None,
    no_prose: bool,
    encoding: str,
    timeout: float,
) -> None:
    """Work out a theorem of your own, or one of a course's bounds as printed and exactly."""
    from pacsym.bounds import tables
    from pacsym.bounds.named import named_table
    from pacsym.checker.sources import read_documents

    if names is None:
        if layout.values or layout.is_table or target:
            raise InputError("there is no NAME", hint="'pacsym bound' alone lists the bounds")
        finish(layout.as_json, *tables.listing())
    documents = read_documents(paths, Options(encoding, main, not no_prose)) if paths else []
    layout.spare([*options.files_of(documents), main])
    checking = replace(options.settings(None, timeout, no_cache=False), suggest=False)
    listed = [name.strip() for name in names.split(",")]
    with ProgressLine("steps") as progress:
        table = named_table(listed, documents, layout.rows, checking, target, layout.labels, progress)
    layout.finish(table)


@command()
@click.argument("theorem", metavar="THEOREM", help="Its name.")
@options.paths
@questions.settings
@options.plot
@options.force
@options.as_json
@options.main
@options.no_prose
@options.encoding
def slack(
    theorem: str,
    paths: Sequence[Path],
    settings: Texts,
    plot: Path | None,
    force: bool,
    as_json: bool,
    main: Path | None,
    no_prose: bool,
    encoding: str,
) -> None:
    """Show the value of each line of a theorem's chains, and the factor lost at each step."""
    from pacsym.bounds import plots
    from pacsym.constants import slack, wording
    from pacsym.constants.posing.reading import read_settings

    destination = options.plot_destination(plot, force)
    destination.spare([*paths, main])
    values = read_settings(settings)
    block = slack.block_named(theorem, paths, Options(encoding, main, not no_prose))
    found = slack.measure(block, values)
    if plot:
        destination.write({plot: picture(plots.slack_plot(found), plot)})
    verdicts: list[Verdict] = ["refuted"] if found.has_fault else []
    finish(as_json, wording.slack_json(found), wording.slack_lines(found), *verdicts)
