"""Classification with noisy labels: the Bayes classifier, LDA, and choosing by penalised risk."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from pacsym.courses.lectures.learners.erm import erm, least_penalised, mistakes
from pacsym.courses.lectures.learners.linear import lda_score
from pacsym.models.checks import Findings, finite_check
from pacsym.models.distributions import compositions, masses, tuple_text, weight
from pacsym.models.finite_class import FiniteClass
from pacsym.models.masks import bits, mask_of, members


def _wrong_weight(hypothesis: int, joint: tuple[int, ...]) -> int:
    """Item 2x + y of a joint law is the weight of the example (x, y)."""
    return weight(joint, _wrong_examples(hypothesis, len(joint)))


@cache
def _wrong_examples(hypothesis: int, examples: int) -> int:
    return mask_of(cell for cell in range(examples) if hypothesis >> cell // 2 & 1 != cell % 2)


@finite_check("every classifier and joint law on 3 points, denominators up to {most}", most=(6, 14))
def bayes_classifier(most: int) -> Findings:
    """Predicting 1 where Pr(Y = 1 | X) > 1/2 has the least risk."""
    for denominator in range(1, most + 1):
        for joint in compositions(denominator, 6):
            bayes = mask_of(x for x in range(3) if 2 * joint[2 * x + 1] > joint[2 * x] + joint[2 * x + 1])
            wrong = [_wrong_weight(hypothesis, joint) for hypothesis in range(8)]
            for other in range(8):
                holds = wrong[bayes] <= wrong[other]
                yield 1 if holds else f"joint law {masses(joint)}: {bits(other, 3)} does better"


def _precisions(largest: int) -> Iterator[tuple[str, NDArray[Any]]]:
    """The positive definite 2 by 2 covariances with small integer entries, each with its inverse."""
    for a, c, b in product(range(1, largest + 1), range(1, largest + 1), range(-largest, largest + 1)):
        if a * c > b * b:
            adjugate = np.array([[c, -b], [-b, a]], dtype=object)
            yield f"(({a}, {b}), ({b}, {c}))", adjugate / fmpq(a * c - b * b)


@finite_check(
    "the plane: x, mu0, mu1 on a grid of {points} points, entries of Sigma up to {largest}",
    points=(9, 16),
    largest=(2, 3),
)
def lda_rule(points: int, largest: int) -> Findings:
    """(x - (mu0 + mu1)/2)' Sigma^-1 (mu1 - mu0) is the log of the ratio of the two Gaussian densities."""
    values = {9: (-1, 0, 2), 16: (-1, 0, 1, 2)}[points]
    grid = np.array(list(product(map(fmpq, values), repeat=2)), dtype=object)
    for covariance, precision in _precisions(largest):
        # The densities share their constant, so only their exponents are compared.
        exponents = [-((grid - mean) @ precision * (grid - mean)).sum(axis=1) / 2 for mean in grid]
        for (mean0, exponent0), (mean1, exponent1) in product(zip(grid, exponents, strict=True), repeat=2):
            holds = (lda_score(grid, mean0, mean1, precision) == exponent1 - exponent0).all()
            means = f"mu0 = {tuple_text(mean0)}, mu1 = {tuple_text(mean1)}"
            yield len(grid) if holds else f"Sigma = {covariance}, {means}"


@finite_check("every class on {points} points, masses in 1/4, every sample of up to 3", points=(2, 3))
def erm_two_sup(points: int) -> Findings:
    """The excess risk of ERM is at most twice the largest gap between risk and empirical risk."""
    examples = list(product(range(points), (False, True)))
    laws = [
        (joint, [_wrong_weight(h, joint) for h in range(1 << points)])
        for joint in compositions(4, 2 * points)
    ]
    for size, table in product((1, 2, 3), range(1, 1 << (1 << points))):
        hypotheses = FiniteClass(points, members(table))
        for sample in combinations_with_replacement(examples, size):
            chosen, seen = erm(hypotheses, sample), {h: mistakes(h, sample) for h in hypotheses.hypotheses}
            for joint, wrong in laws:
                excess = size * (wrong[chosen] - min(wrong[h] for h in seen))
                deviation = max(abs(size * wrong[h] - 4 * count) for h, count in seen.items())
                holds = excess <= 2 * deviation
                yield 1 if holds else f"H = {hypotheses}, law {masses(joint)}, sample {sample}"


@finite_check("up to {most} classes, risks and penalties in quarters", most=(2, 3))
def srm_oracle(most: int) -> Findings:
    """If no deviation passes pen_k + Delta, SRM has risk <= min(R_k + 2 pen_k) + 2 Delta."""
    # A class's risk, empirical risk and penalty, in quarters.
    triples = list(product(range(5), range(5), range(3)))
    for count in range(1, most + 1):
        for classes in product(triples, repeat=count):
            risks, empirical, penalties = zip(*classes, strict=True)
            slack = max(0, *(abs(risk - seen) - penalty for risk, seen, penalty in classes))
            bound = min(risk + 2 * penalty for risk, _, penalty in classes) + 2 * slack
            holds = risks[least_penalised(empirical, penalties)] <= bound
            yield 1 if holds else f"(risk, empirical risk, penalty) in quarters: {classes}"
