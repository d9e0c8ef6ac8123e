"""No learner does well on all functions of 2m points from m examples."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pacsym.models.checks import Findings, finite_check
from pacsym.models.distributions import seen_set_weights
from pacsym.models.masks import mask_of

Sample = Sequence[tuple[int, int]]
# A learner gives its label for a point, having seen a sample.
Predictor = Callable[[Sample, int], int]


def _memorising(guess: Predictor) -> Predictor:
    return lambda sample, point: dict(sample).get(point, guess(sample, point))


LEARNERS: dict[str, Predictor] = {
    "memorise, else 0": _memorising(lambda sample, point: 0),
    "memorise, else the commonest label": _memorising(
        lambda sample, point: int(2 * sum(label for _, label in sample) > len(sample))
    ),
    "memorise, else the parity of the labels": _memorising(
        lambda sample, point: (point + sum(label for _, label in sample)) % 2
    ),
    "nearest neighbour": lambda sample, point: min(sample, key=lambda seen: abs(seen[0] - point))[1],
    "repeat the last label": lambda sample, point: sample[-1][1],
}


def samples(size: int) -> list[tuple[int, ...]]:
    return list(product(range(2 * size), repeat=size))


@cache
def missed_points(learner: str, size: int) -> NDArray[np.int64]:
    """Row j, column k: the mask of the points that the learner gets wrong from sample j of target k."""
    targets = np.arange(1 << 2 * size)
    rows = []
    for drawn in samples(size):
        shown = targets & mask_of(drawn)
        outputs = np.zeros_like(targets)
        for labels in set(shown.tolist()):
            sample = [(point, labels >> point & 1) for point in drawn]
            outputs[labels] = mask_of(p for p in range(2 * size) if LEARNERS[learner](sample, p))
        rows.append(outputs[shown] ^ targets)
    return np.array(rows)


_SIZE = f"{len(LEARNERS)} learners, every target and sample, m up to {{most}}"


@finite_check(_SIZE, most=(3, 4))
def nfl_pairing(most: int) -> Findings:
    """At an unseen point, a learner is wrong on just half of the targets."""
    for size, learner in product(range(1, most + 1), LEARNERS):
        for drawn, missed in zip(samples(size), missed_points(learner, size), strict=True):
            for point in sorted(set(range(2 * size)) - set(drawn)):
                wrong = int((missed >> point & 1).sum())
                if 2 * wrong != len(missed):
                    yield f"'{learner}' on sample {drawn} misses {wrong} of {len(missed)} targets at {point}"
            yield len(missed)


@finite_check(_SIZE, most=(3, 4))
def nfl_expected_error(most: int) -> Findings:
    """Over all targets on 2m points, the mean error is at least (1 - 1/(2m))^m / 2 >= 1/4."""
    for size, learner in product(range(1, most + 1), LEARNERS):
        missed = missed_points(learner, size)
        mean = Fraction(int(np.bitwise_count(missed).sum()), missed.size * 2 * size)
        holds = mean >= (1 - Fraction(1, 2 * size)) ** size / 2 >= Fraction(1, 4)
        yield missed.size if holds else f"'{learner}', m = {size}: E L = {mean}"


@finite_check(_SIZE, most=(3, 4))
def nfl_theorem(most: int) -> Findings:
    """With m fixed first, some target on 2m equally likely points has Pr(L > 1/8) >= 1/7."""
    for size, learner in product(range(1, most + 1), LEARNERS):
        missed = missed_points(learner, size)
        worst = Fraction(int((8 * np.bitwise_count(missed) > 2 * size).sum(axis=0).max()), len(missed))
        yield missed.size if worst >= Fraction(1, 7) else f"'{learner}', m = {size}: at most {worst}"


@finite_check("the memorising learner, D(i) = 2^-i, m up to 40")
def nfl_theorem_as_printed() -> Findings:
    """With D fixed before m, some function on the positive integers still has Pr(L > 1/8) >= 1/7."""
    for size in range(1, 41):
        # The memoriser errs at unseen points alone. Those past 3 weigh 1/8 together, so an error
        # above 1/8 needs one of 1, 2, 3 to be unseen; the target that is 1 everywhere attains that.
        law = seen_set_weights((4, 2, 1, 1), size)
        worst = 1 - Fraction(law[0b0111] + law[0b1111], 8**size)
        if worst >= Fraction(1, 7):
            yield 1
        else:
            yield f"D(i) = 2^-i, m = {size}: memorising has Pr(L > 1/8) <= {worst} < 1/7 for every target"
