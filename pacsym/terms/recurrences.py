"""Recognises an assumption that gives each term of a sequence from the terms before it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from pacsym.terms.term import BINDERS, Term, subterms


@dataclass(frozen=True)
class Recurrence:
    """For each `index` from `low` on, `sequence(index + shift) = value`. The value looks only back."""

    sequence: Term
    index: Term
    low: Term
    shift: int
    value: Term
    order: int  # how far back it looks


def _shift(argument: Term, index: Term) -> int | None:
    if argument is index:
        return 0
    match argument.op, argument.args:
        case "+" | "-", (left, right) if left is index and right.op == "num" and right.is_integer:
            return int(right.value) * (1 if argument.op == "+" else -1)
        case "+", (left, right) if right is index and left.op == "num" and left.is_integer:
            return int(left.value)
    return None


@lru_cache(maxsize=1_000)
def recurrence_in(formula: Term) -> Recurrence | None:
    """Of a core formula such as `forall k in 1..oo: f(k + 1) = 2*f(k)`."""
    if formula.op != "forall" or not formula.args[0].is_integer or formula.args[1].op != "implies":
        return None
    index, (guard, equation) = formula.args[0], formula.args[1].args
    if guard.op not in ("<", "<=") or guard.args[1] is not index or equation.op != "=" or equation.is_random:
        return None
    low = guard.args[0] if guard.op == "<=" else guard.args[0] + 1
    if index in low.free or not low.is_integer or any(variable.parameters for variable in low.free):
        return None
    for term, value in (equation.args, equation.args[::-1]):
        if term.op == "call" and len(term.args) == 2 and (shift := _shift(term.args[1], index)) is not None:
            sequence, parts = term.args[0], list(subterms(value))
            earlier = [_shift(p.args[1], index) for p in parts if p.op == "call" and p.args[0] is sequence]
            gaps = [0 if other is None else shift - other for other in earlier]
            rebinds = any(part.op in BINDERS and part.args[0] is index for part in parts)
            if all(gap > 0 for gap in gaps) and not rebinds:
                return Recurrence(sequence, index, low, shift, value, max(gaps, default=0))
    return None
