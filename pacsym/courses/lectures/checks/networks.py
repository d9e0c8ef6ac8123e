"""Counting the computations of layered networks, under the two readings of their definition.

Either each node holds one function, or a node picks a fresh function each time that it is used, which
makes the network its unfolded tree.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations, product

import numpy as np
from flint import arb

from pacsym.errors import InternalError
from pacsym.models.checks import Findings, finite_check
from pacsym.models.finite_class import FiniteClass
from pacsym.models.geometry import HalfSpace, Point
from pacsym.models.growth_search import sauer_bound
from pacsym.models.masks import mask_of

# The nodes of the layer below that feed one node, in order.
Node = tuple[int, ...]

_ROOT = ((0, 1),)
_FULL = ((0, 1), (0, 1))
OR_GATE = HalfSpace((1, 1), 1)
BELOW_PARABOLA = HalfSpace((0, -1), 1)


@dataclass(frozen=True)
class Network:
    """The last layer is the root alone."""

    inputs: int
    layers: tuple[tuple[Node, ...], ...]

    @property
    def nodes(self) -> int:
        return sum(map(len, self.layers))


def ladder(full_layers: int) -> Network:
    """Two inputs, full layers of width 2, and a root. With ten layers it has 21 nodes."""
    return Network(2, (_FULL,) * full_layers + (_ROOT,))


@lru_cache(maxsize=1 << 12)
def _gate_values(arguments: tuple[int, ...], samples: int) -> tuple[int, ...]:
    """The value of each gate, a truth table on {0,1}^r. Arguments and values have one bit a sample."""
    cells = [(1 << samples) - 1]  # for each row of a table, the samples that fall in it
    for argument in arguments:
        cells = [cell & ~argument for cell in cells] + [cell & argument for cell in cells]
    values = [0]
    for cell in cells:
        values += [value | cell for value in values]
    return tuple(values)


def _outputs(gates: FiniteClass, arguments: tuple[int, ...], samples: int) -> set[int]:
    return set(map(_gate_values(arguments, samples).__getitem__, gates.hypotheses))


@lru_cache(maxsize=64)
def _input_values(inputs: int, sample: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(mask_of(i for i, x in enumerate(sample) if x >> k & 1) for k in range(inputs))


def computations(network: Network, gates: FiniteClass, sample: Sequence[int]) -> set[tuple[int, ...]]:
    """With one gate a node: the different lists of all nodes' values on a sample of {0,1}^n, root last."""
    # The lists so far, by the values of their last layer.
    found: dict[tuple[int, ...], list[tuple[int, ...]]] = {_input_values(network.inputs, tuple(sample)): [()]}
    for layer in network.layers:
        extended: defaultdict[tuple[int, ...], list[tuple[int, ...]]] = defaultdict(list)
        for below, lists in found.items():
            choices = [_outputs(gates, tuple(map(below.__getitem__, node)), len(sample)) for node in layer]
            for outputs in product(*choices):
                extended[outputs] += [values + outputs for values in lists]
        found = extended
    return set().union(*found.values())


def unfolded_outputs(network: Network, gates: FiniteClass, sample: Sequence[int]) -> set[int]:
    """With a fresh gate at each use of a node: the different values of the root on a sample of {0,1}^n."""
    below = [{value} for value in _input_values(network.inputs, tuple(sample))]
    for layer in network.layers:
        below = [
            set().union(*[_outputs(gates, fed, len(sample)) for fed in product(*(below[k] for k in node))])
            for node in layer
        ]
    return below[0]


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


_SIZE = f"{len(_NETWORKS)} networks of up to 6 nodes, every class of up to {{most}} binary gates"


def _counts(count: Callable[[Network, FiniteClass, range], Sized], most: int) -> Findings:
    for network in _NETWORKS:
        for size, (gates, growth) in product(sorted({1, 2, 3, 4, 1 << network.inputs}), _gate_classes(most)):
            found, tau = len(count(network, gates, range(size))), growth[min(size, 4)]
            if found <= tau**network.nodes:
                yield 1
            else:
                yield (
                    f"layers {network.layers} on {network.inputs} inputs, gates with truth tables {gates}, "
                    f"m = {size}: {found} > {tau}^{network.nodes}"
                )


@finite_check(_SIZE, most=(2, 3))
def network_count(most: int) -> Findings:
    """With one function a node, s nodes have at most tau(m)^s computations on m points."""
    return _counts(computations, most)


