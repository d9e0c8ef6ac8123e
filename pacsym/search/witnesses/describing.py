"""Puts a confirmed point into words and numbers that a reader can check."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import ROUND_DOWN, Context, Decimal
from fractions import Fraction

from pacsym.numeric.exact import Undefined, enclose, truth
from pacsym.numeric.points import Outcome, Point, Setting, Table, World
from pacsym.search.witnesses.findings import Witness
from pacsym.terms.printer import to_text
from pacsym.terms.term import RELATIONS, Term

Ends = tuple[Fraction, Fraction]


def describe(goal: Term, opened: Term, world: World) -> Witness:
    """The goal at a point. `opened` is the goal with a variable of the point for each outer `forall`."""
    values = {
        v.name: _text(v, setting) for v, setting in sorted(world.values.items(), key=lambda x: x[0].name)
    }
    table = _table(world.outcomes)
    try:
        truth(goal, world.values, world.outcomes)
    except Undefined as error:
        return Witness(values, undefined_part=error.part, table=table, world=world)
    places = [{**world.values, **o.values} for o in world.outcomes] if opened.is_random else [world.values]
    options = []
    for point in places:
        for relation in _relations(opened, point, world):
            holds = _truth(relation, point, world)
            sides = [enclose(side, point, 512, world.outcomes) for side in relation.args]
            options.append((holds is not False, _gap(*sides), relation, sides))
    if not options:
        return Witness(values, table=table, world=world)
    _, _, relation, sides = min(options, key=lambda option: option[:2])
    return Witness(values, relation, *_side_texts(*sides), table=table, world=world)


def _truth(formula: Term, point: Point, world: World) -> bool | None:
    """At the outcome whose values are in the point, if the formula is random."""
    ends = enclose(Term("indicator", (formula,)), point, outcomes=world.outcomes)
    return ends[0] == 1 if ends and ends[0] == ends[1] else None


def _relations(formula: Term, point: Point, world: World) -> Iterator[Term]:
    match formula.op, formula.args:
        case op, _ if op in RELATIONS:
            yield formula
        case "defined", (meaning, *_):
            yield from _relations(meaning, point, world)
        case "and", parts:
            failing = [part for part in parts if _truth(part, point, world) is False]
            for part in failing[:1] or parts:
                yield from _relations(part, point, world)
        case "implies", (premise, consequence) if _truth(premise, point, world):
            yield from _relations(consequence, point, world)


def _gap(left: Ends | None, right: Ends | None) -> Fraction:
    if left is None or right is None:
        return Fraction(2)
    return abs(left[0] - right[0]) / (abs(left[0]) + abs(right[0]) or 1)


def _side_texts(left: Ends | None, right: Ends | None) -> tuple[str, str]:
    """With enough digits to tell the sides apart."""
    digits = 6
    if left and right and (left[1] < right[0] or right[1] < left[0]):
        while digits < 120 and _decimal(left, digits - 1) == _decimal(right, digits - 1):
            digits += 1
    # Two fractions are easy to compare, and so are two decimals.
    both_short = all(_is_fraction(side, 10**9) for side in (left, right))
    texts = [
        str(side[0]) if side and (both_short or _is_fraction(side, 100)) else _number(side, digits)
        for side in (left, right)
    ]
    return texts[0], texts[1]


def _is_fraction(ends: Ends | None, below: int) -> bool:
    return ends is not None and ends[0] == ends[1] and ends[0].denominator < below and abs(ends[0]) < 10**15


def _cut(number: Fraction, digits: int) -> Decimal:
    return Context(prec=digits, rounding=ROUND_DOWN).divide(Decimal(number.numerator), number.denominator)


def _decimal(ends: Ends, digits: int) -> Decimal:
    return _cut(max(ends, key=abs), digits)  # so that a ball around 1 is not shown as 0.999...


def _number(ends: Ends | None, digits: int) -> str:
    if ends is None:
        return ""
    low, high = ends
    if low <= 0 <= high:
        return "0.0..."
    mantissa, _, exponent = f"{_decimal(ends, digits):g}".partition("e")
    cut = "" if low == high == _decimal(ends, digits) else "..."
    return mantissa + cut + (f"e{int(exponent)}" if exponent else "")


def _value(variable: Term, number: Fraction) -> str:
    return str(number) if variable.sort != "event" else "true" if number else "false"


def _call(variable: Term, arguments: tuple[Fraction, ...]) -> str:
    return f"{variable.name}({', '.join(map(str, arguments))})"


def _text(variable: Term, setting: Setting) -> str:
    if isinstance(setting, Table):
        entries = [f"{_call(variable, key)} = {_value(variable, x)}" for key, x in setting.entries.items()]
        return ", ".join(
            [*entries, f"{_value(variable, setting.default)} elsewhere" if entries else "0 everywhere"]
        )
    if isinstance(setting, Fraction):
        return _value(variable, setting)
    if setting.op != "lambda":
        return to_text(setting)
    return f"{', '.join(p.name for p in setting.args[:-1])} -> {to_text(setting.args[-1])}"


def _table(outcomes: tuple[Outcome, ...]) -> tuple[dict[str, str], ...]:
    """One row for the outcomes that look alike."""
    weights: dict[tuple[tuple[str, str], ...], Fraction] = {}
    for outcome in outcomes:
        cells: list[tuple[str, str]] = []
        for variable, setting in outcome.values.items():
            if isinstance(setting, Table):
                keys = sorted(
                    {key for o in outcomes if isinstance(t := o.values[variable], Table) for key in t.entries}
                )
                cells += [
                    (_call(variable, k), _value(variable, setting.entries.get(k, setting.default)))
                    for k in keys
                ]
            else:
                cells.append((variable.name, _text(variable, setting)))
        weights[tuple(cells)] = weights.get(tuple(cells), Fraction(0)) + outcome.weight
    return tuple({"Pr": str(weight), **dict(cells)} for cells, weight in weights.items())
