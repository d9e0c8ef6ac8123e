import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacsym.courses.lectures.checks.classes import Classes, four_point_orbits
from pacsym.errors import InputError
from pacsym.models import growth_search
from pacsym.models.finite_class import FiniteClass, intervals, thresholds
from pacsym.models.growth_search import sauer_bound
from pacsym.models.masks import members
from tests.models import brute_force

quick = settings(derandomize=True, deadline=None, max_examples=60)
classes = st.integers(1, 8).flatmap(
    lambda n: st.lists(st.integers(0, 2**n - 1), min_size=1, max_size=40).map(
        lambda h: FiniteClass(n, tuple(h))
    )
)


@quick
@given(classes)
def test_dimension_growth_and_shattered_sets_match_brute_force(hypotheses):
    rows, points = hypotheses.hypotheses, hypotheses.points
    assert hypotheses.vc_dimension() == brute_force.vc_dimension(rows, points)
    assert hypotheses.growth() == brute_force.growth(rows, points)
    subsets = [subset for size in range(points + 1) for subset in combinations(range(points), size)]
    assert hypotheses.shattered_sets() == [
        s for s in subsets if brute_force.labellings(rows, s) == 2 ** len(s)
    ]
    assert hypotheses.largest_shattered_set() in hypotheses.shattered_sets()


@pytest.mark.parametrize("cost_of_sorting", [0, 10**9], ids=["sorting", "folding"])
def test_each_exact_method_matches_brute_force_with_no_greedy_help(monkeypatch, cost_of_sorting):
    monkeypatch.setattr(growth_search, "_BITS_PER_LABELLING", cost_of_sorting)
    monkeypatch.setattr(growth_search, "_BATCH_BYTES", 512)
    monkeypatch.setattr(
        growth_search.GrowthSearch, "_greedy", lambda search: [(1, 0)] * (len(search._points) + 1)
    )
    rng = random.Random(1)
    for points in [*range(1, 12), *range(1, 11)]:
        hypotheses = FiniteClass(points, tuple(rng.getrandbits(points) for _ in range(rng.randint(2, 150))))
        assert hypotheses.growth() == brute_force.growth(hypotheses.hypotheses, points)
        assert hypotheses.vc_dimension() == brute_force.vc_dimension(hypotheses.hypotheses, points)
        assert hypotheses.shatters(hypotheses.largest_shattered_set())


@pytest.mark.parametrize("points", [20, 40])
def test_a_shattered_set_hidden_among_decoys_is_found(points):
    rng = random.Random(points)
    hidden = (3, 7, points - 6, points - 2, points - 1)
    noise = [rng.getrandbits(points) & ~sum(1 << p for p in hidden) for _ in range(32)]
    rows = [noise[h] | sum((h >> i & 1) << p for i, p in enumerate(hidden)) for h in range(32)]
    assert FiniteClass(points, tuple(rows)).largest_shattered_set() == hidden


def test_subset_blocks_hold_each_subset_once():
    masks = np.concatenate(list(growth_search._subset_blocks(19, 8)))
    assert len(set(masks.tolist())) == len(masks) == 75_582
    assert set(np.bitwise_count(masks).tolist()) == {8}


def test_structured_classes_on_many_points():
    assert thresholds(64).growth() == list(range(1, 66))
    assert intervals(30).growth() == [sauer_bound(m, 2) for m in range(31)]


def test_restriction_renumbers_the_points():
    assert str(thresholds(4).restrict([3, 1])) == "{00, 10, 11}"
    assert FiniteClass.from_rows([[1, 0], [1, 0], [0, 0]]) == FiniteClass(2, (0b00, 0b01))


@pytest.mark.parametrize(
    "build",
    [
        lambda: FiniteClass(2, ()),
        lambda: FiniteClass(2, (4,)),
        lambda: FiniteClass.from_rows([[0, 1], [1]]),
        lambda: FiniteClass.from_rows([[0, 2]]),
        lambda: thresholds(3).shatters([3]),
        lambda: thresholds(65).vc_dimension(),
    ],
)
def test_bad_classes_are_refused(build):
    with pytest.raises(InputError):
        build()


@quick
@given(st.integers(1, 5).flatmap(lambda n: st.tuples(st.just(n), st.integers(1, 2**2**n - 1))))
def test_packed_classes_match_brute_force(drawn):
    points, table = drawn
    batch = Classes(points, np.array([table], dtype=np.uint32))
    expected = [brute_force.labellings(members(table), members(subset)) for subset in range(1 << points)]
    assert batch.labellings[:, 0].tolist() == expected
    assert batch.dimensions()[0] == brute_force.vc_dimension(members(table), points)


def test_the_boolean_functions_of_four_variables_have_402_orbits():
    assert len(four_point_orbits()) == 402
