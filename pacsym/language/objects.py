"""Reads the built-in functions that take or give sets, maps and distributions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from pacsym.language.elaborator import Elaborator
from pacsym.language.messages import error_at
from pacsym.language.scope import Scope
from pacsym.language.tree import Item, Node, Token, first_token, sole_name
from pacsym.language.type_names import named_type, wanted_type
from pacsym.notation.spellings import LONG_FORMS, SPELLINGS, usage_of, word_for
from pacsym.terms.operators import OPERATORS
from pacsym.terms.term import Term, app, subterms, type_term
from pacsym.terms.types import ANY, Mismatch, Type


class Builder(Protocol):
    scope: Scope
    elaborator: Elaborator[Token]

    def term(self, items: Sequence[Item]) -> Term: ...


def read_call(builder: Builder, name: Token, op: str, arguments: Sequence[Node]) -> Term:
    """The arguments are read by their roles in the operator's usage."""
    roles = SPELLINGS[op].usage.replace(" |", ",").split(", ")
    roles = roles if len(roles) == len(arguments) else LONG_FORMS[op].split(", ")
    if OPERATORS[op].bodies:
        return _binder(builder, name, op, roles, arguments)
    values = [read_argument(builder, role, argument) for role, argument in zip(roles, arguments, strict=True)]
    if op == "singleton" and not values[1:]:
        values.append(_type_of(values[0], arguments[0]))
    elif op == "independent_pair":
        values = [app("indicator", value) if value.is_formula else value for value in values]
        op = op if all(value.type.is_number for value in values) else "independent_values"
    elif op == "mean_given" and values[1].is_formula:
        op = "mean_given_event"
    return builder.elaborator.apply(op, values, name, list(map(first_token, arguments)))


def read_argument(builder: Builder, role: str, argument: Node) -> Term:
    """`T` is a type, and `H` a set, for which a type may stand. `D`, `P` and `Q` are distributions."""
    scope = builder.scope
    if role == "T":
        return type_term(wanted_type(argument, scope.find))
    if role == "H" and (named := named_type(argument, scope.find)):
        return app("all", type_term(named))
    name = sole_name(argument)
    if role in ("D", "P", "Q") and name == "rademacher" and scope.find(name) is None:
        return app("rademacher")  # Elsewhere in a claim that stands alone, the name is a real variable.
    return builder.term(argument.children)


def members_of(domain: Term, kind: str, at: Token) -> Type:
    """The type of a variable that runs over a set or a distribution."""
    if domain.type.value.name != kind:
        hint = "give a range of integers its two limits" if kind == "set" and domain.type.is_number else ""
        raise error_at(at, str(Mismatch(0, domain.type, Type(kind, (ANY,)))), hint)
    return domain.type.value.parts[0]


def _binder(builder: Builder, name: Token, op: str, roles: list[str], arguments: Sequence[Node]) -> Term:
    count = OPERATORS[op].bodies
    index, role, after = sole_name(arguments[count]), roles[count + 1], arguments[count + 1 :]
    if index is None:
        usage = f"write {usage_of(name)}"
        raise error_at(first_token(arguments[count]), f"the variable of '{name}' must be a name", usage)
    starts = list(map(first_token, after))
    domain, *more = (read_argument(builder, *pair) for pair in zip(roles[count + 1 :], after, strict=True))
    if role == "lo":
        domain = builder.elaborator.apply("range", [domain, more.pop()], name, starts)
    if op == "map":
        members = domain.args[0].type
    else:
        members = members_of(domain, "distribution" if role == "D" else "set", starts[0])
    with builder.scope.binding([index], [members]) as (variable,):
        bodies = [builder.term(argument.children) for argument in arguments[:count]]
    if role == "D":
        _refuse_idle_mean(variable, bodies, name)
    outside = [] if op == "map" else [domain]
    if op in ("map", "image"):
        outside += more or [_type_of(bodies[0], arguments[0])]
    places = [index, *map(first_token, arguments[:count]), starts[0], starts[-1]]
    return builder.elaborator.apply(op, [variable, *bodies, *outside], name, places)


def _refuse_idle_mean(drawn: Term, bodies: Sequence[Term], at: Token) -> None:
    """In `Pr(f(z) > E(f(z)), z, D)` the inner mean would be f(z) itself, which no one means."""
    for part in subterms(*bodies):
        word = word_for(part.op)
        is_mean = (
            word in ("E", "Pr", "Var", "Cov") and not part.bound and not part.op.startswith("mean_given")
        )
        if is_mean and drawn in part.free and not any(arg.is_random for arg in part.args):
            z = drawn.name
            cause = f"an inner {word} that names no distribution takes {z} as fixed"
            raise error_at(at, cause, f"say what it draws, as in E(f({z}), {z}, D)")


def _type_of(value: Term, written: Node) -> Term:
    if not value.type.value.is_data:
        hint = "write indicator(A) for a number, or set(A, x, H) for a set" if value.is_formula else ""
        raise error_at(first_token(written), f"the type {value.type} is not allowed here", hint)
    return type_term(value.type.value)
