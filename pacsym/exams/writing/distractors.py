"""Picks wrong choices among which the key is neither the longest, the shortest nor the most typical."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import combinations
from operator import add
from random import Random

from pacsym.exams.material.certifier import Uncertified
from pacsym.exams.material.theorems import printed_size, visible_parts
from pacsym.terms.term import Term

POOL = 16  # wrong choices to pick from
_LOTS = 20  # sets of choices, of which one is drawn
_SURE = 60  # a chance of 1, which up to five tied choices share in whole numbers
_MOST_CHANCE = 0.45  # that a guess by the look of the choices may have, or there is no question

Ranks = tuple[int, ...]


def distance(one: Term, other: Term) -> int:
    """How many printed symbols they do not share."""
    return len(_symbols(one) ^ _symbols(other))


@lru_cache(maxsize=1024)
def _symbols(term: Term) -> frozenset[tuple[str, int]]:
    counts = Counter(f"{part.op} {part.name} {part.value}" for part in visible_parts(term))
    return frozenset((symbol, copy) for symbol, count in counts.items() for copy in range(count))


def balanced_distractors(
    key: Term, pool: Sequence[Term], count: int, random: Random, weaker: Collection[Term] = ()
) -> tuple[Term, ...]:
    """Drawn so that the key is as likely to take any rank: in length, in likeness, and in strength."""
    terms = [key, *pool]
    apart = [[distance(one, other) for other in terms] for one in terms]
    sizes = [printed_size(term) for term in terms]
    offers: dict[Ranks, list[tuple[int, ...]]] = {}
    for chosen in combinations(range(1, len(terms)), count):
        shown = (0, *chosen)
        ranks = (
            *_ranks([sizes[one] for one in shown]),
            *_ranks([sum(apart[one][other] for other in shown) for one in shown]),
            *_ranks([0, *(1 if terms[one] in weaker else -1 for one in chosen)] if weaker else []),
        )
        offers.setdefault(ranks, []).append(chosen)
    if not offers:
        raise Uncertified
    mixture, chances = _evened(list(offers))
    if max(chances[: 2 * (count + 1)]) > _MOST_CHANCE * _SURE * _LOTS:
        raise Uncertified
    return tuple(terms[one] for one in random.choice(offers[random.choice(mixture)]))


def _ranks(scores: Sequence[int]) -> Ranks:
    """For each rank, the chance that a student who takes the choice of that rank takes the first."""
    return tuple(_SURE // scores.count(score) * (score == scores[0]) for score in sorted(scores))


def _evened(offers: Sequence[Ranks]) -> tuple[list[Ranks], list[int]]:
    """Some offers and their sum. Each in turn makes up for the ranks that those before it favour."""
    mixture, total = [], [0] * len(offers[0])
    for _ in range(_LOTS):
        mixture.append(min(offers, key=lambda offer: sum(x * x for x in map(add, total, offer))))
        total = list(map(add, total, mixture[-1]))
    return mixture, total
