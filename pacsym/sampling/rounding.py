"""NumPy operations that carry a bound on their rounding error. nan means no value, or none that is known."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pacsym.terms.operators import OPERATORS

Array = NDArray[np.float64]
Estimate = tuple[Array, Array]  # values, and bounds on their errors

EPSILON = 2.0**-51
TINY = 1e-300  # covers underflow
EXACT_INTEGERS = 2.0**53
_HALVINGS = 30
_OF_SCIPY = 1e-10  # a generous relative error for its incomplete beta function
_FACTORIALS = np.array([float(math.factorial(n)) for n in range(171)] + [math.nan])
_PASCAL = np.array([[float(math.comb(n, k)) for k in range(57)] for n in range(57)])  # all below 2^53


def _add(x: Estimate, y: Estimate) -> Estimate:
    total = x[0] + y[0]
    part = total - x[0]  # Knuth's two-sum gives the rounding error itself, so exact sums stay exact
    return total, x[1] + y[1] + 2 * np.abs((x[0] - (total - part)) + (y[0] - part))


def _multiply(x: Estimate, y: Estimate) -> Estimate:
    product = x[0] * y[0]
    most_x, most_y = np.abs(x[0]) + x[1], np.abs(y[0]) + y[1]
    underflow = np.minimum(np.minimum(most_x, most_y), TINY)
    return product, x[1] * most_y + y[1] * most_x + EPSILON * np.abs(product) + underflow


def _divide(x: Estimate, y: Estimate) -> Estimate:
    least = np.abs(y[0]) - y[1]
    quotient = np.where(least > 0, x[0] / y[0], np.nan)
    size = np.abs(quotient)
    return quotient, (x[1] + size * y[1]) / least + EPSILON * size + np.minimum(np.abs(x[0]) + x[1], TINY)


def _exp(x: Estimate) -> Estimate:
    value = np.exp(x[0])
    return value, (value + TINY) * np.expm1(x[1]) + (2 * EPSILON * value + TINY) * (x[0] != 0)


def _log(x: Estimate) -> Estimate:
    least = x[0] - x[1]
    value = np.log(np.where(least > 0, x[0], np.nan))
    return value, x[1] / least + 2 * EPSILON * np.abs(value)


def _sqrt(x: Estimate) -> Estimate:
    value = np.sqrt(np.where(x[0] >= x[1], x[0], np.nan))
    return value, x[1] / (value + TINY) + EPSILON * value * (value != 1)


def _power(x: Estimate, y: Estimate) -> Estimate:
    size = np.abs(x[0])
    is_whole = (y[1] == 0) & (y[0] == np.floor(y[0]))
    value = np.power(x[0], y[0])
    spread = (np.abs(y[0]) + y[1]) * x[1] / (size - x[1]) + y[1] * np.abs(np.log(size))
    inexact = (size != 1) & (y[0] != 0)
    error = (np.abs(value) + TINY) * np.expm1(spread) + (2 * EPSILON * np.abs(value) + TINY) * inexact
    clear = x[0] > x[1]
    if clear.all():
        return value, error
    near_zero = size <= x[1]
    at_zero = np.where(y[0] == 0, 0.0, 2 * np.power(2 * x[1], y[0]) + np.minimum(x[1], TINY))
    defined = np.where(near_zero, (y[0] >= y[1]) & (is_whole | (x[1] == 0)), clear | is_whole)
    return np.where(defined, value, np.nan), np.where(near_zero, at_zero, error)


def _floor(x: Estimate) -> Estimate:
    margin = np.where(x[1] > 0, x[1] + EPSILON * np.abs(x[0]), x[1])
    return np.floor(x[0]), np.floor(x[0] + margin) - np.floor(x[0] - margin)


def _larger(x: Estimate, y: Estimate) -> Estimate:
    gap, both = x[0] - y[0], x[1] + y[1]
    return np.maximum(x[0], y[0]), np.where(gap > both, x[1], np.where(-gap > both, y[1], both))


def _negate(x: Estimate) -> Estimate:
    return -x[0], x[1]


def _each(function: Callable[[float], float], x: Array) -> Array:
    return np.fromiter(map(function, x.tolist()), np.float64, len(x))


def _erf(x: Estimate) -> Estimate:
    value = _each(math.erf, x[0])
    return value, 1.13 * x[1] + 4 * EPSILON * np.abs(value)


def _erfc(x: Estimate) -> Estimate:
    value, steepest = _each(math.erfc, x[0]), np.maximum(np.abs(x[0]) - x[1], 0)
    return value, 1.13 * np.exp(-(steepest**2)) * x[1] + 8 * EPSILON * value + TINY


def _with_slope_at_most_one(function: Callable[[Array], Array], x: Estimate) -> Estimate:
    value = function(x[0])
    return value, x[1] + 4 * EPSILON * np.abs(value) * (x[0] != 0)


def is_whole(x: Estimate) -> NDArray[np.bool_]:
    result: NDArray[np.bool_] = (x[1] == 0) & (x[0] == np.floor(x[0])) & (np.abs(x[0]) < EXACT_INTEGERS)
    return result


def snap(x: Estimate) -> Estimate:
    """Of an integer, which is known exactly once its error is small."""
    exact = (x[1] < 0.25) & (np.abs(x[0]) < EXACT_INTEGERS)
    return np.where(exact, np.rint(x[0]), x[0]), np.where(exact, 0.0, x[1])


def _factorial(n: Estimate) -> Estimate:
    value = _FACTORIALS[np.where(is_whole(n) & (n[0] >= 0) & (n[0] <= 170), n[0], 171).astype(np.intp)]
    return value, EPSILON * value * (value >= EXACT_INTEGERS)


def _binomial(top: Estimate, bottom: Estimate) -> Estimate:
    n, k = top[0], np.minimum(bottom[0], top[0] - bottom[0])
    defined = is_whole(top) & is_whole(bottom) & (n >= 0)
    inside = defined & (k >= 0)
    value, error = np.where(defined, 0.0, np.nan), np.zeros(len(n))
    small = inside & (n < len(_PASCAL))
    value[small] = _PASCAL[n[small].astype(np.intp), k[small].astype(np.intp)]
    large = inside & ~small
    if large.any():
        whole, one, other = (_each(math.lgamma, x[large] + 1) for x in (n, k, n - k))
        value[large], error[large] = _exp((whole - one - other, 16 * EPSILON * whole))
    return value, error


def _kl_inverse(q: Estimate, c: Estimate) -> Estimate:
    from scipy.special import rel_entr

    low, high = np.where((q[0] >= 0) & (q[0] <= 1) & (c[0] >= 0), q[0], np.nan), np.ones_like(q[0])
    for _ in range(_HALVINGS):
        p = (low + high) / 2
        is_past = rel_entr(q[0], p) + rel_entr(1 - q[0], 1 - p) > c[0]
        low, high = np.where(is_past, low, p), np.where(is_past, p, high)
    return low, 4 * np.sqrt(q[1] + c[1] + EPSILON)  # at c = 0 it moves like a root


def _binomial_cdf(k: Estimate, n: Estimate, p: Estimate) -> Estimate:
    from scipy.special import betaincc

    value = np.where(k[0] < 0, 0.0, np.where(k[0] >= n[0], 1.0, betaincc(k[0] + 1, n[0] - k[0], p[0])))
    defined = is_whole(k) & is_whole(n) & (n[0] >= 0) & (p[0] >= 0) & (p[0] <= 1)
    return np.where(defined, value, np.nan), _OF_SCIPY * value + np.abs(n[0]) * p[1] + TINY


def _clopper_pearson_upper(k: Estimate, n: Estimate, delta: Estimate) -> Estimate:
    from scipy.special import betainccinv

    value = np.where(k[0] == n[0], 1.0, betainccinv(k[0] + 1, n[0] - k[0], delta[0]))
    room = np.minimum(delta[0], 1 - delta[0])
    defined = is_whole(k) & is_whole(n) & (k[0] >= 0) & (k[0] <= n[0]) & (room > 0)
    return np.where(defined, value, np.nan), _OF_SCIPY * value + delta[1] / room


OPERATIONS: dict[str, Callable[..., Estimate]] = {
    "+": _add,
    "-": lambda x, y: _add(x, _negate(y)),
    "*": _multiply,
    "/": _divide,
    "^": _power,
    "neg": _negate,
    "abs": lambda x: (np.abs(x[0]), x[1]),
    "exp": _exp,
    "log": _log,
    "sqrt": _sqrt,
    "floor": _floor,
    "max": _larger,
    "min": lambda x, y: _negate(_larger(_negate(x), _negate(y))),
    "erf": _erf,
    "factorial": _factorial,
    "binomial": _binomial,
    "kl_inverse": _kl_inverse,
    "binomial_cdf": _binomial_cdf,
    "clopper_pearson_upper": _clopper_pearson_upper,
    **{
        name: partial(_with_slope_at_most_one, getattr(np, operator.evaluation.approximate))
        for name, operator in OPERATORS.items()
        if operator.evaluation and operator.evaluation.approximate
    },
}
COMPLEMENTS = {"erf": _erfc}  # 1 - f(x), without the cancellation
