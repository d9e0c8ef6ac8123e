"""The commands that ask for a formula: derive, minimize and maximize."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from pacsym.cli import options, questions
from pacsym.cli.console import note
from pacsym.cli.questions import Texts, Wording, finish
from pacsym.cli.usage import command
from pacsym.outputs.destination import Destination
from pacsym.outputs.kinds import DOCUMENT


@command(takes_a_formula=True)
@questions.variable
@click.argument("claim", metavar="CLAIM", help="Such as 'H*exp(-m*eps) <= delta'.")
@options.integers
@options.assume
@questions.settings
@click.option(
    "--at",
    "samples",
    metavar="NAME=VALUE",
    multiple=True,
    help="Where to compare the formula with the exact threshold. May be repeated.",
)
@options.path_option(
    "--output", "-o", metavar="OUT.deriv", help="Write the result as a theorem, to a new file."
)
@click.option("--name", metavar="NAME", default="derived_bound", help="The name of that theorem.")
@options.force
@options.as_json
@questions.timeout
def derive(
    variable: str,
    claim: str,
    integers: Texts,
    assume: Texts,
    settings: Texts,
    samples: Texts,
    output: Path | None,
    name: str,
    force: bool,
    as_json: bool,
    timeout: float,
) -> None:
    """Find a formula B such that VAR >= B implies the claim, with a proof."""
    from pacsym.constants import derive, tightness, wording
    from pacsym.constants.posing.reading import read_name, read_settings
    from pacsym.constants.solutions import DerivedBound
    from pacsym.constants.timeouts import search_within

    destination = Destination([(output, DOCUMENT)], force)
    name = read_name(name)
    query = Wording(assume, integers).query(variable, claim, read_settings(settings), "real")
    tightness.require_allowed(query, chosen := read_settings(samples))
    found = search_within(timeout, derive.derive, DerivedBound(query))
    compared = tightness.comparisons(found, chosen, timeout)
    if output and found.has_theorem:
        destination.write({output: derive.theorem_text(found, name).encode()})
    elif output:
        note(f"there is no proof, so {output} was not written")
    finish(
        as_json, wording.derived_json(found, compared), wording.derived_lines(found, compared), found.verdict
    )


def _optimum_command(name: str, word: str) -> click.Command:
    summary = f"Find the point at which an expression is {word}, and its value there, with a proof."

    @command(name, summary=summary, takes_a_formula=True)
    @questions.variable
    @click.argument("expression", metavar="EXPRESSION", help="Such as 'log(K)/h + h*T/8'.")
    @options.integers
    @options.assume
    @questions.settings
    @questions.definitions
    @questions.digits
    @options.as_json
    @questions.timeout
    def find_optimum(
        variable: str,
        expression: str,
        integers: Texts,
        assume: Texts,
        settings: Texts,
        definitions: Texts,
        digits: int,
        as_json: bool,
        timeout: float,
    ) -> None:
        from pacsym.constants.optima import Optimum
        from pacsym.constants.optimise import optimise
        from pacsym.constants.optimum_wording import optimum_json, optimum_lines
        from pacsym.constants.posing.reading import read_settings
        from pacsym.constants.timeouts import search_within

        worded, is_minimum = Wording(assume, integers, definitions), name == "minimize"
        query = worded.query(variable, expression, read_settings(settings), "real", is_expression=True)
        search = partial(optimise, is_minimum=is_minimum, digits=digits)
        found = search_within(timeout, search, Optimum(query, is_minimum))
        finish(as_json, optimum_json(found), optimum_lines(found), found.verdict)

    return find_optimum


minimize = _optimum_command("minimize", "least")
maximize = _optimum_command("maximize", "greatest")
