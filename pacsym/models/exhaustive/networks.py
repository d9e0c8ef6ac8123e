"""Counting the computations of layered networks."""

from __future__ import annotations

from collections.abc import Callable, Sized
from functools import cache
from itertools import combinations, product

from flint import arb

from pacsym.errors import InternalError
from pacsym.models.exhaustive.plan import Findings, Plan
from pacsym.models.finite_class import FiniteClass, sauer_bound
from pacsym.models.networks import (
    BELOW_PARABOLA,
    OR_GATE,
    Network,
    computations,
    evaluate_or_tree,
    first_layer_uses,
    ladder,
    parabola,
    shattering_leaves,
    tangent_halfplane,
    unfolded_outputs,
)

_ROOT = ((0, 1),)
_FULL = ((0, 1), (0, 1))
_TRIANGLE = ((0, 1), (1, 2), (2, 0))
_NETWORKS = (
    ladder(0),
    ladder(1),
    Network(3, (_TRIANGLE[:2], _ROOT)),
    Network(4, (((0, 1), (2, 3)), _ROOT)),
    ladder(2),
    Network(3, (_TRIANGLE[:2], _FULL, _ROOT)),
    Network(4, (((0, 1), (2, 3)), _FULL, _ROOT)),
    Network(3, (_TRIANGLE, _TRIANGLE[:2], _ROOT)),
)


@cache
def _gate_classes(most: int) -> list[tuple[FiniteClass, list[int]]]:
    chosen = (gates for count in range(1, most + 1) for gates in combinations(range(16), count))
    return [(gates, gates.growth()) for gates in (FiniteClass(4, gates) for gates in chosen)]


def _count_plan(
    statement: str, count: Callable[[Network, FiniteClass, range], Sized], larger: bool
) -> Plan[Network]:
    most = 3 if larger else 2

    def examine(network: Network) -> Findings:
        for size, (gates, growth) in product(sorted({1, 2, 3, 4, 1 << network.inputs}), _gate_classes(most)):
            found, tau = len(count(network, gates, range(size))), growth[min(size, 4)]
            if found <= tau**network.nodes:
                yield 1
            else:
                yield (
                    f"layers {network.layers} on {network.inputs} inputs, gates with truth tables {gates}, "
                    f"m = {size}: {found} > {tau}^{network.nodes}"
                )

    size = f"{len(_NETWORKS)} networks of up to 6 nodes, every class of up to {most} binary gates"
    return Plan(statement, size, _NETWORKS, examine)


def network_count(larger: bool) -> Plan[Network]:
    statement = "With one function a node, s nodes have at most tau(m)^s computations on m points"
    return _count_plan(statement, computations, larger)


def network_count_as_printed(larger: bool) -> Plan[Network]:
    statement = "With a fresh function at each use of a node, s nodes give at most tau(m)^s labellings"
    return _count_plan(statement, unfolded_outputs, larger)


def _least_size_past_bound(dimension: int, nodes: int) -> int:
    """ceil(2ds log2(es)), in ball arithmetic."""
    ceiling = (2 * dimension * nodes * (1 + arb(nodes).log()) / arb(2).log()).ceil().unique_fmpz()
    if ceiling is None:
        raise InternalError(f"cannot round 2ds log2(es) at d = {dimension}, s = {nodes}")
    return int(ceiling)


def network_vc(larger: bool) -> Plan[int]:
    dimensions, most_nodes = (60, 200) if larger else (30, 100)

    def examine(nodes: int) -> Findings:
        for d in range(1, dimensions + 1):
            size = _least_size_past_bound(d, nodes)
            yield 1 if (sauer_bound(size, d) ** nodes).bit_length() <= size else f"d = {d}, s = {nodes}"

    statement = "At m = ceil(2ds log2(es)), Sauer's bound to the power s is below 2^m"
    return Plan(
        statement, f"d up to {dimensions}, s from 2 to {most_nodes}", range(2, most_nodes + 1), examine
    )


def _or_tree_shatters(network: Network, count: int) -> bool:
    """An OR of leaves, each holding its own point alone or none, gives all 2^count labellings."""
    points = parabola(count)
    tangents = [tangent_halfplane(i) for i in range(count)]
    # The margin is written out: this loop runs a million times.
    planes = [(*tangent.normal, tangent.offset) for tangent in tangents]
    isolating = all(
        [j for j, (x, y) in enumerate(points) if u * x + v * y >= offset] == [i]
        for i, (u, v, offset) in enumerate(planes)
    )
    is_or = all(OR_GATE(inputs) == any(inputs) for inputs in product((0, 1), repeat=2))
    leaves = shattering_leaves([i % 3 == 0 for i in range(count)])
    evaluates = all(
        evaluate_or_tree(network, leaves, points[i]) == (i % 3 == 0) for i in (0, 1, count - 2, count - 1)
    )
    return isolating and is_or and evaluates and not any(map(BELOW_PARABOLA, points))


def network_vc_as_printed(larger: bool) -> Plan[int]:
    def examine(full_layers: int) -> Findings:
        network = ladder(full_layers)
        count, past_bound = first_layer_uses(network), _least_size_past_bound(3, network.nodes)
        if count >= past_bound and _or_tree_shatters(network, count):
            yield (
                f"{full_layers} layers of width 2 and a root, over half-planes (d = 3, s = {network.nodes}), "
                f"shatter the {count:,} points (i, i^2), and 2ds log2(es) <= {past_bound}"
            )
        else:
            yield 1

    statement = "With a fresh function at each use of a node, the VC dimension is below 2ds log2(es)"
    return Plan(statement, "OR-trees of half-planes, on up to 10 layers of width 2", range(1, 11), examine)
