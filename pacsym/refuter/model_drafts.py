"""A model that is being searched for. A function's table is filled in as the claim reads it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeVar

from pacsym.numeric.exact import Budget, Undefined, with_rising_precision
from pacsym.numeric.models import ModelScope
from pacsym.numeric.objects import members_of, zero_of
from pacsym.numeric.points import Datum, Law, Map, Outcome, Setting, World
from pacsym.numeric.values import Undecided
from pacsym.refuter.model_entries import Entries, law_of
from pacsym.terms.term import Term, var
from pacsym.terms.types import INT, Type

MOST_CELLS = 150  # beyond these, a table has its default value
_MOST_LISTED = 64  # a finite table with more cells is not shown in full
_OVERHEAD = 12  # of setting up one evaluation, in operations
_Result = TypeVar("_Result")
_Key = tuple[Datum, ...]
# The outcomes are those of a few independent dice. The cells of this variable hold their laws.
DICE = var("@dice", Type("distribution", (INT,)))


class Cell(NamedTuple):
    variable: Term
    key: _Key | None = ()  # None for a table's default
    side: int = 0  # of the die that it depends on, or else the outcome


@dataclass(frozen=True)
class Signature:
    """What a model of a claim must give values to."""

    variables: tuple[Term, ...]  # but for the types
    independent: frozenset[Term]  # each of these, or each member of it, depends on one die
    formulas: Mapping[Term, Sequence[Term]]  # to choose from, for the functions that no table will do for
    kinds: Mapping[Term, str] = field(default_factory=dict)  # of the matrices that are assumed to be of one


class _Drawn(Map):
    """Reads a draft's cells."""

    def __init__(self, entries: dict[_Key, Datum], default: Datum, read: Callable[[_Key], Datum]) -> None:
        super().__init__(entries, default)
        self.read = read

    def at(self, key: _Key) -> Datum:
        return self.read(key)


def _ranges(signature: Signature, entries: Entries) -> dict[Term, list[list[Datum] | None]]:
    return {v: [members_of(type, entries.types) for type in v.parameters] for v in signature.variables}


