"""Tells a hypothesis that replaces an earlier one from one that adds to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from pacsym.language.setting import Premise
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import Term, app

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def latest_cases(premises: Sequence[Premise], case: Callable[[Premise], int]) -> list[Premise]:
    return [
        old
        for old in premises
        if not any(case(new) > case(old) and _replaces(new.formula, old.formula) for new in premises)
    ]


@lru_cache(maxsize=5_000)
def is_only_wider(new: Term, old: Term) -> bool:
    return _implies(old, new) and not _implies(new, old)


@lru_cache(maxsize=5_000)
def _replaces(new: Term, old: Term) -> bool:
    """It contradicts the old one, gives the same quantity another value, or is wider."""
    if exclude_one_another([old, new]) or is_only_wider(new, old):
        return True
    is_other = new.op == "=" and new.args[1] is not old.args[-1] and old.op == "="
    is_excluded = {new.op, old.op} == {"=", "!="} and new.args == old.args
    return (is_other and new.args[0] is old.args[0]) or is_excluded


def _implies(premise: Term, conclusion: Term) -> bool:
    """As far as their numbers show."""
    return all(
        part.op in _OPPOSITES and exclude_one_another([premise, app(_OPPOSITES[part.op], *part.args)])
        for part in conjuncts(conclusion)
    )


def exclude_one_another(conditions: Iterable[Term]) -> bool:
    """`for n = 1 and n = 2` lists two cases. Assumed together, they would prove anything."""
    # An end is a value, and which side of it a strict bound lies on.
    lows: defaultdict[Term, list[tuple[Fraction, int]]] = defaultdict(list)
    highs: defaultdict[Term, list[tuple[Fraction, int]]] = defaultdict(list)
    for part in (part for condition in conditions for part in conjuncts(condition)):
        is_strict = int(part.op in ("<", ">"))
        upward = [part.args] if part.op in ("<", "<=", "=") else []
        downward = [part.args[::-1]] if part.op in (">", ">=", "=") else []
        for smaller, larger in upward + downward:
            if (value := _constant(smaller)) is not None:
                lows[larger].append((value, is_strict))
            if (value := _constant(larger)) is not None:
                highs[smaller].append((value, -is_strict))
            lows[larger - smaller].append((Fraction(0), is_strict))
            highs[smaller - larger].append((Fraction(0), -is_strict))
    return any(max(lows[subject]) > min(highs[subject]) for subject in lows.keys() & highs.keys())


def _constant(term: Term) -> Fraction | None:
    if term.op == "num":
        return term.value
    values = [_constant(part) for part in term.args] if term.op in ("neg", "/") else []
    match values:
        case [Fraction() as value]:
            return -value
        case [Fraction() as top, Fraction() as bottom] if bottom:
            return top / bottom
    return None
