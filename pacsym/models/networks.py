"""Layered networks, under the two readings of their definition.

Either each node holds one function, or a node picks a fresh function each time that it is used, which
makes the network its unfolded tree.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from pacsym.models.finite_class import FiniteClass, mask_of
from pacsym.models.geometry import HalfSpace, Point

# The nodes of the layer below that feed one node, in order.
Node = tuple[int, ...]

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
    return Network(2, (((0, 1), (0, 1)),) * full_layers + (((0, 1),),))


@lru_cache(maxsize=1 << 16)
def _apply(gate: int, arguments: tuple[int, ...], samples: int) -> int:
    """A gate is a truth table on {0,1}^r; the arguments and the result have one bit a sample."""
    cells = (sum((value >> i & 1) << k for k, value in enumerate(arguments)) for i in range(samples))
    return sum((gate >> cell & 1) << i for i, cell in enumerate(cells))


def _input_values(network: Network, sample: Sequence[int]) -> tuple[int, ...]:
    return tuple(mask_of(i for i, x in enumerate(sample) if x >> k & 1) for k in range(network.inputs))


def computations(network: Network, gates: FiniteClass, sample: Sequence[int]) -> set[tuple[int, ...]]:
    """With one gate a node: the different lists of all nodes' values on a sample of {0,1}^n, root last."""
    found = {_input_values(network, sample)}
    below = network.inputs
    for layer in network.layers:
        extended: set[tuple[int, ...]] = set()
        for values in found:
            fed = [tuple(values[k - below] for k in node) for node in layer]
            choices = [{_apply(gate, inputs, len(sample)) for gate in gates.hypotheses} for inputs in fed]
            extended.update(values + outputs for outputs in product(*choices))
        found, below = extended, len(layer)
    return {values[network.inputs :] for values in found}


def unfolded_outputs(network: Network, gates: FiniteClass, sample: Sequence[int]) -> set[int]:
    """With a fresh gate at each use of a node: the different values of the root on a sample of {0,1}^n."""
    below = [{value} for value in _input_values(network, sample)]
    for layer in network.layers:
        below = [
            {
                _apply(gate, arguments, len(sample))
                for arguments in product(*(below[k] for k in node))
                for gate in gates.hypotheses
            }
            for node in layer
        ]
    return below[0]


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
