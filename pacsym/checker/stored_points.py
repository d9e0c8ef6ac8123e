"""Points as JSON values, for the cache."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from pacsym.kernel.storage import dump_terms, load_terms
from pacsym.numeric.points import Outcome, Point, Setting, Table, World
from pacsym.refuter.judge import Judge
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import fits
from pacsym.terms.term import Term, free_variables
from pacsym.terms.types import EVENT, INT


def dump_world(world: World) -> dict[str, Any]:
    outcomes = [[one.weight.as_integer_ratio(), _dump_point(one.values)] for one in world.outcomes]
    return {"values": _dump_point(world.values), "outcomes": outcomes}


def _dump_point(point: Point) -> dict[str, Any]:
    return {variable.name: _dump_setting(setting) for variable, setting in point.items()}


def _dump_setting(setting: Setting) -> Any:
    if isinstance(setting, Table):
        entries = [list(map(_dump_setting, (*key, value))) for key, value in setting.entries.items()]
        rule = {"rule": dump_terms([setting.rule])} if setting.rule else {}
        return {"entries": entries, "default": _dump_setting(setting.default), **rule}
    return {"term": dump_terms([setting])} if isinstance(setting, Term) else setting.as_integer_ratio()


def load_world(saved: Any, judge: Judge) -> World:
    """Raises unless it fits the judge's claim. The evaluator refuses weights that are no probability."""
    variables = {variable.name: variable for variable in free_variables(*judge.assumptions, judge.opened)}
    outcomes = tuple(
        Outcome(Fraction(*weight), _load_point(values, variables)) for weight, values in saved["outcomes"]
    )
    if any(not variable.is_random for outcome in outcomes for variable in outcome.values):
        raise ValueError("a constant depends on the outcome")
    values = _load_point(saved["values"], variables)
    if any(
        one.values.keys() != outcomes[0].values.keys() or one.values.keys() & values.keys()
        for one in outcomes
    ):
        raise ValueError("a random variable has not just one value at each outcome")
    for setting in values.values():
        rule = setting.rule if isinstance(setting, Table) else None
        if rule and not any(rule in conjuncts(core(assumption)) for assumption in judge.assumptions):
            raise ValueError("a function follows a recurrence that is not assumed")
    return World(values, outcomes)


def _load_point(saved: Any, variables: Mapping[str, Term]) -> Point:
    return {variables[name]: _load_setting(setting, variables[name]) for name, setting in saved.items()}


def _load_setting(saved: Any, variable: Term) -> Setting:
    def value(pair: Any) -> Fraction:
        number, result = Fraction(*pair), variable.type.result
        if (result is INT and number.denominator != 1) or (result is EVENT and number not in (0, 1)):
            raise ValueError("the value is not of the variable's type")
        return number

    if isinstance(saved, list):
        return value(saved)
    if "entries" in saved:
        entries = {tuple(Fraction(*pair) for pair in row[:-1]): value(row[-1]) for row in saved["entries"]}
        (rule,) = load_terms(saved["rule"]) if "rule" in saved else (None,)
        return Table(entries, value(saved["default"]), rule)
    (term,) = load_terms(saved["term"])
    if not fits(variable, term):
        raise ValueError("the value is not of the variable's type")
    return term
