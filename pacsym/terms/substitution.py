"""Substitution that respects sorts and never captures a variable."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from pacsym.errors import PacsymError
from pacsym.terms.term import BINDERS, OUTCOME_BINDERS, Term, var


class SubstitutionError(PacsymError):
    """A value is not of its variable's sort."""


def function(parameters: tuple[Term, ...], body: Term) -> Term:
    """A value for an unknown function. It exists only inside a substitution."""
    return Term("lambda", (*parameters, body))


def fresh(variable: Term, *avoid: Term) -> Term:
    """A variable like this one whose name is free in none of the terms."""
    taken = {other.name for term in avoid for other in term.free}
    name = variable.name
    while name in taken:
        name += "'"
    return var(name, variable.sort, variable.parameters)


def fits(variable: Term, value: Term) -> bool:
    """Whether the value is of the variable's sort."""
    if variable.parameters:
        if value.op != "lambda":
            return False
        *parameters, value = value.args
        if len(set(parameters)) != len(parameters) or any(p.op != "var" or p.parameters for p in parameters):
            return False
        if tuple(parameter.sort for parameter in parameters) != variable.parameters:
            return False
    if value.op in ("lambda", "oo") or value.parameters:
        return False
    return value.is_formula == (variable.sort == "event") and (variable.sort != "int" or value.is_integer)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values for free variables, all at once. An unknown function takes a `function`."""
    for variable, value in values.items():
        if variable.op != "var" or not fits(variable, value):
            raise SubstitutionError(f"the value of {variable.name} is not of sort {variable.sort}")
    return _substitute(term, values, {})


def _substitute(term: Term, values: Mapping[Term, Term], done: dict[Term, Term]) -> Term:
    if term.op == "var":
        return values.get(term, term)
    if term.free.isdisjoint(values):
        return term
    if term not in done:
        done[term] = _substitute_inside(term, values, done)
    return done[term]


def _substitute_inside(term: Term, values: Mapping[Term, Term], done: dict[Term, Term]) -> Term:
    if term.op in OUTCOME_BINDERS:
        for variable, value in values.items():
            if variable in term.free and value.is_random and not variable.is_random:
                raise SubstitutionError(f"{variable.name} stands for a constant, so it cannot be random")
    if term.op == "call" and term.args[0] in values:
        *parameters, body = values[term.args[0]].args
        arguments = [_substitute(arg, values, done) for arg in term.args[1:]]
        return substitute(body, dict(zip(parameters, arguments, strict=True)))
    if term.op not in BINDERS:
        return term.with_args(tuple([_substitute(arg, values, done) for arg in term.args]))
    bound, end = term.args[0], 1 + BINDERS[term.op]
    scope = term.args[1:end]
    inner = {
        v: value for v, value in values.items() if v is not bound and any(v in part.free for part in scope)
    }
    if any(other.name == bound.name for value in inner.values() for other in _free_in_value(value)):
        inner[term.args[0]] = bound = fresh(bound, *scope, *inner.values())
    inside = [_substitute(part, inner, {}) for part in scope]
    return term.with_args((bound, *inside, *[_substitute(arg, values, done) for arg in term.args[end:]]))


def _free_in_value(value: Term) -> frozenset[Term]:
    return value.args[-1].free.difference(value.args[:-1]) if value.op == "lambda" else value.free


@lru_cache(maxsize=10_000)
def alpha_normal(term: Term) -> Term:
    """The same term for all that differ only in the names of their bound variables."""
    if not term.args:
        return term
    term = term.with_args(tuple([alpha_normal(arg) for arg in term.args]))
    if term.op not in BINDERS:
        return term
    bound, end = term.args[0], 1 + BINDERS[term.op]
    # The depth differs from that of every binder inside, so nothing there needs renaming.
    standard = fresh(var(f"#{term.depth}", bound.sort), term)
    inside = [substitute(part, {bound: standard}) for part in term.args[1:end]]
    return term.with_args((standard, *inside, *term.args[end:]))
