"""The VC dimension of 10,000 random hypotheses on 24 points, beside a plain itertools version."""

import random
import resource
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations, islice
from math import comb
from typing import TypeVar

from pacsym.models.finite_class import FiniteClass
from tests.models import brute_force

Result = TypeVar("Result")
TIMED_SUBSETS = 2000


def timed(job: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return job(), time.process_time() - start


def random_class(points: int, count: int, seed: int) -> FiniteClass:
    return FiniteClass(points, tuple(random.Random(seed).sample(range(1 << points), count)))


def main() -> None:
    print("Seconds of CPU time.")
    for points, count in ((16, 1000), (18, 2500)):
        small = random_class(points, count, 0)
        fast, fast_time = timed(small.vc_dimension)
        plain, plain_time = timed(partial(brute_force.vc_dimension, small.hypotheses, points))
        assert fast == plain
        print(
            f"{count:,} on {points} points: dimension {fast} in {fast_time:.2f} s; plain {plain_time:.1f} s"
        )
    for seed in range(5):
        large = random_class(24, 10_000, seed)
        dimension, seconds = timed(large.vc_dimension)
        assert large.shatters(large.largest_shattered_set())
        # The plain version must reject every set of one more point, which takes too long to wait for.
        some = islice(combinations(range(24), dimension + 1), TIMED_SUBSETS)
        _, sampled = timed(partial(max, map(partial(brute_force.labellings, large.hypotheses), some)))
        plain_time = sampled / TIMED_SUBSETS * comb(24, dimension + 1)
        print(
            f"10,000 on 24 points, seed {seed}: dimension {dimension} in {seconds:.2f} s; "
            f"itertools about {plain_time:,.0f} s, extrapolated from {TIMED_SUBSETS:,} subsets"
        )
    print(f"The whole growth function of the last: {timed(large.growth)[1]:.1f} s more")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
