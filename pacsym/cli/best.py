"""`pacsym best`."""

from __future__ import annotations

from functools import partial
from typing import Annotated

import typer

from pacsym.checker.settings import DEFAULT_TIMEOUT
from pacsym.cli import options, questions


def best(
    variable: questions.Variable,
    claim: questions.ClaimText,
    integers: options.Integers = None,
    assume: options.Assume = None,
    settings: questions.Set = None,
    definitions: questions.Define = None,
    digits: Annotated[int, typer.Option(metavar="N", help="Decimal places of the bracket.")] = 6,
    as_json: options.Json = False,
    timeout: questions.Timeout = DEFAULT_TIMEOUT,
) -> None:
    """Bracket the best constant for which a claim holds for all values of its other variables."""
    from pacsym.constants import best, wording
    from pacsym.constants.solutions import BestConstant
    from pacsym.constants.timeouts import search_within

    sorts = options.integer_sorts(integers)
    query = questions.read_question(variable, claim, assume, settings, sorts, definitions)
    found = search_within(timeout, partial(best.best, digits=digits), BestConstant(query))
    questions.finish(as_json, wording.bracket_json(found), wording.bracket_lines(found), found.verdict)
