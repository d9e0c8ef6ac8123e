"""The commands that ask for a number or a formula: least, greatest, best, derive, bound and slack."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click
from click.exceptions import Exit

from pacsym.cli import options
from pacsym.cli.console import note, show
from pacsym.cli.usage import command
from pacsym.course import course_definition
from pacsym.errors import InputError
from pacsym.notes.options import Options
from pacsym.outputs.destination import Destination
from pacsym.outputs.kinds import DOCUMENT, picture

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Verdict
    from pacsym.constants.posing.query import Query

Texts = Sequence[str]

_variable = click.argument("variable", metavar="VAR", help="The variable to solve for.")
_claim = click.argument("claim", metavar="CLAIM", help="Such as 'H*exp(-m*eps) <= delta'.")
_set = click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    help="An exact value, such as eps=0.05. May be repeated.",
)
_define = click.option(
    "--define",
    "definitions",
    metavar="DEF",
    multiple=True,
    help="Such as 'g(x) = x^2', for iterate(g, k, x).",
)
_timeout = options.timeout_option(help="An answer whose proof takes longer is open.")


def _query(
    variable: str, claim: str, assume: Texts, settings: Texts, integers: Texts, definitions: Texts, sort: str
) -> Query:
    """The claim with the values put in, and its variable, which has this sort unless `--int` names it."""
    from pacsym.constants.posing import reading
    from pacsym.constants.posing.query import Query

    name, values = reading.read_name(variable), reading.read_settings(settings)
    if name in values:
        raise InputError(f"{name} is what is asked for, so it cannot be set")
    sorts = {**dict.fromkeys(values, "real"), name: sort, **options.integer_sorts(integers)}
    definitions = list(definitions)
    for function in [] if definitions else dict.fromkeys(re.findall(r"\biterate\(\s*(\w+)\s*,", claim)):
        if function not in sorts and (definition := course_definition(function)):
            definitions.append(definition)
            note(f"with no --define, {function} is the course's: {definition}")
    parsed = reading.with_values(reading.read_claim(claim, assume, sorts, definitions), values)
    return Query(parsed, reading.variable_named(name, parsed))


def _finish(as_json: bool, fields: Mapping[str, Any], lines: Iterable[str], *verdicts: Verdict) -> NoReturn:
    from pacsym.checker.verdicts import status_of

    show([json.dumps(fields)] if as_json else lines)
    raise Exit(options.exit_code(map(status_of, verdicts)))


def _threshold_command(name: str, summary: str) -> click.Command:
    @command(name, summary=summary, takes_a_formula=True)
    @_variable
    @_claim
    @_set
    @options.assume
    @options.integers
    @_define
    @options.as_json
    @_timeout
    def find_threshold(
        variable: str,
        claim: str,
        settings: Texts,
        assume: Texts,
        integers: Texts,
        definitions: Texts,
        as_json: bool,
        timeout: float,
    ) -> None:
        from pacsym.constants import thresholds, wording
        from pacsym.constants.solutions import IntegerThreshold
        from pacsym.constants.timeouts import search_within

        query = _query(variable, claim, assume, settings, integers, definitions, "int")
        found = search_within(timeout, getattr(thresholds, name), IntegerThreshold(query, name == "least"))
        _finish(as_json, wording.threshold_json(found), wording.threshold_lines(found), found.verdict)

    return find_threshold


least = _threshold_command("least", "Find the least integer from which a claim holds for good, with a proof.")
greatest = _threshold_command("greatest", "Find the last integer at which a claim holds, with a proof.")


@command(takes_a_formula=True)
@_variable
@_claim
@options.integers
@options.assume
@_set
@_define
@click.option("--digits", metavar="N", default=6, help="Decimal places of the bracket.")
@options.as_json
@_timeout
def best(
    variable: str,
    claim: str,
    integers: Texts,
    assume: Texts,
    settings: Texts,
    definitions: Texts,
    digits: int,
    as_json: bool,
    timeout: float,
) -> None:
    """Bracket the best constant for which a claim holds for all values of its other variables."""
    from pacsym.constants import best, wording
    from pacsym.constants.solutions import BestConstant
    from pacsym.constants.timeouts import search_within

    query = _query(variable, claim, assume, settings, integers, definitions, "real")
    found = search_within(timeout, partial(best.best, digits=digits), BestConstant(query))
    _finish(as_json, wording.bracket_json(found), wording.bracket_lines(found), found.verdict)


@command(takes_a_formula=True)
@_variable
@_claim
@options.integers
@options.assume
@_set
@options.path_option(
    "--output", "-o", metavar="OUT.deriv", help="Write the result as a theorem, to a new file."
)
@click.option("--name", metavar="NAME", default="derived_bound", help="The name of that theorem.")
@options.force
@options.as_json
@_timeout
def derive(
    variable: str,
    claim: str,
    integers: Texts,
    assume: Texts,
    settings: Texts,
    output: Path | None,
    name: str,
    force: bool,
    as_json: bool,
    timeout: float,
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


@command()
@click.argument("name", required=False, metavar="[NAME]", help="With none, list the bounds.")
@_set
@click.option(
    "--sweep",
    metavar="NAME=VALUES",
    multiple=True,
    help="One row a value: d=1,2,5 or d=1..10 or d=0..50:5 or d=1..64:x2.",
)
@click.option(
    "--format",
    "table_format",
    type=click.Choice(["text", "csv", "latex"]),
    metavar="<text|csv|latex>",
    default="text",
    help="Of the table.",
)
@options.plot
@options.force
@options.as_json
@_timeout
def bound(
    name: str | None,
    settings: Texts,
    sweep: Texts,
    table_format: str,
    plot: Path | None,
    force: bool,
    as_json: bool,
    timeout: float,
) -> None:
    """Work out one of a course's bounds, as printed and exactly."""
    from pacsym.bounds import catalogue, evaluation, plots, tables
    from pacsym.bounds.sweeps import read_sweep
    from pacsym.constants.posing.reading import read_settings

    if as_json and table_format != "text":
        raise InputError("--json and --format cannot both be given")
    if name is None:
        if settings or sweep or plot or table_format != "text":
            raise InputError("there is no NAME", hint="'pacsym bound' alone lists the bounds")
        _finish(as_json, *tables.listing())
    if len(sweep) > 1:
        raise InputError("only one parameter can be swept", hint="give the others with --set")
    if plot and not sweep:
        hint = "add --sweep, as in eps=0.01..0.1:0.01"
        raise InputError("--plot needs a parameter to draw against", hint=hint)
    destination = options.plot_destination(plot, force)
    values = read_settings(settings)
    swept, points = read_sweep(sweep[0], values) if sweep else ("", [])
    rows = [{**values, swept: point} for point in points] or [values]
    table = evaluation.work_out(catalogue.entry_named(name), rows, timeout)
    swept = catalogue.parameter_named(swept)
    if plot:
        destination.write({plot: picture(plots.sweep_plot(table, swept), plot)})
    write = {"text": tables.text_lines, "csv": tables.csv_lines, "latex": tables.latex_lines}
    for line in tables.notes(table, swept) if table_format != "text" else ():
        note(line)
    _finish(as_json, tables.table_json(table), write[table_format](table, swept), table.verdict)


@command()
@click.argument("theorem", metavar="THEOREM", help="Its name.")
@options.paths
@_set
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
    _finish(as_json, wording.slack_json(found), wording.slack_lines(found), *verdicts)
