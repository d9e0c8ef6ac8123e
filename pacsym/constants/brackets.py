"""The value of a closed expression, between two decimals."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from pacsym.constants.numbers import DEFAULT_DIGITS, checked_digits, exact_value, safe_text
from pacsym.constants.posing.query import Query
from pacsym.constants.posing.reading import require_numbers
from pacsym.constants.proving.certificates import search
from pacsym.constants.solutions import EnclosedValue
from pacsym.constants.timeouts import search_within
from pacsym.errors import InputError
from pacsym.notation.text import to_text
from pacsym.numeric.exact import Undefined, truth
from pacsym.terms.claim import Claim
from pacsym.terms.logic import eq
from pacsym.terms.term import Term, free_variables, var


def closed_expression(claim: Claim) -> Term:
    """Of a claim that `objective.about` made. Refuses one that needs more values, or surely has none."""
    expression = claim.goal.args[0]
    require_numbers([expression])
    if missing := [variable.name for variable in free_variables(expression)]:
        raise InputError(f"there is no value for {', '.join(missing)}", hint=f"add --set {missing[0]}=1")
    try:
        truth(claim.goal)
    except Undefined as error:
        raise InputError(f"{to_text(error.part)} has no value") from None
    return expression


def enclosed_within(seconds: float, claim: Claim, digits: int = DEFAULT_DIGITS) -> EnclosedValue:
    """The claim is made by `objective.about`. The ends have `digits` significant digits."""
    query = Query(Claim((), eq(closed_expression(claim), value := var("value"))), value)
    return search_within(seconds, partial(_enclosed, digits=checked_digits(digits)), EnclosedValue(query))


def _enclosed(claim: Claim, value: Term, digits: int, prove: bool = True) -> EnclosedValue:
    expression, query = claim.goal.args[0], Query(claim, value)
    lower, upper = (safe_text(expression, digits, upward) for upward in (False, True))
    if lower is None or upper is None:
        return EnclosedValue(query, reason="it is too large, too near a limit, or too long to work out")
    found = EnclosedValue(query, (lower, upper), exact_value(expression))
    theorem = search(found.statement) if prove else None
    return replace(
        found, evidence=(theorem,), reason="" if theorem else "the kernel has not confirmed the value"
    )
