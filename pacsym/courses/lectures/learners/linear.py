"""Linear discriminant analysis and logistic regression, fitted by maximum likelihood in floating point."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacsym.errors import InputError

Floats = NDArray[np.float64]
Labels = NDArray[np.bool_]

_NEWTON_STEPS = 100


@dataclass(frozen=True)
class LinearRule:
    """Predicts 1 where intercept + slope . x > 0."""

    intercept: float
    slope: Floats

    def __call__(self, points: Floats) -> Labels:
        return np.asarray(self.intercept + points @ self.slope > 0)


def lda_score(points: NDArray[Any], mean0: NDArray[Any], mean1: NDArray[Any], precision: NDArray[Any]) -> Any:
    """The left side of the LDA rule, which is compared with log(pi0/pi1). Exact on arrays of fractions."""
    return (points - (mean0 + mean1) / 2) @ precision @ (mean1 - mean0)


def _require_both_labels(labels: Labels) -> None:
    if labels.all() or not labels.any():
        raise InputError("the sample must hold both labels")


def fit_lda(points: Floats, labels: Labels) -> LinearRule:
    _require_both_labels(labels)
    mean0, mean1 = points[~labels].mean(axis=0), points[labels].mean(axis=0)
    centred = points - np.where(labels[:, None], mean1, mean0)
    if np.linalg.matrix_rank(centred) < points.shape[1]:
        raise InputError("the pooled covariance is singular, so LDA is undefined on this sample")
    precision = np.linalg.inv(centred.T @ centred / len(points))
    prior_odds = math.log((~labels).sum() / labels.sum())
    at_origin = float(lda_score(np.zeros_like(mean0), mean0, mean1, precision))
    return LinearRule(at_origin - prior_odds, precision @ (mean1 - mean0))


def fit_logistic(points: Floats, labels: Labels) -> LinearRule:
    """Damped Newton's method. A separable sample has no maximum, and gets a rule that separates it."""
    _require_both_labels(labels)
    signed = np.column_stack([np.ones(len(points)), points]) * np.where(labels, 1.0, -1.0)[:, None]
    coefficients = np.zeros(signed.shape[1])
    for _ in range(_NEWTON_STEPS):
        margins = signed @ coefficients
        if (margins > 0).all():
            break
        missed = np.exp(-np.logaddexp(0, margins))
        gradient = signed.T @ missed
        step = np.linalg.lstsq((signed.T * (missed * (1 - missed))) @ signed, gradient, rcond=None)[0]
        if gradient @ step < 1e-14:
            break
        loss = np.logaddexp(0, -margins).sum()
        while np.logaddexp(0, -signed @ (coefficients + step)).sum() > loss:
            step /= 2
        coefficients = coefficients + step
    return LinearRule(float(coefficients[0]), coefficients[1:])
