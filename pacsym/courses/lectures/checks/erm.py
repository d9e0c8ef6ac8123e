"""The guarantees of empirical risk minimisation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import product
from operator import or_
from typing import Any

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from pacsym.courses.lectures.learners.erm import erm, erm_threshold
from pacsym.errors import InternalError
from pacsym.models.checks import Findings, finite_check
from pacsym.models.distributions import compositions, masses, probability, seen_set_weights, weight
from pacsym.models.finite_class import FiniteClass, labelled
from pacsym.models.masks import bits, bits_of_each, mask_of, members

_EPSILONS = (Fraction(1, 5), Fraction(2, 5), Fraction(3, 5))
_SIZES = (1, 2, 4, 8)
_LEARNABLE_SIZE = (
    "all functions on d equally likely points, d up to {most:,}, eps = delta = 1/2, the least such m"
)


@finite_check("every class and target on 3 points, masses in 1/{denominator}, m up to 8", denominator=(3, 6))
def finite_union(denominator: int) -> Findings:
    """Any ERM fails with probability at most the sum over bad h of Pr(L_S(h) = 0) <= #H (1 - eps)^m."""
    # Flipping labels turns any target into 0, so the classes that hold 0 are all there are.
    classes = [FiniteClass(3, members(table)) for table in range(1, 256, 2)]
    # With target 0 the first minimiser is the target itself, so ERM is run with every label flipped.
    flipped = [FiniteClass(3, tuple(h ^ 7 for h in c.hypotheses)) for c in classes]
    outputs = [[erm(c, labelled(seen, 7)) ^ 7 for seen in range(8)] for c in flipped]
    # For each class and set of points seen: the mask of its hypotheses that make no mistake there.
    fitting = [[mask_of(h for h in c.hypotheses if not h & seen) for seen in range(8)] for c in classes]
    returned, fitted = 1 << np.array(outputs), np.array(fitting)
    held = np.array([[h in c.hypotheses for h in range(8)] for c in classes])
    for weights in compositions(denominator, 3):
        errors = [probability(weights, h) for h in range(8)]
        for size, epsilon in product(_SIZES, _EPSILONS):
            law, total = seen_set_weights(weights, size), denominator**size
            bad = mask_of(h for h, error in enumerate(errors) if error > epsilon)
            unnoticed = [int((1 - error) ** size * total) * (error > epsilon) for error in errors]
            each = fmpq(*((1 - epsilon) ** size * total).as_integer_ratio())
            chances = np.array([(returned & bad > 0) @ law, (fitted & bad > 0) @ law, held @ unnoticed])
            for hypotheses, (failure, any_erm, union) in zip(classes, chances.T.tolist(), strict=True):
                holds = failure <= any_erm <= union <= len(hypotheses) * each
                yield 1 if holds else f"H = {hypotheses}, D = {masses(weights)}, m = {size}, eps = {epsilon}"


@finite_check(
    "every target on {points} points, masses in 1/{denominator}, m up to 8", points=(4, 5), denominator=(5, 8)
)
def threshold_size(points: int, denominator: int) -> Findings:
    """Any ERM on thresholds fails with probability at most 2 (1 - eps)^m, atoms included."""
    above = [mask_of(range(cut, points)) for cut in range(points + 1)]
    learnt = {
        (target, seen): mask_of(x for x in range(points) if x > erm_threshold(labelled(seen, target)))
        for target, seen in product(above, range(1 << points))
    }
    sets, epsilons = range(1 << points), [fmpq(*epsilon.as_integer_ratio()) for epsilon in _EPSILONS]
    is_erm = {target: all(not (learnt[target, seen] ^ target) & seen for seen in sets) for target in above}
    missing = [mask_of(seen for seen in sets if not event & seen) for event in sets]
    for weights in compositions(denominator, points):
        errors = [fmpq(weight(weights, event), denominator) for event in sets]
        laws = {size: seen_set_weights(weights, size) for size in _SIZES}
        for target, epsilon in product(above, epsilons):
            fooling = reduce(or_, [missing[h ^ target] for h in above if errors[h ^ target] > epsilon], 0)
            for size, law in laws.items():
                failure = fmpq(weight(law, fooling), denominator**size)
                if is_erm[target] and failure <= 2 * (1 - epsilon) ** size:
                    yield 1
                else:
                    yield f"f = {bits(target, points)}, D = {masses(weights)}, m = {size}, eps = {epsilon}"


