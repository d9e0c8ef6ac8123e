"""Shattering, growth, and the lemmas of Sauer and Pajor."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from pacsym.models.exhaustive.all_classes import Classes, Flags, on_every_class
from pacsym.models.exhaustive.plan import Findings, Plan
from pacsym.models.finite_class import (
    FiniteClass,
    all_functions,
    at_most_ones,
    intervals,
    sauer_bound,
    thresholds,
)
from pacsym.models.formulas import conjunctions

ClassPlan = Plan[tuple[int, int]]


def _dimension_plan(
    statement: str,
    sizes: range,
    unit: str,
    family: Callable[[int], FiniteClass],
    expected: Callable[[int], int],
) -> Plan[int]:
    def examine(n: int) -> Findings:
        dimension = family(n).vc_dimension()
        yield 1 if dimension == expected(n) else f"with {n} {unit} the dimension is {dimension}"

    return Plan(statement, f"{sizes[0]} to {sizes[-1]} {unit}", sizes, examine)


def vc_thresholds(larger: bool) -> Plan[int]:
    sizes = range(1, 65 if larger else 25)
    return _dimension_plan("Thresholds have VC dimension 1", sizes, "points", thresholds, lambda n: 1)


def vc_intervals(larger: bool) -> Plan[int]:
    sizes = range(2, 49 if larger else 17)
    return _dimension_plan("Intervals have VC dimension 2", sizes, "points", intervals, lambda n: 2)


def vc_conjunctions(larger: bool) -> Plan[int]:
    statement = "Conjunctions of n >= 2 variables have VC dimension n"
    return _dimension_plan(statement, range(2, 6 if larger else 5), "variables", conjunctions, lambda n: n)


def vc_all_functions(larger: bool) -> Plan[int]:
    statement = "All functions on n points have VC dimension n, so on an infinite set it is unbounded"
    return _dimension_plan(statement, range(1, 19 if larger else 13), "points", all_functions, lambda n: n)


def vc_finite(larger: bool) -> ClassPlan:
    def claims(batch: Classes) -> dict[str, Flags]:
        return {"2^d <= #H": (batch.sizes == 0) | (1 << batch.dimensions() <= batch.sizes)}

    return on_every_class("A non-empty class H has VC dimension at most floor(log2 #H)", claims, larger)


def shatter_bound(larger: bool) -> ClassPlan:
    def claims(batch: Classes) -> dict[str, Flags]:
        return {"#H_C <= 2^#C": np.all(batch.labellings <= 1 << batch.subset_sizes, axis=0)}

    return on_every_class("A class gives at most 2^n labellings to n points", claims, larger)


def sauer(larger: bool) -> ClassPlan:
    bounds = np.array([[sauer_bound(m, d) for d in range(6)] for m in range(6)], dtype=np.int16)

    def claims(batch: Classes) -> dict[str, Flags]:
        allowed = bounds[batch.subset_sizes[:, 0]][:, batch.dimensions()]
        return {"tau(m) <= sum of C(m, i) for i <= d": np.all(batch.labellings <= allowed, axis=0)}

    statement = "A class of VC dimension d gives at most C(m,0) + ... + C(m,d) labellings to m points"
    return on_every_class(statement, claims, larger)


def sauer_tight(larger: bool) -> Plan[int]:
    def examine(points: int) -> Findings:
        for ones in range(points + 1):
            hypotheses = at_most_ones(points, ones)
            growth = hypotheses.growth()
            tight = growth == [sauer_bound(m, ones) for m in range(points + 1)]
            yield 1 if tight and hypotheses.vc_dimension() == ones else f"d = {ones}: the growth is {growth}"

    most = 14 if larger else 10
    statement = "The hypotheses with at most d positive points have dimension d and attain Sauer's bound"
    return Plan(statement, f"every d, on up to {most} points", range(1, most + 1), examine)


def pajor(larger: bool) -> ClassPlan:
    def claims(batch: Classes) -> dict[str, Flags]:
        return {"#H <= the number of shattered sets": batch.sizes <= batch.shattered.sum(axis=0)}

    return on_every_class("A class shatters at least as many sets as it has hypotheses", claims, larger)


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


def pajor_steps(larger: bool) -> ClassPlan:
    statement = (
        "Each counting step of Pajor's induction holds, when only non-empty classes shatter the empty set"
    )
    return on_every_class(statement, lambda batch: _induction_steps(batch, False), larger)


def pajor_steps_as_printed(larger: bool) -> ClassPlan:
    def claims(batch: Classes) -> dict[str, Flags]:
        steps = _induction_steps(batch, True)
        return {step: holds | (batch.sizes == 0) for step, holds in steps.items()}

    statement = (
        "Each counting step of Pajor's induction holds, when even the empty class shatters the empty set"
    )
    return on_every_class(statement, claims, larger, least_points=2)
