"""A learner's probability of failure: exact by enumeration, or estimated from seeded trials."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from fractions import Fraction
from typing import Any

import numpy as np

from pacsym.errors import InputError
from pacsym.models.scenarios import SCENARIOS, Scenario, Settings

CONFIDENCE = 0.95
_ALIASES = {"erm": "finite", "threecnf": "3cnf", "cv": "cross-validation", "boosting": "stronglearn"}


@dataclass(frozen=True)
class Failure:
    """With `trials` = 0 the probability is exact. `counts` are the means of what else the trials measured."""

    size: int
    probability: Fraction
    interval: tuple[float, float]
    trials: int = 0
    counts: Mapping[str, int] = field(default_factory=dict)


def learner_named(name: str) -> str:
    def plain(text: str) -> str:
        return text.lower().replace("-", "").replace("_", "").removesuffix("s")

    known = {**{plain(learner): learner for learner in SCENARIOS}, **_ALIASES}
    if plain(name) in known:
        return known[plain(name)]
    near = get_close_matches(name, SCENARIOS, n=1)
    hint = f"did you mean '{near[0]}'? The" if near else "the"
    raise InputError(
        f"there is no learner named '{name}'", hint=f"{hint} learners are {', '.join(SCENARIOS)}"
    )


def scenario_of(learner: str, **given: Any) -> tuple[Scenario, Settings]:
    """A setting that is None keeps its default."""
    build, reads = SCENARIOS[learner]
    given = {name: value for name, value in given.items() if value is not None}
    for name in given.keys() - {"delta", *reads}:
        raise InputError(f"--{name} does not apply to {learner}")
    settings = Settings(**given)
    return build(settings), settings


def clopper_pearson(failures: int, trials: int, confidence: float = CONFIDENCE) -> tuple[float, float]:
    """The two-sided interval for a binomial probability."""
    lower = 1 - _upper_limit(trials - failures, trials, (1 - confidence) / 2)
    return lower, _upper_limit(failures, trials, (1 - confidence) / 2)


def _upper_limit(failures: int, trials: int, tail: float) -> float:
    """The p at which seeing at most so many failures has probability `tail`."""
    if failures == trials:
        return 1.0
    counts = np.arange(failures + 1)
    log_ways = np.concatenate([[0.0], np.log((trials - counts[:-1]) / counts[1:]).cumsum()])
    low, high = 0.0, 1.0
    for _ in range(50):
        p = (low + high) / 2
        at_most = np.exp(log_ways + counts * np.log(p) + (trials - counts) * np.log1p(-p)).sum()
        low, high = (p, high) if at_most > tail else (low, p)
    return high


def failure_at(
    scenario: Scenario,
    size: int,
    trials: int,
    seed: int,
    monte_carlo: bool = False,
    after_trial: Callable[[], None] = lambda: None,
) -> Failure:
    exact = None if monte_carlo else scenario.exact(size)
    if exact is not None:
        return Failure(size, exact, (float(exact), float(exact)))
    # Each size has its own stream, so its row does not depend on the other sizes asked for.
    rng = np.random.default_rng([seed, size])
    failures = 0
    measured: dict[str, list[int]] = {}
    for _ in range(trials):
        trial = scenario.trial(rng, size)
        failures += bool(trial.failed)
        for name, count in trial.counts.items():
            measured.setdefault(name, []).append(count)
        after_trial()
    means = {name: round(Fraction(sum(counts), len(counts))) for name, counts in measured.items()}
    size = means.get("draws", size)
    return Failure(size, Fraction(failures, trials), clopper_pearson(failures, trials), trials, means)
