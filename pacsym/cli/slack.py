"""`pacsym slack`."""

from __future__ import annotations

from typing import Annotated

import typer

from pacsym.cli import options, questions
from pacsym.files import write_whole
from pacsym.notes.options import Options


def slack(
    theorem: Annotated[str, typer.Argument(metavar="THEOREM", help="Its name.")],
    paths: options.Paths = None,
    settings: questions.Set = None,
    plot: questions.Plot = None,
    as_json: options.Json = False,
    main: options.Main = None,
    no_prose: options.NoProse = False,
    encoding: options.Encoding = "utf-8-sig",
) -> None:
    """Show the value of each line of a theorem's chains, and the factor lost at each step."""
    from pacsym.bounds import plots, slack
    from pacsym.bounds.questions import read_settings

    file_format = plot and plots.format_of(plot)
    values = read_settings(settings or ())
    found = slack.measure(
        slack.block_named(theorem, paths or [], Options(encoding, main, not no_prose)), values
    )
    if plot and file_format:
        write_whole(plot, plots.slack_plot(found, file_format))
    fields, lines = slack.slack_json(found), slack.slack_lines(found)
    if found.has_fault:
        questions.finish(as_json, fields, lines, "refuted")
    questions.finish(as_json, fields, lines)
