"""Picks wrong choices among which the key is neither the longest, the shortest nor the most typical."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random

from pacsym.exams.material import printed_size, visible_parts
from pacsym.terms.term import Term

POOL = 12  # wrong choices to pick from
_COST_OF_BEING_CENTRAL = 3


def distance(one: Term, other: Term) -> int:
    """How many printed symbols they do not share."""
    first, second = (Counter((p.op, p.name, p.value) for p in visible_parts(term)) for term in (one, other))
    return (first - second).total() + (second - first).total()


def disguising(
    key: Term,
    pool: Sequence[Term],
    count: int,
    random: Random,
    cost: Callable[[Sequence[Term]], float] = lambda _: 0,
) -> list[Term]:
    """The pool, starting with `count` choices that give the key a random rank in length and in likeness."""
    terms = [key, *pool]
    apart = {(one, other): distance(one, other) for one in terms for other in terms}
    sizes = {term: printed_size(term) for term in terms}
    wanted_ranks = random.randint(0, count), random.randint(0, count)

    def badness(chosen: Sequence[Term]) -> float:
        spreads = {one: sum(apart[one, other] for other in (key, *chosen)) for one in (key, *chosen)}
        ranks = (
            sum((score[other] < score[key]) + (score[other] == score[key]) / 2 for other in chosen)
            for score in (sizes, spreads)
        )
        missed = sum(abs(rank - wanted) for rank, wanted in zip(ranks, wanted_ranks, strict=True))
        # Most pools make the key the most typical, so that is avoided unless it was drawn.
        central = wanted_ranks[1] > 0 and spreads[key] == min(spreads.values())
        return cost(chosen) + missed + _COST_OF_BEING_CENTRAL * central

    best = min(combinations(pool, count), key=badness, default=())
    return [*best, *(term for term in pool if term not in best)]
