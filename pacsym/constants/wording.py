"""Answers as lines of text and as JSON values. The keys are public: docs/constants.md lists them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from pacsym.constants.numbers import digits_text, exact_text, exact_value, setting_text
from pacsym.constants.posing.query import Query, Values
from pacsym.constants.solutions import (
    BestConstant,
    Comparison,
    DerivedBound,
    EnclosedValue,
    IntegerThreshold,
    Island,
    Solution,
)
from pacsym.language.shadowing import apart_from
from pacsym.notation.text import to_text
from pacsym.terms.term import Term, fraction_text

if TYPE_CHECKING:
    from pacsym.constants.slack import MeasuredLine, Slack

_WIDEST = 70


def aligned(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """`sides` has < or > for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map("{:{}{}}".format, row, sides, widths)).rstrip() for row in rows]


def point_text(query: Query, point: Values) -> str:
    variables = query.claim.variables
    return ", ".join(
        sorted(f"{x.name} = {to_text(apart_from(variables, term))}" for x, term in point.items())
    )


def family_text(query: Query, point: Values) -> str:
    return f"the claim fails for every {query.unknown.name}, at {point_text(query, point)}"


def suggestion_text(suggestion: Sequence[Term], is_proved: bool = True) -> str:
    opening = "it is proved once you also assume " if is_proved else "it needs you to also assume "
    return opening + " and ".join(map(to_text, suggestion))


def threshold_json(found: IntegerThreshold) -> dict[str, Any]:
    fields: dict[str, Any] = {"value": found.value, "verdict": found.verdict, "neighbour": found.neighbour}
    fields["islands"] = [list(island) for island in found.islands]
    return fields | ({"reason": found.reason} if found.reason else {})


def threshold_lines(found: IntegerThreshold) -> list[str]:
    command, name = "least" if found.is_least else "greatest", found.query.unknown.name
    head = f"no {command} {name} was found" if found.verdict == "open" else f"there is no {command} {name}"
    lines = [found.reason or _proof(found, name)]
    if found.islands and found.is_least:
        lines.append(island_text(name, found.islands))
    elif found.islands:
        lines.append(f"it does not hold at every smaller {name}: it fails {_spans(name, found.islands)}")
    return headed(head if found.value is None else f"{name} = {found.value}", found, lines)


def headed(head: str, found: Solution, lines: Sequence[str]) -> list[str]:
    return [f"{head}  ({found.verdict})", *(f"  {line}" for line in lines if line)]


def island_text(name: str, islands: Sequence[Island]) -> str:
    return f"island: it also holds {_spans(name, islands)}, and fails again afterwards"


def _spans(name: str, islands: Sequence[Island]) -> str:
    def span(first: int | None, last: int) -> str:
        if first is None:
            return f"up to {name} = {last}"
        return f"at {name} = {last}" if first == last else f"from {name} = {first} to {last}"

    return ", ".join(span(*island) for island in islands)


def _proof(found: IntegerThreshold, name: str) -> str:
    if not found.is_least:
        return f"it holds at {name} = {found.value}, and at no larger {name}"
    fault = "has no value" if found.undefined_at_neighbour else "fails"
    before = f"the assumptions allow no smaller {name}"
    if found.neighbour is not None:
        before = f"{fault} at {name} = {found.neighbour}"
    return f"it holds for every {name} >= {found.value}, and {before}"


def value_text(constant: Term) -> str:
    value = exact_value(constant)
    return to_text(constant) if value is None else fraction_text(value)


def bracket_json(found: BestConstant) -> dict[str, Any]:
    bracket = found.bracket
    lower, upper = map(exact_text, bracket) if bracket else (None, None)
    fields: dict[str, Any] = {"lower": lower, "upper": upper, "verdict": found.verdict}
    fields |= {"holds_at": "lower" if found.largest else "upper"} if bracket else {}
    fields |= {"witness": found.witness.values} if found.witness else {}
    fields |= {"is_best": found.is_best} if bracket else {}
    if exact := found.closed_form:
        fields |= {"closed_form": value_text(exact.value), "attained": exact.attained}
    single = {} if bracket else {"proved_at": found.proved_at, "refuted_at": found.refuted_at}
    single["also_fails_at"] = found.also_fails_at
    fields |= {key: exact_text(value) for key, value in single.items() if value is not None}
    return fields | ({"reason": found.reason} if found.reason else {})


def bracket_lines(found: BestConstant) -> list[str]:
    kind, better = ("largest", "larger") if found.largest else ("smallest", "smaller")
    name, good, bad = found.query.unknown.name, found.proved_at, found.refuted_at
    head = f"no best {name} was found" if found.verdict == "open" else f"there is no best {name}"
    if found.bracket:
        ends = " and ".join(map(exact_text, found.bracket))
        head = f"the claim {'stops' if found.largest else 'starts'} holding between {name} = {ends}"
        if found.is_best:
            head = f"the {kind} {name} is between {ends}"
    lines = [] if good is None else [f"proved at {name} = {exact_text(good)}"]
    if bad is not None and found.witness:
        point = ", ".join(f"{variable} = {value}" for variable, value in found.witness.values.items())
        fault = "undefined" if found.witness.undefined_part else "refuted"
        lines.append(f"{fault} at {name} = {exact_text(bad)}" + (f", by {point}" if point else ""))
    if exact := found.closed_form:
        value, side = value_text(exact.value), "below" if found.largest else "above"
        serves = "it holds there" if exact.attained else f"every {name} {side} it will do"
        lines.append(f"exactly {name} = {value}: {serves}, and every {better} one fails")
    if found.also_fails_at is not None:
        other = exact_text(found.also_fails_at)
        lines.append(f"it also fails at {name} = {other}; an assumption on {name} picks that side")
    lines.append(found.reason)
    if found.verdict == "proved" and not found.is_best:
        lines.append(f"it is not proved that every {better} {name} fails, so this may not be the {kind}")
    return headed(head, found, lines)


