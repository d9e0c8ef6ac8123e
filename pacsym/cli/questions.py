"""What the commands that ask for a number or a formula share."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from pacsym.cli import options
from pacsym.course import course_definition
from pacsym.errors import InputError

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Verdict
    from pacsym.constants.posing.query import Query

Variable = Annotated[str, typer.Argument(metavar="VAR", help="The variable to solve for.")]
ClaimText = Annotated[str, typer.Argument(metavar="CLAIM", help="Such as 'H*exp(-m*eps) <= delta'.")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="An exact value, such as eps=0.05. May be repeated."),
]
Define = Annotated[
    list[str] | None,
    typer.Option("--define", metavar="DEF", help="Such as 'g(x) = x^2', for iterate(g, k, x)."),
]
Plot = Annotated[
    Path | None, typer.Option("--plot", metavar="OUT", help="Draw to a .png, .svg or .pdf file.")
]
Timeout = Annotated[
    float, typer.Option("--timeout", metavar="SECONDS", help="An answer whose proof takes longer is open.")
]


def read_question(
    variable: str,
    claim: str,
    assume: Sequence[str] | None,
    settings: Sequence[str] | None,
    sorts: Mapping[str, str],
    definitions: Sequence[str] | None,
    sort: str = "real",
) -> Query:
    """The claim with the values put in, and its variable, which has this sort unless `sorts` gives one."""
    from pacsym.constants.posing import reading
    from pacsym.constants.posing.query import Query

    name, values = reading.read_name(variable), reading.read_settings(settings or ())
    if name in values:
        raise InputError(f"{name} is what is asked for, so it cannot be set")
    sorts = {**dict.fromkeys(values, "real"), name: sort, **sorts}
    definitions = list(definitions or ())
    for function in [] if definitions else dict.fromkeys(re.findall(r"\biterate\(\s*(\w+)\s*,", claim)):
        if function not in sorts and (definition := course_definition(function)):
            definitions.append(definition)
            print(f"note: with no --define, {function} is the course's: {definition}", file=sys.stderr)
    parsed = reading.with_values(reading.read_claim(claim, assume or (), sorts, definitions), values)
    return Query(parsed, reading.variable_named(name, parsed))


def finish(as_json: bool, fields: Mapping[str, Any], lines: Iterable[str], *verdicts: Verdict) -> NoReturn:
    from pacsym.checker.verdicts import status_of
    from pacsym.report.wording import printable

    print(json.dumps(fields) if as_json else "\n".join(map(printable, lines)))
    raise typer.Exit(options.exit_code(map(status_of, verdicts)))
