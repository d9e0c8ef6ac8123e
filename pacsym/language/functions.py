"""The built-in functions: the arguments that each takes, and the term that it makes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lark import Token

from pacsym.language.messages import DECIMAL_COMMA, error_at
from pacsym.language.scope import parameter_sorts
from pacsym.language.syntax import Node, decimal_comma, first_token, nodes, sole_name, written_infinity
from pacsym.language.tokens import touches
from pacsym.terms.substitution import fresh
from pacsym.terms.term import INFINITY, Term, app, var

if TYPE_CHECKING:
    from pacsym.language.expressions import TermBuilder

_OVER_INTEGERS = ("sum", "prod", "maximum", "minimum", "sup", "inf", "argmin", "independent")
SIGNATURES = {
    **dict.fromkeys(("exp", "log", "ln", "log2", "sqrt", "abs", "floor", "ceil"), "x"),
    **dict.fromkeys(("sinh", "cosh", "tanh", "erf", "erfc"), "x"),
    **dict.fromkeys(("min", "max"), "x, y"),
    **{"factorial": "n", "binomial": "n, k", "iterate": "g, k, x"},
    **dict.fromkeys(("Pr", "indicator", "surely"), "A"),
    **dict.fromkeys(("E", "has_mean"), "X"),
    **dict.fromkeys(_OVER_INTEGERS, "body, i, lo, hi"),
    "summable": "body, i, lo, oo",
    **dict.fromkeys(("integral", "integrable"), "body, x, lo, hi"),
    **dict.fromkeys(("limit", "converges"), "body, x, oo"),
    "tends": "body, x, oo, L",
    "derivative": "F, f, x, lo, hi",
}
_SYNONYMS = {"ln": "log", "sup": "maximum", "inf": "minimum"}


def count_of_arguments(count: int) -> str:
    return "1 argument" if count == 1 else f"{count} arguments"


def apply(builder: TermBuilder, name: Token, listed: Node) -> Term:
    op, roles, arguments = _SYNONYMS.get(name, str(name)), SIGNATURES[name].split(", "), nodes(listed)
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
    if roles[0] in ("body", "F"):
        return _binder(builder, name, op, roles, arguments)
    return app(op, *map(builder.formula if roles == ["A"] else builder.number, arguments))


def _refuse_count(name: Token, wanted: int, given: int) -> None:
    count = {"log": "1 or 2 arguments", "min": "2 or more arguments", "max": "2 or more arguments"}
    cause = f"'{name}' takes {count.get(name) or count_of_arguments(wanted)}, not {given}"
    raise error_at(name, cause, f"write {name}({SIGNATURES[name]})")


def _binder(builder: TermBuilder, name: Token, op: str, roles: list[str], arguments: list[Node]) -> Term:
    usage = f"write {name}({SIGNATURES[name]})"
    position = 2 if op == "derivative" else 1
    index = sole_name(arguments[position])
    if index is None:
        raise error_at(first_token(arguments[position]), f"the variable of '{name}' must be a name", usage)
    with builder.scope.binding([index], ["int" if roles[position] == "i" else "real"]) as (variable,):
        if op == "independent":
            member = builder.term(arguments[0].children)
            inside = [app("indicator", member) if member.is_formula else member]
        else:
            inside = [builder.number(argument) for argument in arguments[:position]]
    over_reals = op in ("integral", "integrable")
    infinite = {
        "lo": -INFINITY if over_reals else None,
        "hi": INFINITY if over_reals or op == "sum" else None,
    }
    outside = []
    for role, argument in zip(roles[position + 1 :], arguments[position + 1 :], strict=True):
        if role != "oo":
            outside.append(builder.limit(argument, infinite.get(role)))
            if op == "independent" and outside[-1].is_random:
                raise error_at(first_token(argument), "the limits of 'independent' cannot be random", usage)
        elif written_infinity(argument) is not INFINITY:
            raise error_at(first_token(argument), f"'{name}' goes only to oo", usage)
        elif op == "summable":
            outside.append(INFINITY)
    return app(op, variable, *inside, *outside)


def _iterate(builder: TermBuilder, function: Node, count: Node, start: Node) -> Term:
    name = sole_name(function)
    meaning = name and (builder.scope.find(name) or builder.scope.library().get(name))
    usage = "add 'define g(x) = ...', and write iterate(g, k, x)"
    if name and not meaning and name not in SIGNATURES:
        raise builder.unknown(name, usage)
    if not name or not meaning or parameter_sorts(meaning) != ["real"]:
        cause = "'iterate' needs the name of a definition or unknown function of one real"
        raise error_at(first_token(function), cause, usage)
    point = fresh(var("y"), meaning if isinstance(meaning, Term) else meaning.body)
    step = builder.call(name, meaning, [point], [name])
    if step.is_formula:
        raise error_at(name, f"'{name}' is an event, so it cannot be iterated", usage)
    return app("iterate", point, step, builder.number(count), builder.number(start))
