"""The types of terms. A theory adds its own with `declare_type`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from pacsym.errors import PacsymError

if TYPE_CHECKING:
    from pacsym.terms.term import Term

_interned: WeakValueDictionary[tuple[Any, ...], Type] = WeakValueDictionary()
# How many types and sizes each name takes. `->` takes two types or more.
_SHAPES = {
    **dict.fromkeys(("real", "int", "formula", "type", "any"), (0, 0)),
    **{"random": (1, 0), "->": (2, 0), "member": (0, 1)},
}
_NOT_DATA = ("formula", "type", "random", "->")


class Type:
    """A name, applied to other types and to sizes. Equal types are the same object.

    `random` of a type holds what depends on the outcome, and `->` takes the parameters, then the result.
    `member` is the type that a variable `T : type` stands for, and has that variable in the place of a size.
    """

    __slots__ = (
        "name",
        "parts",
        "sizes",
        "free",
        "parameters",
        "result",
        "value",
        "is_random",
        "__weakref__",
    )
    name: str
    parts: tuple[Type, ...]
    sizes: tuple[Term, ...]
    free: frozenset[Term]  # the variables of the sizes, here and in the parts
    parameters: tuple[Type, ...]  # none unless it is a function
    result: Type  # itself unless it is a function
    value: Type  # what it has at one outcome: real for random
    is_random: bool

    def __new__(cls, name: str, parts: tuple[Type, ...] = (), sizes: tuple[Term, ...] = ()) -> Type:
        new = _interned.get((name, parts, sizes))
        if new is None:
            _check(name, parts, sizes)
            new = super().__new__(cls)
            new.name, new.parts, new.sizes = name, parts, sizes
            new.free = frozenset().union(*[part.free for part in parts], *[size.free for size in sizes])
            new.parameters, new.result = (parts[:-1], parts[-1]) if name == "->" else ((), new)
            new.value = parts[0] if name == "random" else new
            new.is_random = new.result.name == "random"
            _interned[name, parts, sizes] = new
        return new

    def accepts(self, found: Type) -> bool:
        """An integer is a real. Whether a term may be random depends on its place, so is not asked here."""
        if self.parameters or found.parameters:
            return self.parameters == found.parameters and self.result.accepts(found.result)
        return self.value is found.value or (self.value is REAL and found.value is INT)

    @property
    def is_data(self) -> bool:
        """Whether its values can be compared and collected, so that a type variable may stand for it."""
        return self.name not in _NOT_DATA

    @property
    def is_number(self) -> bool:
        return self.value is REAL or self.value is INT

    def __reduce__(self) -> tuple[Any, ...]:
        return Type, (self.name, self.parts, self.sizes)

    def __repr__(self) -> str:
        """As a `let` line has it."""
        if self.parameters:
            return f"{', '.join(map(repr, self.parameters))} -> {self.result}"
        if self.is_random:
            return {REAL: "random", FORMULA: "event"}.get(self.value, f"random {self.value}")
        inside = ", ".join(map(repr, (*self.parts, *self.sizes)))
        if self.name == "member":
            return inside
        if self.name == "matrix" and repr(self.sizes[1]) == "1":
            return f"vector({self.sizes[0]!r})"
        return f"{self.name}({inside})" if inside else self.name


class IllTyped(PacsymError):
    """An operator was given what it does not take."""


class Mismatch(IllTyped):
    """The argument at this position has the wrong type."""

    def __init__(self, position: int, found: Type, wanted: Type) -> None:
        super().__init__(position, found, wanted)
        self.position, self.found, self.wanted = position, found, wanted

    def __str__(self) -> str:
        return f"found type {self.found} where type {self.wanted} is wanted"


class Misshapen(Mismatch):
    """The argument at this position is not of the kind that is described."""

    def __init__(self, position: int, found: Type, description: str) -> None:
        super().__init__(position, found, ANY)
        self.description = description

    def __str__(self) -> str:
        return f"found type {self.found} where {self.description} is wanted"


def declare_type(name: str, parts: int = 0, sizes: int = 0) -> None:
    """A name that makes a type of this many types and sizes. Each such type must have a member."""
    if name in _SHAPES:
        raise IllTyped(f"the type '{name}' is declared already")
    _SHAPES[name] = parts, sizes


def _check(name: str, parts: tuple[Type, ...], sizes: tuple[Term, ...]) -> None:
    if _SHAPES.get(name) != (min(len(parts), 2) if name == "->" else len(parts), len(sizes)):
        raise IllTyped(f"'{name}' is no type, or cannot take these arguments")
    plain = parts[:-1] if name == "->" else parts
    if any(part.parameters for part in parts) or any(part.is_random for part in plain):
        raise IllTyped("no type is made of a function, and only a function's result may be random")
    if any(part.name == "type" for part in parts):
        raise IllTyped("a type is no value, so no type is made of types")
    if name not in ("->", "random") and not all(part.is_data for part in parts):
        raise IllTyped(f"a {name} cannot be made of formulas")
    if name == "member":
        if sizes[0].op != "var" or sizes[0].type is not TYPE:
            raise IllTyped("only a variable of type 'type' has members")
    elif any(size.type is not INT for size in sizes):
        raise IllTyped("a size must be an integer that is not random")


def random_of(value: Type) -> Type:
    return value if value.is_random else Type("random", (value,))


def function_type(parameters: tuple[Type, ...], result: Type) -> Type:
    """With no parameter, the result itself."""
    return Type("->", (*parameters, result)) if parameters else result


REAL, INT, FORMULA = Type("real"), Type("int"), Type("formula")
RANDOM, EVENT = random_of(REAL), random_of(FORMULA)
TYPE = Type("type")  # of type variables, and of their values
ANY = Type("any")  # in a signature, for an argument whose type the operator's `result` checks
