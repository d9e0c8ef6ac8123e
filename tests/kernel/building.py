"""Shorthands for writing certificates by hand."""

from pacsym.kernel import Proof
from pacsym.language.formulas import parse_expression, parse_formula, parse_types
from pacsym.terms.core import core
from pacsym.terms.term import var
from pacsym.terms.types import EVENT, INT, RANDOM, REAL, function_type

OBJECTS = {"T": "type", "a, b": "T", "G, H": "set(T)", "D": "distribution(T)", "g": "T -> real"}
VARIABLES = {
    variable.name: variable
    for variable in (
        *map(var, "cxyz"),
        *(var(name, INT) for name in "kn"),
        *(var(name, RANDOM) for name in "XY"),
        *(var(name, EVENT) for name in "AB"),
        var("f", function_type((INT,), REAL)),
        *parse_types(OBJECTS).values(),
    )
}


def formula(text):
    return core(parse_formula(text, VARIABLES))


def number(text):
    return core(parse_expression(text, VARIABLES))


def infer(rule, conclusion, *premises, terms=(), name=""):
    """Text among the `terms` is a variable or a number."""
    given = tuple((VARIABLES.get(t) or number(t)) if isinstance(t, str) else t for t in terms)
    return Proof(
        rule, formula(conclusion) if isinstance(conclusion, str) else conclusion, premises, given, name
    )


def assume(conclusion):
    return infer("assume", conclusion)


def arithmetic(conclusion, *premises, method="nonlinear"):
    return infer("arithmetic", conclusion, *premises, name=method)


def lemma(name, conclusion, **values):
    terms = [part for pair in values.items() for part in pair]
    return infer("lemma", conclusion, terms=terms, name=f"library.{name}")
