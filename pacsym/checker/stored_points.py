"""Points as JSON values, for the cache."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from operator import index
from typing import Any

from pacsym.kernel.storage import dump_terms, load_terms
from pacsym.numeric.objects import is_of_type
from pacsym.numeric.points import (
    Datum,
    Law,
    Listed,
    Map,
    Matrix,
    Outcome,
    Point,
    Setting,
    Table,
    World,
    in_order,
)
from pacsym.refuter.judge import Judge
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import fits
from pacsym.terms.term import Term, free_variables, var
from pacsym.terms.types import EVENT, INT, TYPE, function_type


def dump_world(world: World) -> dict[str, Any]:
    outcomes = [[one.weight.as_integer_ratio(), _dump_point(one.values)] for one in world.outcomes]
    return {"values": _dump_point(world.values), "outcomes": outcomes}


def _dump_point(point: Point) -> dict[str, Any]:
    return {variable.name: _dump_setting(setting) for variable, setting in point.items()}


def _dump_setting(setting: Setting) -> Any:
    if isinstance(setting, Listed):
        return {
            "all but" if setting.is_complement else "set": list(map(_dump_setting, in_order(setting.members)))
        }
    if isinstance(setting, Matrix):
        cells = [[*position, x.as_integer_ratio()] for position, x in setting.entries]
        return {
            "shape": [setting.rows, setting.columns],
            "at": cells,
            "shift": setting.shift.as_integer_ratio(),
        }
    if isinstance(setting, Law):
        return {"law": [list(map(_dump_setting, atom)) for atom in setting.atoms]}
    if isinstance(setting, Table | Map):
        entries = [list(map(_dump_setting, (*key, value))) for key, value in setting.entries.items()]
        if isinstance(setting, Map):
            return {"map": entries, "default": _dump_setting(setting.default)}
        rule = {"rule": dump_terms([setting.rule])} if setting.rule else {}
        return {"entries": entries, "default": _dump_setting(setting.default), **rule}
    return {"term": dump_terms([setting])} if isinstance(setting, Term) else setting.as_integer_ratio()


def load_world(saved: Any, judge: Judge) -> World:
    """Raises unless it fits the judge's claim. The evaluator refuses weights that are no probability."""
    variables = {variable.name: variable for variable in free_variables(*judge.assumptions, judge.opened)}
    load = partial(_load_point, variables, _load_in_a_model if judge.needs_a_model else _load_setting)
    outcomes = tuple(Outcome(Fraction(*weight), load(values)) for weight, values in saved["outcomes"])
    if any(not variable.is_random for outcome in outcomes for variable in outcome.values):
        raise ValueError("a constant depends on the outcome")
    values = load(saved["values"])
    if any(
        one.values.keys() != outcomes[0].values.keys() or one.values.keys() & values.keys()
        for one in outcomes
    ):
        raise ValueError("a random variable has not just one value at each outcome")
    for setting in values.values():
        rule = setting.rule if isinstance(setting, Table) else None
        if rule and not any(rule in conjuncts(core(assumption)) for assumption in judge.assumptions):
            raise ValueError("a function follows a recurrence that is not assumed")
    for point in (values, *[outcome.values for outcome in outcomes]) if judge.needs_a_model else ():
        if not all(isinstance(x, Term) or is_of_type(x, v.type, values) for v, x in point.items()):
            raise ValueError("a value is not of its variable's type")
    return World(values, outcomes, judge.needs_a_model)


def _load_point(variables: Mapping[str, Term], load: Callable[[Any, Term], Setting], saved: Any) -> Point:
    return {variables[name]: load(setting, variables[name]) for name, setting in saved.items()}


def _load_in_a_model(saved: Any, variable: Term) -> Setting:
    if isinstance(saved, list) or "term" not in saved:
        return _load_datum(saved)
    parameters = tuple(INT if type.name == "member" else type for type in variable.parameters)
    (term,) = load_terms(saved["term"])
    on_integers = var(variable.name, function_type(parameters, variable.type.result))
    if variable.type is TYPE or not (fits(variable, term) or fits(on_integers, term)):
        raise ValueError("the value is not of the variable's type")
    if term.is_random or variable.is_random or term.is_formula:
        raise ValueError("only a constant, or a function that gives one, may be a formula")
    return term


def _load_datum(saved: Any) -> Datum:
    if isinstance(saved, list):
        return Fraction(*saved)
    if "shape" in saved:
        entries = tuple(((index(i), index(j)), Fraction(*x)) for i, j, x in saved["at"])
        rows, columns = map(index, saved["shape"])
        return Matrix(rows, columns, entries, Fraction(*saved["shift"]))
    if "law" in saved:
        return Law(tuple((_load_datum(point), Fraction(*weight)) for point, weight in saved["law"]))
    if "map" in saved:
        table = [tuple(map(_load_datum, row)) for row in saved["map"]]
        return Map({row[:-1]: row[-1] for row in table}, _load_datum(saved["default"]))
    ((kind, members),) = saved.items()
    return Listed(frozenset(map(_load_datum, members)), kind == "all but")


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
