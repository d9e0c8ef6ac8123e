"""The built-in functions: the arguments that each takes, and the term that it makes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lark import Token

from pacsym.language.elaborator import count_of_arguments, parameter_types
from pacsym.language.messages import DECIMAL_COMMA, error_at
from pacsym.language.syntax import Node, decimal_comma, first_token, nodes, sole_name, written_infinity
from pacsym.language.tokens import touches
from pacsym.notation.spellings import FUNCTIONS, SPELLINGS, usage_of
from pacsym.terms.operators import BINDERS, OPERATORS
from pacsym.terms.substitution import fresh
from pacsym.terms.term import INFINITY, Term, app, var
from pacsym.terms.types import REAL

if TYPE_CHECKING:
    from pacsym.language.expressions import TermBuilder


def apply(builder: TermBuilder, name: Token, listed: Node) -> Term:
    op, arguments = FUNCTIONS[name], nodes(listed)
    roles = SPELLINGS[op].usage.split(", ")
    if name == "log" and len(arguments) == 2:
        op = "logb"
        if decimal_comma(listed) and arguments[0].children[-1] in ("0", "1"):
            # `log(1,5)` is more likely log(1.5) than the log of 1 to the base 5.
            raise error_at(
                name, "this comma may be a decimal comma", f"put a space after it; {DECIMAL_COMMA}"
            )
    elif len(arguments) != len(roles) and not (op in ("min", "max") and len(arguments) > 2):
        _refuse_count(name, len(roles), len(arguments))
    if op in ("min", "max") and len(arguments) > 2 and decimal_comma(listed):
        # `max(x, 0,5)` spaces its commas in two ways, so one of them may be a decimal comma.
        commas, following = listed.children[1::2], arguments[1:]
        if not all(touches(first_token(c), first_token(a)) for c, a in zip(commas, following, strict=True)):
            cause = f"in this {op}, a comma between digits may be a decimal comma"
            raise error_at(name, cause, f"put a space after it; {DECIMAL_COMMA}")
    if op == "iterate":
        return _iterate(builder, *arguments)
    if op in BINDERS:
        return _binder(builder, name, op, roles, arguments)
    values = [builder.term(argument.children) for argument in arguments]
    return builder.elaborator.apply(op, values, name, list(map(first_token, arguments)))


def _refuse_count(name: Token, wanted: int, given: int) -> None:
    count = {"log": "1 or 2 arguments", "min": "2 or more arguments", "max": "2 or more arguments"}
    cause = f"'{name}' takes {count.get(name) or count_of_arguments(wanted)}, not {given}"
    raise error_at(name, cause, f"write {usage_of(name)}")


def _binder(builder: TermBuilder, name: Token, op: str, roles: list[str], arguments: list[Node]) -> Term:
    usage, position = f"write {usage_of(name)}", OPERATORS[op].bodies
    index = sole_name(arguments[position])
    if index is None:
        raise error_at(first_token(arguments[position]), f"the variable of '{name}' must be a name", usage)
    with builder.scope.binding([index], OPERATORS[op].argument_types[:1]) as (variable,):
        values = [variable, *[builder.term(argument.children) for argument in arguments[:position]]]
    if op == "independent" and values[1].is_formula:
        values[1] = app("indicator", values[1])
    places = [index, *map(first_token, arguments[:position])]
    over_reals = op in ("integral", "integrable")
    infinite = {
        "lo": -INFINITY if over_reals else None,
        "hi": INFINITY if over_reals or op == "sum" else None,
    }
    for role, argument in zip(roles[position + 1 :], arguments[position + 1 :], strict=True):
        if role == "oo" and written_infinity(argument) is not INFINITY:
            raise error_at(first_token(argument), f"'{name}' goes only to oo", usage)
        if role != "oo" or op == "summable":
            values.append(builder.limit(argument, INFINITY if role == "oo" else infinite.get(role)))
            places.append(first_token(argument))
    return builder.elaborator.apply(op, values, name, places)


def _iterate(builder: TermBuilder, function: Node, count: Node, start: Node) -> Term:
    name = sole_name(function)
    meaning = name and (builder.scope.find(name) or builder.scope.library().get(name))
    usage = "add 'define g(x) = ...', and write iterate(g, k, x)"
    if name and not meaning and name not in FUNCTIONS:
        raise builder.unknown(name, usage)
    if not name or not meaning or parameter_types(meaning) != (REAL,):
        cause = "'iterate' needs the name of a definition or unknown function of one real"
        raise error_at(first_token(function), cause, usage)
    point = fresh(var("y"), meaning if isinstance(meaning, Term) else meaning.body)
    step = builder.elaborator.call(meaning, [point], name)
    if step.is_formula:
        raise error_at(name, f"'{name}' is an event, so it cannot be iterated", usage)
    return builder.elaborator.apply(
        "iterate", [point, step, builder.number(count), builder.number(start)], name
    )
