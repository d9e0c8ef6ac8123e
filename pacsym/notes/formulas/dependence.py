"""Letters may change with the variable of a mean, an integral or a derivative, though nothing shows it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping

from pacsym.notation.latex_names import name_to_latex, quantity_name
from pacsym.notes.formulas.marks import mark_of
from pacsym.notes.formulas.scope import SymbolScope, is_constant_by_custom
from pacsym.terms.substitution import function, substitute
from pacsym.terms.term import Term, app, free_variables, var
from pacsym.terms.types import function_type

_OF_THE_DATA = re.compile(
    r"\\(hat|bar|tilde)\b.*|(\\mathbf\{)?([XYZyz]|\\(var)?epsilon_|\\xi).*|[^_]+_\{[#a-zT].*"
)
Depends = Callable[[str], bool]


def stem(key: str) -> str:
    return key.partition("_")[0].partition("^")[0].removesuffix("(")


def indices(key: str) -> list[str]:
    """The letters in its subscript."""
    return re.findall(r"\\[A-Za-z]+|[A-Za-z]", key.partition("_")[2])


def keys_of(scope: SymbolScope, term: Term) -> dict[Term, frozenset[str]]:
    """The symbols behind each of its free variables."""
    keys = {variable: frozenset([key]) for variable, key in scope.found("key")}
    keys |= {value: frozenset([key]) for key, value in scope.bound if value.op == "var"}
    keys |= dict(scope.found("holds"))
    return {v: keys.get(v, frozenset()) for v in free_variables(term) if not mark_of(v)}


def tied_to(scope: SymbolScope, keys: Collection[str]) -> Depends:
    """Those that an assumed equation gives in terms of these, and the functions with no argument."""
    known = scope.known
    tied = set(keys)
    for _ in known.formulas:
        tied |= {letter for letter, others in known.formulas if not others.isdisjoint(tied)}
    return lambda key: key in tied or key in known.functions


def may_be_random(scope: SymbolScope, drawn: Collection[str], is_shown: bool) -> Depends:
    """`is_shown`: the body writes what is drawn, so a plain letter with no sign of the data is a constant."""
    known, is_tied = scope.known, tied_to(scope, drawn)

    def depends(key: str) -> bool:
        if key in known.random or key in known.described or key in scope.usage.random:
            return True
        if key in known.constants or key in scope.usage.integers or is_constant_by_custom(key, ()):
            return False
        return (
            not is_shown or bool(_OF_THE_DATA.fullmatch(key)) or (is_tied(key) and key not in known.functions)
        )

    return depends


def as_functions(
    scope: SymbolScope,
    body: Term,
    letters: Collection[Term],
    point: Term,
    tag: str,
    given: Mapping[Term, Term],
) -> Term:
    """The body with each of these letters an unknown function of the point, unless its value is given."""
    keys, holds, values = dict(scope.found("key")), dict(scope.found("holds")), dict(given)
    for letter in (letter for letter in letters if letter not in values):
        sort = function_type((*letter.parameters, point.type), letter.type.result.value)
        head = var(quantity_name(rf"{name_to_latex(letter.name)}\,[{tag}]"), sort)
        scope.record("quantity", head)
        scope.record("key", (head, keys.get(letter, head.name)))
        scope.record("holds", (head, holds.get(letter, frozenset([keys.get(letter, "")]))))
        places = tuple(var(f"#{n}", sort) for n, sort in enumerate(letter.parameters))
        value = app("call", head, *places, point)
        values[letter] = function(places, value) if places else value
    return substitute(body, values)


def note_constants(scope: SymbolScope, body: Term, varying: Collection[Term], of: str) -> None:
    plain = [
        v.name for v in keys_of(scope, body) if not v.parameters and v.name[0] != "⟦" and not v.is_integer
    ]
    if names := [
        name for name in plain if name not in {v.name for v in (*varying, *dict(scope.bound).values())}
    ]:
        scope.note(f"read as not depending on {of}: {', '.join(names)}")
