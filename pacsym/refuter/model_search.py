"""The search for a small model in which a claim fails: random drafts, mended, then moved towards failure."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from pacsym.kernel.statements import defined_and_true
from pacsym.numeric import values
from pacsym.numeric.exact import Budget, Undefined
from pacsym.numeric.models import ModelScope
from pacsym.numeric.points import EVERYTHING, Datum, Listed, World
from pacsym.numeric.values import Undecided
from pacsym.numeric.vectors.operators import has_matrices
from pacsym.refuter.judge import Judge, Status
from pacsym.refuter.model_drafts import Draft, Signature
from pacsym.refuter.model_entries import PALETTES, Entries, Number, Unsupported
from pacsym.refuter.model_mending import mend
from pacsym.refuter.model_shrinking import polished, shrunk
from pacsym.refuter.vector_plans import VectorPlan
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import collection_of, finite_range, surely
from pacsym.terms.substitution import function
from pacsym.terms.term import ONE, RELATIONS, TRUE, ZERO, Term, app, free_variables, subterms, var
from pacsym.terms.types import INT, REAL, TYPE

LARGEST_TYPE = 5  # members of a finite type, and outcomes of one die
MOST_DICE = 3  # of two or three sides each, where something is assumed independent
# For drafts of each size: how much work is spent before the first, and then their share of it.
_SIZES = {1: (0, 2), 2: (500, 12), 3: (6_000, 10), 4: (40_000, 3), LARGEST_TYPE: (100_000, 1)}
_EARLY = 7_000  # the drafts for the cross-check come from this much work, and so are small
_WORK_TO_CONFIRM, _WORK_TO_SHRINK, _WORK_TO_POLISH = 400_000, 60_000, 15_000
_MOST_MENDINGS = 14
_PATIENCE = 10  # moves in a row that gain next to nothing, before a draft is given up
_NEED_FINITE_SETS = ("finite", "card", "sum_over", "prod_over", "uniform")
_TIE = 0.15  # the margin of sides that are equal, which they mostly are only because the model is trivial
_FAULT, _FAR = -1.0, 2.0  # the margins of a fault, and of an undefined point once one is known

_x, _n = var("x"), var("n", INT)
_size, _small = app("abs", _x), 1 / (1 + _n**2)
# Lipschitz functions, and sequences of which some attain no infimum, or no supremum.
_CURVES = [
    function((_x,), y) for y in (_x, -_x, _size, -_size, ZERO, ONE, _x + 1, app("max", _x, 0), 2 * _x, _x / 2)
]
_SEQUENCES = [function((_n,), y) for y in (_small, 1 - _small, -_small, _small - 1, ZERO, ONE, _n**2)]


def _is_sequence(variable: Term) -> bool:
    takes = [type.name for type in variable.parameters]
    return variable.type.result is REAL and takes in (["int"], ["member"])


def _is_over_a_line(term: Term) -> bool:
    return (
        term.op == "forall"
        and term.args[0].type.is_number
        and not (finite_range(term) or collection_of(term))
    )


def _is_met(scope: ModelScope, fact: Term) -> bool:
    try:
        return bool(scope.truth(fact))
    except (Undecided, Undefined):
        return False


def _margin(scope: ModelScope, formula: Term, wanted: bool = True) -> float:
    """How far the formula is from losing the wanted truth. It is 0 if it has not got it."""
    if scope.truth(formula) is not wanted:
        return 0.0
    match formula.op, formula.args:
        case "not", (inner,):
            return _margin(scope, inner, not wanted)
        case "and" | "or", parts if parts:
            margins = [_margin(scope, part, wanted) for part in parts]
            return min(margins) if wanted == (formula.op == "and") else sum(margins)
        case "implies", (premise, consequence) if wanted:
            return _margin(scope, consequence) if scope.truth(premise) else 1 + _margin(scope, premise, False)
        case "surely", (inner,) if wanted:
            return min(_margin(there, inner) for _, there in scope.outcomes())
        case op, sides if op in RELATIONS:
            left, right = (float(values.ball_of(scope.number(side)).mid()) for side in sides)
            if not math.isfinite(left - right) or left == right == 0:
                return 1.0
            return abs(left - right) / (abs(left) + abs(right)) or _TIE
    return 1.0


class ModelSearch:
    """Only the judge's word makes a model a counterexample, or puts it inside the claim."""

    def __init__(self, judge: Judge) -> None:
        self.judge, self.models_tried = judge, 0
        self._facts = [fact for written in judge.assumptions for fact in defined_and_true(written)]
        self._goal = surely(core(judge.opened))
        self._domain = definedness(self._goal)
        written = list(subterms(*judge.assumptions))
        parts = list(subterms(*self._facts, self._goal))
        variables = free_variables(*judge.assumptions, judge.opened)
        self._types = [v for v in variables if v.type is TYPE]
        has_vectors = any(map(has_matrices, (*self._facts, self._goal, *variables)))
        self._vectors = VectorPlan(judge.assumptions, self._goal, variables) if has_vectors else None
        self._sizes = self._vectors.sizes if self._vectors else []
        self._signature = Signature(
            tuple(v for v in variables if v.type is not TYPE and v not in self._sizes),
            frozenset(v for t in written if t.op.startswith("independent") for v in t.free if v.is_random),
            {v: _CURVES for t in written if t.op == "lipschitz" for v in t.free if v.type is _CURVES[0].type},
        )
        self._numerals = sorted({x for t in parts if t.op == "num" for x in (t.value, t.value + 1)})
        self._weight = 150 + sum(term.size for term in (*self._facts, self._goal))
        has_sup = any(part.op in ("sup", "has_sup") for part in parts)
        self._sequences = {v: _SEQUENCES for v in variables if has_sup and _is_sequence(v)}
        # Filling in a table for a quantifier over all numbers would never end.
        self._may_fill = not any(map(_is_over_a_line, subterms(*self._facts)))
        self._may_be_endless = bool(self._sequences) or any(part.op in _NEED_FINITE_SETS for part in parts)
        self._random, self._spent, self._limit = Random(0), 0, 0
        self._spent_on = Counter[int]()
        self._faults: dict[Status, Draft] = {}
        self._starts: list[Draft] = []  # those that seemed to meet the assumptions
        self._tightest: tuple[float, Draft] | None = None
        self._steps = self._search()

    def run(self, work: int) -> bool:
        """Goes on until this much is spent in all, and says whether a fault has been found."""
        self._limit = work
        while self._spent < work and not self._is_settled(Status.FAILS) and next(self._steps, False):
            pass
        return bool(self._faults)

    @property
    def refutes(self) -> bool:
        return Status.FAILS in self._faults

    def _is_settled(self, status: Status) -> bool:
        """An infinite model will do only if no finite one turns up."""
        return status in self._faults and not self._faults[status].entries.is_endless

    def _search(self) -> Iterator[bool]:
        # With no variable there is one model, which gets all the work.
        while not self._signature.variables and not self._types and not self._sizes:
            limit, self._spent = self._limit, self._limit
            self._starts = [self._new_draft()]
            self.models_tried = 1
            if self._confirm(self._starts[0], limit) is not Status.UNDECIDED:
                return
            yield True
        with suppress(Unsupported):
            while True:
                draft, before = self._new_draft(), self._spent
                margin = self._assess(draft, Budget(self._work_for(draft)))
                yield True
                failures, patience = 0, min(_PATIENCE, self._spent // 1_500)
                for _ in range(6 * patience):
                    if margin is None or failures >= patience:
                        break
                    moved, budget = draft.with_cells(dict(draft.cells)), Budget(self._work_for(draft))
                    self._move(moved, budget)
                    new = self._assess(moved, budget)
                    failures = 0 if new is not None and new < 0.95 * margin else failures + 1
                    if new is not None and new <= margin:
                        draft, margin = moved, new
                    yield True
                self._spent_on[draft.entries.size] += self._spent - before

    def _work_for(self, draft: Draft) -> int:
        """One dear draft, as with a long sample, must not take the work of many cheap ones."""
        return min(self._weight * 3**draft.entries.size, self._limit // 3)

    def _new_draft(self, size: int = 0, palettes: Sequence[Sequence[Number]] = PALETTES) -> Draft:
        random, signature = self._random, self._signature
        sizes = [size for size, (start, _) in _SIZES.items() if start <= self._spent]
        size = size or min(sizes, key=lambda size: self._spent_on[size] / _SIZES[size][1])

        def about_size() -> int:
            return size if random.random() < 0.8 else random.randint(1, size)

        is_endless = self._may_be_endless and size > 1 and random.random() < 0.12
        types: dict[Term, Datum] = {
            T: EVERYTHING if is_endless else Listed(frozenset(range(1, about_size() + 1)))
            for T in self._types
        }
        if is_endless and random.random() < 0.7:
            signature = replace(signature, formulas={**signature.formulas, **self._sequences})
        dice = [about_size()] if any(v.is_random for v in signature.variables) else []
        if signature.independent:
            count = random.randint(2, min(max(size, 2), MOST_DICE))
            dice = [random.choice((2, 2, min(size, 3))) for _ in range(count)]
            if size > 2 and random.random() < 0.3:  # some may be independent in pairs only
                free = random.choice(free_variables(*signature.independent))
                signature = replace(signature, independent=signature.independent - {free})
        types |= self._vectors.drawn_sizes(random, size, self._numerals) if self._vectors else {}
        entries = Entries(random, types, size, random.choice(palettes), self._numerals, is_endless)
        return (
            self._vectors.draft(signature, entries, dice)
            if self._vectors
            else Draft(signature, entries, dice)
        )

    def _move(self, draft: Draft, budget: Budget) -> None:
        chance = self._random.random()
        if chance < 0.2:
            mend(draft, self._goal, False, budget)
        elif chance < 0.3 and self._domain is not TRUE and Status.UNDEFINED not in self._faults:
            mend(draft, self._domain, False, budget)
        elif cells := draft.cells_behind(self._goal) if chance < 0.9 else list(draft.cells):
            for cell in self._random.choices(cells, k=1 + (chance > 0.8)):
                draft.cells[cell] = draft.changed(cell)

    def _meets_assumptions(self, draft: Draft, budget: Budget) -> bool:
        def first_unmet(scope: ModelScope) -> Term:
            return next((fact for fact in self._facts if not _is_met(scope, fact)), TRUE)

        may_fill = self._may_fill and not draft.entries.is_endless
        for _ in range(_MOST_MENDINGS + len(draft.cells)):
            if not self._facts or (unmet := draft.evaluate(first_unmet, budget, may_fill)) is TRUE:
                return True
            if unmet is None or budget.left < 0:
                break
            mend(draft, unmet, True, budget)
        return False

    def _assess(self, draft: Draft, budget: Budget) -> float | None:
        """Mends the draft, and gives the margin of the goal in it. None if it leads nowhere."""

        def look(scope: ModelScope) -> float | None:
            try:
                holds = scope.truth(self._goal)
            except Undefined:
                return _FAR if Status.UNDEFINED in self._faults else _FAULT
            return None if holds is None else _margin(scope, self._goal) if holds else _FAULT

        margin, is_inside = None, False
        for is_filling in (True, False):
            if not (is_inside := self._meets_assumptions(draft, budget)):
                break
            known = len(draft.cells)
            margin = draft.evaluate(look, budget, is_filling)
            if len(draft.cells) == known or not self._facts:
                break
        self._spent += self._work_for(draft) - max(budget.left, 0)
        if not is_inside:
            return None
        self.models_tried += 1
        if margin == _FAULT:
            self._confirm(draft, _WORK_TO_CONFIRM)
            return None
        if self._spent <= _EARLY or len(self._starts) < 3:
            self._starts.append(draft)
        if margin is not None and (self._tightest is None or margin < self._tightest[0]):
            self._tightest = margin, draft
        return margin

    def _confirm(self, draft: Draft, work: int) -> Status:
        budget = Budget(work)
        status = self.judge.status(draft.world(), budget)
        self._spent += work - max(budget.left, 0)
        is_new = status not in self._faults or not (self._is_settled(status) or draft.entries.is_endless)
        if is_new and status in (Status.FAILS, Status.UNDEFINED):
            self._faults[status] = draft
        return Status.UNDECIDED if status is Status.OUTSIDE else status

    def models_inside(self) -> tuple[World, ...]:
        """A few that surely meet the assumptions and what the claim is granted, from small to large."""
        starts = self._starts
        picks = dict.fromkeys(starts[len(starts) * k // 4] for k in (0, 2, 3) if starts)
        worlds = [draft.world() for draft in (*picks, *([self._tightest[1]] if self._tightest else []))]
        return tuple(world for world in worlds if self.judge.is_inside(world, Budget(self._limit // 3)))

    def examples(self, count: int, work: int) -> list[World]:
        """Models of the assumptions that are as unlike as chance makes them, and none of them trivial."""
        found: list[World] = []
        self._limit = 3 * work
        with suppress(Unsupported):
            while len(found) < count and self._spent < work:
                draft = self._new_draft(size=2, palettes=PALETTES[-3:])
                budget = Budget(self._work_for(draft))
                if not draft.entries.is_endless and self._assess(draft, budget) is not None:
                    found += [world for world in [draft.world()] if self.judge.is_inside(world, Budget(work))]
                self._spent += 20
        return found

    def tightest(self) -> World | None:
        world = self._tightest and self._tightest[1].world()
        return world if world and self.judge.status(world, Budget()) is Status.HOLDS else None

    def simplest_fault(self) -> World | None:
        """A counterexample if there is one, with as many plain entries as keep it one."""
        status = next((s for s in (Status.FAILS, Status.UNDEFINED) if s in self._faults), None)
        if status is None:
            return None
        budget = Budget(_WORK_TO_SHRINK)

        def is_fault(draft: Draft) -> bool:
            return budget.left > 0 and self.judge.status(draft.world(), budget) is status

        def mended(draft: Draft) -> Draft:
            self._meets_assumptions(draft, allowed := Budget(min(budget.left, 2 * self._weight)))
            budget.left -= 2 * self._weight - allowed.left
            return draft

        draft = shrunk(self._faults[status], is_fault)
        if self._vectors and self._facts:
            budget.left = min(budget.left, _WORK_TO_POLISH)
            draft = polished(draft, lambda trial: budget.left > 0 and is_fault(mended(trial)))
            budget.left = _WORK_TO_POLISH
        world = (shrunk(draft, is_fault) if self._vectors else draft).world()
        return world if self.judge.status(world, Budget()) is status else None
