"""From a weak learner to a strong one, on sampled examples: MidLearn, ErrEmp and StrongLearn."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from pacsym.courses.lectures.learners.oracles import Labels, Oracle, sample2, sample3
from pacsym.courses.lectures.learners.recursion import Calls, depth_bound, error_levels, rec_learn
from pacsym.errors import InputError


@dataclass(frozen=True)
class WeakLearner:
    """With probability at least 1/q, `learn` has error at most 1/2 - 1/p. It draws `size` examples."""

    learn: Callable[[Oracle], Labels]
    p: Fraction
    q: Fraction
    size: int


def grudging_learner(points: int, error: Fraction) -> WeakLearner:
    """A learner that is as weak as it may be: it memorises a sample, then spoils nearly `error` of it."""
    if not 0 < error < Fraction(1, 2):
        raise InputError("a weak learner's error must be strictly between 0 and 1/2")
    slack = error / 40
    # By Hoeffding, half the time no labelling has a true error more than `slack` above its empirical one.
    size = math.ceil((points + 1) * math.log(2) / (2 * slack**2))
    spoilt = math.floor((error - slack) * size)

    def learn(oracle: Oracle) -> Labels:
        counts = oracle.draw_counts(size)
        order = oracle.rng.permutation(points)
        hypothesis = oracle.target.copy()
        hypothesis[order[counts[order].cumsum() <= spoilt]] ^= True
        return hypothesis & (counts > 0)

    return WeakLearner(learn, 1 / (Fraction(1, 2) - error), Fraction(2), size)


def err_emp_size(accuracy: Fraction, delta: Fraction) -> int:
    return math.ceil(math.log(2 / delta) / (2 * accuracy**2))


def err_emp(hypothesis: Labels, oracle: Oracle, accuracy: Fraction, delta: Fraction) -> Fraction:
    """The error of a hypothesis, to within `accuracy` except with probability `delta`."""
    size = err_emp_size(accuracy, delta)
    return Fraction(int(oracle.draw_counts(size)[hypothesis != oracle.target].sum()), size)


def mid_learn_sizes(weak: WeakLearner, delta: Fraction) -> tuple[int, int]:
    """k, the number of candidates, and m, the size of the sample that compares them."""
    candidates = math.ceil(weak.q * math.log(2 / delta))
    return candidates, math.ceil(8 * weak.p**2 * math.log(4 * candidates / delta))


def fewest_mistakes(wrong: Sequence[Sequence[int]] | Labels, counts: Sequence[int]) -> int:
    """The best candidate, chosen after the whole sample. wrong[i][x] says that candidate i errs at x."""
    return int((np.asarray(wrong) @ np.asarray(counts)).argmin())


def best_of(weak: WeakLearner, oracle: Oracle, candidates: int, size: int) -> Labels:
    hypotheses = [weak.learn(oracle) for _ in range(candidates)]
    wrong = np.array(hypotheses) != oracle.target
    return hypotheses[fewest_mistakes(wrong, oracle.draw_counts(size).tolist())]


def mid_learn(weak: WeakLearner, oracle: Oracle, delta: Fraction) -> Labels:
    """A hypothesis of error at most 1/2 - 1/(2p), except with probability `delta`."""
    return best_of(weak, oracle, *mid_learn_sizes(weak, delta))


@dataclass
class SampledOperations:
    """What MajLearn and RecLearn call. `requests[i]` counts the examples asked of filters nested i deep."""

    weak: WeakLearner
    delta: Fraction
    requests: Counter[int] = field(default_factory=Counter)

    def learn(self, source: Oracle) -> Labels:
        candidates, size = mid_learn_sizes(self.weak, self.delta)
        self.requests[source.depth] += candidates * self.weak.size + size
        return mid_learn(self.weak, source, self.delta)

    def estimate(self, hypothesis: Labels, source: Oracle, accuracy: Fraction) -> Fraction:
        self.requests[source.depth] += err_emp_size(accuracy, self.delta)
        return err_emp(hypothesis, source, accuracy, self.delta)

    sample2 = staticmethod(sample2)
    sample3 = staticmethod(sample3)

    def majority(self, first: Labels, second: Labels, third: Labels) -> Labels:
        return np.where(first == second, first, third)


@dataclass(frozen=True)
class StrongRun:
    """`leaf_bound` is N. `draw_bound` charges a request at depth i its bound on mean cost, 12^i/eps^2."""

    hypothesis: Labels
    calls: Calls
    draws: int
    leaf_bound: int
    draw_bound: Fraction


def strong_learn(weak: WeakLearner, oracle: Oracle, epsilon: Fraction, delta: Fraction) -> StrongRun:
    """A hypothesis of error at most `epsilon`, except with probability `delta`.

    When an estimate has failed, a filter may have nothing to return: that raises NeverReturns.
    """
    if not (0 < epsilon < 1 and 0 < delta < 1):
        raise InputError("epsilon and delta must be strictly between 0 and 1")
    p = 2 * weak.p  # MidLearn keeps half of the weak learner's edge.
    leaf_bound = 3 ** depth_bound(p, epsilon)
    operations = SampledOperations(weak, delta / (2 * leaf_bound))
    calls, before = Calls(), oracle.settle()
    hypothesis = rec_learn(operations, oracle, error_levels(epsilon, Fraction(1, 2) - 1 / p), calls)
    draw_bound = sum(size * 12**depth for depth, size in operations.requests.items()) / epsilon**2
    return StrongRun(hypothesis, calls, oracle.settle() - before, leaf_bound, draw_bound)
