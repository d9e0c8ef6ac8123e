from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacsym.errors import InputError
from pacsym.models.finite_class import FiniteClass, intervals
from pacsym.models.geometry import radon_partition, separating_halfspace

coordinates = st.fractions(-2, 2, max_denominator=3)
point_sets = st.integers(1, 4).flatmap(
    lambda n: st.lists(st.tuples(*[coordinates] * n), min_size=n + 2, max_size=n + 4)
)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(point_sets)
def test_the_common_point_is_a_convex_combination_of_each_part(points):
    found = radon_partition(points)
    assert sorted(found.parts[0] + found.parts[1]) == list(range(len(points)))
    assert min(found.weights) >= 0
    for part in found.parts:
        assert sum(found.weights[i] for i in part) == 1
        for axis, value in enumerate(found.point):
            assert sum(found.weights[i] * points[i][axis] for i in part) == value


@pytest.mark.parametrize(
    ("points", "parts", "common"),
    [
        ([(0, 0), (1, 0), (0, 1), (1, 1)], ((0, 3), (1, 2)), (Fraction(1, 2), Fraction(1, 2))),
        ([(0, 0), (3, 0), (0, 3), (1, 1)], ((0, 1, 2), (3,)), (1, 1)),
        ([(0, 0), (2, 2), (1, 1)], ((0, 1), (2,)), (1, 1)),
        ([(5, 5)] * 4, ((0,), (1, 2, 3)), (5, 5)),
    ],
)
def test_known_partitions(points, parts, common):
    found = radon_partition(points)
    assert (found.parts, found.point) == (parts, common)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], "needs 5 points"),
        ([(1, 2), (1,)], "same number"),
        ([], "same number"),
        ([(0,) * 65] * 67, "limit is 64"),
        ([(10**999,) * 3] * 5, "2,000 digits"),
    ],
)
def test_refusals(points, cause):
    with pytest.raises(InputError, match=cause):
        radon_partition(points)


def test_halfplanes_cut_arcs_from_points_in_convex_position():
    arcs = {h ^ flip for h in intervals(5).hypotheses for flip in (0, 31)}
    hypotheses = FiniteClass.from_rows(
        [
            row
            for row in product((0, 1), repeat=5)
            if separating_halfspace([(i, i * i) for i in range(5)], row)
        ]
    )
    assert set(hypotheses.hypotheses) == arcs
    assert hypotheses.vc_dimension() == 3


def test_a_separating_halfspace_separates():
    square = list(product((0, 1), repeat=2))
    assert list(map(separating_halfspace(square, [0, 1, 1, 1]), square)) == [False, True, True, True]
    assert separating_halfspace(square, [0, 1, 1, 0]) is None
