"""No learner does well on all functions of 2m points from m examples."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from pacsym.models.exhaustive.plan import Findings, Plan
from pacsym.models.no_free_lunch import LEARNERS, missed_points, samples
from pacsym.models.weights import seen_set_weights

LearnerPlan = Plan[tuple[int, str]]


def _on_each_learner(statement: str, examine: Callable[[int, str], Findings], larger: bool) -> LearnerPlan:
    most = 4 if larger else 3
    groups = [(size, learner) for size in range(1, most + 1) for learner in LEARNERS]
    scope = f"{len(LEARNERS)} learners, every target and sample, m up to {most}"
    return Plan(statement, scope, groups, lambda group: examine(*group))


def nfl_pairing(larger: bool) -> LearnerPlan:
    def examine(size: int, learner: str) -> Findings:
        for drawn, missed in zip(samples(size), missed_points(learner, size), strict=True):
            for point in sorted(set(range(2 * size)) - set(drawn)):
                wrong = int((missed >> point & 1).sum())
                if 2 * wrong != len(missed):
                    yield f"'{learner}' on sample {drawn} misses {wrong} of {len(missed)} targets at {point}"
            yield len(missed)

    return _on_each_learner(
        "At an unseen point, a learner is wrong on just half of the targets", examine, larger
    )


def nfl_expected_error(larger: bool) -> LearnerPlan:
    def examine(size: int, learner: str) -> Findings:
        missed = missed_points(learner, size)
        mean = Fraction(int(np.bitwise_count(missed).sum()), missed.size * 2 * size)
        unseen = (1 - Fraction(1, 2 * size)) ** size
        yield (
            missed.size if mean >= unseen / 2 >= Fraction(1, 4) else f"'{learner}', m = {size}: E L = {mean}"
        )

    statement = "Over all targets on 2m points, the mean error is at least (1 - 1/(2m))^m / 2 >= 1/4"
    return _on_each_learner(statement, examine, larger)


def nfl_theorem(larger: bool) -> LearnerPlan:
    def examine(size: int, learner: str) -> Findings:
        missed = missed_points(learner, size)
        worst = Fraction(int((8 * np.bitwise_count(missed) > 2 * size).sum(axis=0).max()), len(missed))
        yield missed.size if worst >= Fraction(1, 7) else f"'{learner}', m = {size}: at most {worst}"

    statement = "With m fixed first, some target on 2m equally likely points has Pr(L > 1/8) >= 1/7"
    return _on_each_learner(statement, examine, larger)


def nfl_theorem_as_printed(larger: bool) -> Plan[int]:
    def examine(size: int) -> Findings:
        # The memoriser errs at unseen points alone. Those past 3 weigh 1/8 together, so an error
        # above 1/8 needs one of 1, 2, 3 to be unseen; the target that is 1 everywhere attains that.
        law = seen_set_weights((4, 2, 1, 1), size)
        worst = 1 - Fraction(law[0b0111] + law[0b1111], 8**size)
        if worst >= Fraction(1, 7):
            yield 1
        else:
            yield f"D(i) = 2^-i, m = {size}: memorising has Pr(L > 1/8) <= {worst} < 1/7 for every target"

    statement = "With D fixed before m, some function on the positive integers still has Pr(L > 1/8) >= 1/7"
    return Plan(statement, "the memorising learner, D(i) = 2^-i, m up to 40", range(1, 41), examine)
