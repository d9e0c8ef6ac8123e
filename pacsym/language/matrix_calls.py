"""Reads square brackets, and the built-in functions of vectors, matrices and functions of them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext

from pacsym.language.elaborator import parameter_types, takes_sizes
from pacsym.language.matrices import GROUPING
from pacsym.language.messages import DECIMAL_COMMA, error_at
from pacsym.language.objects import Builder
from pacsym.language.tree import Node, Token, doubtful_comma, first_token, nodes, sole_name
from pacsym.language.type_names import read_size
from pacsym.notation.coercions import is_vector, shaped
from pacsym.notation.spellings import BUILT_IN, LONG_FORMS, SPELLINGS, usage_of
from pacsym.terms.shapes import is_matrix
from pacsym.terms.substitution import fresh
from pacsym.terms.term import ONE, Term, app, type_term, var
from pacsym.terms.types import INT, REAL, Type
from pacsym.theories.maps import map_type

_NORMS = {"1": "one_norm", "2": "operator_norm", "oo": "max_norm"}


def read_square_brackets(builder: Builder, item: Node) -> Term:
    """An entry such as `A[i, j]`, a vector such as `[1, 0]`, or a matrix by its rows."""
    listed = item if item.rule == "list" else nodes(item)[-1]
    bracket, inside = first_token(listed), nodes(nodes(listed)[0])
    whole = [builder.term(item.children[:1])] if item.rule == "indexed" else []
    if whole and not is_matrix(whole[0]):
        name = first_token(item)
        is_function = whole[0].type.name == "map" or (name in BUILT_IN and not builder.scope.find(name))
        hint = f"write {name}(...), with round brackets" if is_function else GROUPING
        raise error_at(bracket, f"type {whole[0].type} has no entries", hint)
    if comma := doubtful_comma(nodes(listed)[0]):
        hint = f"put a space after it if it separates; {DECIMAL_COMMA}"
        raise error_at(comma, "this comma between digits may be a decimal comma", hint)
    values, places = [builder.term(each.children) for each in inside], list(map(first_token, inside))
    if not whole:
        if is_matrix(values[0]) and values[0].op != "column" and not values[1:]:
            raise error_at(bracket, "these brackets would make a row of a vector", GROUPING)
        return builder.elaborator.apply("rows" if is_matrix(values[0]) else "column", values, bracket, places)
    if len(values) > 2 or (values[1:] and is_vector(whole[0]) and values[1] is not ONE):
        hint = f"write x[i] or A[i, j]; {DECIMAL_COMMA}"
        raise error_at(bracket, f"type {whole[0].type} cannot take {len(values)} indices", hint)
    op = "matrix_entry" if values[1:] else "entry"
    return builder.elaborator.apply(op, [*whole, *values], bracket, [first_token(item), *places])


def read_matrix_call(builder: Builder, name: Token, op: str, arguments: Sequence[Node]) -> Term:
    roles = SPELLINGS[op].usage.split(", ")
    roles = roles if len(roles) == len(arguments) else LONG_FORMS[op].split(", ")
    places = list(map(first_token, arguments))
    if op == "one_norm":
        op, roles, arguments = _norm(arguments[1]), roles[:1], arguments[:1]
    values: list[Term] = []
    for role, argument in list(zip(roles, arguments, strict=True))[{"f": 1, "body": 2}.get(roles[0], 0) :]:
        with builder.scope.holding(values[0]) if op == "project" and values else nullcontext():
            is_size = role in ("d", "m", "n")
            values.append(
                read_size(argument, builder.scope.find) if is_size else builder.term(argument.children)
            )
    if roles[0] == "body":
        bound = INT if op == "tabulated" else values[0].type.value
        values, places = (
            [*_body(builder, name, bound, *arguments[:2]), *values],
            [places[1], places[0], places[2]],
        )
    elif roles[0] == "f":
        given = _function(builder, arguments[0], values[:1] if roles[1:2] == ["x"] else [])
        if op == "convex" and given.type.value.name == "set":
            return builder.elaborator.apply("convex_set", [given], name, places)
        values, places = [*_opened(builder, name, given, places[0]), *values], [places[0], *places]
    elif op == "zero" and not values[1:]:
        values.append(ONE)
    elif op == "ball":
        values[0] = shaped(values[0], builder.scope.point_type)
    elif op == "project" and (other := values[1].type.value).name == "set":
        values[0] = shaped(values[0], other.parts[0])
    return builder.elaborator.apply(op, values, name, places)


def _norm(order: Node) -> str:
    first, *more = order.children
    if more or first not in _NORMS:
        raise error_at(first_token(order), "the order of a norm is 1, 2 or oo", "write any other as a sum")
    return _NORMS[str(first)]


def _body(builder: Builder, name: Token, bound: Type, body: Node, variable: Node) -> tuple[Term, Term]:
    letter = sole_name(variable)
    if letter is None or not bound.is_data:
        cause = f"the variable of '{name}' must be a name" if bound.is_data else f"a {bound} is no point"
        raise error_at(first_token(variable), cause, f"write {usage_of(name)}")
    with builder.scope.binding([letter], [bound]) as (z,):
        return z, builder.term(body.children)


def _function(builder: Builder, argument: Node, point: Sequence[Term]) -> Term:
    """`f(t)` is the function `f(t, x)` of x. A point at which it is taken tells a definition its sizes."""
    call, *more = argument.children
    is_call = not more and isinstance(call, Node) and call.rule == "call"
    name, meaning = first_token(call), None
    if is_call or sole_name(argument):
        meaning = builder.scope.find(name) or (
            None if name in BUILT_IN else builder.scope.library().get(name)
        )
    given = nodes(nodes(nodes(argument)[0])[0]) if is_call else []
    if (
        not meaning
        or not (is_call or takes_sizes(meaning))
        or len(parameter_types(meaning)) != len(given) + 1
    ):
        return builder.term(argument.children)
    values = [builder.term(each.children) for each in given]
    takes = builder.elaborator.last_parameter(meaning, [each.type for each in (*values, *point)], name)
    if not takes.is_data:
        raise error_at(name, f"the last parameter of '{name}' is of type {takes}, which is no point")
    x = fresh(var("x", takes), meaning if isinstance(meaning, Term) else meaning.body, *values)
    body = builder.elaborator.call(meaning, [*values, x], name, [*map(first_token, given), name])
    builder.elaborator.expect(body, REAL, name)
    return builder.elaborator.apply("map", [x, body, type_term(REAL)], name)


def _opened(builder: Builder, name: Token, given: Term, at: Token) -> tuple[Term, Term]:
    """The variable and the body of a function with real values."""
    takes, gives = given.type.value.parts if given.type.value.name == "map" else (REAL, given.type)
    if takes.name != "matrix" and name not in ("convex", "strongly_convex", "lipschitz"):
        hint = "name a function of a vector, or write map(body, z, vector(d))"
        raise error_at(at, f"found type {given.type} where a function of a vector is wanted", hint)
    takes = takes if takes.name == "matrix" else REAL
    builder.elaborator.expect(given, map_type(takes, INT if gives is INT else REAL), at)
    x = fresh(var("x", takes), given)
    return (given.args[0], given.args[1]) if given.op == "map" else (x, app("apply", given, x))