@finite_check(_SIZE, most=(2, 3))
def network_count_as_printed(most: int) -> Findings:
    """With a fresh function at each use of a node, s nodes give at most tau(m)^s labellings."""
    return _counts(unfolded_outputs, most)


def _least_size_past_bound(dimension: int, nodes: int) -> int:
    """ceil(2ds log2(es)), in ball arithmetic."""
    ceiling = (2 * dimension * nodes * (1 + arb(nodes).log()) / arb(2).log()).ceil().unique_fmpz()
    if ceiling is None:
        raise InternalError(f"cannot round 2ds log2(es) at d = {dimension}, s = {nodes}")
    return int(ceiling)


@finite_check("d up to {dimensions}, s from 2 to {most_nodes}", dimensions=(30, 60), most_nodes=(100, 200))
def network_vc(dimensions: int, most_nodes: int) -> Findings:
    """At m = ceil(2ds log2(es)), Sauer's bound to the power s is below 2^m."""
    for nodes, d in product(range(2, most_nodes + 1), range(1, dimensions + 1)):
        size = _least_size_past_bound(d, nodes)
        bound = sauer_bound(size, d)
        # The first test implies the second, and spares a power of many thousand digits.
        holds = bound.bit_length() * nodes <= size or (bound**nodes).bit_length() <= size
        yield 1 if holds else f"d = {d}, s = {nodes}"


def parabola(count: int) -> list[tuple[int, int]]:
    return [(i, i * i) for i in range(count)]


def tangent_halfplane(i: int) -> HalfSpace:
    """y <= 2ix - i^2, which meets the parabola at (i, i^2) alone."""
    return HalfSpace((2 * i, -1), i * i)


def first_layer_uses(network: Network) -> int:
    """How many times the unfolded tree uses a node of the first layer."""
    uses = [1] * len(network.layers[0])
    for layer in network.layers[1:]:
        uses = [sum(uses[k] for k in node) for node in layer]
    return uses[0]


def evaluate_or_tree(network: Network, leaves: Sequence[HalfSpace], point: Point) -> bool:
    """The unfolded network with `leaves` at the uses of its first layer, and OR_GATE at every other use."""
    unused = iter(leaves)

    def value(depth: int, node: Node) -> bool:
        if depth == 0:
            return next(unused)([point[k] for k in node])
        return OR_GATE([value(depth - 1, network.layers[depth - 1][k]) for k in node])

    return value(len(network.layers) - 1, network.layers[-1][0])


def shattering_leaves(labels: Sequence[int]) -> list[HalfSpace]:
    """The leaves with which `evaluate_or_tree` gives these labels to the points of `parabola`."""
    return [tangent_halfplane(i) if label else BELOW_PARABOLA for i, label in enumerate(labels)]


def _or_tree_shatters(network: Network, count: int) -> bool:
    """An OR of leaves, each holding its own point alone or none, gives all 2^count labellings."""
    points = parabola(count)
    tangents = [tangent_halfplane(i) for i in range(count)]
    # A million margins, as one array of integers.
    normals, offsets = np.array([t.normal for t in tangents]), np.array([[t.offset] for t in tangents])
    isolating = np.array_equal(normals @ np.array(points).T >= offsets, np.eye(count, dtype=bool))
    is_or = all(OR_GATE(inputs) == any(inputs) for inputs in product((0, 1), repeat=2))
    leaves = shattering_leaves([i % 3 == 0 for i in range(count)])
    evaluates = all(
        evaluate_or_tree(network, leaves, points[i]) == (i % 3 == 0) for i in (0, 1, count - 2, count - 1)
    )
    return isolating and is_or and evaluates and not any(map(BELOW_PARABOLA, points))


@finite_check("OR-trees of half-planes, on up to 10 layers of width 2")
def network_vc_as_printed() -> Findings:
    """With a fresh function at each use of a node, the VC dimension is below 2ds log2(es)."""
    for full_layers in range(1, 11):
        network = ladder(full_layers)
        count, past_bound = first_layer_uses(network), _least_size_past_bound(3, network.nodes)
        if count >= past_bound and _or_tree_shatters(network, count):
            yield (
                f"{full_layers} layers of width 2 and a root, over half-planes (d = 3, s = {network.nodes}), "
                f"shatter the {count:,} points (i, i^2), and 2ds log2(es) <= {past_bound}"
            )
        else:
            yield 1
