"""Variables whose names would be misread in text, as a constant, a function or an expression."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

from pacsym.language.tokens import is_name
from pacsym.language.type_names import TYPE_WORDS
from pacsym.notation.spellings import BUILT_IN, word_for
from pacsym.terms.substitution import retyped
from pacsym.terms.term import Term, app, subterms, var
from pacsym.terms.types import TYPE
from pacsym.theories.exponentials import E

_BUILT_IN = frozenset({"e", "pi", *BUILT_IN})
# The other words that the text of an operator may hold.
_ALSO_WRITTEN = {
    **dict.fromkeys(("lipschitz", "convex", "strongly_convex", "smooth", "differentiable"), ("map",)),
    **{"is_subgradient": ("map",), "frobenius": ("norm",)},
}


def shadowing(variables: Iterable[Term], terms: Sequence[Term]) -> list[Term]:
    """The variables that hide a constant or a function of the terms."""
    needed = _BUILT_IN & {word_for(part.op) for part in subterms(*terms)}
    needed |= {word for name in needed for word in _ALSO_WRITTEN.get(name, ())}
    return [variable for variable in variables if variable.name in needed]


def apart_from(variables: Iterable[Term], term: Term) -> Term:
    """The term with exp(1) for the constant e, if a variable has that name."""
    return _without_e(term) if shadowing(variables, [E]) else term


def unmistakable(terms: Sequence[Term]) -> dict[Term, Term]:
    """Each term as it is to be shown. A variable that hides gets a prime, and one such as "x + 1" quotes."""
    variables = [v for part in subterms(*terms) if part.op == "var" for v in part.free]  # with their types
    taken = {variable.name for variable in variables}
    names = {name: json.dumps(name, ensure_ascii=False) for name in taken if not is_name(name)}
    in_types = {T for variable in variables for T in variable.type.free}
    in_types |= {T for T in variables if T.type is TYPE}
    for variable in (*shadowing(variables, terms), *[T for T in in_types if T.name in TYPE_WORDS]):
        name = variable.name
        while name in taken:
            name += "'"
        names[variable.name] = name
    types = {T: var(names[T.name], T.type) for T in in_types if T.name in names}
    shown: dict[Term, Term] = {}
    for part in subterms(*terms):
        if part.op == "var":
            shown[part] = var(names.get(part.name, part.name), retyped(part, types).type)
        else:
            shown[part] = part.with_args(tuple(shown[arg] for arg in part.args))
    return {term: shown[term] for term in terms}


def _without_e(term: Term) -> Term:
    return app("exp", 1) if term is E else term.with_args(tuple(map(_without_e, term.args)))
