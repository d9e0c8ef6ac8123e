"""A second solver on a seeded sample of the leaves. tests/benchmarks/recheck.py takes them all."""

import random
import warnings

from tests.benchmarks.recheck import distinct_leaves, recheck, report
from tests.kernel.building import arithmetic

SAMPLE = 400


def test_cvc5_contradicts_no_leaf_of_the_shipped_derivations(shipped_results):
    leaves = random.Random(0).sample(distinct_leaves(shipped_results), SAMPLE)
    answers = recheck(leaves, work=50_000, timeout=3, jobs=1)
    verdicts = [answer for answer, _ in answers]
    assert set(verdicts) <= {"unsat", "unknown"}, report(answers)
    assert verdicts.count("unsat") >= 0.9 * len(verdicts), report(answers)
    if "unknown" in verdicts:
        warnings.warn(report(answers), stacklevel=1)


def test_cvc5_contradicts_a_false_leaf():
    leaves = [(arithmetic(f"{c}*x*y <= x^2 + y^2"), c) for c in (2, 3)]
    assert sorted(recheck(leaves, work=50_000, timeout=60, jobs=1)) == [("sat", 3), ("unsat", 2)]
