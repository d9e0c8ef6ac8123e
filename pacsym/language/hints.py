"""Reads what follows `by`."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.errors import InputError
from pacsym.language.document import Block
from pacsym.language.elaborator import parameter_types
from pacsym.language.expressions import TermBuilder
from pacsym.language.messages import did_you_mean, error_at
from pacsym.language.tree import Node, Token, first_token, nodes, sole_name, words
from pacsym.terms.claim import Cases, Hint, Induction, UseLemma
from pacsym.terms.substitution import fresh, function
from pacsym.terms.term import Term, var
from pacsym.terms.types import INT, REAL, Type


def read_hint(hint: Node, builder: TermBuilder, find: Callable[[str], Block | None]) -> Hint:
    """`find` gives an earlier result. It is asked only for the types of a function's parameters."""
    first, *others = words(hint)
    if first.type == "CASES":
        return Cases(builder.formula(nodes(hint)[0]))
    if first.type == "INDUCTION":
        return Induction(_integer_variable(others[0], builder))
    values: dict[str, Term] = {}
    for value in nodes(hint):
        name, (left, *body) = first_token(value), nodes(value)
        if name in values:
            raise error_at(name, f"'{name}' is given two values", "remove one")
        if body:
            lemma = find(str(first))
            types = next((v.parameters for v in lemma.variables if v.name == name), ()) if lemma else ()
            values[str(name)] = _function(_parameters(left), types, body[0], builder)
        else:
            values[str(name)] = _named_function(left, builder) or builder.term(left.children)
    return UseLemma(str(first), tuple(values.items()))


def _integer_variable(name: Token, builder: TermBuilder) -> Term:
    declared = builder.scope.declared
    integers = {n: v for n, v in declared.items() if isinstance(v, Term) and v is var(n, INT)}
    if name not in integers:
        hint = ("" if name in declared else did_you_mean(name, integers)) or f"write 'let {name} : int'"
        raise error_at(name, f"induction needs an int variable, and '{name}' is not one", hint)
    return integers[name]


def _parameters(left: Node) -> list[Token]:
    first, *more = left.children
    grouped = not more and isinstance(first, Node) and first.rule == "group"
    names = [sole_name(part) for part in (nodes(nodes(nodes(left)[0])[0]) if grouped else [left])]
    if not all(names):
        raise error_at(first_token(left), "names must come before '->'", "write i -> ... or (i, j) -> ...")
    return [name for name in names if name]


def _function(names: list[Token], types: tuple[Type, ...], body: Node, builder: TermBuilder) -> Term:
    if len(types) != len(names):
        # The lemma is unknown or takes something else, which is for the checker to say.
        try:
            return _function(names, (INT,) * len(names), body, builder)
        except InputError:
            types = (REAL,) * len(names)
    with builder.scope.binding(names, types) as parameters:
        return function(parameters, builder.term(body.children))


def _named_function(value: Node, builder: TermBuilder) -> Term | None:
    """`f = g` stands for `f = x -> g(x)`."""
    name = sole_name(value)
    meaning = builder.scope.find(name) if name else None
    if not name or not meaning or not meaning.parameters:
        return None
    if any(wanted.is_random for wanted in parameter_types(meaning)):
        raise error_at(name, f"'{name}' takes something random, so it cannot stand for an unknown function")
    inside = meaning if isinstance(meaning, Term) else meaning.body
    parameters: list[Term] = []
    for wanted in parameter_types(meaning):
        parameters.append(fresh(var("i" if wanted is INT else "x", wanted), inside, *parameters))
    return function(tuple(parameters), builder.elaborator.call(meaning, parameters, name))
