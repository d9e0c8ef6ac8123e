"""Makes typed terms of what a reader has found, or says what is wrong. `.deriv` files and notes share it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from pacsym.errors import InputError
from pacsym.language.limits import (
    EXPANSION_ALLOWANCE,
    EXPANSION_PER_CHARACTER,
    MAX_CORE_DEPTH,
    MAX_CORE_SIZE,
    MAX_DEPTH,
    MAX_SIZE,
    MAX_TYPE_SIZE,
)
from pacsym.language.matrices import by_shapes, mend
from pacsym.notation.coercions import shaped
from pacsym.terms.core import core
from pacsym.terms.logic import exists_in, exists_of, forall_in, forall_of
from pacsym.terms.objects import has_objects
from pacsym.terms.operators import BINDERS, OPERATORS
from pacsym.terms.shapes import is_matrix, size_variables
from pacsym.terms.substitution import fresh, retyped, substitute
from pacsym.terms.term import ZERO, Term, app
from pacsym.terms.types import FORMULA, INT, REAL, IllTyped, Mismatch, Type
from pacsym.terms.unification import type_values

At = TypeVar("At")  # a place in the reader's input
UNFOLDS_TOO_FAR = (
    f"with its operators written out, this formula has more than {MAX_CORE_SIZE:,} symbols, "
    f"or is more than {MAX_CORE_DEPTH:,} deep",
    "nest them less deeply, or list fewer entries",
)
TOO_DEEP = (
    f"this formula is more than {MAX_DEPTH} operations deep",
    "write a long sum with sum(...), or put groups of its terms in brackets",
)
TYPE_TOO_LARGE = (f"this type is made of more than {MAX_TYPE_SIZE} names", "nest sets and maps less deeply")
_OF_REALS = (
    "for a set or a map of reals, give the type last, as in singleton(1, real) or image(i, i, H, real)"
)
# By the types found and wanted, at one outcome.
_MENDS = {
    **dict.fromkeys(
        ((FORMULA, REAL), (FORMULA, INT)),
        "write Pr(A) or indicator(A) for a number, and join formulas with 'and' or 'or'",
    ),
    **dict.fromkeys(((REAL, FORMULA), (INT, FORMULA)), "compare it with something, as in x >= 0"),
    (REAL, INT): "build it from int variables with + - *, or write floor(...)",
}


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[Term, ...]
    body: Term
    types: tuple[Term, ...] = ()  # its type parameters, which a call leaves out


Meaning = Term | Definition


def parameter_types(meaning: Meaning) -> tuple[Type, ...]:
    if isinstance(meaning, Definition):
        return tuple(parameter.type for parameter in meaning.parameters)
    return meaning.parameters


def takes_sizes(meaning: Meaning | None) -> bool:
    """Whether it is a definition whose calls leave out a size."""
    return isinstance(meaning, Definition) and any(size.type is INT for size in meaning.types)


def count_of_arguments(count: int) -> str:
    return "1 argument" if count == 1 else f"{count} arguments"


@lru_cache(maxsize=1_000)
def _size(type: Type) -> int:
    return 1 + sum(map(_size, type.parts))


def is_too_large(type: Type) -> bool:
    """Each use of a definition can double a type, and a type's name is written out in full."""
    return bool(type.parts) and _size(type.result.value) > MAX_TYPE_SIZE


def _with_reals(type: Type) -> Type:
    return REAL if type is INT else Type(type.name, tuple(map(_with_reals, type.parts)), type.sizes)


def _mend(found: Type, wanted: Type, op: str = "") -> str:
    if found.value.name == "map" and wanted.is_number:
        return "it is a function, so give it its argument"
    if wanted.accepts(found):  # so it is refused only for being random
        return "it cannot be random here"
    found, wanted = found.value, wanted.value
    if _with_reals(found) is _with_reals(wanted) and (found.parts or op in ("in", "insert")):
        is_law = found.name == "distribution"
        return "declare it of that type: rademacher and bernoulli(p) are on int" if is_law else _OF_REALS
    return _MENDS.get((found, wanted), "")


def unfolds_too_far(term: Term) -> bool:
    return core(term).size > MAX_CORE_SIZE or core(term).depth > MAX_CORE_DEPTH


