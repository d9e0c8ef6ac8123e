"""A learner's probability of failure: exact by enumeration, or estimated from seeded trials."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import arb, ctx
from mpmath import fp

from pacsym.checker.settings import Progress
from pacsym.errors import InputError
from pacsym.language.formulas import parse_expression, parse_let
from pacsym.numeric.exact import enclose
from pacsym.simulation.scenarios import Learner, Scenario
from pacsym.terms.term import Term

CONFIDENCE = 0.95
MAX_ENUMERATED_SIZE = 20_000


@dataclass(frozen=True)
class Failure:
    """With `trials` = 0 the probability is exact. `counts` are the means of what else the trials measured."""

    size: int
    probability: Fraction
    interval: tuple[float, float]
    trials: int = 0
    counts: Mapping[str, int] = field(default_factory=dict)


def clopper_pearson(failures: int, trials: int) -> tuple[float, float]:
    """The two-sided interval for a binomial probability."""

    def lower_limit(seen: int) -> float:
        def excess(p: float) -> float:
            return float(arb(p).beta_lower(seen, trials - seen + 1, regularized=True)) - (1 - CONFIDENCE) / 2

        return float(fp.findroot(excess, (0, 1), solver="bisect", tol=1e-15, verify=False)) if seen else 0.0

    with ctx.workprec(64):
        return lower_limit(failures), 1 - lower_limit(trials - failures)


@dataclass(frozen=True)
class Simulation:
    learner: Learner
    scenario: Scenario
    seed: int = 0

    @cached_property
    def _bound(self) -> Term | None:
        variables = parse_let(f"{', '.join(['m', *self.scenario.values])} : real")
        bound = self.learner.bound
        return parse_expression(bound.formula, {v.name: v for v in variables}) if bound else None

    def bound_at(self, size: int) -> Fraction | None:
        """Rounded upward. None if the learner has no bound."""
        if self._bound is None:
            return None
        values = {**self.scenario.values, "m": size}
        if ends := enclose(self._bound, {v: Fraction(values[v.name]) for v in self._bound.free}):
            return ends[1]
        raise InputError(f"the bound of {self.learner.name} has no value at m = {size}")

    def usual_sizes(self, delta: Fraction, most: int) -> list[int]:
        """1, 2, 5, 10 and so on, up to the least size at which the bound is at most delta."""
        last = 200
        if self.learner.bound:
            last = bisect_left(range(most), True, lo=1, key=lambda m: (self.bound_at(m) or 0) <= delta)
        sizes = [step * 10**power for power in range(6) for step in (1, 2, 5)]
        return [size for size in sizes if size < last] + [last]

    def failure_at(self, size: int, trials: int, monte_carlo: bool, progress: Progress) -> Failure:
        exact = None if monte_carlo or size > MAX_ENUMERATED_SIZE else self.scenario.exact(size)
        if exact is not None:
            return Failure(size, exact, (float(exact), float(exact)))
        # Each size has its own stream, so its row does not depend on the other sizes asked for.
        rng = np.random.default_rng([self.seed, size])
        failures = 0
        measured: dict[str, list[int]] = {}
        for done in range(trials):
            progress(done, trials, f"m = {size}" if size else "")
            trial = self.scenario.trial(rng, size)
            failures += bool(trial.failed)
            for name, count in trial.counts.items():
                measured.setdefault(name, []).append(count)
        means = {name: round(Fraction(sum(counts), len(counts))) for name, counts in measured.items()}
        size = means.get("draws", size)
        return Failure(size, Fraction(failures, trials), clopper_pearson(failures, trials), trials, means)
