"""Puts a confirmed point into words and numbers that a reader can check."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, Context, Decimal, localcontext
from fractions import Fraction
from typing import cast

from pacsym.numeric.exact import Budget, Undefined, enclose, truth, with_rising_precision
from pacsym.numeric.grids import NUMBERS
from pacsym.numeric.models import ModelScope, evaluator_of
from pacsym.numeric.objects import to_datum
from pacsym.numeric.points import LONGEST_LISTED, Matrix, Point, World
from pacsym.numeric.values import Value, settled
from pacsym.numeric.values import ends as ends_of
from pacsym.refuter.setting_texts import matrix_text, outcome_rows, rows_text, setting_text
from pacsym.terms.core import core
from pacsym.terms.shapes import is_matrix, size_variables
from pacsym.terms.term import ONE, RELATIONS, Term, app
from pacsym.terms.types import TYPE

_MOST_DIGITS = 120
_OF_ONE_MATRIX = ("psd", "pd", "symmetric", "inverse", "lambda_min", "lambda_max", "eigenvalue")
_WORK = 2_000  # at high precision, which a long sum cannot afford


@dataclass(frozen=True)
class Witness:
    """A point that satisfies the assumptions, and what the goal comes to there."""

    values: dict[str, str]  # exact, by the variable's name
    relation: Term | None = None  # the relation of the goal that fails, or is tightest, as written
    left: str = ""  # its sides: exact as in "3/7", or cut short as in "0.693147..."
    right: str = ""
    undefined_part: Term | None = None  # as written
    table: tuple[dict[str, str], ...] = ()  # one row an outcome: "Pr", then each event and random variable
    matrix: tuple[Term, str] | None = None  # one that is not psd, say, or has no inverse, with its value
    world: World = field(default=World({}), compare=False, repr=False)


@dataclass(frozen=True)
class Ends:
    low: Decimal
    high: Decimal
    exact: Fraction | None


def describe(goal: Term, opened: Term, world: World) -> Witness:
    """The goal at a point. `opened` is the goal with a variable of the point for each outer `forall`."""
    variables = [*world.values, *[v for outcome in world.outcomes[:1] for v in outcome.values]]
    first = {
        *size_variables([*variables, opened] if world.is_model else ()),
        *[v for v in variables if v.type is TYPE],
    }
    named = sorted(world.values.items(), key=lambda item: (item[0] not in first, item[0].name))
    values = {v.name: setting_text(v, setting, world.values) for v, setting in named}
    witness = Witness(values, table=outcome_rows(world), world=world)
    try:
        truth(goal, world.values, world.outcomes, evaluator=evaluator_of(world))
    except Undefined as error:
        return replace(witness, undefined_part=error.part, matrix=_matrix_in(error.part, world))
    places = [{**world.values, **o.values} for o in world.outcomes] if opened.is_random else [world.values]
    options = []
    for point in places:
        for relation in _relations(opened, point, world):
            sides = [None if is_matrix(side) else _measure(side, point, world) for side in relation.args]
            options.append(
                (_truth(relation, point, world) is not False, _gap(*sides), relation, sides, point)
            )
    if not options:
        return replace(witness, matrix=_matrix_in(opened, world))
    _, _, relation, sides, point = min(options, key=lambda option: option[:2])
    left, right = _side_texts(*sides)
    if is_matrix(relation.args[0]):
        left, right = (_matrix_text(side, point, world) for side in relation.args)
    return replace(witness, relation=relation, left=left, right=right)


def _matrix_in(term: Term, world: World) -> tuple[Term, str] | None:
    """The one that the term is about, unless the witness shows it anyway."""
    if term.op not in _OF_ONE_MATRIX or term.args[0].op == "var" or term.is_random:
        return None
    text = _matrix_text(term.args[0], world.values, world) if term.free <= world.values.keys() else ""
    return (term.args[0], text) if text else None


def _matrix_text(term: Term, point: Point, world: World) -> str:
    """An entry that is irrational is cut short."""

    def cut(x: Value) -> str:
        low, high = ends_of(settled(x)) or (Fraction(-1), Fraction(1))
        decimals = [
            _cutter(_MOST_DIGITS).divide(Decimal(end.numerator), end.denominator) for end in (low, high)
        ]
        return str(low) if low == high else _number(Ends(decimals[0], decimals[1], None), 6)

    def look(scope: ModelScope) -> str:
        grid, is_vector = scope.value(core(term)), term.type.value.sizes[1] is ONE
        if max(grid.rows, grid.columns) > LONGEST_LISTED:
            return matrix_text(cast(Matrix, to_datum(grid)), is_vector)
        return rows_text(
            [[cut(NUMBERS.at(grid, i, j)) for j in range(grid.columns)] for i in range(grid.rows)], is_vector
        )

    try:
        return with_rising_precision(look, point, world.outcomes, 128, None, ModelScope) or ""
    except Undefined:
        return ""


def _measure(term: Term, point: Point, world: World) -> Ends | None:
    """Decimals, since they hold sizes such as 10^(10^6) that fractions should not."""

    def bounds(part: Term) -> tuple[Fraction, Fraction] | None:
        precise = enclose(part, point, 512, world.outcomes, Budget(_WORK), evaluator_of(world))
        return precise or enclose(part, point, 128, world.outcomes, evaluator=evaluator_of(world))

    ends, decade = bounds(term), 0
    if ends is None or (ends[0] != ends[1] and ends[0] * ends[1] == 0):
        size = bounds(app("logb", app("abs", term), 10))
        if size and abs(size[0]) < MAX_EMAX // 2:
            decade = int(size[0])
            ends = bounds(term / app("^", 10, decade))
    if ends is None:
        return None
    exact = ends[0] if ends[0] == ends[1] and not decade else None
    low, high = (_cutter(_MOST_DIGITS).divide(Decimal(x.numerator), x.denominator) for x in ends)
    return Ends(_cutter(_MOST_DIGITS).scaleb(low, decade), _cutter(_MOST_DIGITS).scaleb(high, decade), exact)


def _truth(formula: Term, point: Point, world: World) -> bool | None:
    """At the outcome whose values are in the point, if the formula is random."""
    ends = enclose(
        Term("indicator", (formula,)), point, outcomes=world.outcomes, evaluator=evaluator_of(world)
    )
    return ends[0] == 1 if ends and ends[0] == ends[1] else None


def _relations(formula: Term, point: Point, world: World) -> Iterator[Term]:
    match formula.op, formula.args:
        case op, sides if op in RELATIONS or (op == "same" and is_matrix(sides[0])):
            yield formula
        case "defined", (meaning, *_):
            yield from _relations(meaning, point, world)
        case "and", parts:
            failing = [part for part in parts if _truth(part, point, world) is False]
            for part in failing[:1] or parts:
                yield from _relations(part, point, world)
        case "implies", (premise, consequence) if _truth(premise, point, world):
            yield from _relations(consequence, point, world)


def _cutter(digits: int, rounding: str = ROUND_DOWN) -> Context:
    return Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)


def _gap(left: Ends | None, right: Ends | None) -> Decimal:
    if left is None or right is None:
        return Decimal(2)
    with localcontext(_cutter(_MOST_DIGITS)):
        return abs(left.low - right.low) / (abs(left.low) + abs(right.low) or 1)


def _side_texts(left: Ends | None, right: Ends | None) -> tuple[str, str]:
    """Two fractions if both are short, and else decimals with enough digits to tell the sides apart."""
    digits = 6
    if left and right and (left.high < right.low or right.high < left.low):
        while digits < _MOST_DIGITS and _cut(left, digits - 1) == _cut(right, digits - 1):
            digits += 1
    both_short = all(_is_fraction(side, 10**6) for side in (left, right))
    first, second = (
        str(side.exact) if side and (both_short or _is_fraction(side, 100)) else _number(side, digits)
        for side in (left, right)
    )
    return first, second


def _is_fraction(ends: Ends | None, below: int) -> bool:
    exact = ends.exact if ends else None
    return exact is not None and exact.denominator < below and abs(exact) < 10**15


def _cut(ends: Ends, digits: int) -> Decimal:
    # The end further from 0, so that a ball around 1 is not shown as 0.999...
    return _cutter(digits).plus(ends.high if ends.low > 0 else ends.low)


def _number(ends: Ends | None, digits: int) -> str:
    if ends is None:
        return ""
    if ends.low <= 0 <= ends.high:
        return "0.0..."
    if _gap(ends, replace(ends, low=ends.high)) > Decimal("0.01"):  # no digit is sure
        low, high = _cutter(3, ROUND_FLOOR).plus(ends.low), _cutter(3, ROUND_CEILING).plus(ends.high)
        return f"between {low:g} and {high:g}"
    shown = _cut(ends, digits)
    mantissa, _, exponent = f"{shown:g}".partition("e")
    is_all = ends.exact is not None and Fraction(shown) == ends.exact
    return mantissa + ("" if is_all else "...") + (f"e{int(exponent)}" if exponent else "")
