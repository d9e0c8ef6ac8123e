"""`pacsym slack`."""

from __future__ import annotations

from typing import Annotated

import typer

from pacsym.cli import options, questions
from pacsym.notes.options import Options
from pacsym.outputs.kinds import plot_format


def slack(
    theorem: Annotated[str, typer.Argument(metavar="THEOREM", help="Its name.")],
    paths: options.Paths = None,
    settings: questions.Set = None,
    plot: questions.Plot = None,
    force: options.Force = False,
    as_json: options.Json = False,
    main: options.Main = None,
    no_prose: options.NoProse = False,
    encoding: options.Encoding = "utf-8-sig",
) -> None:
    """Show the value of each line of a theorem's chains, and the factor lost at each step."""
    from pacsym.bounds import plots
    from pacsym.constants import slack, wording
    from pacsym.constants.posing.reading import read_settings

    destination = options.plot_destination(plot, force)
    destination.spare([*(paths or []), main])
    values = read_settings(settings or ())
    found = slack.measure(
        slack.block_named(theorem, paths or [], Options(encoding, main, not no_prose)), values
    )
    if plot:
        destination.write({plot: plots.slack_plot(found, plot_format(plot))})
    fields, lines = wording.slack_json(found), wording.slack_lines(found)
    if found.has_fault:
        questions.finish(as_json, fields, lines, "refuted")
    questions.finish(as_json, fields, lines)
