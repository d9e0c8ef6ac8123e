"""Tells a hypothesis that replaces an earlier one from one that adds to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pacsym.language.setting import Premise
from pacsym.notes.displays.qualifiers import exclude_one_another
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import Term, app

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def latest_cases(premises: Sequence[Premise], case: Callable[[Premise], int]) -> list[Premise]:
    return [
        old
        for old in premises
        if not any(case(new) > case(old) and _replaces(new.formula, old.formula) for new in premises)
    ]


def is_only_wider(new: Term, old: Term) -> bool:
    return _implies(old, new) and not _implies(new, old)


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
