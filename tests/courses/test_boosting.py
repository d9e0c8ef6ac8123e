import math
from fractions import Fraction

import numpy as np
import pytest

from pacsym.courses.lectures.checks.majority import sample2_weights, sample3_weights
from pacsym.courses.lectures.learners import boosting
from pacsym.courses.lectures.learners.oracles import NeverReturns, Oracle, sample2, sample3
from pacsym.courses.lectures.learners.recursion import depth_bound, error_levels, g, g_inverse, maj_learn
from pacsym.errors import InputError

WEAK = boosting.grudging_learner(256, Fraction(2, 5))


def random_problem(seed):
    rng = np.random.default_rng(seed)
    return Oracle(rng.random(256) + 0.5, rng.random(256) < 0.5, rng)


def test_the_weak_learner_is_weak():
    oracle = random_problem(0)
    errors = [oracle.error(WEAK.learn(oracle)) for _ in range(50)]
    assert 0.37 < min(errors) <= max(errors) <= 0.4


@pytest.mark.parametrize("seed", range(3))
def test_strong_learn_reaches_five_percent_within_its_bounds(seed):
    oracle = random_problem(seed)
    run = boosting.strong_learn(WEAK, oracle, Fraction(1, 20), Fraction(1, 10))
    assert oracle.error(run.hypothesis) <= 0.05
    assert run.leaf_bound == 3**10
    assert 100 < run.calls.mid_learn <= 3**7
    assert run.calls.err_emp <= 3**7 - 1
    assert run.calls.rec_learn <= (3**8 - 1) // 2
    assert run.calls.mid_learn * WEAK.size < run.draws <= run.draw_bound


def test_one_majority_takes_three_weak_hypotheses_to_g():
    oracle = random_problem(4)
    majority = maj_learn(boosting.SampledOperations(WEAK, Fraction(1, 10)), oracle)
    assert 0.3 < oracle.error(majority) <= g(Fraction(2, 5))


def test_mid_learn_finds_a_rare_good_hypothesis():
    oracle = random_problem(5)

    def rarely_good(source):
        return WEAK.learn(source) if source.rng.random() < 0.2 else ~source.target

    weak = boosting.WeakLearner(rarely_good, Fraction(10), Fraction(5), WEAK.size)
    assert boosting.mid_learn_sizes(weak, Fraction(1, 100)) == (27, 7430)
    assert oracle.error(boosting.mid_learn(weak, oracle, Fraction(1, 100))) <= 0.45


def test_err_emp_draws_hoeffdings_size_and_is_accurate():
    oracle = random_problem(6)
    nothing = np.zeros(256, dtype=bool)
    estimate = boosting.err_emp(nothing, oracle, Fraction(1, 100), Fraction(1, 20))
    assert oracle.settle() == 18_445
    assert abs(estimate - oracle.error(nothing)) <= 0.01


def draw_one(oracle):
    """By the rejection loop of the slides, which the histograms stand for."""
    if oracle.depth == 0:
        return int(oracle.draw_counts(1).argmax())
    event = oracle._events[oracle.rng.integers(len(oracle._events))]
    while not event[point := draw_one(oracle._source)]:
        pass
    return point


@pytest.mark.parametrize("one_by_one", [True, False])
def test_histograms_have_the_law_and_the_cost_of_the_rejection_loops(one_by_one):
    weights, first, second = (1, 2, 3, 4), np.array([1, 1, 0, 0], bool), np.array([1, 0, 1, 0], bool)
    root = Oracle(np.array(weights, float), np.zeros(4, bool), np.random.default_rng(7))
    nested = sample3(sample2(root, first), first, second)
    size, tolerance = (1500, 0.08) if one_by_one else (10**8, 0.001)
    counts = (
        np.bincount([draw_one(nested) for _ in range(size)], minlength=4)
        if one_by_one
        else nested.draw_counts(size)
    )
    inner = sample2_weights(weights, 0b0011)
    law = np.array(sample3_weights(inner, 0b0110))
    assert counts / size == pytest.approx(law / law.sum(), abs=tolerance)
    mean_cost = sum(inner) / law.sum() * (10 / 3 + 10 / 7) / 2
    assert root.settle() / size == pytest.approx(mean_cost, rel=tolerance)
    assert root.settle() == root.settle()


def test_a_filter_with_nothing_to_return_says_so():
    oracle = random_problem(8)
    with pytest.raises(NeverReturns):
        sample2(oracle, oracle.target)
    with pytest.raises(NeverReturns):
        sample3(oracle, oracle.target, oracle.target)


@pytest.mark.parametrize("error", [Fraction(1, 10**9), Fraction(1, 20), Fraction(5, 32), Fraction(499, 1000)])
def test_g_inverse_rounds_down_by_little(error):
    assert g(g_inverse(error)) <= error < g(g_inverse(error) + Fraction(1, 2**60))


def test_the_depth_is_within_the_formula_whose_ceilings_stop_at_zero():
    for p in (3, 4, 7, 20, 1000):
        for epsilon in (0.9, 0.7, 0.3, 0.05, 1e-8):
            ceilings = math.ceil(math.log(p / 4, 11 / 8)), math.ceil(math.log2(math.log(1 / epsilon, 4 / 3)))
            depth = depth_bound(Fraction(p), Fraction(epsilon))
            assert depth == sum(max(0, ceiling) for ceiling in ceilings)
            assert len(error_levels(Fraction(epsilon), Fraction(1, 2) - Fraction(1, p))) - 1 <= depth
    with pytest.raises(InputError):
        error_levels(Fraction(0), Fraction(1, 4))
