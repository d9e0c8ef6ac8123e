"""Definitions, and the smaller vocabulary that is left once they unfold. Unfolding keeps each domain."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts, equal, surely
from pacsym.terms.operators import OPERATORS, Operator, declare
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import TRUE, Term, app
from pacsym.terms.types import IllTyped


def define(name: str, parameters: Sequence[Term], body: Term) -> None:
    """The definition principle: a new operator that means its body, and has a value where that has one.

    It needs no axiom, and adds no theorem, since the kernel sees only what it unfolds to. It cannot be
    recursive, since the body was built before the operator was declared.
    """
    if any(parameter.op != "var" or parameter.parameters for parameter in parameters) or body.parameters:
        raise IllTyped(f"'{name}' must take variables, and neither take nor give a function")
    if len(parameters) != len(body.free) or body.free != set(parameters):
        raise IllTyped(f"the variables of the body of '{name}' must be just its parameters, each listed once")
    unfolded = core(body)

    def unfold(*arguments: Term) -> Term:
        return substitute(unfolded, dict(zip(parameters, arguments, strict=True)))

    types = tuple(parameter.type for parameter in parameters)
    declare(Operator(name, types, body.type, unfold=unfold, is_primitive=False))


def meaning(use: Term) -> Term:
    """What a use of a definition stands for. An argument needs a value even where the body ignores it."""
    expansion, *arguments = use.args
    for argument in arguments:
        if (needs := definedness(core(argument))) is TRUE:
            continue
        met = conjuncts(alpha_normal(definedness(core(expansion))))
        if all(need in met or surely(need) in met for need in conjuncts(alpha_normal(needs))):
            continue
        truism = (
            app("or", argument, app("not", argument)) if argument.is_formula else equal(argument, argument)
        )
        truism = truism if expansion.is_random else surely(truism)
        if expansion.is_formula:
            expansion = app("and", expansion, truism)
        elif expansion.type.is_number:
            expansion = expansion + 0 * app("indicator", truism)
        else:
            expansion = app("if", truism, expansion, expansion)
    return expansion


@lru_cache(maxsize=20_000)
def expanded(term: Term) -> Term:
    """The term with the author's definitions written out."""
    return expanded(term.args[0]) if term.op == "defined" else term.with_args(tuple(map(expanded, term.args)))


@lru_cache(maxsize=10_000)
def core(term: Term) -> Term:
    """The term in which the kernel and the search work: all that can unfold has."""
    if term.is_core:
        return term
    if term.op == "defined":
        return core(meaning(term))
    args = tuple([core(arg) for arg in term.args])
    unfold = OPERATORS[term.op].unfold if term.op in OPERATORS else None
    return (unfold and unfold(*args)) or term.with_args(args)
