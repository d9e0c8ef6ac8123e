"""Finds the types that a lemma's or a definition's type variables stand for."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from pacsym.terms.term import Term, type_term
from pacsym.terms.types import TYPE, Type


def type_values(pairs: Iterable[tuple[Type, Type]], variables: Collection[Term]) -> dict[Term, Type]:
    """Values that make each first type the second, as far as they are alike. Nothing is checked.

    A number may be taken for an int or a real, so it counts only where no set or the like fixes the type.
    """
    fixed: dict[Term, Type] = {}
    loose: dict[Term, Type] = {}

    def compare(pattern: Type, found: Type, is_loose: bool) -> None:
        pattern, found = pattern.value, found.value
        if pattern.name == "member" and pattern.sizes[0] in variables:
            if found.is_data and not (is_loose and found.is_number):
                fixed.setdefault(pattern.sizes[0], found)
            elif found.is_data and (found.name == "real" or pattern.sizes[0] not in loose):
                loose[pattern.sizes[0]] = found
        elif (pattern.name, len(pattern.parts)) == (found.name, len(found.parts)):
            for position, (ours, theirs) in enumerate(zip(pattern.parts, found.parts, strict=True)):
                compare(ours, theirs, position == len(pattern.parameters) > 0)

    for pattern, found in pairs:
        compare(pattern, found, True)
    return loose | fixed


def types_given(variables: Mapping[str, Term], values: Iterable[tuple[str, Term]]) -> dict[Term, Term]:
    """What the values that a hint gives by name say of the lemma's type variables."""
    given = [(variables[name], value) for name, value in values if name in variables]
    unknown = [variable for variable in variables.values() if variable.type is TYPE]
    found = type_values(((variable.type, value.type) for variable, value in given), unknown)
    stated = {variable: value for variable, value in given if variable.type is value.type is TYPE}
    return {variable: type_term(type) for variable, type in found.items()} | stated
