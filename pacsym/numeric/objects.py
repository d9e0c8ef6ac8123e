"""The values that sets, maps and distributions take in a model, and the members of its types."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any

from flint import fmpq

from pacsym.numeric import values
from pacsym.numeric.grids import Grid
from pacsym.numeric.points import EVERYTHING, Datum, Law, Listed, Map, Matrix, Point, in_order
from pacsym.numeric.values import Ball, OutOfReach, Undecided, Value
from pacsym.terms.term import Term
from pacsym.terms.types import FORMULA, INT, REAL, TYPE, Type

if TYPE_CHECKING:
    from pacsym.numeric.models import ModelScope

MOST_MEMBERS = 4_096  # of a set, or of the support of a distribution, that is written out
_MOST_OF_A_TYPE = 256  # a type of sets or maps with more members is not run through


@dataclass(frozen=True)
class Condition:
    """A set that cannot be listed. If it has `cuts`, it is infinite, and begins and ends only at those."""

    holds: Callable[[Any], bool | None]
    cuts: frozenset[Fraction] | None = None
    source: tuple[ModelScope, Term, Term] | None = None  # where it was written, its variable and its formula


@dataclass(frozen=True)
class Rule:
    """A map that cannot be tabulated."""

    at: Callable[[Any], Any]


@dataclass(frozen=True)
class Atoms:
    """A `Law` whose weights may be irrational."""

    points: Sequence[Datum]
    weights: Sequence[Value]


@dataclass(frozen=True)
class Normal:
    """With a `size`, the law of a sample from it."""

    mean: Value
    variance: Value
    size: int | None = None


def to_value(datum: Datum) -> Any:
    if isinstance(datum, int):
        return fmpq(datum)
    if isinstance(datum, Law):
        return Atoms([point for point, _ in datum.atoms], [values.from_fraction(w) for _, w in datum.atoms])
    if isinstance(datum, Matrix):
        entries = {position: values.from_fraction(x) for position, x in datum.entries}
        return Grid(
            datum.rows, datum.columns, entries, values.from_fraction(datum.shift) if datum.shift else None
        )
    return datum if isinstance(datum, Listed | Map) else values.from_fraction(datum)


def to_datum(value: Any) -> Datum:
    """Raises OutOfReach for a value that cannot be told from others by its looks."""
    if isinstance(value, Ball):
        value = values.settled(value)
    if isinstance(value, fmpq):
        return int(value.p) if value.q == 1 else values.to_fraction(value)
    if isinstance(value, Listed | Map):
        return value
    if isinstance(value, Atoms):
        weights = dict(zip(value.points, map(to_fraction, value.weights), strict=True))
        return Law(tuple((point, weights[point]) for point in in_order(weights)))
    if isinstance(value, Grid):
        empty = Matrix(
            value.rows, value.columns, shift=0 if value.shift is None else to_fraction(value.shift)
        )
        matrix = empty.with_entries({position: to_fraction(x) for position, x in value.entries.items()})
        if matrix.has_one_form:
            return matrix
    raise OutOfReach


def size_in(size: Term, scope: ModelScope) -> int:
    """Nothing says what a matrix with no entries is."""
    if (found := values.whole(scope.number(size))) < 1:
        raise OutOfReach
    return found


def shape_in(type: Type, scope: ModelScope) -> tuple[int, int]:
    rows, columns = type.value.sizes
    return size_in(rows, scope), size_in(columns, scope)


def zero_of(type: Type, model: Point) -> Matrix:
    """Of a type of matrices, whose sizes the model gives."""
    sizes = [size.value if size.op == "num" else model.get(size) for size in type.value.sizes]
    whole = [int(x) for x in sizes if isinstance(x, int | Fraction) and x >= 1 and x.denominator == 1]
    if len(whole) < 2:
        raise OutOfReach
    return Matrix(whole[0], whole[1])


def to_fraction(value: Value) -> Fraction:
    if isinstance(value := values.settled(value), Ball):
        raise OutOfReach
    return values.to_fraction(value)


def decided(holds: bool | None) -> bool:
    if holds is None:
        raise Undecided
    return holds


def among(value: Any, data: Iterable[Datum]) -> Datum | None:
    """The datum that is this value, if one is."""
    if isinstance(value, Ball):
        return next((x for x in data if not values.sign(values.subtract(value, to_value(x)))), None)
    return datum if (datum := to_datum(value)) in data else None


def contains(collection: Listed | Condition, value: Any) -> bool | None:
    if isinstance(collection, Condition):
        return collection.holds(value)
    return (among(value, collection.members) is not None) != collection.is_complement


def look_up(table: Map, arguments: Sequence[Any]) -> Any:
    key = []
    for position, argument in enumerate(arguments):
        if not isinstance(argument, Ball):
            key.append(to_datum(argument))
        elif (found := among(argument, [other[position] for other in table.entries])) is None:
            return to_value(table.default)
        else:
            key.append(found)
    return to_value(table.at(tuple(key)))


def are_same(one: Any, other: Any) -> bool:
    first, second = to_datum(one), to_datum(other)
    if isinstance(first, Law) and isinstance(second, Law) and first != second:
        # The logic does not say whether a point of weight 0 makes another distribution.
        if [atom for atom in first.atoms if atom[1]] == [atom for atom in second.atoms if atom[1]]:
            raise OutOfReach
        return False
    return first == second


def tabulated(pairs: Iterable[tuple[Datum, Datum]], default: Datum) -> Map:
    return Map({(x,): y for x, y in pairs if y != default}, default)


def subsets_of(members: Sequence[Datum]) -> list[Datum]:
    if 1 << len(members) > MOST_MEMBERS:
        raise OutOfReach
    sizes = range(len(members) + 1)
    return [Listed(frozenset(part)) for size in sizes for part in itertools.combinations(members, size)]


def first_of(type: Type, model: Point) -> Datum:
    """One fixed value of the type."""
    match type.name:
        case "set":
            return Listed()
        case "map":
            return Map({}, first_of(type.parts[1], model))
        case "matrix":
            return zero_of(type, model)
        case "distribution":
            return Law(((first_of(type.parts[0], model), Fraction(1)),))
    if is_line(type, model):
        return 0
    if members := members_of(type, model):
        return members[0]
    raise OutOfReach


def differ_only_past(sizes: Iterable[int], one: Datum, other: Datum) -> bool:
    """Whether they are two maps that a reader would take for the same sample of one of these sizes."""
    if not isinstance(one, Map) or not isinstance(other, Map) or one == other:
        return False
    return any(all(one.at((i,)) == other.at((i,)) for i in range(1, size + 1)) for size in sizes)


def samples_of(law: Atoms, size: int, rest: Datum) -> Atoms:
    """Past its draws, a sample has the value `rest`."""
    if size > MOST_MEMBERS or len(law.points) ** size > MOST_MEMBERS:
        raise OutOfReach
    rows = itertools.product(law.points, repeat=size)
    weights = itertools.product(law.weights, repeat=size)
    return Atoms(
        [tabulated(enumerate(row, 1), rest) for row in rows],
        [reduce(values.multiply, factors, values.ONE) for factors in weights],
    )


def is_line(type: Type, model: Point) -> bool:
    """Whether its members are all the integers or all the reals."""
    return type.is_number or (type.name == "member" and model.get(type.sizes[0]) == EVERYTHING)


def members_of(type: Type, model: Point) -> list[Datum] | None:
    """In order. None if they are infinitely many, or too many."""
    if type.name == "member":
        listed = model.get(type.sizes[0])
        return in_order(listed.members) if isinstance(listed, Listed) and not listed.is_complement else None
    parts = [members_of(part, model) for part in type.parts]
    match type.name, parts:
        case "set", [list(members)] if 1 << len(members) <= _MOST_OF_A_TYPE:
            return subsets_of(members)
        case "map", [list(keys), list(results)] if len(results) ** len(keys) <= _MOST_OF_A_TYPE:
            rows = itertools.product(results, repeat=len(keys))
            return in_order(tabulated(zip(keys, row, strict=True), row[0]) for row in rows)
    return None


def is_of_type(datum: object, type: Type, model: Point) -> bool:
    """Whether it is a value of the type, in the one form that each value has."""

    def all_of_type(data: Iterable[Datum], part: Type) -> bool:
        return all(is_of_type(x, part, model) for x in data)

    if type.parameters:
        if not isinstance(datum, Map) or any(len(key) != len(type.parameters) for key in datum.entries):
            return False
        return all_of_type([datum.default, *datum.entries.values()], type.result)
    type = type.value
    if isinstance(datum, int | Fraction):
        if type.name == "member" and not is_line(type, model):
            return datum in (members_of(type, model) or ())
        is_whole = datum.denominator == 1 and is_line(type, model)
        return type is REAL or is_whole or (type is FORMULA and datum in (0, 1))
    if isinstance(datum, Matrix) and type.name == "matrix":
        zero = zero_of(type, model)
        is_inside = all(0 <= i < zero.rows and 0 <= j < zero.columns for (i, j), _ in datum.entries)
        is_tidy = datum == datum.with_entries(dict(datum.entries)) and datum.has_one_form
        return (datum.rows, datum.columns) == (zero.rows, zero.columns) and is_inside and is_tidy
    if isinstance(datum, Listed) and type is TYPE:
        is_finite = bool(datum.members) and not datum.is_complement and all_of_type(datum.members, INT)
        return is_finite or datum == EVERYTHING
    if isinstance(datum, Listed) and type.name == "set":
        (part,) = type.parts
        return all_of_type(datum.members, part) and (not datum.is_complement or is_line(part, model))
    if isinstance(datum, Law) and type.name == "distribution":
        points, weights = [x for x, _ in datum.atoms], [w for _, w in datum.atoms]
        is_probability = sum(weights) == 1 and min(weights) >= 0
        return is_probability and all_of_type(points, type.parts[0]) and points == in_order(set(points))
    if isinstance(datum, Map) and type.name == "map":
        (takes, gives), results = type.parts, list(datum.entries.values())
        keys = members_of(takes, model)
        return (
            ((keys[0],) not in datum.entries if keys else is_line(takes, model) or takes.name == "matrix")
            and all(len(key) == 1 and all_of_type(key, takes) for key in datum.entries)
            and datum.default not in results
            and all_of_type([datum.default, *results], gives)
        )
    return False
