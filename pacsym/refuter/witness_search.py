"""The search for a witness in one numeric problem."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pacsym.refuter.candidates import Candidate, Pin, from_row, pin
from pacsym.refuter.descent import descend, slack
from pacsym.refuter.extremes import push_to_extremes
from pacsym.refuter.grounding import Problem
from pacsym.refuter.judge import Judge, Status
from pacsym.sampling import floats
from pacsym.sampling.draws import Mask, draw
from pacsym.sampling.floats import Levels, Points, Rows
from pacsym.sampling.isolation import Plan, make_plan
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts
from pacsym.terms.term import BINDERS, TRUE, Term, app, subterms

_DECADES = (1.5, 4.0, 10.0, 40.0)
_MOST_TARGETS = 4
_PUSH_WORK = 60_000


def simplest_first(points: Points, rows: Rows) -> Rows:
    """Small and round numbers before the others."""
    cost = np.zeros(len(rows))
    for value, _ in points.columns.values():
        cost += np.abs(np.log2(np.abs(value[rows]) + (value[rows] == 0))) + 3 * (value[rows] * 4 % 1 != 0)
    return rows[np.argsort(cost, kind="stable")]


def _targets(goal: Term) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """The ways in which a goal can fail: some premises hold, and a formula does not."""
    for part in conjuncts(goal):
        if part.op == "implies":
            yield from (((part.args[0], *premises), last) for premises, last in _targets(part.args[1]))
        else:
            yield (), part


def _draw(plan: Plan, count: float, seed: int, decades: float, longest: int = floats.LONGEST_LOOP) -> Points:
    return draw(plan, 1 << max(7, int(math.log2(count))) if plan.steps else 1, seed, decades, longest)


class WitnessSearch:
    """Hands the most suspicious points to the judge."""

    def __init__(self, problem: Problem, judge: Judge) -> None:
        self.problem, self.judge = problem, judge
        self.variables = problem.variables
        self.plan = self._plan()
        self.domain = definedness(problem.goal)
        self.points_tried = 0
        self.tightest: tuple[float, Candidate] | None = None
        self.feasible: list[Candidate] = []
        self._doubtful: list[
            tuple[Points, Plan, int, Levels, Levels]
        ] = []  # those of the goal and its domain
        self._starts: list[tuple[tuple[Term, ...], Term, list[Candidate]]] = []  # for each way to fail
        self._seen: set[tuple[object, ...]] = set()
        parts = list(subterms(*problem.facts, problem.goal))
        self._weight = (1 + len(parts) / 40) * (8 if any(part.op in BINDERS for part in parts) else 1)

    def _plan(self, *extra: Term) -> Plan:
        return make_plan((*self.problem.facts, *extra), self.variables)

    def _try(self, candidate: Candidate) -> None:
        key = tuple(candidate.items())
        if not self.judge.is_done and key not in self._seen:
            self._seen.add(key)
            self.judge.attempt(self.problem, candidate)

    def _try_rows(self, points: Points, plan: Plan, suspect: Mask, most: int, exactly: bool = False) -> None:
        if self.judge.is_done or not suspect.any():
            return
        rows = simplest_first(points, np.flatnonzero(suspect))
        # Half are the simplest, which may all be one point; the others are spread out.
        spread = rows[:: max(1, 2 * len(rows) // most)]
        for row in dict.fromkeys([*rows[: (most + 1) // 2].tolist(), *spread[1 : most // 2 + 1].tolist()]):
            candidate = from_row(points, plan, row)
            self._try(candidate)
            if exactly:
                pins = {v: x for v, x in candidate.items() if isinstance(x, Pin) and not v.is_integer}
                self._try({**candidate, **{v: replace(x, inward=0) for v, x in pins.items()}})
            if self.judge.is_done:
                return

    def _examine(self, points: Points, plan: Plan, most: int) -> None:
        """Confirms the points at which the goal looks false, and keeps the doubtful ones for later."""
        self.points_tried += len(points)
        levels = points.levels(self.problem.goal)
        self._try_rows(points, plan, levels == floats.FALSE, 8 + most)
        if not self.judge.is_done:
            # Only the columns are kept, since the values of all the subterms would take much memory.
            bare = Points(points.columns, len(points), points.longest)
            self._doubtful.append((bare, plan, most, levels, points.levels(self.domain)))

    def _settle_doubts(self) -> None:
        """Confirms the points at which the goal looks undefined, or floats cannot tell."""
        for points, plan, most, levels, domain in self._doubtful:
            self._try_rows(points, plan, levels == floats.LEANS_FALSE, most, exactly=True)
            if Status.UNDEFINED not in self.judge.first:
                self._try_rows(points, plan, domain == floats.FALSE, 4)
                self._try_rows(points, plan, domain == floats.LEANS_FALSE, most, exactly=True)
            if most > 2:
                self._try_rows(points, plan, (levels == floats.UNKNOWN) & (domain >= floats.UNKNOWN), most)
                self._try_rows(points, plan, levels == floats.LEANS_TRUE, most)
        self._doubtful.clear()

    @np.errstate(all="ignore")
    def glance(self) -> None:
        """One small draw."""
        points = _draw(self.plan, 512 / math.sqrt(self._weight), 0, 3.0)
        self._examine(points, self.plan, 2)
        self._settle_doubts()
        if self.judge.is_done or not len(points):
            return
        order = simplest_first(points, np.arange(len(points)))
        tight = np.argmin(slack(points, self.problem.goal))
        rows = dict.fromkeys([*order[(len(order) * np.array([0, 0.1, 0.35, 0.7])).astype(np.intp)], tight])
        self.feasible = [from_row(points, self.plan, int(row)) for row in rows]
        for candidate in self.feasible:
            if not self.judge.has_met_assumptions:
                self._try(candidate)

    @np.errstate(all="ignore")
    def run_in_floats(self, effort: float) -> None:
        """Wide draws, draws aimed at the edges of the goal and of its domain, and local search.

        The effort is this problem's share of a full search.
        """
        count = 8_192 * effort / self._weight
        targets = list(_targets(self.problem.goal))
        targets = targets if 0 < len(targets) <= _MOST_TARGETS else [((), self.problem.goal)]
        for seed, decades in enumerate(_DECADES, 1):
            if not self.judge.is_done:
                self._examine(_draw(self.plan, count, seed, decades, 48 * seed**2), self.plan, 6)
        for premises, formula in [*targets, *list(_targets(self.domain))[:12]]:
            if not self.judge.is_done and floats.unknowns(formula) is not None:
                plan = self._plan(*premises, app("not", formula))
                self._examine(_draw(plan, count / 4, 5, 4.0), plan, 6)
        rounds = int(6 + 20 * effort / len(targets))
        self._starts = [(*target, self._descend(*target, count, rounds)) for target in targets]

    @np.errstate(all="ignore")
    def run_exactly(self, effort: float) -> None:
        """What floats could not tell, z3, and extremes. With sums and integrals this is far dearer."""
        self._settle_doubts()
        self._ask_solver(self.problem.goal)
        if Status.UNDEFINED not in self.judge.first:
            self._ask_solver(self.domain)
        share = int(_PUSH_WORK * effort / len(self._starts))
        for premises, formula, found in self._starts:
            for start in found:
                plan = self._plan(*premises)
                push_to_extremes(self.judge, self.problem, plan, formula, start, share // len(found))

    def _descend(self, given: tuple[Term, ...], formula: Term, count: float, rounds: int) -> list[Candidate]:
        """Returns a plain point and the tightest ones, from which to go to extremes."""
        plan = self._plan(*given)
        found: list[Candidate] = []
        for relative, decades in ((True, 4.0), (False, 1.5), (True, 12.0)):
            if self.judge.is_done:
                return []
            points = _draw(plan, count / 4, 6, decades, 400)
            ends = descend(points, plan, formula, int(6 + 48 / self._weight), rounds, relative)
            self._examine(ends, plan, 4)
            if len(points) and not found:
                plain = simplest_first(points, np.arange(len(points)))
                found.append(from_row(points, plan, plain[len(plain) // 3]))
            if len(ends) and relative:
                scores = slack(ends, formula)
                found.append(from_row(ends, plan, int(scores.argmin())))
                if self.tightest is None or scores.min() < self.tightest[0] - 1e-6:
                    self.tightest = float(scores.min()), found[-1]
        return found

    def _ask_solver(self, formula: Term) -> None:
        if self.judge.is_done or not self.plan.steps or formula is TRUE:
            return
        from pacsym.refuter.solver import model  # A quick look does without z3.

        values = model([*self.problem.facts, app("not", formula)], [s.unknown for s in self.plan.steps])
        if values is not None:
            self._try(values)
            equations = {s.unknown: pin(b, 1) for s in self.plan.steps for b in s.bounds if b.op == "="}
            self._try({**values, **equations})
