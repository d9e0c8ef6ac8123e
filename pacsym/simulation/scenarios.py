"""What a course says of a learner: the problem on which it runs, and the bound that it should meet."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator

from pacsym.course import from_courses
from pacsym.errors import InputError
from pacsym.language.messages import did_you_mean
from pacsym.models.distributions import probability, seen_set_polynomial
from pacsym.models.finite_class import Example, labelled
from pacsym.models.masks import mask_of

MAX_ENUMERATED_POINTS = 12


@dataclass(frozen=True)
class RunOptions:
    epsilon: Fraction = Fraction(1, 10)
    delta: Fraction = Fraction(1, 10)
    points: int = 12
    variables: int = 3


@dataclass(frozen=True)
class TrialResult:
    """`counts` are whatever else a run measures, by name. "draws" is its size, if it picks its own."""

    failed: bool
    counts: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Scenario:
    """`values` are those of the names in the learner's bound. `exact` gives None where it is not feasible."""

    problem: str
    failure: str
    values: Mapping[str, Fraction | int]
    trial: Callable[[Generator, int], TrialResult]
    exact: Callable[[int], Fraction | None] = lambda size: None
    picks_its_own_size: bool = False


@dataclass(frozen=True)
class FailureBound:
    """`formula` bounds the probability of failure after m examples, in .deriv syntax."""

    theorem: str
    formula: str


@dataclass(frozen=True)
class Learner:
    name: str
    scenario: Callable[[RunOptions], Scenario]
    bound: FailureBound | None = None
    reads: tuple[str, ...] = ("epsilon",)  # the options that apply to it, beside delta
    alias: str = ""

    def options(self, **given: Any) -> RunOptions:
        """One that is None keeps its default."""
        given = {name: value for name, value in given.items() if value is not None}
        for name in given.keys() - {"delta", *self.reads}:
            raise InputError(f"--{name} does not apply to {self.name}")
        return RunOptions(**given)


def learners() -> dict[str, Learner]:
    return from_courses("learners", Learner)


def learner_named(name: str) -> Learner:
    def plain(text: str) -> str:
        return text.lower().replace("-", "").replace("_", "").removesuffix("s")

    known = learners()
    near = (one for one in known.values() if plain(name) in (plain(one.name), plain(one.alias or one.name)))
    if learner := known.get(name) or next(near, None):
        return learner
    hint = f"{guess} The" if (guess := did_you_mean(name, known)) else "the"
    raise InputError(f"there is no learner named '{name}'", hint=f"{hint} learners are {', '.join(known)}")


def realisable(
    problem: str,
    weights: Sequence[int],
    target: int,
    learn: Callable[[list[Example]], int],
    epsilon: Fraction,
    **values: int,
) -> Scenario:
    """For a learner whose output depends only on which points it has seen."""
    masses = np.array(weights) / sum(weights)

    @lru_cache(maxsize=1 << MAX_ENUMERATED_POINTS)
    def fails(seen: int) -> bool:
        return probability(weights, learn(labelled(seen, target)) ^ target) > epsilon

    def trial(rng: Generator, size: int) -> TrialResult:
        return TrialResult(fails(mask_of(rng.multinomial(size, masses).nonzero()[0].tolist())))

    polynomial = cache(lambda: seen_set_polynomial(weights, fails))

    def exact(size: int) -> Fraction | None:
        if len(weights) > MAX_ENUMERATED_POINTS:
            return None
        return Fraction(sum(count * base**size for base, count in polynomial().items()), sum(weights) ** size)

    return Scenario(problem, f"error > {epsilon}", {"eps": epsilon, **values}, trial, exact)
