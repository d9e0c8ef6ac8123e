"""Sample, Sample2 and Sample3 on a finite domain, with a count of the draws that they make.

`draw` is the rejection loop of the pseudo-code. Nested filters reject so much that StrongLearn needs
billions of draws, so `draw_counts` gives the histogram of many draws at once. The draws that a filter
would have rejected meanwhile follow a negative binomial law, and are charged to its source by `settle`.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pacsym.errors import InputError, PacsymError

Labels = NDArray[np.bool_]
Counts = NDArray[np.int64]

# Counts are 64-bit integers.
MAX_DRAWS = 10**18


class NeverReturns(PacsymError):
    """Sample2 or Sample3 would wait for an example of probability 0."""


class Oracle:
    """Labelled examples from a distribution on the points 0, 1, .... A learner reads only drawn labels."""

    def __init__(self, masses: NDArray[np.float64], target: Labels, rng: np.random.Generator) -> None:
        self.masses = masses / masses.sum()
        self.target = target
        self.rng = rng
        self.depth = 0
        self._served = np.zeros(len(masses), dtype=np.int64)
        self._filters: list[_Filter] = []

    def error(self, hypothesis: Labels) -> float:
        return float(self.masses[hypothesis != self.target].sum())

    def draw_counts(self, size: int) -> Counts:
        counts = _histogram(self.rng, size, self.masses)
        self._served += counts
        return counts

    def settle(self) -> int:
        """The draws served so far, with those that the filters built on this oracle have used."""
        for child in self._filters:
            self._served += child.take_source_draws()
            if self._served.sum() > MAX_DRAWS:
                raise InputError(f"the run needs more than {MAX_DRAWS:.0e} draws", hint="raise epsilon")
        return int(self._served.sum())


def _histogram(rng: np.random.Generator, size: int, masses: NDArray[np.float64]) -> Counts:
    # On the support alone: NumPy gives whatever rounding leaves over to the last point.
    support = masses.nonzero()[0]
    counts = np.zeros(len(masses), dtype=np.int64)
    counts[support] = rng.multinomial(size, masses[support] / masses.sum())
    return counts


class _Filter(Oracle):
    """Picks one of some disjoint events at random, then draws from its source until that event occurs."""

    def __init__(self, source: Oracle, events: Sequence[Labels]) -> None:
        self._chances = [float(source.masses[event].sum()) for event in events]
        if not all(self._chances):
            raise NeverReturns("the filter waits for an example of probability 0")
        shares = [source.masses * event / chance for event, chance in zip(events, self._chances, strict=True)]
        super().__init__(np.sum(shares, axis=0), source.target, source.rng)
        self.depth = source.depth + 1
        self._source = source
        self._events = events
        source._filters.append(self)

    def take_source_draws(self) -> Counts:
        """The source's draws behind the histograms served since the last call."""
        self.settle()
        served, self._served = self._served, np.zeros_like(self._served)
        used = served.copy()
        for event, chance in zip(self._events, self._chances, strict=True):
            accepted, elsewhere = int(served[event].sum()), self._source.masses * ~event
            if accepted > MAX_DRAWS * chance:
                raise InputError(f"the run needs more than {MAX_DRAWS:.0e} draws", hint="raise epsilon")
            if accepted and chance < 1 and elsewhere.any():
                used += _histogram(self.rng, int(self.rng.negative_binomial(accepted, chance)), elsewhere)
        return used


def sample2(source: Oracle, first: Labels) -> Oracle:
    """Examples on which `first` is right or wrong, as a fair coin decides."""
    return _Filter(source, [first == source.target, first != source.target])


def sample3(source: Oracle, first: Labels, second: Labels) -> Oracle:
    """Examples on which the two hypotheses disagree."""
    return _Filter(source, [first != second])
