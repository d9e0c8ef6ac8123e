"""Checks a linear leaf from its multipliers, with rational arithmetic and no solver.

From 1 < x and x < y, to show 1 < y, the certificate is the sum 1*(x - 1) + 1*(y - x) + 1*(1 - y). It is zero
whatever x and y are. Yet if the conclusion is false, no part of it is negative, and the first is positive.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from pacsym.kernel.polynomials import values_around_zero
from pacsym.kernel.ratios import Ratio, add, summands
from pacsym.kernel.signs import Case, Impossible, Literal
from pacsym.terms.term import FALSE, Term


@lru_cache(maxsize=5_000)
def follows(premises: tuple[Term, ...], conclusion: Term, certificate: tuple[Term, ...]) -> bool:
    """The certificate is a tree of cases in prefix order.

    A formula makes two cases, the true one first. A case ends in a sum, or in `or()` if it is impossible.
    """
    return closes(Case(), denial(premises, conclusion), certificate)


def denial(premises: Sequence[Term], conclusion: Term) -> list[Literal]:
    return [*[(premise, True) for premise in premises], (conclusion, False)]


def closes(case: Case, literals: list[Literal], certificate: Sequence[Term]) -> bool:
    rest = iter(certificate)
    return _is_closed(case, literals, rest) and next(rest, None) is None


def _is_closed(case: Case, literals: list[Literal], rest: Iterator[Term]) -> bool:
    node = next(rest, None)
    try:
        case.assume(literals)
    except Impossible:
        return node is FALSE
    if node is None or node is FALSE:
        return False
    if node.is_formula:
        return all(_is_closed(Case(case), [(node, value)], rest) for value in (True, False))
    parts = summands(node, 1)
    bounds = [bound for part in parts if (bound := lower_bound(case, part))]
    if len(bounds) < len(parts) or add(parts).scale:
        return False
    least = sum(value for value, _ in bounds)
    return least > 0 or (least == 0 and any(is_strict for _, is_strict in bounds))


def lower_bound(case: Case, ratio: Ratio) -> tuple[Fraction | int, bool] | None:
    """A number that the ratio is not below in this case, and whether it is surely above."""
    if not ratio.powers and case.has_value(ratio):
        return ratio.scale, False
    signs = case.signs(ratio)
    if -1 in signs:
        return None
    if list(ratio.powers.values()) == [1] and (around := values_around_zero(*ratio.powers)):
        below, has_zero, above = around
        if not (has_zero and 0 in signs):
            return ratio.scale * (above if ratio.scale > 0 else below), False
    return 0, 0 not in signs
