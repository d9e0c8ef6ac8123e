from itertools import product

from pacsym.courses.lectures.checks import networks
from pacsym.models.finite_class import FiniteClass


def test_computations_match_trying_every_gate_at_every_node():
    network, gates, sample = networks.ladder(2), FiniteClass(4, (1, 6, 14)), range(4)
    expected = set()
    for chosen in product(gates.hypotheses, repeat=5):
        values = [[x & 1 for x in sample], [x >> 1 for x in sample]]
        for node, gate in enumerate(chosen):
            left, right = values[node // 2 * 2 : node // 2 * 2 + 2]
            values.append([gate >> (a + 2 * b) & 1 for a, b in zip(left, right, strict=True)])
        expected.add(tuple(sum(bit << i for i, bit in enumerate(node)) for node in values[2:]))
    assert networks.computations(network, gates, sample) == expected
    assert {values[-1] for values in expected} <= networks.unfolded_outputs(network, gates, sample)


def test_the_unfolded_ladder_gives_every_labelling():
    network, points = networks.ladder(3), networks.parabola(8)
    for labels in product((False, True), repeat=8):
        leaves = networks.shattering_leaves(labels)
        assert tuple(networks.evaluate_or_tree(network, leaves, point) for point in points) == labels
    assert (networks.ladder(10).nodes, networks.first_layer_uses(networks.ladder(10))) == (21, 1024)
