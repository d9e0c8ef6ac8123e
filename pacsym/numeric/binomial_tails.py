"""Tails of the binomial law, and the confidence limits that invert them and the binary divergence."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, ctx, fmpq

from pacsym.numeric import values
from pacsym.numeric.values import ONE, ZERO, Ball, NoValue, OutOfReach, Undecided, Value

LARGEST_VARIANCE = 10**7  # of a law whose tail is summed from near its mean
_MOST_SECANTS = 400
_Excess = Callable[[arb, arb], arb]  # of p and 1 - p


def binomial_cdf(successes: Value, trials: Value, chance: Value) -> Value:
    k, n, rest = values.whole(successes), values.whole(trials), values.subtract(ONE, chance)
    if n < 0 or values.sign(chance) < 0 or values.sign(rest) < 0:
        raise NoValue
    if k < 0 or k >= n:
        return ZERO if k < 0 else ONE
    if not values.sign(chance) or not values.sign(rest):
        return ZERO if values.sign(chance) else ONE
    if isinstance(chance, Ball) or n * chance.height_bits() > values.room():
        ball = _tail(k, n, values.ball_of(chance), values.ball_of(rest))
        return Ball(ball, "binomial_cdf", fmpq(k), fmpq(n), chance)
    total = term = (1 - chance) ** n
    for i in range(k):
        term *= (n - i) * chance / ((i + 1) * (1 - chance))
        total += term
    return total


def _tail(k: int, n: int, p: arb, q: arb) -> arb:
    """For 0 <= k < n, and q = 1 - p. The side away from the mean is summed, since its terms fall."""
    return 1 - _from_the_top(n - k - 1, n, q, p) if k > n * p else _from_the_top(k, n, p, q)


def _from_the_top(k: int, n: int, p: arb, q: arb) -> arb:
    odds, negligible = q / p, arb(2) ** -ctx.prec
    if not (k * k < LARGEST_VARIANCE or n * p * q < LARGEST_VARIANCE or 100 * k * odds < 99 * (n - k + 1)):
        raise OutOfReach
    total = term = arb(1)
    for i in range(k, 0, -1):
        ratio = i * odds / (n - i + 1)
        term *= ratio
        total += term
        if term < negligible and ratio < 1:  # each later ratio is smaller
            total += arb(0).union(term * ratio / (1 - ratio))
            break
        if not term.rel_accuracy_bits() > 0:
            raise Undecided
    ways = arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()
    return total * (ways + k * p.log() + (n - k) * q.log()).exp()


def kl_inverse(mean: Value, budget: Value) -> Value:
    rest = values.subtract(ONE, mean)
    if values.sign(mean) < 0 or values.sign(rest) < 0 or values.sign(budget) < 0:
        raise NoValue
    if not values.sign(budget) or not values.sign(rest):
        return mean
    if not values.sign(mean):
        return values.subtract(ONE, values.exp(values.negate(budget)))
    a, b, c = map(values.ball_of, (mean, rest, budget))
    found = _last_within(lambda p, q: a * (a / p).log() + b * (b / q).log() - c, (a / b).log())
    return Ball(found, "kl_inverse", mean, budget)


def clopper_pearson_upper(successes: Value, trials: Value, risk: Value) -> Value:
    k, n = values.whole(successes), values.whole(trials)
    if not 0 <= k <= n or values.sign(risk) <= 0 or values.sign(values.subtract(ONE, risk)) <= 0:
        raise NoValue
    if k == n:
        return ONE
    if k == 0:
        return values.subtract(ONE, values.power(risk, fmpq(1, n)))
    level = values.ball_of(risk).log()
    found = _last_within(lambda p, q: level - _tail(k, n, p, q).log(), (arb(k) / (n - k)).log())
    return Ball(found, "clopper_pearson_upper", fmpq(k), fmpq(n), risk)


def _last_within(excess: _Excess, start: arb) -> arb:
    """The upper end of the interval of p on which the excess is at most 0.

    Only the two comparisons count: one point is inside, and a larger one outside.
    """

    def at(log_odds: arb) -> arb:
        return excess(_chance(log_odds), _chance(-log_odds))

    guess = _secant_root(at, start.mid())
    for quarters in (3, 2, 1):
        margin = (1 + abs(guess)) * arb(2) ** -(ctx.prec * quarters // 4)
        if at(guess - margin) < 0 and at(guess + margin) > 0:
            return _chance(guess - margin).union(_chance(guess + margin))
    raise Undecided


def _chance(log_odds: arb) -> arb:
    return 1 / (1 + (-log_odds).exp())


def _secant_root(convex: Callable[[arb], arb], start: arb) -> arb:
    """From the right, where secants of a convex function never overshoot."""
    points = (start + arb(2) ** (2**power) for power in range(8))
    if (x := next((point.mid() for point in points if convex(point.mid()) > 0), None)) is None:
        raise Undecided
    before = (2 * x - start).mid()
    height, higher = convex(x), convex(before)
    for _ in range(_MOST_SECANTS):
        if not (height > 0 and higher > height):
            break
        before, x, higher = x, (x - height.mid() * (before - x) / (higher.mid() - height.mid())).mid(), height
        height = convex(x)
    return x
