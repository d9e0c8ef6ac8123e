"""Changes one cell of a draft, so that a formula comes nearer to being true, or false."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from pacsym.numeric import values
from pacsym.numeric.exact import Budget
from pacsym.numeric.models import ModelScope
from pacsym.numeric.objects import is_of_type, to_datum, to_value
from pacsym.numeric.points import Datum, Law, Matrix
from pacsym.numeric.values import Ball, OutOfReach
from pacsym.numeric.vectors.operators import has_matrices
from pacsym.refuter import matrix_mending
from pacsym.refuter.model_drafts import DICE, Cell, Draft
from pacsym.refuter.model_entries import Number, is_small, law_of
from pacsym.terms.shapes import is_matrix
from pacsym.terms.term import RELATIONS, Term
from pacsym.terms.types import REAL

_GUESSES = 3
_PAST_THE_ROOT = (Fraction(0), Fraction(1, 8), Fraction(1, 1000))


class _Culprit(NamedTuple):
    """One instance of an atom that has not the wanted truth."""

    atom: Term
    wanted: bool
    path: tuple[tuple[Term | None, Any], ...]  # the value of each bound variable; None binds the outcome

    def value(self, draft: Draft, term: Term, budget: Budget) -> Any:
        """Of a term in the bound variables. None if it is not known."""
        return draft.evaluate(lambda scope: self._inside(scope).value(term), budget)

    def _inside(self, scope: ModelScope) -> ModelScope:
        for variable, value in self.path:
            scope = scope.outcomes()[value][1] if variable is None else scope.bind(variable, value)
        return scope


def _culprit(scope: ModelScope, found: _Culprit, random: Random) -> _Culprit:
    formula, wanted, path = found
    options: list[tuple[ModelScope, _Culprit]]
    match formula.op, formula.args:
        case "not", (inner,):
            options = [(scope, _Culprit(inner, not wanted, path))]
        case "and" | "or", parts if parts:
            options = [(scope, _Culprit(part, wanted, path)) for part in parts]
        case "implies", (premise, consequence):
            # To deny a premise mostly empties a set, so it is the rarer way.
            denies = random.random() < 0.15 if wanted else not scope.truth(premise)
            options = [
                (
                    scope,
                    _Culprit(premise, not wanted, path) if denies else _Culprit(consequence, wanted, path),
                )
            ]
        case "surely", (inner,):
            outcomes = enumerate(scope.outcomes())
            options = [(there, _Culprit(inner, wanted, (*path, (None, k)))) for k, (_, there) in outcomes]
        case "forall", (x, body):
            try:
                places = list(map(to_value, scope.instances(x, body)))
            except OutOfReach:
                return found
            options = [(scope.bind(x, y), _Culprit(body, wanted, (*path, (x, y)))) for y in places]
        case _:
            return found
    if not (wanted and formula.op == "forall" and has_matrices(formula)):  # a recurrence is met in order
        random.shuffle(options)
    for there, option in options:
        if there.truth(option.atom) is not option.wanted:
            return _culprit(there, option, random)
    return found


def mend(draft: Draft, formula: Term, wanted: bool, budget: Budget) -> None:
    random = draft.entries.random
    culprit = draft.evaluate(lambda scope: _culprit(scope, _Culprit(formula, wanted, ()), random), budget)
    atom, wanted, _ = culprit = culprit or _Culprit(formula, wanted, ())

    def is_mended() -> bool:
        return culprit.value(draft, atom, budget) is wanted

    is_equation = atom.op in ("=", "same") and wanted
    if is_mended() or (is_equation and random.random() < 0.9 and _define(draft, culprit, budget)):
        return
    if wanted and has_matrices(atom) and random.random() < 0.8:
        with suppress(OutOfReach):  # as for a size that a quantifier binds
            if matrix_mending.solve(draft, atom, lambda term: culprit.value(draft, term, budget)):
                return
        is_mended()  # to see which cells it reads
    if not (cells := draft.cells_behind(atom)):
        return
    cell = random.choice(cells)
    old = draft.cells.get(cell)
    guesses = (
        random.choice((draft.drawn, draft.changed))(cell)
        if cell.variable is not DICE
        else draft.changed(cell)
        for _ in range(_GUESSES)
    )
    roots = _roots(draft, cell, culprit, budget)
    for source in (roots, guesses) if is_equation or random.random() < 0.4 else (guesses, roots):
        for value in source:
            draft.cells[cell] = value
            if is_mended():
                return
        if old is not None:
            draft.cells[cell] = old
    draft.cells[cell] = draft.changed(cell)


def _define(draft: Draft, culprit: _Culprit, budget: Budget) -> bool:
    """Gives a side of an equation that is one cell the value of the other."""
    for side, other in draft.entries.random.sample([culprit.atom.args, culprit.atom.args[::-1]], 2):
        outcomes = [k for variable, k in culprit.path if variable is None and is_matrix(side)]
        is_random = side.is_random and side.op == "var"
        if side.op not in ("var", "call") or (is_random and not outcomes) or side in other.free:
            continue
        value = culprit.value(draft, other, budget)
        culprit.value(draft, side, budget)  # to see which cell it reads
        unknown = side.args[0] if side.args else side
        cells = [
            cell for cell in draft.cells_behind(side) if cell.variable is unknown and cell.key is not None
        ]
        cells = [draft.cell_at(side, (), outcomes[-1])] if is_random else cells
        is_free = cells and unknown not in draft.signature.formulas
        if value is None or not is_free or any(side is variable for variable, _ in culprit.path):
            continue
        try:
            datum = to_datum(value)
        except OutOfReach:
            # An irrational number is kept as the expression, unless that might come to depend on itself.
            formulas = {cell.variable for cell, x in draft.cells.items() if isinstance(x, Term)}
            is_plain = not (culprit.path or side.args or other.is_random) and formulas.isdisjoint(other.free)
            if is_plain and (side.type is REAL or is_matrix(side)):
                draft.cells[cells[-1]] = other
                return True
            continue
        if is_of_type(datum, side.type, draft.entries.types):
            draft.cells[cells[-1]] = datum
            return True
    return False


def _knob(draft: Draft, cell: Cell) -> tuple[Number, Callable[[Number], Datum | None]] | None:
    """A number in the cell, and the cell's value for another: itself, or a point or a weight of a law."""
    old, type, random = draft.cells.get(cell), cell.variable.type.result, draft.entries.random
    if isinstance(old, int | Fraction) and type.is_number:
        return old, lambda t: t if type.value is REAL or t.denominator == 1 else None
    if isinstance(old, Matrix):
        return matrix_mending.knob(old, draft)
    if not isinstance(old, Law):
        return None
    points, weights = [x for x, _ in old.atoms], [w for _, w in old.atoms]
    i, j = random.sample(range(len(points)), 2) if len(points) > 1 else (0, 0)
    point = points[i]

    def moved(t: Number) -> Datum | None:
        return None if t in points else law_of([*points[:i], t, *points[i + 1 :]], weights)

    def shifted(t: Number) -> Datum | None:
        shares = [t if k == i else w + weights[i] - t if k == j else w for k, w in enumerate(weights)]
        return law_of(points, shares) if min(shares) > 0 else None

    if (
        type.value.parts[0] is REAL
        and isinstance(point, int | Fraction)
        and (i == j or random.random() < 0.5)
    ):
        return point, moved
    return None if i == j else (weights[i], shifted)


