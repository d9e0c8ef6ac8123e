"""Draws small models, edges included. It shares nothing with the refuter's search."""

import itertools
from fractions import Fraction

from pacsym.language.formulas import parse_expression
from pacsym.numeric.objects import is_line, members_of, tabulated
from pacsym.numeric.points import EVERYTHING, Law, Listed, Map, Outcome, World
from pacsym.terms.substitution import function
from pacsym.terms.term import var
from pacsym.terms.types import FORMULA, INT, REAL, TYPE

F = Fraction
TYPES = [Listed(frozenset(range(1, size + 1))) for size in (1, 2, 2, 3)] + [EVERYTHING]
NUMBERS = {INT: [0, 1, 2, 3], REAL: [0, 1, F(1, 3), -1, 2], FORMULA: [0, 1]}
WEIGHTS = [F(1, 6), F(1, 3), F(1, 2), F(0)]
SHARES = [(1,), (1, 1), (1, 2), (0, 1), (1, 0), (1, 0, 3), (2, 1, 1)]
SEQUENCES = ["1/(1 + x^2)", "-1/(1 + x^2)", "x^2", "-x^2"]


def formula(text, parameter):
    x = var("x", parameter)
    return function((x,), parse_expression(text, {"x": x}))


def some(type, types):
    """Values of the type. With a few maps from the integers, these are also what a quantifier runs over."""
    if type in NUMBERS:
        return NUMBERS[type]
    if type.name == "member":
        return members_of(type, types) or [0, 1]
    parts = some(type.parts[0], types)
    if type.name == "set":
        sets = [Listed(frozenset(c)) for k in range(4) for c in itertools.combinations(parts, k)]
        return sets + [EVERYTHING] * is_line(type.parts[0], types)
    if type.name == "distribution":
        shares = [row for row in SHARES if len(row) <= len(parts)]
        return [Law(tuple((x, F(w, sum(row))) for x, w in zip(parts, row, strict=False))) for row in shares]
    results, keys = some(type.parts[1], types), parts[1:] if type.parts[0] is INT else parts
    others = is_line(type.parts[0], types)
    rows = itertools.product(results, repeat=len(keys) + others)
    return [tabulated(zip(keys, row[others:], strict=True), row[0]) for row in rows]


def drawn(variable, types, chooser):
    type = variable.type
    if not type.parameters:
        return chooser.choice(some(type.value, types))
    if (
        type.result is REAL
        and len(type.parameters) == 1
        and types.get(*type.parameters[0].sizes or [None]) == EVERYTHING
    ):
        return formula(chooser.choice(SEQUENCES), INT)
    results = some(type.result.value, types)
    keys = itertools.product(*[some(parameter, types) for parameter in type.parameters])
    return Map({key: chooser.choice(results) for key in keys}, chooser.choice(results))


def model(claim, chooser):
    types = {v: chooser.choice(TYPES) for v in claim.variables if v.type is TYPE}
    values = {v: drawn(v, types, chooser) for v in claim.variables if v not in types and not v.is_random}
    values |= types
    random_ones = [v for v in claim.variables if v.is_random]
    outcomes = [
        Outcome(w, {v: drawn(v, types, chooser) for v in random_ones}) for w in WEIGHTS if random_ones
    ]
    return World(values, tuple(outcomes), is_model=True)