class Elaborator(Generic[At]):
    """`error_at(place, cause, hint)` makes the reader's own error. Where `places` are given, one for each
    argument, a type error points at the argument; otherwise at the whole.

    Definitions expand within a budget that grows with the `characters` of the file.
    """

    def __init__(self, error_at: Callable[[At, str, str], InputError], characters: int = 0) -> None:
        self._error_at = error_at
        self._budget = EXPANSION_ALLOWANCE + EXPANSION_PER_CHARACTER * characters
        self._weights: dict[Term, int] = {}

    def expect(self, term: Term, wanted: Type, at: At) -> Term:
        if term.type is not wanted and not wanted.accepts(term.type):
            raise self._error_at(at, str(Mismatch(0, term.type, wanted)), _mend(term.type, wanted))
        return term

    def apply(self, op: str, arguments: Sequence[Term], at: At, places: Sequence[At] = ()) -> Term:
        """An operator with as many arguments as it takes. A binder's variable is the first."""
        if op in BINDERS:
            self._refuse_bound_size(arguments[0], arguments[1 : 1 + OPERATORS[op].bodies], at)
        try:
            if any(map(is_matrix, arguments)):
                op, arguments = by_shapes(op, arguments)
            return self.bounded(Term(op, tuple(arguments)), at)
        except Mismatch as error:
            position = error.position
            if op in ("same", "if") and arguments[-2] is ZERO and is_matrix(arguments[-1]):
                position, error.wanted = len(arguments) - 2, arguments[-1].type.value
            if (zero := shaped(arguments[position], error.wanted)) is not arguments[position]:
                return self.apply(op, [*arguments[:position], zero, *arguments[position + 1 :]], at, places)
            if op == "trace" and arguments[0].op == "row_times":  # as in the trace trick
                return self.apply(op, [app("column", arguments[0])], at, places)
            if op in ("times", "row_times"):
                cause = f"type {arguments[0].type} cannot multiply type {arguments[1].type}"
                raise self._error_at(at, cause, mend(op, arguments, position)) from None
            hint = mend(op, arguments, position) or _mend(error.found, error.wanted, op)
            raise self._error_at(places[position] if places else at, str(error), hint) from None
        except IllTyped as error:
            raise self._error_at(at, error.args[0], "".join(error.args[1:])) from None

    def relation(self, sign: str, left: Term, right: Term, at: At, places: Sequence[At] = ()) -> Term:
        is_number = left.type.is_number and not is_matrix(right)
        compares_objects = sign in ("=", "!=") and not (is_number or left.is_formula)
        link = self.apply(
            "same" if compares_objects else sign.removeprefix("not "), [left, right], at, places
        )
        return app("not", link) if sign == "not in" or (compares_objects and sign == "!=") else link

    def call(self, meaning: Meaning, arguments: Sequence[Term], at: At, places: Sequence[At] = ()) -> Term:
        """A variable, an unknown function or a definition, with its arguments."""
        if not arguments and isinstance(meaning, Term) and not meaning.parameters:
            return meaning
        if isinstance(meaning, Term) and meaning.type.value.name == "map" and len(arguments) == 1:
            return self.apply("apply", [meaning, *arguments], at, [at, *places] if places else ())
        if isinstance(meaning, Definition) and meaning.types:
            is_complete = len(arguments) == len(meaning.parameters)
            meaning = self._at_types(meaning, [x.type for x in arguments], at) if is_complete else meaning
        wanted = parameter_types(meaning)
        if len(arguments) != len(wanted):
            cause = f"'{meaning.name}' takes {count_of_arguments(len(wanted))}, not {len(arguments)}"
            hint = f"write {meaning.name}({', '.join(map(repr, meaning.parameters))})"
            raise self._error_at(at, cause, hint)
        arguments = list(map(shaped, arguments, wanted))
        for position, argument in enumerate(arguments):
            self.expect(argument, wanted[position], places[position] if places else at)
        if isinstance(meaning, Definition):
            return self.bounded(self._expand(meaning, arguments, at), at)
        return self.bounded(app("call", meaning, *arguments), at)

    def last_parameter(self, meaning: Meaning, found: Sequence[Type], at: At) -> Type:
        """Its type, given those of some arguments."""
        return parameter_types(meaning if isinstance(meaning, Term) else self._at_types(meaning, found, at))[
            -1
        ]

    def quantify(self, keyword: str, variable: Term, body: Term, at: At, limits: Sequence[Term] = ()) -> Term:
        """`forall` or `exists`, over a set if that is given, or a range of integers if its limits are."""
        self.expect(body, FORMULA, at)
        self._refuse_bound_size(variable, [body], at)
        if len(limits) == 1:
            return self.bounded(
                (forall_of if keyword == "forall" else exists_of)(variable, limits[0], body), at
            )
        if limits:
            low, high = (self.expect(limit, REAL, at) for limit in limits)
            over_range = forall_in if keyword == "forall" else exists_in
            return self.bounded(over_range(variable, low, high, body), at)
        if keyword == "forall":
            return self.apply("forall", [variable, body], at)
        return self.apply("not", [app("forall", variable, app("not", body))], at)

    def bounded(self, term: Term, at: At) -> Term:
        if term.depth > MAX_DEPTH:
            raise self._error_at(at, *TOO_DEEP)
        if term.size > MAX_SIZE:
            cause = f"this formula has more than {MAX_SIZE:,} symbols, with its definitions expanded"
            raise self._error_at(at, cause, "split it into several steps")
        if is_too_large(term.type):
            raise self._error_at(at, *TYPE_TOO_LARGE)
        if unfolds_too_far(term):
            raise self._error_at(at, *UNFOLDS_TOO_FAR)
        return term

    def _refuse_bound_size(self, variable: Term, inside: Sequence[Term], at: At) -> None:
        if variable.type is INT and any(map(has_objects, inside)) and variable in size_variables(inside):
            cause = f"'{variable.name}' is a size, so it cannot be bound"
            raise self._error_at(at, cause, "rename the index; a claim is about every size anyway")

    def _at_types(self, definition: Definition, found: Sequence[Type], at: At) -> Definition:
        """For arguments of these types. Where they do not fit, the check of each will say so."""
        pairs = zip(parameter_types(definition), found, strict=False)
        values = type_values(pairs, definition.types)
        # A size that is left open would be taken for the caller's variable of the same name.
        if unknown := [size for size in definition.types if size.type is INT and size not in values]:
            cause = f"no argument tells the size '{unknown[0].name}' of '{definition.name}'"
            hint = f"write zeros(d) for 0, and map({definition.name}(..., z), z, vector(d)) for the function"
            raise self._error_at(at, cause, hint)
        renamed: dict[Term, Term] = {}
        for old in definition.parameters:  # One may have the name of the caller's size.
            new, others = retyped(old, values), [each for each in definition.parameters if each is not old]
            is_taken = any(v.name == old.name for value in values.values() for v in value.free)
            renamed[old] = (
                fresh(new, definition.body, *others, *values.values(), *renamed.values()) if is_taken else new
            )
        return Definition(
            definition.name, tuple(renamed.values()), substitute(definition.body, values | renamed)
        )

    def _expand(self, definition: Definition, arguments: Sequence[Term], at: At) -> Term:
        self._budget -= self._weight(definition.body, at)
        if self._budget < 0:
            cause = "the definitions of this file expand to too much"
            raise self._error_at(at, cause, "nest them less deeply")
        self._check_sizes(definition, arguments, at)
        try:
            expansion = substitute(definition.body, dict(zip(definition.parameters, arguments, strict=True)))
        except IllTyped as error:
            hint = f"give the parameter of '{definition.name}' the type random"
            raise self._error_at(at, f"in '{definition.name}', {error}", hint) from None
        use = Term("defined", (expansion, *arguments), name=definition.name)
        if self._weight(use, at) > 10 * MAX_SIZE:
            cause = f"'{definition.name}' expands to too much"
            raise self._error_at(at, cause, "nest definitions less deeply")
        return use

    def _check_sizes(self, definition: Definition, arguments: Sequence[Term], at: At) -> None:
        """Of one such as `define I(d : int) = identity(d)`. Only a variable is assumed to be at least 1."""
        sizes = size_variables([definition.body]) if INT in parameter_types(definition) else ()
        for parameter, value in zip(definition.parameters, arguments, strict=True):
            if parameter in sizes and (value.is_random or not (value.op == "var" or value.value >= 1)):
                cause = f"the parameter '{parameter.name}' of '{definition.name}' is a size"
                raise self._error_at(at, cause, "give it an int variable, or a numeral from 1")

    def _weight(self, term: Term, at: At) -> int:
        """Like `size`, with the arguments that are only shown: substitution visits those too."""
        if term not in self._weights:
            if is_too_large(term.type):
                raise self._error_at(at, *TYPE_TOO_LARGE)
            self._weights[term] = 1 + sum([self._weight(arg, at) for arg in term.args])
        return self._weights[term]
