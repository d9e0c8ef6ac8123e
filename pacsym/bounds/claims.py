"""The columns of `least`, `greatest`, `best` and `value`: one for each claim or expression."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from pacsym.bounds.cells import Cell, constant_cell, threshold_cell, value_cell
from pacsym.bounds.table import Series, Setting, Source
from pacsym.constants.brackets import closed_expression
from pacsym.constants.posing.query import Query
from pacsym.constants.posing.reading import variable_named, with_values
from pacsym.constants.thresholds import require_ranges
from pacsym.notation.text import to_text
from pacsym.terms.claim import Claim

_LOWER_LIMITS = ("kl_inverse_lower", "clopper_pearson_lower")


def claim_sources(command: str, variable: str, claims: Sequence[Claim], digits: int) -> list[Source]:
    """The command is least, greatest or best."""

    def job(claim: Claim, setting: Setting) -> Callable[..., Cell]:
        placed = with_own_values(claim, setting)
        query = Query(placed, variable_named(variable, placed))
        if command == "best":
            return partial(constant_cell, query, digits)
        require_ranges(query)
        return partial(threshold_cell, query, command == "least")

    quantity, sources = f"the {command} {variable}", []
    for number, claim in enumerate(claims, 1):
        label = f"claim {number}" if claims[1:] else variable
        meaning = f"{command} {variable} with {to_text(claim.goal)}"
        meaning += ", as the proved end of a bracket" * (command == "best")
        column = Series(label, claim.goal, meaning, partial(job, claim), variable)
        sources.append(Source(command, quantity, (column,), _names(claim, but=variable)))
    return sources


def value_sources(claims: Sequence[Claim], downward: bool, digits: int) -> list[Source]:
    """Each claim is made by `objective.about`. A lower confidence limit is always rounded down."""

    def job(claim: Claim, upward: bool, setting: Setting) -> Callable[..., Cell]:
        return partial(value_cell, closed_expression(with_own_values(claim, setting)), upward, digits)

    sources = []
    for number, claim in enumerate(claims, 1):
        label, expression = f"value {number}" if claims[1:] else "value", claim.goal.args[0]
        upward = not downward and expression.op not in _LOWER_LIMITS
        meaning = f"{to_text(expression)}, rounded {'up' if upward else 'down'}"
        column = Series(label, expression, meaning, partial(job, claim, upward))
        sources.append(Source("value", "the value", (column,), _names(claim)))
    return sources


def with_own_values(claim: Claim, setting: Setting) -> Claim:
    """Other values are for other columns."""
    own = _names(claim)
    return with_values(claim, {name: value for name, value in setting.items() if name in own})


def _names(claim: Claim, but: str = "") -> tuple[str, ...]:
    return tuple(variable.name for variable in claim.variables if variable.name != but)
