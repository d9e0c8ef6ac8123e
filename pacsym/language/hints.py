"""Reads what follows `by`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import islice, product

from pacsym.errors import InputError
from pacsym.language.document import Block
from pacsym.language.elaborator import parameter_types, takes_sizes
from pacsym.language.expressions import TermBuilder
from pacsym.language.messages import did_you_mean, error_at
from pacsym.language.objects import read_argument
from pacsym.language.tree import Node, Token, first_token, nodes, sole_name, words
from pacsym.notation.coercions import shaped
from pacsym.terms.claim import Cases, Hint, Induction, UseLemma
from pacsym.terms.shapes import is_matrix, size_variables
from pacsym.terms.substitution import fresh, function, retyped
from pacsym.terms.term import ONE, ZERO, Term, app, type_term, var
from pacsym.terms.types import INT, REAL, TYPE, Type
from pacsym.terms.unification import type_variables, types_given

_MAX_READINGS = 100


def read_hint(hint: Node, builder: TermBuilder, find: Callable[[str], Block | None]) -> Hint:
    """`find` gives an earlier result. It is asked only for the types of its variables."""
    first, *others = words(hint)
    if first.type == "CASES":
        return Cases(builder.formula(nodes(hint)[0]))
    if first.type == "INDUCTION":
        return Induction(_integer_variable(others[0], builder))
    values: dict[str, Term] = {}
    lemma = find(str(first)) if nodes(hint) else None
    variables = {variable.name: variable for variable in lemma.variables} if lemma else {}
    for value in sorted(nodes(hint), key=lambda value: _turn(value, builder)):
        name, (left, *body) = first_token(value), nodes(value)
        wanted = variables.get(name, var(str(name)))
        if name in values:
            raise error_at(name, f"'{name}' is given two values", "remove one")
        if body:
            readings = _parameter_types(wanted, types_given(variables, values.items()), builder)
            given = _first_reading(_parameters(left), readings, body[0], builder)
            values[str(name)] = _as_map(given, wanted.type) if wanted.type.name == "map" else given
        elif wanted.parameters and _has_sizes(left, builder):
            takes = _parameter_types(wanted, types_given(variables, values.items()), builder)[0]
            values[str(name)] = _named_function(left, builder, takes) or builder.term(left.children)
        elif is_matrix(wanted) and not wanted.parameters and left.children == ["0"]:
            told = types_given(variables, values.items())
            if not wanted.type.free <= told.keys():
                raise error_at(
                    first_token(left), "no other value tells the shape of this 0", "write zeros(d)"
                )
            values[str(name)] = shaped(ZERO, retyped(wanted, told).type)
        elif wanted.type is TYPE:
            values[str(name)] = read_argument(builder, "T", left)
        elif wanted.parameters or wanted.type.is_number:
            values[str(name)] = _named_function(left, builder) or builder.term(left.children)
        else:
            values[str(name)] = read_argument(
                builder, "D" if wanted.type.name == "distribution" else "", left
            )
    return UseLemma(str(first), tuple((str(name), values[name]) for name in map(first_token, nodes(hint))))


def _turn(value: Node, builder: TermBuilder) -> int:
    """Plain values are read first, since they tell a function its types and a 0 its shape."""
    left, *body = nodes(value)
    return 1 if body or _has_sizes(left, builder) else 2 if left.children == ["0"] else 0


def _has_sizes(value: Node, builder: TermBuilder) -> bool:
    name = sole_name(value)
    return bool(name and takes_sizes(builder.scope.find(name)))


def _parameter_types(
    wanted: Term, given: Mapping[Term, Term], builder: TermBuilder
) -> list[tuple[Type, ...]]:
    """For a lemma's type variable that has no value yet: the block's of that name, then its other types."""
    declared = [v for v in builder.scope.declared.values() if isinstance(v, Term)]
    ours = [v for v in declared if v.type is TYPE]
    inside = dict.fromkeys(
        part
        for v in declared
        for part in (v.type, *v.type.parts)
        if (part.parts or part.name == "matrix") and part.is_data
    )
    theirs, sizes = type_variables(wanted), size_variables(declared)
    choices = [
        [given[T]]
        if T in given
        else [*sorted(sizes, key=lambda v: v is not T), ONE]
        if T.type is INT
        else [*sorted(ours, key=lambda v: v is not T), *map(type_term, (INT, REAL, *inside))]
        for T in theirs
    ]
    chosen = islice(product(*choices), _MAX_READINGS)
    readings = [retyped(wanted, dict(zip(theirs, types, strict=True))).type for types in chosen]
    return [type.parts[:1] if type.name == "map" else type.parameters for type in readings]


def _as_map(given: Term, wanted: Type) -> Term:
    """A function that can be no map is left for the checker to refuse."""
    values = given.type.result.value
    if len(given.bound) > 1 or not values.is_data:
        return given
    return app("map", *given.args, type_term(REAL if values is INT and wanted.parts[1] is REAL else values))


def _first_reading(
    names: list[Token], readings: list[tuple[Type, ...]], body: Node, builder: TermBuilder
) -> Term:
    errors = []
    for types in readings:
        try:
            return _function(names, types, body, builder)
        except InputError as error:
            errors.append(error)
    raise errors[0]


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


def _named_function(value: Node, builder: TermBuilder, takes: tuple[Type, ...] = ()) -> Term | None:
    """`f = g` stands for `f = x -> g(x)`."""
    name = sole_name(value)
    meaning = builder.scope.find(name) if name else None
    if name and isinstance(meaning, Term) and meaning.type.name == "map":
        x = fresh(var("x", meaning.type.parts[0]), meaning)
        return function((x,), builder.elaborator.call(meaning, [x], name))
    if not name or not meaning or not meaning.parameters:
        return None
    if any(wanted.is_random for wanted in parameter_types(meaning)):
        raise error_at(name, f"'{name}' takes something random, so it cannot stand for an unknown function")
    inside = meaning if isinstance(meaning, Term) else meaning.body
    parameters: list[Term] = []
    for wanted in takes or parameter_types(meaning):
        parameters.append(fresh(var("i" if wanted is INT else "x", wanted), inside, *parameters))
    return function(tuple(parameters), builder.elaborator.call(meaning, parameters, name))
