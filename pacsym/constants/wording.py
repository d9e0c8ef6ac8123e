"""Answers as lines of text and as JSON values. The keys are public: docs/constants.md lists them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pacsym.constants.numbers import exact_text, exact_value
from pacsym.notation.text import to_text
from pacsym.terms.term import Term, fraction_text

if TYPE_CHECKING:
    from pacsym.constants.best import Bracket
    from pacsym.constants.derive import Derived
    from pacsym.constants.thresholds import Threshold


def aligned(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """`sides` has < or > for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map("{:{}{}}".format, row, sides, widths)).rstrip() for row in rows]


def threshold_json(found: Threshold) -> dict[str, Any]:
    islands = [list(island) for island in found.islands]
    fields = {
        "value": found.value,
        "verdict": found.verdict,
        "neighbour": found.neighbour,
        "islands": islands,
    }
    return fields | ({"reason": found.reason} if found.reason else {})


def threshold_lines(found: Threshold, command: str, name: str) -> list[str]:
    """`command` is least or greatest."""
    if found.value is None:
        head = (
            f"no {command} {name} was found" if found.verdict == "open" else f"there is no {command} {name}"
        )
        lines = [f"{head}  ({found.verdict})", found.reason]
    else:
        lines = [f"{name} = {found.value}  ({found.verdict})", found.reason or _proof(found, command, name)]
    if found.islands:
        spans = ", ".join(_span(name, *island) for island in found.islands)
        if command == "least":
            lines.append(island_text(name, found.islands))
        else:
            lines.append(f"it does not hold at every smaller {name}: it fails {spans}")
    return [lines[0], *(f"  {line}" for line in lines[1:])]


def island_text(name: str, islands: Sequence[tuple[int | None, int]]) -> str:
    spans = ", ".join(_span(name, *island) for island in islands)
    return f"island: it also holds {spans}, and fails again afterwards"


def _proof(found: Threshold, command: str, name: str) -> str:
    if command == "greatest":
        return f"it holds at {name} = {found.value}, and at no larger {name}"
    fault = "has no value" if found.undefined_at_neighbour else "fails"
    before = f"the assumptions allow no smaller {name}"
    if found.neighbour is not None:
        before = f"{fault} at {name} = {found.neighbour}"
    return f"it holds for every {name} >= {found.value}, and {before}"


def _span(name: str, first: int | None, last: int) -> str:
    if first is None:
        return f"up to {name} = {last}"
    return f"at {name} = {last}" if first == last else f"from {name} = {first} to {last}"


def _constant_text(constant: Term) -> str:
    value = exact_value(constant)
    return to_text(constant) if value is None else fraction_text(value)


def bracket_json(found: Bracket) -> dict[str, Any]:
    lower, upper = (None if end is None else exact_text(end) for end in (found.lower, found.upper))
    fields: dict[str, Any] = {"lower": lower, "upper": upper, "verdict": found.verdict}
    if lower is not None:
        fields |= {"holds_at": "lower" if found.largest else "upper", "witness": found.witness}
        fields["is_best"] = found.is_best
    if found.refuted_at is not None:
        fields["witness"] = found.witness
    if exact := found.closed_form:
        fields |= {"closed_form": _constant_text(exact.value), "attained": exact.attained}
    single = {
        "proved_at": found.proved_at,
        "refuted_at": found.refuted_at,
        "also_fails_at": found.also_fails_at,
    }
    fields |= {key: exact_text(value) for key, value in single.items() if value is not None}
    return fields | ({"reason": found.reason} if found.reason else {})


def bracket_lines(found: Bracket, name: str) -> list[str]:
    kind, better = ("largest", "larger") if found.largest else ("smallest", "smaller")
    good, bad = found.proved_at, found.refuted_at
    head = f"no best {name} was found" if found.verdict == "open" else f"there is no best {name}"
    if found.lower is not None and found.upper is not None:
        good, bad = (found.lower, found.upper) if found.largest else (found.upper, found.lower)
        ends = f"{exact_text(found.lower)} and {exact_text(found.upper)}"
        head = f"the claim {'stops' if found.largest else 'starts'} holding between {name} = {ends}"
        if found.is_best:
            head = f"the {kind} {name} is between {ends}"
    lines = [] if good is None else [f"proved at {name} = {exact_text(good)}"]
    if bad is not None:
        point = ", ".join(f"{variable} = {value}" for variable, value in found.witness.items())
        fault = "undefined" if found.undefined else "refuted"
        lines.append(f"{fault} at {name} = {exact_text(bad)}" + (f", by {point}" if point else ""))
    if exact := found.closed_form:
        value, side = _constant_text(exact.value), "below" if found.largest else "above"
        serves = "it holds there" if exact.attained else f"every {name} {side} it will do"
        lines.append(f"exactly {name} = {value}: {serves}, and every {better} one fails")
    if found.also_fails_at is not None:
        other = exact_text(found.also_fails_at)
        lines.append(f"it also fails at {name} = {other}; an assumption on {name} picks that side")
    lines += [found.reason] * bool(found.reason)
    if found.verdict == "proved" and not found.is_best:
        lines.append(f"it is not proved that every {better} {name} fails, so this may not be the {kind}")
    return [f"{head}  ({found.verdict})", *(f"  {x}" for x in lines)]


def derived_json(found: Derived) -> dict[str, Any]:
    extras = {"suggestion": [to_text(hypothesis) for hypothesis in found.suggestion], "reason": found.reason}
    fields = {"bound": found.bound and to_text(found.bound), "verdict": found.verdict}
    return fields | {key: value for key, value in extras.items() if value}


def derived_lines(found: Derived, name: str) -> list[str]:
    head = f"{name} >= {to_text(found.bound)}" if found.bound else f"no bound on {name} was found"
    reason = found.reason
    if found.suggestion:
        reason = "it is proved once you also assume " + " and ".join(map(to_text, found.suggestion))
    return [f"{head}  ({found.verdict})", *[f"  {reason}"] * bool(reason)]
