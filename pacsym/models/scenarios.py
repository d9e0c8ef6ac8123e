"""The problems on which `pacsym simulate` runs each learner."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from statistics import NormalDist

import numpy as np
from numpy.random import Generator

from pacsym.errors import InputError
from pacsym.models import formulas
from pacsym.models.boosting import best_of, grudging_learner, mid_learn_sizes, strong_learn
from pacsym.models.erm import Example, cross_validate, erm, erm_threshold, mistakes, srm, vc_penalty
from pacsym.models.finite_class import FiniteClass, intervals, mask_of, members, thresholds
from pacsym.models.linear import Floats, LinearRule, fit_lda, fit_logistic
from pacsym.models.oracles import Labels, Oracle
from pacsym.models.weights import NeverReturns, probability, seen_set_polynomial

MAX_ENUMERATED_POINTS = 12
MAX_ENUMERATED_SIZE = 20_000
_WEAK_ERROR = Fraction(2, 5)
_BOOSTED_POINTS = 256
_NOISE = Fraction(1, 5)


@dataclass(frozen=True)
class Settings:
    epsilon: Fraction = Fraction(1, 10)
    delta: Fraction = Fraction(1, 10)
    points: int = 12
    variables: int = 3


@dataclass(frozen=True)
class Trial:
    """`counts` are whatever else a run measures, by name."""

    failed: bool
    counts: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Scenario:
    """`values` are those of the names in the learner's bound. `exact` gives None where it is not feasible."""

    problem: str
    failure: str
    values: Mapping[str, Fraction | int]
    trial: Callable[[Generator, int], Trial]
    exact: Callable[[int], Fraction | None] = lambda size: None
    picks_its_own_size: bool = False


