"""The problems on which `pacsym simulate` runs each learner."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from statistics import NormalDist

import numpy as np
from flint import fmpz_poly
from numpy.random import Generator

from pacsym.courses.lectures.learners.boosting import best_of, grudging_learner, mid_learn_sizes, strong_learn
from pacsym.courses.lectures.learners.erm import cross_validate, erm, erm_threshold, mistakes, srm, vc_penalty
from pacsym.courses.lectures.learners.linear import Floats, LinearRule, fit_lda, fit_logistic
from pacsym.courses.lectures.learners.oracles import Labels, NeverReturns, Oracle
from pacsym.errors import InputError
from pacsym.models.finite_class import Example, FiniteClass, intervals, thresholds
from pacsym.models.formulas import clause_table, cnf_table, learn_3cnf, learn_conjunction, term_table
from pacsym.models.masks import mask_of
from pacsym.simulation.scenarios import FailureBound, Learner, RunOptions, Scenario, TrialResult, realisable

_WEAK_ERROR = Fraction(2, 5)
_BOOSTED_POINTS = 256
_NOISE = Fraction(1, 5)


def _finite(options: RunOptions) -> Scenario:
    hypotheses, points = intervals(options.points), options.points
    problem = (
        f"ERM on the {len(hypotheses)} intervals of {points} equally likely points; the target holds all"
    )
    learn = partial(erm, hypotheses)
    return realisable(problem, [1] * points, (1 << points) - 1, learn, options.epsilon, H=len(hypotheses))


def _threshold(options: RunOptions) -> Scenario:
    points = options.points

    def learn(sample: list[Example]) -> int:
        cut = erm_threshold(sample)
        return mask_of(x for x in range(points) if x > cut)

    problem = f"ERM on thresholds, over {points} equally likely points; the target is the upper half"
    return realisable(problem, [1] * points, mask_of(range(points // 2, points)), learn, options.epsilon)


def _formula(name: str, target: int, learn: Callable[[list[Example]], int], options: RunOptions) -> Scenario:
    n = options.variables
    problem = f"{name}, on {n} independent variables that are true with probability 2/3"
    weights = [1 << point.bit_count() for point in range(1 << n)]
    return realisable(problem, weights, target, learn, options.epsilon, n=n)


def _conjunction(options: RunOptions) -> Scenario:
    n, name = options.variables, "The conjunction learner with target x1"
    target = term_table(n, frozenset([1]))
    return _formula(name, target, lambda sample: term_table(n, learn_conjunction(n, sample)), options)


def _three_cnf(options: RunOptions) -> Scenario:
    n, name = options.variables, "The 3CNF learner with target (x1 or not x2)"
    target = clause_table(n, frozenset([1, -2]))
    return _formula(name, target, lambda sample: cnf_table(n, learn_3cnf(n, sample)), options)


def _err_emp(options: RunOptions) -> Scenario:
    def fails(wrong: int, size: int) -> bool:
        return abs(2 * wrong - size) >= 2 * size * options.epsilon

    def exact(size: int) -> Fraction:
        ways = (fmpz_poly([1, 1]) ** size).coeffs()
        return Fraction(int(sum(n for wrong, n in enumerate(ways) if fails(wrong, size))), 1 << size)

    return Scenario(
        "ErrEmp on a hypothesis of error 1/2",
        f"|empirical error - error| >= {options.epsilon}",
        {"eps": options.epsilon},
        lambda rng, size: TrialResult(fails(int(rng.binomial(size, 0.5)), size)),
        exact,
    )


def _random_target(rng: Generator) -> Oracle:
    return Oracle(np.ones(_BOOSTED_POINTS), rng.random(_BOOSTED_POINTS) < 0.5, rng)


def _mid_learn(options: RunOptions) -> Scenario:
    steady = grudging_learner(_BOOSTED_POINTS, _WEAK_ERROR)

    def fitful(oracle: Oracle) -> Labels:
        # It keeps its promise a little more than half of the time, as q = 2 allows.
        if oracle.rng.random() < 0.51:
            return steady.learn(oracle)
        return oracle.rng.random(_BOOSTED_POINTS) < 0.5

    weak = replace(steady, learn=fitful)
    candidates, goal = mid_learn_sizes(weak, options.delta)[0], Fraction(1, 2) - 1 / (2 * weak.p)

    def trial(rng: Generator, size: int) -> TrialResult:
        oracle = _random_target(rng)
        return TrialResult(oracle.error(best_of(weak, oracle, candidates, size)) > goal)

    problem = f"MidLearn compares {candidates} hypotheses on m examples; each has error about 0.4, or guesses"
    return Scenario(problem, f"error > {goal}", {"p": weak.p, "q": weak.q, "k": candidates}, trial)


def _strong_learn(options: RunOptions) -> Scenario:
    weak = grudging_learner(_BOOSTED_POINTS, _WEAK_ERROR)

    def trial(rng: Generator, size: int) -> TrialResult:
        oracle = _random_target(rng)
        try:
            run = strong_learn(weak, oracle, options.epsilon, options.delta)
        except NeverReturns:
            return TrialResult(True)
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
        return TrialResult(oracle.error(run.hypothesis) > options.epsilon, counts)

    problem = f"StrongLearn from a learner of error about 0.4, on a random target of {_BOOSTED_POINTS} points"
    return Scenario(
        problem, f"error > {options.epsilon}", {"delta": options.delta}, trial, picks_its_own_size=True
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


def _dictionary(options: RunOptions) -> Scenario:
    data = _NoisyInterval(options.points)
    dictionary: FiniteClass = data.classes[1]
    return Scenario(
        f"ERM on {len(dictionary)} intervals; the data are {data.name}",
        f"excess risk > {options.epsilon}",
        {"eps": options.epsilon, "M": len(dictionary)},
        lambda rng, size: TrialResult(
            data.excess_risk(erm(dictionary, data.counts(rng, size))) > options.epsilon
        ),
    )


def _srm(options: RunOptions) -> Scenario:
    data = _NoisyInterval(options.points)

    def trial(rng: Generator, size: int) -> TrialResult:
        sample = data.counts(rng, size)
        oracle = min(
            data.excess_risk(erm(c, sample)) + 2 * vc_penalty(c.vc_dimension(), size) for c in data.classes
        )
        return TrialResult(data.excess_risk(srm(data.classes, sample)[1]) > oracle + options.epsilon)

    problem = f"Structural risk minimisation between thresholds and intervals; the data are {data.name}"
    failure = f"risk > min(risk of a class's ERM + 2 pen) + {options.epsilon}"
    return Scenario(problem, failure, {"eps": options.epsilon, "K": len(data.classes)}, trial)


def _cross_validation(options: RunOptions) -> Scenario:
    data = _NoisyInterval(options.points)
    learners = [partial(erm, hypotheses) for hypotheses in data.classes]

    def trial(rng: Generator, size: int) -> TrialResult:
        if size < 2:
            return TrialResult(True)
        _, fitted = cross_validate(learners, mistakes, data.sample(rng, size), min(5, size))
        return TrialResult(data.excess_risk(fitted) > options.epsilon)

    problem = f"5-fold cross-validation between thresholds and intervals; the data are {data.name}"
    return Scenario(problem, f"excess risk > {options.epsilon}, or fewer than 2 examples", {}, trial)


def _gaussian(name: str, fit: Callable[[Floats, Labels], LinearRule], options: RunOptions) -> Scenario:
    mean, below = np.array([1.0, 0.0]), NormalDist().cdf

    def trial(rng: Generator, size: int) -> TrialResult:
        labels = rng.random(size) < 0.5
        try:
            rule = fit(rng.standard_normal((size, 2)) + np.where(labels[:, None], mean, -mean), labels)
        except InputError:
            return TrialResult(True)
        shift, spread = float(rule.slope @ mean), float(np.linalg.norm(rule.slope))
        risk = (below((rule.intercept - shift) / spread) + below((-rule.intercept - shift) / spread)) / 2
        return TrialResult(risk - below(-1) > options.epsilon)

    problem = f"{name} on two equally likely standard Gaussians of the plane, centred at (-1, 0) and (1, 0)"
    return Scenario(problem, f"excess risk > {options.epsilon}, or the fit is undefined", {}, trial)


_POINTS, _VARIABLES = ("epsilon", "points"), ("epsilon", "variables")
LEARNERS = (
    Learner("finite", _finite, FailureBound("finite_size", "H*exp(-m*eps)"), _POINTS, alias="erm"),
    Learner("threshold", _threshold, FailureBound("threshold_size", "2*exp(-m*eps)"), _POINTS),
    Learner("conjunction", _conjunction, FailureBound("conj_failure", "2*n*exp(-m*eps/(2*n))"), _VARIABLES),
    Learner(
        "3cnf",
        _three_cnf,
        FailureBound("three_cnf_failure", "(2*n)^3*exp(-m*eps/(2*n)^3)"),
        _VARIABLES,
        alias="threecnf",
    ),
    Learner("erremp", _err_emp, FailureBound("hoeffding_size", "2*exp(-2*m*eps^2)")),
    Learner(
        "midlearn", _mid_learn, FailureBound("midlearn_failure", "(1 - 1/q)^k + 2*k*exp(-m/(8*p^2))"), ()
    ),
    Learner("stronglearn", _strong_learn, FailureBound("reclearn_confidence", "delta"), alias="boosting"),
    Learner(
        "dictionary", _dictionary, FailureBound("finite_dictionary_failure", "2*M*exp(-m*eps^2/2)"), _POINTS
    ),
    Learner("srm", _srm, FailureBound("srm_failure", "K*exp(-m*eps^2/2)"), _POINTS),
    Learner("cross-validation", _cross_validation, reads=_POINTS, alias="cv"),
    Learner("lda", partial(_gaussian, "LDA", fit_lda)),
    Learner("logistic", partial(_gaussian, "Logistic regression", fit_logistic)),
)