@finite_check(
    "every class on 3 points, masses in 1/{denominator}, m up to {most}", most=(3, 4), denominator=(3, 5)
)
def symmetrisation(most: int, denominator: int) -> Findings:
    """E sup |L - L_S| <= E sup |L_S' - L_S|, and no choice of signs changes the right side."""
    # Only the losses matter, so the target is 0 and a hypothesis is its own loss.
    loss = np.array([[h >> x & 1 for x in range(3)] for h in range(8)], dtype=np.int8)
    for size, weights in product(range(1, most + 1), compositions(denominator, 3)):
        drawn = np.array(list(product(np.flatnonzero(weights), repeat=size)))
        chance = np.array(weights)[drawn].prod(axis=1)
        signs = np.array(list(product((1, -1), repeat=size)), dtype=np.int8)
        losses = loss[:, drawn]
        deviation = abs(denominator * losses.sum(axis=2) - size * (loss @ weights)[:, None])
        signed = abs((losses[:, :, None] - losses[:, None]) @ signs.T)
        # Both sides are out of size * denominator^(2 size + 1).
        trues = (_suprema(deviation) @ chance * denominator**size).tolist()
        pairs = np.outer(chance, chance).ravel() * denominator
        ghosts = np.einsum("k,tks->ts", pairs, _suprema(signed).reshape(256, len(pairs), -1)).tolist()
        for table in range(1, 256):
            true, (ghost, *by_sign) = trues[table], ghosts[table]
            if true <= ghost and set(by_sign) == {ghost}:
                yield 1
            else:
                yield f"losses H = {bits_of_each(members(table), 3)}, D = {masses(weights)}, m = {size}"


def _suprema(values: NDArray[Any]) -> NDArray[Any]:
    """For each class, by its mask: the largest of its hypotheses' values, none of which is negative."""
    suprema = np.zeros((1 << len(values), *values.shape[1:]), values.dtype)
    for h, value in enumerate(values):
        np.maximum(suprema[: 1 << h], value, out=suprema[1 << h : 2 << h])
    return suprema


def _z_suffices(dimension: int, size: int) -> bool:
    """Whether z(m) is certainly real and at most eps, at eps = delta = 1/2."""
    radicand = dimension * (1 + (arb(2 * size) / dimension).log())
    return bool(radicand > 0 and 2 * (arb(2) / size).sqrt() * (3 + radicand.sqrt()) <= arb(1) / 2)


def _sizes_far_out(most: int) -> Iterator[int]:
    """For d = 1, 2, ...: the least m from d on at which z suffices, or 1000d if that is less."""
    before = size = 0
    for d in range(1, most + 1):
        before, size = size, min(max(2 * size - before, d), 1000 * d)  # they are nearly evenly spaced
        while size < 1000 * d and not _z_suffices(d, size):
            size += 1
        while size > d and _z_suffices(d, size - 1):
            size -= 1
        yield size


def _learnable(least_size: Callable[[int], int], most: int) -> Findings:
    # z rises from its first real value and then falls, so it is small at the start or far out.
    for d, far_out in enumerate(_sizes_far_out(most), 1):
        for size in (least_size(d), far_out):
            if not _z_suffices(d, size):
                continue
            unseen = d // 2 + 1
            if d - size >= unseen:
                yield (
                    f"d = {d}, m = {size}: z(m) <= 1/2, but an ERM that is wrong off the sample "
                    f"always has error at least {Fraction(d - size, d)}"
                )
            elif arb.bin_uiui(d, unseen) * (arb(d - unseen) / d) ** size <= arb(1) / 2:
                yield 1  # A union bound over the sets of points that could all be unseen.
            else:
                raise InternalError(f"the failure probability at d = {d}, m = {size} is undecided")


@finite_check(_LEARNABLE_SIZE, most=(2000, 20_000))
def vc_learnable(most: int) -> Findings:
    """If 2m >= d and z(m) <= eps, any ERM fails with probability at most delta."""
    return _learnable(lambda d: (d + 1) // 2, most)


@finite_check(_LEARNABLE_SIZE.format(most=2000))
def vc_learnable_as_printed() -> Findings:
    """If z(m) <= eps, any ERM fails with probability at most delta."""
    # From the first m at which z is real.
    return _learnable(lambda d: int((d / (2 * arb.const_e())).ceil().unique_fmpz()), 2000)
