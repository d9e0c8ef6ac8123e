"""The commands that ask for a number: least, greatest, best and value."""

from __future__ import annotations

from functools import partial
from typing import NoReturn

import click

from pacsym.cli import options, questions
from pacsym.cli.questions import Texts, Wording, finish
from pacsym.cli.sweeping import Layout, with_layout
from pacsym.cli.usage import command

_claims = click.argument(
    "claims",
    metavar="CLAIM",
    nargs=-1,
    required=True,
    help="Such as 'H*exp(-m*eps) <= delta'. Several are shown side by side.",
)


def _tabulate(
    name: str, variable: str, claims: Texts, wording: Wording, layout: Layout, timeout: float, digits: int = 6
) -> NoReturn:
    from pacsym.bounds.claims import claim_sources
    from pacsym.bounds.table import fill
    from pacsym.constants.posing.reading import read_name

    variable = read_name(variable)
    read = [
        wording.read(claim, layout.rows[0], {variable: "real" if name == "best" else "int"})
        for claim in claims
    ]
    layout.finish(fill(claim_sources(name, variable, read, digits), layout.rows, timeout, layout.labels))


def _threshold_command(name: str, summary: str) -> click.Command:
    @command(name, summary=summary, takes_a_formula=True)
    @questions.variable
    @_claims
    @options.assume
    @options.integers
    @questions.definitions
    @with_layout
    @questions.timeout
    def find_threshold(
        variable: str,
        claims: Texts,
        assume: Texts,
        integers: Texts,
        definitions: Texts,
        layout: Layout,
        timeout: float,
    ) -> None:
        from pacsym.constants import thresholds, wording
        from pacsym.constants.solutions import IntegerThreshold
        from pacsym.constants.timeouts import search_within

        worded = Wording(assume, integers, definitions)
        if layout.is_table or claims[1:]:
            _tabulate(name, variable, claims, worded, layout, timeout)
        query = worded.query(variable, claims[0], layout.values, "int")
        found = search_within(timeout, getattr(thresholds, name), IntegerThreshold(query, name == "least"))
        finish(layout.as_json, wording.threshold_json(found), wording.threshold_lines(found), found.verdict)

    return find_threshold


least = _threshold_command("least", "Find the least integer from which a claim holds for good, with a proof.")
greatest = _threshold_command("greatest", "Find the last integer at which a claim holds, with a proof.")


@command(takes_a_formula=True)
@questions.variable
@_claims
@options.integers
@options.assume
@questions.definitions
@questions.digits
@with_layout
@questions.timeout
def best(
    variable: str,
    claims: Texts,
    integers: Texts,
    assume: Texts,
    definitions: Texts,
    digits: int,
    layout: Layout,
    timeout: float,
) -> None:
    """Bracket the best constant for which a claim holds for all values of its other variables."""
    from pacsym.constants import best, wording
    from pacsym.constants.solutions import BestConstant
    from pacsym.constants.timeouts import search_within

    worded = Wording(assume, integers, definitions)
    if layout.is_table or claims[1:]:
        _tabulate("best", variable, claims, worded, layout, timeout, digits)
    query = worded.query(variable, claims[0], layout.values, "real")
    found = search_within(timeout, partial(best.best, digits=digits), BestConstant(query))
    finish(layout.as_json, wording.bracket_json(found), wording.bracket_lines(found), found.verdict)


@command(takes_a_formula=True)
@click.argument(
    "expressions",
    metavar="EXPRESSION",
    nargs=-1,
    required=True,
    help="Such as 'kl_inverse(0.1, 0.05)'. Several are shown side by side.",
)
@options.integers
@questions.definitions
@click.option("--digits", metavar="N", default=6, help="Significant digits.")
@options.flag("--down", help="In a table, round down and not up.")
@with_layout
@questions.timeout
def value(
    expressions: Texts,
    integers: Texts,
    definitions: Texts,
    digits: int,
    down: bool,
    layout: Layout,
    timeout: float,
) -> None:
    """Bracket the value of an expression, such as a binomial tail or a confidence limit, with a proof."""
    from pacsym.bounds.claims import value_sources
    from pacsym.bounds.table import fill
    from pacsym.constants import brackets, wording
    from pacsym.constants.numbers import checked_digits
    from pacsym.constants.posing.reading import with_values

    worded, digits = Wording((), integers, definitions), checked_digits(digits)
    claims = [worded.read(text, layout.rows[0], {}, is_expression=True) for text in expressions]
    if layout.is_table or claims[1:]:
        layout.finish(fill(value_sources(claims, down, digits), layout.rows, timeout, layout.labels))
    found = brackets.enclosed_within(timeout, with_values(claims[0], layout.values), digits)
    finish(layout.as_json, wording.enclosed_json(found), wording.enclosed_lines(found), found.verdict)