class Draft:
    def __init__(self, signature: Signature, entries: Entries, dice: list[int]) -> None:
        self.signature, self.entries, self.dice = signature, entries, dice
        self.cells: dict[Cell, Datum | Term] = {}
        self.reads: dict[Cell, None] = {}  # in the last evaluation
        self._die_of: dict[tuple[Term, _Key], int] = {}
        self._is_filling = False
        self._ranges = _ranges(signature, entries)
        for k, sides in enumerate(dice):
            self.cells[Cell(DICE, (k,))] = law_of(range(sides), entries.shares(sides, may_vanish=False))

    def with_cells(self, cells: dict[Cell, Datum | Term], entries: Entries | None = None) -> Draft:
        twin = copy(self)
        twin.cells, twin._die_of = cells, dict(self._die_of)
        if entries:
            twin.entries, twin._ranges = entries, _ranges(self.signature, entries)
        return twin

    def drawn(self, cell: Cell) -> Datum | Term:
        variable = cell.variable
        if variable in self.signature.formulas:
            return self.entries.random.choice(self.signature.formulas[variable])
        if kind := self.signature.kinds.get(variable):
            return self.entries.matrices().draw(zero_of(variable.type.result, self.entries.types), kind)
        is_alone = not variable.parameters and not variable.is_random
        return self.entries.parameter(variable.type) if is_alone else self.entries.draw(variable.type.result)

    def changed(self, cell: Cell) -> Datum | Term:
        old = self.cells.get(cell)
        if old is None or isinstance(old, Term):
            return self.drawn(cell)
        if cell.variable in self.signature.kinds and self.entries.random.random() < 0.6:
            return self.drawn(cell)
        if cell.variable is DICE and isinstance(old, Law):
            return self.entries.reweighted(old)
        return self.entries.near(old, cell.variable.type.result)

    def _filled(self, cell: Cell) -> Datum | Term:
        if cell not in self.cells:
            self.cells[cell] = self.drawn(cell)
        return self.cells[cell]

    def _datum(self, cell: Cell) -> Datum:
        value = self._filled(cell)
        assert not isinstance(value, Term), "no table holds a formula"
        return value

    def cell_at(self, variable: Term, key: _Key, outcome: int) -> Cell:
        if variable not in self.signature.independent:
            return Cell(variable, key, outcome)
        die = self._die_of.setdefault((variable, key), len(self._die_of) % len(self.dice))
        return Cell(variable, key, outcome // math.prod(self.dice[die + 1 :]) % self.dice[die])

    def _read(self, variable: Term, key: _Key, outcome: int) -> Datum:
        cell = self.cell_at(variable, key, outcome)
        self.reads[cell] = None
        # A quantifier over the integers looks past the last entry, so filling in for it would never end.
        may_fill = (self._is_filling or all(self._ranges[variable])) and len(self.cells) < MOST_CELLS
        if cell not in self.cells and not may_fill:
            cell = Cell(variable, None)
            self.reads[cell] = None
        return self._datum(cell)

    def _setting(self, variable: Term, outcome: int, is_final: bool) -> Setting:
        if not variable.parameters or variable in self.signature.formulas:
            value = self._filled(self.cell_at(variable, (), outcome))
            return Fraction(value) if is_final and isinstance(value, int) else value
        default = self._datum(Cell(variable, None))
        keys: Iterable[_Key] = [cell.key for cell in self.cells if cell.variable is variable and cell.key]
        if not is_final:
            return _Drawn(
                dict.fromkeys(keys, default), default, lambda key: self._read(variable, key, outcome)
            )
        ranges = [members or () for members in self._ranges[variable]]
        is_listed = 0 < math.prod(map(len, ranges)) <= _MOST_LISTED
        cells = [
            self.cell_at(variable, key, outcome)
            for key in (itertools.product(*ranges) if is_listed else keys)
        ]
        table = {cell.key or (): self._datum(cell) if cell in self.cells else default for cell in cells}
        return Map({key: x for key, x in table.items() if is_listed or x != default}, default)

    def _weights(self) -> Iterator[Fraction]:
        laws = [law for k in range(len(self.dice)) if isinstance(law := self.cells[Cell(DICE, (k,))], Law)]
        for row in itertools.product(*[law.atoms for law in laws]) if laws else ():
            yield math.prod([weight for _, weight in row[1:]], start=row[0][1])

    def world(self, is_final: bool = True) -> World:
        variables = self.signature.variables
        values = {
            **self.entries.types,
            **{v: self._setting(v, 0, is_final) for v in variables if not v.is_random},
        }
        outcomes = [
            Outcome(weight, {v: self._setting(v, k, is_final) for v in variables if v.is_random})
            for k, weight in enumerate(self._weights())
        ]
        return World(values, tuple(outcomes), is_model=True)

    def evaluate(
        self, look: Callable[[ModelScope], _Result], budget: Budget, is_filling: bool = False
    ) -> _Result | None:
        """At one precision, since it only guides the search. None if the look ends undecided."""

        def once(scope: ModelScope) -> list[_Result]:
            try:
                return [look(scope)]
            except (Undecided, Undefined):
                return []

        self.reads, self._is_filling = {}, is_filling
        world = self.world(is_final=False)
        budget.left -= _OVERHEAD + (1 + len(world.outcomes)) * (len(world.values) + len(self.cells) // 4)
        found = with_rising_precision(once, world.values, world.outcomes, 128, budget, ModelScope)
        return found[0] if found else None

    def cells_behind(self, term: Term) -> list[Cell]:
        """Those that the term depends on, if it was the last to be evaluated."""
        used = set(term.free)
        for cell, formula in [*self.cells.items()] * 2 if self.signature.formulas else ():
            if (
                cell.variable in used
                and cell.variable in self.signature.formulas
                and isinstance(formula, Term)
            ):
                used |= formula.free
        plain = [c for c in self.cells if c.key == () and c.variable in used]
        has_chance = any(variable.is_random for variable in term.free)
        return [*self.reads, *plain, *[Cell(DICE, (k,)) for k in range(len(self.dice)) if has_chance]]
