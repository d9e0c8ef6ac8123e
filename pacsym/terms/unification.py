"""Finds what the type variables and the sizes of a lemma or a definition stand for."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from pacsym.terms.shapes import size_variables
from pacsym.terms.term import Term, free_variables, type_term
from pacsym.terms.types import TYPE, Type


def type_values(pairs: Iterable[tuple[Type, Type]], variables: Collection[Term]) -> dict[Term, Term]:
    """Values that make each first type the second, as far as they are alike. Nothing is checked.

    A number may be taken for an int or a real, so it counts only where no set or the like fixes the type.
    """
    fixed: dict[Term, Type] = {}
    loose: dict[Term, Type] = {}
    sizes: dict[Term, Term] = {}

    def compare(pattern: Type, found: Type, is_loose: bool) -> None:
        pattern, found = pattern.value, found.value
        if pattern.name == "member" and pattern.sizes[0] in variables:
            if found.is_data and not (is_loose and found.is_number):
                fixed.setdefault(pattern.sizes[0], found)
            elif found.is_data and (found.name == "real" or pattern.sizes[0] not in loose):
                loose[pattern.sizes[0]] = found
        elif (pattern.name, len(pattern.parts)) == (found.name, len(found.parts)):
            for size, value in zip(pattern.sizes, found.sizes, strict=True):
                if size in variables:
                    sizes.setdefault(size, value)
            for position, (ours, theirs) in enumerate(zip(pattern.parts, found.parts, strict=True)):
                compare(ours, theirs, position == len(pattern.parameters) > 0)

    for pattern, found in pairs:
        compare(pattern, found, True)
    return {T: type_term(type) for T, type in (loose | fixed).items()} | sizes


def type_variables(*terms: Term) -> list[Term]:
    """Those that the types in the terms mention, sizes among them."""
    return [*[v for v in free_variables(*terms) if v.type is TYPE], *size_variables(terms)]


def types_given(variables: Mapping[str, Term], values: Iterable[tuple[str, Term]]) -> dict[Term, Term]:
    """What the values that a hint gives by name say of the lemma's type variables."""
    given = [(variables[name], value) for name, value in values if name in variables]
    unknown = type_variables(*variables.values())
    found = type_values(((variable.type, value.type) for variable, value in given), unknown)
    stated = {
        variable: value for variable, value in given if variable in unknown and variable.type is value.type
    }
    return found | stated
