"""Makes a counterexample smaller and plainer, as long as it stays one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import Any, cast

from pacsym.numeric.objects import is_of_type, members_of
from pacsym.numeric.points import LONGEST_LISTED, Datum, Law, Listed, Map, Matrix, in_order
from pacsym.refuter.matrix_entries import plainer, without_index
from pacsym.refuter.model_drafts import DICE, Cell, Draft
from pacsym.refuter.model_entries import law_of
from pacsym.refuter.vector_functions import smaller_formulas
from pacsym.terms.term import Term, denoted
from pacsym.terms.types import REAL, TYPE, Type

_PLAIN: list[Datum] = [0, 1, -1, 2, Fraction(1, 2)]
_PLAIN_SHARES = ((1, 2), (2, 1), (1, 3), (3, 1))
_MOST_STEPS = 20


class _Needed(Exception):
    """The value cannot do without the member."""


def shrunk(draft: Draft, is_fault: Callable[[Draft], bool]) -> Draft:
    for _ in range(2):
        for T in draft.entries.types:
            while T.type is not TYPE and (smaller := next(filter(is_fault, _shortened(draft, T)), None)):
                draft = smaller
            for member in reversed(T.type is TYPE and members_of(denoted(T), draft.entries.types) or ()):
                draft = next(filter(is_fault, _without(draft, T, member)), draft)
        for cell in sorted(draft.cells, key=lambda cell: cell.key is not None):
            # A matrix is made plainer one entry at a time, and a formula one part.
            for _ in range(_MOST_STEPS if _has_parts(draft, cell) else 1):
                trials = (draft.with_cells({**draft.cells, cell: value}) for value in _plainer(draft, cell))
                if (plain := next(filter(is_fault, trials), None)) is None:
                    break
                draft = plain
    return draft


def _has_parts(draft: Draft, cell: Cell) -> bool:
    return isinstance(draft.cells[cell], Matrix) or cell.variable in draft.signature.formulas


def polished(draft: Draft, is_fault_once_mended: Callable[[Draft], bool]) -> Draft:
    """Where equations tie cells together, none can change alone. The test mends the others, in place."""
    while True:
        sizes = [size for size in draft.entries.types if size.type is not TYPE]
        trials = chain(
            *[_shortened(draft, size) for size in sizes],
            (draft.with_cells({**draft.cells, c: x}) for c in draft.cells for x in _plainer(draft, c)[:4]),
        )
        old = _intricacy(draft)
        better = next((one for one in trials if is_fault_once_mended(one) and _intricacy(one) < old), None)
        if better is None:
            return draft
        draft = better


def _intricacy(draft: Draft) -> tuple[int, int]:
    def bits(value: Any) -> int:
        if isinstance(value, int | Fraction):
            return abs(value.numerator).bit_length() + 2 * (value.denominator.bit_length() - 1) + (value < 0)
        if isinstance(value, Matrix | Law):
            return sum(bits(x) for _, x in (value.entries if isinstance(value, Matrix) else value.atoms))
        return value.size if isinstance(value, Term) else 0

    sizes = [int(x) for x in draft.entries.types.values() if isinstance(x, Fraction)]
    return sum(sizes), sum(map(bits, draft.cells.values()))


def _plainer(draft: Draft, cell: Cell) -> Sequence[Datum | Term]:
    value, type = draft.cells[cell], cell.variable.type.result
    if isinstance(value, Matrix):
        return list(plainer(value))
    if isinstance(value, Term) and cell.variable in draft.signature.formulas:
        return smaller_formulas(value, draft.signature.formulas[cell.variable])
    if type.is_number and cell.variable not in draft.signature.formulas:
        plain = _PLAIN if type.value is REAL else _PLAIN[:-1]
        return plain[: plain.index(value)] if not isinstance(value, Term) and value in plain else plain
    if isinstance(value, Listed):
        return [Listed(value.members - {member}, value.is_complement) for member in in_order(value.members)]
    if isinstance(value, Law):
        points = [point for point, _ in value.atoms]
        fewer = [
            [x for x in points if x != y] for y in points if len(points) > 1 and cell.variable is not DICE
        ]
        laws: list[Datum] = [law_of(kept, [1] * len(kept)) for kept in (*fewer, points)]
        laws += [law_of(points, shares) for shares in _PLAIN_SHARES if len(points) == 2]
        return laws[: laws.index(value)] if value in laws else laws
    if isinstance(value, Map):
        return [
            Map({k: x for k, x in value.entries.items() if k != key}, value.default) for key in value.entries
        ]
    default = draft.cells.get(Cell(cell.variable, None), value)
    return [] if isinstance(default, Term) or default == value else [default]


def _shortened(draft: Draft, size: Term) -> Iterator[Draft]:
    """The draft with a size less by one, for each index that its matrices could lose."""
    count = int(cast(Fraction, draft.entries.types[size]))
    types = {**draft.entries.types, size: Fraction(count - 1)}

    def cropped(value: Any, type: Type, index: int) -> Any:
        if isinstance(value, Matrix):
            return without_index(value, *[index if side is size else None for side in type.value.sizes])
        if isinstance(value, Listed):
            members = frozenset(cropped(x, type.value.parts[0], index) for x in value.members)
            return Listed(members, value.is_complement)
        if isinstance(value, Law):
            weights = defaultdict[Datum, Fraction](Fraction)
            for x, weight in value.atoms:
                weights[cropped(x, type.value.parts[0], index)] += weight
            return law_of(list(weights), list(weights.values()))
        return value

    for index in reversed(range(count if 1 < count <= LONGEST_LISTED else 0)):
        cells = {
            cell: cropped(value, type, index) if size in type.free else value
            for cell, value in draft.cells.items()
            for type in [cell.variable.type.result]
            if not any(isinstance(part, Matrix) for part in cell.key or ())
        }
        if all(isinstance(x, Term) or is_of_type(x, c.variable.type.result, types) for c, x in cells.items()):
            yield draft.with_cells(cells, replace(draft.entries, types=types))


def _without(draft: Draft, T: Term, member: Datum) -> Iterator[Draft]:
    """The draft with one member fewer in a type, if it can be had. The last member takes that one's name."""
    *kept, last = members_of(denoted(T), draft.entries.types) or [member]

    def renamed(datum: Datum, type: Type) -> Datum:
        if type.value is denoted(T):
            if datum == member:
                raise _Needed
            return member if datum == last else datum
        if T not in type.free:
            return datum
        part = type.value.parts[0]
        if isinstance(datum, Listed):
            return Listed(
                frozenset(renamed(x, part) for x in datum.members if x != member), datum.is_complement
            )
        if isinstance(datum, Law) and any(w for x, w in datum.atoms if x != member):
            atoms = [(renamed(x, part), w) for x, w in datum.atoms if x != member]
            return law_of([x for x, _ in atoms], [w for _, w in atoms])
        if isinstance(datum, Map) and T not in part.free:
            gives = type.value.parts[1]
            return Map(
                {k: renamed(x, gives) for k, x in datum.entries.items()}, renamed(datum.default, gives)
            )
        raise _Needed

    types = {**draft.entries.types, T: Listed(frozenset(kept))}
    cells: dict[Cell, Datum | Term] = {}
    for cell, value in draft.cells.items() if kept else ():
        with suppress(_Needed):  # a cell that is lost is drawn again
            type = cell.variable.type
            key = tuple(map(renamed, cell.key, type.parameters)) if cell.key and type.parameters else cell.key
            new = value if isinstance(value, Term) else renamed(value, type.result)
            if isinstance(new, Term) or is_of_type(new, type.result, types):
                cells[cell._replace(key=key)] = new
    if kept:
        yield draft.with_cells(cells, replace(draft.entries, types=types))
