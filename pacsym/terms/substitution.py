"""Substitution that respects types and never captures a variable."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from pacsym.terms.term import INFINITY, OUTCOME_BINDERS, Term, denoted, var
from pacsym.terms.types import IllTyped, Type


class SubstitutionError(IllTyped):
    """A value is not of its variable's type."""


def function(parameters: tuple[Term, ...], body: Term) -> Term:
    """A value for an unknown function."""
    return Term("lambda", (*parameters, body))


def fresh(variable: Term, *avoid: Term) -> Term:
    """A variable like this one whose name is free in none of the terms."""
    taken = {other.name for term in avoid for other in term.free}
    name = variable.name
    while name in taken:
        name += "'"
    return var(name, variable.type)


def fits(variable: Term, value: Term) -> bool:
    """Whether the value is of the variable's type. An unknown function takes a `function`."""
    is_value = (value.inside[0] if value.op == "lambda" else value) is not INFINITY
    return is_value and variable.type.accepts(value.type) and (value.op == "lambda" or not value.parameters)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values for free variables, all at once. A size or a type takes along each variable whose type
    has it.
    """
    for variable, value in values.items():
        if variable.op != "var" or not fits(retyped(variable, values), value):
            raise SubstitutionError(f"the value of {variable.name} is not of type {variable.type}")
    return _substitute(term, values, {})


def retyped(variable: Term, values: Mapping[Term, Term]) -> Term:
    return var(variable.name, _in_type(variable.type, values)) if variable.type.free else variable


def _in_type(type: Type, values: Mapping[Term, Term]) -> Type:
    if type.name == "member":
        return denoted(values.get(type.sizes[0], type.sizes[0]))
    sizes = tuple(_substitute(size, values, {}) for size in type.sizes)
    return Type(type.name, tuple(_in_type(part, values) for part in type.parts), sizes)


def _substitute(term: Term, values: Mapping[Term, Term], done: dict[Term, Term]) -> Term:
    if term in values:
        return values[term]
    if term.free.isdisjoint(values):
        return term
    if term not in done:
        done[term] = _substitute_inside(term, values, done)
    return done[term]


def _substitute_inside(term: Term, values: Mapping[Term, Term], done: dict[Term, Term]) -> Term:
    if term.op == "var" and retyped(term, values) is not term:
        raise SubstitutionError(f"the type of {term.name} changes, so it needs a value too")
    if term.op in OUTCOME_BINDERS:
        for variable, value in values.items():
            if variable in term.free and value.is_random and not variable.is_random:
                raise SubstitutionError(f"{variable.name} stands for a constant, so it cannot be random")
    outside = [_substitute(arg, values, done) for arg in term.outside]
    if term.op == "call" and outside[0].op == "lambda":
        value, *arguments = outside
        return substitute(value.inside[0], dict(zip(value.bound, arguments, strict=True)))
    if term.op == "same" and outside[0].type.is_number:  # Arithmetic knows only `=`.
        return Term("=", tuple(outside))
    if not term.bound:
        return term.with_args(tuple(outside))
    used = frozenset().union(*[part.free for part in term.inside]).difference(term.bound)
    inner = {variable: value for variable, value in values.items() if variable in used}
    bound: list[Term] = []
    for old in term.bound:
        new = retyped(old, values)
        if new is not old or any(other.name == old.name for value in inner.values() for other in value.free):
            inner[old] = new = fresh(new, *term.inside, *term.bound[1:], *bound, *inner.values())
        bound.append(new)
    return term.with_args((*bound, *[_substitute(part, inner, {}) for part in term.inside], *outside))


def rebind(binder: Term, *variables: Term) -> Term:
    """The same binder with other bound variables, which must not be free in it."""
    renaming = dict(zip(binder.bound, variables, strict=True))
    return binder.with_args(
        (*variables, *[substitute(part, renaming) for part in binder.inside], *binder.outside)
    )


@lru_cache(maxsize=10_000)
def alpha_normal(term: Term) -> Term:
    """The same term for all that differ only in the names of their bound variables."""
    if not term.args:
        return term
    term = term.with_args(tuple([alpha_normal(arg) for arg in term.args]))
    if not term.bound:
        return term
    # The depth differs from that of every binder inside, so nothing there needs renaming.
    names = [f"#{term.depth}{'.' * position}" for position in range(len(term.bound))]
    new = [fresh(var(name, v.type), term) for name, v in zip(names, term.bound, strict=True)]
    renamed = rebind(term, *new)
    if any(old.name.startswith("#") and old is not v for old, v in zip(term.bound, new, strict=True)):
        # A binder inside may have given way to the old name.
        return renamed.with_args(tuple([alpha_normal(arg) for arg in renamed.args]))
    return renamed
