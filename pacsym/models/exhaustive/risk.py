"""Classification with noisy labels: the Bayes classifier, LDA, and choosing by penalised risk."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacsym.models.erm import erm, least_penalised, mistakes
from pacsym.models.exhaustive.plan import Findings, Plan, compositions, listed
from pacsym.models.finite_class import FiniteClass, bits, mask_of, members
from pacsym.models.linear import lda_score
from pacsym.models.weights import masses


def _wrong_weight(hypothesis: int, joint: tuple[int, ...]) -> int:
    """Item 2x + y of a joint law is the weight of the example (x, y)."""
    return sum(w for cell, w in enumerate(joint) if hypothesis >> cell // 2 & 1 != cell % 2)


def bayes_classifier(larger: bool) -> Plan[int]:
    def examine(denominator: int) -> Findings:
        for joint in compositions(denominator, 6):
            bayes = mask_of(x for x in range(3) if 2 * joint[2 * x + 1] > joint[2 * x] + joint[2 * x + 1])
            for other in range(8):
                holds = _wrong_weight(bayes, joint) <= _wrong_weight(other, joint)
                yield 1 if holds else f"joint law {masses(joint)}: {bits(other, 3)} does better"

    most = 14 if larger else 6
    statement = "Predicting 1 where Pr(Y = 1 | X) > 1/2 has the least risk"
    scope = f"every classifier and joint law on 3 points, denominators up to {most}"
    return Plan(statement, scope, range(1, most + 1), examine)


def _precisions(largest: int) -> Iterator[tuple[str, NDArray[Any]]]:
    """The positive definite 2 by 2 covariances with small integer entries, each with its inverse."""
    for a, c, b in product(range(1, largest + 1), range(1, largest + 1), range(-largest, largest + 1)):
        if a * c > b * b:
            yield (
                f"(({a}, {b}), ({b}, {c}))",
                np.array([[c, -b], [-b, a]], dtype=object) / Fraction(a * c - b * b),
            )


def lda_rule(larger: bool) -> Plan[tuple[str, NDArray[Any]]]:
    largest, values = (3, (-1, 0, 1, 2)) if larger else (2, (-1, 0, 2))
    grid = np.array(list(product(map(Fraction, values), repeat=2)), dtype=object)

    def examine(group: tuple[str, NDArray[Any]]) -> Findings:
        covariance, precision = group
        # The densities share their constant, so only their exponents are compared.
        exponents = [-((grid - mean) @ precision * (grid - mean)).sum(axis=1) / 2 for mean in grid]
        for (mean0, exponent0), (mean1, exponent1) in product(zip(grid, exponents, strict=True), repeat=2):
            holds = (lda_score(grid, mean0, mean1, precision) == exponent1 - exponent0).all()
            yield (
                len(grid) if holds else f"Sigma = {covariance}, mu0 = {listed(mean0)}, mu1 = {listed(mean1)}"
            )

    statement = (
        "(x - (mu0 + mu1)/2)' Sigma^-1 (mu1 - mu0) is the log of the ratio of the two Gaussian densities"
    )
    scope = f"the plane: x, mu0, mu1 on a grid of {len(grid)} points, entries of Sigma up to {largest}"
    return Plan(statement, scope, list(_precisions(largest)), examine)


def erm_two_sup(larger: bool) -> Plan[tuple[int, int]]:
    points, denominator, most = (3, 4, 3) if larger else (2, 4, 3)
    examples = list(product(range(points), (False, True)))
    laws = [
        (joint, [_wrong_weight(h, joint) for h in range(1 << points)])
        for joint in compositions(denominator, 2 * points)
    ]

    def examine(group: tuple[int, int]) -> Findings:
        size, table = group
        hypotheses = FiniteClass(points, members(table))
        for sample in combinations_with_replacement(examples, size):
            chosen, seen = erm(hypotheses, sample), {h: mistakes(h, sample) for h in hypotheses.hypotheses}
            for joint, wrong in laws:
                excess = size * (wrong[chosen] - min(wrong[h] for h in seen))
                deviation = max(abs(size * wrong[h] - denominator * count) for h, count in seen.items())
                yield (
                    1
                    if excess <= 2 * deviation
                    else f"H = {hypotheses}, law {masses(joint)}, sample {sample}"
                )

    statement = "The excess risk of ERM is at most twice the largest gap between risk and empirical risk"
    scope = f"every class on {points} points, masses in 1/{denominator}, every sample of up to {most}"
    return Plan(statement, scope, list(product(range(1, most + 1), range(1, 1 << (1 << points)))), examine)


def srm_oracle(larger: bool) -> Plan[int]:
    most = 3 if larger else 2
    # A class's risk, empirical risk and penalty, in quarters.
    triples = list(product(range(5), range(5), range(3)))

    def examine(count: int) -> Findings:
        for classes in product(triples, repeat=count):
            risks, empirical, penalties = zip(*classes, strict=True)
            slack = max(0, *(abs(risk - seen) - penalty for risk, seen, penalty in classes))
            bound = min(risk + 2 * penalty for risk, _, penalty in classes) + 2 * slack
            holds = risks[least_penalised(empirical, penalties)] <= bound
            yield 1 if holds else f"(risk, empirical risk, penalty) in quarters: {classes}"

    statement = "If no deviation passes pen_k + Delta, SRM has risk <= min(R_k + 2 pen_k) + 2 Delta"
    return Plan(
        statement, f"up to {most} classes, risks and penalties in quarters", range(1, most + 1), examine
    )
