"""An optimum as lines of text and as JSON values. The keys are public: docs/constants.md lists them."""

from __future__ import annotations

from typing import Any

from pacsym.constants.numbers import digits_text, exact_text, exact_value
from pacsym.constants.optima import Optimum
from pacsym.constants.wording import headed, point_text, suggestion_text, value_text
from pacsym.notation.text import to_text
from pacsym.terms.term import Term

_SHORT = 9  # a longer fraction is also given in decimals


def optimum_json(found: Optimum) -> dict[str, Any]:
    at, value = (term and value_text(term) for term in (found.at, found.value))
    fields: dict[str, Any] = {"at": at, "value": value, "verdict": found.verdict}
    if found.near and found.bracket:
        lower, upper = map(exact_text, found.bracket)
        fields |= {"lower": lower, "upper": upper, "near": exact_text(found.near.point)}
    if found.is_attained or found.verdict == "refuted":
        fields |= {"attained": found.is_attained, "bounded": found.escape is None}
    extras = {"domain": [*map(to_text, found.domain)], "suggestion": [*map(to_text, found.suggestion)]}
    return fields | {key: value for key, value in {**extras, "reason": _reason(found)}.items() if value}


def optimum_lines(found: Optimum) -> list[str]:
    name, kind = found.query.unknown.name, "minimum" if found.is_minimum else "maximum"
    head = f"no {kind} was found" if found.verdict == "open" else f"there is no {kind}"
    lines = []
    if found.at and found.value:
        head = f"the {kind} is {_with_digits(found.value)}, at {name} = {_with_digits(found.at)}"
    elif found.value and found.verdict == "open":
        head = f"the {kind} seems not to be attained, and the best value to be {_with_digits(found.value)}"
    elif found.near:
        point, limit, reached = map(exact_text, found.near)
        ends = " and ".join((limit, reached) if found.is_minimum else (reached, limit))
        head = f"the best value is between {ends}"
        better, worse = ("less", "at most") if found.is_minimum else ("more", "at least")
        lines = [f"no {name} gives {better} than {limit}, and {name} = {point} gives {worse} {reached}"]
        lines = lines * bool(found.bracket)
    if found.domain and found.verdict != "vacuous":
        lines.append(f"only where the expression has a value: {' and '.join(map(_grouped, found.domain))}")
    if found.suggestion:
        lines.append(suggestion_text(found.suggestion, found.is_attained))
    has_a_pole = any(need.op == "!=" and found.query.unknown in need.free for need in found.domain)
    if has_a_pole and found.escape is not None and not found.constrains_the_unknown:
        lines.append(f"nothing is assumed of {name}, so it may be negative; is {name} > 0 meant?")
    return headed(head, found, [_reason(found), *lines])


def _reason(found: Optimum) -> str:
    name, better = found.query.unknown.name, "below" if found.is_minimum else "above"
    if found.value and found.approach and found.is_only_approached:
        kind = "infimum" if found.is_minimum else "supremum"
        return f"the {kind} is {_with_digits(found.value)}, and no {name} attains it"
    if (point := found.escape) is not None:
        return (
            f"the expression goes {better} any bound {found.bound.name}, at {point_text(found.query, point)}"
        )
    return found.reason


def _grouped(condition: Term) -> str:
    return f"({to_text(condition)})" if condition.op == "or" else to_text(condition)


def _with_digits(term: Term) -> str:
    text = value_text(term)
    is_plain = exact_value(term) is not None and (len(text) <= _SHORT or "/" not in text)
    digits = None if term.free or is_plain else digits_text(term)
    return f"{text} = {digits}" if digits else text
