"""Solves an inequality for a variable that occurs once, in the steps that one would write by hand."""

from __future__ import annotations

from fractions import Fraction

from pacsym.exams.material.numbers import as_decimal, value_at
from pacsym.exams.material.theorems import visible_parts
from pacsym.sampling.isolation import undo
from pacsym.terms.term import ONE, Term, app

_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def isolated(relation: Term, unknown: Term) -> list[Term]:
    """Equivalent relations, the last with the unknown alone on its left. None if it cannot be isolated."""
    if visible_parts(relation).count(unknown) != 1:
        return []
    sign, (side, other) = relation.op, relation.args
    if unknown in other.free:
        sign, side, other = _FLIPPED[sign], other, side
    steps = []
    while side is not unknown:
        if side.op in ("exp", "^", "log", "sqrt") and side not in relation.args:
            steps.append(app(sign, side, _tidied(other)))
        place = next(index for index, arg in enumerate(side.args) if unknown in arg.free)
        undone = undo(side, place, _tidied(other))
        # These are not one-to-one, so undoing them would give no equivalent relation.
        is_lossy = side.op in ("abs", "floor") or (side.op, place) == ("^", 0)
        if is_lossy or not undone or not value_at(undone[0], {}) or not (slope := value_at(undone[1], {})):
            return []
        sign, side, other = _FLIPPED[sign] if slope[0] < 0 else sign, side.args[place], undone[0]
    return [*steps, app(sign, side, _tidied(other))]


def _tidied(constant: Term) -> Term:
    """log(0.005)/(-2*0.05^2) as 200*log(200)."""
    factor, rest = _split(constant)
    if rest is ONE:
        return as_decimal(factor)
    scaled = rest if abs(factor) == 1 else as_decimal(abs(factor)) * rest
    return scaled if factor > 0 else -scaled


def _split(constant: Term) -> tuple[Fraction, Term]:
    """A rational, and the positive term that it multiplies."""
    value, is_exact = value_at(constant, {}) or (Fraction(1), False)
    if is_exact:
        return value, ONE
    match constant.op, [_split(arg) for arg in constant.args if not arg.free]:
        case "neg", [(a, rest)]:
            return -a, rest
        case "*", [(a, left), (b, right)]:
            return a * b, right if left is ONE else left if right is ONE else left * right
        case "/", [(a, top), (b, bottom)] if b:
            return a / b, top if bottom is ONE else top / bottom
        case "log", [(a, rest)] if rest is ONE and a > 0:
            return Fraction(1 if a > 1 else -1), app("log", as_decimal(max(a, 1 / a)))
    return (Fraction(1), constant) if value > 0 else (Fraction(-1), -constant)