def _roots(draft: Draft, cell: Cell, culprit: _Culprit, budget: Budget) -> Iterator[Datum]:
    """Where the secant makes the sides of a relation meet, and a little past there."""
    if culprit.atom.op not in RELATIONS or (knob := _knob(draft, cell)) is None:
        return
    (start, setting), (left, right) = knob, culprit.atom.args

    def gap() -> tuple[Fraction, bool] | None:
        value = culprit.value(draft, left - right, budget)
        ends = None if value is None else values.ends(value)
        return ends and (ends[0], isinstance(value, Ball))

    before = gap()
    step: Number = 1 if setting(start + 1) is not None else Fraction(1, 64)
    if before is None or (probe := setting(start + step)) is None:
        return
    draft.cells[cell] = probe
    if (after := gap()) is None or after[0] == before[0]:
        return
    root = start - step * before[0] / (after[0] - before[0])
    root = root.limit_denominator(16) if before[1] or after[1] else root
    ways = (1, -1) if root == start else (1 if root > start else -1,)
    past: list[Number] = [root + way * distance for distance in _PAST_THE_ROOT for way in ways]
    whole: list[Number] = [round(root) + way * distance for distance in (0, 1) for way in ways]
    options = dict.fromkeys(t for t in (*past, *whole) if is_small(t))
    yield from [value for t in options if (value := setting(t)) is not None][:4]
