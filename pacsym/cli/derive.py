"""`pacsym derive`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from pacsym.checker.settings import DEFAULT_TIMEOUT
from pacsym.cli import options, questions
from pacsym.outputs.destination import Destination
from pacsym.outputs.kinds import DOCUMENT


def derive(
    variable: questions.Variable,
    claim: questions.ClaimText,
    integers: options.Integers = None,
    assume: options.Assume = None,
    settings: questions.Set = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="OUT.deriv", help="Write the result as a theorem, to a new file."
        ),
    ] = None,
    name: Annotated[str, typer.Option(metavar="NAME", help="The name of that theorem.")] = "derived_bound",
    force: options.Force = False,
    as_json: options.Json = False,
    timeout: questions.Timeout = DEFAULT_TIMEOUT,
) -> None:
    """Find a formula B such that VAR >= B implies the claim, with a proof."""
    from pacsym.constants import derive, wording
    from pacsym.constants.posing.reading import read_name
    from pacsym.constants.solutions import DerivedBound
    from pacsym.constants.timeouts import search_within

    destination = Destination([(output, DOCUMENT)], force)
    name = read_name(name)
    query = questions.read_question(variable, claim, assume, settings, options.integer_sorts(integers), ())
    found = search_within(timeout, derive.derive, DerivedBound(query))
    if output and found.has_theorem:
        destination.write({output: derive.theorem_text(found, name).encode()})
    elif output:
        print(f"note: there is no proof, so {output} was not written", file=sys.stderr)
    questions.finish(as_json, wording.derived_json(found), wording.derived_lines(found), found.verdict)
