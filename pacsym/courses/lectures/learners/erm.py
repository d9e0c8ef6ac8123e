"""Empirical risk minimisation, choosing among classes, and the clocked learner."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

from pacsym.errors import InputError
from pacsym.models.finite_class import Example, FiniteClass

Datum = TypeVar("Datum")
Hypothesis = TypeVar("Hypothesis")
Number = TypeVar("Number", float, Fraction)


def mistakes(hypothesis: int, sample: Iterable[Example]) -> int:
    """Here and below, a Counter of examples may stand for the sample."""
    return sum(count for (x, label), count in Counter(sample).items() if hypothesis >> x & 1 != label)


def erm(hypotheses: FiniteClass, sample: Iterable[Example]) -> int:
    """The first hypothesis with the fewest mistakes."""
    counts = Counter(sample).items()
    return min(hypotheses.hypotheses, key=lambda h: sum(n for (x, y), n in counts if h >> x & 1 != y))


def erm_threshold(sample: Iterable[tuple[float, bool]]) -> float:
    """The least a for which x > a makes the fewest mistakes; minus infinity labels everything 1."""
    change: dict[float, int] = {}
    for x, label in sample:
        change[x] = change.get(x, 0) + (1 if label else -1)
    best, fewest, extra = -math.inf, 0, 0
    for x in sorted(change):
        extra += change[x]
        if extra < fewest:
            best, fewest = x, extra
    return best


def vc_penalty(dimension: int, size: int) -> float:
    return 2 * math.sqrt(2 * dimension * math.log(size + 1) / size)


def least_penalised(risks: Sequence[Number], penalties: Sequence[Number]) -> int:
    return min(range(len(risks)), key=lambda k: risks[k] + penalties[k])


def srm(classes: Sequence[FiniteClass], sample: Iterable[Example]) -> tuple[int, int]:
    """Structural risk minimisation: the number of the chosen class, and its ERM."""
    counts = Counter(sample)
    size = counts.total()
    if not size:
        raise InputError("structural risk minimisation needs at least one example")
    fitted = [erm(hypotheses, counts) for hypotheses in classes]
    risks = [mistakes(h, counts) / size for h in fitted]
    chosen = least_penalised(risks, [vc_penalty(c.vc_dimension(), size) for c in classes])
    return chosen, fitted[chosen]


def cross_validate(
    learners: Sequence[Callable[[Sequence[Datum]], Hypothesis]],
    count_mistakes: Callable[[Hypothesis, Sequence[Datum]], int],
    sample: Sequence[Datum],
    folds: int,
) -> tuple[int, Hypothesis]:
    """V-fold cross-validation: the learner with the fewest held-out mistakes, and its fit to all the data."""
    if not 2 <= folds <= len(sample):
        raise InputError(f"{folds} folds of {len(sample)} examples: there must be 2 or more, none empty")
    splits = [
        ([datum for i, datum in enumerate(sample) if i % folds != fold], sample[fold::folds])
        for fold in range(folds)
    ]
    held_out = [sum(count_mistakes(learn(train), test) for train, test in splits) for learn in learners]
    chosen = held_out.index(min(held_out))
    return chosen, learners[chosen](sample)


def clocked(
    run: Generator[None, None, Hypothesis], mean_steps: Fraction, delta: Fraction, fallback: Hypothesis
) -> Hypothesis:
    """Run a learner that yields at each step, and give up once it has taken more than mean_steps/delta."""
    try:
        for _ in range(math.floor(mean_steps / delta) + 1):
            next(run)
    except StopIteration as finished:
        result: Hypothesis = finished.value
        return result
    run.close()
    return fallback
