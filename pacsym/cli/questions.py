"""What the commands that ask for a number or a formula share: their options, and reading the question."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import click
from click.exceptions import Exit

from pacsym.cli import options
from pacsym.cli.console import note, show
from pacsym.course import course_definition
from pacsym.errors import InputError

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Verdict
    from pacsym.constants.posing.query import Query
    from pacsym.terms.claim import Claim
    from pacsym.terms.term import Term

Texts = Sequence[str]

variable = click.argument("variable", metavar="VAR", help="The variable to solve for.")
settings = click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    help="An exact value, such as eps=0.05. May be repeated.",
)
definitions = click.option(
    "--define",
    "definitions",
    metavar="DEF",
    multiple=True,
    help="Such as 'g(x) = x^2', for iterate(g, k, x).",
)
timeout = options.timeout_option(help="An answer whose proof takes longer is open.")
digits = click.option("--digits", metavar="N", default=6, help="Decimal places of a bracket.")


class Wording(NamedTuple):
    """What the options say of a claim or an expression."""

    assume: Texts
    integers: Texts
    definitions: Texts = ()

    def read(
        self, text: str, given: Iterable[str], own: Mapping[str, str], is_expression: bool = False
    ) -> Claim:
        """`given` are the names that have values. `own` gives the unknown a sort, unless `--int` does."""
        from pacsym.constants.posing import reading

        if re.fullmatch(r"--[a-z][\w-]+(=.*)?", text):
            raise click.NoSuchOption(text.partition("=")[0])
        if twice := [name for name in given if name in own]:
            raise InputError(f"{twice[0]} is what is asked for, so it cannot be set")
        sorts = {**dict.fromkeys(given, "real"), **own, **options.integer_sorts(self.integers)}
        defined = list(self.definitions)
        for function in [] if defined else dict.fromkeys(re.findall(r"\biterate\(\s*(\w+)\s*,", text)):
            if function not in sorts and (definition := course_definition(function)):
                defined.append(definition)
                note(f"with no --define, {function} is the course's: {definition}")
        return (reading.read_expression if is_expression else reading.read_claim)(
            text, self.assume, sorts, defined
        )

    def query(
        self, unknown: str, text: str, values: Mapping[str, Term], sort: str, is_expression: bool = False
    ) -> Query:
        """With the values put in."""
        from pacsym.constants.posing import reading
        from pacsym.constants.posing.query import Query

        name = reading.read_name(unknown)
        claim = reading.with_values(self.read(text, values, {name: sort}, is_expression), values)
        return Query(claim, reading.variable_named(name, claim, "expression" if is_expression else "claim"))


def finish(as_json: bool, fields: Mapping[str, Any], lines: Iterable[str], *verdicts: Verdict) -> NoReturn:
    from pacsym.checker.verdicts import status_of

    show([json.dumps(fields)] if as_json else lines)
    raise Exit(options.exit_code(map(status_of, verdicts)))
