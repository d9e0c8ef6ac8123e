"""The commands that ask for a number or a formula: least, greatest, best, derive, bound and slack."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer
from typer import Argument, Option

from pacsym.checker.settings import DEFAULT_TIMEOUT
from pacsym.cli import options
from pacsym.cli.console import note, show
from pacsym.course import course_definition
from pacsym.errors import InputError
from pacsym.notes.options import Options
from pacsym.outputs.destination import Destination
from pacsym.outputs.kinds import DOCUMENT, picture

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Verdict
    from pacsym.constants.posing.query import Query

Texts = Sequence[str] | None
Variable = Annotated[str, Argument(metavar="VAR", help="The variable to solve for.")]
ClaimText = Annotated[str, Argument(metavar="CLAIM", help="Such as 'H*exp(-m*eps) <= delta'.")]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="An exact value, such as eps=0.05. May be repeated."),
]
Define = Annotated[
    list[str] | None, Option("--define", metavar="DEF", help="Such as 'g(x) = x^2', for iterate(g, k, x).")
]
Timeout = Annotated[
    float, Option("--timeout", metavar="SECONDS", help="An answer whose proof takes longer is open.")
]


def _query(
    variable: str, claim: str, assume: Texts, settings: Texts, integers: Texts, definitions: Texts, sort: str
) -> Query:
    """The claim with the values put in, and its variable, which has this sort unless `--int` names it."""
    from pacsym.constants.posing import reading
    from pacsym.constants.posing.query import Query

    name, values = reading.read_name(variable), reading.read_settings(settings or ())
    if name in values:
        raise InputError(f"{name} is what is asked for, so it cannot be set")
    sorts = {**dict.fromkeys(values, "real"), name: sort, **options.integer_sorts(integers)}
    definitions = list(definitions or ())
    for function in [] if definitions else dict.fromkeys(re.findall(r"\biterate\(\s*(\w+)\s*,", claim)):
        if function not in sorts and (definition := course_definition(function)):
            definitions.append(definition)
            note(f"with no --define, {function} is the course's: {definition}")
    parsed = reading.with_values(reading.read_claim(claim, assume or (), sorts, definitions), values)
    return Query(parsed, reading.variable_named(name, parsed))


def _finish(as_json: bool, fields: Mapping[str, Any], lines: Iterable[str], *verdicts: Verdict) -> NoReturn:
    from pacsym.checker.verdicts import status_of

    show([json.dumps(fields)] if as_json else lines)
    raise typer.Exit(options.exit_code(map(status_of, verdicts)))


def _threshold_command(name: str, summary: str) -> Callable[..., None]:
    def command(
        variable: Variable,
        claim: ClaimText,
        settings: Set = None,
        assume: options.Assume = None,
        integers: options.Integers = None,
        definitions: Define = None,
        as_json: options.Json = False,
        timeout: Timeout = DEFAULT_TIMEOUT,
    ) -> None:
        from pacsym.constants import thresholds, wording
        from pacsym.constants.solutions import IntegerThreshold
        from pacsym.constants.timeouts import search_within

        query = _query(variable, claim, assume, settings, integers, definitions, "int")
        found = search_within(timeout, getattr(thresholds, name), IntegerThreshold(query, name == "least"))
        _finish(as_json, wording.threshold_json(found), wording.threshold_lines(found), found.verdict)

    command.__name__, command.__doc__ = name, summary
    return command


least = _threshold_command("least", "Find the least integer from which a claim holds for good, with a proof.")
greatest = _threshold_command("greatest", "Find the last integer at which a claim holds, with a proof.")


def best(
    variable: Variable,
    claim: ClaimText,
    integers: options.Integers = None,
    assume: options.Assume = None,
    settings: Set = None,
    definitions: Define = None,
    digits: Annotated[int, Option(metavar="N", help="Decimal places of the bracket.")] = 6,
    as_json: options.Json = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
) -> None:
    """Bracket the best constant for which a claim holds for all values of its other variables."""
    from pacsym.constants import best, wording
    from pacsym.constants.solutions import BestConstant
    from pacsym.constants.timeouts import search_within

    query = _query(variable, claim, assume, settings, integers, definitions, "real")
    found = search_within(timeout, partial(best.best, digits=digits), BestConstant(query))
    _finish(as_json, wording.bracket_json(found), wording.bracket_lines(found), found.verdict)


def derive(
    variable: Variable,
    claim: ClaimText,
    integers: options.Integers = None,
    assume: options.Assume = None,
    settings: Set = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="OUT.deriv", help="Write the result as a theorem, to a new file."),
    ] = None,
    name: Annotated[str, Option(metavar="NAME", help="The name of that theorem.")] = "derived_bound",
    force: options.Force = False,
    as_json: options.Json = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
) -> None:
    """Find a formula B such that VAR >= B implies the claim, with a proof."""
    from pacsym.constants import derive, wording
    from pacsym.constants.posing.reading import read_name
    from pacsym.constants.solutions import DerivedBound
    from pacsym.constants.timeouts import search_within

    destination = Destination([(output, DOCUMENT)], force)
    name = read_name(name)
    query = _query(variable, claim, assume, settings, integers, (), "real")
    found = search_within(timeout, derive.derive, DerivedBound(query))
    if output and found.has_theorem:
        destination.write({output: derive.theorem_text(found, name).encode()})
    elif output:
        note(f"there is no proof, so {output} was not written")
    _finish(as_json, wording.derived_json(found), wording.derived_lines(found), found.verdict)


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    LATEX = "latex"


def bound(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="With none, list the bounds.")] = None,
    settings: Set = None,
    sweep: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUES", help="One row a value: d=1,2,5 or d=1..10 or d=0..50:5 or d=1..64:x2."),
    ] = None,
    table_format: Annotated[Format, Option("--format", help="Of the table.")] = Format.TEXT,
    plot: options.Plot = None,
    force: options.Force = False,
    as_json: options.Json = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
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
        _finish(as_json, *tables.listing())
    if sweep and len(sweep) > 1:
        raise InputError("only one parameter can be swept", hint="give the others with --set")
    if plot and not sweep:
        hint = "add --sweep, as in eps=0.01..0.1:0.01"
        raise InputError("--plot needs a parameter to draw against", hint=hint)
    destination = options.plot_destination(plot, force)
    values = read_settings(settings or ())
    swept, points = read_sweep(sweep[0], values) if sweep else ("", [])
    rows = [{**values, swept: point} for point in points] or [values]
    table = evaluation.work_out(catalogue.entry_named(name), rows, timeout)
    swept = catalogue.parameter_named(swept)
    if plot:
        destination.write({plot: picture(plots.sweep_plot(table, swept), plot)})
    write = {Format.TEXT: tables.text_lines, Format.CSV: tables.csv_lines, Format.LATEX: tables.latex_lines}
    for line in tables.notes(table, swept) if table_format != Format.TEXT else ():
        note(line)
    _finish(as_json, tables.table_json(table), write[table_format](table, swept), table.verdict)


def slack(
    theorem: Annotated[str, Argument(metavar="THEOREM", help="Its name.")],
    paths: options.Paths = None,
    settings: Set = None,
    plot: options.Plot = None,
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
    block = slack.block_named(theorem, paths or [], Options(encoding, main, not no_prose))
    found = slack.measure(block, values)
    if plot:
        destination.write({plot: picture(plots.slack_plot(found), plot)})
    verdicts: list[Verdict] = ["refuted"] if found.has_fault else []
    _finish(as_json, wording.slack_json(found), wording.slack_lines(found), *verdicts)
