"""Functions as values, which can be bound, collected and drawn. A sample is one on the integers."""

from __future__ import annotations

from pacsym.terms.core import define
from pacsym.terms.domains import definedness
from pacsym.terms.logic import equal, forall
from pacsym.terms.operators import Operator, declare
from pacsym.terms.substitution import fresh
from pacsym.terms.term import TRUE, Term, app, denoted, type_term, var
from pacsym.terms.types import ANY, RANDOM, REAL, TYPE, Mismatch, Type, declare_type, function_type

declare_type("map", parts=2)


def map_type(argument: Type, result: Type) -> Type:
    return Type("map", (argument, result))


def parts_of(name: str, term: Term, position: int) -> tuple[Type, ...]:
    """What the type of the argument at this position is made of, if it is a set, a map or a distribution."""
    if term.type.value.name != name:
        raise Mismatch(position, term.type, Type(name, (ANY,) * (1 + (name == "map"))))
    return term.type.value.parts


def expect(wanted: Type, term: Term, position: int) -> Type:
    if not wanted.accepts(term.type):
        raise Mismatch(position, term.type, wanted)
    return wanted


def _value(function: Term, argument: Term) -> Type:
    takes, gives = parts_of("map", function, 0)
    expect(takes, argument, 1)
    return gives


def _updated(function: Term, argument: Term, value: Term) -> Type:
    expect(_value(function, argument), value, 2)
    return function.type.value


def update(function: Term, argument: Term, value: Term) -> Term:
    """The same function, but for one value."""
    takes, gives = function.type.value.parts
    x = fresh(var("k", takes), function, argument, value)
    body = app("if", equal(x, argument), value, app("apply", function, x))
    # It needs a value even where the type has no other member.
    if not takes.is_number and definedness(function) is not TRUE:
        body = app("if", equal(function, function), body, body)
    return app("map", x, body, type_term(gives))


declare(
    Operator("apply", (ANY, ANY), _value),
    # The type of its values is an argument. Read off the body, it would change when 1 is put for a real.
    Operator(
        "map",
        (function_type((ANY,), ANY), TYPE),
        lambda x, body, values: map_type(x.type, expect(denoted(values), body, 1)),
        visits=lambda _, x, need: forall(x, need),
    ),
    Operator("update", (ANY, ANY, ANY), _updated, unfold=update, is_primitive=False),
    # One version, fixed once and for all, of the function that takes y to E(X | Y = y).
    Operator("regression", (RANDOM, RANDOM), map_type(REAL, REAL), granted=lambda X, _: [app("has_mean", X)]),
)

_X, _Y = var("X", RANDOM), var("Y", RANDOM)
define("mean_given", (_X, _Y), app("apply", app("regression", _X, _Y), _Y))
