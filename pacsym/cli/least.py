"""`pacsym least` and `pacsym greatest`."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.checker.settings import DEFAULT_TIMEOUT
from pacsym.cli import options, questions


def _command(name: str, summary: str) -> Callable[..., None]:
    def command(
        variable: questions.Variable,
        claim: questions.ClaimText,
        settings: questions.Set = None,
        assume: options.Assume = None,
        integers: options.Integers = None,
        definitions: questions.Define = None,
        as_json: options.Json = False,
        timeout: questions.Timeout = DEFAULT_TIMEOUT,
    ) -> None:
        from pacsym.constants import thresholds, wording
        from pacsym.constants.solutions import IntegerThreshold
        from pacsym.constants.timeouts import search_within

        sorts = options.integer_sorts(integers)
        query = questions.read_question(variable, claim, assume, settings, sorts, definitions, "int")
        found = search_within(timeout, getattr(thresholds, name), IntegerThreshold(query, name == "least"))
        questions.finish(
            as_json, wording.threshold_json(found), wording.threshold_lines(found), found.verdict
        )

    command.__name__, command.__doc__ = name, summary
    return command


least = _command("least", "Find the least integer from which a claim holds for good, with a proof.")
greatest = _command("greatest", "Find the last integer at which a claim holds, with a proof.")