def _realisable(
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
        learnt = learn([(point, bool(target >> point & 1)) for point in members(seen)])
        return probability(weights, learnt ^ target) > epsilon

    def trial(rng: Generator, size: int) -> Trial:
        return Trial(fails(mask_of(rng.multinomial(size, masses).nonzero()[0].tolist())))

    polynomial = cache(lambda: seen_set_polynomial(weights, fails))

    def exact(size: int) -> Fraction | None:
        if len(weights) > MAX_ENUMERATED_POINTS or size > MAX_ENUMERATED_SIZE:
            return None
        return Fraction(sum(count * base**size for base, count in polynomial().items()), sum(weights) ** size)

    return Scenario(problem, f"error > {epsilon}", {"eps": epsilon, **values}, trial, exact)


def _finite(settings: Settings) -> Scenario:
    hypotheses, points = intervals(settings.points), settings.points
    problem = (
        f"ERM on the {len(hypotheses)} intervals of {points} equally likely points; the target holds all"
    )
    learn = partial(erm, hypotheses)
    return _realisable(problem, [1] * points, (1 << points) - 1, learn, settings.epsilon, H=len(hypotheses))


def _threshold(settings: Settings) -> Scenario:
    points = settings.points

    def learn(sample: list[Example]) -> int:
        cut = erm_threshold(sample)
        return mask_of(x for x in range(points) if x > cut)

    problem = f"ERM on thresholds, over {points} equally likely points; the target is the upper half"
    return _realisable(problem, [1] * points, mask_of(range(points // 2, points)), learn, settings.epsilon)


def _formula(settings: Settings, name: str, target: int, learn: Callable[[list[Example]], int]) -> Scenario:
    n = settings.variables
    problem = f"{name}, on {n} independent variables that are true with probability 2/3"
    weights = [1 << point.bit_count() for point in range(1 << n)]
    return _realisable(problem, weights, target, learn, settings.epsilon, n=n)


def _conjunction(settings: Settings) -> Scenario:
    n = settings.variables
    target = formulas.term_table(n, frozenset([1]))
    return _formula(
        settings,
        "The conjunction learner with target x1",
        target,
        lambda sample: formulas.term_table(n, formulas.learn_conjunction(n, sample)),
    )


def _three_cnf(settings: Settings) -> Scenario:
    n = settings.variables
    target = formulas.clause_table(n, frozenset([1, -2]))
    return _formula(
        settings,
        "The 3CNF learner with target (x1 or not x2)",
        target,
        lambda sample: formulas.cnf_table(n, formulas.learn_3cnf(n, sample)),
    )


def _err_emp(settings: Settings) -> Scenario:
    def fails(wrong: int, size: int) -> bool:
        return abs(2 * wrong - size) >= 2 * size * settings.epsilon

    def exact(size: int) -> Fraction | None:
        if size > MAX_ENUMERATED_SIZE:
            return None
        failing, ways = 0, 1
        for wrong in range(size + 1):
            failing += ways * fails(wrong, size)
            ways = ways * (size - wrong) // (wrong + 1)
        return Fraction(failing, 1 << size)

    return Scenario(
        "ErrEmp on a hypothesis of error 1/2",
        f"|empirical error - error| >= {settings.epsilon}",
        {"eps": settings.epsilon},
        lambda rng, size: Trial(fails(int(rng.binomial(size, 0.5)), size)),
        exact,
    )


def _random_target(rng: Generator) -> Oracle:
    return Oracle(np.ones(_BOOSTED_POINTS), rng.random(_BOOSTED_POINTS) < 0.5, rng)


def _mid_learn(settings: Settings) -> Scenario:
    steady = grudging_learner(_BOOSTED_POINTS, _WEAK_ERROR)

    def fitful(oracle: Oracle) -> Labels:
        # It keeps its promise a little more than half of the time, as q = 2 allows.
        return (
            steady.learn(oracle) if oracle.rng.random() < 0.51 else oracle.rng.random(_BOOSTED_POINTS) < 0.5
        )

    weak = replace(steady, learn=fitful)
    candidates, goal = mid_learn_sizes(weak, settings.delta)[0], Fraction(1, 2) - 1 / (2 * weak.p)

    def trial(rng: Generator, size: int) -> Trial:
        oracle = _random_target(rng)
        return Trial(oracle.error(best_of(weak, oracle, candidates, size)) > goal)

    problem = f"MidLearn compares {candidates} hypotheses on m examples; each has error about 0.4, or guesses"
    return Scenario(problem, f"error > {goal}", {"p": weak.p, "q": weak.q, "k": candidates}, trial)


def _strong_learn(settings: Settings) -> Scenario:
    weak = grudging_learner(_BOOSTED_POINTS, _WEAK_ERROR)

    def trial(rng: Generator, size: int) -> Trial:
        oracle = _random_target(rng)
        try:
            run = strong_learn(weak, oracle, settings.epsilon, settings.delta)
        except NeverReturns:
            return Trial(True)
        counts = {
            "draws": run.draws,
            "draws bound": math.ceil(run.draw_bound),
            "RecLearn calls": run.calls.rec_learn,
            "RecLearn calls bound": (3 * run.leaf_bound - 1) // 2,
            "MidLearn calls": run.calls.mid_learn,
            "MidLearn calls bound": run.leaf_bound,
            "ErrEmp calls": run.calls.err_emp,
            "ErrEmp calls bound": run.leaf_bound - 1,
        }
        return Trial(oracle.error(run.hypothesis) > settings.epsilon, counts)

    problem = f"StrongLearn from a learner of error about 0.4, on a random target of {_BOOSTED_POINTS} points"
    return Scenario(
        problem, f"error > {settings.epsilon}", {"delta": settings.delta}, trial, picks_its_own_size=True
    )


class _NoisyInterval:
    """Equally likely points, labelled by the middle half and then flipped with probability 1/5."""

    def __init__(self, points: int) -> None:
        self.points = points
        self.target = mask_of(range(points // 4, points - points // 4))
        self.classes = [thresholds(points), intervals(points)]
        self.name = f"an interval of {points} points, with labels flipped with probability {_NOISE}"
        self._examples = [(x, label) for x in range(points) for label in (False, True)]
        self._masses = [
            float((1 - _NOISE if label == self.target >> x & 1 else _NOISE) / points)
            for x, label in self._examples
        ]

    def counts(self, rng: Generator, size: int) -> Counter[Example]:
        return Counter(dict(zip(self._examples, rng.multinomial(size, self._masses).tolist(), strict=True)))

    def sample(self, rng: Generator, size: int) -> list[Example]:
        return [self._examples[i] for i in rng.choice(len(self._examples), size, p=self._masses).tolist()]

    def excess_risk(self, hypothesis: int) -> Fraction:
        return (1 - 2 * _NOISE) * Fraction((hypothesis ^ self.target).bit_count(), self.points)


def _dictionary(settings: Settings) -> Scenario:
    data = _NoisyInterval(settings.points)
    dictionary: FiniteClass = data.classes[1]
    return Scenario(
        f"ERM on {len(dictionary)} intervals; the data are {data.name}",
        f"excess risk > {settings.epsilon}",
        {"eps": settings.epsilon, "M": len(dictionary)},
        lambda rng, size: Trial(data.excess_risk(erm(dictionary, data.counts(rng, size))) > settings.epsilon),
    )


def _srm(settings: Settings) -> Scenario:
    data = _NoisyInterval(settings.points)

    def trial(rng: Generator, size: int) -> Trial:
        sample = data.counts(rng, size)
        oracle = min(
            data.excess_risk(erm(c, sample)) + 2 * vc_penalty(c.vc_dimension(), size) for c in data.classes
        )
        return Trial(data.excess_risk(srm(data.classes, sample)[1]) > oracle + settings.epsilon)

    problem = f"Structural risk minimisation between thresholds and intervals; the data are {data.name}"
    failure = f"risk > min(risk of a class's ERM + 2 pen) + {settings.epsilon}"
    return Scenario(problem, failure, {"eps": settings.epsilon, "K": len(data.classes)}, trial)


def _cross_validation(settings: Settings) -> Scenario:
    data = _NoisyInterval(settings.points)
    learners = [partial(erm, hypotheses) for hypotheses in data.classes]

    def trial(rng: Generator, size: int) -> Trial:
        if size < 2:
            return Trial(True)
        _, fitted = cross_validate(learners, mistakes, data.sample(rng, size), min(5, size))
        return Trial(data.excess_risk(fitted) > settings.epsilon)

    problem = f"5-fold cross-validation between thresholds and intervals; the data are {data.name}"
    return Scenario(problem, f"excess risk > {settings.epsilon}, or fewer than 2 examples", {}, trial)


def _gaussian(name: str, fit: Callable[[Floats, Labels], LinearRule], settings: Settings) -> Scenario:
    mean, below = np.array([1.0, 0.0]), NormalDist().cdf

    def trial(rng: Generator, size: int) -> Trial:
        labels = rng.random(size) < 0.5
        try:
            rule = fit(rng.standard_normal((size, 2)) + np.where(labels[:, None], mean, -mean), labels)
        except InputError:
            return Trial(True)
        shift, spread = float(rule.slope @ mean), float(np.linalg.norm(rule.slope))
        risk = (below((rule.intercept - shift) / spread) + below((-rule.intercept - shift) / spread)) / 2
        return Trial(risk - below(-1) > settings.epsilon)

    problem = f"{name} on two equally likely standard Gaussians of the plane, centred at (-1, 0) and (1, 0)"
    return Scenario(problem, f"excess risk > {settings.epsilon}, or the fit is undefined", {}, trial)


# For each learner: how its scenario is built, and the settings that it reads beside delta.
SCENARIOS: dict[str, tuple[Callable[[Settings], Scenario], tuple[str, ...]]] = {
    "finite": (_finite, ("epsilon", "points")),
    "threshold": (_threshold, ("epsilon", "points")),
    "conjunction": (_conjunction, ("epsilon", "variables")),
    "3cnf": (_three_cnf, ("epsilon", "variables")),
    "erremp": (_err_emp, ("epsilon",)),
    "midlearn": (_mid_learn, ()),
    "stronglearn": (_strong_learn, ("epsilon",)),
    "dictionary": (_dictionary, ("epsilon", "points")),
    "srm": (_srm, ("epsilon", "points")),
    "cross-validation": (_cross_validation, ("epsilon", "points")),
    "lda": (partial(_gaussian, "LDA", fit_lda), ("epsilon",)),
    "logistic": (partial(_gaussian, "Logistic regression", fit_logistic), ("epsilon",)),
}
