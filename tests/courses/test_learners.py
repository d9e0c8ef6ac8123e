import math
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacsym.courses.lectures.checks.no_free_lunch import missed_points
from pacsym.courses.lectures.learners.erm import cross_validate, erm, erm_threshold, mistakes, srm
from pacsym.courses.lectures.learners.linear import fit_lda, fit_logistic
from pacsym.errors import InputError
from pacsym.models import formulas
from pacsym.models.distributions import seen_set_polynomial, seen_set_weights
from pacsym.models.finite_class import all_functions, intervals, thresholds
from pacsym.models.masks import mask_of

quick = settings(derandomize=True, deadline=None, max_examples=40)
samples = st.lists(st.tuples(st.integers(0, 7), st.booleans()), max_size=12)


@quick
@given(samples)
def test_erm_makes_the_fewest_mistakes(sample):
    fewest = min(sum((x >= cut) != label for x, label in sample) for cut in range(9))
    assert mistakes(erm(thresholds(8), sample), sample) == fewest
    assert sum((x > erm_threshold(sample)) != label for x, label in sample) == fewest


def test_thresholds_on_samples_of_one_label():
    assert erm_threshold([(2.0, True), (1.0, True)]) == -math.inf
    assert erm_threshold([(2.0, False), (1.0, False)]) == 2.0


@quick
@given(samples)
def test_the_dnf_search_matches_trying_every_formula(sample):
    tables = formulas.conjunctions(3).hypotheses
    reachable = {a | b for a in {a | b for a in tables for b in tables} for b in tables}
    found = formulas.learn_3_term_dnf(3, sample)
    assert (found is not None) == any(formulas.fits(table, sample) for table in reachable)
    assert found is None or formulas.fits(formulas.dnf_table(3, found), sample)


def test_the_conjunction_learner_ignores_negative_examples():
    sample = [((1, 0, 1), True), ((1, 0, 0), True), ((0, 1, 1), False)]
    learnt = formulas.learn_conjunction(3, [(formulas.assignment(v), label) for v, label in sample])
    assert formulas.written(learnt) == "x1 and not x2"


@quick
@given(st.lists(st.integers(0, 4), min_size=1, max_size=4), st.integers(1, 4), st.integers(0, 2**16 - 1))
def test_laws_of_the_seen_set_match_listing_every_sample(weights, size, counted):
    expected = [0] * 2 ** len(weights)
    for drawn in product(range(len(weights)), repeat=size):
        expected[mask_of(drawn)] += math.prod(weights[point] for point in drawn)
    assert seen_set_weights(weights, size) == expected
    polynomial = seen_set_polynomial(weights, lambda seen: bool(counted >> seen & 1))
    total = sum(chance for seen, chance in enumerate(expected) if counted >> seen & 1)
    assert sum(count * base**size for base, count in polynomial.items()) == total


@pytest.mark.parametrize(
    ("size", "mean"), [(1, Fraction(1, 4)), (2, Fraction(9, 32)), (3, Fraction(125, 432))]
)
def test_the_expected_error_of_memorising(size, mean):
    missed = missed_points("memorise, else 0", size)
    assert Fraction(int(np.bitwise_count(missed).sum()), missed.size * 2 * size) == mean


def test_srm_pays_for_a_richer_class_only_with_enough_data():
    classes, once = [thresholds(8), intervals(8)], [(x, 2 <= x < 5) for x in range(8)]
    assert srm(classes, once)[0] == 0
    assert srm(classes, Counter(once * 100)) == (1, 0b00011100)


def test_cross_validation_rejects_a_learner_that_memorises():
    learners = [partial(erm, all_functions(10)), partial(erm, thresholds(10))]
    sample = [(x, x >= 4) for x in range(10)]
    assert cross_validate(learners, mistakes, sample, 5) == (1, mask_of(range(4, 10)))
    with pytest.raises(InputError, match="11 folds"):
        cross_validate(learners, mistakes, sample, 11)


@pytest.mark.parametrize("fit", [fit_lda, fit_logistic])
def test_linear_fits_approach_the_bayes_rule(fit):
    rng, mean = np.random.default_rng(0), np.array([1.0, -0.5])
    covariance = np.array([[2.0, 0.6], [0.6, 1.0]])
    labels = rng.random(40_000) < 0.25
    points = rng.multivariate_normal([0, 0], covariance, len(labels)) + labels[:, None] * mean
    rule, slope = fit(points, labels), np.linalg.solve(covariance, mean)
    assert rule.slope == pytest.approx(slope, abs=0.05)
    assert rule.intercept == pytest.approx(-mean @ slope / 2 - math.log(3), abs=0.05)


def test_logistic_regression_attains_the_known_maximum():
    points, labels = np.array([[0.0]] * 4 + [[1.0]] * 4), np.array([1, 0, 0, 0, 1, 1, 1, 0], dtype=bool)
    rule = fit_logistic(points, labels)
    assert (rule.intercept, rule.slope[0]) == pytest.approx((-math.log(3), math.log(9)))


def test_degenerate_samples():
    points, labels = np.array([[0.0, 0], [1, 1], [5, 5], [6, 6]]), np.array([False, False, True, True])
    assert fit_logistic(points, labels)(points).tolist() == labels.tolist()
    with pytest.raises(InputError, match="singular"):
        fit_lda(points, labels)
    with pytest.raises(InputError, match="both labels"):
        fit_lda(points[:2], labels[:2])