def enclosed_json(found: EnclosedValue) -> dict[str, Any]:
    lower, upper = found.ends or (None, None)
    extras = {"exact": _short_fraction(found), "reason": found.reason}
    fields = {"lower": lower, "upper": upper, "verdict": found.verdict}
    return fields | {key: value for key, value in extras.items() if value}


def enclosed_lines(found: EnclosedValue) -> list[str]:
    if found.ends is None:
        return headed("no value was found", found, [found.reason])
    (lower, upper), exact = found.ends, _short_fraction(found)
    if Fraction(lower) == Fraction(upper):
        return headed(f"exactly {exact or lower}", found, [found.reason])
    return headed(f"between {lower} and {upper}", found, [f"exactly {exact}" * bool(exact), found.reason])


def _short_fraction(found: EnclosedValue) -> str:
    text = "" if found.exact is None else exact_text(found.exact)
    return text if len(text) <= _WIDEST else ""


def _comparison_json(comparison: Comparison) -> dict[str, Any]:
    point, formula, threshold, is_proved = comparison
    numbers = {"formula": formula, "threshold": threshold}
    return {
        "set": {variable.name: setting_text(value) for variable, value in point.items()},
        **{key: _rough(number) for key, number in numbers.items()},
        "ratio": f"{Decimal((formula / threshold).numerator) / (formula / threshold).denominator:.3g}",
        "verdict": "proved" if is_proved else "open",
    }


def _rough(number: Fraction) -> str:
    """A whole number in full, and any other to five digits."""
    return str(number) if number.denominator == 1 else f"{Decimal(number.numerator) / number.denominator:.5g}"


def _comparison_text(name: str, comparison: Comparison) -> str:
    fields = _comparison_json(comparison)
    where = ", ".join(f"{variable} = {value}" for variable, value in fields["set"].items())
    exact = f"the least {name} is" if comparison.is_proved else f"the least {name} seems to be about"
    ratio = "the same" if fields["formula"] == fields["threshold"] else f"a ratio of {fields['ratio']}"
    return (
        f"at {where} " * bool(where)
        + f"it gives {fields['formula']}, and {exact} {fields['threshold']}: {ratio}"
    )


def derived_json(found: DerivedBound, compared: Sequence[Comparison] = ()) -> dict[str, Any]:
    extras = {
        "suggestion": [to_text(hypothesis) for hypothesis in found.suggestion],
        "reason": found.reason,
        "comparisons": list(map(_comparison_json, compared)),
    }
    fields = {"bound": found.bound and to_text(found.bound), "verdict": found.verdict}
    return fields | {key: value for key, value in extras.items() if value}


def derived_lines(found: DerivedBound, compared: Sequence[Comparison] = ()) -> list[str]:
    name = found.query.unknown.name
    head = f"{name} >= {to_text(found.bound)}" if found.bound else f"no bound on {name} was found"
    reason = found.reason
    if found.suggestion:
        reason = suggestion_text(found.suggestion)
    return headed(head, found, [reason, *(_comparison_text(name, one) for one in compared)])


def shown(term: Term | None) -> str | None:
    return digits_text(term) if term else None


def slack_json(found: Slack) -> dict[str, Any]:
    chains = [
        [
            {"sign": line.sign or None, "text": to_text(line.written), "value": shown(line.value)}
            | {"gap": shown(line.gap), "factor": shown(line.factor), "fault": line.fault or None}
            for line in chain
        ]
        for chain in found.chains
    ]
    values = {name: setting_text(value) for name, value in found.values.items()}
    unchecked = [*map(to_text, found.unchecked)]
    return {"name": found.name, "set": values, "chains": chains, "unchecked": unchecked}


def slack_title(found: Slack) -> str:
    values = ", ".join(f"{name} = {setting_text(value)}" for name, value in found.values.items())
    return f"{found.name} at {values}" if values else found.name


def label(line: MeasuredLine) -> str:
    text = to_text(line.written)
    return f"{line.sign:2} {text if len(text) <= _WIDEST else text[: _WIDEST - 3] + '...'}"


def slack_lines(found: Slack) -> list[str]:
    rows, loosest = [("", "value", "factor lost", "gap", "")], found.loosest
    for number, chain in enumerate(found.chains):
        rows += [("",) * 5] * bool(number)
        for line in chain:
            remark = line.fault or ("<- the loosest step" if line is loosest else "")
            factor, gap = (shown(term) or "" for term in (line.factor, line.gap))
            rows.append((label(line), shown(line.value) or "-", factor, gap, remark))
    lines = [slack_title(found), *(f"  {line}".rstrip() for line in aligned(rows, "<<<<<"))]
    if any(line.value is None and not line.fault for chain in found.chains for line in chain):
        lines.append("  - stands for a line that these values do not determine, or that is out of reach")
    if found.unchecked:
        lines.append(f"  assumptions that these values do not settle: {len(found.unchecked)}")
    return lines
