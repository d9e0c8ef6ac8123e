"""Shattering, growth, and the lemmas of Sauer and Pajor."""

from __future__ import annotations

import numpy as np

from pacsym.courses.lectures.checks.all_classes import Classes, Flags, on_every_class
from pacsym.models.checks import Findings, finite_check
from pacsym.models.finite_class import FiniteClass, all_functions, at_most_ones, intervals, thresholds
from pacsym.models.formulas import conjunctions
from pacsym.models.growth_search import sauer_bound


def _has_dimension(hypotheses: FiniteClass, expected: int, size: str) -> int | str:
    dimension = hypotheses.vc_dimension()
    return 1 if dimension == expected else f"with {size} the dimension is {dimension}"


@finite_check("1 to {most} points", most=(24, 64))
def vc_thresholds(most: int) -> Findings:
    """Thresholds have VC dimension 1."""
    return (_has_dimension(thresholds(n), 1, f"{n} points") for n in range(1, most + 1))


@finite_check("2 to {most} points", most=(16, 48))
def vc_intervals(most: int) -> Findings:
    """Intervals have VC dimension 2."""
    return (_has_dimension(intervals(n), 2, f"{n} points") for n in range(2, most + 1))


@finite_check("2 to {most} variables", most=(4, 5))
def vc_conjunctions(most: int) -> Findings:
    """Conjunctions of n >= 2 variables have VC dimension n."""
    return (_has_dimension(conjunctions(n), n, f"{n} variables") for n in range(2, most + 1))


@finite_check("1 to {most} points", most=(12, 18))
def vc_all_functions(most: int) -> Findings:
    """All functions on n points have VC dimension n, so on an infinite set it is unbounded."""
    return (_has_dimension(all_functions(n), n, f"{n} points") for n in range(1, most + 1))


@on_every_class()
def vc_finite(batch: Classes) -> dict[str, Flags]:
    """A non-empty class H has VC dimension at most floor(log2 #H)."""
    return {"2^d <= #H": (batch.sizes == 0) | (1 << batch.dimensions() <= batch.sizes)}


@on_every_class()
def shatter_bound(batch: Classes) -> dict[str, Flags]:
    """A class gives at most 2^n labellings to n points."""
    return {"#H_C <= 2^#C": np.all(batch.labellings <= 1 << batch.subset_sizes, axis=0)}


@on_every_class()
def sauer(batch: Classes) -> dict[str, Flags]:
    """A class of VC dimension d gives at most C(m,0) + ... + C(m,d) labellings to m points."""
    bounds = np.array([[sauer_bound(m, d) for d in range(6)] for m in range(6)], dtype=np.int16)
    allowed = bounds[batch.subset_sizes[:, 0]][:, batch.dimensions()]
    return {"tau(m) <= sum of C(m, i) for i <= d": np.all(batch.labellings <= allowed, axis=0)}


@finite_check("every d, on up to {most} points", most=(10, 14))
def sauer_tight(most: int) -> Findings:
    """The hypotheses with at most d positive points have dimension d and attain Sauer's bound."""
    for points in range(1, most + 1):
        for ones in range(points + 1):
            hypotheses = at_most_ones(points, ones)
            growth = hypotheses.growth()
            tight = growth == [sauer_bound(m, ones) for m in range(points + 1)]
            yield 1 if tight and hypotheses.vc_dimension() == ones else f"d = {ones}: the growth is {growth}"


@on_every_class()
def pajor(batch: Classes) -> dict[str, Flags]:
    """A class shatters at least as many sets as it has hypotheses."""
    return {"#H <= the number of shattered sets": batch.sizes <= batch.shattered.sum(axis=0)}


def _induction_steps(whole: Classes, all_shatter_the_empty_set: bool) -> dict[str, Flags]:
    """The point c that is split off is the last one, so the subsets that hold it are the upper half."""
    half = 1 << whole.points - 1
    labels_c_0, labels_c_1 = whole.tables & np.uint32((1 << half) - 1), whole.tables >> np.uint32(half)
    either = Classes(whole.points - 1, labels_c_0 | labels_c_1)
    both = Classes(whole.points - 1, labels_c_0 & labels_c_1)
    paired = Classes(whole.points, both.tables | both.tables << np.uint32(half))
    if all_shatter_the_empty_set:
        whole.shattered[0] = both.shattered[0] = paired.shattered[0] = True
    without_c, with_c = whole.shattered[:half].sum(axis=0), whole.shattered[half:].sum(axis=0)
    paired_without_c, paired_with_c = paired.shattered[:half].sum(axis=0), paired.shattered[half:].sum(axis=0)
    return {
        "on one point, #H = #{B : H shatters B}": (whole.points > 1) | (whole.sizes == without_c + with_c),
        "#H = #H0 + #H1": whole.sizes == either.sizes + both.sizes,
        "#H0 = #H_C'": either.sizes == whole.labellings[half - 1],
        "#H0 <= #{B in C' : H shatters B}": either.sizes <= without_c,
        "#H1 = #H'_C'": both.sizes == paired.labellings[half - 1],
        "#H1 <= #{B in C' : H' shatters B}": both.sizes <= paired_without_c,
        "#{B in C' : H' shatters B} = #{B in C' : H' shatters B + c}": paired_without_c == paired_with_c,
        "H1 shatters B iff H' shatters B + c": np.all(both.shattered == paired.shattered[half:], axis=0),
        "#{B : H' shatters B + c} <= #{B : H shatters B + c}": paired_with_c <= with_c,
    }


@on_every_class()
def pajor_steps(batch: Classes) -> dict[str, Flags]:
    """Each counting step of Pajor's induction holds, when only non-empty classes shatter the empty set."""
    return _induction_steps(batch, False)


@on_every_class(least_points=2)
def pajor_steps_as_printed(batch: Classes) -> dict[str, Flags]:
    """Each counting step of Pajor's induction holds, when even the empty class shatters the empty set."""
    return {step: holds | (batch.sizes == 0) for step, holds in _induction_steps(batch, True).items()}
